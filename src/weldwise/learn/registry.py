"""Named models, imported only when asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar, get_origin

from weldwise.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Registry(Generic[T]):
    """Maps each name to `module:attribute`. Importing a model's module makes its stored forms loadable."""

    package: str
    entries: Mapping[str, str]

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __getitem__(self, name: str) -> T:
        entry = self.entries.get(name.lower())
        if entry is None:
            raise InputError(f"There is no model {name!r}. Choose from: {', '.join(self)}.")
        module, attribute = entry.split(":")
        found: Any = getattr(import_module(f"{self.package}.{module}"), attribute)
        return found


def configured(registry: Registry[type[T]], name: str, settings: Mapping[str, Any] | None = None) -> T:
    """The model with `settings` in place of its defaults.

    Values may be text as typed on the command line, with commas between the parts of a tuple.
    """
    from pydantic import ValidationError

    kind: Any = registry[name]
    tuples = {key for key, field in kind.model_fields.items() if get_origin(field.annotation) is tuple}
    given = {
        key: value.split(",") if key in tuples and isinstance(value, str) else value
        for key, value in (settings or {}).items()
    }
    try:
        return kind(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"The model {name!r} cannot take {'.'.join(map(str, fault['loc'][:1]))}={fault['input']!r}: "
            f"{fault['msg']}. Its settings: {', '.join(kind.model_fields) or 'none'}."
        ) from None

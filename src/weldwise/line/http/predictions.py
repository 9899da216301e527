"""The routes of the models themselves, and predictions from study and thermal models."""

import json
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field

import weldwise
from weldwise.errors import InputError, LimitError
from weldwise.feedback import listening
from weldwise.line.catalog import Catalog
from weldwise.line.notes import Notes
from weldwise.line.store.queries import Record

if TYPE_CHECKING:
    import pandas as pd

_MOST_COLUMNS = 500


class Question(BaseModel):
    """`rows` are a study's settings or a seam's profiles, under the headers that their tables have."""

    rows: list[dict[str, float | str | None]] = Field(
        min_length=1, max_length=100_000, fail_fast=True, examples=[[{"current (A)": 150}]]
    )
    level: float = Field(0.9, gt=0, lt=1, description="The share of new welds that a study's interval holds.")
    inputs: dict[str, float] = Field({}, description="A thermal model's further inputs.")

    model_config = ConfigDict(extra="forbid")


def add_routes(app: FastAPI, catalog: Catalog) -> None:
    @app.get("/models", tags=["Models"])
    async def list_models() -> list[Record]:
        return [served.facts() for served in catalog]

    @app.post("/models/{name}/predict", tags=["Models"])
    def predict(name: str, question: Question) -> Record:
        """The rows of `weldwise predict` or `weldwise thermal predict`. They are not stored."""
        served = catalog[name]
        with listening(notes := Notes()):
            tables = _predict(served.model, question)
        rows = {
            name: json.loads(table.to_json(orient="records", double_precision=15))
            for name, table in tables.items()
        }
        return {"model": name, "fingerprint": served.fingerprint, **rows, "notes": notes.texts}


def _predict(model: Any, question: Question) -> dict[str, "pd.DataFrame"]:
    import pandas as pd

    if len(set().union(*question.rows)) > _MOST_COLUMNS:
        raise LimitError(f"The rows have more than {_MOST_COLUMNS} different headers. Send only the model's.")
    table = pd.DataFrame(question.rows)
    if model.kind == "study":
        return {"rows": weldwise.predict(model, table, level=question.level)}
    if model.kind == "thermal":
        found = weldwise.thermal.predict(model, table, inputs=question.inputs)
        return {"rows": found.table, "summary": found.summary}
    raise InputError("This is a spot model. Send its welds to POST /welds.")

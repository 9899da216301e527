"""The workflows of a study. `weldwise.api.PUBLIC` names the public ones; the rest serve the app."""


def __getattr__(name: str):  # type: ignore[no-untyped-def]
    if name not in ("predict", "trials_from"):
        raise AttributeError(name)
    from weldwise.api.study import fitting, predicting

    return getattr(predicting if name == "predict" else fitting, name)

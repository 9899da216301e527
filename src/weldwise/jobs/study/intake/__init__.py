"""From a table to checked trials: each column's role, and which rows belong together."""


def __getattr__(name: str):  # type: ignore[no-untyped-def]
    if name != "read_trials":
        raise AttributeError(name)
    from weldwise.jobs.study.intake.reading import read_trials

    return read_trials

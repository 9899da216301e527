from weldwise.jobs.study.decisions.problem import *  # noqa: F403

from weldwise.api.study.worksheet import *  # noqa: F403

from weldwise.cli.study.options import *  # noqa: F403

from weldwise.jobs.study.intake.roles import *  # noqa: F403

"""Runs and times a statement for each line of standard input, which holds a folder, a setup and the statement."""

import json
import os
import sys
import time

answers, sys.stdout, last = sys.stdout, sys.stderr, None
for order in sys.stdin:
    folder, setup, statement = json.loads(order)
    if order != last:
        os.chdir(folder)
        exec(setup, names := {})
    started, last = time.perf_counter(), order
    exec(statement, names)
    print(time.perf_counter() - started, file=answers, flush=True)

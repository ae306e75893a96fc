"""Runs code that claims to come from the file in its argument."""

import sys

LOOP = """\
def claimed():
    import time
    end = time.process_time() + 0.15
    while time.process_time() < end:
        sum(range(20000))
claimed()
"""

exec(compile(LOOP, sys.argv[1], "exec"))

"""Runs code that claims to come from the file in its argument."""

import sys

import mxapi

LOOP = """\
def claimed():
    import time
    end = time.process_time() + 0.1
    while time.process_time() < end:
        sum(range(20000))
claimed()
"""

# mx has found Python when it has answered twice.
mxapi.resume()
mxapi.resume()
exec(compile(LOOP, sys.argv[1], "exec"))

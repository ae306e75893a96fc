"""Work that gets its samples however busy the machine is."""
import time

import mxapi

LONGEST_STEP_MS = 2


def await_recorder():
    """Returns once mx has read all that has happened, since it has a whole round between two answers."""
    mxapi.resume()
    mxapi.resume()


def until(milliseconds):
    """Yields until the thread has used that much CPU time."""
    last = time.thread_time()
    while milliseconds > 0:
        yield
        now = time.thread_time()
        # A virtual machine may count a time in which it did not run at all, and took no samples.
        milliseconds -= min(1000 * (now - last), LONGEST_STEP_MS)
        last = now


def spin(milliseconds=20):
    for _ in until(milliseconds):
        sum(range(5000))


await_recorder()

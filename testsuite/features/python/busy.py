"""Work that gets its samples however busy the machine is."""
import time

import mxapi


def await_recorder():
    """Returns once mx has read all that has happened, since it has a whole round between two answers."""
    mxapi.resume()
    mxapi.resume()


def until(milliseconds):
    """Yields until the thread has used that much CPU time."""
    end = time.thread_time() + milliseconds / 1000
    while time.thread_time() < end:
        yield


def spin(milliseconds=20):
    for _ in until(milliseconds):
        sum(range(5000))


await_recorder()

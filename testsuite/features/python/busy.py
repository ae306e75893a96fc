"""Work that lasts for a number of samples, however busy the machine is."""
import resource
import time


def stops():
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw


def until(samples):
    """Yields until the thread has been stopped that often, or for a second if it never is."""
    wanted, limit = stops() + samples, time.thread_time() + 1
    while stops() < wanted and time.thread_time() < limit:
        yield


def spin(samples=10):
    for _ in until(samples):
        sum(range(5000))

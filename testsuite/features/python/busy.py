"""Work that lasts for a number of samples, however busy the machine is."""
import resource
import time


def stops():
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw


def until(samples):
    """Yields until the thread has been stopped that often, or for long if it never is."""
    # Reading a CPU clock invites the scheduler, and so on a busy machine the samples.
    wanted, limit = stops() + samples, time.monotonic() + 10
    while stops() < wanted and time.monotonic() < limit:
        yield


def spin(samples=6):
    for _ in until(samples):
        sum(range(5000))

"""Work that lasts for a number of samples at 1 kHz, however busy the machine is."""
import time

LONGEST_GAP = 0.0015


def until(samples):
    """Yields until the thread has used that much CPU time."""
    end = time.thread_time() + samples * LONGEST_GAP
    while time.thread_time() < end:
        yield


def spin(samples=10):
    for _ in until(samples):
        sum(range(5000))

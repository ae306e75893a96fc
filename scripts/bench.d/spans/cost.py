"""Prints the nanoseconds of an empty span in each of 500 bursts of 1,000."""
import time

import mxapi


def burst() -> float:
    start = time.monotonic_ns()
    for _ in range(1000):
        with mxapi.span("request"):
            pass
    return (time.monotonic_ns() - start) / 1000


for _ in range(500):
    print(burst())

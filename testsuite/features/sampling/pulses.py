"""Wakes each millisecond to work in two functions, for so many seconds. Prints the first's share."""
import sys
import time


def first():
    start = time.thread_time()
    while (used := time.thread_time() - start) < 0.0001:
        sum(range(2000))
    return used


def second():
    start = time.thread_time()
    while (used := time.thread_time() - start) < 0.0001:
        sum(range(2000))
    return used


in_first = in_second = 0
while in_first + in_second < float(sys.argv[1]):
    time.sleep(0.001 - time.monotonic() % 0.001)
    in_first += first()
    in_second += second()
print("share", 100 * in_first / (in_first + in_second))

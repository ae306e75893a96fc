"""Wakes each millisecond, and spends a tenth of it in each of two functions."""
import time

now = time.monotonic


def first(end):
    while now() < end:
        pass


def second(end):
    while now() < end:
        pass


start = now()
for pulse in range(5000):
    time.sleep(max(0, start + pulse / 1000 - now()))
    woken = now()
    first(woken + 0.0001)
    second(woken + 0.0002)

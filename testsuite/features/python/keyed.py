"""Python that C calls back, for the trampolines of -X perf."""
import time


def key(number):
    for step in range(300):
        number += step
    return number


def main():
    while time.process_time() < 0.4:
        sorted(range(1000), key=key)


main()

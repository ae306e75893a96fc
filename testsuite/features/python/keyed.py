"""Python that C calls back, for the trampolines of -X perf."""
import busy


def key(number):
    for step in range(300):
        number += step
    return number


def main():
    for _ in busy.until(200):
        sorted(range(100), key=key)


main()

"""Spends its time on one line. usage: hot.py SECONDS"""
import fractions
import sys
import time


def mix(state):
    for i in range(3, 200):
        state = pow(state + i, 65537, 2**1279 - 1)  # HOT
    return state


def main():
    end = time.process_time() + float(sys.argv[1])
    while time.process_time() < end:
        mix(fractions.Fraction(7, 2).numerator)


main()

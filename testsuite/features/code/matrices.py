"""Multiplies 512x512 matrices in Cython. usage: matrices.py SECONDS"""
import array
import sys
import time

import product

SIZE = 512


def matrix():
    return memoryview(array.array("d", range(SIZE * SIZE))).cast("B").cast("d", (SIZE, SIZE))


left, right, result = matrix(), matrix(), matrix()
end = time.process_time() + float(sys.argv[1])
while time.process_time() < end:
    product.multiply(left, right, result)

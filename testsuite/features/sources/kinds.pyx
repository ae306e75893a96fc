# cython: language_level=3
cdef double inner(double x) nogil:
    return x * x

cpdef double both(double x):
    return inner(x)

def calc_sum(n):
    def nested(k):
        return k + n
    twice = lambda q: q + n
    return nested(1) + sum(i for i in range(n)) + twice(2)

def fft_2d(n):
    for i in range(n):
        yield i

async def wait(n):
    return n

cdef class Box:
    def __init__(self):
        pass
    cdef int hidden(self):
        return 1
    def items(self):
        yield 1
    @property
    def size(self):
        return 1

class Plain:
    def method(self):
        return 1

# cython: language_level=3
from libc.stdlib cimport calloc, free

cpdef double product(int n):
    cdef double *a = <double *>calloc(3 * n * n, sizeof(double))
    cdef double *b = a + n * n
    cdef double *c = b + n * n
    cdef double total
    cdef int i, j, k
    for i in range(2 * n * n):
        a[i] = i
    for i in range(n):
        for j in range(n):
            total = 0
            for k in range(n):
                total += a[i * n + k] * b[k * n + j]
            c[i * n + j] = total
    total = c[n]
    free(a)
    return total

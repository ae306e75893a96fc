# cython: language_level=3, boundscheck=False, wraparound=False


def multiply(double[:, ::1] left, double[:, ::1] right, double[:, ::1] result):
    cdef Py_ssize_t row, column, k, size = left.shape[0]
    for row in range(size):
        for column in range(size):
            for k in range(size):
                result[row, column] += left[row, k] * right[k, column]  # HOT

"""Calls machine code that nothing names, as numba makes it."""
import ctypes
import mmap

import busy

# dec %rdi; jnz back; ret
LOOP = bytes.fromhex("48ffcf75fbc3")


def caller():
    page = mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    page.write(LOOP)
    address = ctypes.addressof(ctypes.c_char.from_buffer(page))
    function = ctypes.CFUNCTYPE(None, ctypes.c_long)(address)
    for _ in busy.until(150):
        function(2000000)


caller()

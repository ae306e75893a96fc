"""Sleeps, blocks on a lock and reads a pipe, and prints how long each took."""
import os
import threading
import time

lock = threading.Lock()
out_of_pipe, into_pipe = os.pipe()


def sleeping():
    time.sleep(0.3)


def locking():
    lock.acquire()


def reading():
    os.read(out_of_pipe, 1)


def timed(function, release):
    threading.Timer(0.3, release).start()
    start = time.monotonic()
    function()
    print(function.__name__, time.monotonic() - start)


lock.acquire()
timed(sleeping, int)
timed(locking, lock.release)
timed(reading, lambda: os.write(into_pipe, b"x"))

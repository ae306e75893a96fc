"""Runs each kind of Python code in turn."""
import asyncio
import ctypes
import functools
import sys
import threading
import time
import zlib

import mixed
from busy import await_recorder, spin, until


def a1(): return a2()
def a2(): return a3()
def a3(): return 1
def b1(): return b2()
def b2(): return b3()
def b3(): return 2


def alternate():
    for _ in until(150):
        for _ in range(1000):
            a1()
            b1()


def even(function): function()
def odd(function): function()


def churn():
    for i in range(100):
        names = {"spin": spin}
        exec(compile("def made%02d(): spin(7)" % i, "file%02d.py" % i, "exec"), names)
        (odd if i % 2 else even)(names.pop("made%02d" % i))


def replace():
    """Here nothing but the name tells a function from the last, which ran long."""
    names = {"spin": spin}
    for i in range(4):
        exec("def again%d(): spin(30)" % i, names)
        (odd if i % 2 else even)(names.pop("again%d" % i))


def decorate(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper


class Base:
    def __init__(self):
        spin()
        self.closure = lambda: self

    def inherited(self):
        spin()


class Shape(Base):
    @property
    def area(self):
        spin()

    @classmethod
    def make(cls):
        spin()

    @decorate
    def decorated(self):
        spin()

    def items(self):
        yield spin()

    async def wait(self):
        await asyncio.sleep(0)
        spin()


def methods():
    def inner():
        spin()

    def relay():
        yield from shape.items()

    async def task():
        await shape.wait()

    shape = Shape()
    shape.inherited()
    shape.area
    Shape.make()
    shape.decorated()
    inner()
    list(relay())
    asyncio.run(task())


async def leaf():
    try:
        await asyncio.sleep(600)
    except asyncio.CancelledError:
        spin()


async def mid(): await leaf()
async def top(): await mid()


def cancellation():
    async def cancel():
        task = asyncio.ensure_future(top())
        await asyncio.sleep(0)
        task.cancel()
        await task

    asyncio.run(cancel())


def größe(): spin()
def размер(): spin()
def 𠀀(): spin()


def namesakes():
    first = lambda: spin()  # first lambda
    second = lambda: spin()  # second lambda
    first(), second(), größe(), размер(), 𠀀()
    for path in "/one/pkg/util.py", "/two/pkg/util.py":
        exec(compile("spin()", path, "exec"))


def key(value):
    spin()
    return value


def compare(*_):
    spin()
    return 0


def callbacks():
    sorted([1], key=key)
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(compare)
    ctypes.CDLL(None).qsort((ctypes.c_int * 2)(), 2, 4, callback)


def lines():
    for _ in until(20):
        # Enough lines and instructions lie between for the long forms of a line table.
        exec(FAR)
    for _ in until(20):
        sum(range(50000))  # hot line
    await_recorder()


FAR = compile("x = 1\n" * 200 + "\n" * 300 + "sum(range(50000))", "far.py", "exec")


def descend(depth):
    return descend(depth - 1) if depth else spin(100)


def squeeze():
    data = bytes(range(256)) * 1000
    for _ in until(20):
        zlib.compress(data)
    await_recorder()


def threads():
    for target, name in (lines, "рабочий thread"), (squeeze, "squeezer"):
        thread = threading.Thread(target=target, name=name)
        thread.start()
        thread.join()


def halves():
    for part in mixed.pure, mixed.native:
        start = time.thread_time()
        part(0.12)
        print(part.__name__, time.thread_time() - start)


def main():
    sys.setrecursionlimit(2000)
    for part in (halves, alternate, churn, replace, methods, cancellation, namesakes, callbacks,
                 lines, threads):
        part()
    descend(1000)
    await_recorder()


main()

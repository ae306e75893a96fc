"""30 requests, of which each fifth waits 60 ms. Then spans of a thread, a child and tasks."""
import asyncio
import contextlib
import os
import threading
import time

import mxapi


def slow_lookup():
    time.sleep(0.06)


def idle():
    time.sleep(0.005)


def fail():
    with mxapi.span("raised"):
        raise KeyError


def plain():
    with mxapi.span("plain"):
        pass


async def task():
    plain()
    with contextlib.ExitStack() as stack:
        stack.enter_context(mxapi.span("wrapped"))
        await asyncio.sleep(0.01)
    with mxapi.span("task"):
        await asyncio.sleep(0.01)


for number in range(1, 31):
    with mxapi.span("requête"):
        if number % 5 == 0:
            slow_lookup()
    idle()
with mxapi.span("across"):
    child = os.fork()
if not child:
    with mxapi.span("child"):
        pass
    os._exit(0)
os.waitpid(child, 0)
reused = mxapi.span("reused")
with reused, reused:
    pass
with reused:
    pass
try:
    fail()
except KeyError:
    print("raised")
threading.Thread(target=asyncio.run, args=(task(),)).start()

"""Marks and records seen(), pauses for unseen(), and prints what the calls returned."""

import time

import mxapi


def burn():
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        sum(range(1000))


def seen():
    burn()


def unseen():
    burn()


unseen()
taken = [mxapi.mark("café"), mxapi.resume()]
seen()
taken.append(mxapi.pause())
unseen()
print(str(taken).lower())

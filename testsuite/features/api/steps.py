"""Marks and records seen(), pauses for unseen(), and prints what the calls returned."""

import time

import mxapi


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(1000))


def seen():
    burn(0.2)


def unseen():
    burn(0.03)


unseen()
taken = [mxapi.mark("café"), mxapi.resume()]
seen()
taken.append(mxapi.pause())
unseen()
print(str(taken).lower())

"""Greenlets that are resumed from other depths than the one that started them."""
import greenlet

import busy


def spin():
    for _ in range(30000):
        pass


def job():
    while True:
        spin()
        home.switch()


def descend(depth, task):
    return sorted([0], key=lambda _: descend(depth - 1, task)) if depth else task.switch()


home = greenlet.getcurrent()
tasks = [greenlet.greenlet(job) for _ in range(3)]
for turn, _ in enumerate(busy.until(300)):
    descend(turn % 5, tasks[turn % 3])
    spin()

"""Names the main thread after each task."""
import threading
import time


def burn(name):
    threading.current_thread().name = name
    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        sum(range(10000))


def first_task():
    burn("task-first")


def second_task():
    burn("task-second")


first_task()
second_task()

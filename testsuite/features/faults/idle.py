"""Works beside 200 idle threads, and prints how often those were on a CPU meanwhile."""
import os
import subprocess
import threading
import time


def rest():
    never.acquire()


def work():
    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        sum(range(1000))


def read(thread, name):
    with open(f"/proc/self/task/{thread.native_id}/{name}") as file:
        return file.read().split()


def turns():
    return sum(int(read(thread, "schedstat")[2]) for thread in threads)


def settle():
    """A thread that waits for the GIL wakes every 5 ms, and mx may still owe one a sample."""
    before = None
    while before != turns():
        before = turns()
        time.sleep(0.1)
    return before


never = threading.Lock()
never.acquire()
threads = [threading.Thread(target=rest, daemon=True) for _ in range(200)]
for each in threads:
    each.start()
at_start = settle()
subprocess.run(["mx", "mark", "work"], check=True)
work()
print("woken", turns() - at_start, flush=True)
subprocess.run(["mx", "mark", "end"], check=True)
os._exit(0)

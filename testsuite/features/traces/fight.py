"""Two threads compute at once, and then take turns to sleep under a lock."""
import os
import threading
import time

SECONDS = 0.2
lock = threading.Lock()
barrier = threading.Barrier(2)
arrived = []


def compute():
    while time.thread_time() < SECONDS:
        sum(range(1000))


def take_turn():
    arrived.append(True)
    with lock:
        while len(arrived) < 2:
            time.sleep(0.001)
        time.sleep(SECONDS)


def work():
    barrier.wait()
    compute()
    barrier.wait()
    take_turn()


# mx has found Python when it has answered twice.
os.system("mx resume; mx resume")
threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()

"""Two threads compute at once, and then take turns to sleep under a lock."""
import threading
import time

SECONDS = 0.2
lock = threading.Lock()
barrier = threading.Barrier(2)


def compute():
    while time.thread_time() < SECONDS:
        sum(range(1000))


def take_turn():
    with lock:
        time.sleep(SECONDS)


def work():
    compute()
    barrier.wait()
    take_turn()


threads = [threading.Thread(target=work) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()

"""Makes a system call every few microseconds, and prints the share of the function that does."""
import json
import time

TEXT = json.dumps([{"id": number, "tags": ["x"] * 3} for number in range(10)])
SINK = open("/dev/null", "w", buffering=1, encoding="ascii")


def parse():
    return json.loads(TEXT)


def log():
    SINK.write("parsed\n")


def seconds(function):
    start = time.thread_time()
    for _ in range(2000):
        function()
    return time.thread_time() - start


parsing = logging = 0
while parsing + logging < 0.3:
    parsing += seconds(parse)
    logging += seconds(log)
while time.thread_time() < 3:
    for _ in range(1000):
        parse()
        log()
print("share", 100 * logging / (parsing + logging))

"""Takes turns at parsing and at system calls for so many seconds, and prints the share of the latter."""
import json
import sys
import time

TEXT = json.dumps([{"id": number, "tags": ["x"] * 3} for number in range(10)])
SINK = open("/dev/null", "w", buffering=1, encoding="ascii")


def parse():
    return json.loads(TEXT)


def log():
    for _ in range(3):
        SINK.write("parsed\n")


def seconds(function):
    start = time.thread_time()
    for _ in range(200):
        function()
    return time.thread_time() - start


parsing = logging = 0
while time.thread_time() < float(sys.argv[1]):
    parsing += seconds(parse)
    logging += seconds(log)
print("share", 100 * logging / (parsing + logging))

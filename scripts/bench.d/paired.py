"""Prints by how many per cent sampling slows unparse.py's job, under `mx collect -y USR1`.

Whole runs differ by more than that, so each batch of files is done four times in a row: paused,
sampled, sampled, paused. usage: paired.py IDLE_THREADS
"""
import gc
import os
import signal
import statistics
import sys
import threading
import time
from pathlib import Path
from typing import Iterator, List

import unparse

BATCH_BYTES = 200_000


def batches() -> Iterator[List[bytes]]:
    batch: List[bytes] = []
    for path in unparse.library():
        batch.append(Path(path).read_bytes())
        if sum(map(len, batch)) >= BATCH_BYTES:
            yield batch
            batch = []


def seconds(batch: List[bytes], toggles: bool) -> float:
    if toggles:
        os.kill(os.getppid(), signal.SIGUSR1)
    gc.collect()
    time.sleep(0.01)
    start = time.perf_counter()
    for source in batch:
        unparse.unparse(unparse.ast.parse(source))
    return time.perf_counter() - start


def slowdown(batch: List[bytes]) -> float:
    times = [seconds(batch, toggles) for toggles in (False, True, False, True)]
    return 100 * (times[1] + times[2]) / (times[0] + times[3]) - 100


for _ in range(int(sys.argv[1])):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
print(statistics.median(map(slowdown, batches())))

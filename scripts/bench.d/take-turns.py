"""Prints the CPU seconds that each of several commands takes, with all its descendants.

A machine's speed changes by more from one run to the next than a profiler costs. So the commands
run together, each having the whole machine for a short turn while the others are stopped.
A command that prints a line `warm` is charged from there. usage: take-turns.py SHELL_COMMAND...
"""
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Optional

TURN_SECONDS = 0.2


def group_seconds(group: int) -> float:
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[2]) == group:
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


class Job:
    def __init__(self, command: str) -> None:
        self.command = command
        self.process: Optional[subprocess.Popen[bytes]] = None
        self.warm_at = 0.0
        self.seconds: Optional[float] = None

    def take_turn(self) -> None:
        if self.process:
            os.killpg(self.process.pid, signal.SIGCONT)
        else:
            self.process = subprocess.Popen(
                self.command, shell=True, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
            )
        output, end = self.process.stdout, time.monotonic() + TURN_SECONDS
        assert output
        while select.select([output], [], [], max(end - time.monotonic(), 0))[0]:
            line = output.readline()
            if line == b"warm\n":
                self.warm_at = group_seconds(self.process.pid)
            if not line:
                self.reap(self.process.pid)
                return
        os.killpg(self.process.pid, signal.SIGSTOP)

    def reap(self, pid: int) -> None:
        _, status, usage = os.wait4(pid, 0)
        self.seconds = usage.ru_utime + usage.ru_stime - self.warm_at
        if status:
            sys.exit(f"take-turns: {self.command} failed")


jobs = [Job(command) for command in sys.argv[1:]]
try:
    while unfinished := [job for job in jobs if job.seconds is None]:
        for job in unfinished:
            job.take_turn()
finally:
    for job in jobs:
        if job.process and job.seconds is None:
            os.killpg(job.process.pid, signal.SIGKILL)
print(*(job.seconds for job in jobs))

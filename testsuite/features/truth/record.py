"""Builds generated programs, records them under a condition, and sets mx's account beside theirs."""

import contextlib
import itertools
import json
import math
import os
import shutil
import signal
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Sequence

from model import Program

TOP = Path(__file__).resolve().parents[3]
NOBODY = 65534
TIMEOUT_SECONDS = 120
CC = "cc -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls -fno-reorder-blocks-and-partition -pthread".split()


@dataclass(frozen=True)
class Condition:
    capture: str
    user: str
    machine: str

    def __str__(self) -> str:
        return f"{self.capture}-{self.user}-{self.machine}"


CONDITIONS = [
    Condition(*words)
    for words in itertools.product(("perf", "denied"), ("root", "ordinary"), ("quiet", "loaded"))
]


@dataclass
class Result:
    """Shares are percentages of the total, and times are seconds."""

    seed: int
    condition: str
    emulated: bool = False
    failure: str = ""  # Why there are no numbers.
    samples: int = 0
    margin: float = 0
    unsampled: float = 0
    truncated: float = 0
    impossible: float = 0
    impossible_stacks: list[str] = field(default_factory=list)  # The heaviest first.
    total: float = 0
    true_total: float = 0
    shares: dict[str, float] = field(default_factory=dict)
    true_shares: dict[str, float] = field(default_factory=dict)
    cut_calls: int = 0

    @property
    def errors(self) -> dict[str, float]:
        return {name: self.shares[name] - truth for name, truth in self.true_shares.items()}


class Failure(Exception):
    """A recording or a report did not come about."""


def build(programs: Sequence[Program], directory: Path) -> None:
    """Leaves the programs' sources in the directory, and all that it takes to run them."""
    subprocess.run([*CC, "-o", directory / "deny", TOP / "testsuite/workloads/deny.c"], check=True)
    for program in programs:
        (directory / program.source_name).write_text(program.source())
        if program.language == "c":
            subprocess.run([*CC, "-o", program.name, program.source_name], cwd=directory, check=True)
    if java := [program.source_name for program in programs if program.language == "java"]:
        subprocess.run(["/usr/bin/javac", "-J-XX:TieredStopAtLevel=1", "-g", *java], cwd=directory, check=True)


def command_of(program: Program) -> list[str]:
    """The system's runtimes, since an ordinary user may be unable to run those on root's PATH."""
    # HotSpot's account of inlined code is exact only at safepoints. Elsewhere it can name the wrong
    # leaf, and no reader of it could know.
    apart = ["-XX:CompileCommand=quiet", f"-XX:CompileCommand=dontinline,{program.name}::leaf_*"]
    return {
        "c": [f"./{program.name}"],
        "java": ["/usr/bin/java", "-Xss8m", *apart, "-cp", ".", program.name],
        "python": ["/usr/bin/python3", "-S", program.source_name],
    }[program.language]


@contextlib.contextmanager
def busy_loops(count: int) -> Iterator[None]:
    """They also end by themselves if this process is killed."""
    loop = f"while [ -d /proc/{os.getpid()} ]; do i=0; while [ $((i += 1)) -lt 10000 ]; do :; done; done"
    loops = [subprocess.Popen(["/bin/sh", "-c", loop]) for _ in range(count)]
    try:
        yield
    finally:
        for process in loops:
            process.kill()
            process.wait()


def run(command: Sequence[str], directory: Path, log: Path, ordinary: bool = False) -> str:
    """Returns the command's output, and adds its messages to the log."""
    user: dict[str, Any] = {}
    if ordinary and os.geteuid() == 0:
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    # A session of its own would be a scheduling group of its own, which the busy loops bother less.
    with log.open("a") as messages, subprocess.Popen(
        command,
        cwd=directory,
        env={**os.environ, "HOME": str(directory)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=messages,
        text=True,
        preexec_fn=os.setpgrp,
        **user,
    ) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"{' '.join(command)}: still running after {TIMEOUT_SECONDS} s") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise Failure(f"{' '.join(command)}: status {process.returncode}: {log.read_text().strip()}")
    return output


def abbreviate(stack: Sequence[str]) -> str:
    runs = ((frame, len(list(same))) for frame, same in itertools.groupby(stack))
    return ";".join(frame if count == 1 else f"{frame} x {count}" for frame, count in runs)


def compare(program: Program, result: Result, printed: str, reports: str) -> None:
    """Fills in the result from the program's output, and mx's summary, functions and folded stacks."""
    truth = {name: int(value) for name, value in map(str.split, printed.splitlines())}
    result.cut_calls = truth["cut"]
    result.true_total = truth["total"] / 1e9
    # A function that is never called would be a value that is always covered.
    names = [name for name in program.measured if name != "long_call" or program.calls == "long"]
    result.true_shares = {name: 100 * truth[name] / truth["total"] for name in names}

    summary, functions, *folded = reports.splitlines()
    inclusive = {row["name"]: row["i.totalcpu"] for row in json.loads(functions)["rows"]}
    result.total = inclusive.get("<Total>", 0)
    if not result.total:
        raise Failure("the experiment has no CPU time")
    result.shares = {
        name: 100 * sum(time for frame, time in inclusive.items() if program.function_of(frame) == name) / result.total
        for name in names
    }

    (quality,) = json.loads(summary)["quality"]
    result.samples = quality["samples"]
    # Without samples mx claims nothing, and the judge objects.
    result.margin = math.inf if quality["margin"] is None else quality["margin"]
    result.unsampled = 100 * quality["unsampled"] / result.total
    result.truncated = 100 * quality["truncated"] / result.total

    impossible: Counter[str] = Counter()
    exported = 0
    for line in folded:
        frames, microseconds = line.rsplit(" ", 1)
        stack = frames.split(";")
        exported += int(microseconds)
        if not program.is_possible(stack):
            impossible[abbreviate(stack)] += int(microseconds)
    if abs(exported / 1e6 - result.total) > result.total / 100:
        raise Failure(f"the folded stacks have {exported / 1e6} s of {result.total} s")
    result.impossible = 100 * sum(impossible.values()) / exported
    result.impossible_stacks = [stack for stack, _ in impossible.most_common()]


def record(program: Program, condition: Condition, directory: Path, keep: Path | None) -> Result:
    """Needs mx and the built program in the directory, to which every user can write."""
    result = Result(program.seed, str(condition))
    name = f"{program.name}-{condition}"
    experiment, log = directory / f"{name}.er", directory / f"{name}.log"
    collect = ["./deny"] * (condition.capture == "denied") + ["./mx", "collect", "-o", experiment.name]
    display = "./mx display -printmode json -summary -functions -export folded -".split()
    try:
        with busy_loops(len(os.sched_getaffinity(0)) if condition.machine == "loaded" else 0):
            printed = run(collect + command_of(program), directory, log, condition.user == "ordinary")
        with log.open("a") as file:
            file.write(printed)
        compare(program, result, printed, run([*display, experiment.name], directory, log))
    except Failure as failure:
        result.failure = str(failure)
    for path in experiment, log:
        if keep and path.exists():
            shutil.rmtree(keep / path.name, ignore_errors=True)
            shutil.move(path, keep / path.name)
    shutil.rmtree(experiment, ignore_errors=True)
    return result

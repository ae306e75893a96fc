"""The programs of the truth suite: a seed's traits, its source, and the stacks that it can have.

Every program goes round two to four chains of calls, which share their recursion and differ at
both ends, so that a stack that is pieced together from two instants shows:

    main or run; ...; cycle; root_a; descend; ...; descend; leaf_a
    main or run; ...; cycle; root_b; descend; ...; descend; leaf_b

A measured function reads its thread's CPU clock twice as it begins and once as it ends. The first
and the last reading leave out one reading's cost between them, and the first two say what that is.
At its end the program prints "NAME NANOSECONDS" for each such function and for its "total", and
as "cut" the number of its system calls that came back short.
"""

import random
import re
import string
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Sequence, TypeVar

T = TypeVar("T")

LANGUAGES = ("c", "java", "python")
SUFFIXES = {"c": ".c", "java": ".java", "python": ".py"}
# The CPU time of the chains. A JVM adds its start and its compilers.
# The start and exit of a JVM's many threads leave about 25 ms unsampled, which must be a small share.
BUDGET_NS = {"c": 600_000_000, "java": 1_500_000_000, "python": 700_000_000}
LONG_CALL_BYTES = 8 << 20

TRUNCATED = "<Truncated-stack>"
UNKNOWN = "<Unknown>"
# Where the kernel reads /dev/zero, which only short_call and long_call ask for.
KERNEL_READS = {"read_zero", "read_iter_zero"}


@dataclass(frozen=True)
class Program:
    seed: int
    language: str
    shares: tuple[float, ...]  # Of a cycle, for each chain.
    depth: int  # Frames of descend.
    frame: int  # Bytes of local variables in each.
    through_c: bool  # Python recurses through the interpreter's C code, and so on the native stack.
    cycle_us: int  # The length of a cycle, or its mean.
    periodic: bool  # Cycles are locked to the wall clock.
    sleeps: bool  # After each cycle.
    calls: str  # The first chain's system calls: none, short or long.
    # main:    the main thread does all.
    # long:    three threads do, from start to end.
    # short:   two workers at a time live for one cycle each.
    # spawner: the main thread starts a worker for the last chain in each cycle, and runs the others.
    threads: str
    forks: bool  # Workers are processes.

    @property
    def name(self) -> str:
        return f"Truth{self.seed}"

    @property
    def source_name(self) -> str:
        return self.name + SUFFIXES[self.language]

    @property
    def chains(self) -> str:
        return string.ascii_lowercase[: len(self.shares)]

    @property
    def has_brief_workers(self) -> bool:
        return self.threads in ("short", "spawner")

    @property
    def measured(self) -> list[str]:
        """In the order of the program's array `spent`."""
        return [f"{end}_{chain}" for end in ("root", "leaf") for chain in self.chains] + ["long_call"]

    @property
    def traits(self) -> str:
        words = [
            f"{self.depth}x{self.frame}B" + "/C" * self.through_c,
            f"{'=' if self.periodic else '~'}{self.cycle_us / 1000:g}ms",
            "sleeps" if self.sleeps else "busy",
            f"calls:{self.calls}",
            ("forks:" if self.forks else "threads:") + self.threads,
        ]
        return " ".join(words)

    def source(self) -> str:
        """Fills in the language's template, which has "@chain" and "@local" before repeated lines."""
        slots = range(self.frame // 8)
        repeats: dict[str, list[dict[str, object]]] = {
            "chain": [
                {"chain": chain, "index": index, "share": self.shares[index]}
                for index, chain in enumerate(self.chains)
            ],
            "local": [{"index": index} for index in slots],
        }

        def repeat(block: re.Match[str]) -> str:
            return "".join(string.Template(block[2]).safe_substitute(row) for row in repeats[block[1]])

        template = Path(__file__).with_name(f"program{SUFFIXES[self.language]}.in").read_text()
        template = re.sub(r"^@(\w+)\n(.*?)^@end\n", repeat, template, flags=re.M | re.S)
        return string.Template(template).substitute(
            name=self.name,
            traits=self.traits,
            chains=len(self.chains),
            measured=", ".join(f'"{name}"' for name in self.measured),
            budget=BUDGET_NS[self.language],
            depth=self.depth,
            frame=self.frame,
            through_c=int(self.through_c),
            cycle=self.cycle_us * 1000,
            periodic=int(self.periodic),
            sleeps=int(self.sleeps),
            calls=self.calls.upper(),
            long_call_bytes=LONG_CALL_BYTES,
            threads=self.threads.upper(),
            forks=int(self.forks),
        )

    @cached_property
    def paths(self) -> list[list[str]]:
        """The program's own frames in any stack are the beginning of one of these."""
        drive = ["run", "drive"] if self.threads == "long" else ["main", "drive"]
        start = ["main", "start_worker"] if self.threads == "long" else [*drive, "start_worker"]
        worker = [*start, "run"] if self.forks else ["run"]
        paths = [drive]
        if self.threads != "main":
            paths.append(start)
        if self.sleeps:
            paths.append([*drive, "rest"])
        for chain in self.chains:
            in_worker = self.threads == "short" or (self.threads == "spawner" and chain == self.chains[-1])
            path = [*(worker if in_worker else drive), "cycle", f"root_{chain}"]
            path += ["descend"] * self.depth + [f"leaf_{chain}"]
            if chain == "a" and self.calls != "none":
                path.append(f"{self.calls}_call")
            paths.append(path)
        return paths

    @cached_property
    def _letters(self) -> dict[str, str]:
        """One for each function, so that stacks of thousands of frames compare as strings."""
        names = ["main", "run", "drive", "start_worker", "rest", "cycle", "descend", "short_call"]
        return dict(zip(names + self.measured, string.ascii_letters))

    @cached_property
    def _spelled_paths(self) -> list[str]:
        return ["".join(self._letters[name] for name in path) for path in self.paths]

    def function_of(self, frame: str) -> str | None:
        """Which of the program's functions mx means by this long name, if any."""
        pattern = {
            "c": r"(\w+)",
            "java": rf"{self.name}\.(\w+)\(.*\)",
            "python": rf"(\w+) \({self.name}\.py\)",
        }[self.language]
        match = re.fullmatch(pattern, frame)
        return match[1] if match and match[1] in self._letters else None

    def is_possible(self, stack: Sequence[str]) -> bool:
        """Whether the program can have this stack, which is given from its root, as mx names it.

        Frames of libraries and the kernel can come before and after the program's, but not between
        them. <Unknown> stands for any one function.
        """
        letters = {frame: self._letters.get(self.function_of(frame) or "", "-") for frame in set(stack)}
        letters[UNKNOWN] = "."
        spelled = "".join(letters[frame] for frame in stack)
        own = spelled.strip("-.")
        if not own:
            return True
        before, _, after = spelled.partition(own)
        callers = self._letters["short_call"] + self._letters["long_call"]
        if own[-1] not in callers and "." not in after and not KERNEL_READS.isdisjoint(letters):
            return False
        lacks_callers = stack[0] == TRUNCATED or before.endswith(".")
        if "." in own:
            find = re.search if lacks_callers else re.match
            return any(find(own, path) for path in self._spelled_paths)
        return any(own in path if lacks_callers else path.startswith(own) for path in self._spelled_paths)


def generate(seed: int) -> Program:
    """Languages take turns, and each trait is dealt from a shuffled deck, so few seeds cover much."""
    number, remainder = divmod(seed, len(LANGUAGES))
    language = LANGUAGES[remainder]

    def deal(trait: str, deck: Sequence[T]) -> T:
        shuffle, position = divmod(number, len(deck))
        return random.Random(f"{language} {trait} {shuffle}").sample(deck, len(deck))[position]

    threads = deal("threads", ["main", "main", "main", "long", "short", "spawner"])
    brief = threads in ("short", "spawner")
    period_us = 0 if brief else deal("period", [0, 0, 1000, 1000, 2000, 4000, 10000])
    frame = deal("frame", [16, 400, 4096, 65536] if language == "c" else [0, 64, 400])
    # A worker that went deeper would not be brief.
    most_frames, most_bytes = (400, 128 << 10) if brief else (3000, 1 << 20)
    depth = min(deal("depth", [1, 10, 100, 600, 3000]), most_frames, most_bytes // max(frame, 1))
    shares = [(0.5, 0.5), (0.2, 0.8), (0.8, 0.2), (0.6, 0.3, 0.1), (0.1, 0.45, 0.45), (0.4, 0.1, 0.2, 0.3)]
    return Program(
        seed=seed,
        language=language,
        shares=deal("shares", shares),
        depth=depth,
        frame=frame,
        through_c=language == "python" and deal("through C", [False, True]),
        cycle_us=period_us or deal("cycle", [400, 900, 3300]),
        periodic=period_us > 0,
        sleeps=deal("sleeps", [False, False, True]),
        calls=deal("calls", ["none", "none", "short", "long"]),
        threads=threads,
        forks=language == "c" and brief and deal("forks", [False, True]),
    )

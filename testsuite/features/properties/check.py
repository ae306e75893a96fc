"""Checks properties of reports on random experiments: check.py MODULE FIRST_SEED LAST_SEED

Each function of MODULE whose name starts with check_ is given a Case, in a session of its own.
"""

import importlib
import random
import sys

import reference
import runs
from session import Session


class Case:
    """A session with a random view and selection, and the samples that it must count."""

    def __init__(self, rng, paths, samples, log):
        self.rng, self.paths = rng, paths
        self.mx = Session(paths, log)
        self.mode = rng.choice(runs.MODES)
        self.mx.lines(f"viewmode {self.mode}")
        self.visibility = {
            library: rng.choice(("hide", "api", "fold"))
            for library in ("libx.so", "liby.so")
            if rng.random() < 0.25
        }
        for library, how in self.visibility.items():
            self.mx.lines(f"object_{how} {library}")
        self.everything = samples
        first, last = rng.randrange(0, 1500, 100), rng.randrange(2500, 4100, 100)
        command, keeps = rng.choice(
            (
                ("time_select all", lambda s: True),
                (
                    f"time_select {first}ms-{last}ms",
                    lambda s: first <= s.time // runs.MILLISECOND < last,
                ),
                ("thread_select /main|2/", lambda s: s.thread.name != "worker-1"),
            )
        )
        self.mx.lines(command)
        self.samples = list(filter(keeps, samples))

    def functions(self, sample):
        return reference.functions(sample, self.mode, self.visibility)

    def stack(self, sample):
        return tuple(function.name for function in self.functions(sample))

    def fragment(self, longest):
        """A run of calls in some sample, which may not be a selected one."""
        stack = self.stack(self.rng.choice(self.everything))
        start = self.rng.randrange(len(stack))
        return stack[start : start + self.rng.randint(1, longest)]


def main(module, first, last):
    checks = [
        each
        for name, each in vars(importlib.import_module(module)).items()
        if name.startswith("check_")
    ]
    assert checks
    for seed in range(int(first), int(last) + 1):
        rng = random.Random(seed)
        paths = [f"{seed}{letter}.er" for letter in "ab"[: 1 + seed % 2]]
        samples = [each for i, path in enumerate(paths) for each in runs.record(rng, path, i + 1)]
        for check in checks:
            log = []
            try:
                case = Case(random.Random(f"{seed} {check.__name__}"), paths, samples, log)
                check(case)
                case.mx.close()
            except Exception:
                print(f"seed {seed}, {check.__name__}, after:", *log, sep="\n  ", file=sys.stderr)
                raise


if __name__ == "__main__":
    main(*sys.argv[1:])

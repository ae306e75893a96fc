"""The truth suite's checks pass what is right and fail what is wrong."""

import contextlib
import dataclasses
import io
import unittest
from typing import Any

import judge
from model import generate
from record import Result

PROGRAM = dataclasses.replace(generate(0), shares=(0.5, 0.5), depth=2, calls="long", threads="main", forks=False)
CYCLE = "_start main drive cycle"


def result(seed: int = 0, error: float = 0, **changes: Any) -> Result:
    right = Result(seed, "perf-root-quiet", samples=1000, margin=3, total=1, true_total=1)
    return dataclasses.replace(right, shares={"root_a": 50 + error}, true_shares={"root_a": 50}, **changes)


def passes(*results: Result) -> bool:
    with contextlib.redirect_stdout(io.StringIO()):
        return judge.judge(results)


class Stacks(unittest.TestCase):
    def test_possible(self) -> None:
        for stack in (
            "<Unsampled>",
            f"{CYCLE} root_a descend",
            f"{CYCLE} root_b descend descend leaf_b clock_gettime <Kernel>",
            f"{CYCLE} root_a descend descend leaf_a long_call pread read_zero",
            f"{CYCLE} root_a <Unknown> descend leaf_a",
            "<Truncated-stack> descend leaf_b",
        ):
            self.assertTrue(PROGRAM.is_possible(stack.split()), stack)

    def test_impossible(self) -> None:
        for stack in (
            f"{CYCLE} root_a descend descend leaf_b",
            f"{CYCLE} root_a descend leaf_a",
            f"{CYCLE} root_a descend descend descend",
            f"{CYCLE} root_a clock_gettime descend",
            f"{CYCLE} root_a <Unknown> descend leaf_b",
            f"{CYCLE} root_b descend descend leaf_b long_call",
            f"{CYCLE} root_a descend descend leaf_a read_zero",
            "start_thread run cycle root_a",
            "descend leaf_b",
            "<Truncated-stack> root_a descend descend leaf_b",
        ):
            self.assertFalse(PROGRAM.is_possible(stack.split()), stack)


class Passes(unittest.TestCase):
    def test_one_program(self) -> None:
        self.assertTrue(passes(result(error=7, total=1.02)))
        for wrong in (
            result(error=-8),
            result(total=1.05),
            result(total=0.95),
            result(impossible_stacks=["root_a;leaf_b"]),
            result(cut_calls=1),
            result(samples=0),
            result(failure="status 125"),
        ):
            self.assertFalse(passes(result(), wrong), wrong)

    def test_coverage(self) -> None:
        self.assertTrue(passes(*(result(seed, error=4 * (seed < 20)) for seed in range(200))))
        self.assertFalse(passes(*(result(seed, error=4 * (seed < 30)) for seed in range(200))))

    def test_claiming_nothing(self) -> None:
        for vague in result(margin=50), result(margin=53, unsampled=50), result(margin=53, truncated=50):
            self.assertFalse(passes(vague), vague)


if __name__ == "__main__":
    unittest.main()

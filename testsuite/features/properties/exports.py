"""Every export holds the selected stacks with their weights."""

import collections
import json

import reference
from session import agree


def expected(case):
    return reference.add_up(case.samples, lambda sample: [case.stack(sample)])


def check_folded(case):
    found = collections.Counter()
    for event, unit in (("totalcpu", 1000), ("misses", 1)):
        case.mx.lines(f"sort e.{event}")
        for line in case.mx.lines("export folded -"):
            stack, weight = line.rsplit(" ", 1)
            found[tuple(stack.split(";")), event] += int(weight) * unit
    agree(found, expected(case))


def check_speedscope(case):
    found = collections.Counter()
    for event in sorted({sample.event for sample in case.samples}):
        case.mx.lines(f"sort e.{event}")
        document = json.loads("".join(case.mx.lines("export speedscope -")))
        frames = document["shared"]["frames"]
        for profile in document["profiles"]:
            for stack, weight in zip(profile["samples"], profile["weights"]):
                found[tuple(frames[i]["name"] for i in stack), event] += weight
    agree(found, expected(case))

"""Chains of keys, index objects, and the reports that give an overview."""

import collections
import re

import reference
from runs import JAVA, PSEUDO
from session import EVENTS, agree, weights, with_paths
from slices import second

TIERS = {-1: "<No-tier>", 0: "Tier 0 (interpreter)", 3: "Tier 3 (C1)", 4: "Tier 4 (C2)"}


def of_leaf(case, name_of):
    """A pseudo function stands for itself, whatever the key."""

    def label(sample):
        leaf = case.functions(sample)[-1]
        return leaf.name if leaf.object == PSEUDO else name_of(leaf)

    return label


def labels(case):
    """For each key, the part of a sample's label that tells it from others."""
    return {
        "pool": lambda s: re.sub(r"\d+", "*", s.thread.name),
        "module": of_leaf(case, lambda leaf: leaf.object),
        "class": of_leaf(case, lambda leaf: leaf.name[0] if leaf.object == JAVA else "<No-class>"),
        "file": of_leaf(case, lambda leaf: "Source.java" if leaf.line else "<No-file>"),
        "function": of_leaf(case, lambda leaf: leaf.name),
        "tier": lambda s: TIERS[s.tier],
        "cpu": lambda s: f"CPU {s.cpu}" if s.cpu >= 0 else "<Unknown>",
        "second": lambda s: f"Second of execution {second(s)}",
        "experiment": lambda s: f"Experiment {s.thread.experiment}",
        "process": lambda s: f"PID {s.thread.pid}",
        "thread": lambda s: f"Thread {s.thread.number} ({s.thread.name})",
    }


def shorten(row):
    match = re.search(r"Thread \d+ \(.*\)|PID \d+|^Experiment \d+(?=, \S+$)", row["name"])
    return match[0] if match else row["name"]


def check_chains(case):
    label_of = labels(case)
    for keys in [case.rng.sample(sorted(label_of), case.rng.randint(1, 4)) for _ in range(6)]:
        rows = with_paths(case.mx.rows(f"group {'/'.join(keys)}"), shorten)
        expected = reference.tree(case.samples, lambda s: tuple(label_of[key](s) for key in keys))
        agree(weights(rows, "e", lambda row: row["path"]), expected)


def check_index_objects(case):
    for number, (text, value_of) in enumerate(
        (
            ("TSTAMP / 300ms", lambda s: s.time // (300 * 10**6)),
            ("THRID * 10 - CPUID", lambda s: s.thread.number * 10 - s.cpu),
            ("TIER", lambda s: s.tier),
            ('FNAME("app_a") SOME IN STACK', lambda s: int("app_a" in case.stack(s))),
        )
    ):
        case.mx.lines(f"indxobj_define own{number} {text}")
        rows = case.mx.rows(f"indxobj own{number}")
        expected = reference.add_up(case.samples, lambda sample: (None, value_of(sample)))
        agree(weights(rows, "e", lambda row: row["value"]), expected)


def cpu_samples(case):
    return [sample for sample in case.samples if sample.event == "totalcpu"]


def check_timeline(case):
    unit, cells = EVENTS["totalcpu"], collections.Counter()
    for row in case.mx.rows(f"timeline {case.rng.choice(('', '250ms', '1s'))}"):
        inside = [
            each.weight
            for each in cpu_samples(case)
            if row["start"] * unit <= each.time < row["end"] * unit
            and row["expid"] in (None, each.thread.experiment)
            and row["thrid"] in (None, each.thread.number)
        ]
        assert row["totalcpu"] * unit == sum(inside), row
        cells[row["name"] == reference.TOTAL] += sum(inside)
    assert cells[True] == cells[False] == sum(each.weight for each in cpu_samples(case))


def check_summary(case):
    def time_of(keeps):
        return sum(each.weight for each in cpu_samples(case) if keeps(each))

    unit, (report,) = EVENTS["totalcpu"], case.mx.reports("summary")
    assert report["rows"][0]["totalcpu"] * unit == time_of(lambda s: True)
    for word in ("unsampled", "truncated"):
        assert report["quality"][0][word] * unit == time_of(lambda s: s.frames[0].word == word)
    for row in report["hotspots"]:
        if row["module"]:
            assert row["e.totalcpu"] * unit == time_of(
                lambda s: case.stack(s)[-1] == row["name"]
            ), row

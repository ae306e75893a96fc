"""
Cuts a file of an experiment or flips a bit in it, again and again: damage.py SEED COUNT EXPERIMENT
Reports must stay as they were, unless mx says something that it did not say before.
"""
import collections
import json
import pathlib
import random
import re
import subprocess
import sys

REPORTS = """-printmode json -viewmode expert -functions -lines -threads -processes -samples -marks -gcevents
-compilations -statistics""".split()
CHUNK_MAGIC = b"\x89MXC"


def display(experiment):
    shown = subprocess.run(["mx", "display", *REPORTS, experiment], capture_output=True, timeout=60)
    assert shown.returncode in (0, 1), shown
    assert shown.stderr or not shown.returncode, "a failure without a word"
    return shown.stdout.splitlines(), set(shown.stderr.splitlines())


def total(reports):
    return json.loads(reports[0])["rows"][0].get("i.totalcpu", 0) if reports else 0


def spoil(sound):
    """A cut between chunks leaves only whole ones, and so is the hardest to notice."""
    at = random.randrange(len(sound))
    how = random.choice(["flip"] * 5 + ["cut", "cut", "clean cut"])
    if how == "flip":
        return how, at, sound[:at] + bytes([sound[at] ^ 1 << random.randrange(8)]) + sound[at + 1:]
    if how == "clean cut":
        at = random.choice([0, *(found.start() for found in re.finditer(CHUNK_MAGIC, sound))])
    return how, at, sound[:at]


def group_files(experiment):
    """By kind, so that a hundred threads do not hide the one manifest."""
    groups = collections.defaultdict(list)
    for path in sorted(experiment.rglob("*")) or [experiment]:
        if path.is_file() and path.stat().st_size:
            kind = "source" if "source." in path.name else re.sub("[0-9a-f]{8,}|[0-9]+", "", path.name)
            groups[kind].append(path)
    return list(groups.values())


def main(seed, count, experiment):
    random.seed(seed)
    groups = group_files(experiment)
    truth, always_said = display(experiment)
    assert total(truth) > 0
    outcomes = collections.Counter()
    for _ in range(count):
        path = random.choice(random.choice(groups))
        sound = path.read_bytes()
        how, at, spoiled = spoil(sound)
        path.write_bytes(spoiled)
        try:
            reports, said = display(experiment)
            assert said - always_said or reports == truth, "other numbers, and no warning"
            assert total(reports) <= total(truth), "more time than there was"
            outcomes["refused" if not reports else "warned" if said - always_said else "unchanged"] += 1
        except (AssertionError, subprocess.TimeoutExpired) as fault:
            print(f"{path}: {how} at {at}: {fault}")
            outcomes["wrong"] += 1
        path.write_bytes(sound)
    print(dict(outcomes))
    return outcomes["wrong"] > 0


sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), pathlib.Path(sys.argv[3])))

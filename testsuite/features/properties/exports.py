"""Every export holds the selected stacks with their weights."""

import collections
import json
from xml.etree import ElementTree

import reference
from session import agree


def expected(case):
    return reference.add_up(case.samples, lambda sample: [case.stack(sample)])


def only_cpu(sums):
    return collections.Counter({key: sums[key] for key in sums if key[1] == "totalcpu"})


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


def check_firefox(case):
    document = json.loads("".join(case.mx.lines("export firefox -")))
    shared, found = document["shared"], collections.Counter()

    def path(stack):
        if stack is None:
            return ()
        function = shared["frameTable"]["func"][shared["stackTable"]["frame"][stack]]
        name = shared["stringArray"][shared["funcTable"]["name"][function]]
        return (*path(shared["stackTable"]["prefix"][stack]), name)

    for thread in document["threads"]:
        for stack, weight in zip(thread["samples"]["stack"], thread["samples"]["weight"]):
            found[path(stack), "totalcpu"] += weight * 10**6
    agree(found, only_cpu(expected(case)))


def check_flamegraph(case):
    picture = ElementTree.fromstring("\n".join(case.mx.lines("export flamegraph -")))
    frames = [each for each in picture.iter() if "data-w" in each.attrib]
    found = collections.Counter()
    for frame in frames:
        start = int(frame.get("data-s"))
        # A frame's callers are the ones above it.
        path = [
            each[0].text.splitlines()[0]
            for each in sorted(frames, key=lambda each: int(each.get("y")))
            if 0 < int(each.get("y")) <= int(frame.get("y"))
            and 0 <= start - int(each.get("data-s")) < int(each.get("data-w"))
        ]
        found[tuple(path), "totalcpu"] += int(frame.get("data-w"))
    agree(found, only_cpu(reference.tree(case.samples, case.stack)))

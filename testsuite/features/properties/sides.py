"""Comparisons of experiments, and of two selections."""

import reference
from calls import by_role
from session import agree, weights, with_paths
from slices import random_filter, second


def choose_sides(case):
    """Starts a comparison, and returns the samples of each side."""
    case.mx.lines(f"compare {case.rng.choice(('on', 'delta', 'ratio'))}")
    if len(case.paths) > 1:
        return [[each for each in case.samples if each.thread.experiment == i] for i in (1, 2)]
    (first, in_first), (last, in_last) = random_filter(case, 1), random_filter(case, 1)
    case.mx.lines(f"baseline filters {first}")
    case.mx.lines(f"filters {last}")
    return [list(filter(in_first, case.samples)), list(filter(in_last, case.samples))]


def check_sides(case):
    def compare(found, expected):
        first, last = map(expected, sides)
        agree(found(".1"), first)
        agree(found(".2"), last)
        last.subtract(first)
        agree(found(".2.delta"), last)

    sides = choose_sides(case)
    for report in ("functions", "fsummary"):
        rows = case.mx.rows(report)
        for flavour, sums in (("e", reference.exclusive), ("i", reference.inclusive)):
            compare(lambda side: weights(rows, flavour, suffix=side), lambda s: sums(s, case.stack))
    for report, path_of in (("calltree", case.stack), ("bottomup", lambda s: case.stack(s)[::-1])):
        rows = with_paths(case.mx.rows(report))
        compare(
            lambda side: weights(rows, "a", lambda row: row["path"], side),
            lambda samples: reference.tree(samples, path_of),
        )
    fragment = case.fragment(3)
    rows = case.mx.rows(f"csingle {fragment[0]}")
    for name in fragment[1:]:
        rows = case.mx.rows(f"cappend {name}")
    compare(
        lambda side: by_role(rows, side), lambda s: reference.neighbours(s, case.stack, fragment)
    )
    rows = case.mx.rows("seconds")[1:]
    compare(
        lambda side: weights(rows, "e", lambda row: row["second"], side),
        lambda samples: reference.add_up(samples, lambda sample: [second(sample)]),
    )
    for report in ("threads", "processes", "objects", "lines", "pcs", "group pool", "group line"):
        rows = case.mx.rows(report)[1:]
        compare(
            lambda side: weights(rows, "e", lambda row: None, side),
            lambda samples: reference.add_up(samples, lambda sample: [None]),
        )

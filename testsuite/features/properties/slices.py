"""Selections, and the reports that divide the samples up."""

import bisect
import collections
import re

import reference
from runs import MILLISECOND, PERIOD_STARTS_MS
from session import agree, weights


def second(sample):
    return sample.time // 10**9


def period(sample):
    return 1 + bisect.bisect_right(PERIOD_STARTS_MS, sample.time // MILLISECOND)


def inclusive(case):
    return weights(case.mx.rows("functions"), "i")


def check_slices_add_up(case):
    whole = inclusive(case)
    for slicing in ("second", "300ms", "thread", "process", "phase", "thread foreach 1500ms"):
        parts = [
            weights(each["rows"], "i") for each in case.mx.reports(f"foreach {slicing} functions")
        ]
        agree(sum(parts, collections.Counter()), whole)
    for report in case.mx.reports("foreach second functions"):
        samples = [each for each in case.samples if report["slice"].startswith(f"{second(each)}s")]
        agree(weights(report["rows"], "i"), reference.inclusive(samples, case.stack))


def check_indexes(case):
    for report, keys, values_of in (
        (
            "threads",
            ("expid", "thrid", "tid"),
            lambda s: (s.thread.experiment, s.thread.number, s.thread.tid),
        ),
        ("processes", ("expid", "pid"), lambda s: (s.thread.experiment, s.thread.pid)),
        ("experiment_ids", ("expid",), lambda s: (s.thread.experiment,)),
        ("cpus", ("cpuid",), lambda s: (s.cpu,)),
        ("seconds", ("second",), lambda s: (second(s),)),
        ("samples", ("sample",), lambda s: (period(s),)),
    ):
        total, *rows = case.mx.rows(report)
        found = weights([total], "e") + weights(
            rows, "e", lambda row: tuple(row[key] for key in keys)
        )
        agree(found, reference.exclusive(case.samples, lambda sample: [values_of(sample)]))


def random_test(case):
    """The text of a filter, and the same as a function of a sample."""
    known, fragment = case.rng.choice(case.everything), case.fragment(3)
    quoted = [f'FNAME("{re.escape(name)}")' for name in fragment]
    return case.rng.choice(
        (
            (f"TSTAMP < {known.time}", lambda s: s.time < known.time),
            (f"TSTAMP >= {known.time // MILLISECOND}ms", lambda s: s.time >= known.time),
            ("Seconds % 2", lambda s: second(s) % 2),
            (f"Samples == {period(known)}", lambda s: period(s) == period(known)),
            (
                f"THRID IN (1, {known.thread.number})",
                lambda s: s.thread.number in (1, known.thread.number),
            ),
            (f"PID != {known.thread.pid}", lambda s: s.thread.pid != known.thread.pid),
            ("EXPID == 1", lambda s: s.thread.experiment == 1),
            (f"CPUID == {known.cpu}", lambda s: s.cpu == known.cpu),
            (f"TIER == {known.tier}", lambda s: s.tier == known.tier),
            (
                f'THRID IN TNAME("{known.thread.name}")',
                lambda s: s.thread.name == known.thread.name,
            ),
            (f"LEAF IN {quoted[-1]}", lambda s: case.stack(s)[-1] == fragment[-1]),
            (f"{quoted[0]} SOME IN STACK", lambda s: fragment[0] in case.stack(s)),
            (
                f"({', '.join(quoted)}) ORDERED IN STACK",
                lambda s: reference.starts_of(fragment, case.stack(s)),
            ),
        )
    )


def random_filter(case, depth):
    if not depth or case.rng.random() < 0.3:
        return random_test(case)
    (left, a), (right, b) = random_filter(case, depth - 1), random_filter(case, depth - 1)
    return case.rng.choice(
        (
            (f"({left}) && ({right})", lambda s: a(s) and b(s)),
            (f"({left}) || ({right})", lambda s: a(s) or b(s)),
            (f"!({left}) && ({right})", lambda s: not a(s) and b(s)),
        )
    )


def check_filters_and_their_negations(case):
    whole = inclusive(case)
    for text, keeps in [random_filter(case, 3) for _ in range(12)]:
        case.mx.lines(f"filters {text}")
        kept = inclusive(case)
        agree(kept, reference.inclusive(filter(keeps, case.samples), case.stack))
        case.mx.lines(f"filters !({text})")
        agree(kept + inclusive(case), whole)

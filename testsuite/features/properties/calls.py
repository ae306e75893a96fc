"""The reports on functions and their calls."""

import collections

import reference
from reference import TOTAL
from session import agree, weights, with_paths


def check_functions(case):
    for report in ("functions", "fsummary"):
        rows = case.mx.rows(report)
        agree(weights(rows, "e"), reference.exclusive(case.samples, case.stack))
        agree(weights(rows, "i"), reference.inclusive(case.samples, case.stack))


def check_order_and_limit(case):
    metric = case.rng.choice(("e.totalcpu", "i.totalcpu", "e.misses", "i.misses"))
    case.mx.lines(f"sort {metric}")
    rows = case.mx.rows("functions")
    assert rows[1:] == sorted(rows[1:], key=lambda row: (-row[metric], row["name"]))
    for report in ("functions", "fsummary", "calltree", "bottomup", "threads", "objects", "lines"):
        case.mx.lines("limit 0")
        rows, limit = case.mx.rows(report), case.rng.randint(1, 12)
        case.mx.lines(f"limit {limit}")
        assert case.mx.rows(report) == rows[:limit]


def check_trees(case):
    depth = case.rng.randint(1, 4)
    for report, path_of in (
        ("calltree", case.stack),
        ("bottomup", lambda sample: case.stack(sample)[::-1]),
        (f"bottomup {depth}", lambda sample: case.stack(sample)[::-1][:depth]),
    ):
        rows = with_paths(case.mx.rows(report))
        agree(weights(rows, "a", lambda row: row["path"]), reference.tree(case.samples, path_of))


def by_role(rows, suffix=""):
    return weights(
        [row for row in rows if row["role"] != "fragment"],
        "a",
        lambda row: (row["role"], row["name"]),
        suffix,
    )


def check_callers_and_callees(case):
    inclusive = weights(case.mx.rows("functions"), "i")
    blocks = collections.defaultdict(list)
    for row in case.mx.rows("callers-callees"):
        # As in `functions`, <Total> has all the time as its own too.
        if (row["role"], row["name"]) != ("self", TOTAL):
            blocks[row["function"]].append(row)
    above, below = collections.Counter(), collections.Counter()
    for name, rows in blocks.items():
        agree(by_role(rows), reference.neighbours(case.samples, case.stack, (name,)))
        for ((role, _), event), weight in by_role(rows).items():
            (above if role == "caller" else below)[name, event] += weight
    agree(below, inclusive)
    agree(above, collections.Counter({key: inclusive[key] for key in inclusive if key[0] != TOTAL}))


def check_fragments(case):
    def edit(command, fragment):
        rows = case.mx.rows(command)
        assert tuple(row["name"] for row in rows if row["role"] in ("fragment", "self")) == fragment
        agree(by_role(rows), reference.neighbours(case.samples, case.stack, fragment))

    for fragment in [case.fragment(4) for _ in range(8)]:
        middle = case.rng.randrange(len(fragment))
        edit(f"csingle {fragment[middle]}", fragment[middle : middle + 1])
        for end in range(middle + 1, len(fragment)):
            edit(f"cappend {fragment[end]}", fragment[middle : end + 1])
        for start in reversed(range(middle)):
            edit(f"cprepend {fragment[start]}", fragment[start:])
        if len(fragment) > 2:
            edit("crmfirst", fragment[1:])
            edit("crmlast", fragment[1:-1])


def check_objects(case):
    def objects(sample):
        return [function.object for function in case.functions(sample)]

    def name(row):
        return row["name"].split(" (")[0].strip("<>") if "/" in row["name"] else row["name"]

    rows = case.mx.rows("objects")
    agree(weights(rows, "e", name), reference.exclusive(case.samples, objects))
    agree(weights(rows, "i", name), reference.inclusive(case.samples, objects))


def check_lines(case):
    def places(sample):
        return [(function.name, function.line) for function in case.functions(sample)]

    def place(row):
        return TOTAL if row["name"] == TOTAL else (row["function"], row["line"])

    rows = case.mx.rows("lines")
    agree(weights(rows, "e", place), reference.exclusive(case.samples, places))
    agree(weights(rows, "i", place), reference.inclusive(case.samples, places))
    found = weights(case.mx.rows("pcs")[1:], "e", lambda row: None)
    agree(found, reference.add_up(case.samples, lambda sample: [None]))

"""What the reports must say, worked out sample by sample in the plainest way."""

import collections

from runs import PSEUDO, Function

TOTAL = "<Total>"


def functions(sample, mode, visibility):
    """The stack that is shown. VISIBILITY has "hide", "api" or "fold" for some load objects."""
    shown = []
    for each in [function for frame in sample.frames for function in getattr(frame, mode)]:
        how = visibility.get(each.object)
        if how == "fold" or (how and shown and shown[-1].object == each.object):
            continue
        shown.append(Function(f"<{each.object}>", each.object) if how == "hide" else each)
    return shown or [Function("<Folded-code>", PSEUDO)]


def add_up(samples, rows_of):
    """The weight for each row and event. A sample counts once for each of its rows."""
    sums = collections.Counter()
    for sample in samples:
        for row in set(rows_of(sample)):
            sums[row, sample.event] += sample.weight
    return sums


def exclusive(samples, path_of):
    return add_up(samples, lambda sample: (TOTAL, path_of(sample)[-1]))


def inclusive(samples, path_of):
    return add_up(samples, lambda sample: (TOTAL, *path_of(sample)))


def tree(samples, path_of):
    """The rows are the beginnings of the paths."""
    return add_up(samples, lambda s: (path_of(s)[:i] for i in range(len(path_of(s)) + 1)))


def starts_of(fragment, stack):
    return [i for i in range(len(stack)) if stack[i : i + len(fragment)] == fragment]


def neighbours(samples, path_of, fragment):
    """The rows are pairs of a role and a name."""

    def rows_of(sample):
        stack = (TOTAL, *path_of(sample))
        starts = starts_of(fragment, stack)
        if not starts:
            return
        if starts[0]:
            yield "caller", stack[starts[0] - 1]
        after = starts[-1] + len(fragment)
        yield ("callee", stack[after]) if after < len(stack) else ("self", fragment[-1])

    return add_up(samples, rows_of)

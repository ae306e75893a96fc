"""What the truth suite demands of one recording and of a pass, and how it prints them."""

import math
from statistics import mean, median
from typing import Sequence

from model import Program, generate
from record import Result

CONFIDENCE = 0.95
FALSE_ALARMS = 1e-6
MOST_MARGINS = 2.5  # About five standard errors.
TOTAL_PERCENT = 3
# What a program cannot measure: its exit, and for Java what a clock of 10 ms rounds away.
TOTAL_SECONDS = {"c": 0.005, "java": 0.025, "python": 0.005}
# An emulated CPU counts the time in which its host runs something else, and takes no samples in it.
# So there an exit can take long, and gaps say nothing about mx.
EMULATED_TOTAL_SECONDS = 0.06

# For root with perf, as percentages, so that an mx that calls everything a gap does not pass.
MOST_UNSAMPLED = 5
MOST_UNSAMPLED_OF_BRIEF_WORKERS = 25  # perf stops before a worker has finished exiting.
MOST_TRUNCATED = {"perf-root-quiet": 5, "perf-root-loaded": 10}
MOST_MARGIN_BEYOND_GAPS = 20

HEADING = (
    f"{'seed':>5} {'language':8} {'traits':55} {'condition':22} samples margin  worst"
    " unsampled% truncated% impossible% total%"
)


def faults_of(result: Result) -> list[str]:
    """What is wrong with a recording, whatever the others are like."""
    if result.failure:
        return [result.failure]
    faults = []
    if stacks := result.impossible_stacks:
        faults.append(f"impossible stacks: {len(stacks)}, such as {stacks[0]}")
    slack = EMULATED_TOTAL_SECONDS if result.emulated else TOTAL_SECONDS[generate(result.seed).language]
    slack += result.true_total * TOTAL_PERCENT / 100
    if abs(result.total - result.true_total) > slack:
        faults.append(f"wrong total: {result.total:.3f} s, and the truth is {result.true_total:.3f} s")
    wrong = [
        f"{name} has {result.shares[name]:.1f} % for {result.true_shares[name]:.1f} %"
        for name, error in result.errors.items()
        if abs(error) > MOST_MARGINS * result.margin
    ]
    if wrong:
        faults.append(f"beyond {MOST_MARGINS} margins: {', '.join(wrong)}")
    # Without samples the margin is infinite, and covers any error.
    if not result.samples and result.condition.startswith("perf") and not result.emulated:
        faults.append("there are no samples")
    if result.cut_calls:
        faults.append(f"system calls cut short: {result.cut_calls}")
    return faults


def describe(result: Result) -> str:
    program = generate(result.seed)
    line = f"{result.seed:5} {program.language:8} {program.traits:55} {result.condition:22}"
    if not result.failure:
        line += (
            f" {result.samples:7} {result.margin:6.1f} {max(result.errors.values(), key=abs):+6.1f}"
            f" {result.unsampled:10.1f} {result.truncated:10.1f} {result.impossible:11.1f}"
            f" {100 * (result.total / result.true_total - 1):+6.1f}"
        )
    return "\n      FAULT ".join([line, *faults_of(result)])


def misses_of(result: Result) -> list[bool]:
    return [abs(error) > result.margin for error in result.errors.values()]


def most_misses(programs: int) -> int:
    """The sum of the programs' shares of missed values stays below this, if margins are honest.

    The values of one program err together, so only programs are independent trials. A sum of
    independent shares reaches a whole number at most e times as often as the binomial with their
    mean does (Bentkus's inequality).
    """
    tail = 0.0
    for misses in range(programs, -1, -1):
        tail += math.exp(
            math.log(math.comb(programs, misses))
            + misses * math.log(1 - CONFIDENCE)
            + (programs - misses) * math.log(CONFIDENCE)
        )
        if math.e * tail > FALSE_ALARMS:
            break
    return misses + 1


def most_unsampled(program: Program) -> float:
    return MOST_UNSAMPLED_OF_BRIEF_WORKERS if program.has_brief_workers else MOST_UNSAMPLED


def judge_gaps(results: Sequence[Result]) -> list[str]:
    """Prints a row for each condition and language, and returns those whose gaps are too wide."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.condition, generate(result.seed).language), []).append(result)
    faults = []
    print(f"\n{'condition':22} language programs median-margin covered% unsampled% truncated%")
    for (condition, language), group in sorted(groups.items()):
        margin = median(result.margin for result in group)
        covered = 100 * mean(not miss for result in group for miss in misses_of(result))
        unsampled = mean(result.unsampled for result in group)
        truncated = mean(result.truncated for result in group)
        print(
            f"{condition:22} {language:8} {len(group):8} {margin:13.1f} {covered:8.1f}"
            f" {unsampled:10.1f} {truncated:10.1f}"
        )
        if condition not in MOST_TRUNCATED or group[0].emulated:
            continue
        beyond_gaps = median(result.margin - result.unsampled - result.truncated for result in group)
        for what, value, limit in (
            ("the median margin less the gaps", beyond_gaps, MOST_MARGIN_BEYOND_GAPS),
            ("the unsampled share", unsampled, mean(most_unsampled(generate(r.seed)) for r in group)),
            ("the truncated share", truncated, MOST_TRUNCATED[condition]),
        ):
            if value > limit:
                faults.append(f"{condition}, {language}: {what} is {value:.1f}, above {limit:.1f}")
    return faults


def judge(results: Sequence[Result]) -> bool:
    """Prints the totals of a pass, and returns whether it passed."""
    measured = [result for result in results if not result.failure]
    faults = judge_gaps(measured)
    misses = [misses_of(result) for result in measured]
    missed, limit = sum(map(mean, misses)), most_misses(len(misses))
    values = sum(map(len, misses))
    print(
        f"\n{len(results)} programs, {sum(bool(r.impossible_stacks) for r in results)} with impossible stacks."
        f" The margin covers {values - sum(map(sum, misses))} of {values} values."
        f" The misses are {missed:.1f} programs' worth, and must be below {limit}."
    )
    if missed >= limit:
        faults.append(f"the margin covers the truth less often than {CONFIDENCE:.0%} of the time")
    if faulty := [result for result in results if faults_of(result)]:
        faults.append(
            f"programs with faults: {' '.join(str(result.seed) for result in faulty)}. To look into one:"
            f" truth.py --keep DIRECTORY --condition {faulty[0].condition} {faulty[0].seed}"
        )
    for fault in faults:
        print("FAULT", fault)
    return not faults

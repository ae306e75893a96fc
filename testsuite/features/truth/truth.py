#!/usr/bin/python3 -B
"""Records generated programs that know their own profile, and checks what mx says of them.

    truth.py 0-23                                            each language under each condition
    truth.py --keep DIRECTORY --condition perf-root-quiet 7  one program, to look into

A condition is CAPTURE-USER-MACHINE: perf or denied, root or ordinary, quiet or loaded. Seeds take
the chosen conditions in turn. mx is that of MX_BUILD, or else of build/, or else of PATH.

In the output, 100x400B is the depth of the recursion and the size of its frames, =1ms a period and
~1ms a mean. "worst" is the largest error of a function's share, in points like the margin, and
"total%" the error of the total. The status is 1 if a check fails.
"""

import argparse
import dataclasses
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Iterator, Sequence

import judge
import record
from model import LANGUAGES, Program, generate
from record import Condition, Result


def seeds(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match:
        raise ValueError(text)
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def conditions(text: str) -> list[Condition]:
    chosen = [each for each in record.CONDITIONS if set(text.split("-")) <= set(dataclasses.astuple(each))]
    if not chosen:
        raise ValueError(text)
    return chosen


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("seeds", nargs="*", type=seeds, metavar="SEED[-SEED]")
    add("--condition", type=conditions, default=record.CONDITIONS, help="only those with these words: perf-root")
    add("--language", action="append", choices=LANGUAGES, help="skip the seeds of others; may be repeated")
    add("--keep", type=Path, metavar="DIRECTORY", help="leave the programs, experiments and output there")
    add("--build", type=Path, metavar="DIRECTORY", help="only build the programs there")
    add("--built", type=Path, metavar="DIRECTORY", help="take the programs that --build left there")
    add("--emulated", action="store_true", help="allow for an emulator: any gaps, and a slow exit")
    add("--save", type=Path, metavar="FILE", help="add the results to this file")
    add("--load", type=Path, metavar="FILE", help="also judge the results that --save left there")
    return parser


def find_mx() -> str | None:
    build = os.environ.get("MX_BUILD")
    return shutil.which("mx", path=build or f"{record.TOP / 'build'}:{os.environ['PATH']}")


def record_all(programs: Sequence[Program], mx: str, options: argparse.Namespace) -> Iterator[Result]:
    # An ordinary user may be unable to reach TMPDIR or the build.
    with tempfile.TemporaryDirectory(prefix="mx-truth.", dir="/tmp") as name:
        directory = Path(name)
        if options.built:
            shutil.copytree(options.built, directory, dirs_exist_ok=True)
        else:
            record.build(programs, directory)
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            for path in directory.iterdir():
                shutil.copy(path, options.keep)
        shutil.copyfile(mx, directory / "mx")
        (directory / "mx").chmod(0o755)
        directory.chmod(0o1777)
        for program in programs:
            condition = options.condition[program.seed % len(options.condition)]
            result = record.record(program, condition, directory, options.keep)
            yield dataclasses.replace(result, emulated=options.emulated)


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    os.umask(0o022)
    programs = [generate(seed) for span in options.seeds for seed in span]
    programs = [program for program in programs if program.language in (options.language or LANGUAGES)]
    if options.build:
        options.build.mkdir(parents=True, exist_ok=True)
        record.build(programs, options.build)
        return 0

    results = []
    if options.load:
        results = [Result(**json.loads(line)) for line in options.load.read_text().splitlines()]
    if programs:
        if os.geteuid() != 0 and any(condition.user == "root" for condition in options.condition):
            parser.error("only root can record as root; try --condition ordinary")
        mx = find_mx() or parser.error("mx was not found; set MX_BUILD")
        print(judge.HEADING, flush=True)
        for result in record_all(programs, mx, options):
            print(judge.describe(result), flush=True)
            results.append(result)
            if options.save:
                with options.save.open("a") as file:
                    print(json.dumps(dataclasses.asdict(result)), file=file)
    if not results:
        parser.error("no program was chosen")
    return 0 if judge.judge(results) else 1


if __name__ == "__main__":
    sys.exit(main())

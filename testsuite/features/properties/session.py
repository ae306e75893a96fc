"""One `mx display`, given a command at a time, and ways to read its reports."""

import collections
import decimal
import json
import subprocess

EVENTS = {"totalcpu": 10**9, "misses": 1}


class Session:
    def __init__(self, paths, log):
        self.log = log
        self.process = subprocess.Popen(
            ["mx", "display", *paths], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.lines("printmode json")
        self.lines("metrics " + ":".join(EVENTS))

    def lines(self, command):
        self.log.append(command)
        print(command, "version", sep="\n", file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            if line.startswith('{"report":"version"'):
                return lines
            lines.append(line.rstrip("\n"))
        raise AssertionError(f"mx ended with status {self.process.wait()}")

    def reports(self, command):
        return [json.loads(line, parse_float=decimal.Decimal) for line in self.lines(command)]

    def rows(self, command):
        return self.reports(command)[0]["rows"]

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0, f"mx ended with status {self.process.returncode}"


def weights(rows, flavour, key=lambda row: row["name"], suffix=""):
    """The same form as the reference's sums. Rows with one key are added up."""
    sums = collections.Counter()
    for row in rows:
        for event, unit in EVENTS.items():
            sums[key(row), event] += (row[f"{flavour}.{event}{suffix}"] or 0) * unit
    return sums


def with_paths(rows, label=lambda row: row["name"]):
    """Gives each row of a tree the labels that lead to it."""
    path = ()
    for row in rows:
        path = (*path[: row["depth"] - 1], label(row)) if row["depth"] else ()
        row["path"] = path
    return rows


def agree(found, expected):
    wrong = {
        key: (found[key], expected[key])
        for key in {*found, *expected}
        if found[key] != expected[key]
    }
    assert not wrong, f"found and expected: {wrong}"

"""Kills ./steady or the mx that records it, at random moments: kills.py SEED COUNT LONGEST_DELAY"""
import itertools
import json
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import time

PATIENCE = 60
STATUS = 3  # of steady
EXPERIMENT = "killed.er"
CASES = list(itertools.product(["launch", "attach"], ["perf", "ptrace"], ["mx", "program"]))


def read_line(pipe):
    """The words of the next line; none if all that could write one are gone."""
    assert select.select([pipe], [], [], PATIENCE)[0], "a process hangs or is stopped"
    return pipe.readline().split()


def cpu_time(pid):
    return time.clock_gettime(~pid << 3 | 2)


def display():
    """The total or None, and what was said about it."""
    shown = subprocess.run(["mx", "display", "-printmode", "json", "-metrics", "i.totalcpu", "-functions",
                            EXPERIMENT], capture_output=True, text=True, timeout=PATIENCE)
    assert shown.returncode == (0 if shown.stdout else 1), shown
    return json.loads(shown.stdout)["rows"][0]["i.totalcpu"] if shown.stdout else None, shown.stderr


class Recording:
    def __init__(self, mode, options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        command = ["mx", "collect", "-o", EXPERIMENT, *options]
        self.launched = mode == "launch"
        if self.launched:
            self.mx = self.program = subprocess.Popen([*command, "./steady"], stderr=subprocess.PIPE, **pipes)
        else:
            self.program = subprocess.Popen(["./steady"], **pipes)
            self.mx = subprocess.Popen([*command, "-P", str(self.program.pid)], stderr=subprocess.PIPE)

    def kill_mx(self, delay, by):
        time.sleep(delay)
        self.mx.send_signal(by)
        self.mx.wait(PATIENCE)
        self.program.stdin.close()
        if not read_line(self.program.stdout):
            assert self.launched, "the program is gone"
            return
        last = read_line(self.program.stdout)
        assert last[:1] == [b"cpu"], "the program did not finish"
        assert self.launched or self.program.wait(PATIENCE) == STATUS
        total, said = display()
        if by == signal.SIGKILL:
            assert "unfinished" in said if total is not None else not self.launched, said
        else:
            assert "unfinished" not in said and "damaged" not in said, said
        assert (total or 0) <= float(last[1]) * 1.05 + 0.03, (total, last)

    def kill_program(self, delay):
        assert read_line(self.mx.stderr), "mx did not start"
        pid = int(read_line(self.program.stdout)[1])
        time.sleep(delay)
        least = cpu_time(pid) if self.launched else 0
        os.kill(pid, signal.SIGKILL)
        while read_line(self.mx.stderr):
            pass
        _, status, usage = os.wait4(self.program.pid, 0)
        self.program.returncode = os.waitstatus_to_exitcode(status)
        assert self.program.returncode == -signal.SIGKILL, status
        assert self.launched or self.mx.wait(PATIENCE) == 0, self.mx.returncode
        total, said = display()
        assert "unfinished" not in said and "damaged" not in said, said
        most = usage.ru_utime + usage.ru_stime
        assert least * 0.95 - 0.01 <= total <= most * 1.05 + 0.03, (least, total, most, said)

    def close(self):
        self.program.stdin.close()
        for process in self.mx, self.program:
            process.kill()
            process.wait()
        shutil.rmtree(EXPERIMENT, ignore_errors=True)


def try_case(mode, capture, victim, longest):
    """Short delays are as likely as long ones, since most happens at the start."""
    delay = longest * 1000 ** -random.random()
    extras = [[], ["-p", "0.2"]] + [["-w", "on"]] * (capture == "perf") + [["-H", "on"]] * (mode == "launch")
    options = ["--capture", capture, *random.choice(extras)]
    by = random.choice([signal.SIGKILL, signal.SIGINT][:1 + (mode == "attach")])
    print(f"{mode} {' '.join(options)}: {victim} after {delay:.4f} s, {by.name} if mx", flush=True)
    recording = Recording(mode, options)
    try:
        if victim == "mx":
            recording.kill_mx(delay, by)
        else:
            recording.kill_program(delay)
    finally:
        recording.close()


random.seed(int(sys.argv[1]))
for case in itertools.islice(itertools.cycle(CASES), int(sys.argv[2])):
    try_case(*case, float(sys.argv[3]))

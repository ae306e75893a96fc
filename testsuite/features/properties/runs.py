"""Random experiments. Each frame is made together with what every view must show for it."""

import collections
import os
import subprocess

MODES = ("user", "expert", "machine")
MILLISECOND = 10**6
DURATION_MS = 4000
PERIOD_STARTS_MS = (700, 2500)
JAVA, GENERATED, PSEUDO = "[Java code]", "[Dynamic code]", "<Unknown>"

Function = collections.namedtuple("Function", "name object line", defaults=[None])
Frame = collections.namedtuple("Frame", ("word",) + MODES)
Thread = collections.namedtuple("Thread", "experiment number pid tid name")
Sample = collections.namedtuple("Sample", "thread time cpu event weight frames tier")


def plain(word, name, load_object):
    shown = [Function(name, load_object)]
    return Frame(word, shown, shown, shown)


def native(library, name):
    return plain(name if library == "app" else f"{library}@{name}", name, library)


def hidden(frames, *modes):
    return [frame._replace(**{mode: [] for mode in modes}) for frame in frames]


def some(rng, least, most, make):
    return [make(rng) for _ in range(rng.randint(least, most))]


# Few names, so that recursion, both direct and mutual, is common.
NATIVE = [
    native(library, f"{library.split('.')[0]}_{letter}")
    for library in ("app", "libx.so", "liby.so")
    for letter in "abc"
]
RUNTIME = [native("libjvm.so", "vm_call"), native("libjvm.so", "vm_work")]
LAUNCH = native("app", "launch")


def native_frame(rng):
    return rng.choice(NATIVE)


def kernel_frame(rng):
    name = rng.choice(("fault", "syscall"))
    return plain(f"kernel@{name}", name, "[kernel]")


def runtime_frame(rng):
    return rng.choice(RUNTIME)


def java_frame(rng):
    tier = rng.choice((0, 3, 4))
    places = [
        (rng.choice(("A.f", "A.g", "B.f", "B.h")), rng.randint(1, 3))
        for _ in range(rng.randint(1, 3) if tier else 1)
    ]
    shown = [Function(f"{name}(double[])", JAVA, line) for name, line in places]
    word = "+".join(f"{name}:{line}" for name, line in places)
    if tier:
        return Frame(f"tier{tier}@{word}", shown, shown, shown[:1])
    return Frame(f"interpreted@{word}", shown, shown, [Function("Interpreter", GENERATED)])


def java_stack(rng):
    """Returns the frames, and the tier of the code that runs."""
    entry = [LAUNCH, runtime_frame(rng), plain("stub@call", "call", GENERATED)]
    methods = some(rng, 1, 4, java_frame)
    frames = hidden(entry, "user") + methods
    ending = rng.choice(("java", "java", "jni", "service"))
    if ending == "jni":
        frames += [plain("wrapper@B.jni", "B.jni(double[])", JAVA), NATIVE[0]]
        return frames + some(rng, 0, 2, native_frame) + some(rng, 0, 1, kernel_frame), -1
    if ending == "service":
        frames += hidden(some(rng, 1, 2, runtime_frame), "user")
        return frames + hidden(some(rng, 0, 1, kernel_frame), "user", "expert"), -1
    word = methods[-1].word
    return frames, int(word[len("tier")]) if word.startswith("tier") else 0


def random_stack(rng, in_jvm):
    if in_jvm and rng.random() < 0.15:
        frames = hidden([LAUNCH] + some(rng, 1, 3, runtime_frame), "user")
        return [frames[0]._replace(user=[Function("<JVM-System>", PSEUDO)])] + frames[1:], -1
    if in_jvm:
        frames, tier = java_stack(rng)
    else:
        frames, tier = some(rng, 1, 9, native_frame) + some(rng, 0, 2, kernel_frame), -1
    if rng.random() < 0.15:
        frames.insert(0, plain("truncated", "<Truncated-stack>", PSEUDO))
    return frames, tier


def random_sample(rng, thread, event, stacks):
    # Half of the times are round, to fall on the edges of slices.
    time = rng.choice((rng.randrange(DURATION_MS), rng.randrange(0, DURATION_MS, 100)))
    weight = rng.randint(1, 50) * (MILLISECOND if event == "totalcpu" else 1)
    cpu, (frames, tier) = rng.randrange(2), rng.choice(stacks)
    if event == "totalcpu" and rng.random() < 0.05:
        cpu, frames, tier = -1, [plain("unsampled", "<Unsampled>", PSEUDO)], -1
    return Sample(thread, time * MILLISECOND, cpu, event, weight, frames, tier)


def add_thread(rng, thread, stacks, lines):
    lines.append(f"thread {thread.tid} {thread.number} {thread.name}")
    if thread.number == 1:
        # Functions get their addresses in order of first use, and all experiments need the same.
        lines.append("sample 0 0 0 " + " ".join(each.word for each in (*NATIVE, LAUNCH, *RUNTIME)))
    samples = []
    for event, rest in (("totalcpu", "'Total CPU Time' ns"), ("misses", "Misses count")):
        lines.append(f"event {event} {rest}")
        samples += some(
            rng, 1, 25, lambda _, event=event: random_sample(rng, thread, event, stacks)
        )
        for each in samples:
            if each.event == event:
                words = " ".join(frame.word for frame in each.frames)
                weight = each.weight // (MILLISECOND if event == "totalcpu" else 1)
                lines.append(f"sample {each.time // MILLISECOND} {weight} {each.cpu} {words}")
    return samples


def record(rng, path, experiment):
    """Writes an experiment, and returns its samples."""
    lines, samples, threads = [], [], 0
    for process in range(rng.randint(1, 3)):
        pid, in_jvm = 100 * (process + 1), rng.random() < 0.5
        lines.append(f"process {pid} app{process}")
        stacks = some(rng, 3, 15, lambda _, in_jvm=in_jvm: random_stack(rng, in_jvm))
        for i, name in enumerate(("main", "worker-1", "worker-2")[: rng.randint(1, 3)]):
            threads += 1
            samples += add_thread(
                rng, Thread(experiment, threads, pid, pid + i, name), stacks, lines
            )
    lines += [f"raw log period {start * MILLISECOND}" for start in PERIOD_STARTS_MS]
    lines.append(f"end {DURATION_MS - 1}")
    tool = os.path.join(os.environ["BUILD"], "testsuite/tools/synthesize")
    subprocess.run([tool, path], input="\n".join(lines) + "\n", text=True, check=True)
    return samples

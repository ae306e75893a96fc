"""Compares the reports of two builds of mx on the experiments that `record` has made here.

usage: compare.py BEFORE AFTER
What BEFORE says is kept in this directory, so a second comparison is quick.
"""
import hashlib
import json
import pathlib
import shlex
import subprocess
import sys

import corrections

REPORTS = """summary; functions; callers-callees; calltree; bottomup; bottomup 2; fsingle {f}; fsummary;
csingle {f}; cprepend {caller}; crmlast; cappend {f}; crmfirst; lines; pcs; source {f}; disasm {f};
timeline; timeline 250ms; group pool/module/function; group process/thread/second; imbalance thread;
threads; cpus; seconds; samples; processes; experiment_ids; objects; indxobj Threads; warmup;
warmup 200ms; tiers {f}; compilations; deoptimizations; gcevents; phases; marks; waits; concurrency;
wakeups; critical_path; locks; leaks; allocs; heap; heapstat; ioactivity; iodetail; iocallstack; iostat;
platform; platform series; thread_list; lwp_list; cpu_list; sample_list; experiment_list; object_list;
indxobj_list; metric_list; cmetric_list; indx_metric_list; describe; assert '{f} < 100s'; header;
overview; statistics; foreach second functions; foreach thread functions; foreach phase functions"""

SETTINGS = [
    "",
    "-time_select 0.4s-1.1s",
    "-viewmode expert -thread_select 1-2 -sort i.totalcpu",
    "-viewmode machine -name short -stack_select {caller} -limit 40",
    "-only_my_code on -baseline 'time_select 0-0.6s' -time_select 0.6s-",
    "-compare delta",
]

# Experiments, a hot function there, and its caller.
SUBJECTS = [
    ("c.er", "do_chores", "main"),
    ("traced.er", "drop", "work"),
    ("java.er", "MxV.oneCell", "MxV.multiply"),
    ("python.er", "pure", "main"),
    ("c.er again.er", "do_chores", "main"),
]


def display(mx, words):
    """The exit status, and the JSON documents that were printed."""
    command = [mx, "display", "-printmode", "json", "-addpath", "/", *words]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    documents, text, decoder = [], run.stdout.lstrip(), json.JSONDecoder()
    while text:
        document, end = decoder.raw_decode(text)
        documents.append(document)
        text = text[end:].lstrip()
    return run.returncode, documents


def remembered(mx, words):
    path = pathlib.Path("before", hashlib.sha256(repr((mx, words)).encode()).hexdigest())
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(display(mx, words)))
    return json.loads(path.read_text())


def differences(before, after, place):
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            yield from differences(before.get(key, "absent"), after.get(key, "absent"), f"{place}.{key}")
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield f"{place}: {len(before)} elements became {len(after)}"
        for index, pair in enumerate(zip(before, after)):
            yield from differences(*pair, f"{place}[{index}]")
    elif before != after:
        yield f"{place}: {before!r:.120} became {after!r:.120}"


def batches(before, setting, subject, names):
    """The reports that succeed, as one command line, and without a setting each that fails."""
    start, end, batch = shlex.split(setting.format(**names)), subject.split(), []
    for report in REPORTS.format(**names).split(";"):
        words = shlex.split("-" + report.strip())
        edits_fragment = words[0] in ("-cprepend", "-cappend", "-crmfirst", "-crmlast")
        if remembered(before, start + (batch if edits_fragment else []) + words + end)[0] == 0:
            batch += words
        elif not setting:
            yield start + words + end
    yield start + batch + end


def main(before, after):
    compared = failed = 0
    for subject, function, caller in SUBJECTS:
        for setting in SETTINGS:
            for words in batches(before, setting, subject, {"f": function, "caller": caller}):
                (old_status, old), (status, new) = remembered(before, words), display(after, words)
                found = []
                if (old_status, len(old)) != (status, len(new)):
                    found.append(f"status {old_status} with {len(old)} reports became {status} with "
                                 f"{len(new)}: {shlex.join(words):.200}")
                for document in old + new:
                    corrections.leave_out(document, words)
                for first, second in zip(old, new):
                    found += list(differences(first, second, first["report"]))[:2]
                compared += len(old)
                failed += len(found)
                for line in found[:12]:
                    print(f"{subject} {setting}: {line}")
    print(f"{compared} reports, {failed} differences")
    return failed > 0 or compared == 0


sys.exit(main(*sys.argv[1:]))

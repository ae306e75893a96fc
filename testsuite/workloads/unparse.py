"""Parses and unparses the standard library. usage: unparse.py [FILES [IDLE_THREADS]]

FILES is how many to do, going round again if there are fewer; 0 is each one once.
"""
import ast
import itertools
import os
import sys
import threading
import time

SKIPPED = {"site-packages", "dist-packages", "test", "tests", "idle_test", "lib2to3"}
# 3.8 can't unparse.
unparse = getattr(ast, "unparse", ast.dump)


def library():
    for directory, below, names in os.walk(os.path.dirname(ast.__file__)):
        below[:] = sorted(set(below) - SKIPPED)
        yield from (os.path.join(directory, name) for name in sorted(names) if name.endswith(".py"))


def main(files=0, idle_threads=0):
    paths = list(library())
    for _ in range(idle_threads):
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    start, cpu = time.perf_counter(), time.process_time()
    for path in itertools.islice(itertools.cycle(paths), files or len(paths)):
        with open(path, "rb") as file:
            unparse(ast.parse(file.read()))
    print("elapsed %.3f" % (time.perf_counter() - start))
    print("cpu %.3f" % (time.process_time() - cpu))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

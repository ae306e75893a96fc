"""Works in children of each kind, in a subinterpreter, and on a real job."""
import multiprocessing
import os
import sys
import threading

from busy import await_recorder, spin


def forked():
    await_recorder()
    spin(50)
    await_recorder()


def spawned():
    spin(50)
    await_recorder()


def subinterpreter():
    try:
        import _interpreters as interpreters
    except ImportError:
        import _xxsubinterpreters as interpreters
    interpreter = interpreters.create()
    interpreters.run_string(interpreter, "import sys; sys.path.insert(0, %r)\n"
                            "import busy\ndef inside(): busy.spin(40)\ninside()"
                            % os.path.dirname(os.path.abspath(__file__)))
    interpreters.destroy(interpreter)


def afterwards(): spin(40)


def job():
    """Its own thread keeps the job apart from the rest."""
    import unparse
    thread = threading.Thread(target=unparse.main, args=(60, 20), name="job")
    thread.start()
    thread.join()


if __name__ == "__main__":
    for method, target in ("fork", forked), ("spawn", spawned):
        child = multiprocessing.get_context(method).Process(target=target)
        child.start()
        child.join()
    subinterpreter()
    job()
    afterwards()
    await_recorder()
    sys.exit(3)

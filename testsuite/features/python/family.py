"""Works in children of each kind, in a subinterpreter, and on a real job."""
import multiprocessing
import os
import sys
import threading

from busy import spin


def forked(): spin(60)
def spawned(): spin(60)


def subinterpreter():
    try:
        import _interpreters as interpreters
    except ImportError:
        import _xxsubinterpreters as interpreters
    interpreter = interpreters.create()
    interpreters.run_string(interpreter, "import sys; sys.path.insert(0, %r)\n"
                            "import busy\ndef inside(): busy.spin(10)\ninside()"
                            % os.path.dirname(os.path.abspath(__file__)))
    interpreters.destroy(interpreter)


def afterwards(): spin()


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
    sys.exit(3)

"""Works in children of each kind, and in a subinterpreter."""
import multiprocessing
import os
import sys

from busy import spin


def forked(): spin(30)
def spawned(): spin(30)


def subinterpreter():
    try:
        import _interpreters as interpreters
    except ImportError:
        import _xxsubinterpreters as interpreters
    interpreter = interpreters.create()
    interpreters.run_string(interpreter, "import sys; sys.path.insert(0, %r)\n"
                            "import busy\ndef inside(): busy.spin(20)\ninside()"
                            % os.path.dirname(os.path.abspath(__file__)))
    interpreters.destroy(interpreter)


def afterwards(): spin()


if __name__ == "__main__":
    for method, target in ("fork", forked), ("spawn", spawned):
        child = multiprocessing.get_context(method).Process(target=target)
        child.start()
        child.join()
    subinterpreter()
    afterwards()
    sys.exit(3)

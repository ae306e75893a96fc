"""Does COUNT times what a profiler's stop would spoil, and prints how often that failed.

usage: undisturbed.py calls COUNT | children COUNT PROGRAM | debuggers COUNT | tracers COUNT
"""
import ctypes
import os
import socket
import subprocess
import sys
import threading
import time

SIZE = 2 << 20


def work(step):
    sum(range(2000 + step * 977 % 20000))


def calls(count):
    """Each takes long, and comes back short if the thread is stopped in it."""
    buffer, data = bytearray(SIZE), bytes(SIZE)
    zero, source, copy = os.open("/dev/zero", os.O_RDONLY), os.memfd_create("a"), os.memfd_create("b")
    near, far = socket.socketpair()
    os.write(source, data)
    sent = []

    def send():
        sent.append(os.writev(far.fileno(), [data]))
        far.sendall(data[sent[0] :])

    def receive():
        sender = threading.Thread(target=send)
        sender.start()
        left = SIZE - (size := near.recv_into(buffer, SIZE, socket.MSG_WAITALL))
        while left:
            left -= near.recv_into(buffer, left)
        sender.join()
        return min(size, sent.pop())

    kinds = [
        lambda: os.readv(zero, [buffer]),
        lambda: os.copy_file_range(source, copy, SIZE, 0, 0),
        lambda: os.lseek(copy, 0, os.SEEK_SET) + os.sendfile(copy, source, 0, SIZE),
        lambda: 8 * len(os.getrandom(SIZE // 8)),
        receive,
    ]
    for step in range(count):
        work(step)
        yield kinds[step % len(kinds)]() == SIZE


def children(count, program):
    """The program fails unless it has its owner's privileges."""
    for step in range(count):
        if step % 2:
            yield subprocess.run([program], check=False).returncode == 0
            continue
        child = os.fork()
        if not child:
            work(step)
            os.execv(program, [program])
        yield os.waitpid(child, 0)[1] == 0


def debuggers(count):
    for _ in range(count):
        with subprocess.Popen([sys.executable, "-S", "-c", "while 1: pass"]) as child:
            time.sleep(0.05)
            debugger = ["gdb", "-nx", "-batch", "-readnever", "-p", str(child.pid), "-ex", "p $pc"]
            output = subprocess.run(debugger, capture_output=True, text=True, check=False).stdout
            child.kill()
        yield "$1" in output


def tracers(count):
    """Attaches as a debugger does. One that is refused waits, so that no stop refuses two."""
    ptrace, (seize, interrupt, detach) = ctypes.CDLL(None).ptrace, (0x4206, 0x4207, 17)
    with subprocess.Popen([sys.executable, "-S", "-c", "while 1: pass"]) as child:
        for _ in range(count):
            time.sleep(0.0005)
            yield (attached := ptrace(seize, child.pid, None, None) == 0)
            while not attached:
                attached = ptrace(seize, child.pid, None, None) == 0
            ptrace(interrupt, child.pid, None, None)
            os.waitpid(child.pid, 0)
            ptrace(detach, child.pid, None, None)
        child.kill()


while time.process_time() < 0.3:
    work(0)
results = list(globals()[sys.argv[1]](int(sys.argv[2]), *sys.argv[3:]))
print("failures", results.count(False), "of", len(results))

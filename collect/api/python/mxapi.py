"""Lets a program pause, resume and mark its recording by `mx collect`.

Without mx the calls do nothing. They may be made from any thread or child, and never raise. Each
returns whether mx has taken the request.
"""

from __future__ import annotations

import os
import signal
import time

__all__ = ["pause", "resume", "mark"]

# The standard input of mx: the offset that it has served up to, then requests that end in NUL.
_CHANNEL = "/memfd:mx-control-1 (deleted)"
_MAX_BACKLOG = 1 << 20
_MAX_MARK_BYTES = 4096
_PATIENCE = 2.0

_absent = False


def pause() -> bool:
    """Pause the whole recording, and wait until it is paused. Calls do not nest."""
    return _send(b"pause", waits=True)


def resume() -> bool:
    """Resume the whole recording, and wait until it runs."""
    return _send(b"resume", waits=True)


def mark(text: str) -> bool:
    """Mark this moment with the first 4096 bytes of text, without waiting for mx."""
    name = text.partition("\0")[0].encode(errors="replace")[:_MAX_MARK_BYTES]
    return bool(name) and _send(b"mark %d %s" % (time.monotonic_ns(), name), waits=False)


def _status(pid: int) -> tuple[bytes, int]:
    """The state and the parent of a process."""
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            state, parent = file.read().rpartition(b")")[2].split()[:2]
    except (FileNotFoundError, PermissionError, ProcessLookupError):
        return b"X", 0
    return state, int(parent)


def _is_recorder(pid: int) -> bool:
    try:
        return os.readlink(f"/proc/{pid}/fd/0") == _CHANNEL
    except OSError:
        return False


def _find_recorder() -> int:
    """The nearest mx above this process or else the one in MX_PID, or 0."""
    global _absent
    if _absent:
        return 0
    pid = os.getppid()
    while pid and not _is_recorder(pid):
        pid = _status(pid)[1]
    exported = os.environ.get("MX_PID", "")
    if not pid and exported.isdecimal() and _is_recorder(int(exported)):
        pid = int(exported)
    _absent = not pid
    return pid


def _served(fd: int) -> int:
    return int.from_bytes(os.pread(fd, 8, 0), "little")


def _await(pid: int, fd: int) -> bool:
    """Give up as soon as mx is stopped or dead, and otherwise after a while."""
    end = os.lseek(fd, 0, os.SEEK_CUR)
    deadline = time.monotonic() + _PATIENCE
    os.kill(pid, signal.SIGCHLD)  # This only wakes it.
    while _served(fd) < end:
        if _status(pid)[0] not in b"RSD" or time.monotonic() > deadline:
            return False
        time.sleep(0.0001)
    return True


def _send(request: bytes, waits: bool) -> bool:
    try:
        pid = _find_recorder()
        if not pid:
            return False
        fd = os.open(f"/proc/{pid}/fd/0", os.O_RDWR | os.O_APPEND)
        try:
            return (
                os.fstat(fd).st_size - _served(fd) < _MAX_BACKLOG
                and os.write(fd, request + b"\0") > len(request)
                and (not waits or _await(pid, fd))
            )
        finally:
            os.close(fd)
    except OSError:
        return False

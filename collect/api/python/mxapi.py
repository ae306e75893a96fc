"""Lets a program pause, resume and mark its recording by `mx collect`, and time its spans.

Without mx the calls do nothing. They may be made from any thread or child, and never raise. The
first three return whether mx has taken the request.
"""

from __future__ import annotations

import itertools
import mmap
import os
import signal
import struct
import sys
import threading
import time

__all__ = ["pause", "resume", "mark", "span"]

# The standard input of mx: the offset that it has served up to, then requests that end in NUL.
_CHANNEL = "/memfd:mx-control-1 (deleted)"
_MAX_BACKLOG = 1 << 20
_MAX_MARK_BYTES = 4096
_PATIENCE = 2.0

# A process's region of the standard output of mx: a ring of spans, and then their names.
_SLOTS = 65536
_SLOT_BYTES = 40
_MAX_NAMES = 1000
_NAME_BYTES = 256
_TASK = 1 << 31
_RESUMABLE_CODE = 0x20 | 0x80 | 0x200

_absent = False
_now = time.monotonic_ns
_pack_slot = struct.Struct("<5Q").pack_into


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


def span(name: str) -> _Span | _NoSpan:
    """One request or iteration, for one `with` at a time. Its name is cut to 255 bytes."""
    if _spans is None:
        return _NO_SPAN
    result = _Span()
    result.name = name
    result.uses = 0
    return result


class _Span:
    __slots__ = ("name", "uses", "spans", "whose", "frame", "begin")
    name: str
    uses: int

    def __enter__(self) -> None:
        self.uses += 1
        # Of uses that overlap, none is recorded, since their ends can't be told apart.
        self.spans = spans = _spans if self.uses == 1 else None
        if spans:
            self.whose = spans.local.whose.get(self.name) or spans.identify(self.name)
            asyncio = sys.modules.get("asyncio.events")
            self.frame = sys._getframe(1) if asyncio and asyncio._get_running_loop() else None
            self.begin = _now()

    def __exit__(self, kind: object, value: object, traceback: object) -> None:
        end = _now()
        self.uses -= 1
        spans = self.spans
        # One from before a fork ends only in the parent.
        if spans is None or spans is not _spans:
            return
        whose, begin, frame = self.whose, self.begin, self.frame
        if frame is not None:
            self.frame = None
            # Only within one call of a plain function can no other task have run.
            if frame is not sys._getframe(1) or frame.f_code.co_flags & _RESUMABLE_CODE:
                whose |= _TASK
        number = next(spans.numbers)
        at = number % _SLOTS * _SLOT_BYTES
        _pack_slot(spans.region, at, number, begin, end, whose, number + begin + end + whose)


class _NoSpan:
    """Does nothing, by built-in functions, which cost no frame."""

    __enter__ = staticmethod(type(None))
    __exit__ = staticmethod("".format)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.whose: dict[str, int] = {}


class _Spans:
    """The spans of this process."""

    def __init__(self, inherited: _Spans | None) -> None:
        # To let go of the parent's region would close a descriptor that may be another by now.
        self.inherited = inherited
        self.region: mmap.mmap | None = None
        self.numbers = itertools.count(1)
        self.ids: dict[str, int] = {}
        self.local = _Thread()
        self.lock = threading.RLock()

    def identify(self, name: str) -> int:
        """The id of name with this thread's. If no span can be recorded, all later calls know."""
        global _spans
        with self.lock:
            if self.region is None:
                self.region = _map_region()
            if self.region is None:
                _spans = None
                return 0
            if name not in self.ids and len(self.ids) < _MAX_NAMES:
                text = str(name).encode(errors="replace")[: _NAME_BYTES - 1]
                self.ids[name] = number = len(self.ids) + 1
                at = _SLOTS * _SLOT_BYTES + number * _NAME_BYTES
                self.region[at : at + len(text)] = text
        whose = self.ids.get(name, 0) << 32 | threading.get_native_id()
        if name in self.ids:
            self.local.whose[name] = whose
        return whose


def _map_region() -> mmap.mmap | None:
    key = os.getpid() << 18 | _now() // 1000 % (1 << 18)
    try:
        if not _send(b"spans %d" % key, waits=False):
            return None
        with open(f"/proc/{_find_recorder()}/fd/1", "r+b", buffering=0) as file:
            size = _SLOTS * _SLOT_BYTES + (_MAX_NAMES + 1) * _NAME_BYTES
            if os.fstat(file.fileno()).st_size == 1 << 62:
                return mmap.mmap(file.fileno(), size, offset=key << 22)
    except OSError:
        pass
    return None


def _start_anew() -> None:
    global _spans
    _spans = _spans and _Spans(_spans)


_NO_SPAN = _NoSpan()
_spans: _Spans | None = _Spans(None)
os.register_at_fork(after_in_child=_start_anew)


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

#!/usr/bin/env python3
"""Writes a sysstat 12 data file of CPUS and SECONDS, modelled on the first record of a real one.

usage: enlarge-sa.py REAL NEW CPUS SECONDS
"""
import struct
import sys

MAGIC_BYTES = 76
CPU, FREQUENCY, SOFTNET = 1, 30, 39
# Hundredths of each second: user, nice, system, idle and I/O wait.
STATES = (55, 0, 5, 39, 1)

real = open(sys.argv[1], "rb").read()
cpus, seconds = int(sys.argv[3]), int(sys.argv[4])
(header_bytes,) = struct.unpack_from("I", real, 8)
at = MAGIC_BYTES + header_bytes
(count,) = struct.unpack_from("I", real, MAGIC_BYTES + 20)
activity_bytes, record_bytes = struct.unpack_from("II", real, MAGIC_BYTES + 52)
head = bytearray(real[: at + count * activity_bytes])
struct.pack_into("I", head, MAGIC_BYTES + 16, cpus + 1)
record = bytearray(real[len(head) : len(head) + record_bytes])
source = len(head) + record_bytes

for at in range(at, len(head), activity_bytes):
    kind, _, items, columns, counted, size = struct.unpack_from("IIiiii", head, at)
    if counted:
        (items,) = struct.unpack_from("i", real, source)
        source += 4
    data = real[source : source + items * columns * size]
    source += len(data)
    if kind in (CPU, FREQUENCY, SOFTNET):
        items, data = cpus + 1, data[:size] * (cpus + 1)
        struct.pack_into("i", head, at + 8, items)
    record += struct.pack("i", items) if counted else b""
    if kind == CPU:
        cpu_start, cpu_bytes = len(record), size
    record += data

uptime, start = struct.unpack_from("QQ", record)
with open(sys.argv[2], "wb") as new:
    new.write(head)
    for second in range(seconds + 1):
        struct.pack_into("QQ", record, 0, uptime + 100 * second, start + second)
        one, every = (
            struct.pack("5Q", *(n * (second + 1) * state for state in STATES)).ljust(cpu_bytes, b"\0")
            for n in (1, cpus)
        )
        record[cpu_start : cpu_start + (cpus + 1) * cpu_bytes] = every + one * cpus
        new.write(record)

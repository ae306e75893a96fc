"""
Makes a stream of any number of records in a few kilobytes: flood.py EXPERIMENT FILE KIND COUNT [CLAIM]
Each field is 0, but ids count up in a chunk. With CLAIM, each header claims that many records.
"""
import json
import pathlib
import struct
import sys
import zlib

PER_CHUNK = 1 << 19
ZSTD_BLOCK = 1 << 17
RAW, RUN = 0, 1


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def zstd_block(kind, size, data, last=False):
    return (size << 3 | kind << 1 | last).to_bytes(3, "little") + data


def chunk(number, fields, count, claim, time):
    head = varint(number) + varint(count) * (1 + len(fields))
    runs = [zstd_block(RUN, min(ZSTD_BLOCK, count - done), b"\2" if field["name"] == "id" else b"\0")
            for field in fields for done in range(0, count, ZSTD_BLOCK)]
    frame = b"\x28\xb5\x2f\xfd\0\x38" + zstd_block(RAW, len(head), head) + b"".join(runs)
    frame += zstd_block(RAW, 0, b"", last=True)
    header = struct.pack("<4sIIIqqI", b"\x89MXC", len(frame), len(head) + count * len(fields),
                         claim or count, 0, time, zlib.crc32(frame))
    return header + struct.pack("<I", zlib.crc32(header)) + frame


def main(experiment, file, name, count, claim=0):
    kinds = json.loads(pathlib.Path(experiment, "experiment.json").read_text())["records"]
    number = [kind["name"] for kind in kinds].index(name)
    whole, rest = divmod(int(count), PER_CHUNK)
    fields = kinds[number]["fields"]
    # The times differ, since a chunk that is there twice would be passed over.
    pathlib.Path(experiment, file).write_bytes(b"".join(
        chunk(number, fields, size, int(claim), time) for time, size in enumerate([PER_CHUNK] * whole + [rest])))


main(*sys.argv[1:])

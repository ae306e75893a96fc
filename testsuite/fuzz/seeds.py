"""Writes the first inputs of a target, the same each time: seeds.py TARGET DIRECTORY MATERIAL"""
import io
import json
import pathlib
import random
import struct
import sys
import zipfile

HERE = pathlib.Path(__file__).parent
DAMAGE_BYTES = 16

FILTERS = r'''
TSTAMP >= 1.5s && TSTAMP < 0x7fffffffffffffff
FNAME("A.hot") SOME IN USTACK && THRID IN (1,2)
(FNAME("main"), FNAME('w.*')) ORDERED IN XSTACK
LEAF == FNAME("parse") OR NOT THRID != TNAME("C[12] Compiler.*")
COMPILING IN FNAME("A.main") AND JTHREAD IN JGROUP("main") || LWPID IN JPARENT("")
LABEL IN LNAME("mutex.*") ? -Seconds * 3 / (CPUID + 1) % 2 : ~Samples << 2 >> PHASE
(TID, PID) ORDERED IN (100, 100, 3) ^ GIL & CRITICAL | TIER - GCEVENT_MAP <= +EXPID
FNAME("main|work") IN MSTACK != False && CPUs > EXPGRID && FNAME("(a*)*b") SOME IN STACK
9223372036854775807 + 1 == (-9223372036854775807 - 1) / -1
'''
FORMULAS = '''
100 * e.totalcpu / i.totalcpu
totalcpu / total(totalcpu) + own
-(wait - 1e308 * 2.5) / (heapallocbytes - 0)
'''
NAMES = '''
(I[[Ljava/lang/String;DZ)V
Busy$$Lambda$14/0x0000000800c01200
java/lang/invoke/LambdaForm$MH+0x00007f1
lambda$main$0
__pyx_pw_6matrix_6Matrix_3multiply
__pyx_gb_6matrix_4rows_2generator
__pyx_fuse_0__pyx_f_6matrix_dot
_ZN4pool4takeEv.isra.0.cold@@V1
JS:*hot /src/hot.js:3:10
instance int32 [Hot] Hot::Run(int32)[Optimized]
stub<12> AllocateTemporaryEntryPoints<PRECODE>
'''


def lines(text):
    return [line.encode() for line in text.splitlines() if line]


def damage(count, most, choices=0):
    return [random.randbytes(choices + DAMAGE_BYTES * random.randint(1, most)) for _ in range(count)]


def streams(material):
    manifest = json.loads((material / "a.er/experiment.json").read_text())
    yield (material / "a.er/log").read_bytes()
    for number, kind in enumerate(manifest["records"]):
        columns = [b"a\0b\0" if field["type"] == "string" else b"\x81\1\2" for field in kind["fields"]]
        yield bytes([number, 2, *map(len, columns)]) + b"".join(columns)


def packed(_):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in "a.er/experiment.json", "a.er/xx/", "a.er/xx/xx/x./log", "a.er/parts/1/log", "other":
            archive.writestr(zipfile.ZipInfo(name), "{}")
    yield file.getvalue()


def scripts(_):
    commands = lines((HERE / "commands.script").read_text())
    yield b"\xef\xbb\xbflimit \\\r\n 2 # rows\r\n\r\nfunc\rquit"
    for command in commands:
        yield command + b"\nfunctions\n"


def jitdumps(_):
    load = struct.pack("<IIQQQQ", 1, 1, 4096, 4096, 2, 1) + b"name\0\x90\xc3"
    move = struct.pack("<IIQQQQQ", 1, 1, 8192, 4096, 8192, 2, 1)
    header = struct.pack("<6IQQ", 0x4A695444, 1, 40, 62, 0, 1, 5, 0)
    for bodies in [load, move, b"other"], [load[:40] + b"n" * 5000, move]:
        yield header + b"".join(
            struct.pack("<IIq", kind, 16 + len(body), 9) + body for kind, body in enumerate(bodies))


SEEDS = {
    "stream": streams,
    "records": lambda _: damage(200, 24, choices=16),
    "documents": lambda _: damage(100, 4, choices=16),
    "platform": lambda _: damage(100, 24, choices=16),
    "object": lambda _: damage(200, 6),
    "debug": lambda _: damage(100, 12),
    "packed": packed,
    "machine": lambda _: damage(100, 12),
    "inlining": lambda _: [b"[7]  65 % !   4   a.B::c @ 2 (67 bytes)\n[7]   !m  @ 4   a.B::d (16 bytes)   inline (hot)\n"
                           b"[7]         @ 1   a.B::e (99 bytes)   failed to inline: too big\n"],
    "smap": lambda _: [b"SMAP\n*S Kotlin\n*L\n1#1,3:1\n1#2,3:4\n*S KotlinDebug\n*L\n1#1:4,3\n*E\n"],
    "maps": lambda _: [b"1000-2000 r-xp 00001000 08:01 77    /a b (deleted)\n3000-4000 rwxp 0 00:00 0\n"],
    "filter": lambda _: lines(FILTERS),
    "formula": lambda _: lines(FORMULAS),
    "script": scripts,
    "names": lambda _: lines(NAMES),
    "jitdump": jitdumps,
    "perfmap": lambda _: [b"1000 20 one\r\n\n0x2000 0x8 two words\nbad\n", b"1 1 " + b"n" * 5000 + b"\n"],
    "cfi": lambda _: [b"\x77\x08\0\x06\0\0\x33\0\0\x24\0\0"],
    "walker": lambda _: damage(60, 48),
}

random.seed(1)
target, directory, material = sys.argv[1], pathlib.Path(sys.argv[2]), pathlib.Path(sys.argv[3])
for index, seed in enumerate(SEEDS[target](material)):
    (directory / f"seed-{index}").write_bytes(seed)

#!/usr/bin/env bats
# Many random kills, full disks and damaged experiments. MX_SEED chooses other ones.

load ../helpers
load ../features/faults/faults

SEED=${MX_SEED:-100}

@test "100 kills of the program or of mx, as root" {
	needs_root
	prepare_workloads
	survives_kills "$SEED" 100 1.5
}

@test "100 kills of the program or of mx, as an ordinary user" {
	prepare_workloads
	survives_kills $((SEED + 1)) 100 1.5 as_user
}

@test "the disk runs out of room or of inodes at each stage of a recording" {
	needs_mount_namespace
	prepare_workloads
	for room in size={4,12,20,32,48,80,128,4096}k nr_inodes={2,3,5,8,14,24}; do
		survives_full_disk "$room" perf 0.7 as_user
		survives_full_disk "$room" ptrace 0.7
	done
}

@test "500 cuts and flips of a native program's experiment, with waits and traces" {
	compile split.c
	mx collect -q -w on -H on -o native sh -c './split 4 0.3; mx mark halfway; ./split 1 0.2'
	mx archive --trust-newer native.er
	rm split
	survives_damage "$SEED" 500 native.er
}

@test "250 of a JVM's" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -d . "$TOP"/testsuite/features/java/{Garbage,Workload}.java "$TOP/collect/api/java/mx/Mx.java"
	mx collect -q -o java "$jdk/bin/java" -Xmx16m -cp . Garbage
	survives_damage "$SEED" 250 java.er
}

@test "250 of Python's, merged with an experiment of the first format" {
	mx collect -q -o python python3 -c 'sum(i * i for i in range(10_000_000))'
	mx merge -o merged.er python.er "$TOP/testsuite/fixtures/version-1.er"
	survives_damage "$SEED" 250 merged.er
}

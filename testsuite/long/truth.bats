#!/usr/bin/env bats
# Generated programs measure their own profile, and mx must agree: 216 on this kernel, and 32 on
# Debian's under QEMU, since schedulers differ. See testsuite/features/truth/truth.py --help.
# Runs alone: half of its conditions are a quiet machine, and the others load every CPU.

load ../helpers

TRUTH=$TOP/testsuite/features/truth
GUEST=$BATS_TEST_DIRNAME/truth-guest

setup_file() {
	export MX_KERNEL_CACHE=${MX_KERNEL_CACHE:-$BATS_FILE_TMPDIR}
}

# pass CONDITION SEEDS
pass() {
	"$TRUTH/truth.py" --save "$BATS_FILE_TMPDIR/results" --condition "$@"
}

needs_guest() {
	local tool
	for tool in qemu-system-x86_64 cpio busybox apt-get; do
		command -v "$tool" >/dev/null || skip "needs $tool"
	done
	apt-cache show linux-image-cloud-amd64 &>/dev/null || skip "apt does not have Debian's kernels"
	needs_plain_build "mx is too slow to emulate"
}

# pass_in_guest CONDITION SEEDS [OPTION OF THE GUEST]: without Java, which takes an emulator long to start.
pass_in_guest() {
	local chosen=(--language c --language python --condition "$1" "$2")
	needs_guest
	"$TRUTH/truth.py" --build share/built "${chosen[@]}"
	mkdir -p share/testsuite/features
	cp -r "$TRUTH" share/testsuite/features
	"$GUEST" "${@:3}" share testsuite/features/truth/truth.py --emulated --built built "${chosen[@]}"
}

@test "root's profiles are true with perf" {
	needs_root
	pass perf-root 1000-1053
}

@test "root's profiles are true where perf is denied" {
	needs_root
	pass denied-root 1054-1107
}

@test "an ordinary user's profiles are true with perf" {
	pass perf-ordinary 1108-1161
}

@test "an ordinary user's profiles are true where perf is denied" {
	pass denied-ordinary 1162-1215
}

@test "over all those programs, the margin covers the truth as often as it claims" {
	[[ -e $BATS_FILE_TMPDIR/results ]] || skip "needs the tests before it"
	"$TRUTH/truth.py" --load "$BATS_FILE_TMPDIR/results"
}

@test "on Debian's kernel, profiles are true with perf" {
	pass_in_guest perf 2000-2023
}

@test "on Debian's kernel, profiles are true where perf is denied" {
	pass_in_guest denied 2024-2047 -i
}

# Linux 6.1 undoes an interrupted fallocate of shared memory, and then starts it again.
@test "on Debian's kernel, a long fallocate returns" {
	needs_guest
	compile deny.c
	cat >allocate.py <<-'END'
		import os
		os.posix_fallocate(os.memfd_create("x"), 0, 128 << 20)
		print("returned")
	END
	cat >runs <<-'END'
		echo bare $(timeout 20 python3 allocate.py)
		echo perf $(timeout 20 mx collect python3 allocate.py)
		echo denied $(timeout 20 ./deny mx collect python3 allocate.py)
	END
	run -0 "$GUEST" . sh runs
	[[ $(printed bare) == returned ]]
	[[ $(printed perf) == returned ]]
	[[ $(printed denied) == returned ]]
}

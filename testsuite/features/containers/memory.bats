#!/usr/bin/env bats
# A seccomp filter denies process_vm_readv and process_vm_writev, with and without perf_event_open.

load ../../helpers

setup() {
	become_user
}

@test "Java has its frames, and mx can still set the JVM's flag" {
	local jdk filter
	jdk=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $jdk ]] || skip "no JDK was found"
	"$jdk/bin/javac" -d . "$WORKLOADS/MxV.java"
	record() { run -0 confined "$filter" mx collect -q -p hi -O java "$jdk/bin/java" MxV 2000 "$1" 0; }
	for filter in -m -me; do
		AMONG='.*oneCell.*' enough_samples 5 java.er record 60
		lacks "$output" "may not read"
		contains "$(folded java.er -name short)" 'MxV.main;MxV.multiply;MxV.oneCell'
		contains "$(mx display -header java.er)" "DebugNonSafepoints is turned on by mx"
	done
}

@test "Python has its frames" {
	local python filter
	python=$("$TOP/scripts/find-pythons" | tail -n 1)
	[[ $python ]] || skip "no Python was found"
	cp "$WORKLOADS/mixed.py" .
	for filter in -m -me; do
		AMONG='pure|native' enough_samples 40 python.er \
			run -0 confined "$filter" mx collect -q -p hi -O python "$python" mixed.py 0.2
		lacks "$output" "may not read"
		contains "$(folded python.er -name short)" '<module>;main;pure'
		contains "$(folded python.er -name short)" '<module>;main;native'
	done
}

@test "mx doctor finds that memory can be read" {
	run -0 confined -m mx doctor
	contains "$output" "yes  Java frames"
	contains "$output" "yes  Python frames"
}

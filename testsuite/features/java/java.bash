# For tests that run on the newest JDK, and with MX_TEST_MATRIX=1 on every one found.
# shellcheck shell=bash

# shellcheck source=testsuite/features/folded.bash
source "$TOP/testsuite/features/folded.bash"
# shellcheck source=testsuite/features/display/common.bash
source "$TOP/testsuite/features/display/common.bash"

# compile_java CLASS...: for setup_file. The oldest JDK compiles them, and what they use, into $CLASSPATH.
compile_java() {
	local class place sources=() places=("$BATS_TEST_DIRNAME" "$TOP"/testsuite/{features/java,workloads})
	JDKS=$("$TOP/scripts/find-jdks") || return 0
	CLASSPATH=$(mktemp -d /tmp/mx-classes.XXXXXX)
	export JDKS CLASSPATH
	for class; do
		for place in "${places[@]}"; do
			[[ ! -e $place/$class.java ]] || break
		done
		sources+=("$place/$class.java")
	done
	JDK=${JDKS%%$'\n'*} quick_javac -g -d "$CLASSPATH" \
		-sourcepath "$TOP/collect/api/java$(printf ':%s' "${places[@]}")" "${sources[@]}"
	chmod -R a+rX "$CLASSPATH"
}

teardown_file() {
	[[ ! ${JDKS:-} ]] || rm -rf "$CLASSPATH"
}

# quick_javac ARGUMENT...: that of $JDK.
quick_javac() {
	"$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "$@"
}

# on_each_jdk FUNCTION [FIRST VERSION]: runs it with $JDK, $VERSION and `java` of each, newest first.
on_each_jdk() {
	local path=$PATH ran='' homes
	mapfile -t homes < <(tac <<<"${JDKS:-}")
	while read -r -u 9 JDK && [[ $JDK ]]; do
		VERSION=$(sed -En 's/^JAVA_VERSION="(1\.)?([0-9]+).*/\2/p' "$JDK/release")
		((VERSION >= ${2:-8})) || continue
		echo "JDK $VERSION"
		PATH=$JDK/bin:$path
		"$1"
		ran=yes
	done 9< <(matrix "${homes[@]}")
	[[ $ran ]] || skip "no JDK ${2:-8} or later was found"
}

# For what rests on nothing that other tests don't check on each.
on_oldest_and_newest_jdk() {
	JDKS=$(sed -n '1{p;d}; $p' <<<"${JDKS:-}") on_each_jdk "$1"
}

on_newest_jdk() {
	MX_TEST_MATRIX='' on_each_jdk "$@"
}

# record JAVA ARGUMENTS...: into java.er, with its stacks exported. $INTERVAL is in milliseconds.
record() {
	run -0 mx collect -q -a off -p "${INTERVAL:-0.25}" -O java java "$@"
	export_stacks java.er
}

# since_start KEY: the time that the workload printed, in the seconds of java.er.
since_start() {
	calculate "$(printed "$1") - $(jq .clocks.monotonic_ns java.er/experiment.json) / 1e9"
}

# are_complete PERCENT: that many of the exported stacks reach their thread's root. The JVM's first
# milliseconds don't count, whose huge frames weigh too much in a short run.
are_complete() {
	has_stack_share machine '^<Truncated-stack>' "<=100 - $1" '^(?!.*(JLI_Launch|Threads::create_vm|Cgroup|StubGenerator::generate_))'
}

# record_javac ARGUMENT...: compares its compilations with those that the JVM prints, for `printed`.
record_javac() {
	mkdir -p classes
	mx collect -q -a off -O java java -XX:+PrintCompilation Compiles -nowarn -Xlint:none -d classes "$@" \
		>log 2>messages
	lacks "$(<messages)" lost
	((VERSION >= 17)) || lacks "$(<messages)" missing
	export_stacks java.er
	has_stack_share user ';com.sun.tools.javac.main.JavaCompiler.compile;' '>=15'
	mx display -printmode json -compilations java.er |
		jq -r '.rows[] | "\(.id) \(.tier) \(.osr) \(.time) \(.invalidated)"' >compilations
	run -0 awk -f "$TOP/testsuite/features/java/compare-compilations.awk" compilations log
	holds "$(printed printed) > 500"
	has_proportion "$(printed right)" "$(printed printed)" '>=99.5'
	holds "$(printed not_entrant) > 0"
}

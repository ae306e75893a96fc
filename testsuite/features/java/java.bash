# For tests that run on every JDK found.
# shellcheck shell=bash

# Compiles the workloads once, with the oldest JDK, into $CLASSPATH.
setup_file() {
	JDKS=$("$TOP/scripts/find-jdks") || return 0
	CLASSPATH=$(mktemp -d /tmp/mx-classes.XXXXXX)
	export JDKS CLASSPATH
	"${JDKS%%$'\n'*}/bin/javac" -g -d "$CLASSPATH" "$BATS_TEST_DIRNAME"/*.java "$WORKLOADS/MxV.java"
	chmod -R a+rX "$CLASSPATH"
}

teardown_file() {
	[[ ! ${JDKS:-} ]] || rm -rf "$CLASSPATH"
}

# on_each_jdk FUNCTION [FIRST VERSION]: runs it with $JDK, $VERSION and `java` of each in turn.
on_each_jdk() {
	local path=$PATH ran=
	while read -r -u 9 JDK && [[ $JDK ]]; do
		VERSION=$(sed -En 's/^JAVA_VERSION="(1\.)?([0-9]+).*/\2/p' "$JDK/release")
		((VERSION >= ${2:-8})) || continue
		echo "JDK $VERSION"
		PATH=$JDK/bin:$path
		"$1"
		ran=yes
	done 9<<<"${JDKS:-}"
	[[ $ran ]] || skip "no JDK ${2:-8} or later was found"
}

# For what rests on nothing that other tests don't check on each.
on_oldest_and_newest_jdk() {
	JDKS=$(sed -n '1{p;d}; $p' <<<"${JDKS:-}") on_each_jdk "$1"
}

on_newest_jdk() {
	JDKS=${JDKS##*$'\n'} on_each_jdk "$1"
}

# record JAVA ARGUMENTS...: into java.er.
record() {
	run -0 mx collect -q -O java java "$@"
}

# are_complete PERCENT [all]: that many samples of java.er reach their thread's root. Without `all`
# the JVM's first milliseconds don't count, whose huge frames weigh too much in a short run.
are_complete() {
	local ignored='<Unsampled>|JLI_Launch|Threads::create_vm|Cgroup.*'
	[[ ! ${2:-} ]] || ignored='<Unsampled>'
	holds "$(or_zero share java.er '<Truncated-stack>' -viewmode machine \
		-filters "!(FNAME(\"$ignored\") SOME IN MSTACK)") <= 100 - $1"
}

# has_stack VIEWMODE REGEX
has_stack() {
	folded java.er -viewmode "$1" -name short >stacks
	grep -Eq -- "$2" stacks || fail "no $1 stack matches $2 in: $(head -c 3000 stacks)"
}

# has_no_stack VIEWMODE REGEX
has_no_stack() {
	folded java.er -viewmode "$1" -name short >stacks
	! grep -E -- "$2" stacks >&2
}

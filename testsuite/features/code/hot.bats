#!/usr/bin/env bats
# Recorded programs with one known hot line.

load ../../helpers
load ../display/common

# line_of FILE WORD
line_of() {
	grep -n "$2" "$BATS_TEST_DIRNAME/$1" | cut -d: -f1
}

# report ARGUMENTS...: keeps the reports on hot.er for the functions below.
report() {
	mx display -printmode json "$@" hot.er >reports
}

# hottest: for each report, "FILE:LINE" of the row with most exclusive time, unless it is unmarked.
hottest() {
	jq -rs 'map([.rows[] | select(.line)] | max_by(.["e.totalcpu"]) | select(. and .hot != false) |
		"\(.file | sub(".*/"; "")):\(.line)") | join(" ")' reports
}

# names REPORT: the rows of that report, as people see them.
names() {
	jq -enr --arg report "$1" 'inputs | select(.report == $report).rows[].name' reports
}

# time_of REPORT REGEX: the inclusive time of its first row with a value and such a name.
time_of() {
	jq -en --arg report "$1" --arg text "$2" 'inputs | select(.report == $report) |
		first(.rows[] | select(.name | test($text))["i.totalcpu"] // empty)' reports ||
		no_number "$1 has no time for $2"
}

# shows_hot_line FILE FUNCTION [DISPLAY ARGUMENTS...]
shows_hot_line() {
	local hot
	hot=$1:$(line_of "$1" HOT)
	report "${@:3}" -lines -source "$2" -disasm "$2" -functions
	equal "$(hottest)" "$hot $hot $hot"
	contains "$(names disasm)" HOT
	jq -es 'map(select(.report == ("lines", "functions")) | [.rows[]["e.totalcpu"]] | add) |
		.[0] - .[1] | fabs < 1e-7' reports
}

# record COMPILER SOURCE [FLAGS...]
record() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
	"$1" -O2 -g -fno-optimize-sibling-calls -I"$WORKLOADS" -o hot "$BATS_TEST_DIRNAME/$2" "${@:3}"
	mx collect -q -p 0.25 -O hot ./hot 0.1
}

check_c() {
	record "$1" hot.c
	shows_hot_line hot.c mix
	holds "$(time_of source CALL) == $(time_of functions '^descend$')"
	holds "$(time_of source RECURSION) <= $(time_of functions '^descend$')"
	within 10 "$(time_of source RECURSION)" "$(time_of functions '^descend$')"
	contains "$(names disasm)" '<abort@plt>'
}

check_inlined() {
	record "$1" inlined.cc
	shows_hot_line mixer.hh 'Mixer<unsigned long>::add'
	contains "$(names disasm)" ' <-- std::for_each<...> stl_algo.h:'
	folded hot.er -name short -only_my_code on >stacks
	grep -Eq '^_start;main;digest;[^;]*operator\(\);Mixer<unsigned long>::add ' stacks
	lacks "$(<stacks)" ';std::'
}

@test "C" {
	for compiler in $(matrix gcc clang); do
		check_c "$compiler"
	done
}

@test "C whose lines are compressed in a separate file, or split off" {
	record gcc hot.c -gsplit-dwarf
	shows_hot_line hot.c mix
	gcc -O2 -gdwarf-4 -I"$WORKLOADS" -o hot "$BATS_TEST_DIRNAME/hot.c"
	objcopy --only-keep-debug --compress-debug-sections hot hot.debug
	objcopy --strip-all --add-gnu-debuglink=hot.debug hot
	mx collect -q -p 0.25 -O hot ./hot 0.1
	shows_hot_line hot.c mix
}

@test "inlined C++" {
	for compiler in $(matrix g++ clang++); do
		check_inlined "$compiler"
	done
}

@test "Java" {
	local jdk
	jdk=$("$TOP/scripts/find-jdks" | tail -1)
	[[ $jdk ]] || skip "no JDK was found"
	cp "$BATS_TEST_DIRNAME/Hot.java" .
	"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -g -d . Hot.java \
		"$TOP"/{testsuite/features/java/Workload,collect/api/java/mx/Mx}.java
	mx collect -q -O hot "$jdk/bin/java" -Xbatch Hot 0.3
	shows_hot_line Hot.java Hot.step
	contains "$(names disasm)" '<Function: Hot.mix(long), tier 4'
	contains "$(names disasm)" " <-- Hot.step Hot.java:$(line_of Hot.java HOT)"
	contains "$(names disasm)" idiv
	folded hot.er -name short -only_my_code on >stacks
	contains "$(<stacks)" Hot.step
	lacks "$(<stacks)" java.lang
}

@test "Python" {
	[[ -x /usr/bin/python3 ]] || skip "/usr/bin/python3 is not installed"
	mx collect -q -p hi -O hot /usr/bin/python3 "$BATS_TEST_DIRNAME/hot.py" 0.3
	shows_hot_line hot.py mix -only_my_code on
	within 20 "$(time_of source HOT)" "$(time_of functions '^main .hot.py')"
	names functions >listed
	lacks "$(<listed)" importlib
}

@test "Cython, on its own lines and on the generated C" {
	local include
	command -v cython3 >/dev/null || skip "cython3 is not installed"
	include=$(/usr/bin/python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
	[[ -e $include/Python.h ]] || skip "Python's headers are not installed"
	cp "$BATS_TEST_DIRNAME"/{product.pyx,matrices.py} .
	cython3 product.pyx
	cc -O0 -g -w -shared -fPIC -I"$include" -o product.so product.c
	mx collect -q -p hi -O hot /usr/bin/python3 matrices.py 0.1

	local hot
	hot=product.pyx:$(line_of product.pyx HOT)
	report -lines -source product.pyx -viewmode expert -source product.pyx
	equal "$(hottest)" "$hot $hot $hot"
	report -source product.c -viewmode expert -lines
	[[ $(hottest) =~ ^(product.c:[0-9]+)\ (.*) ]]
	equal "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
	report -compare on -source multiply hot.er
	equal "$(jq -r 'first(.rows[].file // empty)' reports)" product.pyx
	report -source multiply -disasm multiply -functions
	contains "$(names source)" __pyx_v_result
	contains "$(names disasm)" '# HOT'
	within 10 "$(time_of functions '^product.multiply$')" "$(time_of source '# HOT')"
}

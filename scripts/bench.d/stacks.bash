# How many stacks are whole in programs with hand-written assembly or without CFI, beside perf's DWARF
# mode, and how often a walk goes wrong when a program's CFI is taken away.
# shellcheck shell=bash disable=SC2154

workloads=$top/testsuite/workloads

# perf does not say whether a stack is whole, so one counts if it has main, or what starts a thread.
perf_whole() {
	perf record -q -e cpu-clock:u -F 1000 --call-graph dwarf,32768 -o whole.perf -- "$@" >/dev/null 2>&1
	perf script -i whole.perf --no-inline --max-stack 1000 -F ip,sym 2>/dev/null |
		awk -v RS= '{ all++ } / (_start|main|.*start_main.*|start_thread|in_thread|runtime[.](goexit|mstart|mcall|systemstack).*)(\n|$)/ { whole++ }
			END { print 100 * whole / all }'
}

# compare_whole WHAT COMMAND...
compare_whole() {
	local whole
	mx collect -q -O whole "${@:2}" >/dev/null 2>&1
	whole=$(mx display -printmode json -viewmode machine -functions whole.er | jq '[.rows[] | { (.name): .["i.totalcpu"] }] | add |
		100 - 100 * (.["<Truncated-stack>"] // 0) / (.["<Total>"] - (.["<Unsampled>"] // 0))')
	if has_peer perf; then
		row "$1: whole stacks, %" "$whole" 'perf, DWARF' "$(perf_whole "${@:2}")" '>= 99'
	else
		row "$1: whole stacks, %" "$whole"
	fi
}

# count_wrong WHAT COMMAND...
count_wrong() {
	"$(dirname "$(command -v mx)")/testsuite/tools/without-cfi" 50000 "${@:2}" >counts 2>/dev/null
	row "$1 without CFI: whole, %" "$(awk '{ n[$1] = $2 } END { print 100 * n["whole"] / n["samples"] }' counts)"
	row "  wrong in 10,000" "$(awk '{ n[$1] = $2 } END { print 10000 * n["wrong"] / n["samples"] }' counts)" target 1 '< 1'
}

"$top/scripts/build" check-programs
if /usr/bin/python3 -c 'import numpy' 2>/dev/null; then
	compare_whole numpy /usr/bin/python3 -c 'import numpy; a = numpy.ones((1500, 1500)); [(a @ a)[0, 0] for _ in range(40)]'
else
	echo "bench: numpy was not found, so its row is left out" >&2
fi
cc -O2 -g -I"$workloads" -o bignum "$workloads/bignum.c" -lgmp
compare_whole GMP ./bignum 4
compare_whole OpenSSL openssl speed -seconds 1 -bytes 8192 sha256 sha512 aes-128-cbc ghash rsa2048 ecdhp256
has_peer ffmpeg && compare_whole ffmpeg ffmpeg -nostdin -f lavfi -i testsrc2=size=1280x720:duration=8 -c:v libx264 -f null -
musl-gcc -O2 -g -I"$workloads" -o chores "$workloads/chores.c"
compare_whole musl ./chores 4
go build -ldflags '-s -w' -o gofmt cmd/gofmt
compare_whole 'Stripped Go' ./gofmt -l "$(go env GOROOT)/src/cmd/compile/internal/ssa/"
javac -d ciphers "$workloads/Ciphers.java"
compare_whole "JDK's ciphers" java -cp ciphers Ciphers '.*' 0.7

c++ -E -x c++ -o library.ii - <<<'#include <bits/stdc++.h>
bool matches(const char *text) { return std::regex_match(text, std::regex("a+")); }'
count_wrong cc1plus "$(c++ -print-prog-name=cc1plus)" -quiet -O2 library.ii -o /dev/null
count_wrong Python /usr/bin/python3 "$workloads/unparse.py"
has_peer clang && count_wrong clang clang -O2 -c -o /dev/null library.ii
rm -f whole.perf

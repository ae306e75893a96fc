# How long one sample holds the program up, at 1 kHz under a hundred Java frames.
# shellcheck shell=bash disable=SC2154

# gaps FILE COMMAND...
gaps() {
	"${@:2}" -cp . Gaps 100 2 2>/dev/null | awk '$1 == "lost_percent" { print $2 }' >>"$1"
}

# One per cent of a millisecond is ten microseconds.
microseconds() {
	calculate "($(median "$1") - $(median gaps.bare)) * 10"
}

javac -d . "$top/testsuite/workloads/Gaps.java"
has_peer asprof && touch gaps.async
has_peer perf && touch gaps.perf
for ((run = 0; run < runs; run++)); do
	gaps gaps.bare java
	gaps gaps.mx mx collect -q -O gaps java
	[[ ! -e gaps.async ]] || gaps gaps.async java "$(async_profiler event=cpu,interval=1ms,file=gaps.jfr)"
	[[ ! -e gaps.perf ]] || gaps gaps.perf perf record -q -e cpu-clock -c 1000000 --call-graph dwarf,63488 -o gaps.data java
done
[[ ! -e gaps.async ]] || row "held up per sample, us" "$(microseconds gaps.mx)" async-profiler "$(microseconds gaps.async)" "<= 0.5"
[[ ! -e gaps.perf ]] || row "held up per sample, us" "$(microseconds gaps.mx)" perf "$(microseconds gaps.perf)"

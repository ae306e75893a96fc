# How much sampling slows Python, as it parses and unparses its standard library.
# shellcheck shell=bash disable=SC2154

python=${MX_BENCH_PYTHON:-/usr/bin/python3}
job=("$python" "$top/testsuite/workloads/unparse.py")

# elapsed FILE COMMAND...: appends the time that the job says it took.
elapsed() {
	"${@:2}" 2>&1 | awk '$1 == "elapsed" { print $2 }' >>"$1" || true
}

# slowdown FILE BARE
slowdown() {
	calculate "100 * $(median "$1") / $(median "$2") - 100"
}

# py-spy can slow the job a hundredfold, so it gets a short one, and 20 seconds at most.
py_spy_slowdown() {
	elapsed python.short "${job[@]}" 10 "$idle"
	elapsed python.spy py-spy record --native -r "$hertz" -d 20 -f raw -o spy.folded -- "${job[@]}" 10 "$idle"
	[[ -s python.spy ]] || echo 20 >python.spy
	slowdown python.spy python.short
}

# paired MX IDLE_THREADS [OPTION]...: the median slowdown, from turns with and without sampling.
paired() {
	for ((run = 0; run < runs; run++)); do
		PYTHONPATH=$top/testsuite/workloads "$1" collect -q -O paired -y USR1 "${@:3}" \
			"$python" -B "$top/scripts/bench.d/paired.py" "$2"
	done >python.paired
	median python.paired
}

has_peer py-spy && has_py_spy=yes || has_py_spy=
for idle in 0 200; do
	for hertz in 100 1000; do
		rm -f python.{bare,mx,short,spy}
		interval=$((1000 / hertz))
		for ((run = 0; run < runs; run++)); do
			elapsed python.bare "${job[@]}" 100 "$idle"
			elapsed python.mx mx collect -q -O python -p "$interval" "${job[@]}" 100 "$idle"
		done
		paired=$(paired mx "$idle" -p "$interval")
		what="Python, $hertz Hz, $idle idle threads: slower by, %"
		if [[ $has_py_spy ]]; then
			row "$what" "$paired" py-spy "$(py_spy_slowdown)" "<= 0.1, and $((hertz == 100 ? 1 : 5)) %"
		else
			row "$what" "$paired"
		fi
		[[ ! ${MX_RELEASED:-} || $idle != 0 ]] ||
			row "  beside the last release" "$paired" released "$(paired "$MX_RELEASED" 0 -p "$interval")" '<= 0.5'
		row "  the same from whole runs" "$(slowdown python.mx python.bare)"
	done
done
row "Python, by default: slower by, %" "$(paired mx 0)"

# Synthetic experiments, and ways to compare what mx display prints.
# shellcheck shell=bash disable=SC2154 # bats's run sets output and stderr

# synthesize NAME: the description is on standard input.
synthesize() {
	"$BUILD/testsuite/tools/synthesize" "$1"
}

# Weights are powers of two, so a total tells which samples it counts.
small_experiment() {
	synthesize "${1:-a.er}" <<-'END'
		process 100 app
		thread 100 0 main
		sample 100 1 0 main outer spin
		sample 1500 4 1 main inner spin
		sample 1000 2 0 main outer inner spin
		sample 2500 8 1 main outer
		thread 102 30 worker-2 pool
		sample 2000 16 0 start libc.so.6@memcpy kernel@fault
		sample 3000 32 -1 unsampled
		thread 103 40 idle
		process 200 child
		thread 200 20 worker-1 pool
		sample 2999 64 1 main spin
		raw log period 1200000000
		raw log period 2500000000
		end 3200
	END
}

# shows ARGUMENTS...: mx display prints standard input, blank lines at the end aside, and no warning.
shows() {
	local expected
	expected=$(cat)
	run -0 --separate-stderr mx display "$@"
	diff -u <(echo "$expected") <(echo "$output")
	[[ -z $stderr ]] || fail "$stderr"
}

# selects MILLISECONDS ARGUMENTS...: the total of a.er.
selects() {
	local found
	found=$(mx display -printmode csv "${@:2}" -functions a.er) || return
	found=$(awk -F, 'NR == 2 { print $1 * 1000 }' <<<"$found")
	[[ $found == "$1" ]] || fail "${*:2}: $found ms and not $1"
}

# refuses MESSAGE ARGUMENTS...: mx display says MESSAGE and prints no report.
refuses() {
	run --separate-stderr mx display "${@:2}"
	((status == 1 || status == 2)) || fail "${*:2}: status $status"
	[[ -z $output ]] || fail "${*:2}: printed $output"
	contains "$stderr" "$1"
}

# rows ARGUMENTS...: the names in a report, on one line.
rows() {
	mx display -printmode json "$@" | jq -r '[.rows[].name] | join("|")'
}

# equal FOUND EXPECTED
equal() {
	[[ $1 == "$2" ]] || fail "found '$1' and not '$2'"
}

# yields JQ ARGUMENTS...: the jq program makes standard input of the report, a line for each value.
yields() {
	local expected report
	expected=$(cat)
	report=$(mx display -printmode json "${@:2}") || return
	diff -u <(echo "$expected") <(jq -c "$1" <<<"$report")
}

# run_of FROM_MS TO_MS FRAME...: describes a sample of 1 ms for each millisecond.
run_of() {
	seq -f "sample %.0f 1 0 ${*:3}" "$1" "$(($2 - 1))"
}

#!/usr/bin/env bats
# Input past a limit of docs/reference/limits.md is refused, in little memory and CPU time.
# shellcheck disable=SC2154 # bats's run sets stderr

load ../../helpers
load ../display/common

SAMPLES=processes/1/threads/100.samples

setup_file() {
	cd "$BATS_FILE_TMPDIR" && small_experiment
}

setup() {
	needs_plain_build "memory can't be capped"
	cd "$BATS_TEST_TMPDIR" && cp -r "$BATS_FILE_TMPDIR/a.er" .
	export HOME=$PWD
}

# Stacks count as data, and mx may start a thread for each CPU.
mx() {
	prlimit --data=$((${MEGABYTES:-256} << 20)) --stack=$((1 << 20)) --cpu=5 "$BUILD/mx" "$@"
}

flood() {
	python3 "$BATS_TEST_DIRNAME/flood.py" a.er "$@"
}

# reports_damage MESSAGE: the rest of a.er opens.
reports_damage() {
	run -1 --separate-stderr mx display -functions a.er
	contains "$stderr" "$1"
	contains "$output" '<Total>'
}

# script_is_refused MESSAGE: the script is standard input.
script_is_refused() {
	cat >script
	refuses "$1" -script script a.er
}

# repeated COUNT TEXT
repeated() {
	awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'
}

@test "a stream of too many records is not decoded, even if its headers play them down" {
	flood $SAMPLES sample $(((1 << 28) + 1))
	reports_damage 'more records than the limit of 268435456'
	flood $SAMPLES sample $((1 << 27)) 1
	reports_damage 'are corrupt'
	flood processes/1/stacks stack $((1 << 30))
	reports_damage 'more records than the limit'
}

@test "too many periods, marks, notes, pauses or readings" {
	for stream_and_kind in log:{period,mark,note} processes/1/events:{gc_pause,usage}; do
		flood "${stream_and_kind%:*}" "${stream_and_kind#*:}" $((1 << 26))
		MEGABYTES=640 refuses 'than the limit of 4194304' -functions a.er
		rm "a.er/${stream_and_kind%:*}"
	done
}

@test "an experiment within the limits that does not fit in memory is an error, not a crash" {
	flood $SAMPLES sample $((1 << 27))
	refuses 'out of memory' -functions a.er
}

@test "a huge or deep manifest, too many events and too many parts" {
	truncate -s 1T a.er/experiment.json
	refuses 'limit of 16 MiB' -functions a.er
	repeated 100000 '[' >a.er/experiment.json
	refuses 'depth' -functions a.er
	jq -n '{format: "mx-merged-experiment", version: 1, parts: [range(100001) | ""]}' >a.er/experiment.json
	refuses '1 to 100000 parts' -functions a.er
	seq -f 'event e%g title unit' 32 | synthesize b.er
	refuses 'limit of 32' -functions b.er
}

@test "groups that are too deep, too long or too many" {
	for depth in {1..17}; do
		echo "$((depth + 1)).erg" >"$depth.erg"
	done
	refuses 'nest more than 16' -functions 1.erg
	repeated 18 "#$(repeated 10000 '##########')\n" >part.erg
	echo a.er >>part.erg
	repeated 10 'part.erg\n' >long.erg
	refuses 'at most 16777216 bytes' -functions long.erg
	# shellcheck disable=SC2046
	refuses 'at most 16' -compare on -functions $(repeated 17 'a.er ')
}

@test "endless lines, and scripts that run themselves" {
	refuses 'longer than 1048576' -script <(tr '\0' x </dev/zero) a.er
	refuses 'longer than 1048576' -script <(yes "functions \\") a.er
	script_is_refused 'nest more than 32' <<<'script script'
	script_is_refused 'nest more than 32' <<<"$(repeated 40 'foreach 1h ') limit 1"
}

@test "filters that are too long, too deep or have too many patterns" {
	script_is_refused 'at most 65536 bytes' <<<"filters 1$(repeated 400000 '+1')"
	script_is_refused 'nest more than 1000' <<<"filters $(repeated 60000 '(')"
	script_is_refused 'at most 256' <<<"filters ($(repeated 300 'FNAME("a"),')"
	script_is_refused 63 <<<"filters ($(repeated 63 'FNAME("a"),') FNAME('a')) ORDERED IN STACK"
	script_is_refused 65536 <<<"indxobj_define big PID$(repeated 400 ' + 1')"$'\n'"filters ($(repeated 100 big,) 1) IN 1"
}

@test "formulas that are too long or too deep, also by doubling" {
	script_is_refused 1000 <<<"metric_define x 1$(repeated 400000 '+1')"
	script_is_refused 1000 <<<"metric_define x $(repeated 400000 '(')"
	{ echo 'metric_define x totalcpu' && repeated 60 'metric_define x x + x\n'; } | script_is_refused 1000
}

@test "too many definitions" {
	seq -f 'metric_define m%g 1' 257 | script_is_refused 'at most 256 metrics'
	seq -f 'indxobj_define i%g PID' 1001 | script_is_refused 'at most 1000 index objects'
	seq -f 'combine threads s%g 1' 1001 | script_is_refused 'at most 1000 sets'
}

@test "too many slices and keys" {
	refuses 'more than 100000 slices' -timeline 1ns a.er
	refuses 1000000 -foreach 1ns functions a.er
	{ seq -f 'indxobj_define k%g PID' 17 && echo "group $(seq -s / -f k%g 17)"; } |
		script_is_refused 'at most 16 keys'
}

@test "no report's cost follows the time that an experiment claims to have lasted" {
	synthesize long.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 main
		sample 300000000000 1 32000 main
		end 300000000001
	END
	for report in summary seconds cpus cpu_list samples timeline warmup phases overview statistics \
		'group second' 'foreach second functions' 'export firefox -' 'export speedscope -'; do
		run mx display -script <(echo "$report") long.er
		((status <= 1)) && [[ $output != *'out of memory'* ]] || fail "$report: status $status"
	done
}

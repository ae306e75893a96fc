#!/usr/bin/env bats
# Programs in C, Java and Python time their requests.
load ../../helpers
load ../java/java

API=$TOP/collect/api

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile requests.c -I"$API"
	export REQUESTS=$PWD/requests
	compile_java Requests
}

# counts EXPECTED [JQ]: of a.er's spans by name, with a star where they have no CPU time.
counts() {
	yields "[.rows[] | ${2:-.} | \"\\(.name) \\(.count)\\(if .cpu then \"\" else \"*\" end)\"] | sort | join(\", \")" \
		-limit 0 -spans a.er <<<"\"$1\""
}

# shows_slow NAME SLOW IDLE SECONDS: the waits in those spans are in the first function, never the second.
shows_slow() {
	local slow=(-metrics i.wait:i.waitsleep -span_select "$1 > 50ms")
	equal "$(or_zero metric a.er i.waitsleep "$3" -metrics i.waitsleep -span_select "$1")" 0
	equal "$(metric a.er i.waitsleep "$2" "${slow[@]}")" "$(metric a.er i.waitsleep "$2" -metrics i.waitsleep)"
	! is_quiet || within 5 "$(metric a.er i.wait "$2" "${slow[@]}")" "$4"
}

@test "the slow requests show what they waited for, and none what came between them" {
	become_user
	cp "$REQUESTS" .
	as_user mx collect -q -w on -p 0.5 -o a ./requests serve
	counts 'hit 35, miss 5, request 40'
	yields '.rows[] | select(.name == "miss").p50 >= 0.06' -spans a.er <<<true
	shows_slow request slow_lookup idle 0.3
	absent a.er tidy -span_select request
	equal "$(inclusive a.er render -span_select request)" "$(inclusive a.er render)"
}

@test "no span is lost among threads, across a fork or to a kill, with either capture" {
	become_user
	cp "$REQUESTS" .
	run -137 as_user mx collect -q -o a ./requests threads fork kill
	counts 'across 1, child 3, even 10000, last 1, odd 10000, parent 3'
	confined mx collect -q -O a ./requests serve
	counts 'hit 35, miss 5, request 40'
}

@test "names and nesting have limits, and a span that a pause touches is left out" {
	mx collect -q -o a "$REQUESTS" names
	counts '<Others> 101, deep 32' 'select(.count > 1)'
	mx collect -q -O a "$REQUESTS" pause
	counts 'after 1, before 1'
}

@test "spans that mx has no time for hold nobody up, and are counted" {
	run -0 mx collect -q -o a "$REQUESTS" flood
	contains "$output" '134464 spans were lost'
	counts 'flood 65536'
}

@test "spans do nothing without mx, with --api off, or under a limit on file sizes" {
	"$REQUESTS" threads fork names
	mx collect -q -o a --api off "$REQUESTS" fork
	refuses 'there are no spans' -spans a.er
	run -0 bash -c "ulimit -f 100000; mx collect -q -O a $REQUESTS fork"
	contains "$output" 'spans are not recorded'
}

in_java() {
	equal "$(java Requests)" true
	equal "$(as_user mx collect -q -w on -a off -O a java Requests)" true
	counts "handed 1*, requête 60$( ((VERSION < 21)) || echo ', virtual 1*')"
	shows_slow requête Requests.slowLookup Requests.idle 0.36
}

@test "Java has spans" {
	become_user
	on_oldest_and_newest_jdk in_java
}

@test "so has Python" {
	local pythons
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	become_user
	cp "$API/python/mxapi.py" "$BATS_TEST_DIRNAME/requests_served.py" .
	for python in $(matrix "${pythons%%$'\n'*}" "${pythons##*$'\n'}"); do
		equal "$("$python" requests_served.py)" raised
		equal "$(as_user mx collect -q -w on -a off -O a "$python" requests_served.py)" raised
		counts 'across 1, child 1, plain 1, raised 1, requête 30, reused 1, task 1*, wrapped 1*'
		shows_slow requête 'slow_lookup (requests_served.py)' 'idle (requests_served.py)' 0.36
	done
}

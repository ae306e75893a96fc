#!/usr/bin/env bats
# A program pauses, resumes and marks its own recording.
load ../../helpers
load ../display/common

API=$TOP/collect/api

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile steps.c -I"$API"
	export STEPS=$PWD/steps
}

# records_only_seen SEEN COMMAND...: for the workloads in Java and Python.
records_only_seen() {
	run -0 "${@:2}"
	equal "$output" '[true, true, true]'
	holds "$(inclusive a.er "$1") > 0 && $(total a.er) > 0.09"
	absent a.er "${1/seen/unseen}"
	equal "$(rows -marks a.er)" café
}

@test "pause and resume have taken effect when they return, with either capture" {
	become_user
	cp "$STEPS" .
	for user in as_user confined; do
		run -0 "$user" mx collect -q -p hi -o "$user" --paused sh -c \
			'./steps unseen resume mark=one seen seen pause unseen unseen resume mark=two seen pause unseen; :'
		lacks "$output" ' 0'
		near "$(total "$user.er")" 0.32 0.03
		holds "$(inclusive "$user.er" seen) > 0"
		absent "$user.er" unseen
		equal "$(rows -marks "$user.er")" 'one|two'
	done
	has_time as_user.er seen 0.3
	has_time as_user.er seen 0.1 -mark_select two
}

@test "the calls do nothing without mx, and with --api off" {
	run -0 "$STEPS" pause resume mark=a
	equal "$output" $'pause 0\nresume 0\nmark 0'
	run -0 mx collect -q -o a --api off "$STEPS" pause seen
	equal "$output" 'pause 0'
	has_time a.er seen 0.1
}

@test "the header suits strict C and C++, and can be compiled away" {
	echo 'int main(void) { mx_span_begin("a"); mx_span_end(); return mx_pause() + mx_resume() + mx_mark("a"); }' >use.c
	for flags in '-std=c89' '-std=c++11 -xc++' '-DMX_DISABLE'; do
		# shellcheck disable=SC2086
		cc $flags -pedantic -Wall -Wextra -Wconversion -Werror -include "$API/mx.h" -o use use.c
		run mx collect -q -O a ./use
		equal "$status" "$([[ $flags == -D* ]] && echo 0 || echo 3)"
	done
}

@test "threads mark at once, and a daemon finds mx by --api export" {
	run -0 mx collect -q -o a --api export --wait-all "$STEPS" threads daemon mark= mark=orphan
	equal "$output" $'mark 0\nmark 1'
	yields '[.rows[].name] | group_by(.)[] | [.[0], length]' -limit 0 -marks a.er <<-'END'
		["orphan",1]
		["thread",400]
	END
}

@test "a stopped or dead mx holds nobody up, and marks wait for it within a limit" {
	run -0 mx collect -q -o a "$STEPS" stop pause flood continue
	equal "$(printed pause)" 0
	holds "$(printed flood) > 200 && $(printed flood) < 1000"
	yields '[.rows[].name | length] | [length, unique[]]' -limit 0 -marks a.er <<<"[$(printed flood),4096]"
	run -137 mx collect -q -o b "$STEPS" kill pause resume
	equal "$output" $'pause 0\nresume 0'
}

@test "a limit on file sizes does not kill the caller" {
	run -0 mx collect -q -o a sh -c "ulimit -f 0; exec $STEPS pause"
	equal "$output" 'pause 0'
}

@test "a script pauses its own recording, or another's by pid" {
	mx collect -q -o a --paused sh -c \
		"$STEPS unseen; mx resume; $STEPS seen; mx pause; $STEPS unseen; mx resume \$PPID; $STEPS seen"
	has_time a.er seen 0.2
	absent a.er unseen
	run -0 mx pause
	run -1 mx pause $$
	contains "$output" "process $$ is no \`mx collect\`"
	run -2 mx resume now
	run -0 mx collect -q --paused true
	contains "$output" 'never resumed'
	run -125 mx collect --paused --api off true
	run -125 mx collect --api maybe true
	contains "$output" "--api 'maybe': expected on, off or export"
}

@test "Java does the same" {
	local jdks
	jdks=$("$TOP/scripts/find-jdks") || skip "no JDK was found"
	become_user
	"${jdks%%$'\n'*}/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d . -sourcepath "$API/java" "$BATS_TEST_DIRNAME/Steps.java"
	run -0 "${jdks%%$'\n'*}/bin/java" Steps
	equal "$output" '[false, false, false]'
	for jdk in $(matrix "${jdks%%$'\n'*}" "${jdks##*$'\n'}"); do
		records_only_seen Steps.seen as_user mx collect -q -O a --paused "$jdk/bin/java" Steps
	done
}

@test "so does Python" {
	local pythons
	pythons=$("$TOP/scripts/find-pythons") || skip "no Python was found"
	become_user
	cp "$API/python/mxapi.py" "$BATS_TEST_DIRNAME/steps.py" .
	run -0 "${pythons%%$'\n'*}" steps.py
	equal "$output" '[false, false, false]'
	for python in $(matrix "${pythons%%$'\n'*}" "${pythons##*$'\n'}"); do
		records_only_seen 'seen (steps.py)' as_user mx collect -q -p hi -O a --paused "$python" steps.py
	done
}

#!/usr/bin/env bats
# The command line of mx display html, and what its file holds.

load ../../helpers
load ../display/common
load viewer

# declines STATUS MESSAGE ARGUMENTS...: and leaves page.html as it was.
declines() {
	echo old >page.html
	run "-$1" --separate-stderr mx display html "${@:3}"
	# shellcheck disable=SC2154 # run sets it
	contains "$stderr" "$2"
	[[ $(<page.html) == old && $(echo page.html*) == page.html ]]
}

@test "a failure names its cause and leaves the old page" {
	small_experiment
	declines 2 'name the file to write' a.er
	declines 2 'name the file to write' a.er -o
	declines 2 'name an experiment' -o page.html
	declines 2 "'functions' is neither" -o page.html -functions a.er
	declines 1 missing.er -o page.html missing.er
	declines 1 'expected times' -o page.html -time_select soon a.er
	declines 1 'zero' -o page.html -filters '1 / (THRID - 2)' a.er
	declines 1 'cannot write nowhere/page.html' -o nowhere/page.html a.er
	declines 1 'No space left' -o /dev/full a.er
	mx archive --zip a.er
	declines 2 'a.er.zip is an experiment' -o a.er.zip a.er
}

@test "the page allows only its own script, and no connection" {
	small_experiment
	mx display html a.er -o - >page.html
	contains "$(grep Content-Security-Policy page.html)" "default-src 'none'; script-src 'sha256-"
	contains "$(grep Content-Security-Policy page.html)" "connect-src 'none'"
	[[ $(grep -ci '</script' page.html) == 2 ]]
	run -1 grep -F '<!--' page.html
}

@test "the page does not give away functions that its selection leaves out" {
	command -v python3 >/dev/null || skip "needs python3"
	small_experiment
	mx display html -o all.html a.er
	mx display html -o part.html -time_select -1s a.er
	contains "$(unpacked all.html)" '"inner"'
	contains "$(unpacked part.html)" '"outer"'
	lacks "$(unpacked part.html)" '"inner"'
}

@test "an ordinary user gets a page, but not over a file of another's" {
	needs_root
	become_user
	small_experiment
	chmod -R a+rX a.er
	as_user mx display html -o own.html a.er
	grep -q 'id="answers"' own.html
	mkdir closed
	echo old >closed/page.html
	run -1 as_user mx display html -o closed/page.html a.er
	contains "$output" 'Permission denied'
	[[ $(<closed/page.html) == old ]]
}

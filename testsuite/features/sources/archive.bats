#!/usr/bin/env bats
# mx archive
# shellcheck disable=SC2154 # bats's run sets stderr

load ../../helpers
load ../names/names
load sources

reports() {
	mx display -functions -calltree -lines -pcs -source churn -source step -disasm churn "$1" 2>&1
}

# has_source NAME
has_source() {
	compgen -G "run.er/archive/source.*.$1" >/dev/null
}

@test "moved, with its program, debug files and sources deleted, it gives the same reports" {
	record_hot gcc
	if command -v dwz >/dev/null; then
		cp hot twin
		dwz -m shared.dwz -M "$PWD/shared.dwz" hot twin
	fi
	split_debug hot symbols/hot.debug
	MX_DEBUG_PATH=symbols reports run.er >before
	contains "$(<before)" 'value % 1000'
	MX_DEBUG_PATH=symbols mx archive run.er
	rm -rf hot twin shared.dwz symbols src
	mkdir 'far away'
	mv run.er 'far away'
	cd 'far away'
	diff -u ../before <(reports run.er)
}

@test "-s and -m choose the sources, and a second run changes nothing" {
	record_hot gcc
	mx archive -a usedldobjects run.er
	run ! has_source hot.c
	mx archive -m 'step\.h$' run.er
	has_source step.h
	run ! has_source hot.c
	run -0 mx archive -q -s used -- run.er
	equal "$output" ''
	has_source hot.c
	has_source seldom.h
	run ! has_source unused.c
	mx archive -s all -m "^$PWD" run.er
	has_source unused.c

	local before
	before=$(fingerprint run.er)
	rm -r hot src
	run -0 mx archive -F run.er
	contains "$output" 'added objects: 0, debug files: 0, sources: 0'
	equal "$(fingerprint run.er)" "$before"
}

@test "what did not run is refused, and the rest is copied" {
	record_hot gcc
	mv hot kept
	gcc -O1 -o hot src/*.c
	run -1 mx archive -q run.er
	contains "$output" "not archived: $PWD/hot has changed since it was recorded"
	mv kept hot
	touch src/step.h
	run -1 mx archive -q run.er
	contains "$output" "not archived: $PWD/src/step.h is newer than hot"
	has_source hot.c
	run ! has_source step.h
	mv src checkout
	run -0 mx archive -v run.er
	contains "$output" "not found: $PWD/src/step.h"
	mx archive --trust-newer --pathmap "$PWD/src=checkout" run.er
	rm -r checkout
	reads 'value >> 7' -source step run.er
}

@test "a write that fails leaves no part of a file, and the next run finishes" {
	record_hot gcc
	run -1 bash -c 'ulimit -f 4; mx archive run.er'
	contains "$output" 'File too large'
	equal "$(ls -A run.er/archive)" ''
	echo 'left by a kill' >run.er/archive/.partial
	mx archive run.er
	[[ ! -e run.er/archive/.partial ]]
	rm -r hot src
	reads 'step(value)' -source churn run.er
}

@test "links in an experiment lead no write out of it" {
	record_hot gcc
	mkdir outside
	ln -s ../outside run.er/archive
	run -1 mx archive run.er
	contains "$output" 'run.er/archive is a link'
	rm run.er/archive
	mx archive -m /hot run.er
	local file
	for file in run.er/archive/* run.er/archive/.partial; do
		ln -sf ../../outside/victim "$file"
	done
	mx archive -m /hot run.er
	equal "$(find outside run.er -type l -o -path 'outside/*')" ''

	mx merge -q -s no -o both run.er
	mv both.er/parts/1 outside
	ln -s ../../outside/1 both.er/parts/1
	run -1 mx archive both.er
	contains "$output" 'both.er/parts/1 is a link'
}

@test "a running recording, a crashed one, and bad arguments" {
	synthesize cut.er <<<$'process 1 app\nthread 1 0 main\nsample 1 1 0 main'
	run -1 flock cut.er mx archive cut.er
	equal "$output" 'mx: cut.er is still being recorded'
	run -0 mx archive cut.er
	contains "$output" 'cut.er: it is unfinished'
	mkdir plain
	run -1 mx archive plain
	contains "$output" 'plain is not an mx experiment'
	equal "$(ls -A plain)" ''
	run -2 mx archive
	run -2 mx archive -s some cut.er
	run -2 mx archive -a some cut.er
	run -2 mx archive -m '(' cut.er
	run -2 mx archive --pathmap old cut.er
}

@test "an .mxrc that compares does not upset archiving" {
	small_experiment
	echo 'compare on' >.mxrc
	mx archive -q a.er
	mx merge -q a.er a.er
}

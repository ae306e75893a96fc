#!/usr/bin/env bats
# mx collect --count.
# shellcheck disable=SC2154

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile library.c -shared -fPIC
	cp library plugin.so
	mv library libcalled.so
	compile called.cc -L. -lcalled -Wl,-rpath,"$PWD"
	export CALLED=$PWD/called PLUGIN=$PWD/plugin.so
	TRIAL=$(mx collect -q -O trial --count main "$CALLED" 2>&1) || true
	export TRIAL
}

needs_uprobes() {
	needs_root
	[[ $TRIAL != *"--count needs"* && $TRIAL != *"before Linux 6.12"* ]] || skip "$TRIAL"
}

has_probed() {
	mx display -header c.er 2>/dev/null | grep -q 'count matched'
}

# calls FUNCTION [DISPLAY ARGUMENTS...]
calls() {
	metric c.er e.calls "$1" -metrics e.calls "${@:2}"
}

@test "counts are exact from the first call, across threads, fork and libraries" {
	needs_uprobes
	run -3 --separate-stderr mx collect -q -O c --count 'leaf|shapes::draw|locked' \
		--count @libcalled --count lea "$CALLED"
	[[ $(calls leaf) == 4507 && $(calls shapes::draw) == 11 && $(calls in_library) == 2 ]]
	[[ $(calls leaf -thread_select 1) == 507 ]]
	[[ $(metric c.er i.calls few -metrics i.calls) == 7 ]]
	contains "$stderr" "locked (its first instruction takes no probe)"
	contains "$stderr" "--count 'lea' matches no function"
	lacks "$stderr" "missing"
	contains "$(mx display -functions c.er)" Calls
}

@test "lost records lose no counts" {
	needs_uprobes
	run -0 mx collect -q -O c --count leaf "$CALLED" burst
	contains "$output" "too fast to record their callers"
	[[ $(calls leaf) == 300000 ]]
	# The small records that fitted, which are far more than those with stacks, have the caller.
	holds "$(metric c.er i.calls main -metrics i.calls) > 10000"
}

@test "a library that is loaded later is exact by its path, and otherwise said not to be" {
	needs_uprobes
	run -0 mx collect -q -O c --count "in_library@$PLUGIN" "$CALLED" open "$PLUGIN"
	[[ ! $output && $(calls in_library) == 50 ]]
	rm -r c.er
	mx collect -q -O c --count in_library@plugin "$CALLED" open "$PLUGIN" go 2>said 3>&- &
	started $!
	eventually has_probed
	touch go
	wait $!
	contains "$(<said)" "plugin.so was probed only after it was loaded"
	holds "$(calls in_library) >= 30 && $(calls in_library) <= 51"
}

@test "an attach counts the calls of its process alone" {
	needs_uprobes
	"$CALLED" wait go >ready 3>&- &
	local target=$! status=0
	started "$target"
	eventually test -s ready
	mx collect -O c --count leaf -P "$target" 2>said 3>&- &
	started $!
	eventually has_probed
	run -3 "$CALLED"
	touch go
	wait $!
	wait "$target" || status=$?
	[[ $status == 3 && $(calls leaf) == 4807 ]]
	lacks "$(<said)" missing
}

@test "too many matches, a bad pattern and a missing file are refused before the program runs" {
	run -125 mx collect --count '(' touch ran
	contains "$output" "--count '('"
	run -125 mx collect --count 'f@' touch ran
	run -125 mx collect --count f@./absent.so touch ran
	contains "$output" absent.so
	needs_uprobes
	run -125 mx collect --count @libc touch ran
	contains "$output" "at most 256"
	[[ ! -e ran && ! -e test.1.er ]]
}

@test "an ordinary user is refused" {
	become_user
	run -125 as_user mx collect --count main touch ran
	contains "$output" "--count needs uprobes, which take root"
	[[ ! -e ran && ! -e test.1.er ]]
}

#!/usr/bin/env bats
# Perf maps and jitdumps, as a small JIT of our own writes them.

load ../../helpers
load ../folded

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile tinyjit.c -I"$TOP/collect/api"
	PATH=$BATS_FILE_TMPDIR:$PATH
}

# record COMMAND...: into jit.er. The perf map is then moved here, if the pid is the real one.
record() {
	run -0 mx collect -q -p 0.2 -O jit "$@"
	mv "/tmp/perf-$(printed pid).map" perf.map 2>/dev/null || true
}

# has_own_time NAME...: the experiment gives each the time that the JIT measured.
has_own_time() {
	local name
	for name in "$@"; do
		has_time jit.er "$name" "$(printed "$name")" || return
	done
}

# has_no_time NAME: as absent, for a name that is in no source file.
has_no_time() {
	folded jit.er >stacks
	has_no_stack stacks "(^|;)$1[; ]"
}

has_no_names() {
	has_share jit.er '<Unknown>' '>=85'
}

# after SCRIPT ARGUMENT...: records the JIT after a SCRIPT that has prepared $map.
after() {
	# shellcheck disable=SC2016
	record bash -c 'map=/tmp/perf-$$.map; rm -f $map; '"$1"'; exec tinyjit "$@"' - "${@:2}"
}

@test "code that reuses an address has its own name, by either convention" {
	for convention in map dump; do
		record tinyjit "$convention" first=0 run=0 second=0 run=0 other=1 third=0 run=0
		has_own_time first second third
		has_no_time other
		folded jit.er -name short >stacks
		has_stack stacks '^_start;.*;main;(obey;)?run;second '
	done
	contains "$(mx display -objects jit.er)" '[Dynamic code]'
	# These are the program's own.
	[[ -s perf.map && -s jit-$(printed pid).dump ]]
}

@test "a jitdump that is written only at the exit still gives exact lifetimes" {
	record tinyjit dump hold run=0 first=0 run=0 second=0 run=0
	has_own_time first second
	has_time jit.er '<Unknown>' "$(printed unnamed)"
}

@test "moved code keeps its name, and its old place loses it" {
	record tinyjit dump mover=0 move=1 run=1 run=0
	has_own_time mover
	has_time jit.er '<Unknown>' "$(printed unnamed)"
}

@test "a perf map that is written only at the exit names what it can tell apart" {
	record tinyjit map hold late=0 run=0 first=1 run=1 second=1 run=1
	has_own_time late
	has_time jit.er '<Unknown>' "$(printed first) + $(printed second)"
}

@test "damage costs no more than it must, and is stated" {
	record tinyjit map raw=$'\r\n\nnonsense\n12 zz name\n' good=0 run=0 raw='1000 10 unfinished'
	has_own_time good
	contains "$output" "were passed over: 2"
	record tinyjit dump good=0 run=0 raw=$'\1\1\1\1\377\377\377\377 a record that never ends'
	has_own_time good
}

@test "the map of an earlier process with that pid is not believed" {
	# Without randomization both runs have the same addresses.
	record setarch -R tinyjit map stale=0 stale=1
	# shellcheck disable=SC2016
	record setarch -R bash -c 'cp perf.map /tmp/perf-$$.map; touch -d -1min /tmp/perf-$$.map
		exec tinyjit run=0 map fresh=1 run=1'
	[[ $(sed -n 2p perf.map) == "$(sed -n '3s/fresh/stale/p' perf.map)" ]]
	has_own_time fresh
	has_no_time stale
}

# shellcheck disable=SC2016
@test "a link or a FIFO in the map's place is left alone" {
	after 'touch real; ln -s "$PWD/real" "$map"' map linked=0 run=0
	contains "$output" "is ignored: it is not a plain file"
	has_no_names
	after 'mkfifo "$map"' run=0
	contains "$output" "is ignored: it is not a plain file"
}

# shellcheck disable=SC2016
@test "another user's map is ignored" {
	needs_root
	after 'touch "$map"; chown 65534 "$map"' run=0
	contains "$output" "is ignored: it is not a plain file of the program's user"
}

@test "the pid and /tmp are those of the program's namespaces" {
	needs_root
	unshare --pid --mount --fork true || skip "no namespaces here"
	mkdir private
	cp "$BATS_FILE_TMPDIR/tinyjit" private
	for convention in map dump; do
		run -0 mx collect -q -p 0.2 -O jit unshare --pid --mount --fork sh -c \
			"mount --bind private /tmp && cd /tmp && exec ./tinyjit $convention inside=0 run=0"
		has_own_time inside
	done
	[[ -s private/perf-1.map && -s private/jit-1.dump ]]
}

@test "an attach reads what was written before it and after" {
	for convention in map dump; do
		rm -f go end log
		tinyjit "$convention" dead=0 old=0 await=go run=0 new=1 run=1 await=end >out &
		pid=$!
		started "$pid"
		eventually grep -qs old "/tmp/perf-$pid.map" "jit-$pid.dump"
		mx collect -p 0.2 -O jit -P "$pid" 2>log &
		recorded_pid log
		mx resume "$!"
		touch go
		eventually grep -q new out
		mx pause "$!"
		touch end
		wait "$!"
		rm -f "/tmp/perf-$pid.map"
		output=$(<out)
		has_own_time old new
		has_no_time dead
	done
}

@test "names survive the death of mx" {
	mx collect -p 0.2 -O jit tinyjit dump early=0 run=0 await=go >out 2>log &
	started "$!" "$(recorded_pid log)"
	has_samples() { holds "$(inclusive jit.er early) > 0.04" 2>/dev/null; }
	eventually has_samples
	kill -KILL "$!"
	has_samples
}

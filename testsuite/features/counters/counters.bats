#!/usr/bin/env bats
# mx collect -h.

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" && compile events.c
	export EVENTS=$PWD/events
}

# counted EVENT FUNCTION
counted() {
	metric h.er "i.$1" "$2" -metrics "i.$1"
}

has_faults() {
	within 5 "$(counted page_faults in_main)" 20000
	within 5 "$(counted page_faults in_thread)" 10000
	within 5 "$(counted page_faults in_child)" 16000
	within 1 "$(counted page_faults '<Total>')" "$(printed faults)"
}

has_hardware() {
	perf stat -x, -e instructions true 2>&1 | grep -q '^[1-9]'
}

# encoded PMU EVENTS
encoded() {
	LIBPFM_FORCE_PMU=$1 mx collect -n -h "$2" true 2>&1 | grep counters: |
		grep -Eo '[a-z0-9_]+ \(type 4, config 0x[0-9a-f]+' | awk '{ print $1 "=" $NF }' | xargs
}

@test "page faults and context switches come out under the right functions, beside the clock" {
	needs_root
	run -0 mx collect -q -O h -h page-faults,,context-switches,5 "$EVENTS"
	has_faults
	within 5 "$(counted context_switches napping)" "$(printed napping)"
	holds "$(total h.er) > 0"
}

@test "an ordinary user gets page faults, and is told what takes more" {
	become_user
	cp "$EVENTS" .
	run -0 as_user mx collect -q -O h -p off -h page-faults ./events
	has_faults
	run -125 confined mx collect -h page-faults true
	contains "$output" "-h needs perf_event_open"
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "this user may count in the kernel"
	contains "$(mx display -header h.er)" "only in user mode"
	run -125 as_user mx collect -h context-switches true
	contains "$output" "it happens in the kernel"
	contains "$output" "what works here is"
}

@test "what no sample saw is <Unsampled>" {
	run -0 mx collect -q -O h -h faults,1000000 "$EVENTS"
	within 1 "$(counted faults '<Unsampled>')" "$(printed faults)"
}

# This tracepoint adds nanoseconds by the million, and so overflows too often at once.
@test "a throttled event keeps its total, and mx warns" {
	needs_root
	compile runtime.c
	with_tracepoints() {
		unshare --mount sh -c 'mount -t debugfs none /sys/kernel/debug && exec "$@"' - "$@"
	}
	with_tracepoints mx collect -n -h sched:sched_stat_runtime true || skip "there are no tracepoints"
	id=$(with_tracepoints cat /sys/kernel/debug/tracing/events/sched/sched_stat_runtime/id)
	run -0 with_tracepoints mx collect -q -O h -h sched:sched_stat_runtime,1000 ./runtime "$id"
	contains "$output" "the kernel throttled sched:sched_stat_runtime"
	# mx also counts the program's start and exit.
	recorded=$(counted sched_sched_stat_runtime '<Total>')
	holds "$recorded >= $(printed runtime)"
	within 5 "$recorded" "$(printed runtime)"
}

@test "gprofng's syntax is understood, and mistakes are named" {
	run -0 mx collect -n -h cycles,hi,insts~system=0,lo -h DCM,,page-faults,7 -h cycles,12345 true
	contains "$output" "insts_system_0 (type 0, config 0x1) every 30000171, dcm (type 3, config 0x10000) every 20011, page_faults (type 1, config 0x2) every 7, cycles (type 0, config 0x0) every 12345"
	run -125 mx collect -h cycles,nonsense true
	contains "$output" "nonsense: event not found"
	for bad in page-faults,0 page-faults,-1 page-faults,5x cycles,1 task-clock,10 ',' ''; do
		run -125 mx collect -h "$bad" true
		contains "$output" "-h '$bad'"
	done
	run -0 mx collect -h
	contains "$output" page-faults
}

# The numbers are the vendors' event and mask, as in perf's tables.
@test "Intel's and AMD's events are encoded" {
	[[ $(encoded skl topdown) == "slots=0x3c slots_frontend=0x19c slots_issued=0x10e slots_recovery=0x10d slots_retired=0x2c2" ]]
	[[ $(encoded hsw topdown) == "slots=0x3c slots_frontend=0x19c slots_issued=0x10e slots_recovery=0x100030d slots_retired=0x2c2" ]]
	for pmu in icx spr; do
		[[ $(encoded $pmu topdown) == "slots=0x1a4 slots_frontend=0x19c slots_backend=0x2a4 slots_retired=0x2c2" ]]
	done
	[[ $(encoded amd64_fam19h_zen4 topdown) == "slots=0x76 slots_frontend=0x1000001a0 slots_backend=0x100001ea0 slots_issued=0x7aa slots_retired=0xc1" ]]
	[[ $(encoded skl MEM_LOAD_RETIRED.L3_MISS) == mem_load_retired_l3_miss=0x20d1 ]]
	[[ $(encoded amd64_fam17h_zen2 RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED) == *=0xc3 ]]
	LIBPFM_FORCE_PMU=amd64_fam17h_zen2 run -125 mx collect -n -h topdown true
	contains "$output" "top-down events for"
}

@test "without hardware counters mx says so, and what works" {
	! has_hardware || skip "this machine has hardware counters"
	run -125 mx collect -h cycles touch ran
	contains "$output" "no hardware counters"
	contains "$output" "what works here is page-faults"
	[[ ! -e ran ]]
	contains "$(mx collect -h)" "No hardware events"
	run -0 mx collect -q -O h -h auto true
	contains "$output" "no hardware counters"
	holds "$(counted page_faults '<Total>') > 0"
}

@test "hardware events agree with perf stat, also when they take turns" {
	has_hardware || skip "perf stat -e instructions true counts nothing here"
	local work=(awk 'BEGIN { for (i = 0; i < 2e7; i++) sum += i }') truth
	truth=$(perf stat -x, -e instructions:u "${work[@]}" 2>&1 | cut -d, -f1)
	mx collect -q -O h -h instructions:u "${work[@]}"
	within 2 "$(counted instructions_u '<Total>')" "$truth"
	mx collect -q -O h -h instructions:u -h auto "${work[@]}"
	within 10 "$(counted instructions_u '<Total>')" "$truth"
	holds "$(metric h.er e.IPC '<Total>') > 0.1"
}

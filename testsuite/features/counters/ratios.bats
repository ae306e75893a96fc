#!/usr/bin/env bats
# The metrics that follow from counters.

load ../../helpers

# with EXPERIMENT EVENT=COUNT...
with() {
	local pair
	for pair in "${@:2}"; do
		printf 'event %s %s count\nsample 1 %s 0 main work\n' "${pair%=*}" "${pair%=*}" "${pair#*=}"
	done | cat <(printf 'process 1 p\nthread 1 0 t\n') - <(echo end 10) |
		"$BUILD/testsuite/tools/synthesize" "$1"
}

# shown EXPERIMENT METRIC...: their values in the default columns.
shown() {
	mx display -printmode json -functions "$1" |
		jq -r '.rows[] | select(.name == "work") | [.["e." + $ARGS.positional[]]] | join(" ")' \
			--args "${@:2}"
}

@test "ratios appear with their events, under any of those events' names" {
	with a.er cycles=300 insts=600 branches=50 br_msp=5 dtlb_loads=400 dtlb_load_misses=1 cache_misses=3
	[[ $(shown a.er CPI IPC branch_miss_rate dtlb_miss_rate) == "0.5 2 10 0.25" ]]
	run -1 mx display -metrics cache_miss_rate a.er
	[[ $(metric a.er i.CPI main -metrics i.cpi) == 0.5 ]]
}

@test "top-down follows each family's formulas" {
	local level=(retiring frontend_bound bad_speculation backend_bound)
	with skylake.er slots=1000 slots_retired=400 slots_frontend=200 slots_issued=450 slots_recovery=40
	with icelake.er slots=1000 slots_retired=400 slots_frontend=200 slots_backend=330
	with zen.er slots=1000 slots_retired=400 slots_frontend=200 slots_issued=450 slots_backend=250
	[[ $(shown skylake.er "${level[@]}") == "40 20 9 31" ]]
	[[ $(shown icelake.er "${level[@]}") == "40 20 7 33" ]]
	[[ $(shown zen.er "${level[@]}") == "40 20 5 25" ]]
	lacks "$(mx display -functions zen.er)" slots_
}

@test "ratios follow the experiments that are open, and the user's own definition stays" {
	with a.er cycles=300 instructions=600
	with b.er cycles=300 insts=100
	run -0 mx display -metric_define IPC 'cycles + 1' -open_exp b.er -printmode json -metrics e.cpi:e.ipc -functions a.er
	[[ $(jq -r '.rows[0] | [.["e.CPI"], .["e.IPC"]] | join(" ")' <<<"$output") == "3 301" ]]
}

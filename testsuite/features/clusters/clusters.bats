#!/usr/bin/env bats
# The experiments of a parallel job, as one.

load ../../helpers
load ../display/common

# rank NUMBER HOST START_MS WORK_MS: works at its start, and then waits in MPI until 3000 ms.
rank() {
	synthesize "$1.er" <<-END
		process 1 solver
		thread 1 0 solver
		sample 100 100 0 main equal
		sample 200 $4 0 main unequal
		sample $((3000 - $3)) $((1000 - $4)) 0 main libmpi.so.40@PMPI_Barrier libopen-pal.so@poll
		raw log mark 500000000 half
		end $((3000 - $3))
	END
	jq ".rank = $1 | .host.name = \"$2\" | .clocks.realtime_ns = ($3 + 1000) * 1e6" \
		"$1.er/experiment.json" >manifest
	mv manifest "$1.er/experiment.json"
}

job() {
	rank 0 east 1000 200
	rank 1 east 0 300
	rank 10 west 2000 1000
}

# rows FIELDS DISPLAY ARGUMENTS...: of the report's functions, if it has them apart.
rows() {
	mx display -printmode json "${@:2}" | jq -c "[(.functions // .rows)[] | $1]"
}

@test "imbalance sets MPI's time apart, and finds the rank and the function" {
	job
	run -0 mx display -imbalance ./*.er
	contains "$output" "Rank 10 does 1.83 times the mean work"
	run -0 mx display -printmode json -imbalance ./*.er
	[[ $(jq -c '[.rows[] | [.name, .total, .mpi, .work]]' <<<"$output") == \
		'[["Rank 10",1.1,0,1.1],["Rank 1",1.1,0.7,0.4],["Rank 0",1.1,0.8,0.3]]' ]]
	[[ $(rows '[.name, .least, .mean, .most, .excess]' -imbalance ./*.er) == \
		'[["unequal",0.2,0.5,1,0.5],["equal",0.1,0.1,0.1,0]]' ]]
	[[ $(rows 'select(.name == "main") | [.least, .most, .most_in]' -sort i.totalcpu -imbalance ./*.er) == \
		'[[0.3,1.1,"Rank 10"]]' ]]
	[[ $(rows '[.name, .most_in, .most]' -limit 1 -imbalance host ./*.er) == '[["unequal","west",1]]' ]]
	run -1 mx display -imbalance colour ./*.er
	contains "$output" "rank"
}

@test "an idle rank counts, and one that is not selected does not" {
	job
	[[ $(rows '[.least, .mean]' -time_select 0s-0.5s -limit 1 -imbalance ./*.er) == '[[0,0.1]]' ]]
	[[ $(rows '[.least, .mean]' -filters 'RANK < 10' -limit 1 -imbalance ./*.er) == '[[0.2,0.25]]' ]]
}

@test "ranks and hosts are keys of group" {
	job
	[[ $(rows .name -sort name -group host/rank ./*.er) == '["<Total>","east","Rank 0","Rank 1","west","Rank 10"]' ]]
}

@test "a job's ranks share one time axis, also merged and packed" {
	job
	mx merge -q -o merged 0.er 1.er 10.er
	zip -qr 0.zip 0.er
	zip -qr merged.zip merged.er
	for names in "0.er 1.er 10.er" merged.{er,zip} "0.zip 1.er 10.er"; do
		# shellcheck disable=SC2086
		[[ $(rows '[.second, .["e.totalcpu"]]' -sort name -seconds $names) == \
			'[[null,3.3],[0,0.4],[1,0.3],[2,1.1],[3,1.5]]' ]]
	done
	[[ $(rows '.["e.totalcpu"]' -time_select 1s-2s -limit 1 -functions 0.er 1.er 10.er) == '[0.3]' ]]
	[[ $(rows '.marks[]' -header 0.er 1.er) == '["1.500 s half","0.500 s half"]' ]]
	contains "$(mx display -header 0.er 1.er)" "starts at 1.000 s"
}

@test "other experiments count from their own starts, unless align is on" {
	job
	first_second() {
		rows '.["e.totalcpu"]' "${@:3}" -time_select 0s-1s -limit 1 -functions "$1" "$2"
	}
	[[ $(first_second 0.er 1.er -align off) == '[0.7]' ]]
	jq 'del(.rank)' 0.er/experiment.json >manifest
	mv manifest 0.er/experiment.json
	[[ $(first_second 0.er 1.er) == '[0.7]' && $(first_second 0.er 1.er -align on) == '[0.4]' ]]
	for start in 9e9 9e15; do
		jq ".clocks.realtime_ns = $start" 10.er/experiment.json >manifest
		mv manifest 10.er/experiment.json
		[[ $(total 10.er -time_select 0s-0.9s 1.er) == 1.5 ]]
	done
	run -1 mx display -align on -functions 1.er 10.er
	contains "$output" "more than 30 days"
}

@test "four MPI ranks with unequal work show that imbalance" {
	command -v mpirun >/dev/null || skip "Open MPI is not installed"
	mpicc -O2 -g -fno-ipa-icf -o ranks "$BATS_TEST_DIRNAME/ranks.c"
	HWLOC_COMPONENTS=-gl,-opencl mpirun --allow-run-as-root --oversubscribe -np 4 --mca pml ob1 \
		--mca btl self,vader --mca oob_tcp_if_include lo mx collect -q -p 0.5 -o run.%r.er ./ranks 0.15
	run -0 mx display -printmode json -sort i.totalcpu -imbalance run.{0,1,2,3}.er
	# Their totals have no such order, since they spin at the barrier for as long as they get a CPU.
	[[ $(jq -c '[.rows | sort_by(.work)[].name]' <<<"$output") == '["Rank 0","Rank 1","Rank 2","Rank 3"]' ]]
	has_time run.0.er unequal 0.15
	has_time run.3.er unequal 0.6
	jq -e --argjson least "$(inclusive run.0.er unequal)" --argjson most "$(inclusive run.3.er unequal)" \
		'.functions[] | select(.name == "unequal") | [.most_in, .least, .most] == ["Rank 3", $least, $most]' <<<"$output"
	jq -e '.functions[] | select(.name == "equal") | .excess < 0.02' <<<"$output"
	# They leave the barrier together, which only one time axis can show.
	run -0 mx display -printmode json -filters 'FNAME("equal|unequal") SOME IN STACK' \
		-foreach 50ms 'functions' run.{0,1,2,3}.er
	jq -es 'map([.rows[].name]) | any(index("equal")) and any(index("unequal")) and
		(map(select(index("equal") and index("unequal"))) | length <= 1)' <<<"$output"
}

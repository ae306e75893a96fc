# All the CPU time that profiling at 1 kHz adds, in the program and beside it.
# shellcheck shell=bash disable=SC2154

# added COLUMN: the mean in per cent of the first column, and half of its 95 % interval.
added() {
	awk -v column="$1" '{ share = 100 * $column / $1 - 100; sum += share; squares += share ^ 2 }
		END {
			split("12.7 4.3 3.18 2.78 2.57 2.45 2.36 2.31 2.26", t)
			print sum / NR, (NR > 1 ? (NR > 10 ? 2.2 : t[NR - 1]) * sqrt((squares - sum ^ 2 / NR) / (NR - 1) / NR) : 0)
		}' turns
}

# cost WHAT TARGET PEER PEERS_COMMAND COMMAND [REPORT]: the peer is left out without its command.
cost() {
	local commands=("$5" "mx collect -q -O cost $5${6:+ && $6 cost.er}" ${4:+"$4"}) own peers
	[[ ! ${MX_RELEASED:-} ]] || commands+=("$MX_RELEASED collect -q -O released $5${6:+ && $MX_RELEASED ${6#mx } released.er}")
	for ((run = 0; run < runs; run++)); do
		python3 "$top/scripts/bench.d/take-turns.py" "${commands[@]}"
	done >turns
	read -ra own < <(added 2)
	if [[ $4 ]]; then
		read -ra peers < <(added 3)
		row "$1: mean CPU time added, %" "${own[0]}" "$3" "${peers[0]}" "<= $2"
		row "  give or take" "${own[1]}" "$3" "${peers[1]}"
	else
		row "$1: mean CPU time added, %" "${own[0]}"
		row "  give or take" "${own[1]}"
	fi
	row "  samples lost" "$(header_value cost.er 'Lost samples')"
	[[ ! ${MX_RELEASED:-} ]] || row "  beside the last release" "${own[0]}" released "$(added ${#commands[@]} | cut -d' ' -f1)"
}

agent=
! has_peer asprof || agent=$(async_profiler event=cpu,interval=1ms,file=cost.jfr)

jar xf "$jdk/lib/src.zip" java.base/java/{util,time,text}
find java.base -name '*.java' >sources
# shellcheck disable=SC2016
job='javac -nowarn -Xlint:none -d "$(mktemp -d -p .)" --patch-module java.base=java.base @sources 2>/dev/null'
cost javac 1 async-profiler "${agent:+$job -J$agent}" "$job"

javac -d . "$top/scripts/bench.d/Service.java"
cost 'Warm Java service' 0.5 async-profiler "${agent:+java $agent -cp . Service}" 'java -cp . Service'

cc -O2 -g -pthread -o service "$top/scripts/bench.d/service.c"
# perf would take the SIGCHLD of its program's stop for its end, and record nothing.
by_perf=
! has_peer perf ||
	by_perf='env --block-signal=CHLD perf record -q -e cpu-clock -c 1000000 --call-graph dwarf -o cost.perf ./service &&
		perf report -i cost.perf --stdio >cost.report && grep -q "^# Samples: [0-9]*K" cost.report'
cost 'Native service, report' 0.5 perf "$by_perf" ./service 'mx display -functions'

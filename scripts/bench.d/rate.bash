# How many samples one walker's recorder takes for each second of its own CPU time, with 100 in a
# round. 64 CPUs at 1 kHz bring 64,000, and 320 in a round.
# shellcheck shell=bash disable=SC2154

# rate WHAT COMMAND...
rate() {
	local program
	for ((run = 0; run < runs; run++)); do
		rm -f rate.all
		measure rate.all mx collect -q -O rate -a off -p 50u --walkers 1 taskset -c 0 "${@:2}"
		program=$(mx display -printmode json -functions rate.er | jq '.rows[0]["i.totalcpu"]')
		echo "$(calculate "$(header_value rate.er Samples) / 1000 / ($(median rate.all 2) - $program)")" \
			"$(header_value rate.er 'Lost samples')"
	done >rates
	row "$1: 1,000 samples a CPU second" "$(median rates)" '64 CPUs' 64 '>= 1'
	row "  samples lost" "$(median rates 2)"
}

cc -O2 -g -pthread -o service "$top/scripts/bench.d/service.c"
javac -d . "$top/scripts/bench.d/Service.java"
rate 'Native service' ./service
rate 'Java service' java -XX:+UseG1GC -cp . Service

# How many samples the recorder takes for each second of its CPU time, in rounds as full as those of
# a large machine. 64 CPUs at 1 kHz bring 64,000.
# shellcheck shell=bash disable=SC2154

# rate WHAT COMMAND...
rate() {
	local samples program
	rm -f rate.all
	measure rate.all mx collect -q -O rate -a off -p 50u --walkers 1 taskset -c 0 "${@:2}"
	samples=$(mx display -header rate.er | awk '$1 == "Samples:" { print $2 }')
	program=$(mx display -printmode json -functions rate.er | jq '.rows[0]["i.totalcpu"]')
	row "$1: thousand samples a second" "$(calculate "$samples / 1000 / ($(median rate.all 2) - $program)")" \
		'64 CPUs' 64 '>= 1'
}

cc -O2 -g -pthread -o service "$top/scripts/bench.d/service.c"
javac -d . "$top/scripts/bench.d/Service.java"
rate 'One walker, native service' ./service
rate 'One walker, Java service' java -cp . Service

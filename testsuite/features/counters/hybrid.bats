#!/usr/bin/env bats
# mx collect -h where cores are of two kinds. hybrid.c and a sysfs of the test's own play the machine.

load ../../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" && compile events.c && compile hybrid.c -shared -fPIC -ldl
}

# record EVENT: runs the same program on a large core and on a small one, and sets their faults.
record() {
	local cpus
	needs_plain_build "no other library can be preloaded"
	unshare --map-root-user --mount true || skip "namespaces are not allowed"
	mapfile -t cpus < <(lscpu --online --parse=cpu | while read -r cpu; do
		taskset -c "$cpu" echo "$cpu" 2>/dev/null || true
	done)
	((${#cpus[@]} > 1)) || skip "needs two CPUs"
	export SMALL_CPU=${cpus[1]}
	mkdir -p devices/cpu_{core,atom}
	echo 4 >devices/cpu_core/type
	echo "0-$((SMALL_CPU - 1)),$((SMALL_CPU + 1))-9999" >devices/cpu_core/cpus
	echo 1000 >devices/cpu_atom/type
	echo "$SMALL_CPU" >devices/cpu_atom/cpus
	cp "$BATS_FILE_TMPDIR"/{events,hybrid} .
	# shellcheck disable=SC2016
	run -0 unshare --map-root-user --mount \
		sh -c 'mount --bind devices /sys/bus/event_source/devices && exec "$@"' - \
		env LD_PRELOAD=./hybrid mx collect -q -O h -h "$1,101" env -u LD_PRELOAD \
		sh -c "taskset -c ${cpus[0]} ./events >large; taskset -c $SMALL_CPU ./events >small"
	LARGE=$(awk '/^faults/ { print $2 }' large)
	SMALL=$(awk '/^faults/ { print $2 }' small)
}

# counted EVENT FUNCTION
counted() {
	metric h.er "i.$1" "$2" -metrics "i.$1"
}

@test "a generic event is counted on both kinds of core" {
	record instructions
	lacks "$output" counted
	within 2 "$(counted instructions '<Total>')" "$LARGE + $SMALL"
	within 5 "$(counted instructions in_main)" 40000
}

@test "an event that one kind lacks is counted on the other, unscaled and with a warning" {
	for event in r1c2 branches; do
		record $event
		contains "$output" "$event is not counted on CPUs $SMALL_CPU (cpu_atom)"
		within 2 "$(counted $event '<Total>')" "$LARGE"
		within 5 "$(counted $event in_main)" 20000
	done
}

@test "each kind is scaled by its own turns" {
	export SMALL_CPU_TURNS=1
	record instructions
	within 2 "$(counted instructions '<Total>')" "$LARGE + 2 * $SMALL"
	contains "$(mx display -header h.er)" "50 % of the time on CPUs $SMALL_CPU (cpu_atom)"
}

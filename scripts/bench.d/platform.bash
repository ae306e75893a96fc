# What `mx platform` costs beside sadc, which records the same resources at the same time.
# shellcheck shell=bash disable=SC2154

platform_readings=${MX_BENCH_READINGS:-60}
PATH=$PATH:/usr/lib/sysstat:/usr/lib64/sa:/usr/lib/sa

# cpu_milliseconds PID
cpu_milliseconds() {
	awk '{ print $1 / 1e6 }' "/proc/$1/schedstat"
}

if has_peer sadc; then
	mkdir state
	sadc -S DISK,POWER 1 $((platform_readings + 5)) platform.sa &
	sadc_pid=$!
	recorder=$(XDG_STATE_HOME=$work/state mx platform start -o platform 2>&1 |
		sed -En 's/.* as process ([0-9]+);.*/\1/p')
	sleep "$platform_readings.5"
	recorder_cpu=$(cpu_milliseconds "$recorder") sadc_cpu=$(cpu_milliseconds $sadc_pid)
	kill $sadc_pid
	XDG_STATE_HOME=$work/state mx platform stop -q
	wait $sadc_pid || true
	row "platform: CPU ms for $platform_readings s, with the start" "$recorder_cpu" sadc "$sadc_cpu" '<= 1'
	row "platform: kB for $platform_readings s, in all files" \
		"$(calculate "$(find platform.er -type f -exec cat {} + | wc -c) / 1000")" \
		sadc "$(calculate "$(wc -c <platform.sa) / 1000")" '<= 0.2'
fi
"$top/scripts/build" testsuite/tools/synthesize-platform
printf 'machine 72 2\nbusy 46800\n' | "${MX_BUILD:-$top/build}/testsuite/tools/synthesize-platform" half-day.er
row "platform: MB for 13 hours of 72 CPUs" "$(calculate "$(du -sb half-day.er | cut -f 1) / 1e6")" limit 25 '< 1'

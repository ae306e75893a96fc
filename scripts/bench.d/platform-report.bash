# The report on 13 hours of a machine with 72 CPUs, beside sar's on as many readings.
# shellcheck shell=bash disable=SC2154

"$top/scripts/build" testsuite/tools/synthesize-platform
seconds=${MX_BENCH_PLATFORM_SECONDS:-46800}
printf 'machine 72 2\nbusy %d\n' "$seconds" |
	"${MX_BUILD:-$top/build}/testsuite/tools/synthesize-platform" day.er
for ((run = 0; run < runs; run++)); do
	measure report.all mx display -platform day.er
	measure report.cpus mx display -platform cpu day.er
done
if has_peer sar; then
	sar -o second.sa 1 1 >/dev/null
	"$top/scripts/bench.d/enlarge-sa.py" second.sa day.sa 72 "$seconds"
	# Without options sar reports the least that it can: the total of the CPUs.
	for ((run = 0; run < runs; run++)); do
		measure report.sar sar -f day.sa
	done
	measure report.sar-cpus sar -u ALL -P ALL -f day.sa
	rm day.sa output
	row "13 h, 72 CPUs: platform, s" "$(median report.all)" sar "$(median report.sar)" "<= 1"
	row "13 h, 72 CPUs: platform cpu, s" "$(median report.cpus)" "sar -P ALL" \
		"$(median report.sar-cpus)" "<= 1"
else
	row "13 h, 72 CPUs: platform, s" "$(median report.all)"
fi
row "13 h, 72 CPUs: platform, peak MiB" "$(calculate "$(median report.all 3) / 1024")"

# A real program at 1 kHz: javac compiles java.util, java.time and java.text.
# shellcheck shell=bash disable=SC2154

jar xf "$jdk/lib/src.zip" java.base/java/{util,time,text}
find java.base -name '*.java' >sources
compile=(javac -nowarn -Xlint:none -d classes --patch-module java.base=java.base @sources)

# seconds_in FUNCTION: its inclusive time in javac.er.
seconds_in() {
	mx display -printmode json -viewmode machine -functions javac.er |
		jq --arg name "$1" '[.rows[] | select(.name == $name)["i.totalcpu"]] | add // 0'
}

measure javac.mx mx collect -q -O javac "${compile[@]}"
lost=$(sed -En 's/.*warning: ([0-9]+) samples.*/\1/p' output)
total=$(seconds_in '<Total>')
samples=$(calculate "($total - $(seconds_in '<Unsampled>')) * 1000")
complete=$(calculate "100 - 100000 * $(seconds_in '<Truncated-stack>') / $samples")
bytes=$(calculate "$(find javac.er -name archive -prune -o -type f -printf '%s+')0")
row "javac: samples lost" "${lost:-0}"
row "javac: recorder's CPU per sample, us" "$(calculate "($(median javac.mx 2) - $total) * 1e6 / $samples")"
row "javac: recorder's share of its CPU time, %" "$(calculate "100 * $(median javac.mx 2) / $total - 100")" target 3 "<= 1"

if has_peer asprof; then
	measure javac.async "${compile[@]}" "-J$(async_profiler event=cpu,interval=1ms,file=javac.jfr)"
	for ((run = 0; run < runs; run++)); do
		measure report.mx mx display -functions javac.er
		measure report.async jfrconv -o collapsed javac.jfr javac.folded
	done
	async_samples=$(awk '{ sum += $NF } END { print sum }' javac.folded)
	async_complete=$(awk -v all="$async_samples" '/^[^;]*(thread_start|start_thread|clone3?|Main\.main|[tT]hread\.run|_start)[_;\[ ]/ { sum += $NF }
		END { print 100 * sum / all }' javac.folded)
	row "javac: stacks that reach their root, %" "$complete" async-profiler "$async_complete" "99.5 %"
	row "javac: bytes per sample" "$(calculate "$bytes / $samples")" JFR \
		"$(calculate "$(stat -c %s javac.jfr) / $async_samples")" "<= 0.5"
	row "javac: time of the function list, s" "$(median report.mx)" jfrconv "$(median report.async)" "<= 0.2"
	row "javac: memory of the function list, MiB" "$(calculate "$(median report.mx 3) / 1024")" jfrconv \
		"$(calculate "$(median report.async 3) / 1024")" "< 1"

	# Both watch one JVM, since no two runs are compiled alike.
	measure javac.both mx collect -q -O both "${compile[@]}" "-J$(async_profiler event=cpu,interval=997us,file=both.jfr)"
	jfrconv -o collapsed --dot both.jfr both.async >/dev/null
	mx display -viewmode expert -export folded both.mx both.er
	awk -f "$top/scripts/bench.d/agreement.awk" both.async both.mx >agreement
	row "javac: hottest 20 methods, largest z-score" "$(sort -g agreement | awk 'END { print $1 }')"
	[[ ! ${MX_BENCH_VERBOSE:-} ]] || cat agreement
else
	row "javac: stacks that reach their root, %" "$complete"
	row "javac: bytes per sample" "$(calculate "$bytes / $samples")"
fi

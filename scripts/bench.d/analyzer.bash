# The analyzer on an hour of 1,000 threads and on ten, and beside perf report on a real run.
# shellcheck shell=bash disable=SC2154

large_samples=${MX_BENCH_SAMPLES:-10000000}
"$top/scripts/build" testsuite/tools/large
large=$(dirname "$(command -v mx)")/testsuite/tools/large
"$large" --samples "$large_samples" --stacks $((large_samples / 10)) large.er
"$large" --samples $((large_samples / 10)) --stacks $((large_samples / 100)) --seconds 360 tenth.er
# As many samples and functions as one second of the first, for what a page costs by itself.
"$large" --samples $((large_samples / 3600)) --stacks $((large_samples / 200)) --seconds 1 second.er
"$large" --samples $((large_samples * 10)) --stacks $((large_samples / 10)) --seconds 36000 tenfold.er

printf '%s\n' 'time_select 1800s-1801s' functions quit >slice.mx

# What the page asks first, of a server that has just started. Its workers' time counts as its own.
# shellcheck disable=SC2016
ask_server='
	coproc server { exec "$0" serve --port 0 . 2>/dev/null; }
	read -r address <&"${server[0]}"
	for question in about tree names weights tracks; do
		curl -fsS --noproxy "*" -o /dev/null "${address/\/\?//api/$question?}&open=large.er&$1" || failed=1
	done
	kill "$server_PID"
	wait
	exit "${failed:-0}"'

selections=()
for ((i = 0; i < 20; i++)); do
	selections+=(-time_select "${i}s-" -functions)
done
for ((run = 0; run < runs; run++)); do
	measure large.whole mx display -functions large.er
	measure large.tenth mx display -functions tenth.er
	measure large.slice mx display -time_select 1800s-1801s -functions large.er
	measure tenfold.slice mx display -time_select 1800s-1801s -functions tenfold.er
	[[ ! ${MX_RELEASED:-} ]] || measure released.whole "$MX_RELEASED" display -functions large.er
	measure large.seconds mx display -limit 20 -foreach second functions large.er
	measure large.threads mx display -limit 20 -foreach thread functions large.er
	measure large.script mx display -script slice.mx large.er
	measure large.prompt script -qefc 'exec env PAGER=cat mx display large.er' /dev/null <slice.mx
	measure large.served bash -c "$ask_server" mx 'time=1800s-1801s&from=1800000000000&to=1801000000000'
	measure large.picture bash -c "$ask_server" mx 'from=0&to=3600000000000'
	[[ ! ${MX_RELEASED:-} ]] || measure released.picture bash -c "$ask_server" "$MX_RELEASED" 'from=0&to=3600000000000'
	measure large.page mx display html -o slice.html -time_select 1800s-1801s large.er
	measure second.page mx display html -o slice.html second.er
	measure large.once mx display -limit 100 -functions tenth.er
	measure large.again mx display -limit 100 -functions "${selections[@]}" tenth.er
done
measure tenfold.whole mx display -functions tenfold.er
measure large.coarse mx display html -o slice.html large.er
row "Large: million samples a second" "$(calculate "$large_samples / 1e6 / $(median large.whole)")" target 10 '>= 1'
row "  bytes of memory a sample" "$(calculate "$(median large.whole 3) * 1024 / $large_samples")" target 40 '< 1'
row "  -functions, s" "$(median large.whole)" 'a tenth of it' "$(median large.tenth)" '<= 10'
row "  -functions of one second, s" "$(median large.slice)" 'the whole' "$(median large.whole)" '<= 0.1'
for slices in seconds threads; do
	row "  20 functions for each of its $slices, s" "$(median "large.$slices")" 'the whole' "$(median large.whole)" '<= 1'
done
row "  one second of ten times as many, s" "$(median tenfold.slice)" 'of these' "$(median large.slice)" '<= 1.5'
row "  -functions of ten times as many, MB" "$(calculate "$(median tenfold.whole 3) / 1000")" target 1000 '< 1'
row "  a page of all, s" "$(median large.coarse)"
if [[ ${MX_RELEASED:-} ]]; then
	row "  -functions, s" "$(median large.whole)" released "$(median released.whole)" '<= 0.25'
	row "  -functions, MB" "$(calculate "$(median large.whole 3) / 1000")" released \
		"$(calculate "$(median released.whole 3) / 1000")" '<= 0.25'
	row "  first picture of a server, CPU s" "$(median large.picture 2)" released "$(median released.picture 2)" '<= 0.15'
	row "    MB" "$(calculate "$(median large.picture 3) / 1000")" released "$(calculate "$(median released.picture 3) / 1000")"
	for pair in slice:0.05 seconds:1 threads:1; do
		row "  ${pair%:*}, s" "$(median "large.${pair%:*}")" 'released whole' "$(median released.whole)" "<= ${pair#*:}"
	done
fi
for way in script prompt served; do
	row "    $way, CPU s" "$(median "large.$way" 2)" 'command line' "$(median large.slice 2)" '<= 2'
done
row "    page, beyond that of such a second alone, CPU s" "$(calculate "$(median large.page 2) - $(median second.page 2)")" \
	'command line' "$(median large.slice 2)" '<= 2'
row "  a further selection in the tenth, ms" \
	"$(calculate "($(median large.again) - $(median large.once)) * 1000 / 20")" target 100 '< 1'

if has_peer perf; then
	# Both record one run, at the same rate. The work is mx's own, which is C with debug information.
	perf record -q -e cpu-clock -F 1000 --call-graph dwarf -o both.perf -- mx collect -q -O both \
		mx display -limit 20 -phases -foreach thread lines large.er >/dev/null
	for ((run = 0; run < (runs + 1) / 2; run++)); do
		measure dwarf.mx mx display -functions both.er
		measure dwarf.perf perf report -i both.perf --stdio
		measure dwarf.least perf report -i both.perf --stdio --no-inline -g none --sort symbol
	done
	row "Real run: the function list, s" "$(median dwarf.mx)" 'perf report' "$(median dwarf.perf)" '<= 0.03'
	row "  beside perf without graphs or inlining" "$(median dwarf.mx)" 'perf report' "$(median dwarf.least)"
fi
rm -rf slice.html large.er tenth.er tenfold.er second.er both.er both.perf

# What a span costs the program, recorded and not.
# shellcheck shell=bash disable=SC2154

sources=$top/scripts/bench.d/spans
cc -O2 -I"$top/collect/api" -o cost "$sources/cost.c"
javac -d . "$sources/Cost.java" "$top/collect/api/java/mx/Mx.java"
cp "$sources/cost.py" "$top/collect/api/python/mxapi.py" .
for command in ./cost 'java Cost' 'python3 cost.py'; do
	read -ra words <<<"$command"
	"${words[@]}" >span.alone
	mx collect -q -O spans "${words[@]}" >span.recorded
	row "a span in $command, ns" "$(median span.recorded)" target 200 '< 1'
	row "  without mx, ns" "$(median span.alone)"
done

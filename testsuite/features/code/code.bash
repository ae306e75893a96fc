# Experiments whose frames are at chosen instructions and lines.
# shellcheck shell=bash

# assemble [SED PROGRAM]: makes ./walk.so, and beside it the source that its lines refer to.
assemble() {
	printf '%s\n' '/* walk */' 'int walk(int depth)' '{' $'\tif (depth)' $'\t\twalk(depth - 1);' \
		$'\t/* the end */' $'\treturn leaf() + puts("<b>");' '}' 'int leaf(void) { return 0; }' >walk.c
	touch -d @0 walk.c
	sed "${1:-}" "$BATS_TEST_DIRNAME/walk.s" >walk.s
	cc -shared -nostdlib -Wa,--gdwarf-5,-L -Wl,--build-id,--discard-none -o walk.so walk.s
}

# chain TIME_MS WEIGHT_MS FRAME...: describes a sample. A FRAME is "TYPE OWNER OFFSET SCOPE".
chain() {
	local frame back=$((${RECORD:=0} + 1))
	for frame in "${@:3}"; do
		echo "raw stacks frame $((++RECORD)) $frame"
		echo "raw stacks stack $RECORD $back $RECORD"
		back=1
	done
	echo "raw samples sample $(($1 * 1000000)) $RECORD $(($2 * 1000000)) 0 0"
}

# sampled NAME: standard input has lines "TIME_MS WEIGHT_MS LABEL...", of walk.so and root first.
sampled() {
	local time weight labels label frames symbols
	symbols=$(nm walk.so)
	{
		echo 'process 1 walk'
		echo 'thread 1 0 main'
		echo "raw loadmap object 1 $PWD/walk.so $(readelf -n walk.so | awk '/Build ID/ { print $3 }')"
		while read -r time weight labels; do
			frames=()
			for label in $labels; do
				frames+=("1 1 $((16#$(awk -v name=".L$label" '$3 == name { print $1 }' <<<"$symbols"))) 0")
			done
			chain "$time" "$weight" "${frames[@]}"
		done
		echo 'end 3000'
	} | synthesize "$1"
}

# Weights are powers of two, so a value tells which samples it counts.
walk_experiment() {
	sampled "${1:-a.er}" <<-'END'
		100 1 test
		200 2 in_recursion in_recursion test
		300 4 in_recursion recursion
		1400 8 in_recursion in_recursion in_call leaf
		1500 16 in_call leaf
		1600 32 in_recursion cold
	END
}

# table ARGUMENTS...: "EXCLUSIVE_MS INCLUSIVE_MS NAME" for each row with a value.
table() {
	mx display -printmode json "$@" | jq -r '.rows[] | select(.["i.totalcpu"] > 0) |
		"\(.["e.totalcpu"] * 1000 | round) \(.["i.totalcpu"] * 1000 | round) \(.name)"' | tr -s ' '
}

# tabulates ARGUMENTS...: that table is standard input.
tabulates() {
	diff -u - <(table "$@")
}

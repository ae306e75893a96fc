#!/usr/bin/env bats
# Experiments of every released format version open whole. Each is a recording of tiny.c, a mark and
# MxV, with only the first left in its archive.

load ../../helpers

rows() {
	mx display -printmode json "$1" "$experiment" 2>/dev/null | jq "${2:-.rows | length}"
}

@test "version 1" {
	experiment=$TOP/testsuite/fixtures/version-1.er
	for mode in user expert machine; do
		[[ $(total "$experiment" -viewmode "$mode") == 0.312414999 ]]
	done
	[[ $(inclusive "$experiment" inlined) == 0.042 ]]
	[[ $(inclusive "$experiment" MxV.oneCell) == 0.019 ]]
	[[ $(rows -threads) == 24 && $(rows -compilations) == 172 ]]
	[[ $(rows -gcevents '.rows[0].duration') == 0.018877635 ]]
	[[ $(rows -marks '.rows[0].cpu') == 0.263558448 ]]
	run -0 mx display -header "$experiment"
	contains "$output" "format version 1"
	contains "$output" "status 3"
}

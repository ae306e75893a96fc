#!/usr/bin/env bats
# A single file of more samples than a browser bears holds their sums.

load ../../helpers
load viewer

# page_of LARGE'S OPTIONS...: sets $step from what mx says.
page_of() {
	"$BUILD/testsuite/tools/large" --functions 12 --seconds 101 --burst 500 "$@" a.er
	run -0 mx display html -o a.html a.er
	[[ $output =~ selects\ time\ in\ steps\ of\ ([0-9.]+)\ s ]] || fail "$output"
	step=${BASH_REMATCH[1]}
}

@test "a page of too many samples has coarser time, says so, and has mx display's numbers" {
	page_of --samples 5100000 --threads 4 --stacks 30
	lacks "$output" 'no threads'
	drive coarse.js a.er a.html "$step" yes
}

@test "if its threads' sums are still too many, it has those of all threads" {
	page_of --samples 6200000 --threads 500 --stacks 40000
	contains "$output" 'no threads'
	drive coarse.js a.er a.html "$step" no
}

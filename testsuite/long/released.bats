#!/usr/bin/env bats
# What the last release recorded gives the reports that it gave. MX_RELEASED names its mx, which is
# otherwise built from this repository's history.

load ../helpers

# shellcheck disable=SC2034 # bats reads it
BATS_TEST_TIMEOUT=900
RELEASE=1e8b835

@test "every report on C, Java and Python has the release's JSON, but for what has been corrected" {
	if [[ ! ${MX_RELEASED:-} ]]; then
		git -C "$TOP" cat-file -e "$RELEASE" || skip "there is no history to build the release from"
		git -C "$TOP" archive --prefix=release/ "$RELEASE" | tar -x
		MX_BUILD=$PWD/release/build release/scripts/build
		MX_RELEASED=$PWD/release/build/mx
	fi
	"$BATS_TEST_DIRNAME/released/record" "$MX_RELEASED"
	run -0 python3 -B "$BATS_TEST_DIRNAME/released/compare.py" "$MX_RELEASED" "$BUILD/mx"
	echo "# $output" >&3
	holds "${output%% *} > 2000"
}

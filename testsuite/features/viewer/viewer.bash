# For tests of the viewer: `load ../viewer/viewer`.
# shellcheck shell=bash

# shellcheck source=testsuite/features/exports/viewers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../exports/viewers.bash"

# drive SCRIPT [ARGUMENT...]: runs a script beside the test, which uses browser.js.
drive() {
	needs node chromium
	needs_package playwright-core
	NODE_PATH=$VIEWERS timeout 300 node "$BATS_TEST_DIRNAME/$1" "${@:2}"
}

# unpacked PAGE: all of its answers.
unpacked() {
	sed -n '/id="answers"/,/^]/s/^ "\(.*\)",\?$/\1/p' "$1" | python3 -c '
import base64, sys, zlib
for line in sys.stdin:
	print(zlib.decompress(base64.b64decode(line)).decode())'
}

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

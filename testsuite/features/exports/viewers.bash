# The programs that read exports. scripts/install-viewers installs those from npm.
# shellcheck shell=bash

VIEWERS=$("$TOP/scripts/install-viewers" --where)

# needs PROGRAM...
needs() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "needs $program"
	done
}

# needs_package NAME
needs_package() {
	[[ -d $VIEWERS/$1 ]] || skip "needs npm's $1: run scripts/install-viewers"
}

# browse URL: prints the document as its scripts leave it.
browse() {
	local options=(--headless --no-first-run --disable-background-networking --disable-quic
		--disable-component-update --disable-sync --enable-unsafe-swiftshader
		--user-data-dir="$PWD/browser" --window-size='1200,800' --virtual-time-budget=10000)
	((EUID != 0)) || options+=(--no-sandbox)
	chromium "${options[@]}" --dump-dom "$1" 2>/dev/null
}

# shown_by_mx ARGUMENTS...: "EXCLUSIVE INCLUSIVE NAME" for each function, in ms and sorted.
shown_by_mx() {
	mx display -printmode json "${@:1:$#-1}" -functions "${@: -1}" | jq -r '.rows[1:][] |
		"\(.["e.totalcpu"] * 1000 | round) \(.["i.totalcpu"] * 1000 | round) \(.name)"' | sort
}

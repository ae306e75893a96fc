#!/usr/bin/env bats
# Node and npm here are stand-ins.

load ../../helpers

# stand_ins NODE-VERSION
stand_ins() {
	printf '#!/bin/sh\necho v%s\n' "$1" | install -D /dev/stdin bin/node
	install -D /dev/stdin bin/npm <<-'END'
		#!/usr/bin/env bash
		echo "$*" >>log
		for package in "${@: -3}"; do
			echo "\"version\": \"${package##*@}\"" |
				install -D /dev/stdin "$3/node_modules/${package%@*}/package.json"
		done
	END
	export PATH=$PWD/bin:$PATH MX_JDK_CACHE=$PWD/cache
}

@test "the packages are installed once, and again when a version differs" {
	stand_ins 20.1.0
	"$TOP/scripts/install-viewers"
	"$TOP/scripts/install-viewers"
	[[ $(wc -l <log) == 1 ]]
	echo '"version": "0.1.0"' >"$("$TOP/scripts/install-viewers" --where)/speedscope/package.json"
	"$TOP/scripts/install-viewers"
	[[ $(wc -l <log) == 2 ]]
}

@test "Node 18 gets a Playwright that runs on it, and an older one a note" {
	stand_ins 16.1.0
	run -0 "$TOP/scripts/install-viewers"
	contains "$output" "Node 18 or later"
	[[ ! -e log ]]
	stand_ins 18.20.4
	"$TOP/scripts/install-viewers"
	contains "$(<log)" playwright-core@1.60.
}

@test "an ordinary user gets them in a cache of their own" {
	become_user
	stand_ins 20.1.0
	cp "$TOP/scripts/install-viewers" .
	as_user env -u MX_JDK_CACHE -u XDG_CACHE_HOME HOME="$PWD" ./install-viewers
	[[ -d .cache/mx/viewers/node_modules/playwright-core ]]
}

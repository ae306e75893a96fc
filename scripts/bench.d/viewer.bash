# The viewer: javac's page beside speedscope, and selecting among a million samples.
# shellcheck shell=bash disable=SC2154

viewers=$("$top/scripts/install-viewers" --where)

# in_browser draw|select PAGE: the median in milliseconds.
in_browser() {
	NODE_PATH=$viewers node "$top/scripts/bench.d/viewer.js" "$1" "$runs" "$2" >viewer.times
	median viewer.times
}

if [[ ! -d javac.er ]]; then
	jar xf "$jdk/lib/src.zip" java.base/java/{util,time,text}
	find java.base -name '*.java' >sources
	mx collect -q -O javac javac -nowarn -Xlint:none -d classes --patch-module java.base=java.base @sources >/dev/null 2>&1
fi
for ((run = 0; run < runs; run++)); do
	[[ ! ${MX_RELEASED:-} ]] || measure page.released "$MX_RELEASED" display html -o javac.html javac.er
	measure page.own mx display html -o javac.html javac.er
done
[[ ! ${MX_RELEASED:-} ]] ||
	row "viewer: writing javac's page, s" "$(median page.own)" released "$(median page.released)" "<= 0.2"
row "viewer: javac's page, MB" "$(calculate "$(stat -c %s javac.html) / 1e6")" limit 3 "< 1"

if has_peer chromium && has_peer node && has_peer "$viewers/.bin/speedscope"; then
	mx display -export speedscope javac.json javac.er
	echo "speedscope.loadFileFromBase64('javac.json', '$(base64 -w0 javac.json)')" >javac.js
	row "viewer: first flame graph of javac, ms" "$(in_browser draw 'javac.html#view=flame')" speedscope \
		"$(in_browser draw "$viewers/speedscope/dist/release/index.html#localProfilePath=$PWD/javac.js&view=left-heavy")" "<= 1"

	"$top/scripts/build" check-programs >/dev/null
	"${MX_BUILD:-$top/build}/testsuite/tools/large" --samples 1000000 --threads 100 --stacks 100000 --seconds 100 million.er
	mx display html -o million.html million.er
	row "viewer: select in 1 M samples, file, ms" "$(in_browser select 'million.html#view=flame')" limit 100 "< 1"

	coproc server { exec mx serve --port 0 . 2>/dev/null; }
	read -r address <&"${server[0]}"
	served=$(in_browser select "${address/\/\?//view?}&open=million.er#view=flame") || served=
	kill "$server_PID"
	row "viewer: select in 1 M samples, served, ms" "${served:?}" limit 100 "< 1"
fi

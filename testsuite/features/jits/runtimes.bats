#!/usr/bin/env bats
# Node and .NET, and the switches that mx sets for them.

load ../../helpers
load ../folded

# Puts the workloads where every user can read them. The compiler needs no project or network.
setup_file() {
	local sdk references
	PROGRAMS=$(mktemp -d /tmp/mx-jits.XXXXXX)
	PATH=$PATH:${MX_JDK_CACHE:-/var/cache/mx}/dotnet/lib/dotnet
	export PROGRAMS DOTNET_CLI_TELEMETRY_OPTOUT=1
	unset NODE_OPTIONS DOTNET_PerfMapEnabled
	cp "$BATS_TEST_DIRNAME/hot.js" "$PROGRAMS"
	if command -v dotnet >/dev/null; then
		sdk=$(dirname "$(realpath "$(command -v dotnet)")")
		references=$(printf '%s\n' "$sdk"/packs/Microsoft.NETCore.App.Ref/*/ref/* | sort -V | tail -n 1)
		sdk=$(printf '%s\n' "$sdk"/sdk/[0-9]* | sort -V | tail -n 1)
		[[ ! -d $sdk ]] || dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -optimize -lib:"$references" \
			-r:System.{Runtime,Console,Runtime.InteropServices}.dll -out:"$PROGRAMS/Hot.dll" \
			"$BATS_TEST_DIRNAME/Hot.cs"
		jq -n '.runtimeOptions = { rollForward: "LatestMajor",
			framework: { name: "Microsoft.NETCore.App", version: "6.0.0" },
			configProperties: { "System.Globalization.Invariant": true } }' \
			>"$PROGRAMS/Hot.runtimeconfig.json"
	fi
	chmod -R a+rX "$PROGRAMS"
}

teardown_file() {
	rm -rf "$PROGRAMS"
}

needs_node() {
	command -v node >/dev/null || skip "node was not found"
}

needs_dotnet() {
	[[ -e $PROGRAMS/Hot.dll ]] || skip "no .NET SDK was found"
}

# left_no_file PID: older ones are those of an earlier process with that pid.
left_no_file() {
	local left
	left=$(find /tmp -maxdepth 1 -name "*-$1.[md][au]*p" -newer "$PROGRAMS/hot.js")
	[[ -z $left ]] || fail "left behind: $left"
}

# is_profiled FIBONACCI PATHS STACK: checks hot.er, given the names of its functions and a regex.
is_profiled() {
	has_time hot.er "$1" "$(printed fibonacci)"
	has_time hot.er "$2" "$(printed paths)"
	export_stacks hot.er
	has_stack_share user '^<Truncated-stack>' '<=2'
	has_stack_share user '<Unknown> [0-9]' '<=2'
	has_stack user "$3"
	left_no_file "$(printed pid)"
	run -1 compgen -G 'isolate-*'
}

node_is_profiled() {
	is_profiled "fibonacci $PROGRAMS/hot.js:10:19" "paths $PROGRAMS/hot.js:14:15" \
		'^_start;.*;node::Start;.*;once [^;]*;repeat [^;]*;(.*;)?fibonacci [^;]*;fibonacci '
}

dotnet_is_profiled() {
	is_profiled 'Hot::Fibonacci(int32)' 'Hot::Paths(int32,int32)' \
		';coreclr_execute_assembly;.*;Hot::Main\(string\[\]\);Hot::Repeat[^;]*;(.*;)?Hot::Paths'
}

@test "Node shows its functions, in whole stacks, and leaves no files" {
	needs_node
	run -0 mx collect -q -p 0.25 -O hot node "$PROGRAMS/hot.js" 0.3
	node_is_profiled
	contains "$(mx display -header hot.er)" "mx added NODE_OPTIONS='--perf-basic-prof"
}

@test "so does a Node script of an ordinary user" {
	needs_node
	become_user
	as_user env node --version || skip "an ordinary user can't run this node"
	printf '#!/usr/bin/env node\nrequire("%s");\n' "$PROGRAMS/hot.js" >script
	chmod +x script
	run -0 as_user mx collect -q -p 0.5 -O hot ./script 0.45
	node_is_profiled
}

@test "no caller is skipped in a prologue, an epilogue or a bytecode handler" {
	needs_node
	for tier in '--no-turbo-inlining --no-maglev' '--no-opt --no-maglev --no-sparkplug'; do
		# shellcheck disable=SC2086
		mx collect -q -p 0.25 -O chain node $tier "$BATS_TEST_DIRNAME/chain.js"
		export_stacks chain.er
		sed -E 's| /[^;]*:[0-9]+||g' long >chains
		has_stack_share chains ';loop;first(;second(;third)?)?( [0-9]+$|;[^st])' '>=98.5' ';(first|second|third)[; ]'
	done
}

@test "the user's own Node switch is respected, and its jitdump is read and kept" {
	needs_node
	NODE_OPTIONS='--perf-prof --interpreted-frames-native-stack' \
		run -0 mx collect -q -p 0.25 -O hot node "$PROGRAMS/hot.js" 0.3
	rm "jit-$(printed pid).dump" isolate-*
	node_is_profiled
	run -0 mx display -header hot.er
	lacks "$output" "mx added"
}

@test "a child's perf map is kept if the child asked for it" {
	needs_node
	run -0 mx collect -q node -e 'for (const options of [[], ["--perf-basic-prof"]])
		console.log(options.length ? "asked" : "inherited", child_process.spawnSync(
			process.execPath, [...options, "-e", "child_process.execSync(\"mx resume; mx resume\")"]).pid)'
	rm "/tmp/perf-$(printed asked).map"
	left_no_file "$(printed inherited)"
}

@test "other Node options stay, and nothing is set where V8 could not write" {
	needs_node
	NODE_OPTIONS=--title=mine run -0 mx collect -q node -p process.title
	[[ $output == mine ]]
	# Root has the permission, but still can't make a file there.
	[[ $(cd /proc && mx collect -q -o "$OLDPWD/proc" node -p process.env.NODE_OPTIONS) == undefined ]]
	become_user
	as_user env node --version || skip "an ordinary user can't run this node"
	mkdir -m 555 closed
	cd closed
	run -0 --separate-stderr as_user mx collect -q -o ../closed node -p process.env.NODE_OPTIONS
	[[ $output == undefined ]]
}

@test "Node that a shell starts gets no switch, and one warning says which to set" {
	needs_node
	run -0 mx collect -q -O hot sh -c "node $PROGRAMS/hot.js 0.1; node $PROGRAMS/hot.js 0.1"
	[[ $(mx display -header hot.er 2>/dev/null | grep -c "start it with NODE_OPTIONS='--perf") == 1 ]]
	contains "$output" "Node code has no names"
	has_share hot.er '<Truncated-stack>' '<=3'
}

@test ".NET shows its methods, in whole stacks, and leaves no files" {
	needs_dotnet
	run -0 mx collect -q -p 0.25 -O hot dotnet "$PROGRAMS/Hot.dll" 300
	dotnet_is_profiled
	contains "$(mx display -header hot.er)" "mx added DOTNET_PerfMapEnabled="
}

@test "so does .NET of an ordinary user" {
	needs_dotnet
	become_user
	as_user env dotnet --list-runtimes || skip "an ordinary user can't run this dotnet"
	run -0 as_user mx collect -q -p 0.5 -O hot dotnet "$PROGRAMS/Hot.dll" 450
	dotnet_is_profiled
}

@test ".NET's precompiled methods have names too" {
	needs_dotnet
	[[ $(findmnt --target /tmp --output OPTIONS) != *noexec* ]] || skip "a jitdump can't be mapped from this /tmp"
	# Without tiers, nothing that is precompiled is ever compiled again.
	DOTNET_TieredCompilation=0 mx collect -q -p 0.25 -O hot dotnet "$PROGRAMS/Hot.dll" 200
	export_stacks hot.er
	has_stack long ';Hot::Main[^;]*;(.*;)?System\.(Console|IO\.[A-Za-z]+)::'
	has_no_stack long '\.dll\+0x'
}

@test "where /tmp can't hold a jitdump, .NET is asked for a perf map" {
	needs_root
	unshare --mount true || skip "there are no mount namespaces"
	# shellcheck disable=SC2016
	run -0 unshare --mount sh -c 'mount -t tmpfs none /mnt && cp "$0" /mnt/dotnet && cp "$1" /mnt &&
		mount -t tmpfs -o noexec none /tmp && cd /tmp &&
		/mnt/mx collect -q /mnt/dotnet DOTNET_PerfMapEnabled' "$(command -v printenv)" "$BUILD/mx"
	[[ $output == 3 ]]
}

@test "a program counts as .NET only with its runtimeconfig.json beside it" {
	cp "$(command -v printenv)" .
	run -1 mx collect -q ./printenv DOTNET_PerfMapEnabled
	touch printenv.runtimeconfig.json
	run -0 mx collect -q ./printenv DOTNET_PerfMapEnabled
	[[ $output == [23] ]]
}

@test "the user's own .NET switch is respected" {
	needs_dotnet
	DOTNET_PerfMapEnabled=0 run -0 mx collect -q -O hot dotnet "$PROGRAMS/Hot.dll" 100
	contains "$output" ".NET code has no names; for those, start it with DOTNET_PerfMapEnabled='"
	DOTNET_PerfMapEnabled=1 run -0 mx collect -q -p 0.25 -O hot dotnet "$PROGRAMS/Hot.dll" 300
	rm "/tmp/perf-$(printed pid).map" "/tmp/jit-$(printed pid).dump"
	rm -f "/tmp/perfinfo-$(printed pid).map"
	dotnet_is_profiled
}

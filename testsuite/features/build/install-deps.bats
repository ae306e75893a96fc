#!/usr/bin/env bats
# The package tools here are stand-ins that only keep a log.

load ../../helpers

# stand_in NAME: reads the script from stdin.
stand_in() {
	{ echo '#!/usr/bin/env bash' && cat; } >"bin/$1"
	chmod +x "bin/$1"
}

# install ABSENT-PACKAGES GROUP...
install() {
	mkdir -p bin
	stand_in dpkg-query <<<"[[ ' $1 ' != *\" \${*: -1} \"* ]] && echo '<installed>'"
	stand_in apt-get <<<'echo "$*" >>log'
	stand_in sudo <<<'exec "$@"'
	stand_in apt-cache <<<'echo "  Depends: openjdk-21-jdk-headless"'
	PATH=$PWD/bin:$PATH "$TOP/scripts/install-deps" "${@:2}"
}

@test "apt is not called when the group has all it needs" {
	install 'bats shellcheck' build demo
	[[ ! -e log ]]
}

@test "only missing packages are installed" {
	install 'bats flex shellcheck' test
	[[ $(tail -n 1 log) == *' install --no-install-recommends bats flex' ]]
}

@test "QEMU is only for the long tests" {
	install qemu-system-x86
	[[ ! -e log ]]
	install qemu-system-x86 long
	[[ $(tail -n 1 log) == *'recommends qemu-system-x86' ]]
}

@test "the default JDK stands in where 17 is not packaged" {
	install "$(echo openjdk-{17,21}-{jdk-headless,source})" test
	[[ $(tail -n 1 log) == *'recommends openjdk-21-jdk-headless openjdk-21-source' ]]
}

@test "an unknown group is refused" {
	run -2 install '' tests
	contains "$output" "unknown group 'tests'"
}

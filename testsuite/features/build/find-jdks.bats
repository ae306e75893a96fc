#!/usr/bin/env bats

load ../../helpers

# jdk DIRECTORY VERSION
jdk() {
	install -D /bin/true "$1/bin/javac"
	echo "JAVA_VERSION=\"$2\"" >"$1/release"
}

@test "the first JDK of each major version is listed, oldest first" {
	jdk new 25
	jdk 'with space' 17.0.2
	jdk again 17.0.9
	jdk old 1.8.0_402
	export MX_JDKS='new:with space:again:absent:old'
	run -0 "$TOP/scripts/find-jdks"
	[[ $output == "$(realpath old 'with space' new)" ]]
	run -0 "$TOP/scripts/find-jdks" 25
	[[ $output == "$(realpath new)" ]]
	run -1 "$TOP/scripts/find-jdks" 21
}

@test "JAVA_HOME, PATH and the cache are searched" {
	become_user
	jdk home 97
	jdk path 98
	jdk cache/jdk-99/lib/jvm 99
	jdk cache/jdk-100 100
	MX_JDKS='' JAVA_HOME=home PATH=$PWD/path/bin:$PATH MX_JDK_CACHE=cache run -0 "$TOP/scripts/find-jdks"
	contains "$output" "$(realpath home path cache/jdk-99/lib/jvm cache/jdk-100)"
}

@test "a JDK that only root can run gives way to one that all can" {
	needs_root
	become_user
	jdk closed/home 98
	jdk cache/jdk-98 98
	chmod 700 closed
	MX_JDKS='' JAVA_HOME=closed/home MX_JDK_CACHE=cache run -0 "$TOP/scripts/find-jdks" 98
	[[ $output == "$(realpath cache/jdk-98)" ]]
}

#!/usr/bin/env bats
# javac at work on the JDK's own sources, on every JDK found.
# Runs alone: mx sees a compilation on time only if it has a CPU.

load ../helpers
load ../features/java/java

setup_file() {
	compile_java Compiles
}

compiles_java_text() {
	local place=(--patch-module java.base=java.base) package=java.base/java/text sources=$JDK/lib/src.zip
	((VERSION > 8)) || place=(-XDignore.symbol.file) package=java/text sources=$JDK/src.zip
	[[ -r $sources ]] || skip "JDK $VERSION has no src.zip"
	rm -rf java java.base classes
	jar xf "$sources" "$package"
	record_javac "${place[@]}" "$package"/*.java
	has_stack_share machine '^<Truncated-stack>' '<=1'
	holds "$(printed printed) > 1000 && $(printed on_time) >= 0.9 * $(printed printed)"
	holds "$(printed invalidated) >= 0.97 * $(printed not_entrant)"
}

@test "its stacks are complete, and its compilations are those that the JVM prints, when it does" {
	MX_TEST_MATRIX=1 on_each_jdk compiles_java_text
}

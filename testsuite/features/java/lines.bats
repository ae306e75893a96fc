#!/usr/bin/env bats
# The lines of compiled Java and Kotlin code.

load ../../helpers
load java

setup_file() {
	compile_java Calls
}

# lines_of METHOD: the distinct lines that have time of their own, with ? for none.
lines_of() {
	mx display -printmode json -lines java.er | jq -r --arg name "$1(" '[.rows[] |
		select(."e.totalcpu" > 0 and (.name | contains($name))).name |
		capture("line (?<line>[0-9]+) in").line // "?"] | unique | join(" ")'
}

has_lines() {
	LC_ALL=C sed 's/Calls\.java/Calling.kt/' "$CLASSPATH/Calls.class" >Calls.class
	record -cp ".:$CLASSPATH" -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,Calls::* Calls
	equal "$(lines_of Calls.tiny)" 17
	# Now and then a sample is on its return.
	equal "$(lines_of Calls.inlining | sed 's/ 14$//')" 10
}

@test "a prologue has its method's line, and what Kotlin inlines has the line of the call" {
	on_each_jdk has_lines
}

#!/usr/bin/env bats
# Java sources are found by their package.

load ../../helpers
load sources

MAIN=org.demo.Sorter.main

setup_file() {
	command -v javac >/dev/null || skip "needs a JDK"
	cd "$BATS_FILE_TMPDIR" || return
	mkdir -p project/lib project/target/classes
	install -D -m 644 "$BATS_TEST_DIRNAME/Sorter.java" tree/org/demo/Sorter.java
	touch -d '2 days ago' tree/org/demo/Sorter.java
	javac -J-XX:TieredStopAtLevel=1 -d project/target/classes tree/org/demo/Sorter.java \
		"$TOP/collect/api/java/mx/Mx.java"
	jar cfM sources.jar -C tree org
	touch project/lib/demo.jar
	mx collect -q -o run.er java -cp 'project/target/classes:project/lib/*' org.demo.Sorter
}

prepare() {
	cd "$BATS_FILE_TMPDIR" || return
	rm -rf project/src project/lib/demo-sources.jar
	cd "$BATS_TEST_TMPDIR" || return
	RUN=$BATS_FILE_TMPDIR/run.er
}

@test "under a directory or in a jar of the search path" {
	prepare
	warns 'cannot find the source file org/demo/Sorter.java' -source $MAIN "$RUN"
	reads 'sorts a copy' -addpath "$BATS_FILE_TMPDIR/tree" -source $MAIN "$RUN"
	reads 'sorts a copy' -addpath "$BATS_FILE_TMPDIR/sources.jar" -source $MAIN "$RUN"
}

@test "beside the class path: in a project's layout, and in a source jar" {
	prepare
	mkdir -p "$BATS_FILE_TMPDIR/project/src/main"
	cp -a "$BATS_FILE_TMPDIR/tree" "$BATS_FILE_TMPDIR/project/src/main/java"
	reads 'sorts a copy' -source $MAIN "$RUN"
	prepare
	cp "$BATS_FILE_TMPDIR/sources.jar" "$BATS_FILE_TMPDIR/project/lib/demo-sources.jar"
	reads 'sorts a copy' -source $MAIN "$RUN"
}

@test "outside its directory a file must declare the package, and a new one draws a warning" {
	prepare
	sed s/org.demo/org.demonstration/ "$BATS_TEST_DIRNAME/Sorter.java" >Sorter.java
	warns 'cannot find' -source $MAIN "$RUN"
	cat "$BATS_TEST_DIRNAME/Sorter.java" >Sorter.java
	warns 'Sorter.java is newer than the run' -source $MAIN "$RUN"
	contains "$output" 'sorts a copy'
}

@test "in the src.zip of the JDK that ran, and from there in the archive" {
	local home
	home=$(dirname "$(realpath "$(command -v javac)")")/..
	[[ -f $home/lib/src.zip || -f $home/src.zip ]] || skip "this JDK has no src.zip"
	prepare
	cp -r "$RUN" copy.er
	reads 'public static void sort(int[] a)' -source java.util.Arrays.sort copy.er
	mx archive -q -a off -s used -m /Arrays copy.er
	grep -q 'public class Arrays' copy.er/archive/source.*.Arrays.java
}

#!/usr/bin/env bats
# Exact reports on Java and Python code.

load ../../helpers
load ../display/common
load code

# A.outer is interpreted, and then compiled with A.inner inlined and a call of a stub.
java_experiment() {
	mkdir -p p
	printf '%s\n' 'class A {' 'void outer() {' 'inner();' '}' 'void inner() {' 'work++;' '}}' >p/A.java
	touch -d @0 p/A.java
	{
		cat <<-'END'
			process 1 java
			thread 1 0 main
			raw jitmap method 1 1 p/A outer ()V A.java
			raw jitmap method 2 1 p/A inner ()V A.java
			raw jitmap scope 1 0 1 12 3
			raw jitmap scope 2 1 2 0 6
			raw jitmap code 0 1 1 100 10 ""
			raw jitmap code 0 2 2 4096 10 "" 1 4 17 1
			raw jitmap code 0 3 0 8192 10 arraycopy
			raw jitmap code 0 4 2 512 10 "" 1 3 9
			raw jitmap code_copy 2 1
		END
		chain 100 1 '2 1 0 1'
		chain 200 2 '2 2 0 2'
		chain 300 4 '2 2 6 1' '2 3 0 0'
		chain 400 8 '2 4 5 1'
		echo 'end 1000'
	} | synthesize a.er
	mkdir -p a.er/archive
	printf '\x00\xff\xc0\xe8\xf9\x0f\x00\x00\xeb\xf7\xc3' >a.er/archive/code.1
}

@test "Java's lines join all versions, and its pcs keep them apart" {
	java_experiment
	tabulates -lines -pcs a.er <<-'END'
		15 15 <Total>
		13 15 p.A.outer(), line 3 in "A.java"
		2 2 p.A.inner(), line 6 in "A.java"
		15 15 <Total>
		8 8 p.A.outer() [tier 3, compilation 9] + 0x00000005, line 3 in "A.java"
		4 4 p.A.outer() [tier 4, OSR, compilation 17] + 0x00000002, line 3 in "A.java"
		2 2 p.A.outer() [tier 4, OSR, compilation 17] + 0x00000000, line 3 in "A.java" <-- p.A.inner A.java:6
		1 1 p.A.outer() [bytecode] + 0x0000000C, line 3 in "A.java"
	END
	tabulates -viewmode machine -lines a.er <<-'END'
		15 15 <Total>
		10 14 p.A.outer(), line 3 in "A.java"
		4 4 <Function: arraycopy, instructions without line numbers>
		1 1 <Function: Interpreter, instructions without line numbers>
	END
	equal "$(rows -source A.java a.er | tr -d ' ')" \
		'1.classA{|<Function:p.A.outer()>|2.voidouter(){|3.inner();|4.}|<Function:p.A.inner()>|5.voidinner(){|6.work++;|7.}}'
}

@test "disasm shows each version of a method, and where it is inlined" {
	java_experiment
	mx display -metrics e.totalcpu -disasm p.A.outer a.er | tail -n +9 | sed -E 's/  +/ /g; s/^ //' >found
	diff -u - found <<-'END'
		<Function: p.A.outer(), interpreted>
		These are the sampled offsets in its bytecode, which 'javap -c' lists.
		2. void outer() {
		3. inner();
		0.001 [3] c: bytecode 12

		<Function: p.A.outer(), tier 4, OSR, compilation 17>
		2. void outer() {
		3. inner();
		A.java:6. work++;
		0.002 [3] 0: inc %eax <-- p.A.inner A.java:6
		0.004 [3] 2: call 0x2000 <arraycopy>
		0. [?] 7: jmp 0
		0. [?] 9: ret

		<Function: p.A.outer(), tier 3, compilation 9>
		The experiment does not have its instructions. These are the sampled offsets.
		2. void outer() {
		3. inner();
		## 0.008 [3] 5: ?

	END
	yields '.rows[] | select(.kind == "function").text' -disasm p.A.inner a.er \
		<<<'"p.A.outer(), tier 4, OSR, compilation 17"'
	truncate -s 5 a.er/archive/code.1
	equal "$(mx display -disasm p.A.outer a.er | grep -c 'does not have its instructions')" 2
}

@test "Python has lines and bytecode offsets, and its library is not my code" {
	printf '%s\n' '@cached' 'def f():' '    json.dumps(1)' >app.py
	touch -d @0 app.py
	{
		cat <<-END
			process 1 python3
			thread 1 0 main
			raw jitmap method 1 2 "" f 1 $PWD/app.py
			raw jitmap method 2 2 "" dumps 9 /usr/lib/python3.11/json/__init__.py
			raw jitmap method 3 2 "" get 9 /home/u/venv/lib/site-packages/requests/api.py
			raw jitmap scope 1 0 1 30 3
			raw jitmap scope 2 0 2 4 10
			raw jitmap scope 3 0 3 4 10
			raw jitmap code 0 1 6 0 0 ""
		END
		chain 100 1 '2 1 0 1'
		chain 200 2 '2 1 0 1' '2 1 0 2'
		chain 300 4 '2 1 0 1' '2 1 0 3'
		echo 'end 1000'
	} | synthesize a.er
	tabulates -source f -disasm f -only_my_code on -lines a.er <<-'END'
		1 7 3. json.dumps(1)
		1 7 [3] 1e: bytecode 30
		7 7 <Total>
		7 7 f (app.py), line 3 in "app.py"
	END
	contains "$(mx display -disasm f a.er)" 'Python has no machine code'
	yields '.rows[0].kind' -source app.py a.er <<<'"function"'
}

#!/usr/bin/env bats
# Exact reports on native code with known instructions and lines.

load ../../helpers
load ../display/common
load code

@test "lines and pcs count recursion once, and a call's own time with that below it" {
	assemble
	walk_experiment
	shows -lines -limit 4 -pcs a.er <<-'END'
		Lines sorted by metric: Exclusive Total CPU Time

		Excl. Total   Incl. Total    Name
		CPU           CPU
		 sec.      %   sec.      %
		0.063 100.00  0.063 100.00   <Total>
		0.035  55.56  0.035  55.56   walk, line 4 in "walk.c"
		0.024  38.10  0.024  38.10   leaf, line 9 in "walk.c"
		0.004   6.35  0.046  73.02   walk, line 5 in "walk.c"
		0.      0.    0.024  38.10   walk, line 7 in "walk.c"

		PCs sorted by metric: Exclusive Total CPU Time

		Excl. Total   Incl. Total    Name
		CPU           CPU
		 sec.      %   sec.      %
		0.063 100.00  0.063 100.00   <Total>
		0.032  50.79  0.032  50.79   walk [.cold] + 0x00000002, line 4 in "walk.c"
		0.024  38.10  0.024  38.10   leaf + 0x00000000, line 9 in "walk.c"
		0.004   6.35  0.046  73.02   walk + 0x00000009, line 5 in "walk.c"
	END
	yields '.rows[1] | [.function, (.file | sub(".*/"; "")), .line, .offset]' -pcs a.er \
		<<<'["walk","walk.c",4,2]'
	equal "$(rows -sort name -lines a.er | tr -dc '0-9|')" '|9|4|5|7'
}

@test "source has gprofng's layout, and values on the lines that have code" {
	assemble
	walk_experiment
	shows -source walk a.er <<-END
		Source file: $PWD/walk.c
		Object file: $PWD/walk.so
		Load Object: $PWD/walk.so

		   Excl. Total   Incl. Total
		   CPU           CPU
		    sec.      %   sec.      %
		                                     1. /* walk */
		                                        <Function: walk>
		   0.      0.    0.      0.          2. int walk(int depth)
		                                     3. {
		## 0.035  55.56  0.035  55.56        4.         if (depth)
		## 0.004   6.35  0.046  73.02        5.                 walk(depth - 1);
		                                     6.         /* the end */
		   0.      0.    0.024  38.10        7.         return leaf() + puts("<b>");
		   0.      0.    0.      0.          8. }
		                                        <Function: leaf>
		   0.024  38.10  0.024  38.10        9. int leaf(void) { return 0; }
	END
	shows -src walk.c a.er < <(mx display -source walk a.er)
	yields '.rows[] | select(.line == (3, 4)) | [.kind, .hot, .text, .["e.totalcpu"]]' \
		-source walk a.er <<-'END'
			["source",false,"{",null]
			["source",true,"        if (depth)",0.035]
		END
}

@test "disasm interleaves the source, names targets, and includes split-off parts" {
	assemble
	walk_experiment
	mx display -metrics e.totalcpu -disasm walk a.er | tail -n +9 |
		sed -E 's/\b1[0-9a-f]{3}\b/ADDR/g; s/0x[0-9a-f]+\(%rip/SLOT(%rip/; s/  +/ /g; s/^ //' >found
	diff -u - found <<-'END'
		<Function: walk>
		2. int walk(int depth)
		0. [2] ADDR: push %rbx
		3. {
		4. if (depth)
		0.003 [4] ADDR: test %edi, %edi
		0. [4] ADDR: js ADDR <walk [.cold]>
		0. [4] ADDR: jz ADDR <walk+0xe>
		5. walk(depth - 1);
		0. [5] ADDR: dec %edi
		0.004 [5] ADDR: call ADDR <walk>
		6. /* the end */
		7. return leaf() + puts("<b>");
		0. [7] ADDR: call ADDR <leaf>
		0. [7] ADDR: call ADDR <puts@plt>
		0. [7] ADDR: call *SLOT(%rip) <abort>
		0. [7] ADDR: call *%rax
		0. [7] ADDR: .byte 0x06
		8. }
		0. [8] ADDR: ret
		<Function: walk [.cold]>
		4. if (depth)
		0. [4] ADDR: neg %edi
		## 0.032 [4] ADDR: jmp ADDR <walk>

	END
}

@test "thresholds choose the hot rows, by the metrics that are shown" {
	local hot='[.rows[] | select(.hot).line]'
	assemble
	walk_experiment
	yields "$hot" -metrics e.totalcpu -source walk -sthresh 68 -source walk -dthresh 0 -source walk \
		-sthresh 0% -source walk -metrics i.totalcpu -sthresh 100 -source walk a.er <<-'END'
			[4]
			[4,9]
			[4,9]
			[4,5,9]
			[5]
		END
	yields "$hot" -metrics e.totalcpu -dthresh 10 -disasm walk a.er <<<'[5,4]'
	refuses 'percentage from 0 to 100' -sthresh 101 -source walk a.er
	refuses 'percentage from 0 to 100' -dthresh x -disasm walk a.er
}

@test "the reports follow the selection, also where it leaves the function out" {
	assemble
	walk_experiment
	yields '[.rows[] | select(.["e.totalcpu"] > 0).line]' -foreach second 'source leaf' \
		-time_select 0-1s -disasm leaf -lines a.er <<-'END'
			[4,5]
			[4,9]
			[]
			[]
			[]
			[null,5,4]
		END
}

@test "without the source, or with a shorter one, the sampled lines still add up" {
	assemble
	walk_experiment
	sed -i '6,$d' walk.c
	run -0 --separate-stderr table -source walk a.er
	contains "$output" '24 24 9. (past the end of the file)'
	rm walk.c
	tabulates -source walk a.er 2>warnings <<-'END'
		35 35 4. 
		4 46 5. 
		0 24 7. 
		24 24 9. 
	END
	equal "$(grep -c 'warning.*walk.c' warnings)" 1
	contains "$(mx display -disasm leaf a.er 2>&1)" 'xor    %eax, %eax'
}

@test "code without lines, or without its file, says so" {
	assemble 's/\.loc .*//; /\.file/d'
	walk_experiment
	strip --strip-debug walk.so
	tabulates -lines a.er <<-'END'
		63 63 <Total>
		39 63 <Function: walk, instructions without line numbers>
		24 24 <Function: leaf, instructions without line numbers>
	END
	refuses 'no source lines are known for walk: compile it with -g' -source walk a.er
	contains "$(table -disasm leaf a.er)" '24 24 [?]'
	refuses "did you mean 'walk'" -disasm wakl a.er
	refuses 'no samples are in a source file of that name' -source other.c a.er
	refuses 'has no instructions' -disasm '<Total>' a.er
	rm walk.so
	equal "$(rows -pcs a.er 2>/dev/null | grep -o 'walk.so+0x' | wc -l)" 6
}

@test "the lines of a binary rebuilt elsewhere line up" {
	mkdir old new
	(cd old && assemble && walk_experiment ../a.er)
	(cd new && assemble 's/push %rbx/&; nop; nop/' && sampled ../b.er <<<'100 7 in_recursion test')
	for report in '-lines' '-source walk'; do
		# shellcheck disable=SC2086
		yields '[.rows[] | select(.line == 4) | [to_entries[] | select(.key | startswith("e.")).value][:2]]' \
			-compare on $report a.er b.er <<<'[[0.035,0.007]]'
	done
}

@test "lines follow a function that an edit has moved, and source warns of the edit" {
	mkdir old new
	(cd old && assemble && walk_experiment ../a.er)
	(cd new && assemble 's/\.loc 1 \([0-9]\)/.loc 1 1\1/' && sampled ../b.er <<<'100 7 in_recursion test')
	sed -i "1s/^/$(printf '\\n%.0s' {1..10})/" new/walk.c
	touch -d @0 new/walk.c
	yields '.rows[] | select(.["e.totalcpu.2"] > 0 and .line) | [.line, .["e.totalcpu.1"]]' \
		-compare on -lines a.er b.er <<<'[14,0.035]'
	run -0 mx display -compare on -source walk a.er b.er
	contains "$output" "the sides ran different versions of $PWD/new/walk.c"
}

@test "a file is named by any path to it" {
	mkdir build
	assemble 's|"walk.c"|"build/../walk.c"|'
	walk_experiment
	cd build
	for path in "$BATS_TEST_TMPDIR/walk.c" ../walk.c "${BATS_TEST_TMPDIR##*/}/walk.c"; do
		contains "$(table -source "$path" ../a.er)" 'if (depth)'
	done
	refuses 'no samples are in a source file' -source ../other/walk.c ../a.er
}

@test "namesakes have the same numbers after any report" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 liba.so@f
		sample 2000 2 0 libb.so@f
		end 3000
	END
	local before=(-outfile /dev/null -time_select 1s- -functions -time_select all -outfile -)
	yields '.rows[0]["e.totalcpu"]' "${before[@]}" -fsingle f 1 a.er <<<0.001
	refuses 'add 1 for f in liba.so, 2 for f in libb.so' "${before[@]}" -csingle f a.er
}

@test "mx display src shows an object without an experiment" {
	assemble
	run -0 --separate-stderr mx display src walk.so
	contains "$output" $'<Function: leaf>\n         9. int leaf(void) { return 0; }'
	run -0 mx display src -disasm leaf -1 walk.so
	contains "$output" 'xor    %eax, %eax'
	lacks "$output" push
	contains "$(mx display src -disasm walk.c 1 walk.so)" push
	equal "$(mx display src -func -printmode json walk.so | jq -c '[.rows[] | [.name, .size]][-2:]')" \
		'[["leaf",3],["walk",34]]'
	mkdir moved
	mv walk.c moved
	mx display src -outfile listing -source leaf -addpath moved walk.so
	contains "$(<listing)" 'int leaf(void)'
	cc -shared -nostdlib -x assembler -o data.so - <<<'.globl f, g; f: ret; .data; g: .byte 0'
	equal "$(mx display src -func -printmode json data.so | jq -r '.rows[].name')" f
	refuses "did you mean 'leaf'" src -source laef walk.so
	refuses 'a number from 1 to 1' src -source leaf 2 walk.so
	refuses 'no option of mx display src' src -calltree walk.so
	refuses 'name a program or a library' src -func
	refuses 'walk.s' src walk.s
	cc -s -x c -o bare - <<<'int main(void) { return 4242; }'
	contains "$(mx display src -disasm all bare)" "\$0x1092, %eax"
	cc -c walk.s
	refuses 'is not linked' src walk.o
}

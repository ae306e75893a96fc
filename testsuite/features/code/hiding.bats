#!/usr/bin/env bats
# object_show, object_hide, object_api, object_fold and only_my_code.

load ../../helpers
load ../display/common
load code

library_experiment() {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 main libc.so.6@qsort libc.so.6@msort compare
		sample 2 2 0 main libc.so.6@qsort libc.so.6@msort libc.so.6@memcpy kernel@fault
		sample 3 4 0 libc.so.6@start_thread libc.so.6@sleep
		sample 4 8 0 main libz.so@deflate
		end 10
	END
}

# stacks ARGUMENTS...: the folded stacks of a.er are standard input.
stacks() {
	folded a.er "$@" >found </dev/null
	diff -u - <(sed 's/000$//' found | LC_ALL=C sort)
}

@test "a hidden object is one function, and an API shows only its entries" {
	library_experiment
	stacks -object_hide libc.so.6 <<-'END'
		<libc.so.6> 4
		main;<libc.so.6>;compare 1
		main;<libc.so.6>;fault 2
		main;deflate 8
	END
	stacks -object_api /synthetic/libc.so.6 -object_hide '<libz.so>, [kernel]' <<-'END'
		main;<libz.so> 8
		main;qsort;[kernel] 2
		main;qsort;compare 1
		start_thread 4
	END
	stacks -object_fold all -object_show app <<-'END'
		<Folded-code> 4
		main 10
		main;compare 1
	END
	stacks -object_hide all -object_show all < <(folded a.er | sed 's/000$//' | LC_ALL=C sort)
}

@test "reports and filters follow a change, and the total stays" {
	library_experiment
	yields '[.rows[0]["i.totalcpu"], .rows[1].name]' \
		-filters 'LEAF IN FNAME("sleep|compare|<libc.so.6>|main")' -functions -lines \
		-object_hide libc.so.6 -functions -pcs -object_fold libz.so -functions -lines a.er <<-'END'
			[0.005,"sleep"]
			[0.005,"<Function: sleep, instructions without line numbers>"]
			[0.005,"<libc.so.6>"]
			[0.005,"<libc.so.6>"]
			[0.013,"main"]
			[0.013,"<Function: main, instructions without line numbers>"]
		END
	for command in object_hide object_api object_fold; do
		selects 15 "-$command" all
	done
}

@test "an unknown object is refused, except in an .mxrc" {
	library_experiment
	refuses "did you mean 'libc.so.6'" -object_hide libz.so,libc.so.7 -functions a.er
	refuses 'no load object called' -object_api libz.so, -functions a.er
	refuses 'maybe' -only_my_code maybe -functions a.er
	echo 'object_hide libssl.so.3,libz.so' >.mxrc
	equal "$(rows -limit 2 -functions a.er)" '<Total>|<libz.so>'
}

@test "only_my_code charges the JDK, stubs and the kernel to their callers" {
	synthesize a.er <<-'END'
		process 1 java
		thread 1 0 main
		sample 1 1 0 tier4@App.run+java/util/List.forEach+App.visit
		sample 2 2 0 tier4@App.run+java/util/List.forEach stub@arraycopy kernel@fault
		sample 3 4 0 interpreted@java/lang/Thread.run tier4@jdk/internal/Cleaner.clean
		sample 4 8 0 tier4@javafoo/Mine.run
		end 10
	END
	stacks -viewmode expert -name short -only_my_code on <<-'END'
		<Folded-code> 4
		App.run 2
		App.run;App.visit 1
		javafoo.Mine.run 8
	END
	stacks -only_my_code on -only_my_code off < <(folded a.er | sed 's/000$//' | LC_ALL=C sort)
}

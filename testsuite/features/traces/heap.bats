load ../../helpers
load ../display/common
load traced

# heap_experiment NAME KEPT: `keep` leaks KEPT blocks.
heap_experiment() {
	synthesize "$1" <<-END
		process 100 app
		thread 100 0 main
		sample 10 5 0 main spin
		$(heap_events)
		$(blocks alloc 100 1 "$2" 1000 'main keep')
		$(blocks leak 100 1 "$2" 1000 'main keep')
		$(weigh 1500 'main keep' heappeakbytes $(($2 * 1000)))
		$(blocks alloc 1200 1 100 50000 'main churn')
		thread 101 0 worker
		$(blocks alloc 1500 2 1 3000000 'start load')
		$(weigh 1500 'start load' heappeakbytes 3000000)
		$(blocks alloc 2100 2 40 8 'start note')
		$(blocks leak 2100 2 30 8 'start note')
		raw events heap 100000000 10000
		raw events heap 1500000000 3010000
		raw events heap 1600000000 10000
		raw events heap 2100000000 10240
		process 200 child
		thread 200 0 child
		raw events heap 500000000 20000
		end 2500
	END
}

@test "leaks and allocs list stacks by their bytes, and the limit spares the summary" {
	heap_experiment a.er 10
	shows -leaks -limit 1 -allocs a.er <<-END
		Summary Results: Distinct Leaks = 2, Total Instances = 40, Total Bytes Leaked = 10240

		Leak #1, Instances = 10, Bytes Leaked = 10000
		  keep
		  main

		Leak #2, Instances = 30, Bytes Leaked = 240
		  note
		  start

		Summary Results: Distinct Allocations = 4, Total Instances = 151, Total Bytes Allocated = 8010320

		Allocation #1, Instances = 100, Bytes Allocated = 5000000
		  churn
		  main
	END
	[[ $(rows -sort e.heapleakcnt -leaks a.er) == '<Total>|note|keep' ]]
	[[ $(rows -sort -e.heapallocbytes -allocs a.er) == '<Total>|note|keep|load|churn' ]]
	[[ $(rows -thread_select 2 -allocs a.er) == '<Total>|load|note' ]]
	shows -printmode csv -foreach 2s leaks a.er <<-END
		slice,e.heapleakcnt,e.heapleakbytes,name,stack
		0s-2s,10,10000,<Total>,
		0s-2s,10,10000,keep,"keep; main"
		2s-4s,30,240,<Total>,
		2s-4s,30,240,note,"note; start"
	END
}

@test "heap puts first what was held at the peak" {
	heap_experiment a.er 10
	shows -limit 3 -heap a.er <<-END
		<Total>
		Instances = 151  Bytes Allocated = 8010320
		Instances = 40  Bytes Leaked = 10240
		Bytes at Peak = 3010000

		Stack #1
		Instances = 1  Bytes Allocated = 3000000
		Bytes at Peak = 3000000
		  load
		  start

		Stack #2
		Instances = 10  Bytes Allocated = 10000
		Instances = 10  Bytes Leaked = 10000
		Bytes at Peak = 10000
		  keep
		  main
	END
}

@test "heapstat has the peak and the sizes of what is selected" {
	heap_experiment a.er 10
	shows -stack_select 'keep|note' -heapstat a.er <<-END
		Process With Highest Peak Memory Usage
		-------------------------------------------------------
		Heap size bytes                   3010000
		Experiment Id                     1
		Process Id                        100
		Time of peak                      1.500000 (secs.)

		Memory Allocations Statistics
		Allocation Size Range             Allocations
		-------------------------------------------------------
		  0 - 16 B                        40
		  256 B - 1 KiB                   10

		Smallest allocation bytes         8
		Largest allocation bytes          1000
		Total allocations                 50
		Total bytes                       10320

		Memory Leaks Statistics
		Leak Size Range                   Leaks
		-------------------------------------------------------
		  0 - 16 B                        30
		  256 B - 1 KiB                   10

		Smallest leaked bytes             8
		Largest leaked bytes              1000
		Total leaked                      40
		Total bytes                       10240
	END
	[[ $(query '[.rows[0] | .pid, .bytes, .time] + [.totals[].largest]' -foreach second heapstat a.er | paste -s) == \
		$'[200,20000,0.5,1000,1000]\t[100,3010000,1.5,3000000,null]\t[100,10240,2.1,8,8]' ]]
	[[ $(query '.rows[0].bytes' -time_select 1.7s-2s -heapstat a.er) == 10000 ]]
}

@test "compared stacks are lined up" {
	heap_experiment old.er 10
	heap_experiment new.er 15
	run -0 mx display -compare on -leaks -compare delta -leaks old.er new.er
	[[ ${lines[0]} == 'Comparing old.er -> new.er' ]]
	contains "$output" $'Leak #1, Instances = 10 -> 15*, Bytes Leaked = 10000 -> 15000*\n  keep\n  main\n'
	contains "$output" 'Leak #2, Instances = 30 -> 30, Bytes Leaked = 240 -> 240'
	contains "$output" 'Leak #1, Instances = 10 -> +5*, Bytes Leaked = 10000 -> +5000*'
	[[ $(query '.rows[1] | [.name, ."e.heapallocbytes.2.ratio"]' -compare on -sort delta -allocs old.er new.er) == '["keep",1.5]' ]]
	[[ $(query '[.slice, .totals[1].bytes]' -compare on -heapstat old.er new.er | paste -s) == $'["old.er",10240]\t["new.er",15240]' ]]
}

@test "stacks follow the view mode, and a name cannot start a line" {
	synthesize a.er <<-END
		process 100 java
		thread 100 0 main
		$(heap_events)
		$(blocks leak 1 1 1 64 "interpreted@App.main:7 interpreted-native@App.zip 'libz.so.1@a\\nLeak #9'")
		end 10
	END
	shows -leaks a.er <<-'END'
		Summary Results: Distinct Leaks = 1, Total Instances = 1, Total Bytes Leaked = 64

		Leak #1, Instances = 1, Bytes Leaked = 64
		  a\x0aLeak #9
		  App.zip(double[])
		  App.main(double[]), line 7 in "Source.java"
	END
	[[ $(query '.rows[1].stack[1]' -viewmode machine -leaks a.er) == '"Interpreter"' ]]
}

@test "without its data, each report names the option that records it" {
	small_experiment
	for report in leaks allocs heap heapstat; do
		refuses "mx collect -H on" "-$report" a.er
	done
	for report in ioactivity iodetail iocallstack iostat; do
		refuses "mx collect -i on" "-$report" a.er
	done
	refuses "mx collect -s on" -locks a.er
}

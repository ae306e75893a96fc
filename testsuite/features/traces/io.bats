load ../../helpers
load ../display/common
load traced

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	synthesize a.er <<-END
		process 100 app
		thread 100 0 main
		$(io_events)
		label /data/log
		$(transfers write 100 1 5 4096 2 'main save')
		$(transfers write 200 1 1 100000 30 'main save')
		$(weigh 50 'main open_log' ioothercnt 2 ioothertime 3)
		label /missing
		$(weigh 60 'main open_log' ioerrorcnt 1 ioerrortime 1)
		label socket:[7]
		$(transfers read 1100 1 2 100 50 'main serve')
		label socket:[8]
		$(transfers read 1200 1 1 10 20 'main serve')
		process 200 child
		thread 200 0 child
		label /data/log
		$(transfers read 1500 1 3 20000 4 'main check')
		end 2000
	END
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	export HOME=$PWD
}

@test "ioactivity sums by file, and iodetail tells sockets and processes apart" {
	shows -printmode csv -ioactivity a.er <<-END
		e.ioreadtime,e.ioreadbytes,e.ioreadcnt,e.iowritetime,e.iowritebytes,e.iowritecnt,e.ioothertime,e.ioothercnt,e.ioerrortime,e.ioerrorcnt,name
		0.132,60210,6,0.04,120480,6,0.003,2,0.001,1,<Total>
		0.12,210,3,0,0,0,0,0,0,0,<sockets>
		0.012,60000,3,0.04,120480,6,0.003,2,0,0,/data/log
		0,0,0,0,0,0,0,0,0.001,1,/missing
	END
	shows -metrics e.totalcpu:i.%ioreadbytes -sort i.ioreadbytes -limit 4 -iodetail a.er <<-END
		Excl. Read     Name
		Bytes
		           %
		60210 100.00   <Total>
		60000  99.65   /data/log (child, PID=200)
		  200   0.33   socket:[7] (app, PID=100)
		   10   0.02   socket:[8] (app, PID=100)
	END
	[[ $(rows -sort i.ioreadtime -time_select 0s-1s -iocallstack a.er) == '<Total>|open_log|save' ]]
	[[ $(rows -sort -name -ioactivity a.er) == '<Total>|<sockets>|/missing|/data/log' ]]
	[[ $(query '.rows[1] | [.name, ."e.ioreadbytes.1", ."e.ioreadbytes.2"]' -baseline 'time_select 0s-1s' -time_select 1s-2s -ioactivity a.er) == '["<sockets>",0,210]' ]]
}

@test "iocallstack shows the kinds of call that each stack made" {
	shows -filters 'LABEL IN LNAME("/.*")' -limit 3 -iocallstack a.er <<-END
		<Total>
		Write Time=0.040000 (secs.)  Write Bytes=120480  Write Count=6
		Read Time=0.012000 (secs.)  Read Bytes=60000  Read Count=3
		Other I/O Time=0.003000 (secs.)  Other I/O Count=2
		I/O Error Time=0.001000 (secs.)  I/O Error Count=1

		Stack #1
		Write Time=0.040000 (secs.)  Write Bytes=120480  Write Count=6
		  save
		  main

		Stack #2
		Read Time=0.012000 (secs.)  Read Bytes=60000  Read Count=3
		  check
		  main
	END
}

@test "iostat has the sizes and the longest call of what is selected" {
	shows -filters 'LABEL IN LNAME("/data/log")' -time_select 0s-1s -iostat a.er <<-END
		Write Statistics
		I/O Size Range                    Write Calls
		-------------------------------------------------------
		  1 - 8 KiB                       5
		  32 - 128 KiB                    1

		Longest write                     0.030000 (secs.)
		Smallest write bytes              4096
		Largest write bytes               100000
		Total time                        0.040000 (secs.)
		Total calls                       6
		Total bytes                       120480

		Read Statistics
		-------------------------------------------------------
		Total time                        0.000000 (secs.)
		Total calls                       0
		Total bytes                       0

		Other I/O Statistics
		-------------------------------------------------------
		Total time                        0.003000 (secs.)
		Total calls                       2

		I/O Error Statistics
		-------------------------------------------------------
		Total time                        0.000000 (secs.)
		Total calls                       0
	END
	[[ $(query '[.rows[1] | .count, .smallest, .largest, .longest]' -iostat a.er) == '[6,10,20000,0.05]' ]]
}

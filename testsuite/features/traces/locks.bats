load ../../helpers
load ../display/common
load traced

LOCK_WAITS="event waitlock 'Lock Wait Time' ns"

@test "contention comes before idle threads, and no wait counts twice" {
	synthesize a.er <<-END
		process 100 app
		$(sync_events)
		$LOCK_WAITS
		thread 100 0 main
		label 'mutex 0x4040 _ZN4pool5queueE+8'
		$(weigh 100 'main submit' sync 300 syncn 30)
		label 'rwlock 0x5000'
		$(weigh 200 'main lookup' sync 100 syncn 70)
		label
		$(weigh 100 'main submit' waitlock 400)
		thread 101 0 worker
		label 'mutex 0x4040 _ZN4pool5queueE+8'
		$(weigh 1100 'start take' sync 600 syncn 20)
		label 'condition 0x4080 ready.0'
		$(weigh 0 'start idle' sync 5000 syncn 1)
		end 6000
	END
	shows -locks a.er <<-END
		Contention: waits for a lock that another thread held

		Wait Time     Wait   Threads   Name
		              Count
		 sec.      %
		1.000 100.00  120              <Total>
		0.900  90.00   50    2         mutex pool::queue+8
		0.100  10.00   70    1         rwlock 0x5000

		mutex pool::queue+8: Wait Time=0.600000 (secs.)  Wait Count=20
		  take
		  start

		mutex pool::queue+8: Wait Time=0.300000 (secs.)  Wait Count=30
		  submit
		  main

		rwlock 0x5000: Wait Time=0.100000 (secs.)  Wait Count=70
		  lookup
		  main

		Waits for a signal from another thread, as when one is idle

		Wait Time     Wait   Threads   Name
		              Count
		 sec.      %
		5.000 100.00  1                <Total>
		5.000 100.00  1      1         condition ready

		condition ready: Wait Time=5.000000 (secs.)  Wait Count=1
		  idle
		  start
	END
	[[ $(rows -sort e.syncn -limit 2 -locks a.er) == '<Total>|rwlock 0x5000' ]]
	[[ $(query '.rows[1] | [.kind, .address, .variable, .time, .threads]' -thread_select 2 -locks a.er) == '["mutex","0x4040","pool::queue+8",0.6,1]' ]]
}

@test "a park counts as contention only in a lock, and processes are told apart" {
	local locks=interpreted@java/util/concurrent/locks
	synthesize a.er <<-END
		process 100 java
		$LOCK_WAITS
		thread 100 0 main
		label 'Java park'
		sample 0 1 -1 interpreted@App.put $locks/ReentrantLock.lock $locks/LockSupport.park
		sample 0 2 -1 interpreted@App.take $locks/LockSupport.park
		label 'Java monitor'
		sample 0 4 -1 interpreted@App.add
		label 'Java wait'
		sample 0 8 -1 interpreted@App.idle
		label
		sample 0 16 -1 join
		process 200 python
		thread 200 0 main
		label GIL
		sample 0 32 -1 main
		end 100
	END
	[[ $(query '[.rows, .signals | map([.name, .time * 1000])]' -locks a.er) == \
		'[[["<Total>",37],["GIL (python, PID=200)",32],["Java monitor (java, PID=100)",4],["Java lock (java, PID=100)",1]],[["<Total>",10],["Java wait (java, PID=100)",8],["Java park (java, PID=100)",2]]]' ]]
	run -0 mx display -locks a.er
	contains "$output" "Left out: 0.016 s in native locks, which 'mx collect -s on' tells apart"
}

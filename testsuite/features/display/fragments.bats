# shellcheck disable=SC2154 # bats's run sets stderr
load ../../helpers
load common

recursive_experiment() {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 main a b a b leaf
		sample 2 2 0 main a b
		sample 3 4 0 main c a b a
		sample 4 8 0 main a leaf
		sample 1500 16 0 main libx.so@c
		end 2000
	END
}

@test "a fragment has gprofng's layout, and recursion counts once" {
	recursive_experiment
	shows -outfile /dev/null -csingle b -outfile - -cprepend a a.er <<'END'
Callers and callees sorted by metric: Attributed Total CPU Time

Attr. Total    Name
CPU
 sec.      %
============== Callers
0.004  12.90   c
0.003   9.68   main
0.      0.     b

============== Stack Fragment
               a
0.002   6.45   b

============== Callees
0.004  12.90   a
0.001   3.23   leaf
END
	contains "$(mx display -csingle '<Total>' a.er)" $'= No Callers\n\n============== Stack Fragment'
	contains "$(mx display -csingle leaf a.er)" $'leaf\n\n============== No Callees'
}

@test "a fragment is edited at both ends" {
	recursive_experiment
	yields '[.rows[] | select(.role | IN("fragment", "self")).name] | join(" ")' -csingle a -cappend b \
		-cprepend c 1 -crmlast -crmfirst -crmfirst a.er 2>said <<'END'
"a"
"a b"
"c a b"
"c a"
"a"
"a"
END
	contains "$(<said)" 'keeps its only function'
	refuses "'csingle' starts one" -cappend a a.er
	refuses '1 for c in app, 2 for c in libx.so' -csingle c a.er
	refuses 'each slice would change' -outfile /dev/null -csingle a -foreach second 'cappend b' a.er
	printf 'csingle main\ncappend a\n' >steps
	yields '[.rows[] | select(.role == "caller")["a.totalcpu"]]' -time_select -2s -foreach second 'script steps' a.er <<'END'
[0.015]
[0.011]
[0.016]
[]
END
}

@test "bottomup starts from the leaves, and follows its depth and the limit" {
	recursive_experiment
	shows -time_select -1s -bottomup 2 a.er <<'END'
Functions Bottom-up Tree. Metric: Attributed Total CPU Time

Attr. Total    Name
CPU
 sec.      %
0.015 100.00   +-<Total>
0.009  60.00     +-leaf
0.008  53.33     | +-a
0.001   6.67     | +-b
0.004  26.67     +-a
0.004  26.67     | +-b
0.002  13.33     +-b
0.002  13.33       +-a
END
	equal "$(rows -limit 6 -bottomup a.er)" '<Total>|c|main|leaf|a|main'
	refuses 'whole number of levels' -bottomup 0 a.er
}

@test "bottomup cuts a tree that would be too large, and says so" {
	{
		printf '%s\n' 'process 1 app' 'thread 1 0 main'
		seq -f 'sample 1 1 0 main again*1000 leaf%.0f' 1100
		echo 'end 2'
	} | synthesize a.er
	run -0 --separate-stderr mx display -printmode csv -limit 1000 -bottomup a.er
	contains "$stderr" 'too large to show below depth 953'
	equal "$(cut -d, -f1 <<<"${lines[1]}")" 1.1
	equal "$(rows -limit 3 -bottomup a.er 2>&1)" '<Total>|leaf1|again'
}

@test "fsummary is fsingle for each function, in order" {
	small_experiment
	shows -sort i.totalcpu -limit 3 -fsummary a.er < <(
		printf 'Functions sorted by metric: Inclusive Total CPU Time\n\n'
		mx display -fsingle '<Total>' -fsingle main -fsingle spin a.er
	)
}

@test "a mistyped name draws a suggestion" {
	synthesize a.er <<-'END'
		process 1 app
		thread 1 0 main
		sample 1 1 0 interpreted@Matrix.multiply interpreted@Matrix.cell1 interpreted@Matrix.cell2
		end 2
	END
	refuses "did you mean 'functions'?" -fucntions a.er
	refuses "did you mean 'expert'?" -viewmode exprt a.er
	refuses "did you mean 'Matrix.multiply'?" -csingle mutliply a.er
	refuses "did you mean 'Matrix.cell1' or 'Matrix.cell2'?" -fsingle matrix.cell a.er
	refuses 'no sampled function' -fsingle unrelated a.er
	lacks "$stderr" 'did you mean'
}

# Past some thousands of samples, queries go through the stacks in another way.
load ../../helpers
load common

setup_file() {
	"$BUILD/testsuite/tools/large" --samples 40000 --threads 4 --stacks 2000 --functions 60 \
		--seconds 10 "$BATS_FILE_TMPDIR/service.er"
}

# Adds up the lines of folded stacks that have the same stack.
merged() {
	awk '{ sums[$1] += $2 } END { for (stack in sums) printf "%s %d\n", stack, sums[stack] }' | sort
}

@test "the stacks of many samples are the sum of those of few" {
	local service=$BATS_FILE_TMPDIR/service.er
	mx display -export folded - "$service" | sort >all
	printf 'thread_select %d\nexport folded -\n' 1 2 3 4 | mx display "$service" | merged >summed
	diff -u summed all
	equal "$(awk '{ sum += $2 } END { printf "%d", sum }' all)" 40000000
}

# lists_its_stacks SELECTION...
lists_its_stacks() {
	local service=$BATS_FILE_TMPDIR/service.er
	mx display "$@" -export folded - "$service" | awk '{
		count = split($1, frames, ";")
		own[frames[count]] += $2 / 1000
		for (i = 1; i <= count; i++)
			if (seen[frames[i]] != NR) {
				seen[frames[i]] = NR
				all[frames[i]] += $2 / 1000
			}
	} END { for (name in all) print name, own[name] + 0, all[name] }' | sort >expected
	mx display "$@" -printmode json -functions "$service" |
		jq -r '.rows[1:][] | "\(.name) \(.["e.totalcpu"] * 1000 | round) \(.["i.totalcpu"] * 1000 | round)"' |
		sort >found
	diff -u expected found
}

@test "the function list of many samples, or of few among them, counts recursion once" {
	lists_its_stacks
	(($(wc -l <found) > 50))
	lists_its_stacks -export folded /dev/null -time_select 9s-9.005s
	(($(wc -l <found) > 10))
}

@test "a limit keeps the first rows of the whole list, in any order" {
	local service=$BATS_FILE_TMPDIR/service.er order limit
	for order in e.totalcpu -e.totalcpu name; do
		mx display -printmode csv -time_select 1s-1.02s -sort "$order" -functions "$service" >all
		for limit in 1 2 7; do
			mx display -printmode csv -time_select 1s-1.02s -sort "$order" -limit "$limit" -functions "$service" >first
			diff -u <(head -n $((limit + 1)) all) first
		done
	done
}

@test "a stack filter over many samples keeps the stacks that have the function" {
	local service=$BATS_FILE_TMPDIR/service.er
	mx display -export folded - "$service" | grep -w step_41 | sort >expected
	mx display -stack_select '^step_41$' -export folded - "$service" | sort >found
	diff -u expected found
	[[ -s found ]]
}

@test "one CPU and several read the same" {
	local service=$BATS_FILE_TMPDIR/service.er cpu
	cpu=$(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
	taskset -c "$cpu" mx display -header -calltree -threads "$service" >one
	mx display -header -calltree -threads "$service" >several
	diff -u one several
}

# What -H costs beside heaptrack, until the recording is complete. A round is 8,191 allocations.
# shellcheck shell=bash disable=SC2154

rounds=${MX_BENCH_ROUNDS:-1000}
cc -O2 -g -pthread -o allocate "$top/testsuite/workloads/allocate.c"
has_peer heaptrack && has_heaptrack=yes || has_heaptrack=

# compare_heap WHAT COMMAND...
compare_heap() {
	rm -f heap.{bare,mx,peer}
	for ((run = 0; run < runs; run++)); do
		measure heap.bare "${@:2}"
		measure heap.mx mx collect -q -O heap -H on "${@:2}"
		# Calls that were dropped would make it look fast.
		grep 'traced calls' output >&2 || true
		[[ ! $has_heaptrack ]] || measure heap.peer heaptrack -o peer "${@:2}"
	done
	row "$1: alone, s" "$(median heap.bare)"
	if [[ $has_heaptrack ]]; then
		row "  with -H, s" "$(median heap.mx)" heaptrack "$(median heap.peer)" '<= 1'
		row "  with -H, CPU s" "$(median heap.mx 2)" heaptrack "$(median heap.peer 2)" '<= 1'
	else
		row "  with -H, s" "$(median heap.mx)"
	fi
}

compare_heap "Trees in 1 thread" ./allocate "$rounds" 1
compare_heap "Trees in 4 threads" ./allocate $((rounds / 4)) 4
PYTHONMALLOC=malloc compare_heap "Python on malloc" /usr/bin/python3 "$top/testsuite/workloads/unparse.py" $((rounds / 50 + 1)) 0

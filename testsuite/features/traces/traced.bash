# Writes the lines for `synthesize` that stand for traced calls.
# shellcheck shell=bash

heap_events() {
	cat <<-END
		event heapallocbytes 'Bytes Allocated' bytes
		event heapalloccnt Allocations count
		event heapleakbytes 'Bytes Leaked' bytes
		event heapleakcnt Leaks count
		event heappeakbytes 'Bytes at Peak' bytes
	END
}

io_events() {
	cat <<-END
		event ioreadtime 'Read Time' ns
		event ioreadbytes 'Read Bytes' bytes
		event ioreadcnt 'Read Count' count
		event iowritetime 'Write Time' ns
		event iowritebytes 'Write Bytes' bytes
		event iowritecnt 'Write Count' count
		event ioothertime 'Other I/O Time' ns
		event ioothercnt 'Other I/O Count' count
		event ioerrortime 'I/O Error Time' ns
		event ioerrorcnt 'I/O Error Count' count
	END
}

sync_events() {
	echo "event sync 'Sync Wait Time' ns"
	echo "event syncn 'Sync Wait Count' count"
}

# weigh MS STACK EVENT WEIGHT [EVENT WEIGHT]...
weigh() {
	local time=$1 stack=$2
	while shift 2 && (($#)); do
		printf 'event %s\nsample %s %s -1 %s\n' "$1" "$time" "$2" "$stack"
	done
}

# sizes MS THREAD EVENT COUNT LEAST MOST [LONGEST_NS]: THREAD counts from 1 in its process.
sizes() {
	local -A what=([heapalloccnt]=3 [heapleakcnt]=5 [ioreadcnt]=9 [iowritecnt]=12)
	echo "raw events sizes $(($1 * 1000000)) $2 ${what[$3]} ${*:4}"
}

# blocks alloc|leak MS THREAD COUNT SIZE STACK
blocks() {
	weigh "$2" "$6" "heap$1cnt" "$4" "heap$1bytes" $(($4 * $5))
	sizes "$2" "$3" "heap$1cnt" "$4" "$5" "$5"
}

# transfers read|write MS THREAD COUNT SIZE EACH_MS STACK
transfers() {
	weigh "$2" "$7" "io$1cnt" "$4" "io$1bytes" $(($4 * $5)) "io$1time" $(($4 * $6))
	sizes "$2" "$3" "io$1cnt" "$4" "$5" "$5" $(($6 * 1000000))
}

# query FILTER DISPLAY_ARGUMENTS...
query() {
	mx display -printmode json "${@:2}" | jq -c "$1"
}

# For stacks that are deeper than perf's copy.
# shellcheck shell=bash

# is_whole EXPERIMENT ROOT PREFIX: such a stack is read while its thread stands still. Root's real-time
# readers and ptrace see to that. On a busy machine an ordinary user's reader is often late, and then
# the stack says that it is truncated.
is_whole() {
	if is_quiet || [[ $3 == confined ]] || { [[ $3 == env ]] && chrt --fifo 1 true 2>/dev/null; }; then
		has_share "$1" "$2" '>=97'
	else
		has_share "$1" "$2" '>=40' &&
			has_share "$1" "$2" '>=97' -filters '!(FNAME("<Truncated-stack>") SOME IN STACK)'
	fi
}

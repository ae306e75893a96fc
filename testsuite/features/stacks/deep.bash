# For stacks that are deeper than perf's copy.
# shellcheck shell=bash

# is_whole EXPERIMENT ROOT PREFIX: such a stack is read while its thread stands still. Root's real-time
# readers and ptrace see to that. On a busy machine an ordinary user's reader may be late most of the
# time, and then the stack says that it is truncated. Some must still be whole.
is_whole() {
	if is_quiet || [[ $3 == confined ]] || { [[ $3 == env ]] && chrt --fifo 1 true 2>/dev/null; }; then
		has_share "$1" "$2" '>=97'
	else
		has_share "$1" "$2" '>=97' -filters '!(FNAME("<Truncated-stack>") SOME IN STACK)'
	fi
}

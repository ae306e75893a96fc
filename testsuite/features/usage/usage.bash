# Synthetic platform recordings.
# shellcheck shell=bash

load "${BASH_SOURCE[0]%/*}/../../helpers"
load "$TOP/testsuite/features/display/common"

# record NAME: a machine of 4 CPUs that has series of every kind, all at rest, and then standard input.
record() {
	cat - <(echo) /dev/fd/3 3<&0 <<-'END' | "$BUILD/testsuite/tools/synthesize-platform" "$1"
		machine 4 2
		set memory.used "" 1073741824
		set memory.available "" 8589934592
		set memory.faults "" 0
		set disk.busy_time sda 0
		set disk.read_bytes sda 0
		set disk.write_bytes sda 0
		set net.rx_bytes eth0 0
		set net.tx_bytes eth0 0
		set net.tx_bytes lo 0
	END
}

# At rest for 2 s, then 4 s on all CPUs with a peak in the third, then 4 s waiting for a disk.
three_intervals() {
	record "${1:-a.er}" <<-'END'
		run 2
		mark compute
		cpu 0-3 0.9 0.05
		run 2
		cpu 0-3 0.95 0.05
		run 1
		cpu 0-3 0.85 0.05
		run 1
		mark save
		cpu 0-3 0 0.05 0.2
		set memory.used "" 2147483648
		set disk.busy_time sda 0.9
		set disk.write_bytes sda 512000000
		run 4
	END
}

# figures NAME[:DEVICE] ARGUMENTS...: prints the mean and the peak, to 6 decimals.
figures() {
	mx display -printmode json "${@:2}" | jq -r --arg key "$1" '
		.rows[] | select([.name, .device // empty] | join(":") == $key) |
		[.mean, .peak | if . then . * 1e6 | round / 1e6 else . end | tostring] | join(" ")'
}

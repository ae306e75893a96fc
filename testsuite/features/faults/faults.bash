# Ordeals that the test command has a few of, and testsuite/long/faults.bats many.
# shellcheck shell=bash disable=SC2154 # bats's run sets output and stderr

FAULTS=$TOP/testsuite/features/faults

# Moves to where an ordinary user can run ./steady and ./split.
prepare_workloads() {
	become_user
	BATS_TEST_DIRNAME=$FAULTS compile steady.c
	compile split.c
}

# survives_kills SEED COUNT LONGEST_DELAY [as_user]
survives_kills() {
	"${@:4}" env --default-signal=INT /usr/bin/python3 - "${@:1:3}" <"$FAULTS/kills.py"
}

# survives_damage SEED COUNT EXPERIMENT
survives_damage() {
	python3 "$FAULTS/damage.py" "$@"
}

# survives_full_disk TMPFS_OPTIONS CAPTURE SECONDS [as_user]: the program finishes, or is not started,
# and the total is true or comes with a warning.
survives_full_disk() {
	echo "tmpfs $*"
	rm -rf full.er && mkdir -p small
	# shellcheck disable=SC2016
	run --separate-stderr "${@:4}" unshare --map-current-user --keep-caps --mount sh -c '
		mount -t tmpfs -o "$0" none small || exit
		mx collect --capture "$1" -p hi -o small/full ./split 12 "$2"
		status=$?
		[ ! -e small/full.er ] || cp -r small/full.er .
		exit $status' "$1" "$2" "$(calculate "$3 / 12")"
	if ((status == 125)); then
		contains "$stderr" 'No space left on device'
		[[ ! $output && ! -e full.er ]]
		return
	fi
	((status == 0)) || fail "status $status: $stderr"
	local used said=$stderr
	used=$(printed cpu)
	run -0 --separate-stderr mx display -printmode json -functions full.er
	if [[ $said == *'No space left on device'* ]]; then
		contains "$stderr" warning
	fi
	[[ $stderr == *unfinished* ]] || near "$(jq '.rows[0]["i.totalcpu"]' <<<"$output")" "$used" "0.03 + $used / 20"
}

needs_mount_namespace() {
	as_user unshare --map-current-user --keep-caps --mount true || skip "namespaces are not allowed"
}

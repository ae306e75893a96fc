# shellcheck shell=bash

load ../display/common

ALL=(-s on -H on -i on)
export ALL

# traced FUNCTION METRIC...: its inclusive values in traced.er, on one line. Without a row it fails,
# unless under or_zero.
traced() {
	mx display -printmode json -name short -metrics "$(IFS=: && set -- "${@:2}" && echo "${*/#/i.}")" \
		-functions traced.er |
		jq -er --arg name "$1" --arg optional "${MAY_LACK_ROW:-}" '
			[.rows[] | select(.name == $name)] as $rows | select($rows != [] or $optional != "") |
			[$ARGS.positional[] as $metric | [$rows[]["i." + $metric]] | add // 0] | join(" ")' \
			--args "${@:2}" || no_number "traced.er has no $1"
}

# has_heap FUNCTION ALLOCATIONS BYTES LEAKS BYTES
has_heap() {
	equal "$(traced "$1" heap{alloc,leak}{cnt,bytes})" "${*:2}"
}

# has_io FUNCTION READS BYTES WRITES BYTES OTHERS ERRORS
has_io() {
	equal "$(traced "$1" io{read,write}{cnt,bytes} io{other,error}cnt)" "${*:2}"
}

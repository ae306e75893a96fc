# Shared by the tests of privacy.
# shellcheck shell=bash

load ../display/common
load ../viewer/viewer

SECRET=swordfish

# make_secret FILE: an old file that only this user can read.
make_secret() {
	mkdir -p "$(dirname "$1")"
	seq -f "$SECRET %.0f" 8 >"$1"
	chmod 600 "$1"
	touch -d '1 hour ago' "$1"
}

# record_claim EXPERIMENT FILE [PREFIX]...: of a program whose code claims to come from FILE.
record_claim() {
	[[ -x /usr/bin/python3 ]] || skip "needs python3"
	cp -p "$BATS_TEST_DIRNAME/claims.py" "$TOP/collect/api/python/mxapi.py" .
	"${@:3}" mx collect -q -p hi --paused --share -o "$1" /usr/bin/python3 -BES claims.py "$2"
}

# What sudo leaves for a command of user 65534's.
as_sudo() {
	SUDO_UID=65534 SUDO_GID=65534 "$@"
}

# are_private PATH...: with all below them.
are_private() {
	local open
	open=$(find "$@" -perm /077) || return
	equal "$open" ''
}

# are_shared PATH...: likewise, under the umask 022.
are_shared() {
	local other
	other=$(find "$@" -type d ! -perm 755 -o -type f ! -perm 644) || return
	equal "$other" ''
}

# are_callers PATH...
are_callers() {
	local other
	other=$(find "$@" ! -uid 65534 -o ! -gid 65534) || return
	equal "$other" ''
}

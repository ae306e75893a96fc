#!/usr/bin/env bats
# What is committed, installed in each of the three ways and used by an ordinary user.
# Runs alone: it builds mx four times.

load ../helpers
load ../features/exports/viewers
load ../features/serve/serve

export BATS_TEST_TIMEOUT=3600

setup_file() {
	git -C "$TOP" rev-parse HEAD >/dev/null || skip "needs a git checkout"
	JDK=$("$TOP/scripts/find-jdks" | tail -n 1)
	[[ $JDK ]] || skip "needs a JDK"
	# Builds are laid out as the checkout's is, so that ccache, if it is in use, has their objects.
	export JDK CLONE=$BATS_FILE_TMPDIR/clone CCACHE_BASEDIR=$BATS_RUN_TMPDIR
	git clone --quiet "$TOP" "$CLONE"
	MX_BUILD=$CLONE/build MX_CONFIGURE=--enable-werror "$CLONE/scripts/build" dist
}

# works_from PREFIX: with no mx but the installed one, and as a user who can't read the builds.
works_from() {
	rm "$OPEN_DIRECTORY/bin/mx"
	chmod go= "$BATS_RUN_TMPDIR"
	PATH=$1/bin:$JDK/bin:${PATH//"$BUILD:"/}
	export HOME=$OPEN_DIRECTORY
	[[ $(command -v mx) == "$1/bin/mx" ]]
	cp "$WORKLOADS/MxV.java" "$TOP"/testsuite/features/api/{Steps.java,steps.c} .
	as_user javac -g -sourcepath "$1/share/mx/java" -d . MxV.java Steps.java
	cc -I"$1/include" -I"$WORKLOADS" -pthread -c steps.c
	as_user env PYTHONPATH="$1/share/mx/python" python3 -B -c 'import mxapi; mxapi.mark("a")'
	contains "$(man -M "$1/share/man" mx-serve)" --max-upload
	[[ -s $1/share/bash-completion/completions/mx && -s $1/share/doc/mx/docs/reference/serve.md ]]

	as_user mx collect -q -o mxv.er java MxV 2000 20 60
	local early late
	early=$(inclusive mxv.er MxV.multiply -time_select 0s-1s)
	late=$(inclusive mxv.er MxV.multiply -time_select 1s-)
	holds "$late > 0"
	near "$early + $late" "$(inclusive mxv.er MxV.multiply)" 0.002
	contains "$(as_user mx display -time_select 1s- -source MxV.multiply mxv.er)" 'oneCell(matrix[row]'

	as_user mx collect -q -H on -i on -o traced.er java MxV 200 2 0
	contains "$(as_user mx display -ioactivity traced.er)" MxV.class
	contains "$(as_user mx display -allocs traced.er)" JLI_Launch

	as_user mx display html -o page.html mxv.er
	contains "$(browse "file://$PWD/page.html")" '>Total CPU Time: '
	# shellcheck disable=SC2034 # serve uses it
	((EUID != 0)) || LAUNCHER=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	serve
	contains "$(browse "$URL")" traced.er
	contains "$(browse "$ROOT/view?token=$TOKEN&open=mxv.er")" '>Total CPU Time: '
}

@test "from a clone, and make uninstall leaves no file" {
	needs chromium man
	become_user
	make -s -j"$(nproc)" -C "$CLONE/build" install prefix="$PWD/prefix"
	[[ ! $(git -C "$CLONE" status --porcelain) ]]
	works_from "$PWD/prefix"
	make -s -C "$CLONE/build" uninstall prefix="$PWD/prefix"
	[[ ! $(find prefix ! -type d -o -name mx) ]]
}

@test "from the tarball, without git, npm or the autotools" {
	needs chromium man
	become_user
	mkdir absent
	for program in git npm node aclocal{,-1.16} automake{,-1.16} auto{conf,header,reconf,m4te}; do
		printf '#!/bin/sh\necho %s >>%q\nexit 127\n' "$program" "$PWD/wanted" >"absent/$program"
		chmod +x "absent/$program"
	done
	tar -xzf "$CLONE"/build/mx-*.tar.gz -C "$BATS_TEST_TMPDIR"
	(
		PATH=$PWD/absent:$PATH
		cd "$BATS_TEST_TMPDIR"/mx-*/
		mkdir build && cd build
		../configure --quiet --enable-werror --prefix="$OPEN_DIRECTORY/prefix"
		make -s -j"$(nproc)" install
	)
	[[ ! -e wanted ]] || fail "it ran $(<wanted)"
	rm -r "$BATS_TEST_TMPDIR"/mx-*/
	works_from "$PWD/prefix"
}

@test "from the Debian package, in which lintian finds no fault" {
	needs chromium man dh lintian
	become_user
	make -s -C "$CLONE/build" deb
	package=$(echo "$CLONE"/build/mx_*.deb)
	lintian --fail-on error,warning "$package"
	contains "$(dpkg-deb --field "$package" Depends)" libunwind
	dpkg-deb --extract "$package" root
	works_from "$PWD/root/usr"
}

@test "make distcheck passes, and the tarball has every committed file" {
	make -s -j"$(nproc)" -C "$CLONE/build" distcheck DISTCHECK_CONFIGURE_FLAGS='--quiet CFLAGS=-O0'
	run comm -23 <(git -C "$CLONE" ls-files | grep -vx .gitignore | sort) \
		<(tar -tzf "$CLONE"/build/mx-*.tar.gz | cut -d / -f 2- | sort)
	[[ ! $output ]]
}

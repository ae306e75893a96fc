#!/usr/bin/env bats
# Cython's functions have their own names and lines. MX_CYTHON names another Cython to try.
# shellcheck disable=SC2154 # list sets names

load ../../helpers
load ../names/names
load sources

setup_file() {
	export CYTHON=${MX_CYTHON:-cython3}
	command -v "$CYTHON" python3-config >/dev/null || skip "needs Cython and Python's headers"
	cd "$BATS_FILE_TMPDIR" || return
	mkdir pack
	touch pack/__init__.py
	cp "$BATS_TEST_DIRNAME/kinds.pyx" pack
	"$CYTHON" pack/kinds.pyx
}

# build_kinds COMPILER [OPTION]...
build_kinds() {
	# shellcheck disable=SC2046
	"$@" -w -shared -fPIC $(python3-config --includes) -o kinds.so "$BATS_FILE_TMPDIR/pack/kinds.c"
	list kinds.so
}

has_every_kind() {
	has pack.kinds.{inner,both,'both (wrapper)',calc_sum,'calc_sum (wrapper)'} \
		pack.kinds.calc_sum.{nested,lambda,genexpr} pack.kinds.{fft_2d,wait} \
		pack.kinds.Box.{__init__,hidden,items,size.__get__} pack.kinds.Plain.method \
		'kinds.<module>'
	[[ $(grep -E '^pack.*[^)]#|^__pyx_(pw|pf|gb|f)_4pack' <<<"$names") == '' ]] ||
		fail "a name is shared or mangled: $names"
}

@test "every kind of function, compiled as C" {
	build_kinds gcc
	has_every_kind
}

@test "and as C++" {
	build_kinds g++ -x c++
	has_every_kind
}

@test "a matrix product shows its hot .pyx line, also from the archive alone" {
	mkdir -p work/pack
	cd work
	touch pack/__init__.py
	cp "$BATS_TEST_DIRNAME/matrix.pyx" pack
	"$CYTHON" pack/matrix.pyx
	# shellcheck disable=SC2046
	gcc -w -O2 -g -shared -fPIC $(python3-config --includes) -o pack/matrix.so pack/matrix.c
	echo 'from pack import matrix; matrix.product(512)' >main.py
	mx collect -q -o ../run.er "$(python3-config --prefix)/bin/python3" main.py
	cd "$BATS_TEST_TMPDIR"

	local hot shown=(-limit 2 -lines -source product -source '<module> (main.py)' run.er)
	hot=$(grep -n 'total +=' work/pack/matrix.pyx | cut -d: -f1)
	equal "$(rows -limit 2 -functions run.er)" '<Total>|pack.matrix.product'
	contains "$(rows -name mangled -limit 2 -functions run.er)" __pyx_f_4pack_6matrix_product
	# A sample lands after the load that stalls, which may be in the loop's own line.
	[[ $(rows -limit 2 -lines run.er) =~ product,\ line\ ($hot|$((hot - 1)))\ in\ \"matrix.pyx ]]
	mx display "${shown[@]}" >before
	contains "$(<before)" 'total += '
	contains "$(<before)" 'matrix.product(512)'
	mx archive -q -m '/work/|^pack|^main' run.er
	rm -r work
	diff -u before <(mx display "${shown[@]}")
}

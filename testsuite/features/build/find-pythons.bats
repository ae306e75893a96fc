#!/usr/bin/env bats

load ../../helpers

# python DIRECTORY MINOR FREE_THREADED
python() {
	printf '#!/bin/sh\necho "%s"\n' "$2 $3 $1" | install -D /dev/stdin "$1/bin/python3"
}

@test "the first Python of each version from 3.8 is listed, oldest first" {
	python free 13 1
	python 'with space' 13 0
	python again 13 0
	python old 9 0
	python older 7 0
	export MX_PYTHONS='free/bin/python3:with space/bin/python3:again/bin/python3:absent:old/bin/python3:older/bin/python3'
	run -0 "$TOP/scripts/find-pythons"
	[[ $output == $'old\nwith space\nfree' ]]
	run -0 "$TOP/scripts/find-pythons" 3.13t
	[[ $output == free ]]
	run -1 "$TOP/scripts/find-pythons" 3.12
}

@test "the cache, PATH and pyenv are searched" {
	become_user
	HOME=$PWD
	python cache/python-3.97 97 0
	python path 98 0
	python .pyenv/versions/3.99.0 99 0
	MX_PYTHONS='' PYENV_ROOT='' PATH=$PWD/path/bin:$PATH MX_JDK_CACHE=cache run -0 "$TOP/scripts/find-pythons"
	contains "$output" $'cache/python-3.97\npath\n.pyenv/versions/3.99.0'
}

@test "a Python that only root can run gives way to one that all can, and is listed on request" {
	needs_root
	become_user
	python cache/python-3.98 98 0
	python cache/python-3.99 99 0
	python path 98 0
	chmod 700 cache
	unset MX_PYTHONS
	export PATH=$PWD/path/bin:$PATH MX_JDK_CACHE=cache
	run -0 "$TOP/scripts/find-pythons" 3.98
	[[ $output == path ]]
	run -1 "$TOP/scripts/find-pythons" 3.99
	run -0 "$TOP/scripts/find-pythons" --private 3.99
	[[ $output == cache/python-3.99 ]]
}

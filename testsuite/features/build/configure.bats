#!/usr/bin/env bats

load ../../helpers

@test "configure names every package that is missing, and no other" {
	mkdir modules
	IFS=: read -ra directories < <(pkg-config --variable=pc_path pkg-config)
	for directory in "${directories[@]}"; do
		[[ ! -d $directory ]] || cp -rf "$directory/." modules
	done
	rm modules/{jansson,libunwind}.pc
	# A link, because configure refuses a source directory with a space in its name.
	ln -s "$TOP" source
	run -1 env PKG_CONFIG_LIBDIR="$PWD/modules" PKG_CONFIG_PATH= BISON=false source/configure --quiet
	[[ ${lines[-1]} == *'apt-get install bison libjansson-dev libunwind-dev' ]]
}

@test "install-deps knows every package that configure asks for" {
	mapfile -t packages < <(sed -n 's/^MX_NEED_.*\[\(.*\)\])$/\1/p' "$TOP/configure.ac")
	holds "${#packages[@]} > 5"
	for package in "${packages[@]}"; do
		grep -qwF -- "$package" "$TOP/scripts/install-deps" || fail "$package is not there"
	done
}

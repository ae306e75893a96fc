#!/usr/bin/env bats
# Samples get the names of what really ran, whatever happens to the files.

load ../../helpers

# plugin NAME [FLAGS...]
plugin() {
	compile plugin.c -shared -fPIC "-DNAME=$1" "${@:2}"
	mv plugin "$1.so"
}

@test "a library that takes another's address keeps its own name and time" {
	compile host.c -ldl
	plugin first
	plugin other
	run -0 mx collect -q -p 0.5 -o reuse ./host ./first.so 0.05 ./other.so 0.2 ./first.so 0.05
	[[ ${lines[0]} == "${lines[1]}" ]]
	has_time reuse.er first 0.1
	has_time reuse.er other 0.2
}

@test "a library that is overwritten between its runs keeps its names, also without a build id" {
	compile host.c -ldl
	for id in sha1 none; do
		plugin first "-Wl,--build-id=$id"
		plugin other "-Wl,--build-id=$id"
		# shellcheck disable=SC2016
		mx collect -q -p 0.5 -o "$id" sh -c 'for name in first other; do cp $name.so lib.so; ./host ./lib.so 0.1; done; : >lib.so'
		has_time "$id.er" first 0.1
		has_time "$id.er" other 0.1
	done
}

@test "a program that is deleted while it runs keeps its names" {
	become_user
	compile spin.c
	as_user mx collect -q -o deleted sh -c 'exec 9<spin; rm spin; exec /proc/self/fd/9 0.2'
	has_share deleted.er spin '>=95'
}

@test "a library that has no file is read through its descriptor, with its static names" {
	become_user
	compile host.c -ldl
	for id in sha1 none; do
		plugin first "-Wl,--build-id=$id"
		as_user mx collect -q -o "$id" ./host -d ./first.so 0.2
		has_share "$id.er" first '>=95'
		has_share "$id.er" main '>=95'
	done
}

@test "it keeps its names if mx looks while the loader has mapped only a part of it" {
	become_user
	compile host.c -ldl
	plugin first
	as_user mx collect -q -o early ./host -s ./first.so 0.2
	has_share early.er run '>=95'
	has_share early.er main '>=95'
}

@test "it is read from the process if mx looks when the descriptor is closed" {
	become_user
	compile host.c -ldl
	plugin first
	# shellcheck disable=SC2016
	as_user mx collect -q -o late sh -c 'kill -STOP $PPID
		./host -c ./first.so 0.6 | { read -r address; kill -CONT $PPID; }'
	has_share late.er run '>=95'
	has_share late.er main '>=95'
	absent late.er first
}

@test "a program in other mount and pid namespaces keeps its names" {
	unshare --map-root-user --mount --pid --fork true || skip "namespaces are not allowed"
	compile spin.c
	compile host.c -ldl
	plugin inside
	mkdir box
	cp spin box/host
	mx collect -q -o boxed unshare --map-root-user --mount --pid --fork \
		sh -c 'mount -t tmpfs none box && cp host inside.so box && box/host box/inside.so 0.2'
	has_time boxed.er inside 0.2
}

@test "-a says which objects are archived" {
	compile spin.c -Wl,--no-as-needed -lm
	local unused
	unused=$(readelf -n "$(cc -print-file-name=libm.so.6)" | awk '/Build ID/ { print $3 }')
	mx collect -q -o none -a off ./spin 0.05
	mx collect -q -o used ./spin 0.05
	mx collect -q -o all -a ldobjects ./spin 0.05
	[[ ! -e none.er/archive ]]
	has_share none.er spin '>=90'
	cmp spin "used.er/archive/$(readelf -n spin | awk '/Build ID/ { print $3 }')"
	[[ -e all.er/archive/$unused ]]
}

@test "the experiment holds nothing of the environment or the stack" {
	compile spin.c
	SECRET=hunter2-hunter2 mx collect -q -o secret ./spin 0.05
	run -1 grep -r hunter2 secret.er
}

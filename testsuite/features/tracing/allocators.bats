#!/usr/bin/env bats
# mx collect -H with other allocators than the C library's, and with calls that pass preloading by.

load ../../helpers
load tracing

# with_allocator LIBRARY COMPILER FLAGS...: builds operators.cc.
with_allocator() {
	[[ $(cc -print-file-name="$1") == /* ]] || skip "needs $1"
	"$2" -O1 -g -std=c++17 -fsized-deallocation "$BATS_TEST_DIRNAME/operators.cc" \
		-Wl,--no-as-needed -l:"$1" "${@:3}"
}

# A busy machine may draw a warning about the clock's samples.
doubts_nothing() {
	equal "$(grep -v 'sampling interval' <<<"$output")" ""
}

sees_operators() {
	run -0 mx collect -q -O traced -H on "$@"
	doubts_nothing
	has_heap leak_each_form 8 16320 8 16320
	has_heap free_each_form 12 768 0 0
	has_heap set_aside 1 70000 0 0
	has_heap mix_interfaces 3 3300 1 100
}

sees_allocator() {
	for compiler in $(matrix g++ clang++); do
		with_allocator "$1" "$compiler" -o operators "${@:2}"
		sees_operators ./operators
	done
}

@test "every form of new and delete is seen in the C++ library" {
	sees_allocator libstdc++.so.6
}

@test "and in jemalloc, with its own functions" {
	sees_allocator libjemalloc.so.2 -Wl,-z,now
}

@test "and in tcmalloc" {
	sees_allocator libtcmalloc_minimal.so.4
}

@test "and in mimalloc" {
	sees_allocator libmimalloc.so.2
}

@test "and in an allocator that only a plugin brings along" {
	with_allocator libtcmalloc_minimal.so.4 g++ -shared -fPIC -Dmain=run -o plugin.so
	cc -x c -o host - <<-'END'
		#include <dlfcn.h>
		int main(void) {
			void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND);
			((void (*)(void))dlsym(plugin, "leak_each_form"))();
			((void (*)(void))dlsym(plugin, "free_each_form"))();
		}
	END
	run -0 mx collect -q -O traced -H on ./host
	has_heap leak_each_form 8 16320 8 16320
	has_heap free_each_form 12 768 0 0
}

@test "variables that are named like an allocator's functions are left alone" {
	cc -x c -shared -fPIC -o plugin.so - <<-'END'
		#include <stdlib.h>
		void *(*je_malloc)(size_t) = malloc;
		void (*je_free)(void *) = free;
		void use(void) { je_free(je_malloc(500)); }
	END
	cc -x c -o host - <<-'END'
		#include <dlfcn.h>
		int main(void) { ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "use"))(); }
	END
	mx collect -q -O traced -H on ./host
	has_heap use 1 500 0 0
}

@test "blocks that an allocator may have freed wholesale are no leaks" {
	with_allocator libmimalloc.so.2 g++ -o operators
	run -0 mx collect -q -O traced -H on ./operators destroy
	contains "$output" "where mx could not see it"
	has_heap leak_each_form 8 16320 0 0
	has_heap mix_interfaces 3 3300 1 100
}

@test "nor are those of an arena that jemalloc has destroyed" {
	[[ $(cc -print-file-name=libjemalloc.so.2) == /* ]] || skip "needs libjemalloc.so.2"
	cc -x c -w -o arena - -l:libjemalloc.so.2 <<-'END'
		#include <stdio.h>
		void *mallocx(size_t size, int flags);
		int mallctl(const char *name, void *old, size_t *old_size, void *new, size_t size);
		int main(void) {
			unsigned arena;
			char name[64];
			mallctl("arenas.create", &arena, &(size_t){ sizeof(arena) }, 0, 0);
			mallocx(1000, (arena + 1) << 20 | 1 << 8);
			sprintf(name, "arena.%u.destroy", arena);
			return mallctl(name, 0, 0, 0, 0);
		}
	END
	mx collect -q -O traced -H on ./arena
	has_heap main 1 1000 0 0
}

@test "mimalloc's strings and heaps are seen" {
	[[ $(cc -print-file-name=libmimalloc.so.2) == /* ]] || skip "needs libmimalloc.so.2"
	cc -x c -o heaps - -l:libmimalloc.so.2 <<-'END'
		void *mi_heap_new(void), *mi_strdup(const char *), *mi_heap_malloc(void *, long);
		void *mi_heap_realloc(void *, void *, long);
		int use(void *heap) {
			return !mi_strdup("abc") || !mi_heap_realloc(heap, mi_heap_malloc(heap, 100), 5000);
		}
		int main(void) { return use(mi_heap_new()); }
	END
	mx collect -q -O traced -H on ./heaps
	has_heap use 3 5104 2 5004
}

@test "calls that are bound by RTLD_DEEPBIND or dlsym are seen, also by an ordinary user" {
	become_user
	for compiler in $(matrix gcc clang); do
		"$compiler" -O1 -g -DPLUGIN -shared -fPIC -o plugin.so "$BATS_TEST_DIRNAME/bindings.c"
		"$compiler" -O1 -g -o bindings "$BATS_TEST_DIRNAME/bindings.c"
		run -0 as_user mx collect -q -O traced -H on ./bindings
		doubts_nothing
		has_heap hand_over 4 243000 1 3000
		has_heap construct 1 40 1 40
	done
}

# The library that mx embeds and has traced programs preload. They have no sanitizer's runtime.
noinst_PROGRAMS = collect/preload/libmxtrace.so
collect_preload_libmxtrace_so_SOURCES = \
	collect/arch/x86_64/switch_stack.c \
	collect/arch/x86_64/thunks.c \
	collect/preload/allocators.c collect/preload/allocators.h \
	collect/preload/files.c collect/preload/files.h \
	collect/preload/heap.c collect/preload/heap.h \
	collect/preload/io.c \
	collect/preload/next.c collect/preload/next.h \
	collect/preload/messages.c collect/preload/messages.h \
	collect/preload/buffer.h \
	collect/preload/readable.c collect/preload/readable.h \
	collect/preload/session.c collect/preload/session.h \
	collect/preload/signatures.c collect/preload/signatures.h \
	collect/preload/streams.c \
	collect/preload/sync.c \
	collect/preload/unload.c \
	collect/preload/unwind.c collect/preload/unwind.h
collect_preload_libmxtrace_so_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden -fexceptions \
	-ftls-model=initial-exec -fno-delete-null-pointer-checks -fno-sanitize=all
# libunwind also defines the functions behind C++ exceptions, so libgcc_s has to come before it.
collect_preload_libmxtrace_so_LDFLAGS = -shared -Wl,-z,now,-z,defs \
	-Wl,--no-as-needed,-lgcc_s,--as-needed -Wl,--version-script=$(srcdir)/collect/preload/versions.map
collect_preload_libmxtrace_so_LDADD = $(UNWIND_LIBS)
EXTRA_DIST += collect/preload/.clang-tidy collect/preload/versions.map

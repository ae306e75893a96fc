# The library that mx embeds and has traced programs preload. They have no sanitizer's runtime.
noinst_PROGRAMS = collect/trace/libmxtrace.so
collect_trace_libmxtrace_so_SOURCES = \
	collect/arch/x86_64/switch_stack.c collect/arch/x86_64/switch_stack.h \
	collect/arch/x86_64/thunks.c collect/arch/x86_64/thunks.h \
	collect/trace/allocators.c collect/trace/allocators.h \
	collect/trace/dynamic.c collect/trace/dynamic.h \
	collect/trace/files.c collect/trace/files.h \
	collect/trace/heap.c collect/trace/heap.h \
	collect/trace/io.c \
	collect/trace/next.c collect/trace/next.h \
	collect/trace/notes.c collect/trace/notes.h \
	collect/trace/now.h \
	collect/trace/pool.h \
	collect/trace/readable.c collect/trace/readable.h \
	collect/trace/session.c collect/trace/session.h \
	collect/trace/signatures.c collect/trace/signatures.h \
	collect/trace/streams.c collect/trace/streams.h \
	collect/trace/sync.c \
	collect/trace/unload.c \
	collect/trace/unwind.c collect/trace/unwind.h
collect_trace_libmxtrace_so_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden -fexceptions \
	-ftls-model=initial-exec -fno-delete-null-pointer-checks -fno-sanitize=all
# libunwind also defines the functions behind C++ exceptions, so libgcc_s has to come before it.
collect_trace_libmxtrace_so_LDFLAGS = -shared -Wl,-z,now,-z,defs \
	-Wl,--no-as-needed,-lgcc_s,--as-needed -Wl,--version-script=$(srcdir)/collect/trace/versions.map
collect_trace_libmxtrace_so_LDADD = $(UNWIND_LIBS)
EXTRA_DIST += collect/trace/.clang-tidy collect/trace/versions.map

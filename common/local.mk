libmxcommon_a_SOURCES = \
	common/base/array.h \
	common/base/create.c common/base/create.h \
	common/base/cursor.h \
	common/base/error.c common/base/error.h \
	common/base/exhaustion.c common/base/exhaustion.h \
	common/base/fence.c common/base/fence.h \
	common/base/file.c common/base/file.h \
	common/base/intern.c common/base/intern.h \
	common/base/pages.c common/base/pages.h \
	common/base/checksum_file.c common/base/checksum_file.h \
	common/base/text.c common/base/text.h \
	common/base/units.c common/base/units.h \
	common/base/worker_pool.c common/base/worker_pool.h \
	common/elf/debuglink.c common/elf/debuglink.h \
	common/elf/dwarf.c common/elf/dwarf.h \
	common/elf/image.c common/elf/image.h \
	common/elf/minidebug.c common/elf/minidebug.h \
	common/elf/pclntab.c common/elf/pclntab.h \
	common/elf/section.c common/elf/section.h \
	common/format/chunk-file.c common/format/chunk-file.h \
	common/format/chunk.c common/format/chunk.h \
	common/format/document.c common/format/document.h \
	common/format/hold.c common/format/hold.h \
	common/format/index.c common/format/index.h \
	common/format/inventory.c common/format/inventory.h \
	common/format/layout.h \
	common/format/manifest.c common/format/manifest.h \
	common/format/merged.c common/format/merged.h \
	common/format/pack.c common/format/packed.h \
	common/format/platform.c common/format/platform.h \
	common/format/platform_writer.c common/format/platform_writer.h \
	common/format/provenance.c common/format/provenance.h \
	common/format/quantities.def \
	common/format/reader.c common/format/reader.h \
	common/format/records.c common/format/records.h \
	common/format/schema.c common/format/schema.h \
	common/format/series.c common/format/series.h \
	common/format/stream.c common/format/stream.h \
	common/format/traces.h \
	common/format/unpack.c common/format/unpacked.c \
	common/format/waits.h \
	common/format/writer.c common/format/writer.h

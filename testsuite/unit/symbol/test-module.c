/* The objects named here are this program and its libraries. */
#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>

#include "common/elf/image.h"
#include "display/symbol/module.h"
#include "testsuite/unit/common/scratch.h"

/* A loaded object, and a place in it. */
typedef struct {
	MxImage *image;
	const char *base;
	uint64_t offset;
	MxObjectRecord record;
} Subject;

static void clear_subject(Subject *subject)
{
	mx_image_free(subject->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, clear_subject)

/* The record gives the object a path and a name in the archive; neither file exists yet. */
static Subject subject_at(const void *code)
{
	struct link_map *map;
	Dl_info info;

	g_assert_true(dladdr1(code, &info, (void **)&map, RTLD_DL_LINKMAP));

	MxImage *image = mx_image_open(*map->l_name ? map->l_name : "/proc/self/exe", NULL);

	g_assert_nonnull(image);
	return (Subject){
		image,
		info.dli_fbase,
		(const char *)code - (const char *)info.dli_fbase,
		{ .path = scratch_path("program"), .build_id = image->build_id, .archive = "copy" },
	};
}

static const char *write_file(const char *name, const Subject *subject)
{
	GBytes *bytes = subject->image->bytes;

	return scratch_write(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void assert_named(const Subject *subject, const char *expected)
{
	g_autoptr(MxModule) module = mx_module_new(&subject->record, scratch_directory());

	g_assert_cmpstr(mx_module_function(module, subject->offset)->long_name, ==, expected);
	g_assert_null(mx_module_problem(module));
}

static void assert_unnamed(const Subject *subject, const char *reason)
{
	g_autoptr(MxModule) module = mx_module_new(&subject->record, scratch_directory());
	g_autofree char *expected = g_strdup_printf("program+0x%" PRIx64, subject->offset);
	g_autoptr(GPtrArray) inlined = g_ptr_array_new();

	g_assert_null(mx_module_problem(module));

	const MxSymbol *symbol = mx_module_function(module, subject->offset);

	g_assert_cmpstr(symbol->long_name, ==, expected);
	g_assert_nonnull(strstr(mx_module_problem(module), reason));
	mx_module_inlined(module, subject->offset, inlined);
	g_assert_cmpuint(inlined->len, ==, 0);
	g_assert_cmpstr(mx_module_source_file(module, symbol), ==, "");
}

static void test_archive(void)
{
	g_auto(Subject) subject = subject_at(test_archive);

	assert_unnamed(&subject, "No such file");
	write_file("archive/copy", &subject);
	assert_named(&subject, "test_archive");
}

static void test_archive_name(void)
{
	g_auto(Subject) subject = subject_at(test_archive_name);

	write_file("archive/copy", &subject);
	subject.record.archive = "../archive/copy";
	assert_unnamed(&subject, "no intact copy");
}

static void test_original(void)
{
	g_auto(Subject) subject = subject_at(test_original);

	write_file("program", &subject);
	assert_named(&subject, "test_original");
	scratch_write("archive/copy", g_bytes_get_data(subject.image->bytes, NULL), 4096);
	assert_named(&subject, "test_original");
}

static void test_other_build(void)
{
	g_auto(Subject) subject = subject_at(test_other_build);

	write_file("program", &subject);
	write_file("archive/copy", &subject);
	subject.record.build_id = "0123456789abcdef";
	assert_unnamed(&subject, "has changed");
}

static void test_no_build_id(void)
{
	g_auto(Subject) subject = subject_at(test_no_build_id);
	g_autoptr(MxImage) original = mx_image_open(write_file("program", &subject), NULL);

	subject.record.build_id = "";
	subject.record.size = original->status.st_size;
	subject.record.mtime = mx_image_mtime(original);
	assert_named(&subject, "test_no_build_id");
	subject.record.mtime++;
	assert_unnamed(&subject, "has changed");
	subject.record.mtime--;
	subject.record.size++;
	assert_unnamed(&subject, "has changed");
}

static void test_fifo(void)
{
	g_auto(Subject) subject = subject_at(test_fifo);

	g_assert_no_errno(mkfifo(subject.record.path, 0600));
	assert_unnamed(&subject, "not a regular file");
}

static void test_aliases(void)
{
	void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
	const char *names[] = { "malloc", "free", "write", "nanosleep" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_auto(Subject) subject = subject_at(dlsym(libc, names[i]));

		write_file("program", &subject);
		assert_named(&subject, names[i]);
	}
	dlclose(libc);
}

/* Archives the read-only segments, and the dynamic section as the file or as memory has it. */
static void archive_memory(const Subject *subject, bool relocated)
{
	size_t size;
	const char *file = g_bytes_get_data(subject->image->bytes, &size);
	g_autofree char *copy = g_malloc0(size);
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(subject->image->elf, i, &header); i++) {
		bool from_memory = header.p_type == PT_DYNAMIC && relocated;

		if (header.p_type == PT_DYNAMIC ||
		    (header.p_type == PT_LOAD && !(header.p_flags & PF_W)))
			memcpy(copy + header.p_offset,
			       from_memory ? subject->base + header.p_vaddr
					   : file + header.p_offset,
			       header.p_filesz);
	}
	Elf64_Ehdr *elf = (Elf64_Ehdr *)copy;

	elf->e_shoff = elf->e_shnum = elf->e_shstrndx = 0;
	scratch_write("archive/copy", copy, (gssize)size);
}

static void test_memory(void)
{
	g_auto(Subject) subject = subject_at(dlsym(RTLD_DEFAULT, "g_strsplit"));
	g_autoptr(MxModule) from_file = NULL;
	GElf_Shdr text;

	g_assert_nonnull(mx_image_section(subject.image, ".text", &text));
	write_file("archive/whole", &subject);
	subject.record.archive = "whole";
	from_file = mx_module_new(&subject.record, scratch_directory());
	subject.record.archive = "copy";
	for (int relocated = 0; relocated < 2; relocated++) {
		archive_memory(&subject, relocated);
		assert_named(&subject, "g_strsplit");

		g_autoptr(MxModule) module = mx_module_new(&subject.record, scratch_directory());

		for (uint64_t at = text.sh_offset; at < text.sh_offset + text.sh_size; at += 101) {
			const MxSymbol *expected = mx_module_function(from_file, at);

			g_assert_cmphex(mx_module_function(module, at)->address, ==,
					expected->address);
		}
	}
}

static void test_vdso(void)
{
	const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	void *library = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);

	if (!vdso || !library) {
		g_test_skip("this process has no vDSO");
		return;
	}
	size_t size = vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr);
	g_auto(Subject) subject = {
		.image = mx_image_from_bytes(g_bytes_new(vdso, size)),
		.offset = (const char *)dlsym(library, "__vdso_time") - (const char *)vdso,
	};

	subject.record = (MxObjectRecord){ .path = "[vdso]",
					   .build_id = subject.image->build_id,
					   .archive = "copy" };
	write_file("archive/copy", &subject);
	assert_named(&subject, "time");
}

static void name_all_code(const Subject *subject, const GElf_Shdr *text)
{
	g_autoptr(MxModule) module = mx_module_new(&subject->record, scratch_directory());
	g_autoptr(GPtrArray) symbols = g_ptr_array_new();

	for (uint64_t at = 0; at < text->sh_offset + text->sh_size; at += 211) {
		g_ptr_array_add(symbols, (void *)mx_module_function(module, at));
		mx_module_inlined(module, at, symbols);
	}
	for (guint i = 0; i < symbols->len; i++) {
		const MxSymbol *symbol = symbols->pdata[i];

		g_assert_true(symbol->mangled && symbol->long_name && symbol->short_name);
		g_assert_nonnull(mx_module_source_file(module, symbol));
	}
}

/* Each section in turn gets random bytes; the null section stands for the whole file. */
static void test_damage(void)
{
	g_auto(Subject) subject = subject_at(test_damage);
	g_autoptr(GRand) random = g_rand_new_with_seed(g_test_thorough() ? g_test_rand_int() : 1);
	size_t size;
	const char *file = g_bytes_get_data(subject.image->bytes, &size);
	GElf_Shdr text, header;

	g_assert_nonnull(mx_image_section(subject.image, ".text", &text));
	for (size_t i = 0; gelf_getshdr(elf_getscn(subject.image->elf, i), &header); i++) {
		uint64_t length = i ? header.sh_size : size;

		for (int count = 1; length && header.sh_type != SHT_NOBITS && count < 1000;
		     count *= 8) {
			g_autofree char *copy = g_memdup2(file, size);

			for (int j = 0; j < count; j++)
				copy[header.sh_offset + g_rand_int(random) % length] =
					(char)g_rand_int(random);
			scratch_write("archive/copy", copy, (gssize)size);
			name_all_code(&subject, &text);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
	g_test_add_func("/module/archive", test_archive);
	g_test_add_func("/module/name-that-leaves-the-archive", test_archive_name);
	g_test_add_func("/module/original", test_original);
	g_test_add_func("/module/other-build", test_other_build);
	g_test_add_func("/module/no-build-id", test_no_build_id);
	g_test_add_func("/module/fifo", test_fifo);
	g_test_add_func("/module/aliases", test_aliases);
	g_test_add_func("/module/copy-of-memory", test_memory);
	g_test_add_func("/module/vdso", test_vdso);
	g_test_add_func("/module/damage", test_damage);
	return g_test_run();
}

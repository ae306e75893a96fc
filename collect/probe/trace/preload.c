#include "collect/probe/trace/preload.h"

#include <stdio.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "collect/arch/arch.h"
#include "collect/system/script.h"
#include "common/base/error.h"
#include "common/elf/image.h"

#define MAX_INTERPRETERS 4

__asm__(".pushsection .rodata\n"
	"library_start: .incbin \"collect/preload/libmxtrace.so\"\n"
	"library_end: .popsection");
extern const char library_start[] __attribute__((visibility("hidden")));
extern const char library_end[] __attribute__((visibility("hidden")));

static bool gains_privileges(const char *path, const struct stat *status)
{
	return (status->st_mode & S_ISUID && status->st_uid != getuid()) ||
	       (status->st_mode & S_ISGID && status->st_gid != getgid()) ||
	       (getuid() && getxattr(path, "security.capability", NULL, 0) > 0);
}

static bool has_soname(const MxImage *image, const char *part, Elf64_Sxword tag)
{
	GElf_Shdr header;
	Elf_Scn *section = mx_image_section(image, ".dynamic", &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Dyn entry;

	for (int i = 0; data && gelf_getdyn(data, i, &entry); i++) {
		const char *name = entry.d_tag == tag ? elf_strptr(image->elf, header.sh_link,
								   entry.d_un.d_val)
						      : NULL;

		if (name && strstr(name, part))
			return true;
	}
	return false;
}

static const char *find_obstacle(const char *path, const MxImage *image)
{
	GElf_Phdr interpreter;

	if (gelf_getclass(image->elf) != ELFCLASS64)
		return "it is a 32-bit program";
	if (image->machine != MX_ELF_MACHINE)
		return "it is built for another architecture";
	if (!mx_image_program_header(image, PT_INTERP, &interpreter) &&
	    !has_soname(image, "ld-linux", DT_SONAME))
		return "it is statically linked";
	if (gains_privileges(path, &image->status))
		return "it is set-user-ID or gains other privileges";
	if (has_soname(image, "libasan.", DT_NEEDED))
		return "its AddressSanitizer has to be the first library";
	if (has_soname(image, "libc.musl", DT_NEEDED))
		return "it is linked with musl";
	return NULL;
}

bool mx_preload_check(const char *program, GError **error)
{
	g_autofree char *path = g_find_program_in_path(program);

	for (int i = 0; path && i < MAX_INTERPRETERS; i++) {
		g_auto(GStrv) interpreter = mx_script_interpreter(path, false);

		if (!interpreter)
			break;
		g_free(path);
		path = g_strdup(*interpreter);
	}

	/* The exec says better what is wrong with one that can't be read. */
	g_autoptr(MxImage) image = path ? mx_image_open(path, NULL) : NULL;
	const char *obstacle = image ? find_obstacle(path, image) : NULL;

	return !obstacle ||
	       mx_fail(error, MX_ERROR_UNSUPPORTED,
		       "-s, -H and -i preload a library, which %s cannot load: %s", path, obstacle);
}

/* Programs of other users may read it, since they can be descendants, but none may change it. */
static bool make_directory(const char *path, GError **error)
{
	struct stat status;
	struct statvfs system;

	if (strpbrk(path, " :$") || *path != '/')
		return mx_fail(error, MX_ERROR_UNSUPPORTED, "LD_PRELOAD cannot name %s", path);
	if (g_mkdir_with_parents(path, 0755) < 0 || lstat(path, &status) < 0 ||
	    statvfs(path, &system) < 0)
		return mx_fail_errno(error, "cannot make %s", path);
	if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || status.st_mode & 022)
		return mx_fail(error, MX_ERROR_UNSUPPORTED, "%s is not this user's alone", path);
	if (system.f_flag & ST_NOEXEC)
		return mx_fail(error, MX_ERROR_UNSUPPORTED, "%s is mounted noexec", path);
	chmod(path, 0755);
	return true;
}

static bool write_library(const char *path, GError **error)
{
	size_t size = library_end - library_start, found_size;
	g_autofree char *found = NULL;

	if (!(g_file_get_contents(path, &found, &found_size, NULL) && found_size == size &&
	      !memcmp(found, library_start, size)) &&
	    !g_file_set_contents_full(path, library_start, (gssize)size,
				      G_FILE_SET_CONTENTS_CONSISTENT, 0644, error))
		return false;
	chmod(path, 0644);
	return true;
}

/* The directories tell versions apart, so that reports always show the same name. */
static char *install_in(const char *parent, GError **error)
{
	g_autofree char *sum = g_compute_checksum_for_data(
		G_CHECKSUM_SHA1, (const guchar *)library_start, library_end - library_start);
	g_autofree char *own = g_strdup_printf("%s/mx-%u", parent, geteuid());
	g_autofree char *directory = g_strdup_printf("%s/%.12s", own, sum);
	g_autofree char *path = g_build_filename(directory, "libmxtrace.so", NULL);

	return make_directory(own, error) && make_directory(directory, error) &&
			       write_library(path, error)
		       ? g_steal_pointer(&path)
		       : NULL;
}

char *mx_preload_setting(GError **error)
{
	g_autofree char *path = install_in(P_tmpdir, NULL);
	const char *others = g_getenv("LD_PRELOAD") ?: "";

	if (!path && !(path = install_in(g_get_tmp_dir(), NULL)) &&
	    !(path = install_in(g_get_user_cache_dir(), error))) {
		g_prefix_error(error, "there is no place for the tracing library; set TMPDIR: ");
		return NULL;
	}
	return g_strconcat("LD_PRELOAD=", path, *others ? ":" : "", others, NULL);
}

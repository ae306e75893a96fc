#include "common/format/provenance.h"

#include <fcntl.h>
#include <fts.h>
#include <stdint.h>

#include "common/base/create.h"
#include "common/base/fence.h"
#include "common/base/file.h"
#include "common/format/document.h"
#include "common/format/layout.h"

typedef struct {
	char *home;
	char *identity;
} Provenance;

static const MxMember members[] = {
	{ "home", NULL, MX_MEMBER_STRING, offsetof(Provenance, home) },
	{ "identity", NULL, MX_MEMBER_STRING, offsetof(Provenance, identity) },
	{ 0 },
};

static void clear_provenance(Provenance *provenance)
{
	mx_document_clear(members, provenance);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Provenance, clear_provenance)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static bool is_callers(const char *directory)
{
	struct stat status;

	return stat(directory, &status) == 0 && mx_is_caller(status.st_uid) &&
	       !(status.st_mode & S_IWOTH);
}

/* The text counts too, since cp writes into the inode that it finds. NULL on failure. */
static char *identify(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_MANIFEST, NULL);
	struct statx status;

	if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) <
		    0 ||
	    !S_ISREG(status.stx_mode) || status.stx_size > MX_MAX_DOCUMENT_BYTES)
		return NULL;

	struct statx_timestamp birth =
		status.stx_mask & STATX_BTIME ? status.stx_btime : (struct statx_timestamp){ 0 };
	const uint64_t inode[] = { status.stx_ino, birth.tv_sec, birth.tv_nsec };
	g_autoptr(GBytes) text = mx_map_regular(path, NULL);

	return text ? g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)inode,
					      sizeof(inode), g_bytes_get_data(text, NULL),
					      g_bytes_get_size(text))
		    : NULL;
}

void mx_provenance_claim(const char *directory, const char *home)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_PROVENANCE, NULL);
	g_auto(Provenance) provenance = { mx_path_resolve(home), identify(directory) };
	json_auto_t *document = json_object();

	mx_document_set(document, members, &provenance);

	g_autoptr(GBytes) text = mx_document_dump(document);

	mx_write_file(path, text, NULL);
}

static bool read_provenance(const char *directory, Provenance *provenance)
{
	g_autofree char *path = g_build_filename(directory, MX_PATH_PROVENANCE, NULL);
	json_auto_t *document = is_callers(directory) ? mx_document_load(path, NULL) : NULL;

	return document && mx_document_get(document, members, provenance, NULL);
}

bool mx_provenance_is_claimed(const char *directory)
{
	g_auto(Provenance) provenance = { 0 };
	g_autofree char *identity =
		read_provenance(directory, &provenance) ? identify(directory) : NULL;

	return identity && g_str_equal(identity, provenance.identity);
}

static bool have_same_bytes(const char *first, const char *second)
{
	g_autoptr(GBytes) a = mx_map_regular(first, NULL);
	g_autoptr(GBytes) b = a ? mx_map_regular(second, NULL) : NULL;

	return b && g_bytes_get_size(a) == g_bytes_get_size(b) && g_bytes_equal(a, b);
}

/* Samples, which are most of the bytes, name no file. */
static bool is_copy_of(const char *directory, const char *original)
{
	g_autofree char *root = mx_path_resolve(directory);
	g_autoptr(FTS) tree = fts_open((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
			continue;

		g_autofree char *twin =
			g_build_filename(original, entry->fts_path + strlen(root), NULL);

		if (entry->fts_info != FTS_F ||
		    !(g_str_has_suffix(entry->fts_name, MX_SUFFIX_SAMPLES) ||
		      have_same_bytes(entry->fts_path, twin)))
			return false;
	}
	return tree;
}

bool mx_provenance_is_own(const char *directory)
{
	g_auto(Provenance) provenance = { 0 };

	return mx_provenance_is_claimed(directory) || (read_provenance(directory, &provenance) &&
						       mx_provenance_is_claimed(provenance.home) &&
						       is_copy_of(directory, provenance.home));
}

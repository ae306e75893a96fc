#include "display/load/group.h"

#include <string.h>
#include <sys/stat.h>

#include "common/format/manifest.h"
#include "common/format/merged.h"
#include "display/load/lines.h"

#define HEADING "#analyzer experiment group"
#define SUFFIX ".erg"

typedef struct {
	GPtrArray *members;
	GPtrArray *warnings;
	const char *chain[MX_MAX_GROUP_DEPTH]; /* the groups that are being read */
	unsigned depth;
	size_t bytes;
} Expansion;

static bool read_group(Expansion *self, const char *path, GError **error);

bool mx_is_same_file(const char *first, const char *second)
{
	struct stat a, b;

	return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

bool mx_is_group(const char *path)
{
	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return false;
	if (!g_ascii_strcasecmp(strrchr(path, '.') ?: "", SUFFIX))
		return true;

	MxLines lines = { .file = fopen(path, "re"), .name = path };
	g_autoptr(GString) line = g_string_new(NULL);

	if (!lines.file)
		return false;
	mx_lines_read(&lines, line, NULL);
	fclose(lines.file);
	return !g_ascii_strncasecmp(line->str, HEADING, strlen(HEADING));
}

/* Takes spaces, a comment and quotes off @line. */
static const char *strip_line(char *line)
{
	char *name = g_strchug(line);
	char *close = *name == '"' || *name == '\'' ? strchr(name + 1, *name) : NULL;

	for (char *at = close ?: name; *at; at++)
		if (*at == '#' && (at == name || g_ascii_isspace(at[-1]))) {
			*at = '\0';
			break;
		}
	g_strchomp(name);
	if (!close || close[1])
		return name;
	*close = '\0';
	return name + 1;
}

/* gprofng looks only in the working directory, which ties a group to one. */
static char *locate(Expansion *self, const MxLines *lines, const char *name)
{
	g_autofree char *directory = g_path_get_dirname(lines->name);

	if (g_path_is_absolute(name) || g_str_equal(directory, "."))
		return g_strdup(name);

	g_autofree char *beside = g_build_filename(directory, name, NULL);

	if (!g_file_test(name, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&beside);
	if (!g_file_test(beside, G_FILE_TEST_EXISTS))
		return g_strdup(name);
	if (!mx_is_same_file(beside, name))
		g_ptr_array_add(self->warnings,
				g_strdup_printf("%s:%u: using %s, and not the %s in the working "
						"directory",
						lines->name, lines->number, beside, name));
	return g_steal_pointer(&beside);
}

static bool add_parts(Expansion *self, const char *path, GError **error)
{
	g_auto(GStrv) parts = mx_experiment_parts(path, error);
	/* Found out now, a wrong name gets its line, and costs no loading. */
	bool checks = self->depth && parts && g_str_equal(*parts, path);

	for (char **part = parts; part && *part; part++) {
		g_autoptr(MxManifest) manifest = checks ? mx_manifest_read(*part, error) : NULL;

		if (checks && !manifest)
			return false;
		if (self->members->len == MX_MAX_PARTS)
			return mx_fail(error, MX_ERROR_USAGE, "a group has at most %d experiments",
				       MX_MAX_PARTS);
		g_ptr_array_add(self->members, g_strdup(*part));
	}
	return parts;
}

static bool add_member(Expansion *self, const char *path, GError **error)
{
	return mx_is_group(path) ? read_group(self, path, error) : add_parts(self, path, error);
}

static bool read_members(Expansion *self, MxLines *lines, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);
	guint before = self->members->len;

	while (!lines->ended) {
		if (!mx_lines_read(lines, g_string_truncate(line, 0), error))
			return false;
		self->bytes += line->len + 1;
		if (self->bytes > MX_MAX_GROUP_BYTES)
			return mx_fail(error, MX_ERROR_USAGE,
				       "%s: a group and those in it have at most %d bytes",
				       lines->name, MX_MAX_GROUP_BYTES);

		const char *name = strip_line(line->str);
		g_autofree char *path = *name ? locate(self, lines, name) : NULL;

		if (path && !add_member(self, path, error)) {
			g_prefix_error(error, "%s:%u: ", lines->name, lines->number);
			return false;
		}
	}
	return self->members->len > before ||
	       mx_fail(error, MX_ERROR_USAGE, "the group %s lists no experiment", lines->name);
}

static bool read_group(Expansion *self, const char *path, GError **error)
{
	for (unsigned i = 0; i < self->depth; i++)
		if (mx_is_same_file(self->chain[i], path))
			return mx_fail(error, MX_ERROR_USAGE, "the group %s contains itself", path);
	if (self->depth == MX_MAX_GROUP_DEPTH)
		return mx_fail(error, MX_ERROR_USAGE, "groups nest more than %d deep",
			       MX_MAX_GROUP_DEPTH);

	MxLines lines = { .file = fopen(path, "re"), .name = path };

	if (!lines.file)
		return mx_fail_errno(error, "cannot read %s", path);
	self->chain[self->depth++] = path;

	bool done = read_members(self, &lines, error);

	self->depth--;
	fclose(lines.file);
	return done;
}

GPtrArray *mx_group_expand(const char *path, GPtrArray *warnings, GError **error)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);

	if (!add_member(&(Expansion){ .members = members, .warnings = warnings }, path, error))
		return NULL;
	return g_steal_pointer(&members);
}

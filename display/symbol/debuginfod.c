#include "display/symbol/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/file.h"

/* The client's own defaults would wait three times 90 s for each file. */
#define TIMEOUT_SECONDS "30"
#define RETRIES "0"
#define MEGABYTE 1e6

#define FUNCTIONS(ROW)                                                                             \
	ROW(begin)                                                                                 \
	ROW(end)                                                                                   \
	ROW(find_debuginfo)                                                                        \
	ROW(get_user_data)                                                                         \
	ROW(set_progressfn)                                                                        \
	ROW(set_user_data)

/* Loaded on first use: linked, it would bring curl and TLS into every run of the recorder. */
static struct {
#define DECLARE(name) typeof(debuginfod_##name) *(name);
	FUNCTIONS(DECLARE)
	bool is_loaded;
	bool has_failed;
} library;

G_LOCK_DEFINE_STATIC(library);

typedef struct {
	const char *name;
	int64_t start;
	bool is_terminal;
	bool has_begun;
} Progress;

static void give_up(const char *reason)
{
	fprintf(stderr, "mx: warning: no debug files come from %s: %s\n", DEBUGINFOD_URLS_ENV_VAR,
		reason);
	library.has_failed = true;
	/* With a list that has no server in it, the client still looks in its cache. */
	g_setenv(DEBUGINFOD_URLS_ENV_VAR, " ", TRUE);
}

static void load_library(void)
{
	void *handle = dlopen(DEBUGINFOD_SONAME, RTLD_NOW);

#define FIND(name) &&(library.name = dlsym(handle, "debuginfod_" #name))
	library.is_loaded = handle FUNCTIONS(FIND);
	if (!library.is_loaded)
		give_up(dlerror());
	g_setenv(DEBUGINFOD_TIMEOUT_ENV_VAR, TIMEOUT_SECONDS, FALSE);
	g_setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, RETRIES, FALSE);
}

/* While the client waits or cleans its cache, there is no @total, and @done only counts calls. */
static int show_progress(debuginfod_client *client, long done, long total)
{
	Progress *progress = library.get_user_data(client);

	if (total <= 0 && g_get_monotonic_time() - progress->start < G_USEC_PER_SEC)
		return 0;
	if (progress->is_terminal || !progress->has_begun)
		fprintf(stderr, "%smx: %s the debug file of %s%s",
			progress->is_terminal ? "\r\033[K" : "",
			total > 0 ? "fetching" : "asking for", progress->name,
			progress->is_terminal ? "" : "\n");
	if (progress->is_terminal && total > 0)
		fprintf(stderr, ": %.1f of %.1f MB", (double)done / MEGABYTE,
			(double)total / MEGABYTE);
	progress->has_begun = true;
	return 0;
}

/* Returns a descriptor, or a negative errno. */
static int fetch(const char *build_id, const char *name)
{
	Progress progress = { name, g_get_monotonic_time(), isatty(STDERR_FILENO), false };
	debuginfod_client *client = library.begin();

	if (!client)
		return -ENOMEM;
	library.set_user_data(client, &progress);
	library.set_progressfn(client, show_progress);

	int fd = library.find_debuginfo(client, (const unsigned char *)build_id, 0, NULL);

	if (progress.has_begun && progress.is_terminal)
		fputs("\r\033[K", stderr);
	library.end(client);
	return fd;
}

static int ask_servers(const char *build_id, const char *name)
{
	if (!library.is_loaded && !library.has_failed)
		load_library();
	if (!library.is_loaded)
		return -1;

	int fd = fetch(build_id, name);

	/* No such file; one above DEBUGINFOD_MAXSIZE; no server in the list. */
	if (fd < 0 && fd != -ENOENT && fd != -EFBIG && fd != -ENOSYS && !library.has_failed)
		give_up(fd == -ETIME ? "the server took too long" : g_strerror(-fd));
	return fd;
}

MxImage *mx_debuginfod_fetch(const char *build_id, const char *path)
{
	const char *urls = g_getenv(DEBUGINFOD_URLS_ENV_VAR);

	if (!*build_id || !urls || !*urls)
		return NULL;

	g_autofree char *file = g_path_get_basename(path);
	/* The name comes from the experiment, and goes to a terminal. */
	g_autofree char *name = g_strescape(file, NULL);

	G_LOCK(library);
	mx_autofd int fd = ask_servers(build_id, name);
	G_UNLOCK(library);

	g_autoptr(GMappedFile) mapped = fd >= 0 ? g_mapped_file_new_from_fd(fd, TRUE, NULL) : NULL;
	g_autoptr(MxImage) image =
		mapped ? mx_image_from_bytes(g_mapped_file_get_bytes(mapped)) : NULL;

	return image && !strcmp(image->build_id, build_id) ? g_steal_pointer(&image) : NULL;
}

#include "display/shell/pager.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/file.h"
#include "display/shell/message.h"
#include "display/table/terminal.h"

/* The shell must outlast a Ctrl-C that the pager survives, and less must let colours through. */
#define PRELUDE "trap : INT; export LESS=\"${LESS--X} -R\"; "

typedef enum {
	HOLDING,
	PAGING,
	DIRECT, /* there is no pager to run */
	QUIT,
} Stage;

struct MxPager {
	FILE *file;
	Stage stage;
	MxTerminal terminal;

	GString *held;
	unsigned row, column; /* where that ends on the screen */
	bool in_escape;

	FILE *pipe;
	struct sigaction on_interrupt, on_broken_pipe; /* as they were */
	int messages; /* takes the place of a standard error that the pager would draw over */
	int standard_error;
};

static const char *pager_command(void)
{
	return g_getenv("PAGER") ?: "less";
}

static bool can_run(const char *command)
{
	g_auto(GStrv) words = NULL;

	if (!g_shell_parse_argv(command, NULL, &words, NULL))
		return false;

	g_autofree char *program = g_find_program_in_path(*words);

	return program || strpbrk(*words, "=$~");
}

static void hold_messages(MxPager *self)
{
	self->messages = isatty(STDERR_FILENO) ? memfd_create("messages", MFD_CLOEXEC) : -1;
	self->standard_error = self->messages < 0 ? -1 : dup(STDERR_FILENO);
	if (self->standard_error >= 0)
		dup2(self->messages, STDERR_FILENO);
}

static void release_messages(MxPager *self)
{
	char bytes[BUFSIZ];

	if (self->standard_error >= 0) {
		dup2(self->standard_error, STDERR_FILENO);
		lseek(self->messages, 0, SEEK_SET);
		for (ssize_t size; (size = read(self->messages, bytes, sizeof(bytes))) > 0;)
			mx_write_all(STDERR_FILENO, bytes, size);
	}
	mx_close(&self->standard_error);
	mx_close(&self->messages);
}

static void start(MxPager *self)
{
	g_autofree char *command = g_strconcat(PRELUDE, pager_command(), NULL);
	const struct sigaction ignore = { .sa_handler = SIG_IGN };

	// NOLINTNEXTLINE(cert-env33-c): $PAGER is a command for the shell
	self->pipe = can_run(pager_command()) ? popen(command, "we") : NULL;
	self->stage = self->pipe ? PAGING : DIRECT;
	if (self->pipe) {
		sigaction(SIGINT, &ignore, &self->on_interrupt);
		sigaction(SIGPIPE, &ignore, &self->on_broken_pipe);
		hold_messages(self);
	} else if (g_getenv("PAGER")) {
		mx_message("warning: cannot run the PAGER '%s'", pager_command());
	}
}

static void stop(MxPager *self)
{
	pclose(self->pipe);
	release_messages(self);
	sigaction(SIGINT, &self->on_interrupt, NULL);
	sigaction(SIGPIPE, &self->on_broken_pipe, NULL);
	self->stage = QUIT;
}

static bool pass_on(MxPager *self, const char *bytes, size_t size)
{
	if (self->stage == PAGING && !mx_write_all(fileno(self->pipe), bytes, size))
		stop(self);
	if (self->stage == HOLDING || self->stage == DIRECT)
		return mx_write_all(STDOUT_FILENO, bytes, size);
	return self->stage == PAGING;
}

static void advance(MxPager *self, char byte)
{
	bool is_continuation = (byte & 0xc0) == 0x80;

	if (self->in_escape || byte == '\033') {
		self->in_escape = !g_ascii_isalpha(byte);
	} else if (byte == '\n' || (!is_continuation && ++self->column > self->terminal.columns)) {
		self->row++;
		self->column = byte != '\n';
	}
}

static ssize_t receive(void *pager, const char *bytes, size_t size)
{
	MxPager *self = pager;

	if (self->stage != HOLDING)
		return pass_on(self, bytes, size) ? (ssize_t)size : 0;
	g_string_append_len(self->held, bytes, (gssize)size);
	for (size_t i = 0; i < size; i++)
		advance(self, bytes[i]);
	/* The last row is for the prompt that follows. */
	if (self->row < self->terminal.rows)
		return (ssize_t)size;
	start(self);
	return pass_on(self, self->held->str, self->held->len) ? (ssize_t)size : 0;
}

MxPager *mx_pager_new(void)
{
	MxTerminal terminal = mx_terminal_of(STDOUT_FILENO);

	if (!terminal.rows || !*pager_command())
		return NULL;

	MxPager *self = g_new0(MxPager, 1);

	fflush(stdout);
	self->terminal = terminal;
	self->held = g_string_new(NULL);
	self->file = fopencookie(self, "w", (cookie_io_functions_t){ .write = receive });
	return self;
}

FILE *mx_pager_file(const MxPager *pager)
{
	return pager->file;
}

bool mx_pager_was_quit(const MxPager *pager)
{
	return pager->stage == QUIT;
}

void mx_pager_free(MxPager *pager)
{
	fclose(pager->file);
	if (pager->stage == HOLDING)
		pass_on(pager, pager->held->str, pager->held->len);
	if (pager->stage == PAGING)
		stop(pager);
	g_string_free(pager->held, TRUE);
	g_free(pager);
}

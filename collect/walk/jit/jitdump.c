/* jit-PID.dump: the binary format that the Linux sources specify in jitdump-specification.txt. */
#include "collect/walk/jit/entry.h"

#include <glib.h>

#define MAGIC 0x4a695444
#define FLAG_CYCLE_COUNTER 1

enum {
	RECORD_LOAD,
	RECORD_MOVE,
};

typedef struct {
	uint32_t magic, version, size, machine, padding, pid;
	uint64_t time, flags;
} FileHeader;

typedef struct {
	uint32_t kind, size;
	int64_t time;
} RecordHeader;

/* The name and the instructions follow it. */
typedef struct {
	uint32_t pid, tid;
	uint64_t address, start, size, index;
} CodeLoad;

typedef struct {
	uint32_t pid, tid;
	uint64_t address, old_start, start, size, index;
} CodeMove;

G_STATIC_ASSERT(sizeof(RecordHeader) + sizeof(CodeLoad) + MX_JIT_MAX_NAME <= MX_JIT_MAX_REST);

static bool parse_header(MxJitParser *parser, MxCursor bytes)
{
	FileHeader header;

	if (!mx_cursor_copy(&bytes, &header, sizeof(header)))
		return false;
	parser->broken = header.magic != MAGIC || header.size < sizeof(header);
	parser->past_header = true;
	parser->has_times = !(header.flags & FLAG_CYCLE_COUNTER);
	parser->skip = header.size;
	return true;
}

static bool report(MxJitParser *parser, const RecordHeader *header, MxJitEntry entry)
{
	if (!mx_jit_entry_fits(&entry))
		return false;
	entry.time = parser->has_times ? MAX(header->time, 0) : 0;
	entry.indexed = true;
	if (entry.size)
		parser->handle(&entry, parser->context);
	return true;
}

static bool parse_load(MxJitParser *parser, const RecordHeader *header, MxCursor body)
{
	CodeLoad load;

	if (!mx_cursor_copy(&body, &load, sizeof(load)))
		return false;

	g_autofree char *name = g_strndup((const char *)body.at, mx_cursor_left(&body));
	bool ends = strlen(name) < mx_cursor_left(&body) || strlen(name) == MX_JIT_MAX_NAME;

	return ends && report(parser, header,
			      (MxJitEntry){ load.start, load.size, name, .index = load.index });
}

static bool parse_move(MxJitParser *parser, const RecordHeader *header, MxCursor body)
{
	CodeMove move;

	return mx_cursor_copy(&body, &move, sizeof(move)) &&
	       report(parser, header,
		      (MxJitEntry){ move.start, move.size, .index = move.index, .moved = true });
}

/* Only the start of a record is waited for, so one of any size takes no memory. */
static bool parse_record(MxJitParser *parser, MxCursor bytes)
{
	RecordHeader header;
	MxCursor body;

	if (!mx_cursor_copy(&bytes, &header, sizeof(header)))
		return false;
	parser->broken = header.size < sizeof(header);
	if (parser->broken ||
	    !mx_cursor_take(&bytes,
			    MIN(header.size - sizeof(header), sizeof(CodeLoad) + MX_JIT_MAX_NAME),
			    &body))
		return false;
	if (header.kind == RECORD_LOAD)
		parser->damaged += !parse_load(parser, &header, body);
	else if (header.kind == RECORD_MOVE)
		parser->damaged += !parse_move(parser, &header, body);
	parser->skip = header.size;
	return true;
}

void mx_jitdump_parse(MxJitParser *parser, MxCursor *bytes)
{
	MxCursor passed;

	while (!parser->broken) {
		if (mx_cursor_take(bytes, MIN(parser->skip, mx_cursor_left(bytes)), &passed))
			parser->skip -= mx_cursor_left(&passed);
		if (!(parser->past_header ? parse_record(parser, *bytes)
					  : parse_header(parser, *bytes)))
			break;
	}
	if (parser->broken)
		bytes->at = bytes->end;
}

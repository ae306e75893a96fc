#include "collect/capture/perf/record.h"

#include <glib.h>

#include "common/elf/image.h"

typedef struct {
	uint32_t pid, tid;
} TaskIds;

typedef struct {
	TaskIds task;
	uint64_t time;
	uint32_t cpu, reserved;
} Identity;

/* A sample starts with the source and the identity; other records end with them, swapped. */
#define IDENTITY_BYTES (sizeof(uint64_t) + sizeof(Identity))

size_t mx_perf_time_offset(uint32_t type, size_t size)
{
	size_t identity = type == PERF_RECORD_SAMPLE
				  ? sizeof(struct perf_event_header) + sizeof(uint64_t)
				  : size - IDENTITY_BYTES;

	return identity + offsetof(Identity, time);
}

static bool take_counted(MxCursor *body, size_t unit, MxCursor *part)
{
	uint64_t count;

	return mx_cursor_copy(body, &count, sizeof(count)) && count <= UINT16_MAX &&
	       mx_cursor_take(body, count * unit, part);
}

static bool decode_snapshot(MxCursor body, MxSnapshot *snapshot)
{
	MxCursor chain, registers, stack;
	uint64_t abi, copied = 0;

	*snapshot = (MxSnapshot){ 0 };
	if (!take_counted(&body, sizeof(uint64_t), &chain) ||
	    !mx_cursor_copy(&body, &abi, sizeof(abi)) ||
	    !mx_cursor_take(&body, abi ? MX_REG_COUNT * sizeof(uint64_t) : 0, &registers) ||
	    !take_counted(&body, 1, &stack))
		return false;
	snapshot->kernel = (const uint64_t *)chain.at;
	snapshot->kernel_depth = mx_cursor_left(&chain) / sizeof(uint64_t);
	if (snapshot->kernel_depth && snapshot->kernel[0] >= (uint64_t)PERF_CONTEXT_MAX) {
		snapshot->kernel++;
		snapshot->kernel_depth--;
	}
	if (abi)
		mx_registers_from_perf(&snapshot->registers, (const uint64_t *)registers.at);
	/* The walkers know 64-bit frames only, so a 32-bit thread gets just its pc. */
	if (abi == PERF_SAMPLE_REGS_ABI_32)
		snapshot->registers.known = UINT64_C(1) << MX_REG_PC;
	mx_cursor_copy(&body, &copied, sizeof(copied));
	snapshot->stack = stack.at;
	snapshot->stack_size = MIN(copied, mx_cursor_left(&stack));
	return true;
}

static bool decode_map(MxCursor body, uint16_t misc, MxPerfRecord *record)
{
	struct {
		TaskIds task;
		uint64_t start, size, offset;
		union {
			struct {
				uint32_t major, minor;
				uint64_t inode, generation;
			};
			struct {
				uint8_t id_size, reserved[3], id[20];
			};
		};
		uint32_t protection, flags;
	} raw;

	if (!mx_cursor_copy(&body, &raw, sizeof(raw)))
		return false;
	record->map = (MxMapEvent){ raw.start, raw.size, raw.offset, .inode = raw.inode };
	if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		g_autofree char *text = mx_build_id_text(raw.id, MIN(raw.id_size, sizeof(raw.id)));

		g_strlcpy(record->build_id, text, sizeof(record->build_id));
		record->map.build_id = record->build_id;
	}
	record->event.map = &record->map;
	return mx_cursor_string(&body, &record->map.path);
}

static bool decode_task(MxCursor body, MxEvent *event)
{
	struct {
		pid_t pid, parent_pid, tid, parent_tid;
	} raw;

	if (!mx_cursor_copy(&body, &raw, sizeof(raw)))
		return false;
	event->pid = raw.pid;
	event->tid = raw.tid;
	event->parent_pid = raw.parent_pid;
	event->parent_tid = raw.parent_tid;
	return true;
}

/* The thread that a record is about need not be the one that wrote it. */
static bool decode_ids(MxCursor *body, MxEvent *event)
{
	return mx_cursor_copy(body, &event->pid, sizeof(event->pid)) &&
	       mx_cursor_copy(body, &event->tid, sizeof(event->tid));
}

bool mx_perf_decode(MxPerfRecord *record)
{
	const struct perf_event_header *header = record->header;
	MxEvent *event = &record->event;
	MxCursor body = record->body, id;

	switch (header->type) {
	case PERF_RECORD_SAMPLE:
		event->kind = MX_EVENT_SAMPLE;
		event->snapshot = &record->snapshot;
		return decode_snapshot(body, &record->snapshot);
	case PERF_RECORD_MMAP2:
		event->kind = MX_EVENT_MAP;
		return decode_map(body, header->misc, record);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		event->kind = header->type == PERF_RECORD_FORK ? MX_EVENT_FORK : MX_EVENT_EXIT;
		return decode_task(body, event);
	case PERF_RECORD_COMM:
		event->kind =
			header->misc & PERF_RECORD_MISC_COMM_EXEC ? MX_EVENT_EXEC : MX_EVENT_NAME;
		return decode_ids(&body, event) && mx_cursor_string(&body, &event->name);
	case PERF_RECORD_READ:
		event->kind = MX_EVENT_CPU_TIME;
		return decode_ids(&body, event) &&
		       mx_cursor_copy(&body, &event->weight, sizeof(event->weight));
	case PERF_RECORD_LOST:
		event->kind = MX_EVENT_LOST;
		return mx_cursor_take(&body, sizeof(uint64_t), &id) &&
		       mx_cursor_copy(&body, &event->lost_others, sizeof(event->lost_others));
	case PERF_RECORD_THROTTLE:
		event->kind = MX_EVENT_THROTTLED;
		return true;
	default:
		return false;
	}
}

bool mx_perf_identify(const struct perf_event_header *header, MxPerfRecord *record)
{
	MxCursor rest = mx_cursor(header + 1, header->size - sizeof(*header)), body;
	Identity identity;

	if (header->type == PERF_RECORD_SAMPLE) {
		if (!mx_cursor_copy(&rest, &record->source, sizeof(record->source)) ||
		    !mx_cursor_copy(&rest, &identity, sizeof(identity)))
			return false;
		body = rest;
	} else if (!mx_cursor_take(&rest, mx_cursor_left(&rest) - IDENTITY_BYTES, &body) ||
		   !mx_cursor_copy(&rest, &identity, sizeof(identity)) ||
		   !mx_cursor_copy(&rest, &record->source, sizeof(record->source))) {
		return false;
	}
	record->source_tid = (pid_t)identity.task.tid;
	record->event = (MxEvent){ .time = (int64_t)identity.time,
				   .pid = (pid_t)identity.task.pid,
				   .tid = (pid_t)identity.task.tid,
				   .cpu = (int)identity.cpu };
	record->header = header;
	record->body = body;
	return true;
}

MxPerfStackRoom mx_perf_stack_room(const struct perf_event_header *header)
{
	MxPerfRecord record;
	MxSnapshot snapshot;
	uint64_t room;

	if (header->type != PERF_RECORD_SAMPLE || !mx_perf_identify(header, &record) ||
	    !decode_snapshot(record.body, &snapshot))
		return (MxPerfStackRoom){ 0 };

	size_t offset = (const uint8_t *)snapshot.stack - (const uint8_t *)header;
	size_t used = (snapshot.stack_size + sizeof(room) - 1) / sizeof(room) * sizeof(room);

	memcpy(&room, (const uint8_t *)header + offset - sizeof(room), sizeof(room));
	if (!used || used > room || offset + room + sizeof(room) != header->size)
		return (MxPerfStackRoom){ 0 };
	return (MxPerfStackRoom){ offset, used, room - used };
}

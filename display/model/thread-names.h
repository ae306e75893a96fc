/* The names that a thread had in turn. */
#pragma once

#include "display/model/profile.h"

typedef struct {
	int64_t time; /* from when it holds; the first holds from the start */
	const char *text;
	uint32_t first; /* the position of the thread's first name with this text */
} MxThreadName;

/** Gives @thread the name @text, which must outlive it, from @time on. */
void mx_thread_add_name(MxThread *thread, int64_t time, const char *text);

/** Puts @text in the place of the latest name. */
void mx_thread_correct_name(MxThread *thread, const char *text);

/** Follows the last of those. A thread with several names gets a list of them as its own. */
void mx_thread_finish_names(MxThread *thread, MxProfile *profile);

static inline uint32_t mx_thread_count_names(const MxThread *thread)
{
	return thread->names ? thread->names->len : 1;
}

static inline const char *mx_thread_name(const MxThread *thread, uint32_t position)
{
	return thread->names ? g_array_index(thread->names, MxThreadName, position).text
			     : thread->name;
}

/** The first position of the name that @thread had at @time. */
uint32_t mx_thread_find_name(const MxThread *thread, int64_t time);

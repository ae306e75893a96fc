/* Reads the small text files of /proc and /sys. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/** Stands for a number that was not found. The writer takes it as a gap. */
#define MX_NO_NUMBER UINT64_MAX

/** Opens @name in @directory to be read again and again; -1, with errno set, if it can't. */
int mx_sys_open(const char *directory, const char *name);

/** Reads all of @fd, from its start, into @buffer and returns the text; "" if it can't. */
char *mx_sys_reread(int fd, GString *buffer);

/** The same for a file that the kernel makes in one piece, which saves a call. */
char *mx_sys_reread_whole(int fd, GString *buffer);

/** The number that such a file starts with, or MX_NO_NUMBER. */
uint64_t mx_sys_reread_number(int fd, GString *buffer);

/** The text of @name in @directory, without outer spaces, or NULL. Free with g_free(). */
char *mx_sys_text(const char *directory, const char *name);

/** The number that the file starts with, or MX_NO_NUMBER. */
uint64_t mx_sys_number(const char *directory, const char *name);

/** The value on the first line "@key...: VALUE", or NULL. Free with g_free(). */
char *mx_sys_field(const char *directory, const char *name, const char *key);

/** The names in @directory that match the glob @pattern, with numbers in order. */
GPtrArray *mx_sys_list(const char *directory, const char *pattern);

/** The last part of where the link @name leads, or NULL. Free with g_free(). */
char *mx_sys_link(const char *directory, const char *name);

/** Reads a number after blanks and moves past it; else MX_NO_NUMBER. */
uint64_t mx_scan_number(char **at);

/** Reads a range like "3" or "0-7" from a list of them, and moves past it. */
bool mx_scan_range(char **at, uint64_t *first, uint64_t *last);

/** Ends the line at *@at, moves to the next, and returns it; NULL after the last. */
char *mx_scan_line(char **at);

/**
 * Gives each of the @count @values the number on the line of @text that starts with its key, after
 * @skipped words, or else MX_NO_NUMBER.
 */
void mx_scan_keys(char *text, unsigned skipped, const char *const *keys, uint64_t *values,
		  size_t count);

/** Sets @key to @text, unless that is NULL or empty. */
void mx_describe_text(json_t *object, const char *key, const char *text);

/** Sets @key to the text of a file, likewise. */
void mx_describe_file(json_t *object, const char *key, const char *directory, const char *name);

/** Sets @key to @number times @unit, unless that is no number. */
void mx_describe_number(json_t *object, const char *key, uint64_t number, uint64_t unit);

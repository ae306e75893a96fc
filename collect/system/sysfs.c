#include "collect/system/sysfs.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/file.h"

#define LEAST_ROOM 4096

int mx_sys_open(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);

	return open(path, O_RDONLY | O_CLOEXEC);
}

static char *reread(int fd, GString *buffer, bool is_whole)
{
	size_t length = 0;

	while (fd >= 0) {
		if (buffer->allocated_len <= length + LEAST_ROOM)
			g_string_set_size(buffer, length + LEAST_ROOM);

		size_t room = buffer->allocated_len - length - 1;
		ssize_t count = pread(fd, buffer->str + length, room, (off_t)length);

		length = count < 0 ? 0 : length + count;
		if (count <= 0 || (is_whole && (size_t)count < room))
			break;
	}
	return g_string_set_size(buffer, length)->str;
}

char *mx_sys_reread(int fd, GString *buffer)
{
	return reread(fd, buffer, false);
}

char *mx_sys_reread_whole(int fd, GString *buffer)
{
	return reread(fd, buffer, true);
}

uint64_t mx_sys_reread_number(int fd, GString *buffer)
{
	return mx_scan_number(&(char *){ mx_sys_reread_whole(fd, buffer) });
}

char *mx_sys_text(const char *directory, const char *name)
{
	mx_autofd int fd = mx_sys_open(directory, name);
	g_autoptr(GString) buffer = g_string_new(NULL);

	return fd < 0 ? NULL : g_strdup(g_strstrip(mx_sys_reread(fd, buffer)));
}

uint64_t mx_sys_number(const char *directory, const char *name)
{
	g_autofree char *text = mx_sys_text(directory, name);

	return text ? mx_scan_number(&(char *){ text }) : MX_NO_NUMBER;
}

char *mx_sys_field(const char *directory, const char *name, const char *key)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autofree char *line = NULL;
	FILE *file = fopen(path, "re");
	char *value = NULL;

	for (size_t size = 0; file && !value && getline(&line, &size, file) > 0;)
		value = g_str_has_prefix(line, key) ? strchr(line, ':') : NULL;
	if (file)
		fclose(file);
	return value ? g_strdup(g_strstrip(value + 1)) : NULL;
}

GPtrArray *mx_sys_list(const char *directory, const char *pattern)
{
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		if (g_pattern_match_simple(pattern, name))
			g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, mx_compare_numbered_names);
	return names;
}

char *mx_sys_link(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autofree char *target = g_file_read_link(path, NULL);

	return target ? g_path_get_basename(target) : NULL;
}

uint64_t mx_scan_number(char **at)
{
	char *digit = *at;
	uint64_t number = 0;

	while (*digit == ' ' || *digit == '\t')
		digit++;
	if (*digit < '0' || *digit > '9')
		return MX_NO_NUMBER;
	for (; *digit >= '0' && *digit <= '9'; digit++)
		number = number * 10 + (*digit - '0');
	*at = digit;
	return number;
}

bool mx_scan_range(char **at, uint64_t *first, uint64_t *last)
{
	*last = *first = mx_scan_number(at);
	if (**at == '-') {
		++*at;
		*last = mx_scan_number(at);
	}
	*at += **at == ',';
	return *first <= *last && *last <= UINT16_MAX;
}

char *mx_scan_line(char **at)
{
	char *line = *at, *end = strchrnul(line, '\n');

	if (!*line)
		return NULL;
	*at = *end ? end + 1 : end;
	*end = '\0';
	return line;
}

void mx_scan_keys(char *text, unsigned skipped, const char *const *keys, uint64_t *values,
		  size_t count)
{
	size_t missing = count;

	for (size_t i = 0; i < count; i++)
		values[i] = MX_NO_NUMBER;
	for (char *line; missing && (line = mx_scan_line(&text));) {
		for (unsigned i = 0; i < skipped; i++) {
			line = strchrnul(line, ' ');
			line += strspn(line, " ");
		}
		for (size_t i = 0; i < count; i++) {
			if (*line != *keys[i])
				continue;

			size_t length = strlen(keys[i]);

			if (!strncmp(line, keys[i], length) && line[length] == ' ') {
				values[i] = mx_scan_number(&(char *){ line + length });
				missing--;
				break;
			}
		}
	}
}

void mx_describe_text(json_t *object, const char *key, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text ?: "", -1);

	if (*valid)
		json_object_set_new(object, key, json_string(valid));
}

void mx_describe_file(json_t *object, const char *key, const char *directory, const char *name)
{
	g_autofree char *text = mx_sys_text(directory, name);

	mx_describe_text(object, key, text);
}

void mx_describe_number(json_t *object, const char *key, uint64_t number, uint64_t unit)
{
	if (number <= INT64_MAX / unit)
		json_object_set_new(object, key,
				    json_integer((json_int_t)number * (json_int_t)unit));
}

#include "collect/event/maps.h"

#include <inttypes.h>
#include <stdio.h>

bool mx_maps_is_code(const char *line)
{
	const char *access = strchr(line, ' ');

	return access && strnlen(access, 4) == 4 && access[3] == 'x';
}

bool mx_maps_parse(const char *line, MxMapEvent *map)
{
	uint64_t end;
	int path = 0;

	/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %*s %" SCNu64 " %n", &map->start,
		   &end, &map->offset, &map->inode, &path) != 4)
		return false;
	map->size = end - map->start;
	map->path = line + path;
	return true;
}

void mx_maps_report(MxEvent event, char *maps, GHashTable **known, MxEventFunc handle,
		    void *context)
{
	g_autoptr(GHashTable) old = *known;
	MxMapEvent map = { 0 };

	event.kind = MX_EVENT_MAP;
	event.map = &map;
	*known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (const char *line; (line = strsep(&maps, "\n"));) {
		if (!mx_maps_is_code(line))
			continue;
		g_hash_table_add(*known, g_strdup(line));
		if ((!old || !g_hash_table_contains(old, line)) && mx_maps_parse(line, &map))
			handle(&event, context);
	}
}

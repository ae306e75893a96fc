#include "collect/walk/target/variables.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
	uint64_t address, size;
	const char *name; /* in the image, which the space holds */
} Variable;

struct MxVariables {
	GHashTable *by_object; /* GArray of Variable, by address */
};

MxVariables *mx_variables_new(void)
{
	MxVariables *variables = g_new(MxVariables, 1);

	variables->by_object =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	return variables;
}

void mx_variables_free(MxVariables *variables)
{
	g_hash_table_unref(variables->by_object);
	g_free(variables);
}

static void add_variable(const char *name, const GElf_Sym *symbol, void *context)
{
	if (GELF_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size && *name)
		g_array_append_vals(context, &(Variable){ symbol->st_value, symbol->st_size, name },
				    1);
}

static int compare_addresses(const void *a, const void *b)
{
	const Variable *first = a, *second = b;

	return (first->address > second->address) - (first->address < second->address);
}

static int compare_extent(const void *key, const void *element)
{
	uint64_t address = *(const uint64_t *)key;
	const Variable *variable = element;

	return address < variable->address ? -1 : address - variable->address >= variable->size;
}

static const GArray *variables_of(MxVariables *variables, MxMappedObject *object)
{
	GArray *found = g_hash_table_lookup(variables->by_object, object);

	if (!found) {
		found = g_array_new(FALSE, FALSE, sizeof(Variable));
		mx_object_visit_symbols(object, add_variable, found);
		g_array_sort(found, compare_addresses);
		g_hash_table_insert(variables->by_object, object, found);
	}
	return found;
}

char *mx_variables_name(MxVariables *variables, MxSpace *space, uint64_t address)
{
	/* Only code is mapped in a space, and an object's data follows its code. */
	const MxMapping *code = mx_space_find_below(space, address);
	uint64_t bias;

	if (!code || !code->object || !mx_mapping_bias(code, &bias))
		return NULL;

	const GArray *all = variables_of(variables, code->object);
	uint64_t linked = address - bias;
	const Variable *found =
		all->len ? bsearch(&linked, all->data, all->len, sizeof(Variable), compare_extent)
			 : NULL;

	if (!found)
		return NULL;
	return linked == found->address
		       ? g_strdup(found->name)
		       : g_strdup_printf("%s+%" PRIu64, found->name, linked - found->address);
}

/* Each resource with its mean, its peak and a sparkline. */
#include "display/analysis/platform/recipes.h"
#include "display/commands/platform-report.h"

static void add_picture(MxTable *table, const MxSurvey *survey, size_t index)
{
	g_autofree char *picture = mx_platform_draw(survey, index);

	mx_table_add_text(table, picture);
}

static void add_picture_column(MxTable *table, const GPtrArray *surveys)
{
	g_autofree char *axis = mx_platform_draw_axis(surveys->len == 1 ? surveys->pdata[0] : NULL);

	mx_table_add_columns(table, &(MxColumn){ .key = "picture", .heading = axis }, 1);
}

static void add_resource(MxTable *table, const MxSurvey *survey, size_t index)
{
	const MxCurve *curve = survey->curves->pdata[index];
	const MxFigure *figure = &survey->figures[index];
	bool has_peak = figure->steps && figure->peak > 0;

	mx_platform_start_row(table, survey->scene.usage, curve->dimension);
	mx_table_add_text(table, curve->name);
	mx_table_add_text(table, curve->device);
	mx_table_add_text(table, curve->title);
	mx_table_add_text(table, mx_dimension_unit(curve->dimension));
	mx_table_add_real(table, mx_figure_mean(figure));
	mx_table_add_real(table, mx_figure_peak(figure));
	mx_platform_add_range(table, figure->peak_start, has_peak ? figure->peak_end : 0);
	mx_table_add_text(table, curve->unavailable);
}

void mx_platform_list_resources(const MxPlatformReport *report, MxTable *table,
				const GPtrArray *surveys)
{
	static const MxColumn columns[] = {
		{ .key = "name" },
		{ .key = "device" },
		{ "title", .heading = "Resource" },
		{ .key = "unit" },
		{ "mean", "Mean", MX_COLUMN_REAL, .dimension = MX_IN_THAT_OF_ROW },
		{ "peak", "Peak", MX_COLUMN_REAL, .dimension = MX_IN_THAT_OF_ROW },
		{ "peak_at", .heading = "Peak at" },
		{ .key = "unavailable" },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (report->for_people)
		add_picture_column(table, surveys);
	for (guint i = 0; i < surveys->len; i++) {
		const MxSurvey *survey = surveys->pdata[i];

		for (size_t j = 0; j < survey->count; j++) {
			if (report->for_people && ((MxCurve *)survey->curves->pdata[j])->device)
				continue;
			add_resource(table, survey, j);
			if (report->for_people)
				add_picture(table, survey, j);
		}
	}
}

static void add_device_columns(MxTable *table, const MxRecipeGroup *group, const GPtrArray *surveys)
{
	static const char *const nouns[] = {
		[MX_DEVICE_CPU] = "CPU",       [MX_DEVICE_NODE] = "Node",
		[MX_DEVICE_DISK] = "Disk",     [MX_DEVICE_INTERFACE] = "Interface",
		[MX_DEVICE_SOCKET] = "Socket",
	};

	mx_table_add_columns(table, &(MxColumn){ "device", .heading = nouns[group->kind] }, 1);
	for (const MxRecipe *recipe = group->recipes; recipe->name; recipe++) {
		MxColumn column = { recipe->name, recipe->heading, MX_COLUMN_REAL,
				    .dimension = recipe->dimension };

		if (recipe->heading && *recipe->heading)
			mx_table_add_columns(table, &column, 1);
		column.heading = "Peak";
		if (recipe == group->recipes)
			mx_table_add_columns(table, &column, 1);
	}
	add_picture_column(table, surveys);
	mx_table_set_title(table, "Means by device, with the peak and the course of \"%s\"%s",
			   group->recipes->heading,
			   group->recipes->is_of_link ? ", or else of the traffic" : "");
}

/* The curves of a device follow each other, from @first. */
static void add_device(MxTable *table, const MxSurvey *survey, size_t first)
{
	const MxCurve *const *curves = (const MxCurve **)survey->curves->pdata;
	size_t drawn = first;

	mx_platform_start_row(table, survey->scene.usage, MX_IN_NOTHING);
	mx_table_add_text(table, curves[first]->device);
	for (size_t i = first; i < survey->count && curves[i]->device == curves[first]->device &&
			       curves[i]->kind == curves[first]->kind;
	     i++) {
		if (*mx_curve_recipe(curves[i])->heading)
			mx_table_add_real(table, mx_figure_mean(&survey->figures[i]));
		if (i == first)
			mx_table_add_real(table, mx_figure_peak(&survey->figures[i]));
		if (curves[first]->unavailable &&
		    g_str_equal(curves[i]->name, "network.throughput"))
			drawn = i;
	}
	add_picture(table, survey, drawn);
}

static void list_devices(MxTable *table, const MxRecipeGroup *group, const GPtrArray *surveys)
{
	add_device_columns(table, group, surveys);
	for (guint i = 0; i < surveys->len; i++) {
		const MxSurvey *survey = surveys->pdata[i];

		for (size_t j = 0; j < survey->count; j++) {
			const MxCurve *curve = survey->curves->pdata[j];

			if (curve->device && mx_curve_recipe(curve) == group->recipes)
				add_device(table, survey, j);
		}
	}
}

MxTable *mx_platform_resources(const MxPlatformReport *report, GError **error)
{
	g_autoptr(GPtrArray) surveys = mx_platform_survey(report, false, error);

	if (!surveys)
		return NULL;

	MxTable *table = mx_platform_start_list(report, NULL, NULL);

	mx_platform_list_resources(report, table, surveys);
	for (const MxRecipeGroup *group = mx_recipe_groups; group->resource; group++)
		if (report->for_people && group->kind)
			list_devices(mx_platform_start_list(report, table, "devices"), group,
				     surveys);
	return table;
}

#include "xlsx/appearance/appearance.h"

#include "base/system/limits.h"
#include "sheet/names.h"
#include "xlsx/appearance/appearance_store.h"

#include <string.h>

enum { MOST_CAPTION_LENGTH = 255, HUNDREDTHS = 100 };

Appearance *appearance_new(Book *book, int32_t first_style) {
    Appearance *appearance = g_new(Appearance, 1);
    *appearance =
        (Appearance){.book = book,
                     .first_style = first_style,
                     .styles = g_array_new(false, false, sizeof(Style)),
                     .style_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .features = g_array_new(false, false, sizeof(Feature))};
    return appearance;
}

void appearance_free(Appearance *appearance) {
    arena_clear(&appearance->arena);
    g_array_unref(appearance->styles);
    g_hash_table_unref(appearance->style_numbers);
    g_array_unref(appearance->features);
    g_free(appearance);
}

static const char *keep(Appearance *appearance, const char *text) {
    return text ? arena_string(&appearance->arena, text, strlen(text)) : NULL;
}

/* A copy as short as Excel needs it, and without what XML can't hold. */
static const char *keep_caption(Appearance *appearance, const char *text) {
    if (!text) {
        return NULL;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) caption = g_string_new(NULL);
    const char *at = valid;
    for (int count = 0; *at && count < MOST_CAPTION_LENGTH; count++, at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const bool forbidden =
            (character < ' ' && character != '\n') || (character | 1) == UINT16_MAX;
        g_string_append_unichar(caption, forbidden ? ' ' : character);
    }
    return keep(appearance, caption->str);
}

static Style keep_style(Appearance *appearance, Style style) {
    style.number_format = keep_caption(appearance, style.number_format);
    return style;
}

static char *describe_style(const Style *style) {
    return g_strdup_printf("%d %d%d %x %x %x %d %d%d %d %d%d %s",
                           (int)(style->font_size * HUNDREDTHS), style->bold, style->wrap,
                           style->colour, style->fill, style->border_colour, style->ruled,
                           style->alignment, style->middle, style->indent, style->extends_file,
                           style->file_style, style->number_format ? style->number_format : "");
}

uint16_t appearance_style(Appearance *appearance, const Style *style) {
    g_autofree char *key = describe_style(style);
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(appearance->style_numbers, key));
    const guint next = (guint)appearance->first_style + appearance->styles->len;
    if (known || next >= LIMIT_STYLES) {
        return (uint16_t)known;
    }
    const Style copy = keep_style(appearance, *style);
    g_array_append_val(appearance->styles, copy);
    g_hash_table_insert(appearance->style_numbers, g_steal_pointer(&key), GUINT_TO_POINTER(next));
    return (uint16_t)next;
}

static void add(const Appearance *appearance, Feature feature) {
    g_array_append_val(appearance->features, feature);
}

/* Print titles are a defined name. */
static void define_print_titles(const Appearance *appearance, int32_t sheet,
                                const SheetLook *settings) {
    const char *name = book_sheet_name(appearance->book, sheet);
    g_autoptr(GString) text = g_string_new(NULL);
    if (settings->title_columns > 0) {
        char column[ADDRESS_TEXT_SIZE];
        column_format(settings->title_columns - 1, column);
        sheet_prefix_append(text, name);
        g_string_append_printf(text, "$A:$%s", column);
    }
    if (settings->title_rows > 0) {
        sheet_prefix_append(g_string_append(text, text->len ? "," : ""), name);
        g_string_append_printf(text, "$1:$%d", settings->title_rows);
    }
    if (text->len) {
        book_define_name(appearance->book, "_xlnm.Print_Titles", sheet, text->str, false);
    }
}

void appearance_set_sheet(Appearance *appearance, int32_t sheet, const SheetLook *settings) {
    SheetLook *copy = arena_copy(&appearance->arena, settings, sizeof *settings);
    copy->footer = keep_caption(appearance, settings->footer);
    add(appearance, (Feature){FEATURE_SETTINGS, {.sheet = sheet}, .settings = copy});
    define_print_titles(appearance, sheet, settings);
}

void appearance_set_print_area(Appearance *appearance, const Area *areas, size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, i ? "," : "");
        sheet_prefix_append(text, book_sheet_name(appearance->book, areas[i].sheet));
        area_append(text, areas[i], true);
    }
    book_define_name(appearance->book, "_xlnm.Print_Area", areas[0].sheet, text->str, false);
}

void appearance_set_widths(Appearance *appearance, int32_t sheet, int32_t first, int32_t last,
                           double width) {
    add(appearance, (Feature){FEATURE_WIDTH, {sheet, 0, first, 0, last}, .size = width});
}

void appearance_set_height(Appearance *appearance, int32_t sheet, int32_t row, double height) {
    add(appearance, (Feature){FEATURE_HEIGHT, {sheet, row, 0, row, 0}, .size = height});
}

void appearance_merge(Appearance *appearance, Area area) {
    if (!area_is_cell(area)) {
        add(appearance, (Feature){.kind = FEATURE_MERGE, .area = area});
    }
}

void appearance_highlight(Appearance *appearance, Area area, const char *formula,
                          const Style *style) {
    const Highlight highlight = {keep(appearance, formula), keep_style(appearance, *style)};
    add(appearance,
        (Feature){FEATURE_HIGHLIGHT, area,
                  .highlight = arena_copy(&appearance->arena, &highlight, sizeof highlight)});
}

void appearance_colour_scale(Appearance *appearance, Area area, ColourScale scale) {
    add(appearance, (Feature){FEATURE_COLOUR_SCALE, area, .scale = scale});
}

void appearance_validate(Appearance *appearance, Area area, const Validation *validation) {
    Validation *copy = arena_copy(&appearance->arena, validation, sizeof *validation);
    copy->refusal = keep_caption(appearance, validation->refusal);
    add(appearance, (Feature){FEATURE_VALIDATION, area, .validation = copy});
}

static void keep_axis(Appearance *appearance, Axis *axis) {
    axis->title = keep_caption(appearance, axis->title);
    axis->number_format = keep_caption(appearance, axis->number_format);
}

/* Series without cells are left out, and so is a chart without series. */
void appearance_add_chart(Appearance *appearance, const Chart *chart) {
    Chart *copy = arena_copy(&appearance->arena, chart, sizeof *chart);
    copy->title = keep_caption(appearance, chart->title);
    copy->description = keep_caption(appearance, chart->description);
    keep_axis(appearance, &copy->x);
    keep_axis(appearance, &copy->y);
    Series *list = ARENA_NEW(&appearance->arena, Series, chart->series_count);
    copy->series = list;
    copy->series_count = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        Series series = chart->series[i];
        series.name = keep_caption(appearance, series.name);
        if (series.name_cell) {
            series.name_cell = arena_copy(&appearance->arena, series.name_cell, sizeof(Address));
        }
        if (!area_is_empty(series.x) && !area_is_empty(series.y)) {
            list[copy->series_count++] = series;
        }
    }
    if (copy->series_count) {
        add(appearance, (Feature){FEATURE_CHART, area_of_cell(chart->at), .chart = copy});
    }
}

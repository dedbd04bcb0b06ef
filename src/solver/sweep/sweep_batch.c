/* The cases of a sweep from a table, with a row for each. */
#include "solver/sweep/sweep_planner.h"

#include "base/value/coerce.h"
#include "solver/sweep/sweep_values.h"
#include "table/entries.h"

static bool read_columns(const SweepPlanner *planner, const Table *table, GError **error) {
    Sweep *sweep = planner->sweep;
    if (!table_has_header(table)) {
        return fail(error, FAILURE_CONTENT, "%s needs a header that names each column's cell",
                    table_source(table));
    }
    g_autofree bool *kept = g_new0(bool, table_columns(table));
    g_auto(GStrv) names = options_list(planner->options, "keep");
    for (char **name = names; *name; name++) {
        size_t column = 0;
        if (!table_find(table, *name, &column, error)) {
            return false;
        }
        kept[column] = true;
    }
    bool has_input = false;
    for (size_t column = 0; column < table_columns(table); column++) {
        g_autoptr(GError) cause = NULL;
        const char *name = table_name(table, column);
        has_input |= !kept[column];
        if (kept[column]) {
            const SweepColumn key = {
                .name = g_strdup(name), g_strdup(""), .is_text = true, .is_key = true};
            g_array_append_val(sweep->columns, key);
            sweep->inputs++;
        } else if (!planner_add_input(planner, name, &cause)) {
            return fail(error, FAILURE_CONTENT,
                        "the header of %s: %s; --keep carries a column through unread",
                        table_source(table), cause->message);
        }
    }
    return has_input || fail(error, FAILURE_USAGE, "--keep leaves no column of %s as an input",
                             table_source(table));
}

/* A field such as 02134 is a number, unless its column is for text. */
static bool copy_column(Sweep *sweep, Table *table, size_t k, Conventions conventions,
                        GError **error) {
    const SweepColumn *column = sweep_column(sweep, k);
    const DataColumn *cells = &table->columns[k];
    if (cells->doubt && !column->is_text && sweep->typed) {
        return fail(error, FAILURE_CONTENT, "%s, column \"%s\": %s", table_source(table),
                    column->name, cells->doubt);
    }
    const bool is_read = sweep->typed && !column->is_text;
    const ColumnEntries entries =
        is_read ? entries_survey(table, k, 0, conventions) : (ColumnEntries){0};
    for (size_t index = 0; index < sweep->count; index++) {
        double serial = 0;
        Value value =
            is_read ? table_value(table, index, k) : table_cell_for(table, index, k, conventions);
        if (column->is_key && value.kind == VALUE_NUMBER && cells->dates[index]) {
            value = day_as_text(value.number, conventions, &sweep->texts);
        } else if (is_read && value.kind == VALUE_TEXT &&
                   entries_settle_date(&entries, value.text->bytes, &serial)) {
            value = serial == floor(serial) ? day_as_text(serial, conventions, &sweep->texts)
                                            : value_number(serial);
        } else {
            value = value_copy(&sweep->texts, value);
        }
        sweep_row(sweep, index)[k] = column->is_text && value.kind != VALUE_BLANK
                                         ? coerce_text(value, &sweep->texts)
                                         : value;
    }
    return true;
}

/* Fields as they were written take most of a table's memory, so text is read a second time for the
 * columns that turn out to need them. */
static Table *read_table(const SweepPlanner *planner, GError **error) {
    const char *path = options_text(planner->options, "cases");
    g_autoptr(Options) format = options_without(planner->options, (const char *[]){"sheet", NULL});
    g_autoptr(GBytes) bytes = table_read_bytes(path, error);
    if (!bytes) {
        return NULL;
    }
    g_autoptr(Table) table =
        table_from_bytes(path, bytes, format, table_bytes_are_workbook(bytes), error);
    if (!table || !read_columns(planner, table, error)) {
        return NULL;
    }
    for (size_t k = 0; !table_is_worksheet(table) && k < table_columns(table); k++) {
        if (sweep_column(planner->sweep, k)->is_text) {
            g_autofree char *place = g_strdup_printf("%zu", table->columns[k].place);
            options_add(format, VERBATIM_OPTION, place);
        }
    }
    if (!options_has(format, VERBATIM_OPTION)) {
        return g_steal_pointer(&table);
    }
    table_free(g_steal_pointer(&table));
    return table_from_bytes(path, bytes, format, true, error);
}

bool plan_batch(const SweepPlanner *planner, GError **error) {
    static const char *const choices[] = {"error", "keep", NULL};
    Sweep *sweep = planner->sweep;
    int blank = 0;
    if (!options_choice(planner->options, "blank", choices, &blank, error)) {
        return false;
    }
    sweep->keeps_blanks = blank == 1;
    g_autoptr(Table) table = read_table(planner, error);
    if (!table || !planner_list_cases(planner, table_rows(table), error)) {
        return false;
    }
    for (size_t k = 0; table_note(table, k); k++) {
        report_note(planner->report, "%s", table_note(table, k));
    }
    sweep->typed = !table_is_worksheet(table);
    for (size_t k = 0; k < sweep->inputs; k++) {
        if (!copy_column(sweep, table, k, book_settings(planner->book).conventions, error)) {
            return false;
        }
    }
    return true;
}

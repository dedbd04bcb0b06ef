/* Turns the options of a sweep into its columns and cases. */
#include "solver/sweep/sweep_planner.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/value/coerce.h"
#include "sheet/label.h"
#include "solver/model/model_options.h"
#include "solver/sweep/sweep_values.h"
#include "table/entries.h"

#include <string.h>

enum { MOST_DEFAULT_OUTPUTS = 100 };

void sweep_column_clear(void *column) {
    g_free(((SweepColumn *)column)->name);
    g_free(((SweepColumn *)column)->label);
}

void sweep_free(Sweep *sweep) {
    if (sweep) {
        model_free(sweep->model);
        g_array_unref(sweep->columns);
        g_clear_pointer(&sweep->moved, g_array_unref);
        g_free(sweep->values);
        g_free(sweep->cases);
        g_free(sweep->objective_label);
        arena_clear(&sweep->texts);
        g_free(sweep);
    }
}

/* In a list of values, the caption beside one says all; a text above it is the list's heading or
 * another value. The caller frees it. */
static char *find_label(const Book *book, Address at) {
    const Value left =
        at.column ? book_value(book, (Address){at.sheet, at.row, at.column - 1}) : value_blank();
    const Value right = book_value(book, (Address){at.sheet, at.row, at.column + 1});
    char *label = book_label(book, at);
    if (left.kind != VALUE_TEXT || right.kind == VALUE_NUMBER) {
        return label;
    }
    /* The label starts with that caption, as it was tidied. */
    const char *caption = left.text->bytes + strspn(left.text->bytes, " ");
    size_t length = strlen(caption);
    while (length && strchr(" :=", caption[length - 1])) {
        length--;
    }
    if (length && strncmp(label, caption, length) == 0) {
        label[length] = '\0';
    }
    return label;
}

SweepColumn planner_describe(const SweepPlanner *planner, Address cell, const char *name) {
    const Value now = book_value(planner->book, cell);
    return (SweepColumn){cell,
                         name ? g_strdup(name) : book_describe(planner->book, area_of_cell(cell)),
                         find_label(planner->book, cell),
                         .is_text = entry_rules_say_text(planner->rules, planner->book, cell) ||
                                    (now.kind == VALUE_TEXT && entry_is_code(now.text))};
}

static void add_column(const SweepPlanner *planner, Address cell, const char *name) {
    const SweepColumn column = planner_describe(planner, cell, name);
    g_array_append_val(planner->sweep->columns, column);
}

bool planner_is_variable(const SweepPlanner *planner, Address cell) {
    const Model *model = planner->sweep->model;
    for (guint k = 0; model && k < model->variables->len; k++) {
        if (area_holds(g_array_index(model->variables, Area, k), cell)) {
            return true;
        }
    }
    return false;
}

bool planner_add_input(const SweepPlanner *planner, const char *name, GError **error) {
    Sweep *sweep = planner->sweep;
    Address cell;
    if (!book_find_cell(planner->book, name, planner->sheet, &cell, error) ||
        !book_check_settable(planner->book, planner->rules, area_of_cell(cell), error)) {
        return false;
    }
    for (size_t k = 0; k < sweep->inputs; k++) {
        if (!sweep_column(sweep, k)->is_key && address_equal(sweep_column(sweep, k)->cell, cell)) {
            return fail(error, FAILURE_USAGE, "the input %s is given twice", name);
        }
    }
    if (planner_is_variable(planner, cell)) {
        report_note(planner->report, "%s is a variable, so its values are only starting points",
                    name);
    }
    if (book_cell(planner->book, cell).formula) {
        report_note(planner->report, "%s holds a formula, which each case replaces", name);
    }
    add_column(planner, cell, name);
    sweep->inputs++;
    return true;
}

static bool add_outputs(const SweepPlanner *planner, Area area, const char *name, GError **error) {
    if (planner->sweep->columns->len + area_size(area) > LIMIT_SWEEP_COLUMNS) {
        return fail(error, FAILURE_LIMIT, "a sweep shows at most %d cells", LIMIT_SWEEP_COLUMNS);
    }
    for (size_t k = 0; k < area_size(area); k++) {
        add_column(planner, area_element(area, k), area_is_cell(area) ? name : NULL);
    }
    return true;
}

static bool add_variables(const SweepPlanner *planner, GError **error) {
    const GArray *areas = planner->sweep->model->variables;
    size_t count = 0;
    for (guint k = 0; k < areas->len; k++) {
        count += area_size(g_array_index(areas, Area, k));
    }
    if (count > MOST_DEFAULT_OUTPUTS) {
        report_note(planner->report,
                    "the %zu variables are left out; --get chooses the cells to show", count);
        return true;
    }
    bool added = true;
    for (guint k = 0; added && k < areas->len; k++) {
        added = add_outputs(planner, g_array_index(areas, Area, k), NULL, error);
    }
    return added;
}

static bool read_outputs(const SweepPlanner *planner, GError **error) {
    Sweep *sweep = planner->sweep;
    if (sweep_has_objective(sweep)) {
        sweep->objective_label = find_label(planner->book, sweep->model->objective);
    }
    sweep->outputs_chosen = options_has(planner->options, "get");
    if (!sweep->outputs_chosen) {
        return sweep->model ? add_variables(planner, error)
                            : fail(error, FAILURE_USAGE,
                                   "--no-solve needs --get to say which cells to show");
    }
    for (size_t k = 0; k < options_count(planner->options, "get"); k++) {
        const char *name = options_nth(planner->options, "get", k);
        Area area;
        if (!book_find_area(planner->book, name, planner->sheet, &area, error) ||
            !add_outputs(planner, area, name, error)) {
            return false;
        }
    }
    return true;
}

bool planner_list_cases(const SweepPlanner *planner, size_t count, GError **error) {
    Sweep *sweep = planner->sweep;
    if (!read_outputs(planner, error)) {
        return false;
    }
    const size_t columns = sweep->columns->len;
    if (count > LIMIT_SWEEP_CASES || count * columns > LIMIT_SWEEP_VALUES) {
        return fail(error, FAILURE_LIMIT, "a sweep has at most %d cases and %d values in all",
                    LIMIT_SWEEP_CASES, LIMIT_SWEEP_VALUES);
    }
    if (!memory_check(count * (columns * sizeof(Value) + sizeof(SweepCase)), "the sweep's results",
                      error)) {
        return false;
    }
    sweep->count = count;
    sweep->values = g_new0(Value, MAX(count * columns, 1));
    sweep->cases = g_new(SweepCase, count);
    for (size_t index = 0; index < count; index++) {
        sweep->cases[index] = (SweepCase){"skipped", "the sweep was interrupted", NAN, NULL};
    }
    return true;
}

static GArray *read_series(const SweepPlanner *planner, size_t k, GError **error) {
    const char *range = NULL;
    g_autofree char *name = option_split("over", options_nth(planner->options, "over", k),
                                         "CELL=FROM:TO:STEP", &range, error);
    if (!name || !planner_add_input(planner, name, error)) {
        return NULL;
    }
    const SweepColumn *input = sweep_column(planner->sweep, k);
    const Cell cell = book_cell(planner->book, input->cell);
    const bool takes_colons = input->is_text || cell.value.kind == VALUE_TEXT ||
                              document_style_is_date(planner->document, cell.style);
    return series_parse(range,
                        (SeriesTarget){planner->book, input->is_text,
                                       cell.value.kind == VALUE_NUMBER, takes_colons,
                                       &planner->sweep->texts},
                        error);
}

bool plan_grid(const SweepPlanner *planner, GError **error) {
    Sweep *sweep = planner->sweep;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    size_t count = 1;
    for (size_t k = 0; k < options_count(planner->options, "over"); k++) {
        GArray *series = read_series(planner, k, error);
        if (!series) {
            return false;
        }
        for (guint i = 0; sweep_column(sweep, k)->is_text && i < series->len; i++) {
            Value *value = &g_array_index(series, Value, i);
            *value = coerce_text(*value, &sweep->texts);
        }
        g_ptr_array_add(all, series);
        count = MIN(count * series->len, LIMIT_SWEEP_CASES + 1);
        g_array_index(sweep->columns, SweepColumn, k).levels = series->len;
    }
    if (!planner_list_cases(planner, count, error)) {
        return false;
    }
    sweep->typed = true;
    for (size_t index = 0; index < count; index++) {
        for (size_t k = all->len, rest = index; k-- > 0;) {
            const GArray *series = all->pdata[k];
            sweep_row(sweep, index)[k] = g_array_index(series, Value, rest % series->len);
            rest /= series->len;
        }
    }
    return true;
}

static bool read_model(const SweepPlanner *planner, GError **error) {
    Sweep *sweep = planner->sweep;
    if (!options_flag(planner->options, "no-solve")) {
        sweep->model = model_from_options(planner->book, planner->options, NULL, error);
        if (!sweep->model) {
            return false;
        }
    }
    /* A global proof may take seconds for each case, where a descent takes a millisecond. */
    sweep->settings.flags = SOLVE_LOCALLY;
    return settings_from_options(planner->options, &sweep->settings, error);
}

static bool check_choice(const Options *options, GError **error) {
    static const char *const needs[][2] = {{"by", "each"}, {"keep", "cases"}, {"blank", "cases"}};
    if (options_has(options, "over") + options_has(options, "each") +
            options_has(options, "cases") !=
        1) {
        return fail(error, FAILURE_USAGE,
                    "a sweep needs either --over CELL=FROM:TO:STEP, --each RANGE or --cases FILE");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        if (options_has(options, needs[i][0]) && !options_has(options, needs[i][1])) {
            return fail(error, FAILURE_USAGE, "--%s goes with --%s", needs[i][0], needs[i][1]);
        }
    }
    return true;
}

Sweep *sweep_plan(const Document *document, int32_t sheet, const Options *options, Report *report,
                  GError **error) {
    g_autoptr(Sweep) sweep = g_new0(Sweep, 1);
    sweep->columns = g_array_new(false, false, sizeof(SweepColumn));
    g_array_set_clear_func(sweep->columns, sweep_column_clear);
    sweep->is_batch = options_has(options, "cases");
    sweep->is_piped = g_strcmp0(options_text(options, "cases"), "-") == 0;
    const SweepPlanner planner = {
        sweep,   document, document_book(document), document_entry_rules(document), sheet,
        options, report};
    bool (*plan)(const SweepPlanner *, GError **) = plan_grid;
    if (!options_has(options, "over")) {
        plan = sweep->is_batch ? plan_batch : plan_each;
    }
    return check_choice(options, error) && read_model(&planner, error) && plan(&planner, error)
               ? g_steal_pointer(&sweep)
               : NULL;
}

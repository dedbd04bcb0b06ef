/* A sweep that moves one input at a time, down and then up, and ranks the inputs. */
#include "solver/sweep/sweep_planner.h"

#include "base/text/number_text.h"
#include "table/entries.h"

enum { MOST_CELLS_NOTED = 5 };

static const double ROUNDING_SHARE = 1e-6;

typedef struct InputStep {
    double size;
    bool is_share;
} InputStep;

/* Why a cell isn't moved. */
typedef enum Immobility {
    STAYS_NOT,
    STAYS_UNREMARKED, /* a caption or a gap */
    STAYS_FORMULA,
    STAYS_VARIABLE,
    STAYS_TEXT,
    STAYS_ZERO,
    STAYS_DATE,
    STAYS_TOO_LARGE,
    STAYS_KINDS,
} Immobility;

static const char *const REASONS[STAYS_KINDS] = {
    [STAYS_UNREMARKED] = "it holds no number",
    [STAYS_FORMULA] = "a formula is no input",
    [STAYS_VARIABLE] = "the Solver sets a variable",
    [STAYS_TEXT] = "a truth, an error or a number stored as text can't be moved",
    [STAYS_ZERO] = "a percentage of 0 is 0; give a step such as --by 1",
    [STAYS_DATE] = "a date has no percentage; give days, such as --by 30",
    [STAYS_TOO_LARGE] = "the step is lost in rounding, or overflows",
};

static bool read_step(const Options *options, size_t index, InputStep *step, GError **error) {
    const size_t count = options_count(options, "by");
    if (count > 1 && count != options_count(options, "each")) {
        return fail(error, FAILURE_USAGE, "give --by once, or once for each --each");
    }
    const char *text = count > 1 ? options_nth(options, "by", index) : options_text(options, "by");
    g_autofree char *digits = g_strdup(text);
    step->is_share = g_str_has_suffix(text, "%");
    digits[strlen(digits) - step->is_share] = '\0';
    if (!option_parse_number("by", g_strstrip(digits), &step->size, NULL) || !(step->size > 0)) {
        return fail(error, FAILURE_USAGE,
                    "--by needs a positive percentage or number, such as 10%% or 0.5, not \"%s\"",
                    text);
    }
    step->size /= step->is_share ? 100 : 1;
    return true;
}

/* To 15 digits, so that 10 and a tenth more is 11, unless that would spoil a tiny step. */
static double moved_value(double base, InputStep step, int direction) {
    const double change = direction * step.size * (step.is_share ? fabs(base) : 1);
    const double sum = base + change;
    const double rounded = number_round15(sum);
    return fabs(rounded - sum) < ROUNDING_SHARE * fabs(change) ? rounded : sum;
}

/* A formula is moved only if it is asked for alone. */
static Immobility find_immobility(const SweepPlanner *planner, Address at, InputStep step,
                                  bool alone) {
    const Cell cell = book_cell(planner->book, at);
    if ((cell.formula && !alone) || (cell.flags & CELL_BLOCK)) {
        return cell.value.kind == VALUE_TEXT ? STAYS_UNREMARKED : STAYS_FORMULA;
    }
    if (cell.value.kind != VALUE_NUMBER) {
        const bool is_caption =
            cell.value.kind == VALUE_BLANK ||
            (cell.value.kind == VALUE_TEXT && !entry_is_quantity(cell.value.text->bytes));
        return is_caption ? STAYS_UNREMARKED : STAYS_TEXT;
    }
    const double base = cell.value.number;
    if (planner_is_variable(planner, at)) {
        return STAYS_VARIABLE;
    }
    if (step.is_share && (base == 0 || document_style_is_date(planner->document, cell.style))) {
        return base == 0 ? STAYS_ZERO : STAYS_DATE;
    }
    const double low = moved_value(base, step, -1);
    const double high = moved_value(base, step, 1);
    return low < base && base < high && isfinite(low) && isfinite(high) ? STAYS_NOT
                                                                        : STAYS_TOO_LARGE;
}

static void add_moved(const SweepPlanner *planner, Address at, const char *name, InputStep step) {
    const Cell cell = book_cell(planner->book, at);
    const MovedInput input = {planner_describe(planner, at, name),
                              moved_value(cell.value.number, step, -1),
                              moved_value(cell.value.number, step, 1), NAN, .style = cell.style};
    g_array_append_val(planner->sweep->moved, input);
}

/* The cells that stay for one reason. */
typedef struct StayingCells {
    GString *places;
    size_t count;
} StayingCells;

static void count_staying(const Book *book, StayingCells *cells, Address at) {
    if (cells->count++ < MOST_CELLS_NOTED) {
        g_autofree char *place = book_describe(book, area_of_cell(at));
        cells->places = cells->places ? g_string_append(cells->places, ", ") : g_string_new(NULL);
        g_string_append(cells->places, place);
    }
}

/* Returns the reasons as one text, which the caller frees. */
static char *note_staying(Report *report, StayingCells *staying) {
    GString *all = g_string_new(NULL);
    for (Immobility kind = STAYS_FORMULA; kind < STAYS_KINDS; kind++) {
        const StayingCells cells = staying[kind];
        if (cells.count == 0) {
            continue;
        }
        if (cells.count > MOST_CELLS_NOTED) {
            g_string_append_printf(cells.places, " and %zu more", cells.count - MOST_CELLS_NOTED);
        }
        report_note(report, "left out %s: %s", cells.places->str, REASONS[kind]);
        g_string_append_printf(all, "%s%s: %s", all->len ? ". " : "", cells.places->str,
                               REASONS[kind]);
        g_string_free(cells.places, true);
    }
    return g_string_free(all, false);
}

/* `seen` holds the keys of the cells that are moved already. */
static bool add_range(const SweepPlanner *planner, const char *name, InputStep step,
                      GHashTable *seen, GError **error) {
    Area area = {0};
    if (!book_find_area(planner->book, name, planner->sheet, &area, error)) {
        return false;
    }
    const bool alone = area_is_cell(area);
    StayingCells staying[STAYS_KINDS] = {0};
    bool found = false;
    Arena arena = {0};
    for (Walk walk = book_walk(planner->book, area, &arena); walk_next(&walk);) {
        const Immobility reason = find_immobility(planner, walk.at, step, alone);
        const uint64_t key = address_key(walk.at);
        found |= reason == STAYS_NOT;
        if (reason == STAYS_NOT && g_hash_table_add(seen, g_memdup2(&key, sizeof key))) {
            add_moved(planner, walk.at, alone ? name : NULL, step);
        } else if (reason > STAYS_UNREMARKED) {
            count_staying(planner->book, &staying[reason], walk.at);
        }
    }
    arena_clear(&arena);
    if (found && alone && book_cell(planner->book, area_corner(area)).formula) {
        report_note(planner->report, "%s holds a formula, which its two cases replace", name);
    }
    g_autofree char *reasons = note_staying(planner->report, staying);
    return found || fail(error, FAILURE_USAGE, "--each %s has nothing to move: %s", name,
                         *reasons ? reasons : REASONS[STAYS_UNREMARKED]);
}

static void moved_input_clear(void *input) {
    sweep_column_clear(&((MovedInput *)input)->column);
}

bool plan_each(const SweepPlanner *planner, GError **error) {
    Sweep *sweep = planner->sweep;
    sweep->moved = g_array_new(false, false, sizeof(MovedInput));
    g_array_set_clear_func(sweep->moved, moved_input_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t i = 0; i < options_count(planner->options, "each"); i++) {
        InputStep step = {0};
        if (!read_step(planner->options, i, &step, error) ||
            !add_range(planner, options_nth(planner->options, "each", i), step, seen, error)) {
            return false;
        }
    }
    if (!planner_list_cases(planner, 1 + 2 * (size_t)sweep->moved->len, error)) {
        return false;
    }
    for (guint i = 0; i < sweep->moved->len; i++) {
        g_array_index(sweep->moved, MovedInput, i).low_case = 1 + 2 * (size_t)i;
    }
    return true;
}

double sweep_result(const Sweep *sweep, size_t index, size_t result) {
    if (result == SWEEP_OBJECTIVE) {
        return sweep->cases[index].objective;
    }
    const Value value = sweep_row(sweep, index)[result];
    return value.kind == VALUE_NUMBER ? value.number : NAN;
}

static double find_swing(const Sweep *sweep, const MovedInput *input, size_t result) {
    const double base = sweep_result(sweep, 0, result);
    const double low = sweep_result(sweep, input->low_case, result);
    const double high = sweep_result(sweep, input->low_case + 1, result);
    if (isnan(base) + isnan(low) + isnan(high) > 1) {
        return NAN;
    }
    return fmax(base, fmax(low, high)) - fmin(base, fmin(low, high));
}

bool sweep_result_has_numbers(const Sweep *sweep, size_t result) {
    for (size_t index = 0; index < sweep->count; index++) {
        if (!isnan(sweep_result(sweep, index, result))) {
            return true;
        }
    }
    return false;
}

static size_t choose_result(const Sweep *sweep) {
    const bool from_outputs = sweep->outputs_chosen || !sweep_has_objective(sweep);
    for (size_t k = 0; from_outputs && k < sweep->columns->len; k++) {
        if (sweep_result_has_numbers(sweep, k)) {
            return k;
        }
    }
    return SWEEP_OBJECTIVE;
}

/* An input without a swing comes last. The sort is stable. */
static gint compare_swings(gconstpointer a, gconstpointer b) {
    const double first = fmax(((const MovedInput *)a)->swing, -1);
    const double second = fmax(((const MovedInput *)b)->swing, -1);
    return (first < second) - (first > second);
}

void sweep_sort_by_swing(const Sweep *sweep, GArray *moved, size_t result) {
    for (guint i = 0; i < moved->len; i++) {
        MovedInput *input = &g_array_index(moved, MovedInput, i);
        input->swing = find_swing(sweep, input, result);
    }
    g_array_sort(moved, compare_swings);
}

void sweep_rank(Sweep *sweep) {
    sweep->ranked_by = choose_result(sweep);
    sweep_sort_by_swing(sweep, sweep->moved, sweep->ranked_by);
}

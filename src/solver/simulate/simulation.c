/* What a simulation keeps: its outputs, and the random cells behind them. */
#include "solver/simulate/simulation.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "base/text/date.h"
#include "sheet/dependencies/links.h"
#include "sheet/dependencies/precedents.h"
#include "sheet/dependencies/spill_room.h"
#include "sheet/dependencies/volatility.h"
#include "sheet/label.h"

/* The sample shrinks as far as this to keep the values of all random cells few. */
enum { SMALLEST_SAMPLE = 1000, SAMPLED_VALUES = 1 << 21 };
enum { MOST_RANKED_SOURCES = 10000, MOST_STEPS = 1 << 21, PERCENT = 100 };
enum { FIRST_YEAR_DAYS = 366 }; /* a smaller number in a date's format is a duration */

static const char RANDOM_CELLS[] = "finding the random cells";

static void clear_cell(void *data) {
    SimulatedCell *cell = data;
    g_free(cell->name);
    g_free(cell->label);
    g_free(cell->values);
    g_free(cell->reads);
    g_free(cell->first_error);
    g_free(cell->quantiles);
    g_clear_pointer(&cell->influences, g_array_unref);
}

Simulation *simulation_new(Book *book, uint64_t first_trial, size_t trials) {
    Simulation *simulation = g_new(Simulation, 1);
    *simulation = (Simulation){book,
                               first_trial,
                               trials,
                               g_array_new(false, false, sizeof(SimulatedCell)),
                               .spills = g_array_new(false, false, sizeof(Address)),
                               .shares = g_array_new(false, false, sizeof(double))};
    g_array_set_clear_func(simulation->cells, clear_cell);
    for (int percent = 0; percent <= PERCENT; percent++) {
        simulation_add_share(simulation, (double)percent / PERCENT);
    }
    return simulation;
}

void simulation_free(Simulation *simulation) {
    if (simulation) {
        g_array_unref(simulation->cells);
        g_array_unref(simulation->spills);
        g_array_unref(simulation->shares);
        g_free(simulation->warning);
        g_free(simulation);
    }
}

static size_t find_share(const GArray *shares, double share) {
    size_t place = 0;
    while (place < shares->len && g_array_index(shares, double, place) != share) {
        place++;
    }
    return place;
}

void simulation_add_share(Simulation *simulation, double share) {
    if (find_share(simulation->shares, share) == simulation->shares->len) {
        g_array_append_val(simulation->shares, share);
    }
}

double simulation_quantile(const Simulation *simulation, const SimulatedCell *output,
                           double share) {
    return output->quantiles[find_share(simulation->shares, share)];
}

bool simulation_shows_dates(const Simulation *simulation, const SimulatedCell *output) {
    const double least = simulation_quantile(simulation, output, 0);
    const double greatest = simulation_quantile(simulation, output, 1);
    const double spread = greatest - least;
    /* A chart's bins may reach a little beyond them. */
    return output->is_date && (spread >= 1 || spread == 0) && least - spread >= FIRST_YEAR_DAYS &&
           date_in_range(greatest + spread, book_settings(simulation->book).conventions);
}

char *simulation_date(const Simulation *simulation, double serial) {
    const Date date = date_of_serial((int32_t)serial, book_settings(simulation->book).conventions);
    return g_strdup_printf("%04d-%02d-%02d", date.year, date.month, date.day);
}

/* Takes over the name. */
static void add_output(Simulation *simulation, Address at, char *name) {
    for (size_t k = 0; k < simulation->outputs; k++) {
        const SimulatedCell *known = simulation_cell(simulation, k);
        if (address_equal(known->cell, at) && g_str_equal(known->name, name)) {
            g_free(name);
            return;
        }
    }
    const SimulatedCell output = {at, name, .label = book_label(simulation->book, at)};
    g_array_append_val(simulation->cells, output);
    simulation->outputs++;
}

static gint in_reading_order(gconstpointer a, gconstpointer b) {
    const Address *first = a;
    const Address *second = b;
    return first->row != second->row ? first->row - second->row : first->column - second->column;
}

bool simulation_add_outputs(Simulation *simulation, Area area, const char *name, GError **error) {
    if (area_is_cell(area)) {
        add_output(simulation, area_corner(area), g_strdup(name));
        return true;
    }
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Address));
    for (Cursor cursor = cursor_at(simulation->book, area); cursor_next(&cursor);) {
        const ValueKind kind = cursor.slot.value->kind;
        if (cursor.slot.note->source || (kind != VALUE_TEXT && kind != VALUE_BLANK)) {
            g_array_append_val(cells, cursor.at);
        }
    }
    if (!cells->len) {
        return fail(error, FAILURE_CONTENT, "%s holds no number and no formula", name);
    }
    if (simulation->outputs + cells->len > LIMIT_SIMULATED_CELLS) {
        return fail(error, FAILURE_LIMIT, "with %s there are %zu outputs; the limit is %d", name,
                    simulation->outputs + cells->len, LIMIT_SIMULATED_CELLS);
    }
    g_array_sort(cells, in_reading_order);
    for (guint i = 0; i < cells->len; i++) {
        const Address at = g_array_index(cells, Address, i);
        add_output(simulation, at, book_describe(simulation->book, area_of_cell(at)));
    }
    return true;
}

/* A spill of a random size decides cells that it doesn't fill now. Adds it to `pending` then. */
static void note_spill(Simulation *simulation, Address anchor, GArray *pending) {
    Book *book = simulation->book;
    const Area room = spill_room(book, anchor);
    Area all = area_of_cell(simulation_cell(simulation, 0)->cell);
    bool holds_output = false;
    bool reaches = false;
    for (size_t k = 0; k < simulation->outputs; k++) {
        const Address at = simulation_cell(simulation, k)->cell;
        const bool own = book_block(book, at) == book_block(book, anchor);
        holds_output |= area_holds(room, at) && (own || value_is_empty(book_value(book, at)));
        if (at.sheet != all.sheet) {
            reaches = reaches || spill_growth_reaches(book, anchor, all);
            all = area_of_cell(at);
        }
        all = area_span(all, area_of_cell(at));
    }
    if (holds_output) {
        g_array_append_val(simulation->spills, anchor);
    }
    if (holds_output || reaches || spill_growth_reaches(book, anchor, all)) {
        areas_add(pending, area_of_cell(anchor));
    }
}

static void note_spills(Simulation *simulation, const GHashTable *followers, GArray *pending) {
    Book *book = simulation->book;
    for (uint32_t number = 1; number < book->blocks->len; number++) {
        const Block *block = &book_stored_block(book, number)->block;
        const Address anchor = area_corner(block->area);
        if (block->kind == BLOCK_SPILL && book_block(book, anchor) == block &&
            followers_source(followers, book, anchor)) {
            note_spill(simulation, anchor, pending);
        }
    }
}

/* Empties `pending`, and gives the Notes of the random formulas there and behind it; NULL if an
 * OFFSET or INDIRECT among them could reach any other. The caller frees them. */
static GHashTable *find_behind(Book *book, const GHashTable *followers, GArray *pending,
                               size_t *steps) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    while (pending->len) {
        for (Cursor cursor = cursor_at(book, areas_pop(pending)); cursor_next(&cursor); ++*steps) {
            const Address anchor = book_formula_anchor(book, cursor.at);
            Note *note = book_slot(book, anchor).note;
            if (!followers_source(followers, book, anchor) || !g_hash_table_add(seen, note)) {
                continue;
            }
            if (!memory_need_growth(g_hash_table_size(seen), 2 * sizeof(Area), RANDOM_CELLS) ||
                memory_is_short() ||
                formula_precedents(book, book_formula_at(book, anchor), anchor, 1, NULL) &
                    FUNCTION_DYNAMIC_REFERENCE) {
                return NULL;
            }
            g_autoptr(GArray) precedents = book_precedents(book, anchor);
            g_array_append_vals(pending, precedents->data, precedents->len);
        }
    }
    return g_steal_pointer(&seen);
}

static bool is_behind(const Book *book, GHashTable *behind, Address at) {
    return !behind ||
           g_hash_table_contains(behind, book_slot(book, book_formula_anchor(book, at)).note);
}

/* A random cell that reads an output moves with it, but has no influence on it. */
static void mark_behind_each(Simulation *simulation, const GHashTable *followers,
                             const GArray *spills) {
    const size_t count = simulation->cells->len;
    size_t steps = 0;
    for (size_t k = 0; k < simulation->outputs && steps < MOST_STEPS; k++) {
        SimulatedCell *output = simulation_cell(simulation, k);
        g_autoptr(GArray) pending = g_array_append_vals(areas_new(), spills->data, spills->len);
        areas_add(pending, area_of_cell(output->cell));
        g_autoptr(GHashTable) behind = find_behind(simulation->book, followers, pending, &steps);
        if (!memory_need(count, RANDOM_CELLS)) {
            return;
        }
        output->reads = g_new0(bool, count);
        for (size_t source = simulation->outputs; source < count; source++, steps++) {
            output->reads[source] =
                is_behind(simulation->book, behind, simulation_cell(simulation, source)->cell);
        }
    }
}

static void add_sources(Simulation *simulation, const GArray *callers, GHashTable *behind) {
    Book *book = simulation->book;
    size_t count = 0;
    for (guint i = 0; i < callers->len; i++) {
        for (Cursor cursor = cursor_at(book, g_array_index(callers, Area, i));
             cursor_next(&cursor);) {
            const SimulatedCell source = {cursor.at, .is_random = true,
                                          .is_text = cursor.slot.value->kind == VALUE_TEXT};
            if (is_behind(book, behind, cursor.at) && ++count <= MOST_RANKED_SOURCES) {
                g_array_append_val(simulation->cells, source);
            }
        }
    }
    if (count > MOST_RANKED_SOURCES) {
        simulation->unranked = count;
        g_array_set_size(simulation->cells, (guint)simulation->outputs);
    } else if (count) {
        const size_t sample = CLAMP(SAMPLED_VALUES / count, SMALLEST_SAMPLE, LARGEST_SAMPLE);
        simulation->sample = MIN(sample, simulation->trials);
    }
}

static bool make_room(Simulation *simulation, GError **error) {
    const size_t sources = simulation->cells->len - simulation->outputs;
    const size_t count = simulation->outputs * simulation->trials + sources * simulation->sample;
    g_autofree char *what =
        g_strdup_printf("%zu trials of %zu output%s", simulation->trials, simulation->outputs,
                        simulation->outputs > 1 ? "s" : "");
    if (!memory_check(count * sizeof(double) + book_copy_size(simulation->book), what, error)) {
        return false;
    }
    for (size_t k = 0; k < simulation->cells->len; k++) {
        simulation_cell(simulation, k)->values =
            g_new(double, k < simulation->outputs ? simulation->trials : simulation->sample);
    }
    return true;
}

bool simulation_plan(Simulation *simulation, GError **error) {
    Book *book = simulation->book;
    g_autoptr(GArray) callers = book_callers(book, FUNCTION_RANDOM);
    if (!callers->len) {
        return fail(error, FAILURE_CONTENT,
                    "nothing in the workbook is random: no formula calls RAND, RANDBETWEEN or "
                    "RANDARRAY; give an input a distribution, as in "
                    "--set 'B2==NORM.INV(RAND(),200,50)'");
    }
    g_autoptr(GHashTable) followers = book_followers(book, FUNCTION_RANDOM);
    g_autoptr(GArray) spills = areas_new();
    note_spills(simulation, followers, spills);
    g_autoptr(GArray) pending = g_array_append_vals(areas_new(), spills->data, spills->len);
    for (size_t k = 0; k < simulation->outputs; k++) {
        SimulatedCell *output = simulation_cell(simulation, k);
        output->is_random = followers_source(followers, book, output->cell) != NULL;
        if (output->is_random) {
            areas_add(pending, area_of_cell(output->cell));
        }
    }
    if (!pending->len) {
        g_autofree char *example =
            book_describe(book, area_of_cell(area_corner(g_array_index(callers, Area, 0))));
        return fail(error, FAILURE_CONTENT,
                    "%s depends on %s random cell, such as %s, so every trial would be the same",
                    simulation->outputs > 1 ? "no output" : simulation_cell(simulation, 0)->name,
                    simulation->outputs > 1 ? "a" : "no", example);
    }
    g_autoptr(GHashTable) behind = find_behind(book, followers, pending, &(size_t){0});
    add_sources(simulation, callers, behind);
    mark_behind_each(simulation, followers, spills);
    return make_room(simulation, error);
}

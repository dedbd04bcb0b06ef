/* Words the inputs, formulas and results that changed. */
#include "diff/cell_text.h"

#include "base/system/memory.h"
#include "diff/differences.h"
#include "diff/scan.h"
#include "sheet/label.h"

#include <float.h>
#include <string.h>

/* A block of inputs up to this size is listed cell by cell. */
enum { FEW_INPUTS = 24, SHORT_DIGITS = 8, SHARE_DIGITS = 3 };

static Area patch_area(const Patch *patch) {
    return area_span(
        area_of_cell(pair_cell(patch->pair, NEWER, patch->ranks.top, patch->ranks.left)),
        area_of_cell(pair_cell(patch->pair, NEWER, patch->ranks.bottom, patch->ranks.right)));
}

/* Adds the keys that the last difference of this kind has as a cell's. `at` is the one described.
 */
static json_t *annotate(const Differences *differences, DifferenceKind kind,
                        const Address at[VERSIONS], size_t cells) {
    Book *const *books = differences->pairing->books;
    json_t *entry =
        json_array_get(differences->lists[kind], json_array_size(differences->lists[kind]) - 1);
    g_autofree char *older = book_describe(books[OLDER], area_of_cell(at[OLDER]));
    g_autofree char *label = book_label(books[NEWER], at[NEWER]);
    json_object_update_new(entry, json_pack("{ss ss sI}", "old_cell", older, "label", label,
                                            "cells", (json_int_t)cells));
    if (kind != DIFFERENCE_FORMULA) {
        json_object_set_new(entry, "old", json_of_value(book_value(books[OLDER], at[OLDER])));
        json_object_set_new(entry, "new", json_of_value(book_value(books[NEWER], at[NEWER])));
    }
    return entry;
}

static void add_entry_change(Differences *differences, DifferenceKind kind, const Patch *patch) {
    if (!differences_want(differences, kind)) {
        return;
    }
    const Pairing *pairing = differences->pairing;
    const Address at[VERSIONS] = {
        pair_cell(patch->pair, OLDER, patch->ranks.top, patch->ranks.left),
        pair_cell(patch->pair, NEWER, patch->ranks.top, patch->ranks.left)};
    const size_t cells = patch->moved;
    g_autofree char *place = book_describe(pairing->books[NEWER], patch_area(patch));
    g_autofree char *subject =
        cells > 1 ? g_strdup_printf("%zu cells, the first", cells) : g_strdup("");
    g_autofree char *older = cell_entry_text(pairing->documents[OLDER], at[OLDER]);
    g_autofree char *newer = cell_entry_text(pairing->documents[NEWER], at[NEWER]);
    const bool look_alike =
        kind == DIFFERENCE_INPUT && g_strcmp0(older, newer) == 0; /* two times */
    const Brief was = brief_digits(
        look_alike ? book_value(pairing->books[OLDER], at[OLDER]).number : 0, DBL_DECIMAL_DIG);
    const Brief is = brief_digits(
        look_alike ? book_value(pairing->books[NEWER], at[NEWER]).number : 0, DBL_DECIMAL_DIG);
    differences_add_change(differences, kind, place, subject, look_alike ? was.text : older,
                           look_alike ? is.text : newer);
    annotate(differences, kind, at, cells);
}

static gint compare_places(gconstpointer first, gconstpointer second) {
    const uint64_t a = address_key(area_corner(((const Patch *)first)->ranks));
    const uint64_t b = address_key(area_corner(((const Patch *)second)->ranks));
    return (a > b) - (a < b);
}

/* Sorting takes a copy. If that doesn't fit, the list is emptied. */
static void sort_patches(GArray *patches, GCompareFunc compare) {
    if (!memory_need(patches->len * sizeof(Patch), "so many differences")) {
        g_array_set_size(patches, 0);
    }
    g_array_sort(patches, compare);
}

static void add_entry_changes(Differences *differences, DifferenceKind kind, GArray *patches) {
    sort_patches(patches, compare_places);
    for (guint i = 0; i < patches->len; i++) {
        add_entry_change(differences, kind, &g_array_index(patches, Patch, i));
    }
}

static void append_cells(GArray *cells, const Pairing *pairing, const Patch *patch) {
    for (size_t k = 0; k < area_size(patch->ranks); k++) {
        const Address ranks = area_element(patch->ranks, k);
        const Patch cell = {.pair = patch->pair, .ranks = area_of_cell(ranks), .moved = 1};
        if (cell_scan_is_input(pairing, patch->pair, ranks.row, ranks.column)) {
            g_array_append_vals(cells, &cell, 1);
            memory_need_growth(cells->len, sizeof cell, "so many differences");
        }
    }
}

/* A patch begins with a changed cell, so those past the number that are listed need only counting.
 */
static void add_inputs(Differences *differences, GArray *patches) {
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Patch));
    size_t unlisted = 0;
    sort_patches(patches, compare_places);
    for (guint i = 0; i < patches->len && !memory_is_short(); i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        if (i >= differences->most_listed) {
            unlisted += patch->moved > FEW_INPUTS ? 1 : patch->moved;
        } else if (patch->moved > FEW_INPUTS) {
            g_array_append_vals(listed, patch, 1);
        } else {
            append_cells(listed, differences->pairing, patch);
        }
    }
    add_entry_changes(differences, DIFFERENCE_INPUT, listed);
    differences->counts[DIFFERENCE_INPUT] += unlisted;
}

static void append_move(GString *out, const Pairing *pairing, const Address at[VERSIONS],
                        double share) {
    const int digits = share < 1e-5 ? 0 : SHORT_DIGITS;
    g_autofree char *older = cell_value_text(pairing->documents[OLDER], at[OLDER], digits);
    g_autofree char *newer = cell_value_text(pairing->documents[NEWER], at[NEWER], digits);
    g_string_append_printf(out, "%s → %s", older, newer);
    const Value was = book_value(pairing->books[OLDER], at[OLDER]);
    const Cell is = book_cell(pairing->books[NEWER], at[NEWER]);
    if (was.kind == VALUE_NUMBER && is.value.kind == VALUE_NUMBER &&
        !document_style_is_date(pairing->documents[NEWER], is.style)) {
        const double percent = 100 * (is.value.number - was.number) / fabs(was.number);
        if (isfinite(percent)) {
            const Brief shown = fabs(percent) < 100 ? brief_digits(percent, SHARE_DIGITS)
                                                    : brief_digits(round(percent), SHORT_DIGITS);
            g_string_append_printf(out, " (%s%s%%)", percent > 0 ? "+" : "", shown.text);
        }
    }
}

static void add_result(Differences *differences, const Patch *patch) {
    const Pairing *pairing = differences->pairing;
    const Address at[VERSIONS] = {pair_cell(patch->pair, OLDER, patch->row, patch->column),
                                  pair_cell(patch->pair, NEWER, patch->row, patch->column)};
    g_autofree char *place = book_describe(pairing->books[NEWER], area_of_cell(at[NEWER]));
    g_autofree char *fill = book_describe(pairing->books[NEWER], patch_area(patch));
    g_autoptr(GString) message = g_string_new(NULL);
    append_move(message, pairing, at, patch->share);
    if (patch->moved > 1) {
        g_string_append_printf(message, ", and %zu more in %s", patch->moved - 1,
                               strrchr(fill, '!') + 1);
    }
    differences_add(differences, DIFFERENCE_RESULT, place, "%s", message->str);
    json_object_set_new(annotate(differences, DIFFERENCE_RESULT, at, patch->moved), "range",
                        json_string(fill));
}

static gint compare_moves(gconstpointer first, gconstpointer second) {
    const int order = patch_compare_moves(first, second);
    return order ? order : compare_places(first, second);
}

bool find_changed_cells(Differences *differences, Report *report, GError **error) {
    g_auto(CellScan) scan = cell_scan(differences->pairing);
    if (scan.inputs.lacks_memory || scan.formulas.lacks_memory || scan.results.lacks_memory) {
        return fail(error, FAILURE_MEMORY, "there isn't memory for so many differences");
    }
    add_inputs(differences, scan.inputs.patches);
    add_entry_changes(differences, DIFFERENCE_FORMULA, scan.formulas.patches);
    sort_patches(scan.results.patches, compare_moves);
    for (guint i = 0; i < scan.results.patches->len; i++) {
        if (differences_want(differences, DIFFERENCE_RESULT)) {
            add_result(differences, &g_array_index(scan.results.patches, Patch, i));
        }
    }
    if (scan.random_results) {
        report_note(report, "Results that depend on random numbers are left out: %zu.",
                    scan.random_results);
    }
    return true;
}

#include "audit/trace.h"

#include "audit/worked_formula.h"
#include "base/system/memory.h"
#include "sheet/dependencies/cell_set.h"
#include "sheet/dependencies/links.h"
#include "sheet/label.h"
#include "sheet/recalc/calculate.h"

#include <math.h>

enum {
    MOST_BRANCHES = 30, /* of one entry */
    MOST_ENTRIES = 5000,
    MOST_CELLS_COUNTED = 20000000,
    SHOWN_DIGITS = 8,
    BYTES_PER_PROBLEM = 64,
};

typedef struct Tracer {
    Book *book;
    bool dependents;
    GHashTable *shown;    /* from an entry's place to the depth that was left below it, plus 1 */
    GHashTable *problems; /* from a place to why its formula can't be calculated */
    size_t entries, cells_counted;
} Tracer;

static void set_text(json_t *entry, const char *key, char *text) {
    if (text && *text) {
        json_object_set_new(entry, key, json_string(text));
    }
    g_free(text);
}

static json_t *describe_cell(const Tracer *tracer, Address at) {
    Book *book = tracer->book;
    json_t *entry = json_object();
    g_autofree char *place = book_describe(book, area_of_cell(at));
    const char *problem = g_hash_table_lookup(tracer->problems, place);
    const Block *block = book_block(book, at);
    set_text(entry, "cell", g_strdup(place));
    set_text(entry, "label", book_label(book, at));
    set_text(entry, "formula", book_formula_text(book, at));
    set_text(entry, "filled", problem ? NULL : book_formula_filled(book, at));
    json_object_set_new(entry, "value", json_of_value(book_value(book, at)));
    set_text(entry, "shown", value_brief(book_value(book, at), SHOWN_DIGITS));
    if (block && !area_is_cell(block->area)) {
        set_text(entry, block->kind == BLOCK_DATA_TABLE ? "data_table" : "array",
                 book_describe(book, block->area));
    }
    set_text(entry, "problem", g_strdup(problem));
    return entry;
}

/* What a range holds. */
typedef struct Counts {
    json_int_t numbers, texts, errors, formulas;
    double least, most;
    Address example; /* the first error, or else the first formula */
} Counts;

static void count_cell(Counts *counts, Address at, Cell cell) {
    const bool error = cell.value.kind == VALUE_ERROR;
    const bool formula = cell.formula || (cell.flags & CELL_BLOCK);
    if (!counts->errors && (error || (formula && !counts->formulas))) {
        counts->example = at;
    }
    counts->errors += error;
    counts->formulas += formula;
    counts->texts += cell.value.kind == VALUE_TEXT;
    if (cell.value.kind == VALUE_NUMBER) {
        counts->numbers++;
        counts->least = fmin(counts->least, cell.value.number);
        counts->most = fmax(counts->most, cell.value.number);
    }
}

static Counts count_cells(Tracer *tracer, Area area) {
    Counts counts = {.least = NAN, .most = NAN};
    const Area used = area_overlap(area, book_extent(tracer->book, area.sheet));
    Arena arena = {0};
    if (!area_is_empty(used)) {
        for (Walk walk = book_walk(tracer->book, used, &arena); walk_next(&walk);) {
            count_cell(&counts, walk.at, book_cell(tracer->book, walk.at));
            tracer->cells_counted++;
        }
    }
    arena_clear(&arena);
    return counts;
}

static json_t *describe_range(const Tracer *tracer, Area area, const Counts *counts) {
    g_autofree char *place = book_describe(tracer->book, area);
    return json_pack("{ss sI sI sI sI sI so so}", "range", place, "cells",
                     (json_int_t)area_rows(area) * area_columns(area), "numbers", counts->numbers,
                     "texts", counts->texts, "errors", counts->errors, "formulas", counts->formulas,
                     "least", json_of_number(counts->least), "most", json_of_number(counts->most));
}

static gint compare_by_column(gconstpointer first, gconstpointer second) {
    const Area *a = first;
    const Area *b = second;
    if (a->sheet != b->sheet) {
        return a->sheet - b->sheet;
    }
    return a->left != b->left ? a->left - b->left : a->top - b->top;
}

static gint compare_by_rows(gconstpointer first, gconstpointer second) {
    const Area *a = first;
    const Area *b = second;
    if (a->sheet != b->sheet || a->top != b->top) {
        return a->sheet != b->sheet ? a->sheet - b->sheet : a->top - b->top;
    }
    return a->bottom != b->bottom ? a->bottom - b->bottom : a->left - b->left;
}

/* Joins neighbours in the list that together are a rectangle. */
static void join_neighbours(GArray *areas) {
    guint kept = 0;
    for (guint i = 0; i < areas->len; i++) {
        const Area next = g_array_index(areas, Area, i);
        Area *last = kept ? &g_array_index(areas, Area, kept - 1) : NULL;
        const bool stacked = last && last->left == next.left && last->right == next.right &&
                             next.top <= last->bottom + 1;
        const bool abreast = last && last->top == next.top && last->bottom == next.bottom &&
                             next.left == last->right + 1;
        if ((stacked || abreast) && last->sheet == next.sheet) {
            *last = area_span(*last, next);
        } else {
            g_array_index(areas, Area, kept++) = next;
        }
    }
    g_array_set_size(areas, kept);
}

static GArray *dependents_of(Book *book, Area area) {
    GArray *areas = book_dependents(book, area);
    g_array_sort(areas, compare_by_column);
    join_neighbours(areas);
    g_array_sort(areas, compare_by_rows);
    join_neighbours(areas);
    return areas;
}

static void add_once(GArray *areas, Area area) {
    for (guint i = 0; i < MIN(areas->len, MOST_BRANCHES); i++) {
        const Area *known = &g_array_index(areas, Area, i);
        if (compare_by_rows(known, &area) == 0 && known->right == area.right) {
            return;
        }
    }
    g_array_append_val(areas, area);
}

/* Takes over the list, and gives it without repeats and with small ranges cell by cell. */
static GArray *spell_out(GArray *linked) {
    GArray *areas = g_array_new(FALSE, FALSE, sizeof(Area));
    for (guint i = 0; i < linked->len; i++) {
        const Area area = g_array_index(linked, Area, i);
        if (!area_is_small(area)) {
            add_once(areas, area);
            continue;
        }
        for (Address at = area_corner(area); at.row <= area.bottom; at.row++) {
            for (at.column = area.left; at.column <= area.right; at.column++) {
                add_once(areas, area_of_cell(at));
            }
        }
    }
    g_array_unref(linked);
    return areas;
}

/* The Areas that hang below an entry. A range leads to one cell that stands for it. */
static GArray *find_branches(const Tracer *tracer, Area area, const Counts *counts) {
    if (tracer->dependents) {
        return spell_out(dependents_of(tracer->book, area));
    }
    if (area_is_cell(area)) {
        return spell_out(book_precedents(tracer->book, area_corner(area)));
    }
    const Area example = area_of_cell(counts->example);
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Area)), &example,
                               counts->errors || counts->formulas);
}

/* Whether the area was already followed at least as deep. */
static bool shown_before(Tracer *tracer, Area area, int depth) {
    char *place = book_describe(tracer->book, area);
    const int earlier = GPOINTER_TO_INT(g_hash_table_lookup(tracer->shown, place));
    g_hash_table_insert(tracer->shown, place, GINT_TO_POINTER(MAX(earlier, depth + 1)));
    return earlier > depth;
}

static json_t *trace_area(Tracer *tracer, Area area, int depth) {
    const Counts counts = area_is_cell(area) ? (Counts){0} : count_cells(tracer, area);
    json_t *entry = area_is_cell(area) ? describe_cell(tracer, area_corner(area))
                                       : describe_range(tracer, area, &counts);
    g_autoptr(GArray) areas = find_branches(tracer, area, &counts);
    tracer->entries++;
    if (areas->len && depth > 0 && shown_before(tracer, area, depth)) {
        json_object_set_new(entry, "repeated", json_true());
        return entry;
    }
    /* Opening a range is no step along the formulas. */
    const int below = depth - (area_is_cell(area) || tracer->dependents);
    json_t *branches = json_array();
    guint taken = 0;
    while (below >= 0 && taken < MIN(areas->len, MOST_BRANCHES) && tracer->entries < MOST_ENTRIES &&
           tracer->cells_counted < MOST_CELLS_COUNTED) {
        json_array_append_new(branches,
                              trace_area(tracer, g_array_index(areas, Area, taken++), below));
    }
    json_object_set_new(entry, tracer->dependents ? "dependents" : "precedents", branches);
    if (taken < areas->len) {
        json_object_set_new(entry, "omitted", json_integer(areas->len - taken));
    }
    return entry;
}

/* However deep it lies. */
static void report_origin(Report *report, const Tracer *tracer, Address at) {
    const Value value = book_value(tracer->book, at);
    if (value.kind != VALUE_ERROR || tracer->dependents) {
        return;
    }
    g_autoptr(GArray) errors = cell_set_new(tracer->book, sort_errors, NULL);
    Member *member = cell_set_find(errors, (int32_t)value.error, at);
    if (!member) { /* memory is short */
        return;
    }
    json_t *origin = describe_cell(tracer, cell_set_origin(errors, tracer->book, member)->at);
    report_line(report, "\nThe %s began here:", error_name(value.error));
    trace_append_tree(report_summary(report), origin);
    report_set_json(report, "origin", origin);
}

static GHashTable *index_problems(const Book *book) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) problems = book_problems(book);
    for (guint i = 0;
         i < problems->len && memory_need_growth(i + 1, BYTES_PER_PROBLEM, "the trace"); i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        g_hash_table_insert(index, book_describe(book, area_of_cell(problem->at)),
                            (char *)problem->cause);
    }
    return index;
}

Report *trace_cell(Book *book, Address at, int depth, bool dependents) {
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) problems = index_problems(book);
    Tracer tracer = {book, dependents, shown, problems, 0, 0};
    Report *report = report_new();
    json_t *tree = trace_area(&tracer, area_of_cell(at), depth);
    trace_append_tree(report_summary(report), tree);
    if (tracer.dependents && depth > 0 && tracer.entries == 1) {
        report_line(report, "No formula reads it.");
    }
    report_set_json(report, "cell", json_incref(json_object_get(tree, "cell")));
    report_set_json(report, "value", json_incref(json_object_get(tree, "value")));
    report_set_json(report, "tree", tree);
    report_origin(report, &tracer, at);
    return report;
}

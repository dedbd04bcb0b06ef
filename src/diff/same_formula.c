#include "diff/same_formula.h"

#include "base/system/limits.h"
#include "formula/pattern.h"
#include "sheet/store.h"

static const int32_t SHEET_LINES[LINE_KINDS] = {LIMIT_ROWS, LIMIT_COLUMNS};

/* Neighbouring cells with one formula, down a column or along a row. */
typedef struct FillSpan {
    int32_t first, end;
} FillSpan;

struct FormulaComparer {
    const Pairing *pairing;
    Address at[VERSIONS];
    /* For each line that crosses them, the last FillSpan found. NULL for a definition. */
    GArray *fills[VERSIONS][LINE_KINDS];
};

/* Whether the edges before two lines are the same one. Lines added at the end may have been typed
 * in and not inserted, and so may have left references to empty cells where they were. */
static bool same_start(const LineMap *map, int32_t older, int32_t newer) {
    if (line_map_rank(map, OLDER, older) == line_map_rank(map, NEWER, newer)) {
        return true;
    }
    const int32_t past = older - line_map_common_end(map, OLDER);
    const bool both_empty = older >= map->filled[OLDER] && newer >= map->filled[NEWER];
    return (past >= 0 && past == newer - line_map_common_end(map, NEWER)) ||
           (both_empty && older == newer);
}

static bool same_end(const LineMap *map, int32_t older, int32_t newer) {
    return same_start(map, older + 1, newer + 1);
}

/* NULL unless these are the two versions of one sheet. */
static const SheetPair *pair_of(const Pairing *pairing, int32_t older, int32_t newer) {
    const SheetPair *pair = older >= 0 ? pairing->pairs[OLDER][older] : NULL;
    return pair && pair->sheet[NEWER] == newer ? pair : NULL;
}

bool same_area(const Pairing *pairing, Area older, Area newer) {
    const SheetPair *pair = pair_of(pairing, older.sheet, newer.sheet);
    return pair && same_start(&pair->maps[LINE_ROW], older.top, newer.top) &&
           same_end(&pair->maps[LINE_ROW], older.bottom, newer.bottom) &&
           same_start(&pair->maps[LINE_COLUMN], older.left, newer.left) &&
           same_end(&pair->maps[LINE_COLUMN], older.right, newer.right);
}

static int32_t line_of(Address at, LineKind kind) {
    return kind == LINE_ROW ? at.row : at.column;
}

static bool has_formula(const Book *book, Address at, LineKind kind, int32_t line,
                        FormulaId formula) {
    *(kind == LINE_ROW ? &at.row : &at.column) = line;
    return line >= 0 && line < SHEET_LINES[kind] && book_formula_at(book, at) == formula;
}

/* The rows, or columns, of the fill through the formula's cell. */
static FillSpan fill_around(FormulaComparer *comparer, Version version, LineKind kind) {
    const Book *book = comparer->pairing->books[version];
    const Address at = comparer->at[version];
    const guint crossing = (guint)line_of(at, !kind);
    GArray *fills = comparer->fills[version][kind];
    FillSpan *span =
        &g_array_index(g_array_set_size(fills, MAX(fills->len, crossing + 1)), FillSpan, crossing);
    const int32_t line = line_of(at, kind);
    if (line < span->first || line >= span->end) {
        const FormulaId formula = book_formula_at(book, at);
        *span = (FillSpan){line, line + 1};
        while (has_formula(book, at, kind, span->first - 1, formula)) {
            span->first--;
        }
        while (has_formula(book, at, kind, span->end, formula)) {
            span->end++;
        }
    }
    return *span;
}

/* Whether the coordinate is the same one in a fill that was filled again over lone lines: a balance
 * that read the row above still does, although that is now an inserted row. */
static bool follows_fill(FormulaComparer *comparer, const LineMap *map, LineKind kind,
                         Coordinate older, Coordinate newer) {
    if (!older.relative || older.index != newer.index) {
        return false;
    }
    const FillSpan was = fill_around(comparer, OLDER, kind);
    const FillSpan is = fill_around(comparer, NEWER, kind);
    return (was.end - was.first > 1 || is.end - is.first > 1) &&
           same_start(map, coordinate_resolve(older, was.first, SHEET_LINES[kind]),
                      coordinate_resolve(newer, is.first, SHEET_LINES[kind]));
}

/* The rows of a reference, or its columns, with the first one first. */
typedef struct Bounds {
    Coordinate ends[2];
    int32_t lines[2];
} Bounds;

static Bounds bounds_of(const Target *target, Address at, LineKind kind) {
    const Coordinate a = kind == LINE_ROW ? target->top : target->left;
    const Coordinate b = kind == LINE_ROW ? target->bottom : target->right;
    const int32_t first = coordinate_resolve(a, line_of(at, kind), SHEET_LINES[kind]);
    const int32_t last = coordinate_resolve(b, line_of(at, kind), SHEET_LINES[kind]);
    return first <= last ? (Bounds){{a, b}, {first, last}} : (Bounds){{b, a}, {last, first}};
}

static bool same_bounds(FormulaComparer *comparer, const LineMap *map, LineKind kind,
                        const Target *targets[VERSIONS]) {
    const Bounds older = bounds_of(targets[OLDER], comparer->at[OLDER], kind);
    const Bounds newer = bounds_of(targets[NEWER], comparer->at[NEWER], kind);
    const bool in_cell = comparer->fills[OLDER][kind] != NULL;
    for (size_t end = 0; end < 2; end++) {
        const Coordinate was = older.ends[end];
        const Coordinate is = newer.ends[end];
        bool same = older.lines[end] == newer.lines[end];
        if (map && (in_cell || !was.relative)) {
            same = (end ? same_end : same_start)(map, older.lines[end], newer.lines[end]) ||
                   (in_cell && follows_fill(comparer, map, kind, was, is));
        }
        if (!same || was.relative != is.relative) {
            return false;
        }
    }
    return true;
}

static int32_t sheet_meant(const FormulaComparer *comparer, Version version, int32_t sheet) {
    return sheet == OWN_SHEET ? comparer->at[version].sheet : sheet;
}

/* Without a pair of sheets, nothing is known to have moved. */
static bool same_cells(FormulaComparer *comparer, const SheetPair *pair, const Target *older,
                       const Target *newer) {
    const Target *targets[VERSIONS] = {older, newer};
    return same_bounds(comparer, pair ? &pair->maps[LINE_ROW] : NULL, LINE_ROW, targets) &&
           same_bounds(comparer, pair ? &pair->maps[LINE_COLUMN] : NULL, LINE_COLUMN, targets);
}

static bool same_sheet(const FormulaComparer *comparer, int32_t older, int32_t newer) {
    older = sheet_meant(comparer, OLDER, older);
    newer = sheet_meant(comparer, NEWER, newer);
    return older < 0 ? newer < 0 : pair_of(comparer->pairing, older, newer) != NULL;
}

static bool same_target(FormulaComparer *comparer, const Target *older, const Target *newer) {
    if (!same_sheet(comparer, older->sheet, newer->sheet) ||
        !same_sheet(comparer, older->last_sheet, newer->last_sheet)) {
        return false;
    }
    const int32_t sheet = sheet_meant(comparer, OLDER, older->sheet);
    const SheetPair *pair = sheet >= 0 ? comparer->pairing->pairs[OLDER][sheet] : NULL;
    /* A row that is inserted in only some of its sheets doesn't move a 3-D reference. */
    return same_cells(comparer, pair, older, newer) ||
           (older->sheet != older->last_sheet && same_cells(comparer, NULL, older, newer));
}

static bool same_foreign(FormulaComparer *comparer, const ForeignUse *older,
                         const ForeignUse *newer) {
    if (older->has_target != newer->has_target ||
        g_strcmp0(older->first_sheet, newer->first_sheet) != 0 ||
        g_strcmp0(older->last_sheet, newer->last_sheet) != 0) {
        return false;
    }
    return older->has_target ? same_cells(comparer, NULL, &older->target, &newer->target)
                             : g_ascii_strcasecmp(older->spelling, newer->spelling) == 0;
}

static bool same_table_use(const TableUse *older, const TableUse *newer) {
    return (!older->table || !newer->table || g_str_equal(older->table, newer->table)) &&
           older->parts == newer->parts &&
           g_strcmp0(older->first_column, newer->first_column) == 0 &&
           g_strcmp0(older->last_column, newer->last_column) == 0;
}

static bool same_constant(Value older, Value newer) {
    if (older.kind != VALUE_ARRAY || newer.kind != VALUE_ARRAY) {
        return value_identical(older, newer);
    }
    bool same =
        older.array->rows == newer.array->rows && older.array->columns == newer.array->columns;
    for (size_t i = 0; same && i < array_stored_size(older.array); i++) {
        same = value_identical(older.array->cells[i], newer.array->cells[i]);
    }
    return same;
}

static bool is_reference(const Node *node) {
    return node->kind == NODE_CELL || node->kind == NODE_AREA;
}

/* The two nodes themselves, whatever their children are. */
static bool same_head(FormulaComparer *comparer, const Node *older, const Node *newer) {
    if (is_reference(older) && is_reference(newer)) {
        return same_target(comparer, &older->target, &newer->target);
    }
    if (older->kind != newer->kind || older->count != newer->count) {
        return false;
    }
    switch (older->kind) {
    case NODE_CONSTANT:
        return same_constant(older->constant, newer->constant);
    case NODE_OPERATOR:
        return older->operation == newer->operation;
    case NODE_CALL:
    case NODE_FUNCTION:
        return older->function == newer->function;
    case NODE_NAME:
        return g_str_equal(older->name.key, newer->name.key) &&
               same_sheet(comparer, older->name.sheet, newer->name.sheet);
    case NODE_LOCAL:
        return g_str_equal(older->name.key, newer->name.key) &&
               older->name.optional == newer->name.optional;
    case NODE_TABLE:
        return same_table_use(&older->table, &newer->table);
    case NODE_FOREIGN:
        return same_foreign(comparer, older->foreign, newer->foreign);
    default:
        return true;
    }
}

static bool same_node(FormulaComparer *comparer, const Node *older, const Node *newer) {
    bool same = same_head(comparer, older, newer);
    for (int32_t i = 0; same && i < older->count; i++) {
        same = same_node(comparer, older->children[i], newer->children[i]);
    }
    return same;
}

bool same_formula(FormulaComparer *comparer, const FormulaId formulas[VERSIONS],
                  const Address at[VERSIONS]) {
    const Formula *older = book_formula(comparer->pairing->books[OLDER], formulas[OLDER]);
    const Formula *newer = book_formula(comparer->pairing->books[NEWER], formulas[NEWER]);
    comparer->at[OLDER] = at[OLDER];
    comparer->at[NEWER] = at[NEWER];
    return older->root && newer->root ? same_node(comparer, older->root, newer->root)
                                      : pattern_equal(older->pattern, newer->pattern);
}

bool same_definition(const Pairing *pairing, const FormulaId formulas[VERSIONS],
                     const int32_t scopes[VERSIONS]) {
    const Address at[VERSIONS] = {{.sheet = scopes[OLDER]}, {.sheet = scopes[NEWER]}};
    return same_formula(&(FormulaComparer){.pairing = pairing}, formulas, at);
}

FormulaComparer *formula_comparer_new(const Pairing *pairing) {
    FormulaComparer *comparer = g_new0(FormulaComparer, 1);
    comparer->pairing = pairing;
    for (size_t i = 0; i < VERSIONS * LINE_KINDS; i++) {
        comparer->fills[i / LINE_KINDS][i % LINE_KINDS] =
            g_array_new(FALSE, TRUE, sizeof(FillSpan));
    }
    return comparer;
}

void formula_comparer_free(FormulaComparer *comparer) {
    for (size_t i = 0; i < VERSIONS * LINE_KINDS; i++) {
        g_array_unref(comparer->fills[i / LINE_KINDS][i % LINE_KINDS]);
    }
    g_free(comparer);
}

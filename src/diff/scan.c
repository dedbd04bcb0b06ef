#include "diff/scan.h"

#include "diff/same_formula.h"
#include "sheet/dependencies/volatility.h"
#include "sheet/store.h"

/* In a pasted column, some values stay the same by chance. */
enum { BRIDGED_INPUTS = 12 };
/* Shares past that of any number, which is 2 at most. */
static const double SHARE_OF_NEW_ERROR = 4, SHARE_OF_OTHER_KIND = 3, SHARE_OF_TEXT = 1;

typedef struct ScannedCell {
    Address at;
    Value value;
    FormulaId formula;  /* its own, or its block's */
    const Block *block; /* NULL if it lies in none */
    bool is_typed;      /* it holds a constant or a formula, and not just part of a block */
} ScannedCell;

typedef struct Scanner {
    const Pairing *pairing;
    const SheetPair *pair;
    FormulaComparer *comparer;
    GHashTable *random_cells; /* in the newer book; NULL until a result differs */
    CellScan found;
} Scanner;

/* Fills in the cell field by field: copying a struct that was just built stalls the processor. */
static inline void read_slot(const Book *book, const Slot *slot, ScannedCell *cell) {
    cell->value = slot->note ? *slot->value : value_blank();
    cell->formula = slot->note ? note_formula(book, slot->note) : 0;
    cell->block = NULL;
    cell->is_typed = cell->formula || cell->value.kind != VALUE_BLANK;
    if (slot->note && (slot->note->flags & CELL_BLOCK)) {
        cell->block = &book_stored_block(book, slot->note->source)->block;
        cell->is_typed = address_equal(cell->at, area_corner(cell->block->area));
    }
}

static bool is_calculated(const ScannedCell *cell) {
    return cell->formula || cell->block;
}

static bool same_table_input(const Pairing *pairing, Address older, Address newer) {
    if (older.row < 0 || newer.row < 0) {
        return older.row == newer.row;
    }
    return same_area(pairing, area_of_cell(older), area_of_cell(newer));
}

static bool same_block(const Pairing *pairing, const Block *older, const Block *newer) {
    if (!older || !newer || older->kind != newer->kind) {
        return older == newer;
    }
    if (older->kind == BLOCK_DATA_TABLE &&
        (!same_table_input(pairing, older->row_input, newer->row_input) ||
         !same_table_input(pairing, older->column_input, newer->column_input))) {
        return false;
    }
    return older->kind == BLOCK_SPILL || same_area(pairing, older->area, newer->area);
}

static bool same_calculation(const Scanner *scanner, const ScannedCell *older,
                             const ScannedCell *newer) {
    if (!older->is_typed || !newer->is_typed ||
        !same_block(scanner->pairing, older->block, newer->block)) {
        return false;
    }
    if (!older->formula || !newer->formula) {
        return older->formula == newer->formula;
    }
    return same_formula(scanner->comparer, (FormulaId[]){older->formula, newer->formula},
                        (Address[]){older->at, newer->at});
}

static bool has_typed_formula(const ScannedCell *older, const ScannedCell *newer) {
    return (older->is_typed && is_calculated(older)) || (newer->is_typed && is_calculated(newer));
}

static bool is_changed_input(const ScannedCell *older, const ScannedCell *newer) {
    return !has_typed_formula(older, newer) &&
           !value_identical(older->is_typed ? older->value : value_blank(),
                            newer->is_typed ? newer->value : value_blank());
}

bool cell_scan_is_input(const Pairing *pairing, const SheetPair *pair, int32_t row,
                        int32_t column) {
    ScannedCell cells[VERSIONS];
    for (Version version = OLDER; version < VERSIONS; version++) {
        cells[version].at = pair_cell(pair, version, row, column);
        const Slot slot = book_slot(pairing->books[version], cells[version].at);
        read_slot(pairing->books[version], &slot, &cells[version]);
    }
    return is_changed_input(&cells[OLDER], &cells[NEWER]);
}

/* Tells formulas, constants and empty cells apart. */
static uint64_t entry_key(const ScannedCell *cell) {
    if (!cell->is_typed) {
        return 0;
    }
    return cell->formula ? cell->formula : UINT32_MAX;
}

static void compare_entries(Scanner *scanner, const ScannedCell *older, const ScannedCell *newer,
                            Patch patch) {
    patch.moved = 1;
    patch.key = entry_key(older) << 32 | entry_key(newer);
    if (is_changed_input(older, newer)) {
        patch_list_add(&scanner->found.inputs, &patch);
    } else if (has_typed_formula(older, newer) && !same_calculation(scanner, older, newer)) {
        patch_list_add(&scanner->found.formulas, &patch);
    }
}

static bool same_result(Value older, Value newer) {
    if (older.kind != VALUE_NUMBER || newer.kind != VALUE_NUMBER) {
        return value_identical(older, newer);
    }
    return number_compare(older.number, newer.number) == 0;
}

static bool is_random(Scanner *scanner, Address at) {
    Book *book = scanner->pairing->books[NEWER];
    if (!scanner->random_cells) {
        scanner->random_cells = book_followers(book, FUNCTION_RANDOM);
    }
    return followers_source(scanner->random_cells, book, at) != NULL;
}

static void measure_move(Value older, Value newer, Patch *patch) {
    patch->moved = 1;
    if (older.kind == VALUE_NUMBER && newer.kind == VALUE_NUMBER) {
        const double size = fmax(fabs(older.number), fabs(newer.number));
        patch->amount = fabs(newer.number - older.number);
        patch->share = fabs(newer.number / size - older.number / size);
    } else if (newer.kind == VALUE_ERROR) {
        patch->share = SHARE_OF_NEW_ERROR;
    } else {
        patch->share = older.kind == VALUE_ERROR ? SHARE_OF_OTHER_KIND : SHARE_OF_TEXT;
    }
}

/* A cell that was or is empty has no result to move, unless a spill has grown or shrunk. */
static void compare_results(Scanner *scanner, const ScannedCell *older, const ScannedCell *newer,
                            Patch patch) {
    const bool in_both = older->is_typed == newer->is_typed || older->block || newer->block;
    if (!in_both || (!is_calculated(older) && !is_calculated(newer))) {
        return;
    }
    patch.key = newer->formula ? newer->formula : (uint64_t)older->formula << 32;
    if (!same_result(older->value, newer->value)) {
        if (is_random(scanner, newer->at)) {
            scanner->found.random_results++;
        } else {
            measure_move(older->value, newer->value, &patch);
        }
    }
    patch_list_add(&scanner->found.results, &patch);
}

/* The stored cells of one column, in rows that have a pair. */
typedef struct ColumnReader {
    Cursor cursor;
    const LineMap *rows;
    Version version;
    int32_t rank;                   /* of the cursor's cell; INT32_MAX past the last */
    int32_t lone_before, next_lone; /* how many lone rows lie above it, and the first below */
} ColumnReader;

static void read_next(ColumnReader *reader) {
    while (cursor_next(&reader->cursor)) {
        const int32_t row = reader->cursor.at.row;
        if (row >= reader->next_lone) {
            reader->lone_before = row - line_map_rank(reader->rows, reader->version, row);
            reader->next_lone = line_map_next_lone(reader->rows, reader->version, row);
        }
        if (row < reader->next_lone) {
            reader->rank = row - reader->lone_before;
            return;
        }
    }
    reader->rank = INT32_MAX;
}

static void take_cell(ColumnReader *reader, const SheetPair *pair, int32_t row, int32_t column,
                      ScannedCell *cell) {
    if (reader->rank != row) {
        *cell = (ScannedCell){.at = pair_cell(pair, reader->version, row, column)};
        return;
    }
    cell->at = reader->cursor.at;
    read_slot(reader->cursor.book, &reader->cursor.slot, cell);
    read_next(reader);
}

static void scan_column(Scanner *scanner, int32_t column) {
    const SheetPair *pair = scanner->pair;
    ColumnReader readers[VERSIONS];
    for (Version version = OLDER; version < VERSIONS; version++) {
        const int32_t line = line_map_line(&pair->maps[LINE_COLUMN], version, column);
        const Area area = {pair->sheet[version], 0, line, LIMIT_ROWS - 1, line};
        readers[version] =
            (ColumnReader){.cursor = cursor_at(scanner->pairing->books[version], area),
                           .rows = &pair->maps[LINE_ROW],
                           .version = version};
        read_next(&readers[version]);
    }
    for (int32_t row; (row = MIN(readers[OLDER].rank, readers[NEWER].rank)) != INT32_MAX;) {
        ScannedCell older;
        take_cell(&readers[OLDER], pair, row, column, &older);
        ScannedCell newer;
        take_cell(&readers[NEWER], pair, row, column, &newer);
        const Patch patch = {.pair = pair,
                             .ranks = {pair->sheet[NEWER], row, column, row, column},
                             .row = row,
                             .column = column};
        compare_entries(scanner, &older, &newer, patch);
        compare_results(scanner, &older, &newer, patch);
    }
    patch_list_end_column(&scanner->found.inputs);
    patch_list_end_column(&scanner->found.formulas);
    patch_list_end_column(&scanner->found.results);
}

static void scan_sheet(Scanner *scanner, const SheetPair *pair) {
    g_autoptr(FormulaComparer) comparer = formula_comparer_new(scanner->pairing);
    scanner->pair = pair;
    scanner->comparer = comparer;
    int32_t columns = 0; /* spills may reach past all that was typed */
    for (Version version = OLDER; version < VERSIONS; version++) {
        const Area extent = book_extent(scanner->pairing->books[version], pair->sheet[version]);
        const int32_t rank = line_map_rank(&pair->maps[LINE_COLUMN], version, extent.right + 1);
        columns = MAX(columns, rank);
    }
    for (int32_t column = 0; column < columns; column++) {
        scan_column(scanner, column);
    }
    scanner->comparer = NULL;
}

CellScan cell_scan(const Pairing *pairing) {
    Scanner scanner = {
        .pairing = pairing,
        .found = {patch_list_new(BRIDGED_INPUTS), patch_list_new(0), patch_list_new(0), 0}};
    for (int32_t sheet = 0; sheet < book_sheet_count(pairing->books[NEWER]); sheet++) {
        if (pairing->pairs[NEWER][sheet]) {
            scan_sheet(&scanner, pairing->pairs[NEWER][sheet]);
        }
    }
    g_clear_pointer(&scanner.random_cells, g_hash_table_unref);
    return scanner.found;
}

void cell_scan_clear(CellScan *scan) {
    patch_list_clear(&scan->inputs);
    patch_list_clear(&scan->formulas);
    patch_list_clear(&scan->results);
}

#include "xlsx/read/loader.h"

#include "base/system/huge_pages.h"
#include "base/system/limits.h"
#include "base/text/date.h"
#include "xlsx/zip/growth.h"

#include <string.h>

/* At most: for an entry in a list or a table, and for a cell of a block. */
enum { BYTES_PER_ENTRY = 64, BYTES_PER_BLOCK_CELL = 40 };

/* A cell that uses a shared formula before the file has given its text. */
typedef struct EarlyUse {
    Address at;
    int32_t shared;
} EarlyUse;

struct Loader {
    Source *source;
    Book *book;
    GPtrArray *strings;  /* the shared Texts */
    int64_t block_cells; /* in all blocks so far */
    GArray *row;         /* room for the LoadedCells of one */
    /* Of the sheet that is being loaded: */
    int32_t last_row, rows_expected;
    GHashTable *shared; /* number to FormulaId */
    GArray *early_uses, *blocks, *hidden_rows;
};

Loader *loader_new(Source *source, Book *book) {
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){.source = source,
                       .book = book,
                       .strings = g_ptr_array_new(),
                       .row = g_array_new(false, false, sizeof(LoadedCell)),
                       .last_row = -1,
                       .shared = g_hash_table_new(NULL, NULL),
                       .early_uses = g_array_new(false, false, sizeof(EarlyUse)),
                       .blocks = g_array_new(false, false, sizeof(Block)),
                       .hidden_rows = g_array_new(false, false, sizeof(int32_t))};
    return loader;
}

void loader_free(Loader *loader) {
    g_ptr_array_unref(loader->strings);
    g_array_unref(loader->row);
    g_hash_table_unref(loader->shared);
    g_array_unref(loader->early_uses);
    g_array_unref(loader->blocks);
    g_array_unref(loader->hidden_rows);
    g_free(loader);
}

static const Text *load_text(const Loader *loader, Chars chars, GError **error) {
    const Text *text = book_text(loader->book, chars.begin, chars_length(chars));
    if (text->length > LIMIT_TEXT_LENGTH && text_units(text) > LIMIT_TEXT_LENGTH) {
        fail(error, FAILURE_LIMIT, "its text is longer than the limit of %d characters",
             LIMIT_TEXT_LENGTH);
        return NULL;
    }
    return text;
}

static bool check_texts(const RowBatch *batch, GError **error) {
    return memory_check(batch->text->len +
                            (batch->strings->len + batch->cell_count) * sizeof(Text) * 2,
                        "the texts", error);
}

bool loader_add_strings(Loader *loader, const RowBatch *batch, GError **error) {
    if (!check_texts(batch, error) ||
        !growth_check(loader->strings->len * sizeof(void *), batch->strings->len * sizeof(void *),
                      "the texts", error)) {
        return false;
    }
    for (guint i = 0; i < batch->strings->len; i++) {
        const Text *text = load_text(
            loader, row_batch_text(batch, g_array_index(batch->strings, Excerpt, i)), error);
        if (!text) {
            g_prefix_error(error, "shared string %u: ", loader->strings->len);
            return false;
        }
        g_ptr_array_add(loader->strings, (void *)text);
    }
    return true;
}

/* Files spell the newer errors as #VALUE!, and name the real one in their metadata. */
static Value stored_error(const Loader *loader, const ParsedCell *cell, Chars text) {
    const GArray *rich = loader->source->rich_errors;
    ErrorCode code = 0;
    if (cell->value_mark > 0 && (guint)cell->value_mark <= rich->len) {
        code = g_array_index(rich, ErrorCode, cell->value_mark - 1);
    }
    const bool known = code || error_parse(text.begin, chars_length(text), &code);
    return value_error(known ? code : ERROR_VALUE);
}

/* Blank if the text doesn't suit the cell's type. */
static Value stored_scalar(const Loader *loader, const ParsedCell *cell, Chars text) {
    double serial;
    switch (cell->type) {
    case STORED_SHARED_TEXT: {
        const guint index = (guint)chars_index(text);
        return index < loader->strings->len ? value_text(loader->strings->pdata[index])
                                            : value_blank();
    }
    case STORED_BOOLEAN:
        return value_boolean(!chars_are(text, "0") &&
                             g_ascii_strncasecmp(text.begin, "false", chars_length(text)) != 0);
    case STORED_ERROR:
        return stored_error(loader, cell, text);
    case STORED_DATE:
        return date_parse_iso(text.begin, chars_length(text),
                              book_settings(loader->book).conventions, &serial)
                   ? value_number(serial)
                   : value_blank();
    default:
        return value_blank();
    }
}

static bool fail_on_value(const ParsedCell *cell, Chars text, GError **error) {
    enum { MOST_SHOWN = 40 };
    g_autofree char *shown =
        g_utf8_make_valid(text.begin, (gssize)MIN(chars_length(text), MOST_SHOWN));
    return fail(error, FAILURE_CONTENT, "it holds \"%s\", which is not %s", shown,
                cell->type == STORED_DATE          ? "a date"
                : cell->type == STORED_SHARED_TEXT ? "the index of a shared string"
                                                   : "a finite number");
}

static bool load_value(const Loader *loader, const RowBatch *batch, const ParsedCell *cell,
                       Value *value, GError **error) {
    if (cell->is_number || !cell->has_value) {
        *value = cell->is_number ? value_number(cell->number) : value_blank();
        return true;
    }
    const Chars text = row_batch_text(batch, cell->value);
    if (cell->type == STORED_TEXT) {
        *value = value_text(load_text(loader, text, error));
        return value->text != NULL;
    }
    *value = stored_scalar(loader, cell, chars_trim(text));
    /* A formula's stored result can be done without. */
    return value->kind != VALUE_BLANK || (cell->place.flags & PLACE_FORMULA) ||
           fail_on_value(cell, text, error);
}

static FormulaId shared_formula(const Loader *loader, int32_t number) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(loader->shared, GINT_TO_POINTER(number)));
}

static Chars formula_text(const RowBatch *batch, const ParsedCell *cell) {
    Chars text = row_batch_text(batch, cell->formula);
    text.begin += *text.begin == '=';
    return text;
}

/* For a shared formula or a block's, whose id is needed before the row is loaded. */
static bool load_formula(Loader *loader, const RowBatch *batch, const ParsedCell *cell, Address at,
                         FormulaId *formula, GError **error) {
    const bool shared = cell->place.flags & PLACE_SHARED;
    if (cell->formula.length) {
        const Chars text = formula_text(batch, cell);
        *formula = book_compile_checked(loader->book, text.begin, chars_length(text), at, error);
        if (!*formula || !growth_check((size_t)g_hash_table_size(loader->shared) * BYTES_PER_ENTRY,
                                       BYTES_PER_ENTRY, "the formulas", error)) {
            return false;
        }
        if (shared) {
            g_hash_table_insert(loader->shared, GINT_TO_POINTER(cell->shared),
                                GUINT_TO_POINTER(*formula));
        }
    } else if (shared && !(*formula = shared_formula(loader, cell->shared))) {
        const EarlyUse use = {at, cell->shared};
        if (!array_check_growth(loader->early_uses, 1, "the formulas", error)) {
            return false;
        }
        g_array_append_val(loader->early_uses, use);
    }
    return true;
}

static bool is_dynamic(const Source *source, int32_t mark) {
    return mark > 0 && (guint)mark <= source->dynamic_marks->len &&
           g_array_index(source->dynamic_marks, bool, mark - 1);
}

static bool add_block(Loader *loader, Block block, const ParsedCell *cell, Address at,
                      GError **error) {
    if (area_is_empty(block.area)) {
        block.area = area_of_cell(at);
    }
    if (!address_equal(area_corner(block.area), at)) {
        return fail(error, FAILURE_CONTENT, "its formula's range starts at another cell");
    }
    if (block.kind == BLOCK_DATA_TABLE && (!at.row || !at.column)) {
        return fail(error, FAILURE_CONTENT, "its data table has no room for its input values");
    }
    loader->block_cells += (int64_t)area_rows(block.area) * area_columns(block.area);
    if (loader->block_cells > LIMIT_ARRAY_CELLS) {
        return fail(error, FAILURE_LIMIT, "array formulas fill more than the limit of %d cells",
                    LIMIT_ARRAY_CELLS);
    }
    if (!array_check_growth(loader->blocks, 1, "the array formulas", error)) {
        return false;
    }
    if (block.kind == BLOCK_ARRAY && is_dynamic(loader->source, cell->cell_mark)) {
        block.kind = BLOCK_SPILL;
    }
    if (block.formula || block.kind == BLOCK_DATA_TABLE) {
        g_array_append_val(loader->blocks, block);
    }
    return true;
}

static inline bool read_cell(Loader *loader, const RowBatch *batch, const ParsedCell *parsed,
                             const Address *at, LoadedCell *loaded, GError **error) {
    if (at->row >= LIMIT_ROWS || at->column >= LIMIT_COLUMNS) {
        return fail(error, FAILURE_CONTENT, "the cell after it lies outside the sheet");
    }
    if (parsed->row >= 0 && parsed->row != at->row) {
        return fail(error, FAILURE_CONTENT, "its address is in row %d", parsed->row + 1);
    }
    *loaded = (LoadedCell){.cell.style = parsed->style, .column = at->column};
    Cell *cell = &loaded->cell;
    if (!load_value(loader, batch, parsed, &cell->value, error)) {
        return false;
    }
    if (parsed->block < 0 && !(parsed->place.flags & PLACE_SHARED)) {
        if (parsed->formula.length) {
            const Chars text = formula_text(batch, parsed);
            loaded->formula_text = text.begin;
            loaded->formula_length = (uint32_t)chars_length(text);
        }
        return true;
    }
    if (!load_formula(loader, batch, parsed, *at, &cell->formula, error)) {
        return false;
    }
    if (parsed->block < 0) {
        return true;
    }
    Block block = g_array_index(batch->blocks, Block, parsed->block);
    block.formula = cell->formula = block.kind == BLOCK_DATA_TABLE ? 0 : cell->formula;
    return add_block(loader, block, parsed, *at, error);
}

static void name_cell(const Book *book, Address at, GError **error) {
    at.column = MIN(at.column, LIMIT_COLUMNS - 1);
    g_autofree char *name = book_describe(book, area_of_cell(at));
    g_prefix_error(error, "%s: ", name);
}

static bool load_row(Loader *loader, const RowBatch *batch, const ParsedCell *cells, uint32_t count,
                     Address at, CellPlace *places, GError **error) {
    g_array_set_size(loader->row, MAX(loader->row->len, count));
    LoadedCell *const first = (LoadedCell *)loader->row->data, *next = first;
    for (uint32_t i = 0; i < count; i++) {
        at.column = cells[i].column >= 0 ? cells[i].column : at.column + 1;
        if (!read_cell(loader, batch, &cells[i], &at, next, error)) {
            name_cell(loader->book, at, error);
            return false;
        }
        next += next->formula_text || next->cell.value.kind != VALUE_BLANK || next->cell.formula ||
                next->cell.style;
        places[i] = cells[i].place;
        places[i].column = (uint16_t)at.column;
        if ((places[i].flags & PLACE_SHARED) && cells[i].formula.length) {
            places[i].flags |= PLACE_MASTER;
        }
    }
    const LoadedRow row = {at.sheet, at.row, loader->rows_expected, first, (size_t)(next - first)};
    return book_load_row(loader->book, row, error);
}

static void load_surroundings(const Loader *loader, SheetSource *sheet, const RowBatch *batch) {
    /* Only the first batch has the true start of the rows, and only the last their true end. */
    if (!sheet->landmarks.data_tag_end) {
        sheet->landmarks = batch->landmarks;
    }
    sheet->landmarks.data_end = batch->landmarks.data_end;
    g_array_append_vals(sheet->filters, batch->filters->data, batch->filters->len);
    g_array_append_vals(sheet->column_styles, batch->column_styles->data,
                        batch->column_styles->len);
    for (guint i = 0; i < batch->merges->len; i++) {
        book_merge(loader->book, g_array_index(batch->merges, Area, i));
    }
}

static int32_t row_number(const Loader *loader, const RowPlace *row, const ParsedCell *cells) {
    if (row->row >= 0) {
        return row->row;
    }
    return row->cell_count && cells[0].row >= 0 ? cells[0].row : loader->last_row + 1;
}

/* Supposes that the rest of the sheet is like this batch, so that lists needn't grow by steps. */
static void expect_rest(Loader *loader, SheetSource *sheet, const RowBatch *batch) {
    enum { SMALLEST_SAMPLE = 1 << 15 };
    const ParsedRow *first = (const ParsedRow *)batch->rows->data,
                    *last = first + batch->rows->len - 1;
    const double parsed = last->place.cells_end - first->place.tag_end;
    if (parsed < SMALLEST_SAMPLE) {
        return;
    }
    const bool is_first = !loader->rows_expected;
    const double batches = MAX(1, ((double)sheet->part->size - first->place.tag_end) / parsed);
    loader->rows_expected =
        (int32_t)MIN(loader->last_row + 1 + batch->rows->len * batches, LIMIT_ROWS);
    const size_t cells = (size_t)((double)batch->cell_count * batches);
    if (is_first && array_check_growth(sheet->cells, cells, "", NULL)) {
        const guint loaded = sheet->cells->len;
        g_array_set_size(sheet->cells, loaded + (guint)cells);
        pages_expect_filled(sheet->cells->data, sheet->cells->len * sizeof(CellPlace));
        g_array_set_size(sheet->cells, loaded);
    }
}

static bool check_lists(SheetSource *sheet, const RowBatch *batch, GError **error) {
    const size_t others =
        (size_t)batch->merges->len + batch->filters->len + batch->column_styles->len;
    return check_texts(batch, error) &&
           memory_check(others * BYTES_PER_ENTRY, "the cells", error) &&
           array_check_growth(sheet->cells, batch->cell_count, "the cells", error) &&
           array_check_growth(sheet->rows, batch->rows->len, "the cells", error);
}

bool loader_add_rows(Loader *loader, int32_t index, const RowBatch *batch, GError **error) {
    SheetSource *sheet = source_sheet(loader->source, index);
    if (batch->rows->len) {
        expect_rest(loader, sheet, batch);
    }
    if (!check_lists(sheet, batch, error)) {
        return false;
    }
    load_surroundings(loader, sheet, batch);
    const guint first = sheet->cells->len;
    g_array_set_size(sheet->cells, first + (guint)batch->cell_count);
    for (guint i = 0, done = 0; i < batch->rows->len; i++) {
        ParsedRow row = g_array_index(batch->rows, ParsedRow, i);
        const ParsedCell *cells = row.place.cell_count ? &batch->cells[done] : NULL;
        loader->last_row = row.place.row = row_number(loader, &row.place, cells);
        if (row.place.row >= LIMIT_ROWS || sheet->rows->len >= LIMIT_ROWS) {
            return fail(error, FAILURE_CONTENT, "the sheet %s has more than %d rows",
                        book_sheet_name(loader->book, index), LIMIT_ROWS);
        }
        if (cells && !load_row(loader, batch, cells, row.place.cell_count,
                               (Address){index, row.place.row, -1},
                               &g_array_index(sheet->cells, CellPlace, first + done), error)) {
            return false;
        }
        done += row.place.cell_count;
        g_array_append_val(sheet->rows, row.place);
        if (row.hidden) {
            g_array_append_val(loader->hidden_rows, row.place.row);
        }
    }
    return true;
}

/* A row below the header of a filter in use is taken to be hidden by it. */
static void hide_rows(const Loader *loader, int32_t sheet) {
    const GArray *filters = source_sheet(loader->source, sheet)->filters;
    const int32_t count = book_extent(loader->book, sheet).bottom + 1;
    /* For each row, the last row of the filters that begin above it. */
    g_autofree int32_t *reach = g_new0(int32_t, (size_t)count + 1);
    for (guint i = 0; i < filters->len; i++) {
        const Area filter = g_array_index(filters, Area, i);
        int32_t *first = &reach[MIN(filter.top + 1, count)];
        *first = MAX(*first, filter.bottom);
    }
    for (int32_t row = 1; row <= count; row++) {
        reach[row] = MAX(reach[row], reach[row - 1]);
    }
    for (guint i = 0; i < loader->hidden_rows->len; i++) {
        const int32_t row = g_array_index(loader->hidden_rows, int32_t, i);
        book_hide_row(loader->book, sheet, row, row > 0 && reach[MIN(row, count)] >= row);
    }
}

/* A shared formula that is never given compiles with a fault, so its cells keep their results. */
static void resolve_early_uses(const Loader *loader) {
    for (guint i = 0; i < loader->early_uses->len; i++) {
        const EarlyUse use = g_array_index(loader->early_uses, EarlyUse, i);
        Cell cell = book_cell(loader->book, use.at);
        cell.formula = shared_formula(loader, use.shared);
        if (!cell.formula) {
            cell.formula = book_compile(loader->book, "", 0, use.at);
        }
        book_load_cell(loader->book, use.at, cell);
    }
}

static bool load_blocks(const Loader *loader, GError **error) {
    if (!memory_check((size_t)loader->blocks->len * 4 * BYTES_PER_ENTRY, "the array formulas",
                      error)) {
        return false;
    }
    for (guint i = 0; i < loader->blocks->len; i++) {
        const Block block = g_array_index(loader->blocks, Block, i);
        if (!memory_check(area_size(block.area) * BYTES_PER_BLOCK_CELL, "its array", error)) {
            name_cell(loader->book, area_corner(block.area), error);
            return false;
        }
        book_load_block(loader->book, block);
    }
    return true;
}

bool loader_finish_sheet(Loader *loader, int32_t sheet, GError **error) {
    if (!memory_check((size_t)loader->early_uses->len * BYTES_PER_BLOCK_CELL, "the cells", error)) {
        return false;
    }
    resolve_early_uses(loader);
    if (!load_blocks(loader, error)) {
        return false;
    }
    if (loader->hidden_rows->len) {
        hide_rows(loader, sheet);
    }
    loader->last_row = -1;
    loader->rows_expected = 0;
    g_hash_table_remove_all(loader->shared);
    g_array_set_size(loader->early_uses, 0);
    g_array_set_size(loader->blocks, 0);
    g_array_set_size(loader->hidden_rows, 0);
    return true;
}

/* A range filled from a file of exactly its shape, below a header or without one. */
#include "jobs/load.h"

#include "table/header.h"

/* The part of the file that holds the data. */
typedef struct FileBlock {
    size_t first_row; /* below the header, if there is one */
    size_t first_column, columns;
    size_t first_line, lines; /* blank ones too */
    size_t filled_lines;
} FileBlock;

static bool column_is_blank(const Table *file, size_t column) {
    for (size_t row = 0; row < file->rows; row++) {
        if (table_verbatim(file, row, column).kind != VALUE_BLANK) {
            return false;
        }
    }
    return true;
}

static size_t next_filled(const Table *file, size_t row) {
    while (row < file->rows && !file->fields[row]) {
        row++;
    }
    return row;
}

/* Blank columns at either side count only if they make the width right. */
static FileBlock block_from(const Table *file, size_t first_row, size_t first_line, Area range) {
    FileBlock block = {first_row, 0, file->column_count, .first_line = first_line};
    const size_t width = (size_t)area_columns(range);
    while (block.columns > width && column_is_blank(file, block.columns - 1)) {
        block.columns--;
    }
    for (; block.columns > width && column_is_blank(file, block.first_column); block.columns--) {
        block.first_column++;
    }
    for (size_t row = first_row; row < file->rows; row++) {
        block.filled_lines += file->fields[row] != 0;
        block.lines = file->fields[row] ? file->lines[row] - first_line + 1 : block.lines;
    }
    return block;
}

/* In a single column a blank line is a blank cell. Among several it may be just a gap. */
static bool skips_blank_lines(FileBlock block, Area range) {
    return block.columns > 1 && block.lines != (size_t)area_rows(range);
}

static size_t block_rows(FileBlock block, Area range) {
    return skips_blank_lines(block, range) ? block.filled_lines : block.lines;
}

/* Whether the row spells what stands above the range, or its name. */
static bool repeats_headings(const Load *load, FileBlock block, size_t row, Area range) {
    if (block.columns == 1 &&
        load_is_heading(table_verbatim(load->file, row, block.first_column), load->target)) {
        return true;
    }
    bool repeats = range.top > 0 && block.columns == (size_t)area_columns(range);
    bool has_word = false;
    for (size_t k = 0; repeats && k < block.columns; k++) {
        const Value field = table_verbatim(load->file, row, block.first_column + k);
        const Address above = {range.sheet, range.top - 1, range.left + (int32_t)k};
        const Value heading = book_value(load->book, above);
        has_word |= heading.kind == VALUE_TEXT;
        repeats =
            heading.kind == VALUE_TEXT
                ? load_is_heading(field, heading.text->bytes)
                : value_identical(table_value(load->file, row, block.first_column + k), heading);
    }
    return repeats && has_word;
}

/* A word above numbers is a header, unless the range itself starts so and the whole file fits. */
static bool is_header(const Load *load, FileBlock whole, size_t row, Area range) {
    size_t column = 0;
    if (!load_heads_quantities(load->file, row, &column)) {
        return false;
    }
    const Address first = {range.sheet, range.top,
                           range.left + (int32_t)(column - whole.first_column)};
    return block_rows(whole, range) != (size_t)area_rows(range) ||
           book_value(load->book, first).kind != VALUE_TEXT;
}

static bool find_block(const Load *load, Area range, FileBlock *block, bool *has_header,
                       GError **error) {
    const Table *file = load->file;
    Top top = {0};
    if (!table_find_top(file, load->options, &top, error)) {
        return false;
    }
    size_t first = next_filled(file, 0);
    while (first < top.row && survey_is_remark(table_survey_row(file, first))) {
        first = next_filled(file, first + 1);
    }
    *block = block_from(file, first, file->lines[first], range);
    if (options_has(load->options, "header")) {
        *has_header = top.is_header;
    } else if (repeats_headings(load, *block, first, range)) {
        *has_header = true;
        top.row = first;
    } else {
        *has_header = top.is_header && is_header(load, *block, top.row, range);
    }
    if (*has_header) {
        *block = block_from(file, top.row + 1, file->lines[top.row] + 1, range);
    } else if (first > 0 && !file->from_sheet && first == next_filled(file, 0) &&
               block->lines + first == (size_t)area_rows(range)) {
        *block = block_from(file, 0, 1, range); /* its first cells are blank */
    }
    return true;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static bool check_shape(const Load *load, FileBlock block, bool has_header, Area range,
                        GError **error) {
    const size_t rows = block_rows(block, range);
    const size_t height = (size_t)area_rows(range);
    const size_t width = (size_t)area_columns(range);
    if (rows == height && block.columns == width) {
        return true;
    }
    const char *advice = "";
    if (width == 1 && block.columns == 2 && load->file->delimiter == ',') {
        advice = "; if its commas are decimal marks, say --decimal comma";
    } else if (block.columns == width && rows + has_header == height + !has_header) {
        advice = has_header ? "; if it has no header, say --header none"
                            : "; if it starts with a header, say --header 1";
    }
    return fail(error, FAILURE_CONTENT,
                "%s has %zu row%s of %zu column%s%s, but %s has %zu row%s of %zu column%s%s",
                load->file->source, rows, plural(rows), block.columns, plural(block.columns),
                has_header ? " below its header" : "", load->target, height, plural(height), width,
                plural(width), advice);
}

/* Finds each column by the heading above the range, if the header has all of those in some order.
 */
static bool match_headings(const Load *load, FileBlock block, Area range, size_t *sources) {
    g_autofree bool *used = g_new0(bool, block.columns);
    for (size_t k = 0; k < block.columns; k++) {
        const Value heading =
            book_value(load->book, (Address){range.sheet, range.top - 1, range.left + (int32_t)k});
        sources[k] = block.columns;
        for (size_t step = 0;
             heading.kind == VALUE_TEXT && sources[k] == block.columns && step < block.columns;
             step++) {
            const size_t i = (k + step) % block.columns;
            const Value field =
                table_verbatim(load->file, block.first_row - 1, block.first_column + i);
            if (!used[i] && load_is_heading(field, heading.text->bytes)) {
                used[i] = true;
                sources[k] = i;
            }
        }
        if (sources[k] == block.columns) {
            return false;
        }
    }
    return true;
}

/* Into `values` and `dates`, which lie row by row and start blank. */
static bool read_column(const Load *load, FileBlock block, Area range, size_t k, size_t source,
                        Value *values, bool *dates, GError **error) {
    Table *file = load->file;
    ColumnEntries entries = entries_survey(file, block.first_column + source, block.first_row,
                                           book_settings(load->book).conventions);
    const bool dense = skips_blank_lines(block, range);
    for (size_t row = block.first_row, count = 0; row < file->rows; row++) {
        if (!file->fields[row]) {
            continue;
        }
        const size_t place = dense ? count++ : file->lines[row] - block.first_line;
        const size_t index = place * block.columns + k;
        if (!entries_read(&entries, row, load_hint(load, area_element(range, index)),
                          &values[index], error)) {
            return false;
        }
        dates[index] = entry_is_date(file, row, entries.column, values[index]);
    }
    return true;
}

bool load_range(const Load *load, Area range, GError **error) {
    FileBlock block = {0};
    bool has_header = false;
    if (!find_block(load, range, &block, &has_header, error) ||
        !check_shape(load, block, has_header, range, error) ||
        !book_check_settable(load->book, load->rules, range, error)) {
        return false;
    }
    g_autofree Value *values = g_new0(Value, area_size(range));
    g_autofree bool *dates = g_new0(bool, area_size(range));
    g_autofree size_t *sources = g_new(size_t, block.columns);
    const bool by_heading =
        has_header && range.top > 0 && match_headings(load, block, range, sources);
    for (size_t k = 0; k < block.columns; k++) {
        if (!read_column(load, block, range, k, by_heading ? sources[k] : k, values, dates,
                         error)) {
            return false;
        }
    }
    size_t formulas = 0;
    for (size_t i = 0; i < area_size(range); i++) {
        formulas += book_cell(load->book, area_element(range, i)).formula != 0;
        load_set(load, area_element(range, i), values[i], dates[i]);
    }
    if (formulas) {
        report_note(load->notes, "%s replaced %zu formula%s in %s", load->file->source, formulas,
                    plural(formulas), load->target);
    }
    return true;
}

#include "jobs/load.h"

#include "base/system/memory.h"
#include "base/text/region.h"
#include "sheet/recalc/calculate.h"
#include "sheet/tables.h"
#include "table/words.h"

#define LOAD_SHAPE "RANGE=FILE"

static DateKind kind_of_date(double serial) {
    enum { LONGEST_DURATION = 60 }; /* days */
    if (serial < LONGEST_DURATION) {
        return serial < 1 ? DATE_TIME : DATE_DURATION;
    }
    return serial == floor(serial) ? DATE_DAY : DATE_DAY_AND_TIME;
}

void load_set(const Load *load, Address at, Value value, bool is_date) {
    book_set_constant(load->book, at, value);
    if (is_date && load->styler) {
        date_styler_apply(load->styler, at, kind_of_date(value.number));
    }
}

EntryHint load_hint(const Load *load, Address at) {
    const Value now = book_value(load->book, at);
    if (entry_rules_say_text(load->rules, load->book, at) ||
        (now.kind == VALUE_TEXT && entry_is_quantity(now.text->bytes))) {
        return ENTRY_TEXT;
    }
    return now.kind == VALUE_NUMBER ? ENTRY_NUMBER : ENTRY_ANY;
}

bool load_is_heading(Value field, const char *heading) {
    g_autoptr(GString) text = g_string_new(field.kind == VALUE_TEXT ? field.text->bytes : NULL);
    if (field.kind == VALUE_NUMBER) {
        value_append(text, field);
    }
    g_autofree char *plain = g_strstrip(g_strdelimit(g_strdup(heading), "\t\r\n", ' '));
    g_autofree char *mine = word_fold(g_strstrip(g_strdelimit(text->str, "\t\r\n", ' ')));
    g_autofree char *theirs = word_fold(plain);
    return *mine && g_str_equal(mine, theirs);
}

bool load_heads_quantities(const Table *file, size_t row, size_t *column) {
    for (*column = 0; *column < file->column_count; ++*column) {
        const Value field = table_verbatim(file, row, *column);
        size_t last = file->rows - 1;
        while (last > row && table_verbatim(file, last, *column).kind == VALUE_BLANK) {
            last--;
        }
        if (field.kind == VALUE_TEXT && !word_is_missing(field.text->bytes) &&
            !table_holds_quantity(file, row, *column) &&
            table_holds_quantity(file, last, *column)) {
            return true;
        }
    }
    return false;
}

const char *load_path(const Options *options, size_t index) {
    const char *text = options_nth(options, "load", index);
    const char *path = NULL;
    g_autofree char *target = text ? option_split("load", text, LOAD_SHAPE, &path, NULL) : NULL;
    return target ? path : NULL;
}

/* A file of one column has no delimiter, so a space or a decimal comma may have been taken for one.
 */
static bool is_cut_wrongly(const Load *load) {
    const Table *file = load->file;
    const Conventions conventions = book_settings(load->book).conventions;
    const char *decimal = options_text(load->options, "decimal");
    if (file->column_count == 1 || options_has(load->options, "delimiter")) {
        return false;
    }
    bool has_comma = decimal
                         ? file->decimal == DECIMAL_COMMA
                         : conventions.region_named && *region_at(conventions.region)->marks == ',';
    for (size_t row = 0; !decimal && !has_comma && row < file->rows; row++) {
        has_comma = file->fields[row] == 1;
    }
    return file->delimiter == ' ' ||
           (file->delimiter == ',' && file->column_count == 2 && has_comma);
}

static bool load_one(Load load, const char *path, GBytes *bytes, int32_t sheet, GError **error) {
    enum { BYTES_PER_CELL = 48 }; /* as it waits, and in the book */
    const TableDefinition *table = book_find_table(load.book, load.target);
    Area range = table ? table->area : (Area){0};
    if (!table && !book_find_area(load.book, load.target, sheet, &range, error)) {
        return false;
    }
    g_autoptr(Table) file = load.file = table_parse_lines(path, bytes, load.options, error);
    if (file && area_columns(range) == 1 && is_cut_wrongly(&load)) {
        g_autoptr(Options) whole = options_without(load.options, (const char *[]){NULL});
        options_add(whole, "delimiter", "tab");
        table_free(file);
        file = load.file = table_parse_lines(path, bytes, whole, error);
    }
    if (!file ||
        !memory_check(file->rows * file->column_count * BYTES_PER_CELL, file->source, error) ||
        !(table ? load_table(&load, table, error) : load_range(&load, range, error))) {
        return false;
    }
    for (size_t k = 0; table_note(file, k); k++) {
        report_note(load.notes, "%s", table_note(file, k));
    }
    return true;
}

/* `files` holds the GBytes that have been read, since standard input can be read only once. */
static bool load_all(Load load, int32_t sheet, GPtrArray *files, GError **error) {
    g_autoptr(Options) format =
        options_without(load.options, (const char *[]){"sheet", "locale", NULL});
    load.options = format;
    for (guint i = 0; i < options_count(format, "load"); i++) {
        const char *path = NULL;
        g_autofree char *target =
            option_split("load", options_nth(format, "load", i), LOAD_SHAPE, &path, error);
        if (!target) {
            return false;
        }
        if (!*path) {
            return fail(error, FAILURE_USAGE, "--load needs a file after \"%s=\"", target);
        }
        if (i == files->len) {
            GBytes *bytes = table_read_bytes(path, error);
            if (!bytes) {
                return false;
            }
            g_ptr_array_add(files, bytes);
        }
        load.target = target;
        if (!load_one(load, path, files->pdata[i], sheet, error)) {
            return false;
        }
    }
    return true;
}

bool document_load(Document *document, const Options *options, int32_t sheet, Report *notes,
                   GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const Load load = {document_book(document), document_entry_rules(document), .options = options,
                       .notes = notes, .styler = &(DateStyler){.document = document}};
    /* One load may decide whether the next fits, so several are first tried in a copy. */
    if (options_count(options, "load") > 1) {
        if (!memory_check(book_copy_size(load.book), "a copy of the workbook", error)) {
            return false;
        }
        g_autoptr(Report) unused = report_new();
        Load trial = load;
        trial.book = book_copy(load.book);
        trial.notes = unused;
        trial.styler = NULL;
        const bool fits = load_all(trial, sheet, files, error);
        book_free(trial.book);
        if (!fits) {
            return false;
        }
    }
    return load_all(load, sheet, files, error);
}

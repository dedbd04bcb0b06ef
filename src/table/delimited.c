/* Delimited text into a table's cells, with the decimal mark that the text gives evidence for. */
#include "table/store.h"

#include "base/system/memory.h"
#include "base/system/parallel.h"
#include "base/text/number_text.h"
#include "table/amount.h"
#include "table/records.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 18, LINES_PER_CHUNK = 64, MEASURED_RECORDS = 200, GUESSED_BYTES = 4096 };

/* Whole records that one thread reads. Line i of the text, from 0, becomes row i. */
typedef struct Chunk {
    const char *text;
    size_t length, first_line;
    Arena arena;
    DecimalEvidence *evidence; /* for each column */
    GError *error;
} Chunk;

typedef struct DelimitedReader {
    Table *table;
    char delimiter;
    GArray *chunks;
    DecimalMark *decimals; /* for each column */
} DelimitedReader;

static size_t count_lines(const char *text, const char *end) {
    size_t count = 0;
    for (; text < end; count++) {
        const char *stop = memchr(text, '\n', (size_t)(end - text));
        text = stop ? stop + 1 : end;
    }
    return count;
}

/* Only after the last quote is every line break sure to end a record. Returns the line count. */
static size_t cut_chunks(GArray *chunks, const char *text, size_t length, size_t columns) {
    const char *end = text + length;
    const char *last_quote = memrchr(text, '"', length);
    const size_t least = MAX(CHUNK_BYTES, columns * LINES_PER_CHUNK);
    size_t lines = 0;
    while (text < end) {
        const char *stop = text + MIN(least, (size_t)(end - text));
        stop = last_quote && last_quote > stop ? last_quote : stop;
        stop = memchr(stop, '\n', (size_t)(end - stop));
        stop = stop ? stop + 1 : end;
        const Chunk chunk = {.text = text, .length = (size_t)(stop - text), .first_line = lines};
        g_array_append_vals(chunks, &chunk, 1);
        lines += count_lines(text, stop);
        text = stop;
    }
    return lines;
}

static size_t count_columns(const char *text, size_t length, char delimiter) {
    g_auto(Records) records = records_start(text, length, delimiter);
    size_t widest = 1;
    for (size_t seen = 0; seen < MEASURED_RECORDS && records_next(&records);) {
        widest = MAX(widest, records.count);
        seen += records.count > 1 || (records.count && records.fields[0].length);
    }
    return widest;
}

void evidence_weigh(DecimalEvidence *evidence, Amount amount, size_t line) {
    const bool point = !isnan(amount.with_point);
    const bool comma = !isnan(amount.with_comma);
    evidence->point_only += point && !comma;
    evidence->comma_only += comma && !point;
    evidence->words += !point && !comma;
    if (point && comma && amount.with_point != amount.with_comma && !evidence->doubtful_line) {
        evidence->doubtful_line = line;
        evidence->doubtful = amount;
    }
}

/* Reads "-12,5" without the work of amount_read. */
static bool read_plain_comma(Field field, double *number) {
    char text[NUMBER_TEXT_SIZE];
    if (field.length > sizeof text || field.text[field.length - 1] == ',') {
        return false;
    }
    for (size_t i = 0; i < field.length; i++) {
        const char letter = field.text[i];
        text[i] = (char)(letter == ',' ? '.' : letter == '.' ? ',' : letter);
    }
    return number_parse(text, field.length, number) == field.length;
}

/* NaN if the field is no number. Once a column has shown its mark, plain numbers teach no more. */
static inline double read_number(Field field, DecimalMark decimal, DecimalEvidence *evidence,
                                 size_t line) {
    double number = field.number;
    if (!isnan(number) && ((decimal == DECIMAL_POINT && evidence->point_only) ||
                           !memchr(field.text, '.', field.length))) {
        return number;
    }
    if (decimal == DECIMAL_COMMA && evidence->comma_only && read_plain_comma(field, &number)) {
        return number;
    }
    Amount amount = amount_read(field.text, field.length);
    amount.with_point = isnan(field.number) ? amount.with_point : field.number;
    evidence_weigh(evidence, amount, line);
    return decimal == DECIMAL_COMMA ? amount.with_comma : amount.with_point;
}

static bool store_record(const DelimitedReader *reading, Chunk *chunk, const Records *records) {
    Table *table = reading->table;
    const size_t row = chunk->first_line + records->line;
    size_t used = records->count;
    while (used && !records->fields[used - 1].length) {
        used--;
    }
    if (used > table->column_count) {
        return fail(&chunk->error, FAILURE_CONTENT,
                    "%s, line %zu: it has %zu fields, and the first lines have %zu", table->source,
                    row + 1, records->count, table->column_count);
    }
    table->lines[row] = (uint32_t)row + 1;
    table->fields[row] = used ? (uint32_t)records->count : 0;
    for (size_t i = 0; used && i < table->column_count; i++) {
        const Field field = i < used ? records->fields[i] : (Field){0};
        const DataColumn *column = &table->columns[i];
        if (column->verbatim && field.length) {
            column->verbatim[row] = value_text(text_new(&chunk->arena, field.text, field.length));
        }
        column->numbers[row] =
            field.length ? read_number(field, reading->decimals[i], &chunk->evidence[i], row + 1)
                         : NAN;
        if (!cell_is_number(column, row)) {
            column->texts[row] =
                field.length ? text_new(&chunk->arena, field.text, field.length) : NULL;
        } else if (isnan(field.number) && amount_is_percentage(field.text, field.length)) {
            column->percentages[row] = true;
        }
    }
    return true;
}

static void read_chunk(size_t index, void *data) {
    const DelimitedReader *reading = data;
    Chunk *chunk = &g_array_index(reading->chunks, Chunk, index);
    arena_clear(&chunk->arena);
    g_free(chunk->evidence);
    chunk->evidence = g_new0(DecimalEvidence, reading->table->column_count);
    g_auto(Records) records = records_start(chunk->text, chunk->length, reading->delimiter);
    while (!memory_is_short() && records_next(&records) && store_record(reading, chunk, &records)) {
    }
    if (records.bad_quotes) {
        fail(&chunk->error, FAILURE_CONTENT, "%s, line %zu: a quote opens here and isn't closed",
             reading->table->source, chunk->first_line + records.line + 1);
    }
}

static bool read_chunks(DelimitedReader *reading, GError **error) {
    parallel_for(reading->chunks->len, read_chunk, reading);
    if (!memory_check(0, reading->table->source, error)) {
        return false;
    }
    for (guint i = 0; i < reading->chunks->len; i++) {
        Chunk *chunk = &g_array_index(reading->chunks, Chunk, i);
        if (chunk->error) {
            g_propagate_error(error, g_steal_pointer(&chunk->error));
            return false;
        }
    }
    return true;
}

static DecimalEvidence total_evidence(const DelimitedReader *reading, size_t column) {
    DecimalEvidence total = {0};
    for (guint i = reading->chunks->len; i-- > 0;) {
        const DecimalEvidence *part = &g_array_index(reading->chunks, Chunk, i).evidence[column];
        total.point_only += part->point_only;
        total.comma_only += part->comma_only;
        total.words += part->words;
        total.doubtful = part->doubtful_line ? part->doubtful : total.doubtful;
        total.doubtful_line = part->doubtful_line ? part->doubtful_line : total.doubtful_line;
    }
    return total;
}

/* What the columns of numbers agree on. A few list-like texts such as "1,2" have no say. */
static DecimalMark decimal_of_file(const DelimitedReader *reading) {
    bool point = false;
    bool comma = false;
    for (size_t i = 0; i < reading->table->column_count; i++) {
        const DecimalEvidence evidence = total_evidence(reading, i);
        const bool numeric = 2 * evidence.words < reading->table->rows;
        point |= evidence.point_only && numeric;
        comma |= evidence.comma_only && numeric;
    }
    return point == comma ? DECIMAL_UNKNOWN : point ? DECIMAL_POINT : DECIMAL_COMMA;
}

/* With nothing else to go by, "1.234" has a decimal point unless semicolons hint otherwise, and
 * "1,234" is a thousand between commas and a fraction between semicolons. */
static DecimalMark decimal_by_custom(char delimiter, Amount doubtful) {
    const bool has_point = fabs(doubtful.with_point) < fabs(doubtful.with_comma);
    if (delimiter == ';') {
        return has_point ? DECIMAL_UNKNOWN : DECIMAL_COMMA;
    }
    return has_point || delimiter == ',' ? DECIMAL_POINT : DECIMAL_UNKNOWN;
}

static char *describe_doubt(const DecimalEvidence *evidence) {
    char with_point[NUMBER_TEXT_SIZE];
    char with_comma[NUMBER_TEXT_SIZE];
    number_format(evidence->doubtful.with_point, with_point);
    number_format(evidence->doubtful.with_comma, with_comma);
    return g_strdup_printf("line %zu could mean %s or %s; say --decimal point or --decimal comma",
                           evidence->doubtful_line, with_point, with_comma);
}

DecimalMark evidence_decide(const DecimalEvidence *evidence, const Table *table, char **doubt) {
    /* Where both marks occur, the fields with commas are refused as no numbers. */
    if (evidence->point_only || evidence->comma_only) {
        return evidence->point_only ? DECIMAL_POINT : DECIMAL_COMMA;
    }
    if (table->decimal != DECIMAL_UNKNOWN || !evidence->doubtful_line) {
        return table->decimal;
    }
    const DecimalMark decimal = decimal_by_custom(table->delimiter, evidence->doubtful);
    g_free(*doubt);
    *doubt = decimal == DECIMAL_UNKNOWN ? describe_doubt(evidence) : NULL;
    return decimal;
}

/* Returns whether a column was read with the wrong mark, so that the text must be read again. */
static bool choose_decimals(DelimitedReader *reading) {
    Table *table = reading->table;
    table->decimal = decimal_of_file(reading);
    bool wrong = false;
    for (size_t i = 0; i < reading->table->column_count; i++) {
        const DecimalEvidence evidence = total_evidence(reading, i);
        const DecimalMark decimal = evidence_decide(&evidence, table, &table->columns[i].doubt);
        const bool matters = evidence.point_only || evidence.comma_only || evidence.doubtful_line;
        if (matters && decimal != DECIMAL_UNKNOWN && decimal != reading->decimals[i]) {
            reading->decimals[i] = decimal;
            wrong = true;
        }
    }
    return wrong;
}

/* A right guess only saves reading twice. */
static DecimalMark guess_decimal(const DelimitedReader *reading) {
    const Chunk *first = &g_array_index(reading->chunks, Chunk, 0);
    long balance = 0;
    for (size_t i = 0; reading->delimiter != ',' && i < MIN(first->length, GUESSED_BYTES); i++) {
        balance += (first->text[i] == ',') - (first->text[i] == '.');
    }
    return balance > 0 ? DECIMAL_COMMA : DECIMAL_POINT;
}

static bool read_cells(DelimitedReader *reading, const Options *options, GError **error) {
    static const char *const marks[] = {"point", "comma", ".", ",", NULL};
    int mark = -1;
    if (!options_choice(options, "decimal", marks, &mark, error)) {
        return false;
    }
    const DecimalMark decimal = mark < 0 ? guess_decimal(reading) : (DecimalMark)(mark % 2);
    reading->table->decimal = decimal;
    reading->table->decimal_given = mark >= 0;
    for (size_t i = 0; i < reading->table->column_count; i++) {
        reading->decimals[i] = decimal;
    }
    return read_chunks(reading, error) &&
           (mark >= 0 || !choose_decimals(reading) || read_chunks(reading, error));
}

static bool choose_delimiter(const char *text, size_t length, const Options *options,
                             char *delimiter, GError **error) {
    static const char *const names[] = {"tab", "\\t", "space", "comma", "semicolon", NULL};
    const char *given = options_text(options, "delimiter");
    int index = 0;
    if (!given) {
        const bool told = length > strlen("sep=;") && g_ascii_strncasecmp(text, "sep=", 4) == 0 &&
                          strchr(",;|\t", text[4]) && strchr("\r\n", text[5]);
        *delimiter = (char)(told ? text[4] : records_find_delimiter(text, length));
    } else if (strlen(given) == 1 && !g_ascii_isalnum(*given) && !strchr("\"\r\n", *given)) {
        *delimiter = *given;
    } else if (options_choice(options, "delimiter", names, &index, NULL)) {
        *delimiter = "\t\t ,;"[index];
    } else {
        return fail(error, FAILURE_USAGE,
                    "--delimiter needs one punctuation mark, tab or space, not \"%s\"", given);
    }
    return true;
}

static RowNames guess_row_names(const char *text, size_t length, char delimiter) {
    const char *last_break = memrchr(text, '\n', length);
    if (*text == '"' && last_break && last_break + 1 < text + length && last_break[1] == '"') {
        return ROW_NAMES_QUOTED;
    }
    return delimiter == ',' ? ROW_NAMES_UNLIKELY : ROW_NAMES_POSSIBLE;
}

/* The pages of the other columns are never touched, and cost nothing. */
static void keep_verbatim(Table *table, const Options *options) {
    table_keep_verbatim(table);
    g_auto(GStrv) places = options_list(options, VERBATIM_OPTION);
    for (size_t i = 0; places[0] && i < table->column_count; i++) {
        g_autofree char *place = g_strdup_printf("%zu", i);
        if (!g_strv_contains((const char *const *)places, place)) {
            table->columns[i].verbatim = NULL;
        }
    }
}

Table *table_from_text(const char *source, const char *text, size_t length, const Options *options,
                       bool verbatim, GError **error) {
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    DelimitedReader reading = {.chunks = chunks};
    if (!choose_delimiter(text, length, options, &reading.delimiter, error)) {
        return NULL;
    }
    const size_t columns = count_columns(text, length, reading.delimiter);
    const size_t lines = cut_chunks(chunks, text, length, columns);
    g_autoptr(Table) table = table_new(source, lines, columns, length, error);
    if (!table) {
        return NULL;
    }
    g_autofree DecimalMark *decimals = g_new(DecimalMark, columns);
    table->delimiter = reading.delimiter;
    table->row_names = guess_row_names(text, length, reading.delimiter);
    if (verbatim) {
        if (!memory_check(lines * columns * sizeof(Value), source, error)) {
            return NULL;
        }
        keep_verbatim(table, options);
    }
    reading.table = table;
    reading.decimals = decimals;
    MemoryWatch watch;
    memory_watch_start(&watch);
    bool read = read_cells(&reading, options, error);
    read = memory_watch_end(&watch, error) && read;
    for (guint i = 0; i < chunks->len; i++) {
        Chunk *chunk = &g_array_index(chunks, Chunk, i);
        g_array_append_vals(table->arenas, &chunk->arena, 1);
        g_clear_error(&chunk->error);
        g_free(chunk->evidence);
    }
    return read ? g_steal_pointer(&table) : NULL;
}

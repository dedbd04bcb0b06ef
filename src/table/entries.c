#include "table/entries.h"

#include "base/system/limits.h"
#include "base/text/date.h"
#include "base/text/region.h"
#include "base/text/typed_input.h"

#include <string.h>

enum { YEAR_DIGITS = 4, DATE_FIELDS = 3, EXACT_DIGITS = 15 };

/* Between them they read 1/31/2024, 31/1/2024 and 31.1.2024. */
static const uint32_t USUAL_REGIONS = 1U << REGION_US | 1U << REGION_BRITAIN | 1U << REGION_GERMANY;

static bool is_digits(const Text *text) {
    return strspn(text->bytes, G_CSET_DIGITS) == text->length;
}

bool entry_is_code(const Text *text) {
    return is_digits(text) &&
           ((text->bytes[0] == '0' && text->length > 1) || text->length > EXACT_DIGITS);
}

/* Excel takes codes such as 1-2, MARCH1 and 1.2.3 for dates. Here one needs its year. */
static bool may_be_date(const char *text, EntryHint hint) {
    size_t fields = 0;
    bool has_year = false;
    for (const char *at = text; (at = strpbrk(at, G_CSET_DIGITS)); fields++) {
        const size_t digits = strspn(at, G_CSET_DIGITS);
        has_year |= digits == YEAR_DIGITS;
        at += digits;
    }
    if (fields == 0 || strchr(text, ':')) {
        return fields > 1;
    }
    if (strpbrk(text, G_CSET_a_2_z G_CSET_A_2_Z)) {
        return has_year || fields > 1;
    }
    if (fields < DATE_FIELDS) {
        return has_year && hint == ENTRY_NUMBER;
    }
    return has_year || strchr(text, '/') ||
           (strchr(text, '.') && strlen(text) == strlen("31.12.24"));
}

/* Returns the regions, among those given, that read the text as a date. The serial number is NaN if
 * they disagree. */
static uint32_t read_date(const char *text, Conventions conventions, uint32_t regions,
                          double *serial) {
    const size_t length = strlen(text);
    uint32_t readers = 0;
    if (date_parse_iso(text, length, conventions, serial)) {
        return UINT32_MAX;
    }
    for (conventions.region = 0; conventions.region < REGION_COUNT; conventions.region++) {
        double reading = 0;
        if ((regions >> conventions.region & 1) &&
            typed_date_time(text, length, conventions, &reading)) {
            *serial = !readers || reading == *serial ? reading : NAN;
            readers |= 1U << conventions.region;
        }
    }
    return readers;
}

static uint32_t possible_regions(Conventions conventions) {
    return conventions.region_named ? 1U << conventions.region : USUAL_REGIONS;
}

static bool is_amount(const char *text) {
    const Amount amount = amount_read(text, strlen(text));
    return !isnan(amount.with_point) || !isnan(amount.with_comma);
}

bool entry_is_quantity(const char *text) {
    double serial = 0;
    return is_amount(text) || (may_be_date(text, ENTRY_ANY) &&
                               read_date(text, DEFAULT_CONVENTIONS, USUAL_REGIONS, &serial));
}

bool entry_is_date(const Table *table, size_t row, size_t column, Value value) {
    const DataColumn *cells = &table->columns[column];
    return value.kind == VALUE_NUMBER &&
           (table->from_sheet ? cells->dates[row] : !cell_is_number(cells, row));
}

bool table_holds_quantity(const Table *table, size_t row, size_t column) {
    const Value field = table_verbatim(table, row, column);
    return field.kind == VALUE_NUMBER ||
           (field.kind == VALUE_TEXT && entry_is_quantity(field.text->bytes));
}

ColumnEntries entries_survey(Table *table, size_t column, size_t first_row,
                             Conventions conventions) {
    const uint32_t regions = possible_regions(conventions);
    ColumnEntries entries = {table, column, conventions, .date_regions = regions};
    for (size_t row = first_row; !table->from_sheet && row < table->rows; row++) {
        const Value field = table->columns[column].verbatim ? table_verbatim(table, row, column)
                                                            : table_value(table, row, column);
        double serial = 0;
        if (field.kind != VALUE_TEXT) {
            continue;
        }
        if (cell_is_number(&table->columns[column], row)) {
            entries.has_numbers = true;
            entries.has_codes |= entry_is_code(field.text);
        } else if (may_be_date(field.text->bytes, ENTRY_ANY)) {
            const uint32_t readers = read_date(field.text->bytes, conventions, regions, &serial);
            entries.date_regions &= readers ? readers : regions;
        }
    }
    return entries;
}

bool entries_settle_date(const ColumnEntries *entries, const char *text, double *serial) {
    const bool is_regional = strspn(text, G_CSET_DIGITS "./-: ") == strlen(text) &&
                             strpbrk(text, "./-") && strspn(text, G_CSET_DIGITS) < YEAR_DIGITS;
    return is_regional && may_be_date(text, ENTRY_ANY) &&
           read_date(text, entries->conventions, entries->date_regions, serial) && !isnan(*serial);
}

static bool refuse(const ColumnEntries *entries, size_t row, const char *cause, GError **error) {
    enum { LONGEST_QUOTE = 40 };
    const Table *table = entries->table;
    const char *text = table_verbatim(table, row, entries->column).text->bytes;
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_QUOTE));
    return fail(error, FAILURE_CONTENT, "%s, line %zu: \"%s\" %s", table->source,
                table_line(table, row), start, cause);
}

static bool read_number(const ColumnEntries *entries, size_t row, EntryHint hint, Value *value,
                        GError **error) {
    const DataColumn *cells = &entries->table->columns[entries->column];
    if (entries->has_codes && hint != ENTRY_NUMBER && is_digits(value->text)) {
        return true;
    }
    *value = value_number(cells->numbers[row]);
    return !cells->doubt ||
           fail(error, FAILURE_CONTENT, "%s, %s", entries->table->source, cells->doubt);
}

static bool read_other(const ColumnEntries *entries, size_t row, EntryHint hint, Value *value,
                       GError **error) {
    const char *text = value->text->bytes;
    const Conventions conventions = entries->conventions;
    double serial = 0;
    if (may_be_date(text, hint) &&
        read_date(text, conventions, possible_regions(conventions), &serial)) {
        if (!read_date(text, conventions, entries->date_regions, &serial)) {
            return refuse(entries, row, "is among dates that put day and month in both orders",
                          error);
        }
        *value = value_number(serial);
        return !isnan(serial) ||
               refuse(entries, row,
                      "could be two dates; say --locale en-US for month first, or such as "
                      "--locale en-GB for day first",
                      error);
    }
    if ((entries->has_numbers || hint == ENTRY_NUMBER) && is_amount(text)) {
        return refuse(entries, row, "has another decimal mark than the rest of its column", error);
    }
    entry_read_word(text, conventions, value);
    return true;
}

Value table_cell_for(const Table *table, size_t row, size_t column, Conventions conventions) {
    Value value = table_verbatim(table, row, column);
    if (table->columns[column].dates[row] && value.number >= 1) {
        value.number += (table->conventions.date1904 - conventions.date1904) * DATE_1904_SHIFT;
    }
    return value;
}

static bool read_field(const ColumnEntries *entries, size_t row, EntryHint hint, Value *value,
                       GError **error) {
    const Table *table = entries->table;
    const DataColumn *cells = &table->columns[entries->column];
    *value = cells->verbatim[row];
    if (table->from_sheet) {
        *value = table_cell_for(table, row, entries->column, entries->conventions);
        return true;
    }
    if (value->kind != VALUE_TEXT) {
        return true;
    }
    if (value->text->length > LIMIT_TEXT_LENGTH &&
        g_utf8_strlen(value->text->bytes, -1) > LIMIT_TEXT_LENGTH) {
        return refuse(entries, row, "is too long for a cell", error);
    }
    if (hint == ENTRY_TEXT) {
        return true;
    }
    return cell_is_number(cells, row) ? read_number(entries, row, hint, value, error)
                                      : read_other(entries, row, hint, value, error);
}

bool entries_read(ColumnEntries *entries, size_t row, EntryHint hint, Value *value,
                  GError **error) {
    if (!read_field(entries, row, hint, value, error)) {
        return false;
    }
    if (hint == ENTRY_NUMBER && value->kind == VALUE_TEXT && !entries->noted_text) {
        entries->noted_text = true;
        table_add_note(
            entries->table, "%s %zu has the text \"%s\" where the workbook had a number.",
            table_line_word(entries->table), table_line(entries->table, row), value->text->bytes);
    }
    return true;
}

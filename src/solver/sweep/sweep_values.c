#include "solver/sweep/sweep_values.h"

#include "base/system/limits.h"
#include "base/text/date.h"
#include "base/value/coerce.h"
#include "sheet/recalc/enter.h"
#include "table/amount.h"
#include "table/records.h"

#include <string.h>

enum { FROM, TO, STEP, PARTS, MOST_DECIMALS = 15 };
static const double REACHES_END = 1e-9; /* a last step this much too long still counts */
static const double EXACT_INTEGERS = 0x1p53;

static bool is_whole(double number) {
    return number_round15(number) == round(number) && fabs(number) < EXACT_INTEGERS;
}

/* Counts in decimal units where it can, so that -0.3 plus three steps of 0.1 is 0. */
static double after_steps(double from, double step, double steps) {
    double unit = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++, unit *= 10) {
        if (is_whole(from * unit) && is_whole(step * unit)) {
            return (round(from * unit) + steps * round(step * unit)) / unit;
        }
    }
    return from + steps * step;
}

Value day_as_text(double serial, Conventions conventions, Arena *arena) {
    if (serial != floor(serial) || !date_in_range(serial, conventions)) {
        return coerce_text(value_number(serial), arena);
    }
    const Date date = date_of_serial((int32_t)serial, conventions);
    g_autofree char *text = g_strdup_printf("%04d-%02d-%02d", date.year, date.month, date.day);
    return value_string(arena, text, strlen(text));
}

static bool is_amount(const char *text) {
    const Amount amount = amount_read(text, strlen(text));
    return !isnan(amount.with_point) || !isnan(amount.with_comma);
}

/* Reads a number, a percentage or a date. */
static bool read_quantity(const char *text, SeriesTarget target, double *number, GError **error) {
    Value value = value_blank();
    if (option_parse_number("over", text, number, NULL)) {
        return true;
    }
    if (!book_read_entry(target.book, text, &value, error)) {
        return false;
    }
    *number = value.kind == VALUE_NUMBER ? value.number : 0;
    return value.kind == VALUE_NUMBER || option_parse_number("over", text, number, error);
}

static bool append_range(GArray *series, const char *text, char **parts, SeriesTarget target,
                         GError **error) {
    const bool geometric = g_ascii_tolower(parts[STEP][0]) == 'x';
    double from = 0;
    double to = 0;
    double step = 0;
    if (!read_quantity(parts[FROM], target, &from, error) ||
        !read_quantity(parts[TO], target, &to, error) ||
        !read_quantity(parts[STEP] + geometric, target, &step, error)) {
        return false;
    }
    const double steps = from == to  ? 0
                         : geometric ? log(to / from) / log(step)
                                     : (to - from) / step;
    if (!(steps >= 0) || isinf(steps) || (geometric && step <= 0)) {
        return fail(error, FAILURE_USAGE, "--over: the step of %s never leads from %s to %s", text,
                    parts[FROM], parts[TO]);
    }
    if (steps >= LIMIT_SWEEP_CASES) {
        return fail(error, FAILURE_LIMIT, "--over: %s has more than %d values", text,
                    LIMIT_SWEEP_CASES);
    }
    const bool of_days = !is_amount(parts[FROM]) && is_whole(from) && is_whole(step);
    for (int k = 0; k <= (int)(steps + REACHES_END); k++) {
        const double number =
            geometric ? number_round15(from * pow(step, k)) : after_steps(from, step, k);
        const Value value =
            of_days ? day_as_text(number, book_settings(target.book).conventions, target.texts)
                    : value_number(number);
        g_array_append_val(series, value);
    }
    return true;
}

/* A date stays as it was written, to be shown so. `is_word` is set for what is only text. */
static bool read_item(const char *item, SeriesTarget target, Value *value, bool *is_word,
                      GError **error) {
    double number = 0;
    Value read = value_blank();
    *value = value_string(target.texts, item, strlen(item));
    if (!*item) {
        return fail(error, FAILURE_USAGE, "--over has an empty value in its list");
    }
    if (target.is_text || *item == '\'') {
        return true;
    }
    if (option_parse_number("over", item, &number, NULL)) {
        *value = value_number(number);
        return true;
    }
    if (!book_read_entry(target.book, item, &read, error)) {
        return false;
    }
    *is_word = read.kind == VALUE_BLANK;
    *value = read.kind == VALUE_NUMBER && is_amount(item) ? read : *value;
    return true;
}

static bool append_list(GArray *series, const char *text, SeriesTarget target, GError **error) {
    g_auto(Records) records = records_start(text, strlen(text), ',');
    if (!records_next(&records) || !records.count || strchr(text, '\n')) {
        return fail(error, FAILURE_USAGE, "--over needs a list such as 1,5,7, not \"%s\"", text);
    }
    const char *word = NULL;
    bool has_quantity = false;
    for (size_t i = 0; i < records.count; i++) {
        g_autofree char *item = g_strndup(records.fields[i].length ? records.fields[i].text : "",
                                          records.fields[i].length);
        Value value;
        bool is_word = false;
        if (!read_item(item, target, &value, &is_word, error)) {
            return false;
        }
        word = is_word && value.kind == VALUE_TEXT ? value.text->bytes : word;
        has_quantity |= !is_word && *item != '\'';
        g_array_append_val(series, value);
    }
    return !(word && has_quantity && target.holds_number) ||
           fail(error, FAILURE_USAGE,
                "--over has \"%s\" among numbers; if it is meant as text, put an apostrophe first",
                word);
}

GArray *series_parse(const char *text, SeriesTarget target, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    g_autoptr(GArray) series = g_array_new(false, false, sizeof(Value));
    const guint count = g_strv_length(parts);
    const bool is_range = count == PARTS && !strchr(text, ',');
    if (!is_range && count > 1 && !target.takes_colons) {
        fail(error, FAILURE_USAGE, "--over needs FROM:TO:STEP or a list such as 1,5,7, not \"%s\"",
             text);
        return NULL;
    }
    const bool read = is_range ? append_range(series, text, parts, target, error)
                               : append_list(series, text, target, error);
    return read ? g_steal_pointer(&series) : NULL;
}

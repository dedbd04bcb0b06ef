#include "functions/index/criterion.h"

#include "base/text/region.h"
#include "base/text/typed_input.h"
#include "base/value/wildcard.h"
#include "functions/keys.h"

#include <string.h>

/* Returns the length of the operator at the start of the text. */
static size_t parse_test(const Text *text, Test *test) {
    static const struct {
        const char *sign;
        Test test;
    } signs[] = {{"<>", TEST_UNEQUAL}, {"<=", TEST_AT_MOST}, {">=", TEST_AT_LEAST},
                 {"<", TEST_BELOW},    {">", TEST_ABOVE},    {"=", TEST_EQUAL}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (text->bytes[0] == signs[i].sign[0] && g_str_has_prefix(text->bytes, signs[i].sign)) {
            *test = signs[i].test;
            return strlen(signs[i].sign);
        }
    }
    return 0;
}

static Value parse_operand(Host *host, const char *bytes, size_t length, bool prefix) {
    double number = 0;
    ErrorCode error = ERROR_NA;
    if (typed_number(bytes, length, host->conventions, &number)) {
        return value_number(number);
    }
    bool truth = false;
    if (region_read_truth(host->conventions, bytes, &truth)) {
        return value_boolean(truth);
    }
    if (bytes[0] == '#' && error_parse(bytes, length, &error) == length) {
        return value_error(error);
    }
    Text *text = text_reserve(host->arena, length + prefix);
    memcpy(text->bytes, bytes, length);
    if (prefix) {
        text->bytes[length] = '*';
    }
    return value_text(text);
}

Criterion criterion_of(Host *host, Value scalar, bool prefix) {
    Criterion criterion = {TEST_EQUAL, scalar, false, host->conventions};
    if (value_is_empty(scalar)) {
        criterion.operand = value_number(0);
    } else if (scalar.kind == VALUE_TEXT) {
        const size_t skipped = parse_test(scalar.text, &criterion.test);
        const size_t length = scalar.text->length - skipped;
        criterion.operand =
            skipped > 0 && length == 0
                ? value_blank()
                : parse_operand(host, scalar.text->bytes + skipped, length, prefix && skipped == 0);
        criterion.pattern =
            criterion.operand.kind == VALUE_TEXT && wildcard_present(criterion.operand.text);
    }
    return criterion;
}

static bool is_equal(const Criterion *criterion, Value cell) {
    return criterion->pattern
               ? cell.kind == VALUE_TEXT && wildcard_matches(criterion->operand.text, cell.text)
               : value_same_key(cell, criterion->operand);
}

/* 23 also matches the text "23", and "" a blank; yet "<>23" counts that text as different. */
static bool is_loosely_equal(const Criterion *criterion, Value cell) {
    const Value operand = criterion->operand;
    double number = 0;
    if (operand.kind == VALUE_NUMBER && cell.kind == VALUE_TEXT) {
        return typed_number(cell.text->bytes, cell.text->length, criterion->conventions, &number) &&
               number == operand.number;
    }
    if (operand.kind == VALUE_TEXT && cell.kind == VALUE_BLANK) {
        return operand.text->length == 0;
    }
    return is_equal(criterion, cell);
}

bool criterion_matches(const Criterion *criterion, Value cell) {
    const Value operand = criterion->operand;
    if (criterion->test == TEST_EQUAL) {
        return is_loosely_equal(criterion, cell);
    }
    if (criterion->test == TEST_UNEQUAL) {
        return !is_equal(criterion, cell);
    }
    if (cell.kind != operand.kind || cell.kind == VALUE_BLANK) {
        return false;
    }
    const int order = value_key_order(cell, operand);
    if (order == 0) {
        return criterion->test == TEST_AT_MOST || criterion->test == TEST_AT_LEAST;
    }
    return (order > 0) == criterion_is_lower_bound(criterion);
}

void criterion_describe(const Criterion *criterion, GString *out) {
    const Value operand = criterion->operand;
    g_string_append_c(out, (char)criterion->test);
    g_string_append_c(out, (char)operand.kind);
    if (operand.kind == VALUE_NUMBER) {
        g_string_append_len(out, (const char *)&operand.number, sizeof operand.number);
    } else {
        value_append(out, operand);
        g_string_append_c(out, '\0');
    }
}

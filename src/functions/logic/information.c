/* Functions that tell what a value or a cell is. */
#include "base/value/characters.h"
#include "base/value/coerce.h"
#include "functions/logic/cell_format.h"
#include "functions/logic/pivot.h"
#include "functions/registry.h"
#include "functions/rules.h"
#include "functions/slice.h"

#include <math.h>
#include <string.h>

/* The variant of an IS function: a bit for each kind that it accepts. */
enum {
    KIND_BLANK = 1 << VALUE_BLANK | 1 << VALUE_MISSING,
    KIND_NUMBER = 1 << VALUE_NUMBER,
    KIND_TEXT = 1 << VALUE_TEXT,
    KIND_BOOLEAN = 1 << VALUE_BOOLEAN,
    KIND_OTHER_ERROR = 1 << VALUE_ERROR,
    KIND_REFERENCE = 1 << VALUE_REFERENCE,
    KIND_NA = 1 << (VALUE_REFERENCES + 1),
};

enum {
    TYPE_NUMBER = 1,
    TYPE_TEXT = 2,
    TYPE_BOOLEAN = 4,
    TYPE_ERROR = 16,
    TYPE_ARRAY = 64,
    TYPE_LAMBDA = 128
};

static Value is_kind(const Call *call) {
    const Value value = call->arguments[0];
    const int kind =
        value.kind == VALUE_ERROR && value.error == ERROR_NA ? KIND_NA : 1 << value.kind;
    return value_boolean(call->function->variant & kind);
}

static Value has_parity(const Call *call) {
    return value_boolean(fabs(fmod(trunc(call_number(call, 0, 0)), 2)) == call->function->variant);
}

/* The top left value of a range or array. */
static Value first_value(const Call *call) {
    return slice_item(call->host, call->arguments[0], 0, 0);
}

static Value as_number(Value value) {
    if (value.kind == VALUE_BOOLEAN) {
        return coerce_number(value, DEFAULT_CONVENTIONS);
    }
    return value.kind == VALUE_NUMBER || value.kind == VALUE_ERROR
               ? value
               : value_with_node(value_number(0), value.node);
}

static Value as_text(Value value) {
    return value.kind == VALUE_TEXT || value.kind == VALUE_ERROR
               ? value
               : value_with_node(value_text(text_empty()), value.node);
}

/* N and T take the first cell of a range, but every element of an array. */
static Value keep_kind(const Call *call) {
    Value (*const keep)(Value) = call->function->variant == KIND_TEXT ? as_text : as_number;
    if (call->arguments[0].kind != VALUE_ARRAY) {
        return keep(first_value(call));
    }
    const Array *array = call->arguments[0].array;
    Array *kept = array_new(call_arena(call), array->stored_rows, array->columns);
    if (!kept) {
        return value_error(ERROR_NUM);
    }
    for (int32_t i = 0; i < array->stored_rows * array->columns; i++) {
        kept->cells[i] = keep(array->cells[i]);
    }
    kept->rows = array->rows;
    return value_array(kept);
}

static Value not_available(const Call *call G_GNUC_UNUSED) {
    return value_error(ERROR_NA);
}

static Value error_type(const Call *call) {
    const Value value = call->arguments[0];
    return value.kind == VALUE_ERROR ? value_number(value.error) : value_error(ERROR_NA);
}

static Value type(const Call *call) {
    static const int codes[] = {[VALUE_BLANK] = TYPE_NUMBER, [VALUE_NUMBER] = TYPE_NUMBER,
                                [VALUE_TEXT] = TYPE_TEXT,    [VALUE_BOOLEAN] = TYPE_BOOLEAN,
                                [VALUE_ERROR] = TYPE_ERROR,  [VALUE_MISSING] = TYPE_NUMBER,
                                [VALUE_ARRAY] = TYPE_ARRAY,  [VALUE_REFERENCE] = TYPE_ARRAY,
                                [VALUE_LAMBDA] = TYPE_LAMBDA};
    Value value = call->arguments[0];
    if (value.kind == VALUE_REFERENCE &&
        (!call->array_mode || !value_is_area(value) || area_is_cell(value.reference->areas[0]))) {
        value = value_intersect(call->host, value);
    }
    return value_number(codes[value.kind]);
}

static Value formula_at(const Call *call, Address at) {
    Host *host = call->host;
    if (call->function->variant == KIND_BOOLEAN) {
        return value_boolean(host->methods->traits(host, at) & TRAIT_FORMULA);
    }
    const Text *text = host->methods->formula_text(host, at);
    return text ? value_text(text) : value_error(ERROR_NA);
}

static Value formulas(const Call *call) {
    const Value range = call->arguments[0];
    if (!value_is_area(range)) {
        return value_refused(range);
    }
    const Area area = range.reference->areas[0];
    if (!call->array_mode || area_is_cell(area)) {
        return formula_at(call, area_corner(area));
    }
    const int32_t used_rows = area_rows(call->host->methods->clip(call->host, area));
    const int32_t rows = CLAMP(used_rows + 1, 1, area_rows(area));
    Array *array = array_new(call_arena(call), rows, area_columns(area));
    for (int32_t i = 0; array && i < rows * array->columns; i++) {
        array->cells[i] = formula_at(call, (Address){area.sheet, area.top + i / array->columns,
                                                     area.left + i % array->columns});
        array->rows = area_rows(area);
    }
    return value_array(array);
}

static bool names_topic(const Call *call, const char *topic) {
    return g_ascii_strcasecmp(call_text(call, 0)->bytes, topic) == 0;
}

static Value file_name(Host *host, int32_t sheet) {
    const char *path = host->methods->path(host);
    GString *out = g_string_new(NULL);
    if (*path) {
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        g_string_printf(out, "%.*s[%s]%s", (int)(name - path), path, name,
                        host->methods->sheet_name(host, sheet));
    }
    return value_built(host->arena, out);
}

static Value format_topic(const Call *call, Address at) {
    Host *host = call->host;
    CellFormat format;
    host->methods->format(host, at, &format);
    if (names_topic(call, "width")) {
        return value_number(round(format.width));
    }
    if (names_topic(call, "protect")) {
        return value_number(format.locked);
    }
    if (names_topic(call, "color")) {
        return value_number(format_colors_negatives(format.code));
    }
    if (names_topic(call, "parentheses")) {
        return value_number(format_brackets_positives(format.code));
    }
    if (names_topic(call, "format")) {
        return value_built(host->arena, format_category(host->arena, format.code));
    }
    if (names_topic(call, "prefix")) {
        const Value value = host->methods->value(host, at);
        return value_opaque(
            host, value_string(host->arena, &format.prefix, value.kind == VALUE_TEXT), value.node);
    }
    return value_error(ERROR_VALUE);
}

static Value cell(const Call *call) {
    Host *host = call->host;
    if (call_has(call, 1) && !value_is_area(call->arguments[1])) {
        return value_refused(call->arguments[1]);
    }
    const Address at =
        area_corner(call_has(call, 1) ? call->arguments[1].reference->areas[0] : host->caller);
    if (names_topic(call, "row") || names_topic(call, "col")) {
        return value_number((names_topic(call, "row") ? at.row : at.column) + 1);
    }
    if (names_topic(call, "contents")) {
        return host->methods->value(host, at);
    }
    if (names_topic(call, "type")) {
        const Value value = host->methods->value(host, at);
        const char *filled = value.kind == VALUE_TEXT ? "l" : "v";
        return value_opaque(
            host, value_literal(host->arena, value.kind == VALUE_BLANK ? "b" : filled), value.node);
    }
    if (at.sheet < 0) {
        return host->methods->decline(host, "facts about another workbook");
    }
    if (names_topic(call, "address")) {
        GString *out = g_string_new(NULL);
        if (at.sheet != host->caller.sheet) {
            sheet_prefix_append(out, host->methods->sheet_name(host, at.sheet));
        }
        area_append(out, area_of_cell(at), true);
        return value_built(host->arena, out);
    }
    if (names_topic(call, "filename")) {
        return file_name(host, at.sheet);
    }
    /* Topics and formats are named in the language of the Excel that calculated the file. */
    return host->methods->guess(host, format_topic(call, at),
                                "a fact about a cell that Excel told otherwise");
}

static Value info(const Call *call) {
    static const char *const others[] = {"directory", "origin",  "osversion",
                                         "recalc",    "release", "system"};
    if (names_topic(call, "numfile")) {
        return value_number(call->host->methods->sheet_count(call->host));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (names_topic(call, others[i])) {
            return call->host->methods->decline(call->host, "facts about a running Excel");
        }
    }
    return value_error(ERROR_VALUE);
}

static Value sheet_named(Host *host, const Text *name) {
    for (int32_t sheet = 0; sheet < host->methods->sheet_count(host); sheet++) {
        const char *own = host->methods->sheet_name(host, sheet);
        if (text_equal(name, value_literal(host->arena, own).text)) {
            return value_number(sheet + 1);
        }
    }
    return value_error(ERROR_NA);
}

static Value sheet(const Call *call) {
    if (!call_has(call, 0)) {
        return value_number(call->host->caller.sheet + 1);
    }
    if (call->arguments[0].kind == VALUE_REFERENCE) {
        const int32_t index = call->arguments[0].reference->areas[0].sheet;
        return index < 0 ? call->host->methods->decline(call->host, "facts about another workbook")
                         : value_number(index + 1);
    }
    const Value name = coerce_text(first_value(call), call_arena(call));
    return name.kind == VALUE_TEXT ? sheet_named(call->host, name.text) : name;
}

static Value sheets(const Call *call) {
    if (!call_has(call, 0)) {
        return value_number(call->host->methods->sheet_count(call->host));
    }
    const Value value = call->arguments[0];
    if (value.kind != VALUE_REFERENCE) {
        return value.kind == VALUE_ERROR ? value : value_error(ERROR_NA);
    }
    return value_number(value.reference->across_sheets ? value.reference->count : 1);
}

static const Function functions[] = {
    {"CELL", "t|p", "topic, [reference]",
     "Tells a cell's address, contents, format, width, file name and the like.", .body = cell,
     .rule = rule_moves},
    {"ERROR.TYPE", "e", "error", "Gives an error's number.", .body = error_type},
    {"FORMULATEXT", "p", "reference", "Gives a cell's formula as text.", .body = formulas,
     .rule = rule_constant, .flags = FUNCTION_NEW, .variant = KIND_TEXT},
    {"GETPIVOTDATA", "tp(vv)", "data_field, pivot_table, [field, item], ...",
     "Gives a value that a pivot table shows.", .body = pivot_data, .rule = rule_moves},
    {"INFO", "t", "topic", "For \"numfile\", counts the sheets.", .body = info},
    {"ISBLANK", "e", "value", "Tells whether a cell is blank.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_BLANK},
    {"ISERR", "e", "value", "Tells whether a value is an error other than #N/A.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_OTHER_ERROR},
    {"ISERROR", "e", "value", "Tells whether a value is an error.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS,
     .variant = KIND_OTHER_ERROR | KIND_NA},
    {"ISEVEN", "k", "number", "Tells whether a number's whole part is even.", .body = has_parity},
    {"ISFORMULA", "p", "reference", "Tells whether a cell holds a formula.", .body = formulas,
     .rule = rule_constant, .flags = FUNCTION_NEW, .variant = KIND_BOOLEAN},
    {"ISLOGICAL", "e", "value", "Tells whether a value is TRUE or FALSE.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_BOOLEAN},
    {"ISNA", "e", "value", "Tells whether a value is #N/A.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_NA},
    {"ISNONTEXT", "e", "value", "Tells whether a value is anything but text.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = ~KIND_TEXT},
    {"ISNUMBER", "e", "value", "Tells whether a value is a number.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_NUMBER},
    {"ISODD", "k", "number", "Tells whether a number's whole part is odd.", .body = has_parity,
     .variant = 1},
    {"ISREF", "p", "value", "Tells whether a value is a reference.", .body = is_kind,
     .rule = rule_constant, .variant = KIND_REFERENCE},
    {"ISTEXT", "e", "value", "Tells whether a value is text.", .body = is_kind,
     .rule = rule_kind_test, .flags = FUNCTION_RULE_TAKES_ERRORS, .variant = KIND_TEXT},
    {"N", "r", "value", "Keeps a number, turns TRUE into 1, and anything else into 0.",
     .body = keep_kind, .rule = rule_number_or_zero, .flags = FUNCTION_RULE_TAKES_ERRORS,
     .variant = KIND_NUMBER},
    {"NA", "", "", "Gives the error #N/A.", .body = not_available},
    {"SHEET", "|p", "[reference]", "Gives a sheet's number.", .body = sheet, .rule = rule_constant,
     .flags = FUNCTION_NEW},
    {"SHEETS", "|p", "[reference]", "Counts the sheets of a reference or of the workbook.",
     .body = sheets, .rule = rule_constant, .flags = FUNCTION_NEW},
    {"T", "r", "value", "Keeps text, and turns anything else into empty text.", .body = keep_kind,
     .variant = KIND_TEXT},
    {"TYPE", "r", "value",
     "Gives 1 for a number, 2 for text, 4 for a boolean, 16 for an error and 64 for an array.",
     .body = type},
};

DEFINE_FAMILY(information, "Information", functions);

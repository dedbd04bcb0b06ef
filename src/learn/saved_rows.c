/* The rows are found through the references of the workbook's own checks, which a spreadsheet
 * program adjusts as rows are inserted and deleted. That works for workbooks of every release. */
#include "learn/saved_rows.h"

#include "learn/saved.h"
#include "sheet/dependencies/links.h"
#include "sheet/names.h"
#include "sheet/recalc/calculate.h"

#include <math.h>

/* No table of checks is longer, and in a longer column every row has the same formula. */
enum { FOLLOWED_ROWS = 16 };

typedef struct Rows {
    Area header;      /* the features' names, then the outcome's */
    Area data;        /* what lies below them */
    int32_t laid_out; /* how many rows the other sheets have formulas for */
    bool failing;     /* the workbook's checks failed when it was saved */
} Rows;

static void take_area(Rows *rows, Area area) {
    const Area header = rows->header;
    if (area.sheet != header.sheet) {
        rows->laid_out = MAX(rows->laid_out, area_rows(area));
    } else if (area.top > header.top && area.left == header.left &&
               area.right == header.right - 1) {
        rows->data = area;
        rows->data.right = header.right;
    }
}

static void add_cells(GArray *cells, GHashTable *seen, Area area) {
    area.bottom = MIN(area.bottom, area.top + FOLLOWED_ROWS - 1);
    for (size_t i = 0; i < area_size(area); i++) {
        const Address at = area_element(area, i);
        const uint64_t key = address_key(at);
        if (g_hash_table_add(seen, g_memdup2(&key, sizeof key))) {
            g_array_append_val(cells, at);
        }
    }
}

/* Follows the checks' formulas for as long as they stay on their own sheet. */
static void follow_checks(Book *book, Area failures, Rows *rows) {
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Address));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    const Area extent = book_extent(book, failures.sheet);
    add_cells(cells, seen, area_of_cell(area_corner(failures)));
    for (guint next = 0; next < cells->len; next++) {
        g_autoptr(GArray) areas = book_precedents(book, g_array_index(cells, Address, next));
        for (guint i = 0; i < areas->len; i++) {
            const Area area = g_array_index(areas, Area, i);
            if (area.sheet != failures.sheet) {
                take_area(rows, area);
            } else if (!area_is_empty(area_overlap(area, extent))) {
                add_cells(cells, seen, area_overlap(area, extent));
            }
        }
    }
}

static bool find_rows(Book *book, Rows *rows) {
    Area failures;
    *rows = (Rows){0};
    if (!book_find_name(book, SAVED_KIND, WHOLE_BOOK) ||
        !saved_find_name(book, SAVED_FEATURES, &rows->header) ||
        !saved_find_name(book, SAVED_FAILURES, &failures)) {
        return false;
    }
    const Value count = book_value(book, area_corner(failures));
    rows->failing = count.kind == VALUE_NUMBER && count.number > 0;
    rows->header.right++;
    follow_checks(book, failures, rows);
    return rows->data.top > rows->header.top && rows->laid_out > 0;
}

bool saved_rows_find(Book *book, Area *features) {
    Rows rows;
    if (!find_rows(book, &rows)) {
        return false;
    }
    *features = rows.data;
    features->right--;
    return true;
}

static bool refuse_cell(const Book *book, Address at, const char *cause, GError **error) {
    g_autofree char *cell = book_describe(book, area_of_cell(at));
    return fail(error, FAILURE_CONTENT,
                "%s %s; after adding or removing rows, make the workbook anew: run `cellsolve svm` "
                "or `cellsolve regress` on it, with -o",
                cell, cause);
}

static Value current_value(Book *book, Address at) {
    const Cell cell = book_cell(book, at);
    return cell.formula ? book_calculated_value(book, at) : cell.value;
}

/* What is wrong with a cell below the header, or NULL. */
static const char *find_fault(const Book *book, const Rows *rows, Address at) {
    const Cell cell = book_cell(book, at);
    const bool filled = cell.formula || cell.value.kind != VALUE_BLANK;
    if (!area_holds(rows->data, at)) {
        return filled ? "lies outside the rows that the model reads" : NULL;
    }
    if (!filled) {
        return "is empty, but the model reads it";
    }
    /* One row deleted and another inserted leave the count as it was, but not the rows' labels. */
    const Address label = {at.sheet, at.row, rows->data.left - 1};
    if (rows->failing && label.column >= 0 && book_value(book, label).kind == VALUE_BLANK) {
        return "is in a row that was inserted";
    }
    return NULL;
}

static bool check_cells(const Book *book, const Rows *rows, GError **error) {
    const Area header = rows->header;
    const int32_t bottom = MAX(book_extent(book, header.sheet).bottom, rows->data.bottom);
    for (Address at = area_corner(header); at.column <= header.right; at.column++) {
        for (at.row = header.top + 1; at.row <= bottom; at.row++) {
            const char *fault = find_fault(book, rows, at);
            if (fault) {
                return refuse_cell(book, at, fault, error);
            }
        }
    }
    return true;
}

static bool refuse_value(const Book *book, Address at, const char *cause, GError **error) {
    g_autofree char *cell = book_describe(book, area_of_cell(at));
    return fail(error, FAILURE_CONTENT, "%s %s; correct it", cell, cause);
}

static bool check_numbers(Book *book, Area area, GError **error) {
    for (size_t i = 0; i < area_size(area); i++) {
        const Address at = area_element(area, i);
        if (current_value(book, at).kind != VALUE_NUMBER) {
            return refuse_value(book, at, "is no number, but the model reads it", error);
        }
    }
    return true;
}

static bool has_class(Book *book, Address label, Area class) {
    const Value wanted = current_value(book, area_corner(class));
    return value_is_scalar(wanted) && wanted.kind != VALUE_ERROR &&
           value_compare(current_value(book, label), wanted) == 0;
}

bool saved_is_against_rest(Book *book) {
    Area negative; /* a formula then makes up its name */
    return saved_find_name(book, SAVED_NEGATIVE, &negative) &&
           book_cell(book, area_corner(negative)).formula != 0;
}

static bool check_several_labels(Book *book, Area labels, Area classes, GError **error) {
    const size_t count = MIN(area_size(classes), area_size(labels));
    g_autofree bool *seen = g_new0(bool, count);
    for (size_t row = 0; row < area_size(labels); row++) {
        const Address at = area_element(labels, row);
        const Value label = current_value(book, at);
        size_t k = value_is_scalar(label) && label.kind != VALUE_ERROR ? 0 : count;
        while (k < count && !has_class(book, at, part_rows(classes, k, 1))) {
            k++;
        }
        if (k == count) {
            return refuse_value(book, at,
                                "is none of the model's classes (a new class needs `cellsolve svm` "
                                "on this workbook)",
                                error);
        }
        seen[k] = true;
    }
    for (size_t k = 0; k < count; k++) {
        if (!seen[k]) {
            return refuse_value(book, area_element(classes, k), "is a class without rows", error);
        }
    }
    return true;
}

static bool check_labels(Book *book, Area labels, GError **error) {
    Area positive;
    Area negative;
    Area classes;
    if (saved_find_name(book, SAVED_CLASSES, &classes)) {
        return check_several_labels(book, labels, classes, error);
    }
    if (!saved_find_name(book, SAVED_POSITIVE, &positive) ||
        !saved_find_name(book, SAVED_NEGATIVE, &negative)) {
        return true;
    }
    const bool against_rest = saved_is_against_rest(book);
    size_t positives = 0;
    for (size_t row = 0; row < area_size(labels); row++) {
        const Address at = area_element(labels, row);
        const Value label = current_value(book, at);
        if (!value_is_scalar(label) || label.kind == VALUE_ERROR) {
            return refuse_value(book, at, "is no label", error);
        }
        if (has_class(book, at, positive)) {
            positives++;
        } else if (!against_rest && !has_class(book, at, negative)) {
            return refuse_value(book, at, "is neither of the model's two classes", error);
        }
    }
    return (positives > 0 && positives < area_size(labels)) ||
           refuse_value(book, area_corner(labels), "starts labels that are all of one class",
                        error);
}

/* With any other γ or degree, K is no kernel, and the checks would prove nothing. */
static bool check_setting(Book *book, const char *name, bool whole, GError **error) {
    Area cell;
    if (!saved_find_name(book, name, &cell)) {
        return true;
    }
    const Value value = current_value(book, area_corner(cell));
    if (value.kind == VALUE_NUMBER && value.number > 0 &&
        (!whole || value.number == floor(value.number))) {
        return true;
    }
    g_autofree char *cause =
        g_strdup_printf("(%s) must be a %snumber above 0", name, whole ? "whole " : "");
    return refuse_value(book, area_corner(cell), cause, error);
}

static bool check_values(Book *book, Area data, GError **error) {
    if (!book_find_name(book, SAVED_KERNEL, WHOLE_BOOK)) {
        return check_numbers(book, data, error);
    }
    const size_t features = (size_t)area_columns(data) - 1;
    return check_numbers(book, part_columns(data, 0, features), error) &&
           check_labels(book, part_columns(data, features, 1), error) &&
           check_setting(book, SAVED_COST, false, error) &&
           check_setting(book, SAVED_GAMMA, false, error) &&
           check_setting(book, SAVED_DEGREE, true, error);
}

bool saved_rows_check(Book *book, GError **error) {
    Rows rows;
    if (!find_rows(book, &rows)) {
        return true;
    }
    if (area_rows(rows.data) != rows.laid_out) {
        g_autofree char *cause = g_strdup_printf("starts %d rows of data, but the model has %d",
                                                 area_rows(rows.data), rows.laid_out);
        return refuse_cell(book, area_corner(rows.data), cause, error);
    }
    return check_cells(book, &rows, error) && check_values(book, rows.data, error);
}

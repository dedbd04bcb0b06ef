#include "learn/data/categories.h"

#include "base/system/limits.h"
#include "base/system/memory.h"

#include <string.h>

enum { MOST_WORDS = 200, LONGEST_WORD = 255, FEWEST_NAMED_ROWS = 5 };

/* A value, and the first row that has it. */
typedef struct FirstUse {
    Value value;
    size_t row, rank;
} FirstUse;

/* The different values so far. Each spelling is folded only once. */
typedef struct Uses {
    GPtrArray *list;
    GHashTable *by_spelling, *by_key;
} Uses;

char *category_key(const char *word) {
    g_autofree char *normal = g_utf8_normalize(word, -1, G_NORMALIZE_ALL_COMPOSE);
    return g_utf8_casefold(normal, -1);
}

static FirstUse *find_use(Uses *uses, const Table *table, size_t row, size_t column) {
    const Value value = table_value(table, row, column);
    const char *spelling = value.kind == VALUE_TEXT ? value.text->bytes : NULL;
    FirstUse *use = spelling ? g_hash_table_lookup(uses->by_spelling, spelling) : NULL;
    if (use) {
        return use;
    }
    g_autofree char *word = table_cell_text(table, row, column);
    g_autofree char *key = spelling ? category_key(word) : g_ascii_strdown(word, -1);
    use = g_hash_table_lookup(uses->by_key, key);
    if (!use) {
        use = g_new(FirstUse, 1);
        *use = (FirstUse){.value = value, .row = row};
        g_ptr_array_add(uses->list, use);
        g_hash_table_insert(uses->by_key, g_steal_pointer(&key), use);
    }
    if (spelling) {
        g_hash_table_insert(uses->by_spelling, (char *)spelling, use);
    }
    return use;
}

static int compare_uses(const void *a, const void *b) {
    return value_compare((*(FirstUse *const *)a)->value, (*(FirstUse *const *)b)->value);
}

Category category_read(const Table *table, size_t column) {
    const size_t rows = table_rows(table);
    g_autoptr(GHashTable) by_spelling = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func(g_free);
    g_autofree FirstUse **of_row = g_new(FirstUse *, rows);
    for (size_t row = 0; row < rows; row++) {
        of_row[row] = find_use(&(Uses){uses, by_spelling, by_key}, table, row, column);
    }
    g_ptr_array_sort(uses, compare_uses);
    Category category = {.column = column,
                         .words = g_ptr_array_new_with_free_func(g_free),
                         .of_row = g_new(size_t, rows)};
    for (guint i = 0; i < uses->len; i++) {
        FirstUse *use = uses->pdata[i];
        use->rank = i;
        g_ptr_array_add(category.words, table_cell_text(table, use->row, column));
    }
    for (size_t row = 0; row < rows; row++) {
        category.of_row[row] = of_row[row]->rank;
    }
    return category;
}

void category_clear(Category *category) {
    g_clear_pointer(&category->words, g_ptr_array_unref);
    g_clear_pointer(&category->of_row, g_free);
}

static bool check_category(const Table *table, const Category *category, GError **error) {
    const size_t rows = table_rows(table);
    const size_t count = category->words->len;
    if (count > MOST_WORDS || (count == rows && rows >= FEWEST_NAMED_ROWS) ||
        count * rows > LIMIT_DATA_CELLS) {
        return fail(error, FAILURE_CONTENT,
                    "%s: column \"%s\" has %zu different values in %zu rows, such as \"%s\": too "
                    "many for categories; write them as numbers, or leave it out of --features",
                    table_source(table), table_name(table, category->column), count, rows,
                    (const char *)category->words->pdata[0]);
    }
    for (size_t row = 0; row < rows; row++) {
        const Value value = table_value(table, row, category->column);
        if (value.kind == VALUE_TEXT && value.text->length > LONGEST_WORD &&
            text_units(value.text) > LONGEST_WORD) {
            return table_fail_at(table, row, category->column,
                                 "the text is too long for a category", error);
        }
    }
    return true;
}

static void add_indicators(Features *features, const Table *table, const Category *category) {
    for (size_t word = category->first_word; word < category->words->len; word++) {
        char *name = g_strdup_printf("%s = %s", table_name(table, category->column),
                                     (const char *)category->words->pdata[word]);
        double *values = g_new(double, table_rows(table));
        for (size_t row = 0; row < table_rows(table); row++) {
            values[row] = category->of_row[row] == word;
        }
        g_ptr_array_add(features->owned, name);
        g_ptr_array_add(features->owned, values);
        features->columns[features->count] = category->column;
        features->names[features->count] = name;
        features->values[features->count++] = values;
    }
}

/* Returns how many features there will be, or 0 on failure. */
static size_t read_categories(Features *features, const Table *table, const GArray *columns,
                              bool baseline, GError **error) {
    size_t count = 0;
    for (guint i = 0; i < columns->len; i++) {
        const size_t column = g_array_index(columns, size_t, i);
        if (!table_has_words(table, column)) {
            count++;
            continue;
        }
        Category category = category_read(table, column);
        category.first_word = baseline && category.words->len > 1;
        category.first_feature = count;
        count += category.words->len - category.first_word;
        g_array_append_val(features->categories, category);
        if (!check_category(table, &category, error)) {
            return 0;
        }
    }
    return count;
}

static void note_lone_word(const Table *table, const Category *category, Report *report) {
    g_autofree size_t *counts = g_new0(size_t, category->words->len);
    for (size_t row = 0; row < table_rows(table); row++) {
        counts[category->of_row[row]]++;
    }
    for (size_t row = 0; row < table_rows(table); row++) {
        if (counts[category->of_row[row]] == 1) {
            report_note(report, "Only %s %zu has \"%s\" in column \"%s\"; check its spelling.",
                        table_line_word(table), table_line(table, row),
                        (const char *)category->words->pdata[category->of_row[row]],
                        table_name(table, category->column));
            return;
        }
    }
}

static void note_category(const Table *table, const Category *category, Report *report) {
    const char *name = table_name(table, category->column);
    if (category->first_word) {
        report_note(
            report,
            "\"%s\" has %u categories; each one's coefficient is its difference from \"%s\".", name,
            category->words->len, (const char *)category->words->pdata[0]);
    } else {
        report_note(report, "Each category of \"%s\" is a feature that is 1 in its rows, else 0.",
                    name);
    }
}

bool features_read(Features *features, const Table *table, const GArray *columns, bool baseline,
                   Report *report, GError **error) {
    *features = (Features){.categories = g_array_new(FALSE, FALSE, sizeof(Category)),
                           .owned = g_ptr_array_new_with_free_func(g_free)};
    const size_t count = read_categories(features, table, columns, baseline, error);
    const size_t indicators = count + features->categories->len - columns->len;
    if (!count || !memory_check(indicators * table_rows(table) * sizeof(double),
                                "the categories' indicators", error)) {
        return false;
    }
    features->columns = g_new(size_t, count);
    features->names = g_new0(const char *, count + 1);
    features->values = g_new(const double *, count);
    for (guint i = 0, next = 0; i < columns->len; i++) {
        const size_t column = g_array_index(columns, size_t, i);
        if (table_has_words(table, column)) {
            const Category *category = &g_array_index(features->categories, Category, next++);
            add_indicators(features, table, category);
            note_category(table, category, report);
            note_lone_word(table, category, report);
            continue;
        }
        features->columns[features->count] = column;
        features->names[features->count] = table_name(table, column);
        features->values[features->count] = table_numbers(table, column, error);
        if (!features->values[features->count++]) {
            return false;
        }
    }
    report_set_texts(report, "features", features->names, features->count);
    return true;
}

void features_clear(Features *features) {
    for (guint i = 0; features->categories && i < features->categories->len; i++) {
        category_clear(&g_array_index(features->categories, Category, i));
    }
    g_clear_pointer(&features->categories, g_array_unref);
    g_clear_pointer(&features->owned, g_ptr_array_unref);
    g_free(features->columns);
    g_free(features->names);
    g_free(features->values);
    *features = (Features){0};
}

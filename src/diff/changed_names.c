/* Words the defined names and the tables that changed. */
#include "diff/differences.h"
#include "diff/same_formula.h"
#include "sheet/store.h"

/* Excel's own names are for filters and printing, and the Solver's are compared as a model. */
static bool is_users(const Name *name) {
    return !g_str_has_prefix(name->name, "_xl") &&
           g_ascii_strncasecmp(name->name, "solver_", sizeof "solver") != 0;
}

static void add_name(Differences *differences, Version version, const Name *const names[VERSIONS]) {
    g_autoptr(GString) place = g_string_new(NULL);
    if (names[version]->scope != WHOLE_BOOK) {
        sheet_prefix_append(
            place, book_sheet_name(differences->pairing->books[version], names[version]->scope));
    }
    g_string_append(place, names[version]->name);
    g_autofree char *older = names[OLDER] ? g_strconcat("=", names[OLDER]->text, NULL) : NULL;
    g_autofree char *newer = names[NEWER] ? g_strconcat("=", names[NEWER]->text, NULL) : NULL;
    differences_add_change(differences, DIFFERENCE_NAME, place->str, "", older, newer);
}

static bool same_name(const Pairing *pairing, const Name *older, const Name *newer) {
    return same_definition(pairing, (FormulaId[]){older->formula, newer->formula},
                           (int32_t[]){older->scope, newer->scope});
}

/* Those that both versions have are compared from the newer. A lone sheet's go with it. */
static void compare_names(Differences *differences, Version version) {
    const Pairing *pairing = differences->pairing;
    const Version other = version == OLDER ? NEWER : OLDER;
    g_autoptr(GPtrArray) all = book_names(pairing->books[version]);
    for (guint i = 0; i < all->len; i++) {
        const Name *name = all->pdata[i];
        const SheetPair *pair =
            name->scope == WHOLE_BOOK ? NULL : pairing->pairs[version][name->scope];
        if (!is_users(name) || (name->scope != WHOLE_BOOK && !pair)) {
            continue;
        }
        const Name *names[VERSIONS];
        names[version] = name;
        names[other] = book_find_name(pairing->books[other], name->name,
                                      pair ? pair->sheet[other] : WHOLE_BOOK);
        if (!names[other] || (version == NEWER && !same_name(pairing, names[OLDER], name))) {
            add_name(differences, version, names);
        }
    }
}

/* Its columns' names are the cells of its header, which are compared as cells. */
static char *describe_table(const Book *book, const TableDefinition *table) {
    if (!table) {
        return NULL;
    }
    g_autofree char *area = book_describe(book, table->area);
    return g_strconcat(area, table->has_header ? "" : " without a header",
                       table->has_totals ? " with totals" : "", NULL);
}

static bool same_table(const Pairing *pairing, const TableDefinition *older,
                       const TableDefinition *newer) {
    return older && newer && older->has_header == newer->has_header &&
           older->has_totals == newer->has_totals && same_area(pairing, older->area, newer->area);
}

static void compare_tables(Differences *differences, Version version) {
    Book *const *books = differences->pairing->books;
    g_autoptr(GList) keys =
        g_list_sort(g_hash_table_get_keys(books[version]->tables), (GCompareFunc)g_strcmp0);
    for (const GList *key = keys; key; key = key->next) {
        const TableDefinition *older = g_hash_table_lookup(books[OLDER]->tables, key->data);
        const TableDefinition *newer = g_hash_table_lookup(books[NEWER]->tables, key->data);
        if (version == OLDER ? !newer : !same_table(differences->pairing, older, newer)) {
            g_autofree char *was = describe_table(books[OLDER], older);
            g_autofree char *is = describe_table(books[NEWER], newer);
            differences_add_change(differences, DIFFERENCE_NAME,
                                   (version == OLDER ? older : newer)->name, "table", was, is);
        }
    }
}

void find_changed_names(Differences *differences) {
    for (Version version = OLDER; version < VERSIONS; version++) {
        compare_names(differences, version);
        compare_tables(differences, version);
    }
}

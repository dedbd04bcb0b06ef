#include "xlsx/caches/pivots_read.h"

#include "base/system/limits.h"
#include "base/text/date.h"
#include "base/text/number_text.h"
#include "sheet/file_facts.h"

#include <string.h>

enum { MOST_AXIS_FIELDS = 64 };

/* A field of a cache, which several tables may share. */
typedef struct CachedField {
    const Text *name;
    PivotItem *items;
    int32_t item_count;
} CachedField;

typedef struct PivotCache {
    CachedField *fields;
    int32_t field_count;
} PivotCache;

typedef struct PivotReader {
    Book *book;
    Arena *arena; /* the book's */
    XmlTree *tree;
} PivotReader;

static const Text *text_of(const PivotReader *reader, const Element *element, const char *name) {
    const char *text = xml_unescaped(reader->tree, element_attribute(element, name));
    return book_text(reader->book, text, strlen(text));
}

static double number_of(const Element *element, const char *name, double otherwise) {
    const char *text = element_attribute(element, name);
    double number = 0;
    return text && number_parse(text, strlen(text), &number) ? number : otherwise;
}

static bool attribute_is(const Element *element, const char *name, const char *value) {
    return g_strcmp0(element_attribute(element, name), value) == 0;
}

static const Element *first_child(const Element *element) {
    return element ? element->first : NULL;
}

static Value shared_value(const PivotReader *reader, const Element *item) {
    if (g_str_equal(item->name, "m")) {
        return value_blank();
    }
    if (g_str_equal(item->name, "n")) {
        return value_number(number_of(item, "v", 0));
    }
    if (g_str_equal(item->name, "b")) {
        return value_boolean(element_flag(item, "v"));
    }
    const Text *text = text_of(reader, item, "v");
    double serial = 0;
    const bool is_date =
        g_str_equal(item->name, "d") &&
        date_parse_iso(text->bytes, text->length, book_settings(reader->book).conventions, &serial);
    return is_date ? value_number(serial) : value_text(text);
}

/* The first and the last group hold what lies outside the range. A year is its own caption. */
static Value group_number(const Element *range, int32_t index, int32_t count) {
    if (!range || index == 0 || index == count - 1 || attribute_is(range, "groupBy", "years")) {
        return value_blank();
    }
    if (!element_attribute(range, "groupBy") || attribute_is(range, "groupBy", "range")) {
        return value_number(number_of(range, "startNum", 0) +
                            (index - 1) * number_of(range, "groupInterval", 1));
    }
    const bool from_one = attribute_is(range, "groupBy", "months") ||
                          attribute_is(range, "groupBy", "quarters") ||
                          attribute_is(range, "groupBy", "days");
    return value_number(from_one ? index : index - 1);
}

static CachedField read_cached_field(const PivotReader *reader, const Element *element) {
    const Element *group = element_child(element, "fieldGroup");
    const Element *list = element_child(group, "groupItems");
    const Element *range = list ? element_child(group, "rangePr") : NULL;
    list = list ? list : element_child(element, "sharedItems");
    const int32_t count = element_count(list);
    CachedField field = {text_of(reader, element, "name"),
                         ARENA_NEW(reader->arena, PivotItem, count), 0};
    for (const Element *item = first_child(list); item; item = item->next, field.item_count++) {
        field.items[field.item_count] = (PivotItem){shared_value(reader, item), value_blank(),
                                                    group_number(range, field.item_count, count)};
    }
    return field;
}

/* It has no fields if it is damaged, or is a cube's. */
static PivotCache *read_cache(const Package *package, const char *part, Book *book) {
    g_autoptr(XmlTree) tree = xml_tree_read(package, part, NULL);
    const PivotReader reader = {book, book_arena(book), tree};
    const Element *list = tree && !element_child(tree->root, "cacheHierarchies")
                              ? element_child(tree->root, "cacheFields")
                              : NULL;
    PivotCache *cache = ARENA_NEW(reader.arena, PivotCache, 1);
    *cache = (PivotCache){ARENA_NEW(reader.arena, CachedField, element_count(list)), 0};
    FOR_EACH_CHILD(field, list, "cacheField") {
        cache->fields[cache->field_count++] = read_cached_field(&reader, field);
    }
    return cache;
}

static PivotField read_field(const PivotReader *reader, const Element *element,
                             const CachedField *cached) {
    const Element *list =
        element_attribute(element, "axis") ? element_child(element, "items") : NULL;
    PivotItem *items = ARENA_NEW(reader->arena, PivotItem, element_count(list));
    PivotField field = {element_attribute(element, "name") ? text_of(reader, element, "name")
                                                           : cached->name,
                        cached->name, items, .filter_item = -1};
    int32_t shown = 0;
    FOR_EACH_CHILD(item, list, "item") {
        const int32_t index = element_index(item, "x", -1);
        /* A subtotal has an item too, which no argument can name: errors never get that far. */
        PivotItem *own = &items[field.item_count++];
        *own = (PivotItem){.value = value_error(ERROR_NA)};
        if (index < 0 || index >= cached->item_count) {
            field.has_subtotal = true;
            continue;
        }
        *own = cached->items[index];
        if (element_attribute(item, "n")) {
            own->caption = value_text(text_of(reader, item, "n"));
        }
        if (!element_flag(item, "h")) {
            field.filter_item = shown++ ? -1 : field.item_count - 1;
        }
    }
    pivot_index_field(&field, reader->arena);
    return field;
}

static PivotLineKind line_kind(const Element *line) {
    if (!element_attribute(line, "t") || attribute_is(line, "t", "data")) {
        return PIVOT_LINE_ITEM;
    }
    return attribute_is(line, "t", "blank") ? PIVOT_LINE_BLANK : PIVOT_LINE_TOTAL;
}

/* `items` holds those of the lines before, of which this one repeats the first few. */
static PivotLine read_line(const PivotReader *reader, const Element *element, const PivotSide *axis,
                           int32_t *items) {
    PivotLine line = {line_kind(element), element_index(element, "i", 0), 0, NULL};
    if (attribute_is(element, "t", "grand")) {
        return line;
    }
    line.depth = MIN(element_index(element, "r", 0), axis->field_count);
    FOR_EACH_CHILD(item, element, "x") {
        if (line.depth < axis->field_count) {
            items[line.depth++] = element_index(item, "v", 0);
        }
    }
    for (int32_t i = 0; i < line.depth; i++) {
        if (axis->fields[i] == PIVOT_DATA_FIELDS) {
            line.data_field = items[i];
        }
    }
    line.items = arena_copy(reader->arena, items, (size_t)line.depth * sizeof *items);
    return line;
}

static bool read_axis(const PivotReader *reader, const char *fields_name, const char *lines_name,
                      int32_t field_count, PivotSide *axis) {
    const Element *field_list = element_child(reader->tree->root, fields_name);
    const Element *line_list = element_child(reader->tree->root, lines_name);
    int32_t *fields = ARENA_NEW(reader->arena, int32_t, element_count(field_list));
    PivotLine *lines = ARENA_NEW(reader->arena, PivotLine, element_count(line_list));
    *axis = (PivotSide){.fields = fields, .lines = lines};
    FOR_EACH_CHILD(element, field_list, "field") {
        const int32_t field = element_index(element, "x", PIVOT_DATA_FIELDS);
        if (field >= field_count || axis->field_count == MOST_AXIS_FIELDS) {
            return false;
        }
        fields[axis->field_count++] = field;
    }
    int32_t items[MOST_AXIS_FIELDS] = {0};
    FOR_EACH_CHILD(element, line_list, "i") {
        lines[axis->line_count++] = read_line(reader, element, axis, items);
    }
    pivot_index_side(axis, reader->arena);
    return axis->line_count || !axis->field_count;
}

static bool read_fields(const PivotReader *reader, const PivotCache *cache, PivotTable *pivot) {
    const Element *root = reader->tree->root;
    const Element *list = element_child(root, "pivotFields");
    const Element *data_list = element_child(root, "dataFields");
    PivotField *fields = ARENA_NEW(reader->arena, PivotField, element_count(list));
    PivotDataField *data = ARENA_NEW(reader->arena, PivotDataField, element_count(data_list));
    pivot->fields = fields;
    pivot->data_fields = data;
    FOR_EACH_CHILD(element, list, "pivotField") {
        if (pivot->field_count == cache->field_count) {
            return false;
        }
        fields[pivot->field_count] =
            read_field(reader, element, &cache->fields[pivot->field_count]);
        pivot->field_count++;
    }
    FOR_EACH_CHILD(element, element_child(root, "pageFields"), "pageField") {
        const int32_t field = element_index(element, "fld", pivot->field_count);
        if (field < pivot->field_count) {
            fields[field].filter_item = element_index(element, "item", fields[field].filter_item);
        }
    }
    FOR_EACH_CHILD(element, data_list, "dataField") {
        const int32_t field = element_index(element, "fld", pivot->field_count);
        if (field >= pivot->field_count) {
            return false;
        }
        data[pivot->data_field_count++] =
            (PivotDataField){text_of(reader, element, "name"), fields[field].source_name};
    }
    return true;
}

static void read_table(const PivotReader *reader, const PivotCache *cache, int32_t sheet) {
    const Element *location = element_child(reader->tree->root, "location");
    PivotTable pivot = {.area.sheet = sheet};
    if (!chars_area(chars_of(element_attribute(location, "ref")), &pivot.area)) {
        return;
    }
    pivot.first_value = area_corner(pivot.area);
    pivot.first_value.row += MIN(element_index(location, "firstDataRow", 0), LIMIT_ROWS);
    pivot.first_value.column += MIN(element_index(location, "firstDataCol", 0), LIMIT_COLUMNS);
    const int32_t filters = element_index(location, "rowPageCount", 0);
    if (filters) {
        pivot.area.top = MAX(pivot.area.top - 1 - MIN(filters, LIMIT_ROWS), 0);
    }
    pivot.is_readable =
        cache && read_fields(reader, cache, &pivot) &&
        read_axis(reader, "rowFields", "rowItems", pivot.field_count, &pivot.rows) &&
        read_axis(reader, "colFields", "colItems", pivot.field_count, &pivot.columns);
    book_add_pivot(reader->book, arena_copy(reader->arena, &pivot, sizeof pivot));
}

/* `caches` leads from a Part to its PivotCache. NULL if the table has none. */
static const PivotCache *cache_of(const Package *package, const char *table, GHashTable *caches,
                                  Book *book) {
    g_autoptr(GPtrArray) relations = relations_read(package, table, NULL);
    const Relationship *relation =
        relations ? relations_find(relations, package, "pivotCacheDefinition") : NULL;
    void *key = relation ? (void *)package_find(package, relation->part) : NULL;
    if (key && !g_hash_table_contains(caches, key)) {
        g_hash_table_insert(caches, key, read_cache(package, relation->part, book));
    }
    return g_hash_table_lookup(caches, key);
}

void pivots_read(const Source *source, Book *book) {
    if (!source_part(source, "pivotCacheDefinition")) {
        return;
    }
    const Package *package = source->package;
    g_autoptr(GHashTable) caches = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int32_t sheet = 0; (guint)sheet < source->sheets->len; sheet++) {
        g_autoptr(GPtrArray) relations = source_sheet_relations(source, sheet, NULL);
        for (guint i = 0; relations && i < relations->len; i++) {
            const Relationship *relation = relations->pdata[i];
            const bool is_new =
                g_str_equal(relation->kind, "pivotTable") &&
                g_hash_table_add(seen, (void *)package_find(package, relation->part));
            g_autoptr(XmlTree) tree = is_new ? xml_tree_read(package, relation->part, NULL) : NULL;
            if (tree) {
                read_table(&(PivotReader){book, book_arena(book), tree},
                           cache_of(package, relation->part, caches, book), sheet);
            }
        }
    }
}

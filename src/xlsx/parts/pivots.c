#include "xlsx/parts/pivots.h"

#include "sheet/recalc/calculate.h"
#include "sheet/table_resize.h"
#include "xlsx/parts/changes.h"

static const char CACHE_KIND[] = "pivotCacheDefinition";

/* A name such as OFFSET(A1,0,0,COUNTA(A:A)) may have shrunk away from the cell that changed. */
static bool name_can_move(const Book *book, const char *text, int32_t sheet) {
    const Name *name = book_find_name(book, text, sheet);
    name = name ? name : book_find_name(book, text, WHOLE_BOOK);
    const Node *root = name ? book_formula(book, name->formula)->root : NULL;
    return root && root->kind != NODE_AREA && root->kind != NODE_TABLE;
}

static bool name_changed(Book *book, const char *name, int32_t sheet) {
    Arena arena = {0};
    const Reference *reference = book_resolve(book, name, sheet, &arena, NULL);
    const bool moves = name_can_move(book, name, sheet);
    bool changed = moves && !reference;
    for (size_t i = 0; reference && i < (size_t)reference->count; i++) {
        const Area area = reference->areas[i];
        changed |= area_has_flags(book, moves ? book_extent(book, area.sheet) : area, CELL_CHANGED);
    }
    arena_clear(&arena);
    return changed;
}

/* For a <worksheetSource> or a <rangeSet>. One with an id lies in another workbook. */
static bool range_changed(Book *book, XmlTree *tree, const Element *range) {
    if (!range || element_attribute(range, "id")) {
        return false;
    }
    Area area = {.sheet =
                     book_find_sheet(book, xml_unescaped(tree, element_attribute(range, "sheet")))};
    const char *name = element_attribute(range, "name");
    if (name) {
        return name_changed(book, xml_unescaped(tree, name), MAX(area.sheet, 0));
    }
    g_autoptr(GArray) resizes = book_table_resizes(book);
    return area.sheet >= 0 && chars_area(chars_of(element_attribute(range, "ref")), &area) &&
           (area_has_flags(book, area, CELL_CHANGED) || resizes_move_area(resizes, &area));
}

static bool cache_changed(const Source *source, Book *book, const char *part) {
    g_autoptr(XmlTree) tree = xml_tree_read(source->package, part, NULL);
    const Element *origin = tree ? element_child(tree->root, "cacheSource") : NULL;
    const Element *sets = element_child(element_child(origin, "consolidation"), "rangeSets");
    FOR_EACH_CHILD(range, sets, "rangeSet") {
        if (range_changed(book, tree, range)) {
            return true;
        }
    }
    return range_changed(book, tree, element_child(origin, "worksheetSource"));
}

/* From the Parts of the stale caches to their names. The caller frees the table. */
static GHashTable *stale_caches(const Source *source, Book *book) {
    GHashTable *caches = g_hash_table_new(NULL, NULL);
    if (!source_part(source, CACHE_KIND) || !any_cell_edited(book)) {
        return caches;
    }
    for (guint i = 0; i < source->relations->len; i++) {
        const Relationship *relation = source->relations->pdata[i];
        if (strcmp(relation->kind, CACHE_KIND) == 0 &&
            cache_changed(source, book, relation->part)) {
            g_hash_table_insert(caches, (void *)package_find(source->package, relation->part),
                                relation->part);
        }
    }
    return caches;
}

static void list_if_stale(GArray *list, const Package *package, GHashTable *caches,
                          const char *part, int32_t sheet) {
    g_autoptr(GPtrArray) relations = relations_read(package, part, NULL);
    const Relationship *cache = relations ? relations_find(relations, package, CACHE_KIND) : NULL;
    if (!cache || !g_hash_table_contains(caches, package_find(package, cache->part))) {
        return;
    }
    g_autoptr(XmlTree) tree = xml_tree_read(package, part, NULL);
    if (tree) {
        StalePivot pivot = {g_strdup(xml_unescaped(tree, element_attribute(tree->root, "name"))),
                            {.sheet = sheet}};
        const Element *location = element_child(tree->root, "location");
        chars_area(chars_of(element_attribute(location, "ref")), &pivot.area);
        g_array_append_val(list, pivot);
    }
}

static void pivot_clear(void *pivot) {
    g_free(((StalePivot *)pivot)->name);
}

GArray *pivots_stale(const Source *source, Book *book) {
    GArray *list = g_array_new(false, false, sizeof(StalePivot));
    g_array_set_clear_func(list, pivot_clear);
    g_autoptr(GHashTable) caches = stale_caches(source, book);
    for (int32_t sheet = 0; g_hash_table_size(caches) && (guint)sheet < source->sheets->len;
         sheet++) {
        g_autoptr(GPtrArray) relations = source_sheet_relations(source, sheet, NULL);
        for (guint i = 0; relations && i < relations->len; i++) {
            const Relationship *relation = relations->pdata[i];
            if (strcmp(relation->kind, "pivotTable") == 0) {
                list_if_stale(list, source->package, caches, relation->part, sheet);
            }
        }
    }
    return list;
}

static void mark_cache(void *part G_GNUC_UNUSED, void *name, void *edit) {
    XmlTree *tree = package_edit_xml(edit, name, NULL);
    if (tree && !element_flag(tree->root, "refreshOnLoad")) {
        xml_set_attribute(tree, tree->root, "refreshOnLoad", "1");
    }
}

void pivots_mark_stale(const Source *source, PackageEdit *edit, Book *book) {
    g_autoptr(GHashTable) caches = stale_caches(source, book);
    g_hash_table_foreach(caches, mark_cache, edit);
}

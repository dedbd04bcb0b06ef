#include "xlsx/parts/package_edit.h"

#include "xlsx/zip/growth.h"
#include "xlsx/zip/unpack.h"

#include <string.h>

typedef struct Change {
    XmlTree *tree;
    ArchivePart content;
    GString *text; /* that the content is made from, if any */
    bool dropped;
} Change;

struct PackageEdit {
    const Source *source;
    GHashTable *changes; /* by the part's key */
    GPtrArray *added;    /* Relationships */
    GHashTable *ids;     /* of the workbook's relations; NULL until one is added */
    Arena arena;
};

static void change_free(void *data) {
    Change *change = data;
    xml_tree_free(change->tree);
    if (change->text) {
        g_string_free(change->text, true);
    }
    g_free(change);
}

PackageEdit *package_edit_new(const Source *source) {
    PackageEdit *edit = g_new(PackageEdit, 1);
    *edit = (PackageEdit){.source = source,
                          .changes =
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, change_free),
                          .added = g_ptr_array_new()};
    return edit;
}

void package_edit_free(PackageEdit *edit) {
    g_hash_table_unref(edit->changes);
    g_ptr_array_unref(edit->added);
    g_clear_pointer(&edit->ids, g_hash_table_unref);
    arena_clear(&edit->arena);
    g_free(edit);
}

static Change *find_change(const PackageEdit *edit, const char *part) {
    g_autofree char *key = part_key(part);
    return g_hash_table_lookup(edit->changes, key);
}

static Change *change_of(const PackageEdit *edit, const char *part) {
    Change *change = find_change(edit, part);
    if (!change) {
        change = g_new0(Change, 1);
        g_hash_table_insert(edit->changes, part_key(part), change);
    }
    return change;
}

XmlTree *package_edit_xml(PackageEdit *edit, const char *part, GError **error) {
    Change *change = change_of(edit, part);
    if (!change->tree) {
        change->tree = xml_tree_read(edit->source->package, part, error);
    }
    return change->tree;
}

void package_edit_put(PackageEdit *edit, const char *part, ArchivePart content) {
    change_of(edit, part)->content = content;
}

static void write_text(Packer *packer, guint piece G_GNUC_UNUSED, const void *data) {
    const GString *text = data;
    packer_add(packer, text->str, text->len);
}

static void put_text(Change *change, GString *xml) {
    change->text = xml;
    change->content =
        (ArchivePart){.size = xml->len, .pieces = 1, .write = write_text, .data = xml};
}

void package_edit_put_text(PackageEdit *edit, const char *part, GString *xml) {
    put_text(change_of(edit, part), xml);
}

/* The two parts that list the workbook's other parts. */
typedef struct Listings {
    XmlTree *types, *links;
} Listings;

static bool edit_listings(PackageEdit *edit, Listings *listings, GError **error) {
    g_autofree char *links = relations_part(edit->source->workbook->part);
    listings->types = package_edit_xml(edit, CONTENT_TYPES_PART, error);
    listings->links = listings->types ? package_edit_xml(edit, links, error) : NULL;
    return listings->links != NULL;
}

static char *keep(PackageEdit *edit, const char *text) {
    return arena_string(&edit->arena, text, strlen(text));
}

static char *free_id(PackageEdit *edit, const XmlTree *links) {
    if (!edit->ids) {
        edit->ids = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH_CHILD(link, links->root, "Relationship") {
            const char *id = element_attribute(link, "Id");
            g_hash_table_add(edit->ids, (void *)(id ? id : ""));
        }
    }
    for (guint number = g_hash_table_size(edit->ids) + 1;; number++) {
        g_autofree char *id = g_strdup_printf("rId%u", number);
        if (!g_hash_table_contains(edit->ids, id)) {
            char *kept = keep(edit, id);
            g_hash_table_add(edit->ids, kept);
            return kept;
        }
    }
}

/* The name is relative to the workbook's folder. */
static char *free_name(const PackageEdit *edit, const char *folder, const char *stem) {
    const int length = (int)strcspn(stem, "#");
    for (int number = stem[length] ? 1 : 0;; number++) {
        g_autofree char *name = g_strdup_printf("%.*s%.0d.xml", length, stem, number);
        g_autofree char *part = g_strconcat(folder, name, NULL);
        if (!package_find(edit->source->package, part) && !find_change(edit, part)) {
            return g_steal_pointer(&name);
        }
    }
}

static void remove_content_type(XmlTree *types, const char *part) {
    Element *entry = content_type_entry(types, part);
    if (entry) {
        xml_replace(types, entry, "");
    }
}

static void list_part(Listings listings, const Relationship *relation, const char *target) {
    g_autofree char *absolute = g_strconcat("/", relation->part, NULL);
    g_autoptr(GString) xml = g_string_new("<Override");
    markup_append_attribute(xml, "PartName", absolute);
    g_string_append_printf(
        xml,
        " ContentType=\"application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml\"/>",
        relation->kind);
    remove_content_type(listings.types, relation->part);
    xml_append(listings.types, listings.types->root, xml->str);
    g_string_assign(xml, "<Relationship");
    markup_append_attribute(xml, "Id", relation->id);
    markup_append_attribute(xml, "Type", relation->type);
    markup_append_attribute(xml, "Target", target);
    xml_append(listings.links, listings.links->root, g_string_append(xml, "/>")->str);
}

char *package_edit_relations_namespace(const PackageEdit *edit) {
    return g_path_get_dirname(edit->source->workbook->type);
}

const Relationship *package_edit_add(PackageEdit *edit, const char *kind, const char *stem,
                                     GError **error) {
    Listings listings;
    if (!edit_listings(edit, &listings, error)) {
        return NULL;
    }
    const char *workbook = edit->source->workbook->part, *slash = strrchr(workbook, '/');
    g_autofree char *folder = g_strndup(workbook, slash ? (size_t)(slash + 1 - workbook) : 0);
    g_autofree char *target = free_name(edit, folder, stem);
    g_autofree char *part = g_strconcat(folder, target, NULL);
    g_autofree char *base = package_edit_relations_namespace(edit);
    g_autofree char *type = g_strconcat(base, "/", kind, NULL);
    Relationship *relation = ARENA_NEW(&edit->arena, Relationship, 1);
    *relation = (Relationship){free_id(edit, listings.links), keep(edit, type), keep(edit, kind),
                               keep(edit, part)};
    list_part(listings, relation, target);
    change_of(edit, part);
    g_ptr_array_add(edit->added, relation);
    return relation;
}

/* Whether the part's start, in UTF-8 or UTF-16, has the word. A damaged part counts as having it.
 */
static bool starts_with_word(const Part *part, const char *word) {
    enum { TELLING_BYTES = 1024 };
    char start[TELLING_BYTES];
    const size_t size = MIN(part->size, sizeof start);
    Unpacker *unpacker = unpacker_new(part);
    const bool sound = unpacker_step(unpacker, start, size, NULL);
    unpacker_free(unpacker);
    size_t length = 0;
    for (size_t i = 0; sound && i < size; i++) {
        start[length] = start[i];
        length += start[i] != '\0';
    }
    return !length || memmem(start, length, word, strlen(word));
}

bool package_edit_drop(PackageEdit *edit, const char *kind, GError **error) {
    const Source *source = edit->source;
    const Relationship *relation = relations_find(source->relations, source->package, kind);
    Listings listings;
    /* A link that leads to another kind of part must not cost that part. */
    if (!relation || !starts_with_word(package_find(source->package, relation->part), kind)) {
        return true;
    }
    if (!edit_listings(edit, &listings, error)) {
        return false;
    }
    change_of(edit, relation->part)->dropped = true;
    remove_content_type(listings.types, relation->part);
    FOR_EACH_CHILD(link, listings.links->root, "Relationship") {
        if (g_strcmp0(element_attribute(link, "Id"), relation->id) == 0) {
            xml_replace(listings.links, link, "");
        }
    }
    return true;
}

/* `old` is NULL for a part that was added. */
static bool plan_part(const PackageEdit *edit, GArray *list, const char *name, const Part *old,
                      GError **error) {
    Change *change = find_change(edit, name);
    if (change && change->dropped) {
        return true;
    }
    if (change && !change->content.write && change->tree && change->tree->root->edit) {
        if (!growth_check(0, 2 * change->tree->size, name, error)) {
            return false;
        }
        put_text(change, g_string_new(NULL));
        xml_tree_render(change->tree, change->text);
    }
    ArchivePart part =
        change && change->content.write ? change->content : (ArchivePart){.copied = old};
    part.name = name;
    g_array_append_val(list, part);
    return true;
}

GBytes *package_edit_write(const PackageEdit *edit, GError **error) {
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(ArchivePart));
    const GPtrArray *parts = edit->source->package->parts;
    bool sound = true;
    for (guint i = 0; sound && i < parts->len; i++) {
        const Part *part = parts->pdata[i];
        sound = plan_part(edit, list, part->name, part, error);
    }
    for (guint i = 0; sound && i < edit->added->len; i++) {
        const Relationship *relation = edit->added->pdata[i];
        sound = plan_part(edit, list, relation->part, NULL, error);
    }
    return sound ? archive_write((const ArchivePart *)list->data, list->len, error) : NULL;
}

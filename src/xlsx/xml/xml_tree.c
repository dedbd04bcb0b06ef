#include "xlsx/xml/xml_tree.h"

#include "base/system/limits.h"
#include "xlsx/xml/xml_stream.h"
#include "xlsx/zip/growth.h"
#include "xlsx/zip/unpack.h"

#include <string.h>

typedef struct Builder {
    XmlTree *tree;
    Element *open, *previous; /* the innermost open element, and its last child */
    GString *text;
    int32_t count;
    size_t claimed; /* of the arena */
    bool lacks_memory;
} Builder;

static const char *keep(XmlTree *tree, Chars text) {
    return chars_length(text) ? arena_string(&tree->arena, text.begin, chars_length(text)) : "";
}

static const char **keep_attributes(XmlTree *tree, const XmlAttribute *attributes, int count) {
    const char **list = ARENA_NEW(&tree->arena, const char *, 2 * count + 1), **next = list;
    for (int i = 0; i < count; i++) {
        *next++ = keep(tree, chars_of(attributes[i].name));
        *next++ = keep(tree, attributes[i].value);
    }
    *next = NULL;
    return list;
}

static void on_start(XmlStream *stream, const char *name, const XmlAttribute *attributes,
                     int count) {
    Builder *builder = stream->data;
    XmlTree *tree = builder->tree;
    if (++builder->count > LIMIT_XML_ELEMENTS) {
        xml_stream_fail(stream, FAILURE_LIMIT, "it has more elements than the limit of %d",
                        LIMIT_XML_ELEMENTS);
        return;
    }
    /* One element fits in the budget's reserve, so it is enough to ask afterwards, for the next. */
    if (tree->arena.held > builder->claimed &&
        !memory_check(tree->arena.held - builder->claimed, "its elements", &stream->error)) {
        builder->lacks_memory = true;
        return;
    }
    builder->claimed = tree->arena.held;
    Element *element = ARENA_NEW(&tree->arena, Element, 1);
    *element = (Element){.name = keep(tree, chars_of(name)),
                         .attributes = keep_attributes(tree, attributes, count),
                         .parent = builder->open,
                         .tag = tag_ending_at(tree->xml + stream->offset)};
    Element **link = builder->previous ? &builder->previous->next
                     : builder->open   ? &builder->open->first
                                       : &tree->root;
    *link = builder->open = element;
    builder->previous = NULL;
    g_string_truncate(builder->text, 0);
}

static void on_end(XmlStream *stream) {
    Builder *builder = stream->data;
    Element *element = builder->open;
    element->text = element->first ? "" : keep(builder->tree, chars_of(builder->text->str));
    element->end = builder->tree->xml + stream->offset;
    builder->previous = element;
    builder->open = element->parent;
}

static void on_text(XmlStream *stream, Chars text) {
    Builder *builder = stream->data;
    if (builder->previous) {
        return;
    }
    /* Twice, since it is copied into the tree. */
    builder->lacks_memory =
        !growth_check(2 * builder->text->len, 2 * chars_length(text), "its text", &stream->error);
    if (!builder->lacks_memory) {
        chars_append(builder->text, text);
    }
}

static bool is_memory(const GError *error) {
    return g_error_matches(error, failure_domain(), FAILURE_MEMORY);
}

static XmlTree *read_part(const Part *part, const char *name, bool *lacks_memory, GError **error) {
    static const XmlHandler handler = {on_start, on_end, on_text};
    g_autoptr(XmlTree) tree = g_new(XmlTree, 1);
    *tree = (XmlTree){.xml = part_unpack(part, error), .size = part->size};
    g_autoptr(GString) text = g_string_new(NULL);
    Builder builder = {.tree = tree, .text = text};
    if (!tree->xml || !xml_make_utf8(&tree->xml, &tree->size, error)) {
        *lacks_memory = is_memory(*error);
    } else if (xml_stream_parse((XmlInput){.body = {tree->xml, tree->xml + tree->size}}, &handler,
                                &builder, NULL, error)) {
        return g_steal_pointer(&tree);
    }
    *lacks_memory |= builder.lacks_memory;
    if (tree->xml) {
        g_prefix_error(error, "%s: ", name);
    }
    return NULL;
}

XmlTree *xml_tree_read(const Package *package, const char *name, GError **error) {
    const Part *part = package_need(package, name, error);
    GError *failure = NULL;
    bool lacks_memory = false;
    XmlTree *tree = part ? read_part(part, name, &lacks_memory, &failure) : NULL;
    if (failure) {
        ((Package *)package)->shortages += lacks_memory;
        g_propagate_error(error, failure);
    }
    return tree;
}

void xml_tree_free(XmlTree *tree) {
    if (tree) {
        arena_clear(&tree->arena);
        g_free(tree->xml);
        g_free(tree);
    }
}

static Element *first_named(Element *element, const char *name) {
    while (element && strcmp(element->name, name) != 0) {
        element = element->next;
    }
    return element;
}

Element *element_child(const Element *parent, const char *name) {
    return parent ? first_named(parent->first, name) : NULL;
}

Element *element_next(const Element *element) {
    return element ? first_named(element->next, element->name) : NULL;
}

int32_t element_count(const Element *parent) {
    int32_t count = 0;
    for (const Element *child = parent ? parent->first : NULL; child; child = child->next) {
        count++;
    }
    return count;
}

Element *element_following(const Element *element) {
    if (element && element->first) {
        return element->first;
    }
    while (element && !element->next) {
        element = element->parent;
    }
    return element ? element->next : NULL;
}

const char *element_attribute(const Element *element, const char *name) {
    for (const char **pair = element ? element->attributes : NULL; pair && *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

bool element_flag(const Element *element, const char *name) {
    return chars_true(chars_of(element_attribute(element, name)));
}

int32_t element_index(const Element *element, const char *name, int32_t fallback) {
    const int32_t index = chars_index(chars_of(element_attribute(element, name)));
    return index < 0 ? fallback : index;
}

const char *xml_unescaped(XmlTree *tree, const char *text) {
    const Chars chars = chars_of(text ? text : "");
    char *copy = arena_string(&tree->arena, chars.begin, chars_length(chars));
    copy[markup_unescape(copy, chars_length(chars))] = '\0';
    return copy;
}

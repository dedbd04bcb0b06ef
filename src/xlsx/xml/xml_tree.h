/* A small part as a tree of elements, which can be edited so that all else keeps its bytes. */
#ifndef CELLSOLVE_XLSX_XML_XML_TREE_H
#define CELLSOLVE_XLSX_XML_XML_TREE_H

#include "base/system/arena.h"
#include "xlsx/xml/markup.h"
#include "xlsx/zip/package.h"

typedef struct Element Element;
typedef struct ElementEdit ElementEdit;

struct Element {
    const char *name;        /* without its prefix */
    const char *text;        /* of an element without children; never NULL */
    const char **attributes; /* names and values in turn, then NULL */
    Element *parent, *first, *next;
    Chars tag; /* see markup.h */
    const char *end;
    ElementEdit *edit; /* NULL unless it or something in it was edited */
};

typedef struct XmlTree {
    Element *root;
    char *xml;
    size_t size;
    const char *ending; /* is rendered after the text; may be NULL */
    Arena arena;
} XmlTree;

XmlTree *xml_tree_read(const Package *package, const char *name, GError **error);
void xml_tree_free(XmlTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XmlTree, xml_tree_free)

/* These take NULL for an element that is missing. */
Element *element_child(const Element *parent, const char *name);
Element *element_next(const Element *element); /* its next sibling with the same name */
int32_t element_count(const Element *parent);  /* of its children */
/* The first element after this one, in the file's order. */
Element *element_following(const Element *element);
/* An attribute by its name without prefix; NULL if it is missing. */
const char *element_attribute(const Element *element, const char *name);
bool element_flag(const Element *element, const char *name);
/* A whole number from 0 up, or the fallback. */
int32_t element_index(const Element *element, const char *name, int32_t fallback);

/* An attribute or text with _xHHHH_ undone, or "" for NULL. The tree owns the result. */
const char *xml_unescaped(XmlTree *tree, const char *text);

#define FOR_EACH_CHILD(child, parent, name)                                                        \
    for (Element * (child) = element_child(parent, name); (child); (child) = element_next(child))

/* Edits don't show in the tree. Elements are given without a prefix, and get their parent's. */
void xml_append(XmlTree *tree, Element *parent, const char *elements);
/* Puts elements before the parent's first child that is not named in `earlier`, a list that ends
 * with NULL; or last. */
void xml_insert(XmlTree *tree, Element *parent, const char *const *earlier, const char *elements);
/* Appends `count` entries to a list under the root that states its own length, or inserts the list
 * as xml_insert would. Returns the new length. */
int32_t xml_extend_list(XmlTree *tree, const char *name, const char *const *earlier,
                        const char *entries, int32_t count);
void xml_replace(XmlTree *tree, Element *element, const char *elements);
/* Replaces the part's last bytes, which must lie after the root. */
void xml_replace_ending(XmlTree *tree, size_t length, const char *text);
/* A value of NULL removes it. */
void xml_set_attribute(XmlTree *tree, Element *element, const char *name, const char *value);
void xml_set_index(XmlTree *tree, Element *element, const char *name, int32_t value);
/* Append the part, or one element, with the edits. */
void xml_tree_render(const XmlTree *tree, GString *out);
void element_render(const Element *element, GString *out);

#endif

/* Edits to an XmlTree, and its text with them. */
#include "xlsx/xml/xml_tree.h"

#include <string.h>

struct ElementEdit {
    const char *before, *replacement, *tag, *appended; /* each may be NULL */
};

static ElementEdit *edit_of(XmlTree *tree, Element *element) {
    if (!element->edit) {
        element->edit = ARENA_NEW(&tree->arena, ElementEdit, 1);
        *element->edit = (ElementEdit){0};
        if (element->parent) {
            edit_of(tree, element->parent);
        }
    }
    return element->edit;
}

static void extend(XmlTree *tree, const char **text, const Element *parent, const char *elements) {
    g_autoptr(GString) joined = g_string_new(*text);
    markup_append_prefixed(joined, chars_of(elements), tag_prefix(parent->tag));
    *text = arena_string(&tree->arena, joined->str, joined->len);
}

void xml_append(XmlTree *tree, Element *parent, const char *elements) {
    extend(tree, &edit_of(tree, parent)->appended, parent, elements);
}

void xml_replace_ending(XmlTree *tree, size_t length, const char *text) {
    edit_of(tree, tree->root);
    tree->size -= length;
    tree->ending = arena_string(&tree->arena, text, strlen(text));
}

void xml_insert(XmlTree *tree, Element *parent, const char *const *earlier, const char *elements) {
    Element *later = parent->first;
    while (later && g_strv_contains(earlier, later->name)) {
        later = later->next;
    }
    if (later) {
        extend(tree, &edit_of(tree, later)->before, parent, elements);
    } else {
        xml_append(tree, parent, elements);
    }
}

int32_t xml_extend_list(XmlTree *tree, const char *name, const char *const *earlier,
                        const char *entries, int32_t count) {
    Element *list = element_child(tree->root, name);
    count += element_count(list);
    if (list) {
        xml_append(tree, list, entries);
        xml_set_index(tree, list, "count", count);
    } else {
        g_autofree char *whole =
            g_strdup_printf("<%s count=\"%d\">%s</%s>", name, count, entries, name);
        xml_insert(tree, tree->root, earlier, whole);
    }
    return count;
}

void xml_replace(XmlTree *tree, Element *element, const char *elements) {
    extend(tree, &edit_of(tree, element)->replacement, element->parent, elements);
}

void xml_set_attribute(XmlTree *tree, Element *element, const char *name, const char *value) {
    ElementEdit *edit = edit_of(tree, element);
    g_autoptr(GString) tag = g_string_new(NULL);
    tag_append_without(tag, edit->tag ? chars_of(edit->tag) : element->tag,
                       (const char *const[]){name, NULL});
    if (value) {
        markup_append_attribute(tag, name, value);
    }
    edit->tag = arena_string(&tree->arena, tag->str, tag->len);
}

void xml_set_index(XmlTree *tree, Element *element, const char *name, int32_t value) {
    g_autofree char *text = g_strdup_printf("%d", value);
    xml_set_attribute(tree, element, name, text);
}

static void render_content(const Element *element, GString *out) {
    const char *copied = element->tag.end + 1;
    for (const Element *child = element->first; child; child = child->next) {
        if (child->edit) {
            chars_append(out, (Chars){copied, child->tag.begin});
            element_render(child, out);
            copied = child->end;
        }
    }
    chars_append(out, (Chars){copied, tag_ending_at(element->end).begin});
}

void element_render(const Element *element, GString *out) {
    const ElementEdit *edit = element->edit;
    if (!edit) {
        chars_append(out, (Chars){element->tag.begin, element->end});
        return;
    }
    g_string_append(out, edit->before ? edit->before : "");
    if (edit->replacement) {
        g_string_append(out, edit->replacement);
        return;
    }
    chars_append(out, edit->tag ? chars_of(edit->tag) : element->tag);
    const bool empty = *element->tag.end == '/';
    if (empty && !edit->appended) {
        g_string_append(out, "/>");
        return;
    }
    g_string_append_c(out, '>');
    if (!empty) {
        render_content(element, out);
    }
    g_string_append(out, edit->appended ? edit->appended : "");
    tag_append_closing(out, element->tag);
}

void xml_tree_render(const XmlTree *tree, GString *out) {
    chars_append(out, (Chars){tree->xml, tree->root->tag.begin});
    element_render(tree->root, out);
    chars_append(out, (Chars){tree->root->end, tree->xml + tree->size});
    g_string_append(out, tree->ending ? tree->ending : "");
}

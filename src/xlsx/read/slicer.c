#include "xlsx/read/slicer.h"

#include <string.h>

enum {
    /* Small enough for a slice and what is parsed from it to stay in the processor's cache. */
    SLICE_SIZE = 1 << 17,
    /* A slice with a tag that its thread hasn't met is parsed several times more slowly. Such tags
     * lie mostly at the two ends, so the first slices are short, and the last has one item. */
    FIRST_SLICE_SIZE = 1 << 12,
};

Slicer slicer_start(const Part *part, const char *container, const char *item) {
    return (Slicer){.part = part,
                    .container = container,
                    .item = item,
                    .size = part->size,
                    .opening = g_string_new(NULL),
                    .closing = g_string_new(NULL),
                    .item_name = g_string_new(NULL)};
}

void slicer_clear(Slicer *slicer) {
    g_free(slicer->xml);
    unpacker_free(slicer->unpacker);
    g_string_free(slicer->opening, true);
    g_string_free(slicer->closing, true);
    g_string_free(slicer->item_name, true);
}

static bool inflate_more(Slicer *slicer, size_t wanted, GError **error) {
    const size_t count = MIN(wanted, slicer->size - slicer->inflated);
    slicer->inflated += count;
    return unpacker_step(slicer->unpacker, slicer->xml + slicer->inflated - count, count, error);
}

/* Whether a comment, CDATA section or instruction begins here: in those, tags are only text. */
static bool has_verbatim_text(Chars text) {
    for (const char *mark = "!?"; *mark; mark++) {
        const char *at = text.begin;
        while ((at = memchr(at, *mark, (size_t)(text.end - at)))) {
            if (at++ [-1] == '<') {
                return true;
            }
        }
    }
    return false;
}

static void surround_with(Slicer *slicer, Chars tag) {
    g_autoptr(GString) closing = g_string_new(NULL);
    tag_append_closing(closing, tag);
    g_string_prepend(slicer->closing, closing->str);
    chars_append(slicer->opening, tag);
    g_string_append_c(slicer->opening, '>');
}

/* Finds the tags of the root and the container in the first slice. */
static bool find_container(Slicer *slicer) {
    const char *end = slicer->xml + slicer->inflated;
    const char *at = memchr(slicer->xml, '<', slicer->inflated - 1);
    if (!at || at[1] == '!' || has_verbatim_text((Chars){at + 2, end})) {
        return false;
    }
    for (Chars tag; at && (tag = tag_starting_at(at, end)).end;
         at = memchr(tag.end, '<', (size_t)(end - tag.end))) {
        if (at[1] == '?') {
            continue;
        }
        const bool is_container = tag_is(tag, slicer->container);
        if (is_container || !slicer->opening->len) {
            surround_with(slicer, tag);
        }
        if (is_container) {
            chars_append(slicer->item_name, tag_prefix(tag));
            g_string_append(slicer->item_name, slicer->item);
            slicer->searched = (size_t)(tag.end - slicer->xml);
            return true;
        }
    }
    return false;
}

static bool begin(Slicer *slicer, GError **error) {
    slicer->xml = part_reserve(slicer->part, error);
    slicer->unpacker = unpacker_new(slicer->part);
    if (!slicer->xml || !inflate_more(slicer, SLICE_SIZE, error)) {
        return false;
    }
    if (!xml_needs_recoding((Chars){slicer->xml, slicer->xml + slicer->inflated})) {
        slicer->cuttable = slicer->inflated < slicer->size && find_container(slicer);
        return true;
    }
    if (!inflate_more(slicer, SIZE_MAX, error)) {
        return false;
    }
    if (!xml_make_utf8(&slicer->xml, &slicer->size, error)) {
        g_prefix_error(error, "%s: ", slicer->part->name);
        return false;
    }
    slicer->inflated = slicer->size;
    return true;
}

/* The last place in the text where one item has just ended and another begins, or NULL. */
static const char *last_seam(const Slicer *slicer, Chars text) {
    const char *name = slicer->item_name->str;
    const char *next = text.end;
    for (const char *at; (at = memrchr(text.begin, '<', (size_t)(next - text.begin))); next = at) {
        if (next != text.end && at[1] == '/' && chars_are(tag_name((Chars){at + 1, next}), name)) {
            const Chars following = tag_name((Chars){next, text.end});
            if (following.end < text.end && chars_are(following, name)) {
                return next;
            }
        }
    }
    return NULL;
}

/* Inflates until there is a seam after the last cut, or nothing more. */
static bool find_cut(Slicer *slicer, size_t *cut, GError **error) {
    while (slicer->cuttable && slicer->searched < slicer->size) {
        const size_t step = CLAMP(slicer->searched / 2, FIRST_SLICE_SIZE, SLICE_SIZE);
        const size_t end = MIN(slicer->searched + step, slicer->size);
        if (end > slicer->inflated && !inflate_more(slicer, end - slicer->inflated, error)) {
            return false;
        }
        const Chars text = {slicer->xml + slicer->searched, slicer->xml + end};
        slicer->searched = end;
        slicer->cuttable = !has_verbatim_text(text);
        const char *seam = slicer->cuttable ? last_seam(slicer, text) : NULL;
        if (seam) {
            *cut = (size_t)(seam - slicer->xml);
            return true;
        }
    }
    *cut = slicer->size;
    return slicer->inflated == slicer->size || inflate_more(slicer, SIZE_MAX, error);
}

bool slicer_next(Slicer *slicer, XmlInput *slice, GError **error) {
    size_t cut;
    if ((!slicer->xml && !begin(slicer, error)) || !find_cut(slicer, &cut, error)) {
        slicer->finished = true;
        return false;
    }
    slicer->finished = cut == slicer->size;
    if (slicer->finished) {
        g_clear_pointer(&slicer->unpacker, unpacker_free);
    }
    *slice = (XmlInput){.opening = chars_of(slicer->cut ? slicer->opening->str : NULL),
                        .body = {slicer->xml + slicer->cut, slicer->xml + cut},
                        .closing = chars_of(slicer->finished ? NULL : slicer->closing->str),
                        .offset = (uint32_t)slicer->cut};
    slicer->cut = cut;
    return true;
}

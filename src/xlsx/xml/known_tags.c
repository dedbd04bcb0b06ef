/* A tag is kept as the stretches of bytes around its attributes' values. Tags that begin alike
 * share their first stretches, and an element's content hangs from its last, so all make one tree.
 */
#include "xlsx/xml/known_tags.h"

#include "base/system/arena.h"
#include "base/system/limits.h"

enum {
    MOST_ATTRIBUTES = 24,
    MOST_CHOICES = 32,
    MOST_TAG_BYTES = 1 << 12,
    MOST_KEPT_BYTES = 1 << 17,
    MOST_INPUT_BYTES = 1 << 22, /* too few for any of libxml2's limits on lengths */
};

/* What follows a stretch. */
typedef enum Sequel { SEQUEL_VALUE, SEQUEL_CONTENT, SEQUEL_NO_CONTENT, SEQUEL_END } Sequel;

typedef struct Stretch Stretch;

struct Stretch {
    uint64_t head, mask; /* its first eight bytes, and which of them it has */
    size_t length;
    Stretch *other; /* the next choice in this place */
    Stretch *next;  /* the first choice after the value, or in the content */
    Sequel sequel;
    const char *bytes;
    const char *name, *prefix; /* of the attribute or the element */
};

struct KnownTags {
    Arena arena;
    Stretch document;
    Stretch *open[LIMIT_XML_DEPTH + 1]; /* in the parse that is followed; NULL for one not kept */
};

KnownTags *known_tags_new(void) {
    KnownTags *known = g_new0(KnownTags, 1);
    known->open[0] = &known->document;
    return known;
}

void known_tags_free(KnownTags *known) {
    arena_clear(&known->arena);
    g_free(known);
}

static inline Stretch *choose(const Stretch *before, const char *at, const char *end) {
    const size_t left = (size_t)(end - at);
    uint64_t head = 0;
    if (G_LIKELY(left >= sizeof head)) {
        memcpy(&head, at, sizeof head);
    } else {
        for (size_t i = 0; i < left; i++) {
            head |= GUINT64_TO_LE((uint64_t)(uint8_t)at[i] << CHAR_BIT * i);
        }
    }
    for (Stretch *choice = before->next; choice; choice = choice->other) {
        if ((head & choice->mask) == choice->head &&
            (choice->length <= sizeof head ||
             (choice->length <= left && memcmp(at, choice->bytes, choice->length) == 0))) {
            return choice;
        }
    }
    return NULL;
}

static const char *keep(KnownTags *known, const char *name) {
    return name ? arena_string(&known->arena, name, strlen(name)) : NULL;
}

/* Finds or adds the stretch. NULL if there is no room, or `before` is NULL. */
static Stretch *note(KnownTags *known, Stretch *before, Chars bytes, Sequel sequel,
                     const char *name, const char *prefix) {
    Stretch *stretch = before ? choose(before, bytes.begin, bytes.end) : NULL;
    const size_t length = chars_length(bytes);
    if (stretch || !before || known->arena.held > MOST_KEPT_BYTES) {
        return stretch && stretch->length == length && stretch->sequel == sequel ? stretch : NULL;
    }
    Stretch **link = &before->next;
    for (int choices = 1; *link; link = &(*link)->other) {
        if (++choices > MOST_CHOICES) {
            return NULL;
        }
    }
    *link = stretch = ARENA_NEW(&known->arena, Stretch, 1);
    *stretch = (Stretch){.length = length,
                         .sequel = sequel,
                         .bytes = arena_copy(&known->arena, bytes.begin, length),
                         .name = keep(known, name),
                         .prefix = keep(known, prefix)};
    memcpy(&stretch->head, bytes.begin, MIN(length, sizeof stretch->head));
    memset(&stretch->mask, UINT8_MAX, MIN(length, sizeof stretch->mask));
    return stretch;
}

/* Finds the values as they are written. Those of namespaces are no attributes, and stay fixed. */
static bool find_values(Chars tag, Chars *values, int count) {
    int found = 0;
    Chars rest = {tag_name(tag_ending_at(tag.end)).end, tag.end}, name, value;
    while (found <= count && tag_next_attribute(&rest, &name, &value)) {
        const Chars prefix = {name.begin, memchr(name.begin, ':', chars_length(name))};
        if (!chars_are(prefix.end ? prefix : name, "xmlns")) {
            values[found++] = value;
        }
    }
    return found == count;
}

void known_tags_note_start(KnownTags *known, int depth, Chars tag, const char *name,
                           const XmlAttribute *attributes, int count) {
    if (depth == 1 && known->arena.held > MOST_KEPT_BYTES) {
        arena_clear(&known->arena);
        known->document.next = NULL;
    }
    Chars values[MOST_ATTRIBUTES + 1];
    Stretch *last = known->open[depth - 1];
    known->open[depth] = NULL;
    if (!last || count > MOST_ATTRIBUTES || chars_length(tag) > MOST_TAG_BYTES ||
        !find_values(tag, values, count)) {
        return;
    }
    for (int i = 0; i < count; i++) {
        last = note(known, last, (Chars){tag.begin, values[i].begin}, SEQUEL_VALUE,
                    attributes[i].name, attributes[i].prefix);
        tag.begin = values[i].end;
    }
    if (*tag.end == '/') {
        note(known, last, (Chars){tag.begin, tag.end + 2}, SEQUEL_NO_CONTENT, name, NULL);
    } else {
        known->open[depth] =
            note(known, last, (Chars){tag.begin, tag.end + 1}, SEQUEL_CONTENT, name, NULL);
    }
}

void known_tags_note_end(KnownTags *known, int depth, Chars whole) {
    if (chars_length(whole) <= MOST_TAG_BYTES) {
        note(known, known->open[depth], whole, SEQUEL_END, NULL, NULL);
    }
}

typedef struct Replay {
    XmlStream stream;
    const Stretch *open[LIMIT_XML_DEPTH + 1];
    bool ended;
} Replay;

/* For a byte or a vector of them, signed: whether it is more than printable ASCII that stands for
 * itself. */
#define IS_SPECIAL(bytes, quote)                                                                   \
    (((bytes) < ' ') | (((bytes) | ('<' ^ '>')) == '>') | ((bytes) == '&') | ((bytes) == (quote)))

static inline const char *plain_end(const char *at, const char *end, signed char quote) {
    typedef signed char Bytes __attribute__((vector_size(16)));
    for (Bytes bytes; (size_t)(end - at) >= sizeof bytes; at += sizeof bytes) {
        uint64_t halves[2];
        memcpy(&bytes, at, sizeof bytes);
        bytes = IS_SPECIAL(bytes, quote);
        memcpy(halves, &bytes, sizeof bytes);
        if (halves[0]) {
            return at + __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / CHAR_BIT;
        }
        if (halves[1]) {
            return at + sizeof *halves + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / CHAR_BIT;
        }
    }
    while (at < end && !IS_SPECIAL((signed char)*at, quote)) {
        at++;
    }
    return at;
}

/* These three return where they end, or NULL for what has to be parsed. */
static const char *replay_special(XmlStream *stream, Chars rest) {
    char character = '\0';
    const char *end = markup_read_entity(rest, &character);
    if (end) {
        stream->handler.text(stream, (Chars){&character, &character + 1});
        return end;
    }
    end = markup_literal_end(rest);
    if (end != rest.begin) {
        stream->handler.text(stream, (Chars){rest.begin, end});
        return end;
    }
    const bool is_line_end = chars_length(rest) > 1 && memcmp(rest.begin, "\r\n", 2) == 0;
    return is_line_end ? rest.begin + 1 : NULL;
}

static inline const char *replay_text(XmlStream *stream, const char *at, const char *end) {
    const char *stop = plain_end(at, end, '<');
    if (stop == at) {
        return replay_special(stream, (Chars){at, end});
    }
    stream->handler.text(stream, (Chars){at, stop});
    if (stop < end && *stop == '>' && stop[-1] == ']') {
        return NULL; /* text may not hold "]]>" */
    }
    return stop;
}

static inline const char *replay_tag(Replay *replay, const char *at, Chars piece, uint32_t offset) {
    XmlStream *stream = &replay->stream;
    XmlAttribute attributes[MOST_ATTRIBUTES];
    int count = 0;
    const Stretch *stretch = choose(replay->open[stream->depth], at, piece.end);
    for (; stretch && stretch->sequel == SEQUEL_VALUE; stretch = choose(stretch, at, piece.end)) {
        const char *value = at + stretch->length;
        at = plain_end(value, piece.end, (signed char)value[-1]);
        attributes[count++] = (XmlAttribute){stretch->name, stretch->prefix, NULL, {value, at}};
    }
    if (!stretch) {
        return NULL;
    }
    at += stretch->length;
    offset += (uint32_t)(at - piece.begin);
    if (stretch->sequel != SEQUEL_END) {
        replay->open[++stream->depth] = stretch;
        stream->offset = offset - (stretch->sequel == SEQUEL_CONTENT ? 1 : 2);
        stream->handler.start(stream, stretch->name, attributes, count);
    }
    if (stretch->sequel != SEQUEL_CONTENT && !stream->error) {
        stream->offset = offset;
        stream->handler.end(stream);
        replay->ended = --stream->depth == 0;
    }
    return at;
}

static bool replay_piece(Replay *replay, Chars piece, uint32_t offset) {
    XmlStream *stream = &replay->stream;
    for (const char *at = piece.begin; at != piece.end;) {
        if (replay->ended) {
            return false;
        }
        at = *at == '<' || !stream->depth ? replay_tag(replay, at, piece, offset)
                                          : replay_text(stream, at, piece.end);
        if (!at || stream->error) {
            return false;
        }
    }
    return true;
}

bool known_tags_replay(const KnownTags *known, XmlInput input, const XmlHandler *handler,
                       void *data) {
    Replay replay = {.stream = {.data = data, .handler = *handler}, .open = {&known->document}};
    const Chars pieces[] = {input.opening, input.body, input.closing};
    uint32_t offset = input.offset - (uint32_t)chars_length(input.opening);
    bool sound = chars_length(input.body) <= MOST_INPUT_BYTES;
    for (size_t i = 0; sound && i < G_N_ELEMENTS(pieces); i++) {
        sound = replay_piece(&replay, pieces[i], offset);
        offset += (uint32_t)chars_length(pieces[i]);
    }
    g_clear_error(&replay.stream.error);
    return sound && replay.ended;
}

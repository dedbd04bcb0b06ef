#include "xlsx/xml/xml_stream.h"

#include "base/system/limits.h"
#include "base/system/memory.h"
#include "xlsx/xml/known_tags.h"

#include <libxml/parser.h>
#include <pthread.h>
#include <string.h>

enum { POINTERS_PER_ATTRIBUTE = 5, POINTERS_PER_NAMESPACE = 2, DECLARATION_MOST = 200 };

#define TOO_MANY_ATTRIBUTES "an element has more attributes than the limit of %d"

G_STATIC_ASSERT(sizeof(XmlAttribute) == POINTERS_PER_ATTRIBUTE * sizeof(xmlChar *));

typedef struct Parse {
    XmlStream stream;
    XmlInput input, unread;
    xmlParserCtxt *parser;
    KnownTags *known;
    int namespaces[LIMIT_XML_DEPTH + 1]; /* in scope at each depth */
} Parse;

static void note_failure(XmlStream *stream, Failure kind, const char *message) {
    if (!stream->error) {
        fail(&stream->error, kind, "%s", message);
    }
}

void xml_stream_fail(XmlStream *stream, Failure kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    note_failure(stream, kind, message);
}

static size_t bytes_parsed(xmlParserCtxt *parser) {
#if LIBXML_VERSION >= 21500
    unsigned long position = 0;
    xmlCtxtGetInputPosition(parser, 0, NULL, NULL, NULL, &position);
    return position;
#else
    return parser->input->consumed + (size_t)(parser->input->cur - parser->input->base);
#endif
}

/* Sets the stream's offset, and splits the piece of the input that is being parsed there. */
static Chars locate(Parse *parse, Chars *rest) {
    const XmlInput input = parse->input;
    size_t position = bytes_parsed(parse->parser);
    parse->stream.offset = input.offset + (uint32_t)(position - chars_length(input.opening));
    const Chars pieces[] = {input.opening, input.body, input.closing};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); position -= chars_length(pieces[i++])) {
        if (position && position <= chars_length(pieces[i])) {
            *rest = (Chars){pieces[i].begin + position, pieces[i].end};
            return (Chars){pieces[i].begin, rest->begin};
        }
    }
    return *rest = (Chars){0};
}

/* libxml2 reports a start tag before it looks for the tag's end. */
static bool closes_tag(Chars rest) {
    const size_t slash = chars_length(rest) && *rest.begin == '/';
    return chars_length(rest) > slash && rest.begin[slash] == '>';
}

/* After a failure the callbacks do nothing, and the input ends. xmlStopParser would free the text
 * that a running callback still points into. */
static void on_start(void *data, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int namespace_count,
                     const xmlChar **namespaces G_GNUC_UNUSED, int count,
                     int defaulted G_GNUC_UNUSED, const xmlChar **attributes) {
    Parse *parse = data;
    XmlStream *stream = &parse->stream;
    if (stream->error) {
        return;
    }
    if (++stream->depth > LIMIT_XML_DEPTH) {
        xml_stream_fail(stream, FAILURE_LIMIT, "elements are nested past the limit of %d",
                        LIMIT_XML_DEPTH);
        return;
    }
    parse->namespaces[stream->depth] = parse->namespaces[stream->depth - 1] + namespace_count;
    if (MAX(count, parse->namespaces[stream->depth]) > LIMIT_XML_ATTRIBUTES) {
        xml_stream_fail(stream, FAILURE_LIMIT, TOO_MANY_ATTRIBUTES, LIMIT_XML_ATTRIBUTES);
        return;
    }
    Chars rest;
    const Chars parsed = locate(parse, &rest);
    const XmlAttribute *list = (const XmlAttribute *)attributes;
    if (!closes_tag(rest)) {
        parse->known = NULL;
    } else if (parse->known) {
        const Chars tag = stream->depth == 1 ? parsed : tag_ending_at(parsed.end);
        known_tags_note_start(parse->known, stream->depth, tag, (const char *)name, list, count);
    }
    stream->handler.start(stream, (const char *)name, list, count);
}

static void on_end(void *data, const xmlChar *name G_GNUC_UNUSED,
                   const xmlChar *prefix G_GNUC_UNUSED, const xmlChar *uri G_GNUC_UNUSED) {
    Parse *parse = data;
    XmlStream *stream = &parse->stream;
    if (stream->error) {
        return;
    }
    Chars rest;
    const Chars parsed = locate(parse, &rest);
    if (parse->known && parsed.end) {
        known_tags_note_end(parse->known, stream->depth, tag_ending_at(parsed.end));
    }
    stream->handler.end(stream);
    stream->depth--;
}

static void on_text(void *data, const xmlChar *text, int length) {
    XmlStream *stream = &((Parse *)data)->stream;
    if (!stream->error) {
        stream->handler.text(stream, (Chars){(const char *)text, (const char *)text + length});
    }
}

static void on_doctype(void *data, const xmlChar *name G_GNUC_UNUSED,
                       const xmlChar *public_id G_GNUC_UNUSED,
                       const xmlChar *system_id G_GNUC_UNUSED) {
    Parse *parse = data;
    note_failure(&parse->stream, FAILURE_CONTENT, "it has a DOCTYPE, which workbooks may not have");
    xmlStopParser(parse->parser);
}

#if LIBXML_VERSION >= 21200
static void on_error(void *data, const xmlError *fault) {
#else
static void on_error(void *data, xmlError *fault) {
#endif
    Parse *parse = data;
    XmlStream *stream = &parse->stream;
    if (fault->level == XML_ERR_FATAL && !stream->error) {
        g_autofree char *cause = g_utf8_make_valid(fault->message ? fault->message : "", -1);
        cause[strcspn(cause, "\n")] = '\0';
        locate(parse, &(Chars){0});
        fail(&stream->error, FAILURE_CONTENT, "the XML is malformed near byte %u: %s",
             stream->offset, cause);
    }
}

/* Before 2.12, libxml2 takes quadratic time over a tag's attributes, so they are counted while it
 * reads. Its table of them is at most a little over twice what it needs. */
static bool has_too_many_attributes(const xmlParserCtxt *parser G_GNUC_UNUSED) {
#if LIBXML_VERSION >= 21200
    return false;
#else
    return parser && (parser->maxatts > 3 * POINTERS_PER_ATTRIBUTE * LIMIT_XML_ATTRIBUTES ||
                      parser->nsNr > POINTERS_PER_NAMESPACE * LIMIT_XML_ATTRIBUTES);
#endif
}

static int on_read(void *data, char *out, int wanted) {
    Parse *parse = data;
    XmlStream *stream = &parse->stream;
    if (has_too_many_attributes(parse->parser)) {
        xml_stream_fail(stream, FAILURE_LIMIT, TOO_MANY_ATTRIBUTES, LIMIT_XML_ATTRIBUTES);
    }
    Chars *const sources[] = {&parse->unread.opening, &parse->unread.body, &parse->unread.closing};
    size_t given = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && !stream->error; i++) {
        const size_t count = MIN(chars_length(*sources[i]), (size_t)wanted - given);
        if (count) {
            memcpy(out + given, sources[i]->begin, count);
            sources[i]->begin += count;
            given += count;
        }
    }
    return (int)given;
}

/* libxml2 guesses an encoding from the first four bytes, and prints if it can't use it. */
static bool starts_as_utf8(Chars text) {
    const size_t telling = MIN(chars_length(text), 4);
    return telling && !memchr(text.begin, '\0', telling) &&
           (*text.begin == '<' || *text.begin == '\xEF' || g_ascii_isspace(*text.begin));
}

bool xml_stream_parse(XmlInput input, const XmlHandler *handler, void *data, KnownTags *known,
                      GError **error) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, xmlInitParser);
    if (!starts_as_utf8(input.opening.begin ? input.opening : input.body)) {
        return fail(error, FAILURE_CONTENT, "it is not XML");
    }
    xmlSAXHandler callbacks = {.initialized = XML_SAX2_MAGIC,
                               .startElementNs = on_start,
                               .endElementNs = on_end,
                               .characters = on_text,
                               .ignorableWhitespace = on_text,
                               .cdataBlock = on_text,
                               .internalSubset = on_doctype,
                               .serror = on_error};
    Parse parse = {.stream = {.data = data, .handler = *handler},
                   .input = input,
                   .unread = input,
                   .known = known};
    parse.parser =
        xmlCreateIOParserCtxt(&callbacks, &parse, on_read, NULL, &parse, XML_CHAR_ENCODING_NONE);
    if (!parse.parser) {
        return fail(error, FAILURE_MEMORY, "there isn't enough memory to read it");
    }
    /* Without a DOCTYPE there are only XML's own five entities to replace. */
    xmlCtxtUseOptions(parse.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_IGNORE_ENC);
    if (xmlParseDocument(parse.parser) != 0) {
        note_failure(&parse.stream, FAILURE_CONTENT, "the XML is malformed");
    }
    xmlFreeParserCtxt(parse.parser);
    if (parse.stream.error) {
        g_propagate_error(error, parse.stream.error);
        return false;
    }
    return true;
}

Chars xml_find_attribute(const XmlAttribute *attributes, int count, const char *name) {
    for (int i = 0; i < count; i++) {
        if (!attributes[i].prefix && strcmp(attributes[i].name, name) == 0) {
            return attributes[i].value;
        }
    }
    return (Chars){0};
}

/* NULL for UTF-8; the caller frees it. */
static char *foreign_encoding(Chars start) {
    const size_t length = MIN(chars_length(start), DECLARATION_MOST);
    if (length < 2) {
        return NULL;
    }
    const char first = start.begin[0], second = start.begin[1];
    if (first == '\xFF' || first == '\xFE' || !first || !second) {
        return g_strdup(first == '\xFE' || !first ? "UTF-16BE" : "UTF-16LE");
    }
    g_autofree char *head = g_strndup(start.begin, length);
    head[strcspn(head, ">")] = '\0';
    const char *name = g_str_has_prefix(head, "<?xml") ? strstr(head, "encoding") : NULL;
    if (!name) {
        return NULL;
    }
    name += strlen("encoding");
    name += strspn(name, " \t\r\n=\"'");
    /* Some writers declare UTF-16 over bytes that are not. */
    return g_ascii_strncasecmp(name, "UTF", 3) == 0 ? NULL : g_strndup(name, strcspn(name, "\"'/"));
}

bool xml_needs_recoding(Chars start) {
    g_autofree char *encoding = foreign_encoding(start);
    return encoding != NULL;
}

bool xml_make_utf8(char **xml, size_t *size, GError **error) {
    g_autofree char *encoding = foreign_encoding((Chars){*xml, *xml + *size});
    if (!encoding) {
        return true;
    }
    /* A byte takes up to three in UTF-8, in a buffer that grows by doubling and is then copied. */
    if (!memory_check(*size * 7, "changing its encoding", error)) {
        return false;
    }
    size_t length = 0;
    g_autofree char *text =
        *encoding ? g_convert(*xml, (gssize)*size, "UTF-8", encoding, NULL, &length, NULL) : NULL;
    if (!text || length > INT32_MAX) {
        return fail(error, FAILURE_CONTENT, "it can't be read in the encoding that it declares");
    }
    const char *body = g_str_has_prefix(text, "\xEF\xBB\xBF") ? g_utf8_next_char(text) : text;
    if (g_str_has_prefix(body, "<?xml") && strstr(body, "?>")) {
        body = strstr(body, "?>") + 2;
    }
    g_free(*xml);
    *xml = g_strconcat(XML_DECLARATION, body, NULL);
    *size = strlen(*xml);
    return true;
}

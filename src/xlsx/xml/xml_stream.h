/* libxml2's SAX2 parser, set up for files from strangers, with byte offsets. */
#ifndef CELLSOLVE_XLSX_XML_XML_STREAM_H
#define CELLSOLVE_XLSX_XML_XML_STREAM_H

#include "base/system/failure.h"
#include "xlsx/xml/markup.h"

typedef struct XmlStream XmlStream;
typedef struct KnownTags KnownTags;

/* Laid out as libxml2 passes it. */
typedef struct XmlAttribute {
    const char *name, *prefix, *uri;
    Chars value;
} XmlAttribute;

/* Names come without their prefix, and the root has depth 1. */
typedef struct XmlHandler {
    void (*start)(XmlStream *stream, const char *name, const XmlAttribute *attributes, int count);
    void (*end)(XmlStream *stream);
    void (*text)(XmlStream *stream, Chars text);
} XmlHandler;

/* A stretch of a part in UTF-8, between the tags that make it a document of its own, if any. */
typedef struct XmlInput {
    Chars opening, body, closing;
    uint32_t offset; /* of the body in its part */
} XmlInput;

struct XmlStream {
    void *data;
    int depth;
    /* In `start`, where the tag's closing ">" or "/>" is; in `end`, just past the element. */
    uint32_t offset;
    GError *error; /* a handler may set it, as xml_stream_fail does */
    XmlHandler handler;
};

/* Adds the tags that it meets to `known`, unless that is NULL. */
bool xml_stream_parse(XmlInput input, const XmlHandler *handler, void *data, KnownTags *known,
                      GError **error);
/* Ends the parse with a failure. */
void xml_stream_fail(XmlStream *stream, Failure kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Begins at NULL if there is no attribute with this name and no prefix. */
Chars xml_find_attribute(const XmlAttribute *attributes, int count, const char *name);

/* Whether a part that begins so has to go through xml_make_utf8. */
bool xml_needs_recoding(Chars start);
/* Replaces a part in another encoding by its UTF-8 form, with a closing NUL. */
bool xml_make_utf8(char **xml, size_t *size, GError **error);

#endif

/* The tags that libxml2 has accepted, each in its place in a document. A sheet repeats a dozen of
 * them a million times with other values, so each is parsed once, as a filled formula is. */
#ifndef CELLSOLVE_XLSX_XML_KNOWN_TAGS_H
#define CELLSOLVE_XLSX_XML_KNOWN_TAGS_H

#include "xlsx/xml/xml_stream.h"

/* One thread uses a set at a time. */
KnownTags *known_tags_new(void);
void known_tags_free(KnownTags *known);

/* These follow a parse. `tag` is as markup.h has it, but a root's begins where its document does;
 * `whole` is an end tag with its ">". */
void known_tags_note_start(KnownTags *known, int depth, Chars tag, const char *name,
                           const XmlAttribute *attributes, int count);
void known_tags_note_end(KnownTags *known, int depth, Chars whole);

/* If the input is only known tags and plain text, calls the handler as xml_stream_parse would,
 * though text may come in other portions. If not, or if the handler fails, returns false part of
 * the way through: the caller then starts again with xml_stream_parse, which finds any fault. */
bool known_tags_replay(const KnownTags *known, XmlInput input, const XmlHandler *handler,
                       void *data);

#endif

/* Inflates a sheet, or the shared strings, in slices that can be parsed apart from each other. */
#ifndef CELLSOLVE_XLSX_READ_SLICER_H
#define CELLSOLVE_XLSX_READ_SLICER_H

#include "xlsx/xml/xml_stream.h"
#include "xlsx/zip/unpack.h"

typedef struct Slicer {
    const Part *part;
    const char *container, *item; /* slices are cut between two items */
    char *xml;                    /* the whole part, as far as it is inflated */
    size_t size, inflated, searched, cut;
    Unpacker *unpacker;
    /* What surrounds the middle slices, and the items' name with its prefix. */
    GString *opening, *closing, *item_name;
    bool cuttable, finished;
} Slicer;

Slicer slicer_start(const Part *part, const char *container, const char *item);
/* The next slice, which lasts as long as the slicer. Call it until `finished` is set. */
bool slicer_next(Slicer *slicer, XmlInput *slice, GError **error);
/* Frees `xml` too, unless the caller has taken it. */
void slicer_clear(Slicer *slicer);

#endif

#include "xlsx/read/row_batch.h"

#include "base/system/limits.h"
#include "base/text/number_text.h"
#include "xlsx/xml/known_tags.h"
#include "xlsx/zip/growth.h"

#include <string.h>

/* What an open element is. One that isn't known hides all that is in it. */
typedef enum Scope {
    SCOPE_UNKNOWN,
    SCOPE_OUTSIDE,
    SCOPE_ROOT,
    SCOPE_COLUMNS,
    SCOPE_MERGES,
    SCOPE_FILTER,
    SCOPE_DATA,
    SCOPE_ROW,
    SCOPE_CELL,
    SCOPE_FORMULA,
    SCOPE_VALUE,
    SCOPE_SHARED_STRING,
    SCOPE_INLINE_STRING,
    SCOPE_RUN,
    SCOPE_RUN_TEXT,
} Scope;

enum {
    FIRST_CELL_ROOM = 256,
    /* Before unescaping, a character takes at most seven bytes. */
    MOST_TEXT_BYTES = 7 * LIMIT_TEXT_LENGTH,
};

typedef struct RowParser {
    RowBatch *batch;
    int32_t sheet;
    Scope scopes[LIMIT_XML_DEPTH + 1];
    ParsedRow row;
    ParsedCell *cell;
    size_t text_start; /* of the text that is being gathered */
    Area filter;
} RowParser;

typedef struct Attributes {
    const XmlAttribute *list;
    int count;
} Attributes;

static Chars attribute(Attributes attributes, const char *name) {
    return xml_find_attribute(attributes.list, attributes.count, name);
}

/* A sheet that can't be sliced comes as one batch, so even these lists can be long. */
static void append(XmlStream *stream, GArray *list, const void *item) {
    if (!stream->error && array_check_growth(list, 1, "the cells", &stream->error)) {
        g_array_append_vals(list, item, 1);
    }
}

static bool is_letter(const char *name, char letter) {
    return name[0] == letter && !name[1];
}

static bool read_area(const RowParser *parser, Attributes attributes, const char *name,
                      Area *area) {
    area->sheet = parser->sheet;
    return chars_area(attribute(attributes, name), area);
}

static void fail_on(XmlStream *stream, const char *complaint, Chars value) {
    enum { MOST_SHOWN = 40 };
    g_autofree char *shown = g_utf8_make_valid(value.begin ? value.begin : "",
                                               (gssize)MIN(chars_length(value), MOST_SHOWN));
    xml_stream_fail(stream, FAILURE_CONTENT, "\"%s\" %s", shown, complaint);
}

static uint16_t read_style(Chars value) {
    const int32_t style = chars_index(value);
    return style > 0 && style < LIMIT_STYLES ? (uint16_t)style : 0;
}

static Scope start_row(XmlStream *stream, RowParser *parser, Attributes attributes) {
    const Chars number = attribute(attributes, "r");
    const int32_t row = chars_index(number);
    if (number.begin && (row < 1 || row > LIMIT_ROWS)) {
        fail_on(stream, "is not the number of a row", number);
    }
    parser->row =
        (ParsedRow){.place = {.row = number.begin ? row - 1 : -1, .tag_end = stream->offset},
                    .hidden = chars_true(attribute(attributes, "hidden"))};
    parser->row.place.cells_end = parser->row.place.tag_end + 1;
    return SCOPE_ROW;
}

static StoredType read_type(XmlStream *stream, Chars value) {
    static const struct {
        const char *name;
        StoredType type;
    } types[] = {{"s", STORED_SHARED_TEXT},  {"str", STORED_TEXT},  {"n", STORED_NUMBER},
                 {"inlineStr", STORED_TEXT}, {"b", STORED_BOOLEAN}, {"e", STORED_ERROR},
                 {"d", STORED_DATE},         {"", STORED_NUMBER}};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (chars_are(value, types[i].name)) {
            return types[i].type;
        }
    }
    fail_on(stream, "is not a type of cell", value);
    return STORED_NUMBER;
}

static void read_address(XmlStream *stream, ParsedCell *cell, Chars value) {
    Address at = {0};
    const size_t length = chars_length(value);
    if (!length || address_parse(value.begin, length, &at) != length) {
        fail_on(stream, "is not the address of a cell", value);
    }
    cell->row = at.row;
    cell->column = at.column;
}

static void read_cell_attribute(XmlStream *stream, ParsedCell *cell, const XmlAttribute *given) {
    if (is_letter(given->name, 'r')) {
        read_address(stream, cell, given->value);
    } else if (is_letter(given->name, 's')) {
        cell->style = read_style(given->value);
    } else if (is_letter(given->name, 't')) {
        cell->type = read_type(stream, given->value);
        cell->place.flags |= PLACE_TYPED;
    } else if (strcmp(given->name, "cm") == 0) {
        cell->cell_mark = chars_index(given->value);
    } else if (strcmp(given->name, "vm") == 0) {
        cell->value_mark = chars_index(given->value);
        cell->place.flags |= PLACE_TYPED;
    }
}

static Scope start_cell(XmlStream *stream, RowParser *parser, Attributes attributes) {
    RowBatch *batch = parser->batch;
    if (++parser->row.place.cell_count > LIMIT_COLUMNS) {
        xml_stream_fail(stream, FAILURE_LIMIT, "a row has more than %d cells", LIMIT_COLUMNS);
        return SCOPE_UNKNOWN;
    }
    if (batch->cell_count == batch->cell_room) {
        if (!memory_check(2 * batch->cell_room * sizeof(ParsedCell), "the cells", &stream->error)) {
            return SCOPE_UNKNOWN;
        }
        batch->cell_room = MAX(2 * batch->cell_room, FIRST_CELL_ROOM);
        batch->cells = g_renew(ParsedCell, batch->cells, batch->cell_room);
    }
    const uint32_t tag_end = stream->offset;
    parser->cell = &batch->cells[batch->cell_count++];
    *parser->cell = (ParsedCell){.place = {.tag_end = tag_end, .content_end = tag_end + 1},
                                 .row = -1,
                                 .column = -1,
                                 .block = -1};
    for (int i = 0; i < attributes.count; i++) {
        if (!attributes.list[i].prefix) {
            read_cell_attribute(stream, parser->cell, &attributes.list[i]);
        }
    }
    return SCOPE_CELL;
}

/* A table that has lost an input cell gets none. */
static void read_table_inputs(const RowParser *parser, Attributes attributes, Block *block) {
    const bool both = chars_true(attribute(attributes, "dt2D"));
    const Address none = {parser->sheet, -1, 0};
    block->row_input = block->column_input = none;
    Area first, second;
    if (!read_area(parser, attributes, "r1", &first) || chars_true(attribute(attributes, "del1")) ||
        (both && (!read_area(parser, attributes, "r2", &second) ||
                  chars_true(attribute(attributes, "del2"))))) {
        return;
    }
    const bool by_row = both || chars_true(attribute(attributes, "dtr"));
    block->row_input = by_row ? area_corner(first) : none;
    block->column_input = both ? area_corner(second) : by_row ? none : area_corner(first);
}

static void start_block(XmlStream *stream, RowParser *parser, Attributes attributes,
                        BlockKind kind) {
    Block block = {.kind = kind};
    if (!read_area(parser, attributes, "ref", &block.area)) {
        if (attribute(attributes, "ref").begin) {
            fail_on(stream, "is not the range of a formula", attribute(attributes, "ref"));
        }
        block.area.bottom = -1; /* stands for the cell itself */
    }
    if (kind == BLOCK_DATA_TABLE) {
        read_table_inputs(parser, attributes, &block);
    }
    parser->cell->block = (int32_t)parser->batch->blocks->len;
    append(stream, parser->batch->blocks, &block);
}

static Scope start_formula(XmlStream *stream, RowParser *parser, Attributes attributes) {
    ParsedCell *cell = parser->cell;
    cell->place.flags |= PLACE_FORMULA;
    cell->place.formula_tag_end = stream->offset;
    if (!attributes.count) {
        return SCOPE_FORMULA;
    }
    const Chars type = attribute(attributes, "t");
    if (chars_are(type, "shared")) {
        cell->place.flags |= PLACE_SHARED;
        cell->shared = chars_index(attribute(attributes, "si"));
    } else if (chars_are(type, "array")) {
        cell->place.flags |= PLACE_ARRAY;
        start_block(stream, parser, attributes, BLOCK_ARRAY);
    } else if (chars_are(type, "dataTable")) {
        start_block(stream, parser, attributes, BLOCK_DATA_TABLE);
    }
    return SCOPE_FORMULA;
}

static Scope start_in_cell(XmlStream *stream, RowParser *parser, const char *name,
                           Attributes attributes) {
    parser->text_start = parser->batch->text->len;
    if (is_letter(name, 'v')) {
        return SCOPE_VALUE;
    }
    if (is_letter(name, 'f')) {
        return start_formula(stream, parser, attributes);
    }
    return strcmp(name, "is") == 0 ? SCOPE_INLINE_STRING : SCOPE_UNKNOWN;
}

static Scope start_in_root(XmlStream *stream, RowParser *parser, const char *name,
                           Attributes attributes) {
    if (strcmp(name, "si") == 0) {
        parser->text_start = parser->batch->text->len;
        return SCOPE_SHARED_STRING;
    }
    if (strcmp(name, "sheetData") == 0) {
        if (parser->batch->landmarks.data_end) {
            xml_stream_fail(stream, FAILURE_CONTENT, "it has two lists of rows");
        }
        parser->batch->landmarks.data_tag_end = stream->offset;
        return SCOPE_DATA;
    }
    if (strcmp(name, "dimension") == 0 && !parser->batch->landmarks.data_end) {
        parser->batch->landmarks.dimension_tag_end = stream->offset;
    }
    if (strcmp(name, "sheetFormatPr") == 0) {
        parser->batch->landmarks.format_tag_end = stream->offset;
    }
    if (strcmp(name, "autoFilter") == 0 && read_area(parser, attributes, "ref", &parser->filter)) {
        return SCOPE_FILTER;
    }
    return strcmp(name, "cols") == 0         ? SCOPE_COLUMNS
           : strcmp(name, "mergeCells") == 0 ? SCOPE_MERGES
                                             : SCOPE_UNKNOWN;
}

static void read_list_entry(XmlStream *stream, RowParser *parser, Scope list, const char *name,
                            Attributes attributes) {
    Area area;
    if (list == SCOPE_MERGES && read_area(parser, attributes, "ref", &area)) {
        append(stream, parser->batch->merges, &area);
    } else if (list == SCOPE_FILTER && strcmp(name, "filterColumn") == 0) {
        append(stream, parser->batch->filters, &parser->filter);
    } else if (list == SCOPE_COLUMNS) {
        const ColumnStyle columns = {chars_index(attribute(attributes, "min")) - 1,
                                     chars_index(attribute(attributes, "max")) - 1,
                                     read_style(attribute(attributes, "style")), stream->offset};
        append(stream, parser->batch->column_styles, &columns);
    }
}

static Scope start_element(XmlStream *stream, RowParser *parser, Scope outer, const char *name,
                           Attributes attributes) {
    switch (outer) {
    case SCOPE_CELL:
        return start_in_cell(stream, parser, name, attributes);
    case SCOPE_ROW:
        return is_letter(name, 'c') ? start_cell(stream, parser, attributes) : SCOPE_UNKNOWN;
    case SCOPE_DATA:
        return strcmp(name, "row") == 0 ? start_row(stream, parser, attributes) : SCOPE_UNKNOWN;
    case SCOPE_SHARED_STRING:
    case SCOPE_INLINE_STRING:
    case SCOPE_RUN:
        /* This leaves out <rPh>, the reading that Japanese text carries. */
        return is_letter(name, 't')   ? SCOPE_RUN_TEXT
               : is_letter(name, 'r') ? SCOPE_RUN
                                      : SCOPE_UNKNOWN;
    case SCOPE_OUTSIDE:
        return SCOPE_ROOT;
    case SCOPE_ROOT:
        return start_in_root(stream, parser, name, attributes);
    default:
        read_list_entry(stream, parser, outer, name, attributes);
        return SCOPE_UNKNOWN;
    }
}

static void on_start(XmlStream *stream, const char *name, const XmlAttribute *list, int count) {
    RowParser *parser = stream->data;
    parser->scopes[stream->depth] = start_element(stream, parser, parser->scopes[stream->depth - 1],
                                                  name, (Attributes){list, count});
}

static void on_text(XmlStream *stream, Chars text) {
    const RowParser *parser = stream->data;
    const Scope scope = parser->scopes[stream->depth];
    if (scope != SCOPE_FORMULA && scope != SCOPE_VALUE && scope != SCOPE_RUN_TEXT) {
        return;
    }
    if (!growth_check(parser->batch->text->len, chars_length(text), "the texts", &stream->error)) {
        return;
    }
    chars_append(parser->batch->text, text);
    if (parser->batch->text->len - parser->text_start > MOST_TEXT_BYTES) {
        xml_stream_fail(stream, FAILURE_LIMIT,
                        "the text near byte %u is longer than the limit of %d characters",
                        stream->offset, LIMIT_TEXT_LENGTH);
    }
}

static Excerpt finish_text(const RowParser *parser) {
    GString *text = parser->batch->text;
    const size_t length = text->len - parser->text_start;
    return (Excerpt){(uint32_t)parser->text_start,
                     length ? (uint32_t)markup_unescape(text->str + parser->text_start, length)
                            : 0};
}

static void end_value(const RowParser *parser) {
    ParsedCell *cell = parser->cell;
    cell->value = finish_text(parser);
    cell->has_value = cell->value.length || cell->type == STORED_TEXT;
    cell->is_number = false;
    if (cell->type == STORED_NUMBER && cell->has_value) {
        const Chars digits = chars_trim(row_batch_text(parser->batch, cell->value));
        const size_t length = chars_length(digits);
        cell->has_value = length > 0;
        cell->is_number = length && number_parse(digits.begin, length, &cell->number) == length;
    }
}

static void end_in_cell(const RowParser *parser, Scope scope, uint32_t offset) {
    ParsedCell *cell = parser->cell;
    cell->place.content_end = offset;
    if (scope == SCOPE_FORMULA) {
        cell->formula = finish_text(parser);
        cell->place.formula_end = offset;
        return;
    }
    if (scope == SCOPE_INLINE_STRING) {
        cell->type = STORED_TEXT;
    }
    /* Some writers put an empty <v> beside an inline string. */
    if (!cell->value.length) {
        end_value(parser);
    }
}

static void on_end(XmlStream *stream) {
    RowParser *parser = stream->data;
    const Scope scope = parser->scopes[stream->depth];
    if (scope == SCOPE_FORMULA || scope == SCOPE_VALUE || scope == SCOPE_INLINE_STRING) {
        end_in_cell(parser, scope, stream->offset);
    } else if (scope == SCOPE_CELL) {
        parser->row.place.cells_end = stream->offset;
    } else if (scope == SCOPE_ROW) {
        append(stream, parser->batch->rows, &parser->row);
    } else if (scope == SCOPE_SHARED_STRING) {
        const Excerpt text = finish_text(parser);
        append(stream, parser->batch->strings, &text);
    } else if (scope == SCOPE_DATA) {
        parser->batch->landmarks.data_end = stream->offset;
    }
}

RowBatch row_batch_new(void) {
    return (RowBatch){.known = known_tags_new(),
                      .text = g_string_new(NULL),
                      .strings = g_array_new(false, false, sizeof(Excerpt)),
                      .rows = g_array_new(false, false, sizeof(ParsedRow)),
                      .blocks = g_array_new(false, false, sizeof(Block)),
                      .merges = g_array_new(false, false, sizeof(Area)),
                      .filters = g_array_new(false, false, sizeof(Area)),
                      .column_styles = g_array_new(false, false, sizeof(ColumnStyle))};
}

static void for_each_list(const RowBatch *batch, void (*action)(GArray *list)) {
    GArray *const lists[] = {batch->strings, batch->rows,    batch->blocks,
                             batch->merges,  batch->filters, batch->column_styles};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        action(lists[i]);
    }
}

void row_batch_clear(RowBatch *batch) {
    known_tags_free(batch->known);
    g_free(batch->cells);
    g_string_free(batch->text, true);
    for_each_list(batch, g_array_unref);
}

static void empty_list(GArray *list) {
    g_array_set_size(list, 0);
}

static RowParser *start_parser(RowParser *parser, RowBatch *batch, int32_t sheet) {
    batch->cell_count = 0;
    batch->landmarks = (Landmarks){0};
    g_string_truncate(batch->text, 0);
    for_each_list(batch, empty_list);
    *parser = (RowParser){.batch = batch, .sheet = sheet, .scopes = {SCOPE_OUTSIDE}};
    return parser;
}

bool row_batch_parse(RowBatch *batch, XmlInput slice, int32_t sheet, GError **error) {
    static const XmlHandler handler = {on_start, on_end, on_text};
    RowParser parser;
    return known_tags_replay(batch->known, slice, &handler, start_parser(&parser, batch, sheet)) ||
           xml_stream_parse(slice, &handler, start_parser(&parser, batch, sheet), batch->known,
                            error);
}

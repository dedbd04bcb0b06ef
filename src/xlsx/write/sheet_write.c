#include "xlsx/write/sheet_write.h"

#include "base/system/limits.h"
#include "xlsx/parts/table_users.h"
#include "xlsx/read/entry_rules.h"

enum {
    BYTES_PER_PIECE = 1 << 19,
    BYTES_PER_VALUE = 16, /* these two are rough */
    BYTES_PER_ADDITION = 48,
    CELLS_AT_ONCE = 16,
    BYTES_AHEAD = 1 << 10, /* the XML has left the cache since it was read */
};

/* A place between two rows, as indexes into the XML's rows and cells and the additions. */
typedef struct Cut {
    guint row, cell, addition;
} Cut;

typedef struct Writer {
    Packer *packer;
    GString *out; /* the packer's text */
    const SheetJob *job;
    const char *copied; /* how far the XML has been copied or passed over */
    Cut next;
    Chars prefix;   /* of the sheet's elements */
    GString *fresh; /* where new elements go to get the prefix; `out` itself if there is none */
    Area fetched;
    Cell cells[CELLS_AT_ONCE]; /* of that area */
} Writer;

static const Addition *addition_at(const SheetJob *job, guint index) {
    const GArray *additions = job->changes.additions;
    return index < additions->len ? &g_array_index(additions, Addition, index) : NULL;
}

static const RowPlace *row_at(const SheetJob *job, guint index) {
    return index < job->xml->rows->len ? &g_array_index(job->xml->rows, RowPlace, index) : NULL;
}

/* The XML's row after the cut, or NULL if a new row comes first or there is none. */
static const RowPlace *old_row_after(const SheetJob *job, Cut cut) {
    const RowPlace *row = row_at(job, cut.row);
    const Addition *addition = addition_at(job, cut.addition);
    return row && (!addition || row->row <= addition->row) ? row : NULL;
}

static bool adds_to_row(const SheetJob *job, Cut cut, int32_t row) {
    const Addition *addition = addition_at(job, cut.addition);
    return addition && addition->row == row;
}

static Cut skip_row(const SheetJob *job, Cut cut) {
    const RowPlace *old = old_row_after(job, cut);
    const int32_t row = old ? old->row : addition_at(job, cut.addition)->row;
    while (adds_to_row(job, cut, row)) {
        cut.addition++;
    }
    cut.row += old != NULL;
    cut.cell += old ? old->cell_count : 0;
    return cut;
}

static size_t cut_weight(Cut cut) {
    return (size_t)cut.row + cut.cell + cut.addition;
}

/* About how many bytes are written before the cut. */
static size_t cut_position(const SheetJob *job, Cut cut) {
    const RowPlace *row = row_at(job, cut.row);
    return (row ? row->tag_end : job->xml->size) + (size_t)cut.cell * BYTES_PER_VALUE +
           (size_t)cut.addition * BYTES_PER_ADDITION;
}

static const char *xml_at(const Writer *writer, uint32_t offset) {
    return writer->job->xml->xml + offset;
}

/* The cells of a row are fetched several at a time, but not past the column `last`. */
static inline const Cell *cell_at(Writer *writer, Address at, int32_t last) {
    if (!area_holds(writer->fetched, at)) {
        writer->fetched = area_of_cell(at);
        writer->fetched.right = CLAMP(last, at.column, at.column + CELLS_AT_ONCE - 1);
        book_row_cells(writer->job->format->book, &writer->fetched, writer->cells);
    }
    return &writer->cells[at.column - writer->fetched.left];
}

static inline void copy_to(Writer *writer, const char *position) {
    const size_t length = (size_t)(position - writer->copied);
    if (length < PACKER_STEP) {
        bytes_append(writer->out, writer->copied, length);
    } else {
        packer_add(writer->packer, writer->copied, length);
    }
    writer->copied = position;
}

static void copy_tag_without(Writer *writer, Chars tag, const char *const *attributes) {
    copy_to(writer, tag.begin);
    tag_append_without(writer->out, tag, attributes);
    writer->copied = tag.end;
}

static void flush_fresh(const Writer *writer) {
    if (writer->fresh != writer->out) {
        markup_append_prefixed(writer->out, chars_of(writer->fresh->str), writer->prefix);
        g_string_truncate(writer->fresh, 0);
    }
}

/* The file's number for a style that was added since loading, or -1. */
static int32_t added_style(const SheetJob *job, Cell cell) {
    const guint index = (guint)(cell.style - job->styles->first);
    return index < job->styles->numbers->len ? g_array_index(job->styles->numbers, int32_t, index)
                                             : -1;
}

/* A cell that is typed into takes the style of its row or column. */
static int32_t style_of_addition(const SheetJob *job, Cell cell, int32_t column,
                                 int32_t row_style) {
    if (added_style(job, cell) >= 0) {
        return added_style(job, cell);
    }
    if (cell.style && cell.style < job->styles->first) {
        return cell.style;
    }
    return inherited_style(job->xml, row_style, column);
}

static void write_addition(Writer *writer, int32_t row_style) {
    const SheetJob *job = writer->job;
    const Addition *addition = addition_at(job, writer->next.addition++);
    const Address at = {job->sheet, addition->row, addition->column};
    const Addition *following = addition_at(job, writer->next.addition + CELLS_AT_ONCE / 2);
    const Cell cell =
        *cell_at(writer, at, following && following->row == at.row ? LIMIT_COLUMNS : at.column);
    const int32_t style = style_of_addition(job, cell, at.column, row_style);
    GString *out = writer->fresh;
    char address[ADDRESS_TEXT_SIZE];
    APPEND_LITERAL(out, "<c r=\"");
    bytes_append(out, address, address_format(at, address));
    APPEND_LITERAL(out, "\"");
    if (style > 0) {
        cell_write_index(out, "s", style);
    }
    cell_write_type(out, job->format, cell);
    cell_write_mark(out, job->format, cell, at);
    APPEND_LITERAL(out, ">");
    if (addition->share >= 0) {
        cell_write_shared(out, job->format, cell, at,
                          g_array_index(job->changes.shares, Area, addition->share),
                          addition->share);
    } else {
        cell_write_formula(out, job->format, cell, at);
    }
    cell_write_value(out, job->format, cell);
    APPEND_LITERAL(out, "</c>");
    flush_fresh(writer);
    packer_drain(writer->packer);
}

/* The area that an array formula has come to fill, if the file gives another; else NULL. */
static const Area *resized_area(const SheetJob *job, const CellPlace *place, Address at) {
    const Block *block = place->flags & PLACE_ARRAY ? book_block(job->format->book, at) : NULL;
    Area stored = {.sheet = at.sheet};
    if (!block || block->kind != BLOCK_SPILL || !address_equal(area_corner(block->area), at) ||
        (chars_area(tag_attribute(place_formula_tag(job->xml, place), "ref"), &stored) &&
         memcmp(&stored, &block->area, sizeof stored) == 0)) {
        return NULL;
    }
    return &block->area;
}

static bool is_orphan(const SheetJob *job, const CellPlace *place) {
    return (place->flags & PLACE_SHARED) && g_hash_table_size(job->changes.orphans) &&
           g_hash_table_contains(job->changes.orphans, place_shared_key(job->xml, place));
}

static void copy_formula(const Writer *writer, const CellPlace *place, const Area *resized) {
    const Chars tag = place_formula_tag(writer->job->xml, place);
    if (resized) {
        tag_append_without(writer->out, tag, (const char *const[]){"ref", NULL});
        cell_write_area(writer->out, "ref", *resized);
    }
    chars_append(writer->out,
                 (Chars){resized ? tag.end : tag.begin, xml_at(writer, place->formula_end)});
}

/* As where a table has grown or shrunk, or a date was set. */
static bool is_restyled(const SheetJob *job, Cell cell, Chars tag) {
    const int32_t stored = MAX(chars_index(tag_attribute(tag, "s")), 0);
    return cell.style != stored &&
           (added_style(job, cell) >= 0 || MAX(cell.style, stored) < job->styles->first);
}

static void rewrite_tag(Writer *writer, const CellPlace *place, Cell cell, Address at,
                        bool same_formula) {
    static const char *const about_formula[] = {"cm", "t", "vm", NULL};
    const char *tag_end = xml_at(writer, place->tag_end);
    if (same_formula && !(place->flags & PLACE_TYPED)) {
        copy_to(writer, tag_end);
    } else if (!same_formula && is_restyled(writer->job, cell, tag_ending_at(tag_end))) {
        copy_tag_without(writer, tag_ending_at(tag_end),
                         (const char *const[]){"s", "cm", "t", "vm", NULL});
        const int32_t added = added_style(writer->job, cell);
        cell_write_index(writer->out, "s", added >= 0 ? added : cell.style);
    } else {
        copy_tag_without(writer, tag_ending_at(tag_end), about_formula + same_formula);
    }
    cell_write_type(writer->out, writer->job->format, cell);
    if (!same_formula) {
        cell_write_mark(writer->out, writer->job->format, cell, at);
    }
    APPEND_LITERAL(writer->out, ">");
}

static void update_cell(Writer *writer, const CellPlace *place, Address at, int32_t last) {
    const SheetJob *job = writer->job;
    const Cell cell = *cell_at(writer, at, last);
    const Area *resized = resized_area(job, place, at);
    const bool orphan = is_orphan(job, place);
    if (!cell_differs(cell) && !resized && !orphan) {
        return;
    }
    const bool same_formula = cell_keeps_formula(cell);
    rewrite_tag(writer, place, cell, at, same_formula);
    if (!same_formula) {
        cell_write_formula(writer->fresh, job->format, cell, at);
    } else if (orphan) {
        cell_write_unshared(writer->fresh, job->format, cell, at);
    } else if (place->flags & PLACE_FORMULA) {
        copy_formula(writer, place, resized);
    }
    cell_write_value(writer->fresh, job->format, cell);
    flush_fresh(writer);
    const char *tag_end = xml_at(writer, place->tag_end);
    if (*tag_end == '/') {
        tag_append_closing(writer->out, tag_ending_at(tag_end));
    }
    writer->copied = *tag_end == '/' ? tag_end + 2 : xml_at(writer, place->content_end);
}

/* Writes the row's opening tag, whose hint of its columns will no longer hold. Returns its style.
 */
static int32_t open_growing_row(Writer *writer, Chars tag, bool shown) {
    copy_tag_without(writer, tag, (const char *const[]){"spans", shown ? "hidden" : NULL, NULL});
    APPEND_LITERAL(writer->out, ">");
    writer->copied += *tag.end == '/' ? 2 : 1;
    return row_tag_style(tag);
}

static void write_old_row(Writer *writer, const RowPlace *row) {
    const SheetJob *job = writer->job;
    const bool shown = tables_show_row(job->xml, job->format->book, row);
    const bool grows = shown || adds_to_row(job, writer->next, row->row);
    const Chars tag = grows ? tag_ending_at(xml_at(writer, row->tag_end)) : (Chars){0};
    const int32_t style = grows ? open_growing_row(writer, tag, shown) : -1;
    for (guint i = 0; i < row->cell_count; i++) {
        const CellPlace *place = &g_array_index(job->xml->cells, CellPlace, writer->next.cell++);
        __builtin_prefetch(job->xml->xml +
                           MIN((size_t)place->tag_end + BYTES_AHEAD, job->xml->size));
        while (grows && adds_to_row(job, writer->next, row->row) &&
               addition_at(job, writer->next.addition)->column < place->column) {
            copy_to(writer, tag_ending_at(xml_at(writer, place->tag_end)).begin);
            write_addition(writer, style);
        }
        update_cell(writer, place, (Address){job->sheet, row->row, place->column},
                    place[row->cell_count - 1 - i].column);
        packer_drain(writer->packer);
    }
    while (adds_to_row(job, writer->next, row->row)) {
        copy_to(writer, MAX(writer->copied, xml_at(writer, row->cells_end)));
        write_addition(writer, style);
    }
    if (grows && *tag.end == '/') {
        tag_append_closing(writer->out, tag);
    }
    writer->next.row++;
}

static Chars data_tag(const Writer *writer) {
    return tag_ending_at(xml_at(writer, writer->job->xml->landmarks.data_tag_end));
}

/* Where a row of the XML begins, or else where the rows end. */
static const char *row_position(const Writer *writer, guint index) {
    const RowPlace *row = row_at(writer->job, index);
    const char *data_end = xml_at(writer, writer->job->xml->landmarks.data_end);
    if (row) {
        return tag_ending_at(xml_at(writer, row->tag_end)).begin;
    }
    return *data_tag(writer).end == '/' ? data_end : tag_ending_at(data_end).begin;
}

static void write_new_row(Writer *writer) {
    const int32_t row = addition_at(writer->job, writer->next.addition)->row;
    copy_to(writer, row_position(writer, writer->next.row));
    APPEND_LITERAL(writer->fresh, "<row");
    cell_write_index(writer->fresh, "r", row + 1);
    APPEND_LITERAL(writer->fresh, ">");
    while (adds_to_row(writer->job, writer->next, row)) {
        write_addition(writer, -1);
    }
    APPEND_LITERAL(writer->fresh, "</row>");
    flush_fresh(writer);
}

static void widen_dimension(Writer *writer) {
    const SheetJob *job = writer->job;
    const Chars tag = tag_ending_at(xml_at(writer, job->xml->landmarks.dimension_tag_end));
    Area area = {.sheet = job->sheet};
    chars_area(tag_attribute(tag, "ref"), &area);
    const Addition *addition;
    for (guint i = 0; (addition = addition_at(job, i)); i++) {
        area =
            area_span(area, area_of_cell((Address){job->sheet, addition->row, addition->column}));
    }
    copy_tag_without(writer, tag, (const char *const[]){"ref", NULL});
    cell_write_area(writer->out, "ref", area);
}

static void write_head(Writer *writer) {
    const SheetJob *job = writer->job;
    if (job->adopter) {
        copy_to(writer, strchr(strstr(job->xml->xml, SPREADSHEET_NAMESPACE), '>'));
        source_adapt_namespace(job->adopter, writer->out);
    }
    if (job->changes.additions->len && job->xml->landmarks.dimension_tag_end) {
        widen_dimension(writer);
    }
    if (job->columns) {
        copy_to(writer, job->old_columns.begin);
        g_string_append(writer->out, job->columns);
        writer->copied = job->old_columns.end;
    }
    const Chars tag = data_tag(writer);
    copy_to(writer, tag.end);
    APPEND_LITERAL(writer->out, ">");
    writer->copied += *tag.end == '/' ? 2 : 1;
}

static void write_tail(Writer *writer) {
    if (*data_tag(writer).end == '/') {
        tag_append_closing(writer->out, data_tag(writer));
    }
    const SheetJob *job = writer->job;
    copy_to(writer, job->xml->xml + (job->tail ? job->xml->landmarks.data_end : job->xml->size));
    g_string_append(writer->out, job->tail ? job->tail : "");
}

static void write_piece(Packer *packer, guint piece, const void *data) {
    const SheetJob *job = data;
    const GArray *cuts = job->cuts;
    const Cut end = g_array_index(cuts, Cut, piece + 1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Writer writer = {.packer = packer,
                     .out = packer->text,
                     .job = job,
                     .next = g_array_index(cuts, Cut, piece),
                     .fetched.bottom = -1};
    writer.prefix = tag_prefix(data_tag(&writer));
    writer.fresh = chars_length(writer.prefix) ? scratch : writer.out;
    writer.copied = piece ? row_position(&writer, writer.next.row) : job->xml->xml;
    if (!piece) {
        write_head(&writer);
    }
    while (cut_weight(writer.next) < cut_weight(end)) {
        const RowPlace *row = old_row_after(job, writer.next);
        if (row) {
            write_old_row(&writer, row);
        } else {
            write_new_row(&writer);
        }
        packer_drain(packer);
    }
    copy_to(&writer, row_position(&writer, end.row));
    if (piece + 2 == cuts->len) {
        write_tail(&writer);
    }
}

ArchivePart sheet_plan(SheetJob *job) {
    job->cuts = g_array_new(false, false, sizeof(Cut));
    Cut cut = {0};
    g_array_append_val(job->cuts, cut);
    for (size_t start = cut_position(job, cut);
         row_at(job, cut.row) || addition_at(job, cut.addition);) {
        if (cut_position(job, cut) >= start + BYTES_PER_PIECE) {
            start = cut_position(job, cut);
            g_array_append_val(job->cuts, cut);
        }
        cut = skip_row(job, cut);
    }
    g_array_append_val(job->cuts, cut);
    return (ArchivePart){.size = cut_position(job, cut),
                         .pieces = job->cuts->len - 1,
                         .write = write_piece,
                         .data = job};
}

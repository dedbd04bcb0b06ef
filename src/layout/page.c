#include "layout/page.h"

/* The row of a sheet's first table header, and of the blocks beside that table. */
enum { FIRST_BLOCK_ROW = 3 };

static Area take_row(Page *page, int32_t columns) {
    page->right = MAX(page->right, page->left + columns);
    page->row++;
    return (Area){page->sheet, page->row - 1, page->left, page->row - 1, page->left + columns - 1};
}

Area page_prose(Page *page, Item item) {
    const Area area = layout_place(page->layout, take_row(page, page->span), item);
    if (item.label) {
        layout_put_text(page->layout, area, 0, item.label);
    }
    return area;
}

static Page open_spanning(Layout *layout, const char *name, int32_t span, const char *title,
                          const char *note) {
    Page page = {.layout = layout, .sheet = layout_add_sheet(layout, name), .span = span};
    page_prose(&page, (Item){.label = title, .role = ROLE_TITLE});
    if (note) {
        page_prose(&page, (Item){.label = note, .role = ROLE_NOTE});
        page.row = FIRST_BLOCK_ROW;
    }
    return page;
}

Page page_open(Layout *layout, const char *name, const char *title, const char *note) {
    return open_spanning(layout, name, 1, title, note);
}

Page page_open_front(Layout *layout, int32_t span, const char *title, const char *note) {
    return open_spanning(layout, "Result", span, title, note);
}

void page_beside(Page *page) {
    page->left = page->right + 1;
    layout_break_page(page->layout, page->sheet, page->left);
    page->row = FIRST_BLOCK_ROW;
}

void page_heading(Page *page, const char *title, const char *note) {
    page->row += page->row > FIRST_BLOCK_ROW;
    page_prose(page, (Item){.label = title, .role = ROLE_HEADING});
    page_prose(page, (Item){.label = note, .role = ROLE_NOTE});
}

void page_banner(Page *page, const char *formula) {
    const Area area = page_prose(page, (Item){.formula = formula, .role = ROLE_BANNER});
    const Area first = area_of_cell(area_corner(area));
    layout_emphasise(page->layout, first, EMPHASIS_WARNING, "LEFT({self},2)=\"NO\"");
    layout_emphasise(page->layout, first, EMPHASIS_FAILURE, "IFERROR(LEFT({self},2)<>\"OK\",TRUE)");
}

Area page_pair(Page *page, Item item) {
    const Area row = take_row(page, 2);
    layout_label(page->layout, part_columns(row, 0, 1), ROLE_LABEL, item.label);
    if (item.remark) {
        const size_t room = (size_t)MAX(page->span - 2, 1);
        layout_label(page->layout, part_columns(row, 2, room), ROLE_REMARK, item.remark);
    }
    return layout_place(page->layout, part_columns(row, 1, 1), item);
}

Area page_input(Page *page, Item item, double number) {
    item.role = ROLE_INPUT;
    item.digits = DIGITS_PLAIN;
    const Area cell = page_pair(page, item);
    layout_put(page->layout, cell, 0, value_number(number));
    return cell;
}

Area page_headers(const Page *page) {
    Area header = page->body;
    header.top = header.bottom = page->header_row;
    return header;
}

static Area place_body(Page *page, size_t count, Item item) {
    page->body = part_columns(page->body, (size_t)area_columns(page->body), count);
    page->right = MAX(page->right, page->body.right + 1);
    return area_is_empty(page->body) ? page->body : layout_place(page->layout, page->body, item);
}

Area page_table(Page *page, Item labels, size_t rows, size_t edge_rows) {
    const int32_t top = page->row + 1 + (int32_t)edge_rows;
    if (page->row == FIRST_BLOCK_ROW && page->left == 0 && rows > 1) {
        layout_freeze(page->layout, page->sheet, top, 1);
    }
    page->header_row = page->row;
    page->body = (Area){page->sheet, top, page->left, top + (int32_t)rows - 1, page->left - 1};
    page->row = page->body.bottom + 1;
    labels.role = ROLE_LABEL;
    labels.digits = DIGITS_PLAIN;
    place_body(page, 1, labels);
    layout_label(page->layout, page_headers(page), ROLE_CORNER, labels.label);
    return page->body;
}

static void number_cells(Page *page, Area area, const char *prefix) {
    const size_t count = (size_t)MAX(area_rows(area), area_columns(area));
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_printf(text, "%s%zu", prefix, i + 1);
        layout_put_text(page->layout, area, i, text->str);
    }
}

void page_numbered_table(Page *page, const char *prefix, size_t rows, size_t edge_rows) {
    number_cells(page, page_table(page, (Item){0}, rows, edge_rows), prefix);
}

Area page_column(Page *page, Item item) {
    place_body(page, 1, item);
    const Role header = item.role == ROLE_LABEL ? ROLE_CORNER : ROLE_HEADER;
    layout_label(page->layout, page_headers(page), header, item.label);
    return page->body;
}

Area page_columns(Page *page, Item headers, size_t count, Item item) {
    place_body(page, count, item);
    headers.role = ROLE_HEADER;
    layout_place(page->layout, page_headers(page), headers);
    return page->body;
}

void page_numbered_columns(Page *page, const char *prefix, size_t count, Item item) {
    page_columns(page, (Item){0}, count, item);
    number_cells(page, page_headers(page), prefix);
}

Area page_edge(Page *page, size_t index, Item item) {
    const Area edge = part_rows(page_headers(page), 1 + index, 1);
    if (item.label) {
        const Area label = area_of_cell((Address){page->sheet, edge.top, page->left});
        layout_label(page->layout, label, ROLE_LABEL, item.label);
    }
    return layout_place(page->layout, edge, item);
}

void page_checks(Page *page, const Check *checks, size_t count) {
    Layout *layout = page->layout;
    page_heading(page, "Checks", "Each holds while what is found is no more than what is allowed.");
    const Area labels = page_table(page, (Item){.label = "Check"}, count, 0);
    const Area found = page_column(page, (Item){.label = "Found", .symbol = "found"});
    const Area allowed = page_column(page, (Item){.label = "Allowed", .symbol = "allowed"});
    page_column(page, (Item){"Holds?", "verdicts", "IF({found[r]}<={allowed[r]},\"OK\",\"FAILS\")",
                             .role = ROLE_CHECK});
    for (size_t i = 0; i < count; i++) {
        const Digits digits = checks[i].digits;
        layout_put_text(layout, labels, i, checks[i].label);
        layout_place(layout, part_rows(found, i, 1),
                     (Item){.formula = checks[i].found, .digits = digits});
        layout_place(layout, part_rows(allowed, i, 1),
                     (Item){.formula = checks[i].allowed, .digits = digits});
    }
    page_pair(page,
              (Item){"Checks that fail", "failures", "ROWS({verdicts})-COUNTIF({verdicts},\"OK\")",
                     ROLE_ANSWER, .digits = DIGITS_PLAIN});
}

void page_array_inputs(Page *page, const char *symbol, const char *inputs) {
    page_heading(page, "Following edits",
                 "Cells that read an array formula add 0 × this, or LibreOffice would miss edits.");
    page_pair(page, (Item){"Numbers read", symbol, layout_printf(page->layout, "COUNT(%s)", inputs),
                           .digits = DIGITS_PLAIN});
}

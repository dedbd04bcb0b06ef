#include "layout/autofit.h"

#include "base/text/text_table.h"

#include <math.h>

/* Widths are in digits of the default font, and heights in points. */
enum {
    GUTTER_WIDTH = 3,
    LEAST_WIDTH = 8,
    LEAST_NUMBER_WIDTH = 11,
    SCIENTIFIC_WIDTH = 12,
    PLAIN_WIDTH = 12, /* Excel's General format shows no more */
    WIDEST_HEADER = 20,
    WIDEST_TEXT = 40,
    PADDING = 2,
    ROOM_TO_GROW = 2, /* for numbers that an edit makes larger */
    EMPTY_ROW = 2,    /* under a sheet's title and note */
    FONT_SIZE = 11,
    ROW_HEIGHT = 15,
    WRAPPED_LINE_HEIGHT = 17, /* Japanese fonts are taller */
    TALLEST_ROW = 409,
    USUAL_DECIMALS = 4,
    FEWEST_DECIMALS = 2,
    FINE_DECIMALS = 4,
    LARGE_DIGITS = 7,
    FORMAT_SIZE = 48,
};

static const double SMALLEST_FIXED = 1e-4;
static const double LARGEST_FIXED = 1e10;
static const double LARGEST_BRIEF = 1e6; /* above this, six decimals don't fit a column */
static const double LINE_SPACING = 1.36;
static const double BOLD_WIDENING = 1.06;
static const double WRAPPING_WASTE = 1.15;
static const double PROSE_NARROWING = 0.89; /* letters are narrower than digits on average */

typedef struct Autofit {
    Book *book;
    Appearance *appearance;
    double *widths;  /* for each column; 0 while it is empty */
    double *heights; /* for each row */
    int32_t spare;   /* the column after the last */
} Autofit;

typedef struct NumberFormat {
    char code[FORMAT_SIZE]; /* empty for General */
    double width;
} NumberFormat;

static double styled_width(size_t letters, const Style *style) {
    const double size = style->font_size > 0 ? style->font_size / FONT_SIZE : 1;
    return (double)letters * size * (style->bold ? BOLD_WIDENING : 1);
}

static size_t text_width(Value value) {
    return value.kind == VALUE_TEXT ? display_width(value.text->bytes) : 0;
}

Contents autofit_measure(const Book *book, Area area) {
    Contents contents = {INFINITY, -INFINITY, .whole = true};
    for (int32_t column = area.left; column <= area.right; column++) {
        for (int32_t row = area.top; row <= area.bottom; row++) {
            const Value value = book_value(book, (Address){area.sheet, row, column});
            if (value.kind == VALUE_NUMBER) {
                contents.has_number = true;
                contents.low = MIN(contents.low, value.number);
                contents.high = MAX(contents.high, value.number);
                contents.largest = MAX(contents.largest, fabs(value.number));
                contents.whole = contents.whole && value.number == trunc(value.number);
            } else {
                const size_t width = text_width(value);
                contents.text_width = MAX(contents.text_width, width);
            }
        }
    }
    return contents;
}

/* The digits before the point; 0 or less for a number below 1. */
static int whole_digits(double size) {
    return size > 0 ? (int)floor(log10(size)) + 1 : 1;
}

static NumberFormat fixed_format(double largest, int extra_decimals) {
    if (largest >= LARGEST_FIXED || (largest > 0 && largest < SMALLEST_FIXED)) {
        return (NumberFormat){"0.0000E+00;-0.0000E+00;0", SCIENTIFIC_WIDTH};
    }
    const int digits = whole_digits(largest);
    const int usual = digits <= 0 ? USUAL_DECIMALS - digits
                                  : (digits < LARGE_DIGITS ? USUAL_DECIMALS : FEWEST_DECIMALS);
    const int decimals = usual + extra_decimals;
    const int commas = MAX(digits - 1, 0) / 3;
    NumberFormat format = {.width = MAX(digits, 1) + commas + 1 + decimals + ROOM_TO_GROW};
    g_snprintf(format.code, sizeof format.code, "#,##0.%0*d;-#,##0.%0*d;0", decimals, 0, decimals,
               0);
    return format;
}

static NumberFormat plain_format(Contents contents) {
    const int width = contents.whole ? whole_digits(contents.largest) + ROOM_TO_GROW : PLAIN_WIDTH;
    return (NumberFormat){.width = MIN(width, PLAIN_WIDTH)};
}

static bool is_long_fraction(double size) {
    const double thousandths = 1000 * size;
    return thousandths > 1 && size < LARGEST_BRIEF &&
           number_compare(thousandths, round(thousandths)) != 0;
}

static NumberFormat choose_format(Digits digits, Contents contents) {
    switch (digits) {
    case DIGITS_PLAIN:
        return plain_format(contents);
    case DIGITS_BRIEF:
        return is_long_fraction(contents.largest) ? (NumberFormat){"0.0#####", PLAIN_WIDTH}
                                                  : plain_format(contents);
    case DIGITS_TINY:
        return (NumberFormat){"0.0E+00;-0.0E+00;0", LEAST_WIDTH};
    case DIGITS_PROBABILITY:
        return (NumberFormat){"[<0.0001]0.0E+00;0.0000", LEAST_WIDTH};
    case DIGITS_DATE:
        return (NumberFormat){"yyyy-mm-dd", PLAIN_WIDTH};
    case DIGITS_SHARED:
        return contents.whole ? plain_format(contents) : fixed_format(contents.largest, 0);
    default:
        return fixed_format(contents.largest, digits == DIGITS_FINE ? FINE_DECIMALS : 0);
    }
}

static void set_style(const Autofit *autofit, Area area, const Style *style) {
    const uint16_t number = appearance_style(autofit->appearance, style);
    for (int32_t column = area.left; column <= area.right; column++) {
        for (int32_t row = area.top; row <= area.bottom; row++) {
            book_set_style(autofit->book, (Address){area.sheet, row, column}, number);
        }
    }
}

static double widest_text(Role role) {
    return role == ROLE_HEADER ? WIDEST_HEADER : WIDEST_TEXT;
}

static void fit_alike(const Autofit *autofit, const Region *region, Area area) {
    Style style = theme_style(region->role);
    const Contents contents = autofit_measure(autofit->book, area);
    const double text = styled_width(contents.text_width, &style);
    const NumberFormat format = choose_format(region->digits, contents);
    double width = MAX(LEAST_WIDTH, MIN(text, widest_text(region->role)) + PADDING);
    if (contents.has_number || region->role <= ROLE_ANSWER) {
        const double least = region->digits == DIGITS_FITTED ? LEAST_NUMBER_WIDTH : LEAST_WIDTH;
        width = MAX(width, MAX(least, format.width * (style.bold ? BOLD_WIDENING : 1) + 1));
        style.number_format = format.code[0] ? format.code : NULL;
    }
    style.wrap = text > widest_text(region->role);
    set_style(autofit, area, &style);
    for (int32_t column = area.left; column <= area.right; column++) {
        autofit->widths[column] = MAX(autofit->widths[column], ceil(width));
    }
}

static void fit_columns(const Autofit *autofit, const Region *region) {
    Area part = region->area;
    if (region->digits == DIGITS_SHARED) {
        fit_alike(autofit, region, part);
        return;
    }
    const bool by_cell =
        region->digits == DIGITS_EACH ||
        (region->digits == DIGITS_BRIEF && !autofit_measure(autofit->book, part).whole);
    const int32_t rows = by_cell ? 1 : area_rows(part);
    for (; part.left <= region->area.right; part.left++) {
        part.right = part.left;
        for (part.top = region->area.top; part.top <= region->area.bottom; part.top += rows) {
            part.bottom = part.top + rows - 1;
            fit_alike(autofit, region, part);
        }
    }
}

static double line_count(double width, double room) {
    return width <= room ? 1 : ceil(width * WRAPPING_WASTE / room);
}

static void raise_row(const Autofit *autofit, int32_t row, double height) {
    autofit->heights[row] = MIN(MAX(autofit->heights[row], ceil(height)), TALLEST_ROW);
}

static void fit_wrapped_rows(const Autofit *autofit, const Region *region) {
    const Area area = region->area;
    const Style style = theme_style(region->role);
    for (int32_t column = area.left; column <= area.right; column++) {
        if (autofit->widths[column] < widest_text(region->role)) {
            continue;
        }
        for (int32_t row = area.top; row <= area.bottom; row++) {
            const Value value = book_value(autofit->book, (Address){area.sheet, row, column});
            const double lines =
                line_count(styled_width(text_width(value), &style), autofit->widths[column]);
            raise_row(autofit, row, lines > 1 ? lines * WRAPPED_LINE_HEIGHT : 0);
        }
    }
}

static double width_of(const Autofit *autofit, int32_t first, int32_t last) {
    double total = 0;
    for (int32_t column = first; column <= last; column++) {
        total += autofit->widths[column];
    }
    return total;
}

/* Prose that runs on past the last filled column is cut off in print, so a space goes beyond it. */
static void make_room(const Autofit *autofit, Area prose, double width) {
    const double missing =
        ceil(width + PADDING - width_of(autofit, prose.left, autofit->spare - 1));
    if (missing > 0) {
        autofit->widths[autofit->spare] = MAX(autofit->widths[autofit->spare], missing);
        book_set_value(autofit->book, (Address){prose.sheet, EMPTY_ROW, autofit->spare},
                       value_text(book_text(autofit->book, " ", 1)));
    }
}

static void fit_prose(const Autofit *autofit, const Region *region) {
    enum { BOX_PADDING = 9 };
    const Area area = region->area;
    Style style = theme_style(region->role);
    const double width =
        PROSE_NARROWING *
        styled_width(text_width(book_value(autofit->book, area_corner(area))), &style);
    double lines = 1;
    if (area_is_cell(area)) {
        make_room(autofit, area, width);
    } else {
        lines = line_count(width, width_of(autofit, area.left, area.right) - style.indent);
        style.wrap = true;
        appearance_merge(autofit->appearance, area);
    }
    set_style(autofit, area, &style);
    const double size = style.font_size > 0 ? style.font_size : FONT_SIZE;
    raise_row(autofit, area.top, lines * size * LINE_SPACING + (style.fill ? BOX_PADDING : 0));
}

/* Widens the empty columns under merged prose, and narrows the others to gutters. */
static void fill_widths(const Autofit *autofit, const GArray *regions, int32_t columns) {
    enum { PROSE_COLUMN_WIDTH = 13 };
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        if (region->role >= ROLE_TITLE && !area_is_cell(region->area)) {
            for (int32_t column = region->area.left; column <= region->area.right; column++) {
                autofit->widths[column] = MAX(autofit->widths[column], PROSE_COLUMN_WIDTH);
            }
        }
    }
    for (int32_t column = 0; column < columns; column++) {
        autofit->widths[column] = MAX(autofit->widths[column], GUTTER_WIDTH);
    }
}

static void apply_sizes(const Autofit *autofit, Area extent) {
    for (int32_t column = 0; column <= extent.right; column++) {
        appearance_set_widths(autofit->appearance, extent.sheet, column, column,
                              autofit->widths[column]);
    }
    for (int32_t row = 0; row <= extent.bottom; row++) {
        if (autofit->heights[row] > ROW_HEIGHT) {
            appearance_set_height(autofit->appearance, extent.sheet, row, autofit->heights[row]);
        }
    }
}

double autofit_sheet(Document *document, int32_t sheet, const GArray *regions) {
    Area extent = {.sheet = sheet};
    for (guint i = 0; i < regions->len; i++) {
        extent = area_span(extent, g_array_index(regions, Region, i).area);
    }
    extent.right++;
    g_autofree double *widths = g_new0(double, (size_t)area_columns(extent));
    g_autofree double *heights = g_new0(double, (size_t)area_rows(extent));
    const Autofit autofit = {document_book(document), document_appearance(document), widths,
                             heights, extent.right};
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        if (region->role < ROLE_TITLE) {
            fit_columns(&autofit, region);
        }
    }
    fill_widths(&autofit, regions, area_columns(extent));
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        if (region->role < ROLE_TITLE) {
            fit_wrapped_rows(&autofit, region);
        } else {
            fit_prose(&autofit, region);
        }
    }
    apply_sizes(&autofit, extent);
    return width_of(&autofit, 0, extent.right);
}

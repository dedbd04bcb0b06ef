/* How the sheets that we add look. In every structure here zero means Excel's default, and all
 * that is passed in is copied. In an opened file this applies only to added sheets, and these
 * take no highlights, validations or charts. */
#ifndef CELLSOLVE_XLSX_APPEARANCE_APPEARANCE_H
#define CELLSOLVE_XLSX_APPEARANCE_APPEARANCE_H

#include "base/value/address.h"

typedef struct Appearance Appearance;

/* 0xRRGGBB, or 0 for "automatic". */
typedef uint32_t Colour;

typedef enum Alignment { ALIGN_GENERAL, ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;

typedef struct Style {
    const char *number_format; /* such as "0.000" */
    double font_size;          /* 11 points unless given */
    Colour colour, fill, border_colour;
    Alignment alignment;
    uint8_t indent;
    bool bold, wrap;
    bool ruled;  /* a thin line along the bottom */
    bool middle; /* centred from top to bottom */
    /* In an opened file, it is that style of the file's with `number_format`, on any sheet. */
    bool extends_file;
    uint16_t file_style;
} Style;

/* The number to give book_set_style; the same for equal styles. */
uint16_t appearance_style(Appearance *appearance, const Style *style);

typedef struct SheetLook {
    int32_t frozen_rows, frozen_columns;
    bool hide_gridlines;
    Colour tab_colour;
    /* Printing, on A4. */
    bool landscape;
    uint16_t pages_wide, pages_tall;   /* shrink to fit so many; 0 for as many as it takes */
    int32_t title_rows, title_columns; /* the first so many are repeated on each page */
    const char *footer;                /* in Excel's codes, such as "&L&A&RPage &P of &N" */
} SheetLook;

void appearance_set_sheet(Appearance *appearance, int32_t sheet, const SheetLook *settings);
/* Only these areas of their one sheet are printed, each from a new page. */
void appearance_set_print_area(Appearance *appearance, const Area *areas, size_t count);
/* In digits of the default font: a column is 7 * width + 5 pixels wide, and 64 by default. */
void appearance_set_widths(Appearance *appearance, int32_t sheet, int32_t first, int32_t last,
                           double width);
/* In points: a row is height * 4 / 3 pixels high, and 20 by default. */
void appearance_set_height(Appearance *appearance, int32_t sheet, int32_t row, double height);
/* For a border or fill to show all round, give every cell of the area the style. */
void appearance_merge(Appearance *appearance, Area area);

/* A conditional format: the style's colours and bold apply where the formula is true. It is
 * written without "=", for the area's first cell. Earlier highlights win. */
void appearance_highlight(Appearance *appearance, Area area, const char *formula,
                          const Style *style);

typedef struct ColourScale {
    Colour lowest, highest;
} ColourScale;

/* A conditional format that fills each cell by where its number lies among the area's. */
void appearance_colour_scale(Appearance *appearance, Area area, ColourScale scale);

typedef enum ValidationKind { VALIDATE_NUMBER } ValidationKind;

typedef struct Validation {
    ValidationKind kind;
    double low, high;    /* the numbers allowed; either may be infinite */
    const char *refusal; /* shown for a wrong entry; at most 255 characters */
} Validation;

void appearance_validate(Appearance *appearance, Area area, const Validation *validation);

/* A bar chart is a column chart on its side: x runs downwards, and y to the right. */
typedef enum ChartKind { CHART_SCATTER, CHART_COLUMN, CHART_BAR } ChartKind;
typedef enum Stroke { STROKE_NONE, STROKE_SOLID, STROKE_DASHED } Stroke;
typedef enum Legend { LEGEND_BOTTOM, LEGEND_NONE } Legend;

typedef enum Marker {
    MARKER_NONE,
    MARKER_CIRCLE,
    MARKER_DIAMOND,
    MARKER_TRIANGLE,
    MARKER_SQUARE,
    MARKER_CROSS
} Marker;

/* Points whose cell holds #N/A are not drawn. */
typedef struct Series {
    const char *name;         /* plain text, or NULL */
    const Address *name_cell; /* if given, the name follows this cell instead */
    Area x, y;                /* each one row or column; x holds the labels of columns or bars */
    Colour colour;
    Stroke stroke;       /* of the line through the points */
    double stroke_width; /* points */
    Marker marker;
    uint8_t marker_size; /* points, from 2 to 72 */
    bool hollow;         /* the marker is only an outline */
    bool unlisted;       /* left out of the legend */
} Series;

typedef struct Axis {
    const char *title;
    const char *number_format;
    double low, high; /* automatic unless low < high */
    double step;
    bool logarithmic, gridlines;
} Axis;

/* The axes always lie along the left and bottom edges. */
typedef struct Chart {
    ChartKind kind;
    Address at;            /* the cell under its top left corner */
    int32_t width, height; /* pixels */
    const char *title;
    const char *description; /* for screen readers */
    Axis x, y;
    Legend legend;
    const Series *series;
    size_t series_count;
    /* Of columns and bars. */
    double base;     /* the value that they grow from */
    bool touching;   /* as in a histogram */
    bool overlapped; /* the series share one place for each label, the last in front */
} Chart;

void appearance_add_chart(Appearance *appearance, const Chart *chart);

#endif

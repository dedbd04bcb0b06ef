/* The look that all our workbooks share. */
#ifndef CELLSOLVE_LAYOUT_THEME_H
#define CELLSOLVE_LAYOUT_THEME_H

#include "xlsx/appearance/appearance.h"

/* Blue and orange stay apart for colour-blind readers. */
enum {
    COLOUR_INK = 0x1F3552,
    COLOUR_BLUE = 0x2A6FBB,
    COLOUR_ORANGE = 0xE0701A,
    COLOUR_GREEN = 0x1E9673,
    COLOUR_PURPLE = 0x9256B3,
    COLOUR_RED = 0xC62828,
    COLOUR_GREY = 0x7A8594,
    COLOUR_HALO = 0xA3B1C2,
    COLOUR_COLD = 0xFFFFFF, /* the ends of a heat map */
    COLOUR_HOT = 0x6FA8E6,
};

/* What a cell is for. */
typedef enum Role {
    ROLE_FORMULA,
    ROLE_INPUT,    /* for the reader to change */
    ROLE_VARIABLE, /* for Solver to change */
    ROLE_ANSWER,
    ROLE_CHECK,
    ROLE_EDGE, /* along the side of a table */
    ROLE_LABEL,
    ROLE_HEADER,
    ROLE_CORNER, /* the header over labels */
    /* Prose, which doesn't set the width of its column. */
    ROLE_TITLE,
    ROLE_HEADING,
    ROLE_TEXT,
    ROLE_NOTE,
    ROLE_REMARK, /* a note beside a value */
    ROLE_HEADLINE,
    ROLE_BANNER, /* the overall check */
} Role;

/* How numbers are shown. */
typedef enum Digits {
    DIGITS_FITTED, /* to suit the largest in each column */
    DIGITS_SHARED, /* to suit the largest in the whole area */
    DIGITS_FINE,   /* as DIGITS_FITTED, with more decimals */
    DIGITS_EACH,   /* to suit each cell */
    DIGITS_PLAIN,  /* as they would be typed */
    DIGITS_BRIEF,  /* likewise, but each long fraction is cut to six decimals */
    DIGITS_TINY,   /* rounding errors and the like */
    DIGITS_PROBABILITY,
    DIGITS_DATE,
} Digits;

/* Styles that a condition turns on. */
typedef enum Emphasis {
    EMPHASIS_SHADE,
    EMPHASIS_WARNING,
    EMPHASIS_FAILURE,
    EMPHASIS_CHOSEN
} Emphasis;

Style theme_style(Role role);
const Style *theme_emphasis(Emphasis emphasis);

#endif

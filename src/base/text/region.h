/* The regional settings of Windows and Excel that change what a formula gives. */
#ifndef CELLSOLVE_BASE_TEXT_REGION_H
#define CELLSOLVE_BASE_TEXT_REGION_H

#include "base/system/failure.h"
#include "base/text/conventions.h"

#include <stddef.h>

/* Where several fit a workbook, the first is named. */
typedef enum RegionId {
    REGION_US,
    REGION_BRITAIN,
    REGION_GERMANY,
    REGION_FRANCE,
    REGION_SPAIN,
    REGION_ITALY,
    REGION_BRAZIL,
    REGION_NETHERLANDS,
    REGION_RUSSIA,
    REGION_JAPAN,
    REGION_CHINA,
    REGION_KOREA,
    /* Each of these has the language of one above. */
    REGION_SWITZERLAND,
    REGION_MEXICO,
    REGION_PORTUGAL,
    REGION_TAIWAN,
    REGION_COUNT,
} RegionId;

typedef enum DateOrder { ORDER_MONTH_FIRST, ORDER_DAY_FIRST, ORDER_YEAR_FIRST } DateOrder;

/* It differs between versions of Windows. */
typedef enum GroupSpace { SPACE_NO_BREAK, SPACE_NARROW, SPACE_PLAIN, SPACE_COUNT } GroupSpace;

typedef struct RegionSettings {
    const char *tag;   /* such as "de-DE" */
    const char *marks; /* the decimal mark, then the thousands mark */
    /* What a format code has for y, m, d, h and s, in small letters. */
    const char *date_letters;
    const char *general;  /* and for General */
    const char *words[2]; /* for FALSE and TRUE */
    const char *currency;
    const char *amounts[2]; /* positive and negative, with n for the digits and $ for the sign */
    const char *code_page;
    DateOrder order;
    bool dotted_dates;  /* 31.12.2023 is a date */
    bool whole_amounts; /* DOLLAR shows no decimal places unless it is asked to */
} RegionSettings;

/* The ways in which a result can depend on the region. */
typedef enum RegionAspect {
    ASPECT_NUMBERS = 1 << 0,    /* numbers or dates were read, or numbers written */
    ASPECT_DATE_ORDER = 1 << 1, /* a date was read whose day and month could change places */
    ASPECT_FORMAT = 1 << 2,
    ASPECT_STRAY_LETTERS =
        1 << 3,            /* a format code is malformed, or has idle letters such as "JJJJ" */
    ASPECT_NAMES = 1 << 4, /* of months, days or eras */
    ASPECT_WORDS = 1 << 5, /* for TRUE and FALSE */
    ASPECT_CODE_PAGE = 1 << 6,
    ASPECT_CURRENCY = 1 << 7,
} RegionAspect;

const RegionSettings *region_at(RegionId id);
/* Takes "de-DE", "de_DE.UTF-8" or "de", in any letter case. A miss is a FAILURE_USAGE. */
bool region_find(const char *tag, RegionId *id, GError **error);
/* The first region with the language of such a tag, or REGION_COUNT. */
RegionId region_of_language(const char *tag);
/* Appends the tags of a set of RegionId bits, as "de-DE, fr-FR or it-IT". */
void regions_append(GString *out, uint32_t regions);

static inline bool region_is_east_asian(const RegionSettings *region) {
    return region->order == ORDER_YEAR_FIRST;
}

/* The region, for a result that will depend on it. Each thread notes the RegionAspect bits that it
 * has consulted, so that only the formulas that depend on the region are tried in others. */
const RegionSettings *region_consult(Conventions conventions, unsigned aspects);
/* Returns the bits noted so far, and puts these in their place. */
unsigned region_exchange_consulted(unsigned aspects);

/* As it is written. */
const char *region_group_mark(Conventions conventions);
/* The length of the space of any GroupSpace at the start of the text, or 0. `kind` may be NULL. */
size_t group_space_length(const char *at, const char *end, GroupSpace *kind);
/* Reads all of the region's word for TRUE or FALSE, in any letter case. */
bool region_read_truth(Conventions conventions, const char *text, bool *truth);

/* Whether two texts begin with the same character, in any letter case. */
static inline bool same_letter(const char *a, const char *b) {
    if (((guchar)*a | (guchar)*b) <= SCHAR_MAX) {
        return *a == *b || (g_ascii_isalpha(*a) && (*a ^ *b) == 'a' - 'A');
    }
    return g_unichar_tolower(g_utf8_get_char(a)) == g_unichar_tolower(g_utf8_get_char(b));
}

/* The length of the start of the text that is `word` in any letter case, or 0. */
size_t folded_prefix_length(const char *at, const char *end, const char *word);

#endif

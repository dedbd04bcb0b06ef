/* The differences that were found, and the parts of a workbook that are searched for them. */
#ifndef CELLSOLVE_DIFF_DIFFERENCES_H
#define CELLSOLVE_DIFF_DIFFERENCES_H

#include "base/report/report.h"
#include "diff/pairing.h"

/* In the order of the report: causes first. */
typedef enum DifferenceKind {
    DIFFERENCE_INPUT,
    DIFFERENCE_FORMULA,
    DIFFERENCE_ROWS,
    DIFFERENCE_COLUMNS,
    DIFFERENCE_NAME,
    DIFFERENCE_SHEET,
    DIFFERENCE_SETTING,
    DIFFERENCE_MODEL,
    DIFFERENCE_RESULT,
    DIFFERENCE_KINDS,
} DifferenceKind;

typedef struct Differences {
    const Pairing *pairing;
    size_t most_listed; /* of each kind */
    size_t counts[DIFFERENCE_KINDS];
    json_t *lists[DIFFERENCE_KINDS];
} Differences;

Differences differences_new(const Pairing *pairing, size_t most_listed);
void differences_clear(Differences *differences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Differences, differences_clear)

/* Whether another of this kind would be listed. If not, this counts it, and it needn't be added. */
bool differences_want(Differences *differences, DifferenceKind kind);
/* Returns its JSON object, which the list owns, for further keys; NULL if it is only counted. */
json_t *differences_add(Differences *differences, DifferenceKind kind, const char *place,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Adds "OLD → NEW" after `subject`, or that it was added or removed if one of the texts is NULL. */
void differences_add_change(Differences *differences, DifferenceKind kind, const char *place,
                            const char *subject, const char *older, const char *newer);
void differences_report(const Differences *differences, size_t most_printed, Report *report);

/* changed_cells.c */
/* Inputs, formulas and results. Fails only for want of memory. */
bool find_changed_cells(Differences *differences, Report *report, GError **error);
/* changed_links.c */
void find_changed_links(Differences *differences);
/* changed_layout.c */
void find_changed_layout(Differences *differences);
/* changed_names.c */
void find_changed_names(Differences *differences);
/* changed_models.c */
void find_changed_models(Differences *differences);

#endif

/* The defined names by which a saved workbook gives its model to `predict`. Later releases must
 * read them as they are here: see docs/workbooks.md. */
#ifndef CELLSOLVE_LEARN_SAVED_H
#define CELLSOLVE_LEARN_SAVED_H

#include "layout/layout.h"
#include "table/recorded.h"

/* The latest. A workbook that the first release reads rightly is still marked as format 1. */
enum { SAVED_FORMAT = 2 };

#define SAVED_CLASSES "model_classes"
#define SAVED_SIGMOIDS "model_sigmoids"
#define SAVED_CURRENT "model_validated"
#define SAVED_NEGATIVE "model_negative"
#define SAVED_POINTS "model_points"
#define SAVED_MULTIPLIERS "model_multipliers"
#define SAVED_MEANS "model_means"
#define SAVED_SPREADS "model_spreads"
#define SAVED_MARGIN "svm_margin"
#define SAVED_FAILURES "failed_checks"
/* Only where the sheet Support is. */
#define SAVED_LAMBDA "model_lambdas"
#define SAVED_SIGNS "model_signs"
#define SAVED_CAPS "model_caps"
#define SAVED_EVERY_ROW "svm_every_row"
#define SAVED_OBJECTIVE "model_objective"
#define SAVED_BALANCE "model_balance"

/* In the order of KernelKind, and ending with NULL; also the values of --kernel. */
extern const char *const KERNEL_NAMES[];

/* Whether the workbook has this name for some cells, and which. */
bool saved_find_name(Book *book, const char *name, Area *area);
/* Defines a hidden name that stands for a word. */
void saved_define_word(Layout *layout, const char *name, const char *word);
/* Marks the workbook's kind and format, and names the Data sheet's headers if it has one. */
void saved_mark(Layout *layout, const char *kind);
/* Afterwards, for a model that format 1 has no place for. */
void saved_raise_format(Layout *layout);

#endif

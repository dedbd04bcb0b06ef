/* Whether a formula means in the newer version what it meant in the older, now that rows, columns
 * and sheets may have moved. Spaces, letter case and spare brackets don't count. */
#ifndef CELLSOLVE_DIFF_SAME_FORMULA_H
#define CELLSOLVE_DIFF_SAME_FORMULA_H

#include "diff/pairing.h"

/* Whether two areas hold the same cells, lone lines aside. */
bool same_area(const Pairing *pairing, Area older, Area newer);
/* For formulas that were compiled for A1 of these sheets, or of WHOLE_BOOK, as names are. */
bool same_definition(const Pairing *pairing, const FormulaId formulas[VERSIONS],
                     const int32_t scopes[VERSIONS]);

/* Compares the formulas of one pair of sheets, and remembers where their fills begin. */
typedef struct FormulaComparer FormulaComparer;

FormulaComparer *formula_comparer_new(const Pairing *pairing);
void formula_comparer_free(FormulaComparer *comparer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormulaComparer, formula_comparer_free)
bool same_formula(FormulaComparer *comparer, const FormulaId formulas[VERSIONS],
                  const Address at[VERSIONS]);

#endif

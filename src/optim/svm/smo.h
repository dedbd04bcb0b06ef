/* Sequential minimal optimisation: the dual is improved two multipliers at a time. */
#ifndef CELLSOLVE_OPTIM_SVM_SMO_H
#define CELLSOLVE_OPTIM_SVM_SMO_H

#include "optim/svm/kernel_cache.h"

enum { SMO_CACHE_BYTES = 160 << 20 };
#define SMO_TOLERANCE 1e-8 /* of a margin: far inside the gap that is allowed */

/* It works on the signed multipliers α = λt, whose slope in L is t - Kα. */
typedef struct Smo {
    const Svm *svm;
    double *multipliers; /* λ for each of the SVM's rows; borrowed */
    size_t *rows;        /* all of them; the first `active` are worked on, the others set aside */
    size_t active;
    /* These follow the order of `rows`. A barrier is 0 if α can move that way, else infinite. */
    double *slopes, *diagonal, *rise_barriers, *fall_barriers, *work;
    GArray *batches; /* the rows set aside together, with the multipliers of that moment */
    KernelCache *cache;
    KernelCache *whole; /* borrowed, as by kernel_cache_new; may be NULL */
    KernelForm form;    /* of the kernel values behind the slopes */
} Smo;

/* The multipliers must be 0. */
Smo smo_new(KernelForm form, double *multipliers, KernelCache *whole);
void smo_clear(Smo *smo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Smo, smo_clear)

/* Room for up to `most` of another's rows, to be solved for on their own. */
Smo smo_new_block(const Smo *outer, size_t most);
/* Gives it those at these places. */
void smo_load_block(Smo *block, const Smo *outer, const size_t *places, size_t count);
/* The slopes are worked out anew: those of the rows set aside when they are restored. */
void smo_set_precision(Smo *smo, Precision precision);

/* Whether the α at a place is between its bounds. */
static inline bool smo_is_free(const Smo *smo, size_t k) {
    return smo->rise_barriers[k] == 0 && smo->fall_barriers[k] == 0;
}

/* How far the α at a place can move in a direction, 1 or -1. */
double smo_room(const Smo *smo, size_t k, double direction);
/* Moves it, but no further than that. The slopes are left to the caller. */
void smo_move(Smo *smo, size_t k, double direction, double step);

/* How far the active rows are from optimal: the steepest slope at which an α can rise, less the
 * shallowest at which one can fall. */
double smo_violation(const Smo *smo);
double smo_steepest_rise(const Smo *smo);
double smo_shallowest_fall(const Smo *smo);
/* Reports progress, and returns whether the work may go on. */
bool smo_report(const Smo *smo, Monitor *monitor);
/* Improves the best pair and returns true, unless the violation is within `tolerance`. */
bool smo_step(Smo *smo, double tolerance);
/* Sets aside the rows that are pressed against a bound, if there are enough of them. A row must
 * clear the others by `caution` times the violation. */
void smo_shrink(Smo *smo, double caution);
/* Makes every row active again, with its slope up to date. */
void smo_restore(Smo *smo);
/* Brings the active rows up to date after their multipliers were changed from `before`. */
void smo_notice(Smo *smo, const double *before);

/* Gets ready for the SVM's cost, which has risen from `before`. If most λ are at their bound, all
 * are scaled so that they stay on it. All rows must be active. */
void smo_follow_cost(Smo *smo, double before);

#endif

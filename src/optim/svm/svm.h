/* Two-class support vector machines on arrays. */
#ifndef CELLSOLVE_OPTIM_SVM_SVM_H
#define CELLSOLVE_OPTIM_SVM_SVM_H

#include "base/system/progress.h"
#include "optim/outcome.h"

#include <glib.h>
#include <stddef.h>

typedef enum KernelKind {
    KERNEL_LINEAR,     /* x·x' */
    KERNEL_POLYNOMIAL, /* (gamma x·x' + 1)^degree */
    KERNEL_RBF,        /* exp(-gamma |x - x'|²) */
} KernelKind;

typedef struct Kernel {
    KernelKind kind;
    double gamma;
    int degree;
} Kernel;

/* Maximise L = Σλ - ½ ΣΣ λλ' tt' K(x, x') such that Σλt = 0 and 0 <= λ <= cost. All borrowed. */
typedef struct Svm {
    size_t rows, features;
    const double *x;      /* row by row */
    const double *labels; /* t: 1 or -1, and both must occur */
    double cost;          /* C; INFINITY for a hard margin */
    Kernel kernel;
    const double *class_weights; /* what C is multiplied by where t is 1, and -1; or NULL */
    const double *copies;        /* likewise for each row, if it stands for several; kernels only */
} Svm;

/* The most that the row's λ may be. */
static inline double svm_row_cost(const Svm *svm, size_t row) {
    const double weight = svm->class_weights ? svm->class_weights[svm->labels[row] < 0] : 1;
    return svm->cost * weight * (svm->copies ? svm->copies[row] : 1);
}

/* The arrays belong to the result. The outcome is OUTCOME_OPTIMAL; OUTCOME_FEASIBLE if the monitor
 * or rounding error stopped the method short; OUTCOME_INFEASIBLE if nothing separates the classes
 * under a hard margin, when only `conflicts` means anything; or OUTCOME_NOT_FOUND. */
typedef struct SvmResult {
    Outcome outcome;
    const char *method;  /* static text, such as "interior point, low rank" */
    double *multipliers; /* λ, exactly 0 or C at a bound */
    double *weights;     /* w; NULL unless the kernel is linear */
    double *scores;      /* each row's decision value, Σλt K(x, ·) + intercept */
    double intercept;    /* with no free support vector, the middle of its optimal range */
    double objective;    /* L */
    double norm_squared; /* |w|², in the kernel's space; the margin is 1/|w| on each side */
    double gap;          /* the primal objective less L, over the larger of the two */
    size_t *conflicts;   /* rows, from 0 and rising, whose classes' convex hulls meet */
    size_t conflict_count;
    size_t iterations;
    GError *shortage; /* of memory, while it is being solved */
} SvmResult;

/* Fails, leaving nothing to clear, on a number that is not finite, an invalid setting, or for want
 * of memory. */
bool svm_solve(const Svm *svm, Monitor *monitor, SvmResult *result, GError **error);
/* The same result, starting from multipliers that were solved for elsewhere. */
bool svm_refine(const Svm *svm, const double *multipliers, Monitor *monitor, SvmResult *result,
                GError **error);
void svm_result_clear(SvmResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvmResult, svm_result_clear)

/* The decision values of `count` new points, given row by row. Of `result` it reads the intercept
 * and the weights, or the multipliers if there are no weights. */
void svm_decide(const Svm *svm, const SvmResult *result, const double *points, size_t count,
                double *scores);

/* New points, and room for their decision values under each of several costs. */
typedef struct SvmPath {
    const double *costs; /* finite and rising; the SVM's own is not used */
    size_t cost_count;
    const double *points;
    size_t point_count;
    double *scores; /* all the points' for the first cost, then for the second, and so on */
} SvmPath;

/* Solves for each cost, just closely enough to tell the points' sides. Fails as svm_solve does, or
 * if the monitor stops it. A cost for which nothing is found gives NaN. */
bool svm_solve_path(const Svm *svm, const SvmPath *path, Monitor *monitor, GError **error);

#endif

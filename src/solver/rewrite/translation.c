#include "solver/rewrite/translation.h"

/* A larger tour or assignment has so weak a linear bound that no method would get anywhere. */
enum { MOST_PERMUTATION_COLUMNS = 3000 };
enum { BYTES_PER_NODE = 128, BYTES_PER_OPERAND = 16 };

static bool is_too_weak(const Formulation *formulation, const Formulation *result) {
    const size_t singles = formulation->variables * (formulation->variables + 1);
    return formulation->permutation_count &&
           result->variables > 2 * singles + MOST_PERMUTATION_COLUMNS;
}

Translation translation_with(const Formulation *formulation, RewriteSettings settings,
                             const Monitor *monitor) {
    if (!graph_work_fits(formulation->graph, BYTES_PER_NODE, BYTES_PER_OPERAND,
                         "rewriting the model")) {
        return (Translation){settings, {0}, NULL, NULL};
    }
    Translation translation = {settings, rewrite(formulation, settings), NULL, NULL};
    const Formulation *result = translation.rewriting.result;
    if (result && is_too_weak(formulation, result)) {
        rewriting_clear(&translation.rewriting);
    } else if (!translation.rewriting.obstacle) {
        translation.smooth = result ? result : formulation;
        translation.program = program_new(translation.smooth, monitor);
    }
    return translation;
}

/* Integers' products and functions are left to a convex quadratic program that can take them,
 * unless the model had to be rewritten anyway. */
static bool may_gain_by_linearising(const Formulation *formulation, const Translation *first) {
    const bool jumps = formulation_class(formulation) == GRAPH_OPAQUE;
    if (translation_is_convex(first)) {
        return first->program->curved && jumps;
    }
    return jumps || formulation_integers(formulation) > 0;
}

Translation translation_new(const Formulation *formulation, double cutoff, const Monitor *monitor) {
    Translation first = translation_with(formulation, (RewriteSettings){.cutoff = cutoff}, monitor);
    if (!may_gain_by_linearising(formulation, &first) || monitor_stopped(monitor)) {
        return first;
    }
    Translation second = translation_with(
        formulation, (RewriteSettings){.linearises = true, .cutoff = cutoff}, monitor);
    const bool better = translation_is_convex(&second)
                            ? !second.program->curved || !translation_is_convex(&first)
                            : second.smooth && !first.smooth;
    translation_clear(better ? &first : &second);
    return better ? second : first;
}

void translation_clear(Translation *translation) {
    program_free(translation->program);
    rewriting_clear(&translation->rewriting);
    *translation = (Translation){0};
}

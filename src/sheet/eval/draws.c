/* Which stream of random numbers each call in a formula draws from. */
#include "functions/math/random.h"
#include "sheet/eval/evaluator.h"

Value evaluator_draw(Host *host) {
    Evaluator *evaluator = (Evaluator *)host;
    const Book *book = evaluator->book;
    const uint64_t cell =
        random_scramble(random_scramble(book->settings.seed) + address_key(evaluator->at));
    evaluator->drew = true;
    return value_of_term(
        random_draw(host->graph, cell + evaluator->draws++, evaluation_of(book)->trial));
}

/* The first argument is always evaluated, and once, so it counts for the whole call. */
Value evaluate_child(Evaluator *evaluator, const Node *call, int32_t index, bool array_mode) {
    if (evaluation_of(evaluator->book)->trial.value == 0) {
        return evaluate_deferring(evaluator, call->children[index], array_mode);
    }
    const uint64_t outer = evaluator->draws + (index == 0);
    evaluator->draws = random_scramble(random_scramble(outer) + (uint64_t)index);
    const Value value = evaluate_deferring(evaluator, call->children[index], array_mode);
    evaluator->draws = outer;
    return value;
}

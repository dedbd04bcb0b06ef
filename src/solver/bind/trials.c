/* A model with trials. Its objective is the mean over them, and a comparison that depends on random
 * numbers is listed once for each. They are read trial by trial, so that all share its formulas. */
#include "solver/bind/binding.h"

/* A few trials are judged by more fresh ones, up to so many times as many. */
enum { ENOUGH_FRESH_TRIALS = 10000, MOST_FRESH_ROUNDS = 10 };

static Value no_number(GraphNode node) {
    return value_with_node(value_error(ERROR_VALUE), node);
}

/* A text would not outlast the trial. */
static Value kept(Value value) {
    return value.kind == VALUE_NUMBER ? value : no_number(value.node);
}

static Value mean_of(Graph *graph, const Term *terms, size_t count) {
    bool alike = true;
    for (size_t k = 1; k < count; k++) {
        alike &= terms[k].node == terms[0].node && terms[k].value == terms[0].value;
    }
    return value_of_term(alike ? terms[0]
                               : term_divide(graph, term_sum(graph, count, terms, NULL),
                                             term_constant((double)count)));
}

/* Returns false if it is no number whatever the variables are, which is then the fault to tell. */
static bool read_objective(Binding *binding, Term *term) {
    const Value value = binding_cell(binding, binding->model->objective);
    *term = (Term){value.kind == VALUE_NUMBER ? value.number : NAN, value.node};
    if (value.kind == VALUE_NUMBER || value.node || !binding->recording) {
        return true;
    }
    binding->fault_value = value_blank();
    binding_cell(binding, binding->model->objective);
    return false;
}

/* Reads the trial's comparisons, which begin at `next`, and returns where they end. */
static size_t read_comparisons(Binding *binding, size_t next) {
    const Comparison *comparisons = binding->solution->comparisons;
    Trialled *trialled = &binding->trialled;
    for (; next < trialled->count && comparisons[next].trial <= binding->trial; next++) {
        trialled->lefts[next] = kept(binding_cell(binding, comparisons[next].cell));
        trialled->rights[next] = kept(binding_right(binding, next));
    }
    return next;
}

static const Trialled *read_trials(Binding *binding) {
    Trialled *trialled = &binding->trialled;
    if (trialled->point == binding->point) {
        return trialled;
    }
    const bool has_objective = binding->model->has_objective;
    bool sound = true;
    size_t next = 0;
    guint next_tie = 0;
    for (size_t trial = 1; trial <= binding->trials && !binding_stopped(binding); trial++) {
        binding_draw(binding, trial);
        sound =
            sound && (!has_objective || read_objective(binding, &trialled->objectives[trial - 1]));
        next = read_comparisons(binding, next);
        if (binding->recording == &binding->whole) {
            binding_add_ties(binding);
        } else {
            next_tie = binding_set_feedbacks(binding, next_tie);
        }
    }
    for (; next < trialled->count; next++) {
        trialled->lefts[next] = trialled->rights[next] = no_number(0);
    }
    Graph *graph = binding->recording ? binding->recording->graph : NULL;
    trialled->mean = has_objective && sound && !binding_stopped(binding)
                         ? mean_of(graph, trialled->objectives, binding->trials)
                         : no_number(0);
    trialled->point = binding->point;
    return trialled;
}

Value binding_objective(Binding *binding) {
    return binding->trials ? read_trials(binding)->mean
                           : binding_cell(binding, binding->model->objective);
}

Value binding_left(Binding *binding, size_t comparison) {
    if (comparison < binding->trialled.count) {
        return read_trials(binding)->lefts[comparison];
    }
    const Comparison *compared = &binding->solution->comparisons[comparison];
    return compared->constraint == FROM_TARGET ? binding_objective(binding)
                                               : binding_cell(binding, compared->cell);
}

Value binding_limit(Binding *binding, size_t comparison) {
    return binding->trials ? read_trials(binding)->rights[comparison]
                           : binding_right(binding, comparison);
}

/* Counts the trials, as last read, in which each comparison fails and in which any does. */
static void count_failures(Binding *binding) {
    Solution *solution = binding->solution;
    const Trialled *trialled = &binding->trialled;
    size_t last_failed = 0;
    for (size_t k = 0; k < trialled->count; k++) {
        Comparison fresh = solution->comparisons[k];
        fresh.left = term_of_scalar(trialled->lefts[k]).value;
        fresh.right = term_of_scalar(trialled->rights[k]).value;
        if (fresh.trial && (isnan(fresh.left) || isnan(fresh.right) || comparison_fails(&fresh))) {
            solution->comparisons[k].fresh_failures++;
            solution->fresh.failures += fresh.trial != last_failed;
            last_failed = fresh.trial;
        }
    }
}

void binding_try_fresh_trials(Binding *binding, const double *x, const Monitor *monitor) {
    FreshTrials *fresh = &binding->solution->fresh;
    const size_t trials = binding->trials;
    const size_t rounds = monitor && monitor->cancelled
                              ? 1
                              : CLAMP(ENOUGH_FRESH_TRIALS / trials, 1, MOST_FRESH_ROUNDS);
    g_autofree double *objectives = g_new(double, rounds *trials);
    for (size_t round = 0; round < rounds; round++) {
        binding->earlier_trials = (round + 1) * trials;
        binding_move(binding, x, NULL);
        const Trialled *trialled = read_trials(binding);
        for (size_t k = 0; k < trials; k++) {
            objectives[fresh->trials++] = trialled->objectives[k].value;
        }
        count_failures(binding);
    }
    binding->earlier_trials = 0;
    fresh->objective = numbers_moments(objectives, numbers_drop_errors(objectives, fresh->trials));
}

/* How near it is to failing; one that is part of a conflict is nearest. */
static double tightness(const Comparison *comparison) {
    const double left = comparison->left;
    return comparison->conflicts ? INFINITY
                                 : fmax(comparison_low(comparison, comparison->right) - left,
                                        left - comparison_high(comparison, comparison->right));
}

static void merge(Comparison *kept_one, const Comparison *other) {
    const Comparison before = *kept_one;
    if (tightness(other) > tightness(kept_one)) {
        *kept_one = *other;
    }
    kept_one->binding = before.binding || other->binding;
    kept_one->shadow_price = before.shadow_price + other->shadow_price;
    kept_one->fresh_failures = before.fresh_failures + other->fresh_failures;
}

void binding_merge_trials(Binding *binding) {
    Solution *solution = binding->solution;
    size_t count = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        if (comparison->trial > 1) {
            merge(&solution->comparisons[binding->links[k].first], comparison);
        } else {
            solution->comparisons[count++] = *comparison;
        }
    }
    solution->comparison_count = count;
}

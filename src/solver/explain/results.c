/* The named results of the `solve` command. */
#include "solver/explain/summary.h"

#include "sheet/label.h"
#include "solver/explain/reason.h"

#include <math.h>

static void put_cell(json_t *object, const char *key, const Book *book, Address cell) {
    g_autofree char *name = book_describe(book, area_of_cell(cell));
    json_object_set_new(object, key, json_string(name));
}

static double value_of(const SolvedVariable *variable) {
    return variable->value;
}

/* These two give NAN for a variable that is left out. */

static double reduced_cost_of(const SolvedVariable *variable) {
    return variable->reduced_cost == 0 ? NAN : variable->reduced_cost;
}

static double runaway_of(const SolvedVariable *variable) {
    return variable->runaway == 0 ? NAN : variable->runaway;
}

static json_t *by_cell(const Book *book, const Solution *solution,
                       double (*number_of)(const SolvedVariable *)) {
    json_t *object = json_object();
    for (size_t i = 0; i < solution->variable_count; i++) {
        const double number = number_of(&solution->variables[i]);
        if (!isnan(number)) {
            g_autofree char *name = book_describe(book, area_of_cell(solution->variables[i].cell));
            json_object_set_new_nocheck(object, name, json_of_number(number));
        }
    }
    return object;
}

static json_t *comparison_object(const Book *book, const Comparison *comparison) {
    json_t *object = json_object();
    g_autofree char *label = book_label(book, comparison->cell);
    put_cell(object, "cell", book, comparison->cell);
    json_object_set_new(object, "label", json_string(label));
    json_object_set_new(object, "relation", json_string(relation_symbol(comparison->relation)));
    json_object_set_new(object, "limit", json_of_number(comparison->right));
    if (comparison->trial) {
        json_object_set_new(object, "trial", json_integer((json_int_t)comparison->trial));
    }
    if (comparison->trial && !comparison->conflicts) {
        json_object_set_new(object, "fresh_failures",
                            json_integer((json_int_t)comparison->fresh_failures));
    }
    if (!comparison->conflicts) {
        json_object_set_new(object, "value", json_of_number(comparison->left));
        json_object_set_new(object, "binding", json_boolean(comparison->binding));
        json_object_set_new(object, "shadow_price", json_of_number(comparison->shadow_price));
    }
    return object;
}

static json_t *comparison_list(const Book *book, const Solution *solution, bool conflicts) {
    json_t *list = json_array();
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        if (conflicts ? comparison->conflicts : !comparison->is_bound || comparison->trial) {
            json_array_append_new(list, comparison_object(book, comparison));
        }
    }
    return list;
}

static json_t *attempt_list(const Solution *solution) {
    json_t *list = json_array();
    for (size_t k = 0; k < solution->attempt_count; k++) {
        const MethodAttempt *attempt = &solution->attempts[k];
        json_array_append_new(list, json_pack("{sssssosf}", "method", attempt->name, "status",
                                              outcome_name(attempt->outcome), "objective",
                                              json_of_number(attempt->objective), "seconds",
                                              attempt->seconds));
    }
    return list;
}

static json_t *fresh_object(const Model *model, const FreshTrials *fresh) {
    const double known = model->has_objective ? 1 : NAN;
    return json_pack("{sI so so so sI sI}", "trials", (json_int_t)fresh->trials, "mean",
                     json_of_number(known * fresh->objective.mean), "sd",
                     json_of_number(known * fresh->objective.deviation), "standard_error",
                     json_of_number(known * fresh->objective.standard_error), "errors",
                     (json_int_t)(fresh->trials - fresh->objective.count), "failures",
                     (json_int_t)fresh->failures);
}

void report_solution_results(Report *report, const Book *book, const Model *model,
                             const Solution *solution) {
    const bool found = outcome_has_point(solution->outcome);
    if (found) {
        report_set_status(report, outcome_name(solution->outcome));
    } else {
        report_no_answer(report, outcome_name(solution->outcome), "%s", solution->message);
    }
    report_set_text(report, "sheet", book_sheet_name(book, model->sheet));
    report_set_text(report, "class", model_class_name(solution->class));
    report_set_flag(report, "integers", solution->has_integers);
    report_set_text(report, "reason", solution->reason);
    report_set_text(report, "method", solution->method);
    report_set_json(report, "attempts", attempt_list(solution));
    report_set_number(report, "objective", solution->objective);
    report_set_number(report, "bound", solution->bound);
    report_set_number(report, "gap", solution->gap);
    report_set_number(report, "max_violation", solution->max_violation);
    if (solution->trials) {
        report_set_number(report, "trials", (double)solution->trials);
    }
    if (solution->fresh.trials) {
        report_set_json(report, "fresh", fresh_object(model, &solution->fresh));
    }
    report_set_number(report, "extract_seconds", solution->extract_seconds);
    report_set_number(report, "solve_seconds", solution->solve_seconds);
    report_set_json(report, "variables", found ? by_cell(book, solution, value_of) : json_object());
    if (found) {
        report_set_json(report, "reduced_costs", by_cell(book, solution, reduced_cost_of));
        report_set_json(report, "constraints", comparison_list(book, solution, false));
    } else if (solution->outcome == OUTCOME_INFEASIBLE) {
        report_set_json(report, "conflict", comparison_list(book, solution, true));
    } else if (solution->outcome != OUTCOME_NOT_FOUND) {
        report_set_json(report, "runaway", by_cell(book, solution, runaway_of));
    }
}

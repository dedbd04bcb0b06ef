/* The public calls that give a solve's results as arrays. Their texts lie in the report's trees. */
#include "api/handles.h"

#include <math.h>

static double number_at(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static const CellsolveConstraint *list_constraints(const json_t *list, CellsolveConstraint **kept,
                                                   size_t *count) {
    *count = json_array_size(list);
    if (*kept) {
        return *kept;
    }
    *kept = g_new(CellsolveConstraint, *count + 1);
    for (size_t i = 0; i < *count; i++) {
        const json_t *item = json_array_get(list, i);
        (*kept)[i] = (CellsolveConstraint){
            .cell = text_at(item, "cell"),
            .label = text_at(item, "label"),
            .relation = text_at(item, "relation"),
            .value = number_at(item, "value"),
            .limit = number_at(item, "limit"),
            .shadow_price = number_at(item, "shadow_price"),
            .binding = json_is_true(json_object_get(item, "binding")),
        };
    }
    return *kept;
}

const CellsolveConstraint *cellsolve_report_constraints(CellsolveReport *report, size_t *count) {
    return list_constraints(report_tree(report->report, "constraints"), &report->constraints,
                            count);
}

const CellsolveConstraint *cellsolve_report_conflict(CellsolveReport *report, size_t *count) {
    return list_constraints(report_tree(report->report, "conflict"), &report->conflict, count);
}

const CellsolveVariable *cellsolve_report_variables(CellsolveReport *report, size_t *count) {
    json_t *values = (json_t *)report_tree(report->report, "variables");
    *count = json_object_size(values);
    if (report->variables) {
        return report->variables;
    }
    /* The results leave out a reduced cost of 0. */
    const json_t *costs = report_tree(report->report, "reduced_costs");
    const json_t *first = json_array_get(report_tree(report->report, "constraints"), 0);
    const bool priced = json_object_size(costs) || !isnan(number_at(first, "shadow_price"));
    CellsolveVariable *next = report->variables = g_new(CellsolveVariable, *count + 1);
    const char *cell = NULL;
    json_t *value = NULL;
    json_object_foreach(values, cell, value) {
        const double cost = number_at(costs, cell);
        *next++ =
            (CellsolveVariable){cell, json_number_value(value), priced && isnan(cost) ? 0 : cost};
    }
    return report->variables;
}

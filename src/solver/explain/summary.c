#include "solver/explain/summary.h"

#include "sheet/label.h"
#include "solver/explain/reason.h"

#include <math.h>

enum { MOST_LISTED = 30, INDENT = 2, SHORT_DIGITS = 2, LONGEST_LABEL = 40 };

typedef struct Summary {
    Report *report;
    const Book *book;
    const Model *model;
    const Solution *solution;
    bool priced;
} Summary;

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

char *short_label(const Book *book, Address cell) {
    g_autofree char *label = book_label(book, cell);
    GString *text = g_string_new(NULL);
    append_printable(text, label);
    if (g_utf8_strlen(text->str, -1) > LONGEST_LABEL) {
        g_string_truncate(text,
                          (gsize)(g_utf8_offset_to_pointer(text->str, LONGEST_LABEL) - text->str));
        g_string_append(text, "...");
    }
    return g_string_free(text, false);
}

static const char *verdict_of(const Model *model, Outcome outcome) {
    const bool most = model->goal == GOAL_MAX;
    if (model->goal == GOAL_TARGET) {
        return "the target is reached";
    }
    if (outcome == OUTCOME_OPTIMAL) {
        return most ? "the proved maximum" : "the proved minimum";
    }
    if (outcome == OUTCOME_LOCAL) {
        return most ? "a local maximum; a higher one may exist"
                    : "a local minimum; a lower one may exist";
    }
    return "the best found, but not proved best";
}

static void add_headline(const Summary *summary) {
    const Solution *solution = summary->solution;
    const char *status = outcome_name(solution->outcome);
    if (!outcome_has_point(solution->outcome) || !summary->model->has_objective) {
        report_line(summary->report, "Status     %s%s", status,
                    solution->message ? "" : ": every constraint holds");
        return;
    }
    g_autofree char *cell = book_describe(summary->book, area_of_cell(summary->model->objective));
    g_autofree char *label = short_label(summary->book, summary->model->objective);
    report_line(summary->report, "Status     %s: %s", status,
                verdict_of(summary->model, solution->outcome));
    report_line(summary->report, "Objective  %s%s = %s%s%s%s", solution->trials ? "mean of " : "",
                cell, in_full(solution->objective).text, *label ? "  (" : "", label,
                *label ? ")" : "");
    if (solution->outcome == OUTCOME_FEASIBLE && isfinite(solution->bound)) {
        report_line(summary->report, "Bound      %s, a gap of %s%%", in_full(solution->bound).text,
                    brief_digits(100 * solution->gap,
                                 solution->gap < 0.995 ? SHORT_DIGITS : 2 * SHORT_DIGITS)
                        .text);
    }
}

static void add_trials(const Summary *summary) {
    const Solution *solution = summary->solution;
    const FreshTrials *fresh = &solution->fresh;
    report_line(summary->report, "Trials     %zu fixed draw%s; the status holds for those",
                solution->trials, plural(solution->trials));
    if (fresh->trials && summary->model->has_objective) {
        report_line(summary->report,
                    "Fresh      a mean of %s in %zu other trials, with a standard error of %s",
                    brief(fresh->objective.mean).text, fresh->trials,
                    brief_digits(fresh->objective.standard_error, SHORT_DIGITS).text);
    }
    bool constrained = false;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        constrained |= solution->comparisons[k].trial > 0;
    }
    if (fresh->trials && constrained) {
        report_line(
            summary->report, "Risk       a constraint fails in %zu of %zu other trials (%s%%)",
            fresh->failures, fresh->trials,
            brief_digits(100.0 * (double)fresh->failures / (double)fresh->trials, SHORT_DIGITS + 1)
                .text);
    }
    if (fresh->objective.count < fresh->trials) {
        report_note(summary->report,
                    "the objective is no number in %zu of the %zu fresh trials, which their mean "
                    "leaves out",
                    fresh->trials - fresh->objective.count, fresh->trials);
    }
}

static void add_method(const Summary *summary) {
    const Solution *solution = summary->solution;
    size_t constraints = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        constraints += solution->comparisons[k].constraint >= 0;
    }
    g_autofree char *class = g_strdelimit(g_strdup(model_class_name(solution->class)), "_", ' ');
    report_line(summary->report, "Model      %s%s, %zu variable%s, %zu constraint%s", class,
                solution->has_integers ? " with integers" : "", solution->variable_count,
                plural(solution->variable_count), constraints, plural(constraints));
    report_line(summary->report, "Why        %s", solution->reason);
    report_line(summary->report, "Method     %s", solution->method);
}

static void add_named(const Summary *summary, TextTable *table, const char *text, Address cell,
                      Brief value, double price) {
    g_autofree char *label = short_label(summary->book, cell);
    text_table_add_all(table, text, label, NULL);
    text_table_add(table, value.text);
    if (summary->priced) {
        text_table_add_number(table, price);
    }
}

static TextTable *start_table(const Summary *summary, const char *first, const char *price) {
    TextTable *table = text_table_new(summary->priced ? "llrr" : "llr");
    text_table_add_all(table, first, "Name", "Value", summary->priced ? price : NULL, NULL);
    return table;
}

static void finish_table(const Summary *summary, TextTable *table) {
    report_line(summary->report, "%s", "");
    text_table_finish(table, report_summary(summary->report), INDENT);
}

/* A long list leaves out the zeros. */
static void add_variables(const Summary *summary) {
    const Solution *solution = summary->solution;
    const bool all = solution->variable_count <= MOST_LISTED;
    TextTable *table = start_table(summary, "Variable", "Reduced cost");
    size_t others = 0;
    for (size_t i = 0; i < solution->variable_count; i++) {
        const SolvedVariable *variable = &solution->variables[i];
        if ((all || variable->value != 0) && others++ < MOST_LISTED) {
            g_autofree char *name = cell_name(summary->book, variable->cell, summary->model->sheet);
            add_named(summary, table, name, variable->cell, in_full(variable->value),
                      variable->reduced_cost);
        }
    }
    finish_table(summary, table);
    const size_t rest = solution->variable_count - MIN(others, MOST_LISTED);
    if (rest) {
        report_line(summary->report, "  and %zu more, of which %zu are 0", rest,
                    solution->variable_count - others);
    }
}

static void add_binding(const Summary *summary) {
    const Solution *solution = summary->solution;
    TextTable *table = NULL;
    size_t count = 0;
    for (size_t k = 0; k < solution->comparison_count; k++) {
        const Comparison *comparison = &solution->comparisons[k];
        const bool at_zero = comparison->is_bound && comparison->right == 0;
        if (!comparison->binding || comparison->constraint < 0 || at_zero ||
            count++ >= MOST_LISTED) {
            continue;
        }
        table = table ? table : start_table(summary, "Binding constraint", "Shadow price");
        g_autofree char *text = comparison_text(summary->book, comparison, summary->model->sheet);
        add_named(summary, table, text, comparison->cell, brief(comparison->left),
                  comparison->shadow_price);
    }
    if (table) {
        finish_table(summary, table);
    }
    if (count > MOST_LISTED) {
        report_line(summary->report, "  and %zu more", count - MOST_LISTED);
    }
}

void report_solution_summary(Report *report, const Book *book, const Model *model,
                             const Solution *solution) {
    const Summary summary = {report, book, model, solution,
                             !isnan(solution->variables[0].reduced_cost)};
    add_headline(&summary);
    if (solution->trials && solution->class != CLASS_UNKNOWN) {
        add_trials(&summary);
    }
    add_method(&summary);
    if (outcome_has_point(solution->outcome)) {
        add_variables(&summary);
        add_binding(&summary);
    }
    if (solution->random) {
        report_note(report,
                    "%s draws random numbers, as RAND does; the result holds for this one draw "
                    "only, and proves nothing; --trials solves for many",
                    solution->random);
    }
}

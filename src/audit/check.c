#include "audit/check.h"

#include "audit/findings.h"
#include "audit/worked_formula.h"
#include "base/system/limits.h"
#include "base/system/memory.h"
#include "sheet/recalc/calculate.h"

#include <string.h>

enum { MOST_LISTED = 1000, MOST_PRINTED = 20, MOST_CYCLE_CELLS = 8, LONGEST_FORMULA = 100 };

static const char *const KIND_NAMES[FINDING_KINDS + 1] = {
    "stale", "error", "cycle", "text-number", "odd", "uncalculated", NULL};

static const char *const KIND_TITLES[FINDING_KINDS] = {
    "Stored results that are stale or wrong",
    "Errors, where they begin",
    "Circular references",
    "Numbers stored as text that a sum skips",
    "Unusual, and perhaps meant: cells that break a filled block",
    "Not checked: formulas that can't be calculated",
};

/* A finding, and the other cells that it stands for. */
typedef struct Repeat {
    FindingKind kind;
    FormulaId formula;
    int32_t detail;
    Area cells;
    size_t number, count;
} Repeat;

static guint hash_repeat(gconstpointer key) {
    const Repeat *repeat = key;
    return g_int64_hash(&(int64_t){repeat->formula + (int64_t)repeat->cells.sheet * LIMIT_ROWS});
}

static gboolean is_same_repeat(gconstpointer first, gconstpointer second) {
    const Repeat *a = first;
    const Repeat *b = second;
    return a->kind == b->kind && a->formula == b->formula && a->detail == b->detail &&
           a->cells.sheet == b->cells.sheet;
}

bool findings_count(Findings *findings, FindingKind kind, Address at, int32_t detail) {
    if (memory_is_short()) {
        return false;
    }
    const FormulaId formula = book_cell(findings->book, at).formula;
    const Repeat first = {kind, formula, detail, area_of_cell(at), findings->counts[kind], 1};
    Repeat *known = g_hash_table_lookup(findings->repeats, &first);
    if (known) {
        known->cells = area_span(known->cells, first.cells);
        known->count++;
        return false;
    }
    if (formula && memory_need_growth(g_hash_table_size(findings->repeats) + 1, 2 * sizeof first,
                                      "the findings")) {
        g_hash_table_add(findings->repeats, g_memdup2(&first, sizeof first));
    }
    return ++findings->counts[kind] <= MOST_LISTED;
}

static void describe_repeat(gpointer key, gpointer value G_GNUC_UNUSED, gpointer data) {
    const Repeat *repeat = key;
    const Findings *findings = data;
    json_t *finding = json_array_get(findings->lists[repeat->kind], repeat->number);
    if (finding && repeat->count > 1) {
        g_autofree char *place = book_describe(findings->book, repeat->cells);
        json_object_set_new(finding, "message",
                            json_sprintf("%s; likewise %zu more with this formula in %s",
                                         json_string_value(json_object_get(finding, "message")),
                                         repeat->count - 1, strrchr(place, '!') + 1));
        json_object_set_new(finding, "cells", json_integer((json_int_t)repeat->count));
    }
}

char *findings_formula(const Findings *findings, Address at) {
    g_autofree char *text = book_formula_text(findings->book, at);
    if (!text) {
        return NULL;
    }
    GString *line = g_string_new(NULL);
    for (const char *c = text; *c; c++) {
        const bool breaks = *c == '\n' || *c == '\r';
        g_string_append_c(line, breaks ? ' ' : *c);
        c += breaks ? strspn(c, "\r\n ") - 1 : 0;
    }
    if (g_utf8_strlen(line->str, -1) > LONGEST_FORMULA) {
        g_string_truncate(
            line, (gsize)(g_utf8_offset_to_pointer(line->str, LONGEST_FORMULA) - line->str));
        g_string_append(line, "...");
    }
    return g_string_free(line, false);
}

void findings_describe(Findings *findings, FindingKind kind, Address at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = book_describe(findings->book, area_of_cell(at));
    json_array_append_new(findings->lists[kind],
                          json_pack("{ss ss ss si}", "kind", KIND_NAMES[kind], "cell", place,
                                    "message", message, "cells", 1));
}

static gint compare_cycles(gconstpointer first, gconstpointer second) {
    const Problem *a = first;
    const Problem *b = second;
    return (a->cycle > b->cycle) - (a->cycle < b->cycle);
}

static void describe_cycle(Findings *findings, const Problem *cells, size_t count) {
    g_autoptr(GString) others = g_string_new(count > 1 ? " through " : "");
    for (size_t i = 1; i < MIN(count, MOST_CYCLE_CELLS); i++) {
        g_autofree char *place = book_describe(findings->book, area_of_cell(cells[i].at));
        g_string_append_printf(others, "%s%s", i > 1 ? ", " : "", place);
    }
    if (count > MOST_CYCLE_CELLS) {
        g_string_append_printf(others, " and %zu more", count - MOST_CYCLE_CELLS);
    }
    findings_describe(findings, FINDING_CYCLE, cells[0].at, "depends on itself%s%s", others->str,
                      cells[0].kind == PROBLEM_UNCONVERGED ? ", and didn't converge" : "");
}

static void find_problems(Findings *findings) {
    g_autoptr(GArray) problems = book_problems(findings->book);
    if (!memory_need(3 * problems->len * sizeof(Problem), "the findings")) {
        return;
    }
    g_autoptr(GArray) circular = g_array_new(FALSE, FALSE, sizeof(Problem));
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = &g_array_index(problems, Problem, i);
        if (problem->kind == PROBLEM_CYCLE || problem->kind == PROBLEM_UNCONVERGED) {
            g_array_append_vals(circular, problem, 1);
        } else if (findings_count(findings, FINDING_UNCALCULATED, problem->at, 0)) {
            findings_describe(findings, FINDING_UNCALCULATED, problem->at, "%s", problem->cause);
        }
    }
    g_array_sort(circular, compare_cycles); /* stable, so each cycle stays in reading order */
    for (guint first = 0, end = 0; first < circular->len; first = end) {
        const Problem *cells = &g_array_index(circular, Problem, first);
        while (end < circular->len && cells[end - first].cycle == cells->cycle) {
            end++;
        }
        if (findings_count(findings, FINDING_CYCLE, cells->at, 0)) {
            describe_cycle(findings, cells, end - first);
        }
    }
}

static void print_findings(Report *report, const Findings *findings, FindingKind kind) {
    const size_t count = findings->counts[kind];
    TextTable *columns = text_table_new("ll");
    report_line(report, "%s (%s):", KIND_TITLES[kind], KIND_NAMES[kind]);
    for (size_t i = 0; i < MIN(count, MOST_PRINTED); i++) {
        const json_t *finding = json_array_get(findings->lists[kind], i);
        text_table_add(columns, json_string_value(json_object_get(finding, "cell")));
        text_table_add(columns, json_string_value(json_object_get(finding, "message")));
    }
    text_table_finish(columns, report_summary(report), 2);
    if (count > MOST_PRINTED) {
        report_line(report, "  and %zu more", count - MOST_PRINTED);
    }
}

/* Frees the findings' lists. */
static Report *report_findings(const Findings *findings, const bool ignored[FINDING_KINDS]) {
    Report *report = report_new();
    json_t *all = json_array();
    json_t *counts = json_object();
    size_t total = 0;
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++) {
        const size_t count = ignored[kind] ? 0 : findings->counts[kind];
        if (count) {
            print_findings(report, findings, kind);
            json_array_extend(all, findings->lists[kind]);
        }
        json_object_set_new(counts, KIND_NAMES[kind], json_integer((json_int_t)count));
        json_decref(findings->lists[kind]);
        total += count;
    }
    if (total) {
        report_set_verdict(report, VERDICT_FINDINGS);
        report_line(report, "%zu finding%s.", total, total == 1 ? "" : "s");
    } else {
        report_line(report, "No faults found.");
    }
    report_set_number(report, "count", (double)total);
    report_set_json(report, "counts", counts);
    report_set_json(report, "findings", all);
    return report;
}

static bool read_ignored(const Options *options, bool ignored[FINDING_KINDS], GError **error) {
    g_auto(GStrv) names = options_list(options, "ignore");
    for (char **name = names; *name; name++) {
        g_autoptr(Options) one = options_from("ignore", *name, NULL);
        int kind = 0;
        if (!options_choice(one, "ignore", KIND_NAMES, &kind, error)) {
            return false;
        }
        ignored[kind] = true;
    }
    return true;
}

Report *check_run(Book *book, Book *opened, const Options *options, Monitor *monitor,
                  GError **error) {
    bool ignored[FINDING_KINDS] = {false};
    if (!read_ignored(options, ignored, error)) {
        return NULL;
    }
    if (opened && !memory_check(book_copy_size(opened), "a copy of the workbook", error)) {
        return NULL;
    }
    Book *stored = opened ? book_copy(opened) : NULL;
    if ((opened && opened != book && !book_calculate_or_fail(opened, monitor, error)) ||
        !book_calculate_or_fail(book, monitor, error)) {
        book_free(stored);
        return NULL;
    }
    g_autoptr(GHashTable) repeats =
        g_hash_table_new_full(hash_repeat, is_same_repeat, g_free, NULL);
    Findings findings = {.book = opened, .repeats = repeats};
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++) {
        findings.lists[kind] = json_array();
    }
    const size_t unstored = opened ? find_stale_results(&findings, stored) : 0;
    book_free(stored);
    findings.book = book;
    find_errors(&findings);
    find_problems(&findings);
    find_odd_cells(&findings);
    find_text_numbers(&findings);
    g_hash_table_foreach(repeats, describe_repeat, &findings);
    Report *report = report_findings(&findings, ignored);
    if (unstored) {
        report_note(report, "Formulas without a stored result to compare: %zu.", unstored);
    }
    return report;
}

#include "diff/differences.h"

#include "base/system/memory.h"

static const struct {
    const char *name, *title;
} KINDS[DIFFERENCE_KINDS] = {
    {"input", "Inputs"},     {"formula", "Formulas"},      {"rows", "Rows"},
    {"columns", "Columns"},  {"name", "Names and tables"}, {"sheet", "Sheets"},
    {"setting", "Settings"}, {"model", "Solver model"},    {"result", "Results that moved most"},
};

/* An entry is a JSON object of up to eight members, which repeat its message's texts. */
enum { BYTES_PER_ENTRY = 1600, TEXT_COPIES = 2, BYTES_PER_LINE = 200, LINE_COPIES = 4 };
static const char WHAT[] = "listing the differences";

Differences differences_new(const Pairing *pairing, size_t most_listed) {
    Differences differences = {.pairing = pairing, .most_listed = most_listed};
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KINDS; kind++) {
        differences.lists[kind] = json_array();
    }
    return differences;
}

void differences_clear(Differences *differences) {
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KINDS; kind++) {
        json_decref(differences->lists[kind]);
    }
}

bool differences_want(Differences *differences, DifferenceKind kind) {
    const bool is_full = differences->counts[kind] >= differences->most_listed || memory_is_short();
    differences->counts[kind] += is_full;
    return !is_full;
}

json_t *differences_add(Differences *differences, DifferenceKind kind, const char *place,
                        const char *format, ...) {
    if (!differences_want(differences, kind)) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, format);
    json_t *message = json_vsprintf(format, arguments);
    va_end(arguments);
    json_t *entry =
        json_pack("{ss ss so}", "kind", KINDS[kind].name, "cell", place, "message", message);
    json_array_append_new(differences->lists[kind], entry);
    differences->counts[kind]++;
    memory_need(BYTES_PER_ENTRY + TEXT_COPIES * json_string_length(message), WHAT);
    return entry;
}

void differences_add_change(Differences *differences, DifferenceKind kind, const char *place,
                            const char *subject, const char *older, const char *newer) {
    const char *space = *subject ? " " : "";
    json_t *entry = NULL;
    if (!older || !newer) {
        entry = differences_add(differences, kind, place, "%s%s%s: %s", subject, space,
                                older ? "removed" : "added", older ? older : newer);
    } else if (g_str_equal(older, newer)) {
        entry =
            differences_add(differences, kind, place,
                            "%s%sstill %s, but that now means other cells", subject, space, older);
    } else {
        entry =
            differences_add(differences, kind, place, "%s%s%s → %s", subject, space, older, newer);
    }
    json_object_update_new(entry, json_pack("{ss? ss?}", "old", older, "new", newer));
}

static char *printable_field(const json_t *entry, const char *key) {
    const char *text = json_string_value(json_object_get(entry, key));
    GString *out = g_string_new(NULL);
    append_printable(out, text ? text : "");
    return g_string_free(out, FALSE);
}

static void print_kind(const Differences *differences, DifferenceKind kind, size_t most_printed,
                       Report *report) {
    const size_t printed = MIN(json_array_size(differences->lists[kind]), most_printed);
    size_t bytes = 0;
    for (size_t i = 0; i < printed; i++) {
        const json_t *message =
            json_object_get(json_array_get(differences->lists[kind], i), "message");
        bytes += BYTES_PER_LINE + LINE_COPIES * json_string_length(message);
    }
    if (!memory_need_text(report_summary(report), bytes / 2, WHAT) || !memory_need(bytes, WHAT)) {
        return;
    }
    TextTable *table = text_table_new("ll");
    report_line(report, "%s:", KINDS[kind].title);
    for (size_t i = 0; i < printed; i++) {
        const json_t *entry = json_array_get(differences->lists[kind], i);
        g_autofree char *place = printable_field(entry, "cell");
        g_autofree char *label = printable_field(entry, "label");
        g_autofree char *message = printable_field(entry, "message");
        g_autofree char *text = *label ? g_strdup_printf("[%s] %s", label, message) : NULL;
        text_table_add_all(table, place, text ? text : message, NULL);
    }
    text_table_finish(table, report_summary(report), 2);
    if (differences->counts[kind] > printed) {
        report_line(report, "  and %zu more", differences->counts[kind] - printed);
    }
}

void differences_report(const Differences *differences, size_t most_printed, Report *report) {
    json_t *all = json_array();
    json_t *counts = json_object();
    size_t total = 0;
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KINDS; kind++) {
        if (differences->counts[kind]) {
            print_kind(differences, kind, most_printed, report);
        }
        json_array_extend(all, differences->lists[kind]);
        json_object_set_new(counts, KINDS[kind].name,
                            json_integer((json_int_t)differences->counts[kind]));
        total += differences->counts[kind];
    }
    if (total) {
        report_set_verdict(report, VERDICT_FINDINGS);
        report_line(report, "%zu difference%s.", total, total == 1 ? "" : "s");
    } else {
        report_line(report, "No differences.");
    }
    report_set_number(report, "count", (double)total);
    report_set_json(report, "counts", counts);
    report_set_json(report, "differences", all);
}

#include "solver/sweep/sweep_text.h"

#include "base/report/csv.h"
#include "base/system/memory.h"
#include "base/system/parallel.h"

enum { VALUES_PER_PIECE = 16384, PIECES_AT_ONCE = 32 };

/* Some of the table's lines, in pieces that are written on different threads. */
typedef struct TableText {
    const Sweep *sweep;
    char **keys; /* for JSON, each column's name with its quotes and colon; else NULL */
    size_t first_line, piece_lines;
    GString *pieces[PIECES_AT_ONCE];
} TableText;

static Value number_or_blank(double number) {
    return isfinite(number) ? value_number(number) : value_blank();
}

/* Each field is followed by a comma. */
static void append_field(GString *out, Value value) {
    csv_append_value(out, value);
    g_string_append_c(out, ',');
}

static void append_text_field(GString *out, const char *text) {
    csv_append_text(out, text);
    g_string_append_c(out, ',');
}

static void append_csv_header(GString *out, const Sweep *sweep) {
    g_string_append(out, sweep->moved ? "input,label,value," : "");
    for (size_t k = 0; k < sweep->inputs; k++) {
        append_text_field(out, sweep_column(sweep, k)->name);
    }
    g_string_append(out, sweep_has_objective(sweep) ? "status,objective," : "status,");
    for (size_t k = sweep->inputs; k < sweep->columns->len; k++) {
        append_text_field(out, sweep_column(sweep, k)->name);
    }
    g_string_append(out, sweep->moved ? "swing,message\n" : "message\n");
}

static void append_csv_line(GString *out, const Sweep *sweep, SweepLine line) {
    const SweepCase *result = &sweep->cases[line.index];
    const Value *row = sweep_row(sweep, line.index);
    if (line.moved) {
        append_text_field(out, line.moved->column.name);
        append_text_field(out, line.moved->column.label);
        append_field(out, value_number(moved_input_value(line.moved, line.index)));
    } else if (sweep->moved) {
        g_string_append(out, ",base case,,");
    }
    for (size_t k = 0; k < sweep->inputs; k++) {
        append_field(out, row[k]);
    }
    g_string_append_c(g_string_append(out, result->status), ',');
    if (sweep_has_objective(sweep)) {
        append_field(out, number_or_blank(result->objective));
    }
    for (size_t k = sweep->inputs; k < sweep->columns->len; k++) {
        append_field(out, row[k]);
    }
    if (sweep->moved) {
        append_field(out, number_or_blank(line.moved ? line.moved->swing : NAN));
    }
    if (sweep_case_remark(result)) {
        csv_append_text(out, sweep_case_remark(result));
    }
    g_string_append_c(out, '\n');
}

static void append_json_value(GString *out, Value value) {
    if (value.kind == VALUE_NUMBER) {
        json_append_number(out, value.number);
        return;
    }
    json_t *tree = json_of_value(value);
    json_append(out, tree);
    json_decref(tree);
}

static void append_members(GString *out, const TableText *table, size_t index, size_t first,
                           size_t end) {
    for (size_t k = first; k < end; k++) {
        if (*table->keys[k]) {
            g_string_append(g_string_append(out, k > first ? ", " : ""), table->keys[k]);
            append_json_value(out, sweep_row(table->sweep, index)[k]);
        }
    }
}

static void append_json_text(GString *out, const char *text) {
    if (text) {
        json_append_text(out, text);
    } else {
        g_string_append(out, "null");
    }
}

static void append_json_line(GString *out, const TableText *table, SweepLine line) {
    const Sweep *sweep = table->sweep;
    const SweepCase *result = &sweep->cases[line.index];
    g_string_append(out, "{\"inputs\": {");
    append_members(out, table, line.index, 0, sweep->inputs);
    if (line.moved) {
        json_append_text(out, line.moved->column.name);
        json_append_number(g_string_append(out, ": "), moved_input_value(line.moved, line.index));
    }
    g_string_append(g_string_append(out, "}, \"status\": \""), result->status);
    json_append_number(g_string_append(out, "\", \"objective\": "), result->objective);
    append_members(g_string_append(out, ", \"values\": {"), table, line.index, sweep->inputs,
                   sweep->columns->len);
    append_json_text(g_string_append(out, "}, \"message\": "), sweep_case_remark(result));
    if (sweep->moved) {
        append_json_text(g_string_append(out, ", \"label\": "),
                         line.moved ? line.moved->column.label : NULL);
        json_append_number(g_string_append(out, ", \"swing\": "),
                           line.moved ? line.moved->swing : NAN);
    }
    g_string_append(out, "}\n");
}

/* An output that is asked for again gets "". Free them with g_strfreev. */
static char **make_keys(const Sweep *sweep) {
    char **keys = g_new0(char *, sweep->columns->len + 1);
    g_autoptr(GHashTable) outputs = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t k = 0; k < sweep->columns->len; k++) {
        GString *key = g_string_new(NULL);
        if (k < sweep->inputs || g_hash_table_add(outputs, sweep_column(sweep, k)->name)) {
            json_append_text(key, sweep_column(sweep, k)->name);
            g_string_append(key, ": ");
        }
        keys[k] = g_string_free(key, false);
    }
    return keys;
}

static void write_piece(size_t piece, void *data) {
    const TableText *table = data;
    GString *out = g_string_truncate(table->pieces[piece], 0);
    const size_t first = table->first_line + piece * table->piece_lines;
    for (size_t i = first; i < MIN(first + table->piece_lines, table->sweep->count); i++) {
        if (!memory_need_text(out, 0, "the sweep's table")) {
            return;
        }
        if (table->keys) {
            append_json_line(out, table, sweep_line(table->sweep, i));
        } else {
            append_csv_line(out, table->sweep, sweep_line(table->sweep, i));
        }
    }
}

bool sweep_append_table(GString *out, const Sweep *sweep, bool as_json, GError **error) {
    g_auto(GStrv) keys = as_json ? make_keys(sweep) : NULL;
    TableText table = {sweep, keys, .piece_lines = VALUES_PER_PIECE / (sweep->columns->len + 4)};
    const size_t pieces = MIN(sweep->count / table.piece_lines + 1, PIECES_AT_ONCE);
    if (!as_json) {
        append_csv_header(out, sweep);
    }
    for (size_t i = 0; i < pieces; i++) {
        table.pieces[i] = g_string_new(NULL);
    }
    bool fits = true;
    for (; fits && table.first_line < sweep->count;
         table.first_line += pieces * table.piece_lines) {
        parallel_for(pieces, write_piece, &table);
        for (size_t i = 0; fits && i < pieces; i++) {
            const GString *piece = table.pieces[i];
            /* A GString that is full doubles. */
            const bool grows = out->len + piece->len >= out->allocated_len;
            fits = memory_check(piece->len + (grows ? out->len : 0), "the sweep's table", error);
            g_string_append_len(out, piece->str, fits ? (gssize)piece->len : 0);
        }
    }
    for (size_t i = 0; i < pieces; i++) {
        g_string_free(table.pieces[i], true);
    }
    return fits;
}

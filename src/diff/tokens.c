#include "diff/tokens.h"

#include "base/system/huge_pages.h"
#include "functions/keys.h"
#include "sheet/store.h"

static const uint32_t FORMULA_BIT = 1U << 31;

/* Leaves out where references point, since inserting a row changes that. */
static uint32_t hash_node(const Node *node) {
    uint32_t hash = node->kind == NODE_AREA ? NODE_CELL : node->kind;
    if (node->kind == NODE_OPERATOR) {
        hash = token_mix(hash, node->operation);
    } else if (node->kind == NODE_CALL) {
        hash = token_mix(hash, g_str_hash(node->function->name));
    } else if (node->kind == NODE_NAME) {
        hash = token_mix(hash, g_str_hash(node->name.key));
    } else if (node->kind == NODE_CONSTANT) {
        hash = token_mix(hash, value_hash(node->constant));
    }
    for (int32_t i = 0; i < node->count; i++) {
        hash = token_mix(hash, hash_node(node->children[i]));
    }
    return hash;
}

static uint32_t hash_formula(const Book *book, FormulaId formula) {
    const Node *root = book_formula(book, formula)->root;
    return (root ? hash_node(root) : 0) | FORMULA_BIT;
}

static size_t stored_cells(const Book *book, int32_t sheet) {
    const Sheet *cells = book_sheet(book, sheet);
    size_t count = 0;
    for (int32_t column = 0; column < cells->column_count; column++) {
        for (int32_t run = 0; run < cells->columns[column].run_count; run++) {
            count += (size_t)cells->columns[column].runs[run].count;
        }
    }
    return count;
}

size_t tokens_memory(const Book *book, int32_t sheet) {
    const size_t rows = (size_t)book_sheet(book, sheet)->row_count;
    return 3 * (stored_cells(book, sheet) * sizeof(CellToken) + rows * sizeof(uint32_t));
}

static TokenLines lines_new(int32_t count, size_t tokens) {
    CellToken *room = g_new(CellToken, tokens + 1);
    pages_expect_filled(room, tokens * sizeof *room);
    return (TokenLines){count, g_new0(uint32_t, (size_t)count + 1), room};
}

TokenLines tokens_by_column(const Book *book, int32_t sheet) {
    const Area extent = book_extent(book, sheet);
    TokenLines lines = lines_new(MAX(area_columns(extent), 0), stored_cells(book, sheet));
    lines.count = 0;
    uint32_t count = 0;
    FormulaId hashed = 0;
    uint32_t formula_hash = 0;
    for (Cursor cursor = cursor_at(book, extent); cursor_next(&cursor);) {
        const bool in_block = cursor.slot.note->flags & CELL_BLOCK;
        const FormulaId formula =
            in_block ? book_formula_at(book, cursor.at) : cursor.slot.note->source;
        if (!formula && (in_block || cursor.slot.value->kind == VALUE_BLANK)) {
            continue;
        }
        if (formula && formula != hashed) {
            hashed = formula;
            formula_hash = hash_formula(book, formula);
        }
        while (lines.count <= cursor.at.column) {
            lines.starts[lines.count++] = count;
        }
        const uint32_t hash =
            formula ? formula_hash : token_mix(0, value_hash(*cursor.slot.value)) & ~FORMULA_BIT;
        lines.tokens[count++] = (CellToken){cursor.at.row, hash};
    }
    lines.starts[lines.count] = count;
    return lines;
}

TokenLines tokens_transposed(const TokenLines *lines) {
    const uint32_t total = lines->starts[lines->count];
    int32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        count = MAX(count, lines->tokens[i].position + 1);
    }
    TokenLines crossing = lines_new(count, total);
    for (uint32_t i = 0; i < total; i++) {
        crossing.starts[lines->tokens[i].position]++;
    }
    for (int32_t line = 1; line <= count; line++) {
        crossing.starts[line] += crossing.starts[line - 1];
    }
    for (int32_t line = lines->count - 1; line >= 0; line--) {
        const TokenLine tokens = token_line(lines, line);
        for (const CellToken *token = tokens.first; token < tokens.end; token++) {
            crossing.tokens[--crossing.starts[token->position]] = (CellToken){line, token->hash};
        }
    }
    return crossing;
}

TokenLines tokens_ranked(const TokenLines *lines, const LineMap *crossing, Version version) {
    g_autofree int32_t *ranks = g_new(int32_t, (size_t)crossing->filled[version] + 1);
    for (int32_t line = 0; line <= crossing->filled[version]; line++) {
        ranks[line] = line_map_rank(crossing, version, line);
    }
    TokenLines ranked = lines_new(lines->count, lines->starts[lines->count]);
    uint32_t count = 0;
    for (int32_t line = 0; line < lines->count; line++) {
        const TokenLine tokens = token_line(lines, line);
        for (const CellToken *token = tokens.first; token < tokens.end; token++) {
            ranked.tokens[count] = (CellToken){ranks[token->position], token->hash};
            count += ranks[token->position] != ranks[token->position + 1];
        }
        ranked.starts[line + 1] = count;
    }
    return ranked;
}

void tokens_clear(TokenLines *lines) {
    g_clear_pointer(&lines->starts, g_free);
    g_clear_pointer(&lines->tokens, g_free);
}

int64_t token_line_cost(TokenLine line) {
    int64_t cost = 0;
    for (; line.first < line.end; line.first++) {
        cost += token_cost(*line.first);
    }
    return cost;
}

int64_t token_distance(TokenLine a, TokenLine b) {
    int64_t distance = 0;
    while (a.first < a.end && b.first < b.end) {
        const CellToken x = *a.first;
        const CellToken y = *b.first;
        if (x.position != y.position) {
            distance += token_cost(x.position < y.position ? x : y);
        } else if (x.hash != y.hash) {
            distance += MAX(token_cost(x), token_cost(y)) + FORMULA_COST / 2;
        }
        a.first += x.position <= y.position;
        b.first += y.position <= x.position;
    }
    return distance + token_line_cost(a) + token_line_cost(b);
}

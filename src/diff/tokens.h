/* A sheet as rows and as columns of tokens. A token is a hash of what was typed in a cell, which
 * stays the same when the cell moves. Tokens only guide the alignment, so a collision is harmless.
 */
#ifndef CELLSOLVE_DIFF_TOKENS_H
#define CELLSOLVE_DIFF_TOKENS_H

#include "diff/line_map.h"
#include "sheet/book.h"

typedef struct CellToken {
    int32_t position; /* along its line */
    uint32_t hash;
} CellToken;

typedef struct TokenLines {
    int32_t count;    /* up to the last that holds anything */
    uint32_t *starts; /* of each line in `tokens`, and their end */
    CellToken *tokens;
} TokenLines;

typedef struct TokenLine {
    const CellToken *first, *end;
} TokenLine;

/* What tokens_by_column and the two calls after it take together, at most. */
size_t tokens_memory(const Book *book, int32_t sheet);
TokenLines tokens_by_column(const Book *book, int32_t sheet);
TokenLines tokens_transposed(const TokenLines *lines);
/* With ranks in the lines that cross them as positions, and without the cells of lone ones. */
TokenLines tokens_ranked(const TokenLines *lines, const LineMap *crossing, Version version);
void tokens_clear(TokenLines *lines);

/* Empty past the last. */
static inline TokenLine token_line(const TokenLines *lines, int32_t line) {
    return (TokenLine){lines->tokens + lines->starts[MIN(line, lines->count)],
                       lines->tokens + lines->starts[MIN(line + 1, lines->count)]};
}

/* The cells in the lines from `first` up to `end`. */
static inline int64_t tokens_between(const TokenLines *lines, int32_t first, int32_t end) {
    return lines->starts[MIN(end, lines->count)] - lines->starts[MIN(first, lines->count)];
}

static inline bool token_is_formula(CellToken token) {
    return token.hash >> 31;
}

/* Folds a number into a hash. */
static inline uint32_t token_mix(uint32_t hash, uint32_t more) {
    const uint64_t key = (uint64_t)hash << 32 | more;
    return key_hash(key ^ key_hash(key));
}

/* What it costs if a cell has no like in the other version. Formulas say less than constants of
 * which line is which, since they are filled. */
enum { CONSTANT_COST = 4096, FORMULA_COST = 3 * CONSTANT_COST / 8 };

static inline int64_t token_cost(CellToken token) {
    return token_is_formula(token) ? FORMULA_COST : CONSTANT_COST;
}

int64_t token_line_cost(TokenLine line);
/* Of the positions in which two lines differ. A changed cell costs more than one of its versions,
 * and less than both. */
int64_t token_distance(TokenLine a, TokenLine b);

#endif

/* A caller's CellsolveBlock, checked and read as values. */
#ifndef CELLSOLVE_API_BLOCK_VALUES_H
#define CELLSOLVE_API_BLOCK_VALUES_H

#include "api/handles.h"

typedef struct BlockValues {
    const CellsolveBlock *block;
    const Text **texts; /* set for the cells that have one; NULL if none does */
    Arena arena;
    bool has_formulas, has_dates;
} BlockValues;

/* Takes values that are all zeros. A failure names the row and column at fault. */
bool block_values_read(BlockValues *values, const CellsolveBlock *block, bool formulas_allowed,
                       GError **error);
void block_values_clear(BlockValues *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockValues, block_values_clear)

static inline CellsolveCellKind block_kind(const CellsolveBlock *block, size_t index) {
    return block->kinds ? (CellsolveCellKind)block->kinds[index] : CELLSOLVE_CELL_NUMBER;
}

static inline bool kind_is_date(CellsolveCellKind kind) {
    return kind >= CELLSOLVE_CELL_DATE && kind <= CELLSOLVE_CELL_DURATION;
}

/* A formula counts as a blank. */
static inline Value block_value(const BlockValues *values, size_t index) {
    const CellsolveBlock *block = values->block;
    ErrorCode code = ERROR_NULL;
    switch (block_kind(block, index)) {
    case CELLSOLVE_CELL_BLANK:
    case CELLSOLVE_CELL_FORMULA:
        return value_blank();
    case CELLSOLVE_CELL_TEXT:
        return value_text(values->texts[index]);
    case CELLSOLVE_CELL_BOOLEAN:
        return value_boolean(block->numbers[index] != 0);
    case CELLSOLVE_CELL_ERROR:
        error_parse(values->texts[index]->bytes, values->texts[index]->length, &code);
        return value_error(code);
    default:
        return isnan(block->numbers[index]) ? value_blank() : value_number(block->numbers[index]);
    }
}

#endif

#include "api/block_values.h"

#include "base/system/limits.h"
#include "base/system/memory.h"

#include <string.h>

static bool has_text(CellsolveCellKind kind) {
    return kind == CELLSOLVE_CELL_TEXT || kind == CELLSOLVE_CELL_ERROR ||
           kind == CELLSOLVE_CELL_FORMULA;
}

static bool refuse(const CellsolveBlock *block, size_t index, const char *cause, GError **error) {
    return fail(error, FAILURE_USAGE, "the value in row %zu, column %zu %s",
                index / block->columns + 1, index % block->columns + 1, cause);
}

static bool refuse_length(const CellsolveBlock *block, size_t index, GError **error) {
    return fail(error, FAILURE_LIMIT, "the text in row %zu, column %zu has over %d characters",
                index / block->columns + 1, index % block->columns + 1, LIMIT_TEXT_LENGTH);
}

/* What is wrong with it, or NULL. */
static const char *text_fault(CellsolveCellKind kind, const Text *text) {
    ErrorCode code = ERROR_NULL;
    if (!g_utf8_validate_len(text->bytes, text->length, NULL)) {
        return "isn't UTF-8 text";
    }
    if (kind == CELLSOLVE_CELL_ERROR &&
        (!text->length || error_parse(text->bytes, text->length, &code) != text->length)) {
        return "is no error such as #N/A";
    }
    if (kind == CELLSOLVE_CELL_FORMULA && (text->bytes[0] != '=' || text->length < 2)) {
        return "is no formula such as =A1+1";
    }
    return NULL;
}

/* Takes the text at *offset, and moves on. */
static bool read_text(BlockValues *values, size_t index, size_t *offset, GError **error) {
    enum { MOST_BYTES = 4 * LIMIT_TEXT_LENGTH };
    const CellsolveBlock *block = values->block;
    const size_t left = block->text_size - *offset;
    const size_t length = left ? strnlen(block->texts + *offset, left) : 0;
    if (length == left) {
        return refuse(block, index, "has no text among those given", error);
    }
    if (length > MOST_BYTES) {
        return refuse_length(block, index, error);
    }
    if (!values->texts) {
        const size_t count = block->rows * block->columns;
        if (!memory_check(count * 3 * sizeof(void *) + block->text_size, "the texts", error)) {
            return false;
        }
        values->texts = g_new(const Text *, count);
    }
    const Text *text = text_new(&values->arena, block->texts + *offset, length);
    values->texts[index] = text;
    *offset += length + 1;
    const char *fault = text_fault(block_kind(block, index), text);
    if (fault) {
        return refuse(block, index, fault, error);
    }
    return length <= LIMIT_TEXT_LENGTH || text_units(text) <= LIMIT_TEXT_LENGTH ||
           refuse_length(block, index, error);
}

bool block_values_read(BlockValues *values, const CellsolveBlock *block, bool formulas_allowed,
                       GError **error) {
    const CellsolveCellKind last =
        formulas_allowed ? CELLSOLVE_CELL_FORMULA : CELLSOLVE_CELL_DURATION;
    const size_t count = block->rows * block->columns;
    size_t offset = 0;
    values->block = block;
    for (size_t i = 0; i < count; i++) {
        const CellsolveCellKind kind = block_kind(block, i);
        if (kind > last) {
            return refuse(block, i,
                          kind == CELLSOLVE_CELL_FORMULA ? "is a formula, which data can't hold"
                                                         : "is of no known kind",
                          error);
        }
        if (has_text(kind)) {
            values->has_formulas |= kind == CELLSOLVE_CELL_FORMULA;
            if (!read_text(values, i, &offset, error)) {
                return false;
            }
        } else if (kind != CELLSOLVE_CELL_BLANK && (!block->numbers || isinf(block->numbers[i]))) {
            return refuse(block, i, block->numbers ? "is infinite" : "has no number", error);
        }
        values->has_dates |= kind_is_date(kind);
    }
    return offset == block->text_size ||
           fail(error, FAILURE_USAGE, "there are more texts than cells that have one");
}

void block_values_clear(BlockValues *values) {
    g_free(values->texts);
    arena_clear(&values->arena);
}

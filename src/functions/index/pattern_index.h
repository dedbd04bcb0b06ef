/* Narrows a list of texts, which may grow, to those that could match a wildcard pattern. */
#ifndef CELLSOLVE_FUNCTIONS_INDEX_PATTERN_INDEX_H
#define CELLSOLVE_FUNCTIONS_INDEX_PATTERN_INDEX_H

#include "functions/index/key_index.h"

typedef struct PatternIndex PatternIndex;

PatternIndex *pattern_index_new(void);
void pattern_index_free(PatternIndex *index);
/* Places must ascend from call to call. The text must outlive the index. */
void pattern_index_add(PatternIndex *index, const Text *text, int32_t place);
/* See key_index_like. */
Places pattern_index_find(PatternIndex *index, const Text *pattern);

#endif

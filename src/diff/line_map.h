/* Which rows, or which columns, of two versions of a sheet are the same ones. A line that only one
 * version has is lone. The others pair off in order, and a pair's place in that order is its rank.
 */
#ifndef CELLSOLVE_DIFF_LINE_MAP_H
#define CELLSOLVE_DIFF_LINE_MAP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum Version { OLDER, NEWER, VERSIONS } Version;
typedef enum LineKind { LINE_ROW, LINE_COLUMN, LINE_KINDS } LineKind;

/* Neighbouring lone lines. */
typedef struct LineGap {
    int32_t first, count;
    int32_t lone_before;
} LineGap;

typedef struct LineMap {
    GArray *gaps[VERSIONS];   /* LineGaps, in order */
    int32_t filled[VERSIONS]; /* the lines from here on are empty */
} LineMap;

/* With every line paired with the one of its number. */
LineMap line_map_new(int32_t filled_older, int32_t filled_newer);
void line_map_clear(LineMap *map);
/* Marks lines as lone, after all that are marked already. */
void line_map_add_gap(LineMap *map, Version version, int32_t first, int32_t count);

/* Of both versions together. */
int32_t line_map_lone_count(const LineMap *map);
/* How many paired lines come before this one. */
int32_t line_map_rank(const LineMap *map, Version version, int32_t line);
bool line_map_is_lone(const LineMap *map, Version version, int32_t line);
/* The first lone line from this one on, or INT32_MAX. */
int32_t line_map_next_lone(const LineMap *map, Version version, int32_t line);
/* The paired line of this rank. */
int32_t line_map_line(const LineMap *map, Version version, int32_t rank);
/* How many pairs there are before all are empty. */
int32_t line_map_pair_count(const LineMap *map);
/* The line after the last pair that lies within the filled lines of both versions. */
int32_t line_map_common_end(const LineMap *map, Version version);

#endif

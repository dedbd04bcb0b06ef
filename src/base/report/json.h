/* JSON output. Jansson holds the trees; numbers are written here, with the fewest exact digits. */
#ifndef CELLSOLVE_BASE_REPORT_JSON_H
#define CELLSOLVE_BASE_REPORT_JSON_H

#include "base/value/value.h"

#include <jansson.h>

/* A new reference. NaN and infinity become null. */
json_t *json_of_number(double number);
json_t *json_of_numbers(const double *numbers, size_t count);
/* A new reference to a scalar: a blank is null, and an error is {"error": "#N/A"}. */
json_t *json_of_value(Value value);

/* These append JSON text on one line. */
void json_append_number(GString *out, double number);
void json_append_text(GString *out, const char *text);
/* Asks the memory budget before another item of a long list is appended. */
bool json_has_room(GString *out);
void json_append(GString *out, const json_t *tree);

#endif

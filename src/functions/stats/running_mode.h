/* The commonest number of a range that grows or shrinks at its end. */
#ifndef CELLSOLVE_FUNCTIONS_STATS_RUNNING_MODE_H
#define CELLSOLVE_FUNCTIONS_STATS_RUNNING_MODE_H

#include "base/value/host.h"

/* Gives what MODE.SNGL does. False unless the range is large, depends on no Solver variable, and
 * starts where another did lately. */
bool running_mode(Host *host, Value range, Value *mode);

#endif

#include "optim/svm/conjugate.h"

#include "optim/linalg/vector.h"

#include <math.h>

enum {
    LEAST_ROWS = 50,       /* fewer are left to SMO */
    MOST_ITERATIONS = 300, /* before SMO gets a turn */
    COLUMNS_PER_STEP = 8,  /* that take as long to add up as one of its steps does */
    OTHERS_LEAD = 5,       /* it also gets one when other rows are this much further from optimal */
    PATIENCE = 12,         /* and when so many iterations have not halved the violation */
    LEAVING_SHARE = 16,    /* and when one row in this many has reached a bound */
};

/* The rows whose α move. Their moves must add up to 0. */
typedef struct Face {
    Smo *smo;
    size_t *places;
    size_t count;
    double *direction; /* for each of them */
    double *product;   /* K times the direction, for each active row */
    double *totals;    /* K times ones, likewise; NULL until a row leaves */
    size_t least;      /* with fewer rows it stops */
    size_t columns;    /* read so far */
} Face;

static double mean_slope(const Face *face) {
    double sum = 0;
    for (size_t i = 0; i < face->count; i++) {
        sum += face->smo->slopes[face->places[i]];
    }
    return sum / (double)face->count;
}

static void multiply(Face *face, const double *weights, double *out) {
    vector_fill(out, 0, face->smo->active);
    kernel_cache_add_sums(face->smo->cache, face->places, weights, face->count, out);
    face->columns += face->count;
}

/* The direction's product with a vector over the active rows, less `offset`. */
static double along(const Face *face, const double *values, double offset) {
    double sum = 0;
    for (size_t i = 0; i < face->count; i++) {
        sum += face->direction[i] * (values[face->places[i]] - offset);
    }
    return sum;
}

static void centre(double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    for (size_t i = 0; i < count; i++) {
        values[i] -= sum / (double)count;
    }
}

/* The slopes, preconditioned and made conjugate to the last direction. */
static void turn(Face *face, Preconditioner *preconditioner) {
    const bool afresh = preconditioner_renew(preconditioner, face->smo, face->places, face->count);
    g_autofree double *ascent = vector_new(face->count);
    for (size_t i = 0; i < face->count; i++) {
        ascent[i] = face->smo->slopes[face->places[i]];
    }
    centre(ascent, face->count);
    preconditioner_apply(preconditioner, face->smo, face->places, face->count, ascent);
    centre(ascent, face->count);
    const double curvature = along(face, face->product, 0);
    double overlap = 0;
    for (size_t i = 0; i < face->count; i++) {
        overlap += ascent[i] * face->product[face->places[i]];
    }
    const double share = curvature > 0 && !afresh ? fmax(0, -overlap / curvature) : 0;
    for (size_t i = 0; i < face->count; i++) {
        face->direction[i] = ascent[i] + share * face->direction[i];
    }
    centre(face->direction, face->count);
    multiply(face, face->direction, face->product);
}

/* A row has reached its bound, so the others share out its part of the direction. */
static void drop_row(Face *face, size_t i) {
    const size_t active = face->smo->active;
    if (!face->totals) {
        g_autofree double *ones = g_new(double, face->count);
        vector_fill(ones, 1, face->count);
        multiply(face, ones, face->totals = g_new(double, active));
    }
    const double *column = kernel_cache_column(face->smo->cache, face->places[i]);
    const double part = face->direction[i];
    face->count--;
    face->places[i] = face->places[face->count];
    face->direction[i] = face->direction[face->count];
    for (size_t other = 0; other < face->count; other++) {
        face->direction[other] += part / (double)face->count;
    }
    vector_add_scaled(face->totals, -1, column, active);
    vector_add_scaled(face->product, -part, column, active);
    vector_add_scaled(face->product, part / (double)face->count, face->totals, active);
    face->columns += COLUMNS_PER_STEP;
}

/* Follows the direction, bending at each bound, for as long as L rises. */
static void search(Face *face) {
    Smo *smo = face->smo;
    while (face->count >= face->least) {
        const double rise = along(face, smo->slopes, mean_slope(face));
        const double curvature = along(face, face->product, 0);
        double step = curvature > 0 ? rise / curvature : INFINITY;
        size_t blocking = face->count;
        for (size_t i = 0; i < face->count; i++) {
            const double room = smo_room(smo, face->places[i], copysign(1, face->direction[i]));
            if (room < step * fabs(face->direction[i])) {
                step = room / fabs(face->direction[i]);
                blocking = i;
            }
        }
        if (!(rise > 0 && isfinite(step))) {
            return;
        }
        for (size_t i = 0; i < face->count; i++) {
            smo_move(smo, face->places[i], copysign(1, face->direction[i]),
                     i == blocking ? INFINITY : step * fabs(face->direction[i]));
        }
        vector_add_scaled(smo->slopes, -step, face->product, smo->active);
        if (blocking == face->count) {
            return;
        }
        drop_row(face, blocking);
    }
}

static double own_violation(const Face *face) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < face->count; i++) {
        low = MIN(low, face->smo->slopes[face->places[i]]);
        high = MAX(high, face->smo->slopes[face->places[i]]);
    }
    return high - low;
}

size_t conjugate_improve(Smo *smo, Preconditioner *preconditioner, double tolerance,
                         Monitor *monitor) {
    g_autofree size_t *places = g_new(size_t, smo->active);
    g_autofree double *direction = vector_new(smo->active);
    g_autofree double *product = vector_new(smo->active);
    Face face = {smo, places, .direction = direction, .product = product};
    for (size_t k = 0; k < smo->active; k++) {
        if (smo_is_free(smo, k)) {
            places[face.count++] = k;
        }
    }
    face.least = MAX(LEAST_ROWS, face.count - face.count / LEAVING_SHARE);
    double mark = INFINITY;
    for (int k = 0, marked = 0;
         k < MOST_ITERATIONS && face.count >= face.least && smo_report(smo, monitor); k++) {
        const double violation = own_violation(&face);
        if (violation < mark / 2) {
            mark = violation;
            marked = k;
        }
        if (violation <= fmax(tolerance, smo_violation(smo) / OTHERS_LEAD) ||
            k - marked > PATIENCE) {
            break;
        }
        if (k == 0) {
            kernel_cache_fill(smo->cache, places, face.count);
        }
        turn(&face, preconditioner);
        search(&face);
    }
    g_free(face.totals);
    return face.columns / COLUMNS_PER_STEP;
}

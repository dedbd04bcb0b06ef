/* The body of tiles.c, which includes it once for each vector unit and precision. It is given
 * UNIT, a suffix for names; TARGET, an attribute; BYTES in a vector; GROUP; and SINGLE, 0 or 1. */
#if SINGLE
#define NAMED(name) G_PASTE(name##_single_, UNIT)
#define Real float
#define Word int32_t
#define FORMAT SINGLE_FORMAT
#else
#define NAMED(name) G_PASTE(name##_double_, UNIT)
#define Real double
#define Word int64_t
#define FORMAT DOUBLE_FORMAT
#endif
#define Reals NAMED(Reals)
#define Words NAMED(Words)
#define Doubles NAMED(Doubles)
#define LANES (BYTES / sizeof(Real))

typedef Real Reals __attribute__((vector_size(BYTES), aligned(sizeof(Real)), may_alias));
typedef Word Words __attribute__((vector_size(BYTES)));
typedef double Doubles __attribute__((vector_size(LANES * sizeof(double))));

/* Plain differences in double precision take the points as they are. The other forms take γ into
 * them, and measure RBF's from the SVM's first row. */
TARGET static void NAMED(pack)(const KernelForm *form, RowChoice points, size_t first, size_t width,
                               bool tile, void *packed) {
    const Svm *svm = form->svm;
    const bool scaled = SINGLE || form->by_products;
    const double scale = scaled ? sqrt(svm->kernel.gamma * (form->by_products ? 2 : 1)) : 1;
    const double *rows[TILE_MOST_ROWS];
    double squares[TILE_MOST_ROWS] = {0};
    for (size_t k = 0; k < width; k++) {
        const size_t place = MIN(first + k, points.count - 1);
        rows[k] = points.x + (points.chosen ? points.chosen[place] : place) * svm->features;
    }
    Real *out = packed;
    for (size_t j = 0; j < svm->features; j++, out += width) {
        const double origin = scaled && svm->kernel.kind == KERNEL_RBF ? svm->x[j] : 0;
        for (size_t k = 0; k < width; k++) {
            const double value = scale * (rows[k][j] - origin);
            out[k] = (Real)value;
            squares[k] += value * value;
        }
    }
    for (size_t k = 0; form->by_products && k < width; k++) {
        out[k] = tile ? (Real)(-squares[k] / 2) : 1;
        out[width + k] = tile ? 1 : (Real)(-squares[k] / 2);
    }
}

/* exp(x) for x <= 0, to a unit or two in the last place: x = k ln 2 + r, with a series for r. */
TARGET INLINED Reals NAMED(exponential)(Reals x) {
    const Reals lowest = (Reals){0} + (Real)FORMAT.lowest;
    const Words above = x > lowest;
    x = (Reals)(((Words)x & above) | ((Words)lowest & ~above));
    const Reals shifted = x * (Real)(1 / G_LN2) + (Real)FORMAT.rounder;
    const Reals whole = shifted - (Real)FORMAT.rounder;
    Reals rest = x - whole * (Real)LN2_HIGH;
    if (!SINGLE) {
        rest -= whole * (Real)LN2_LOW;
    }
    Reals series = (Reals){0} + (Real)INVERSE_FACTORIALS[FORMAT.terms - 1];
    UNROLLED
    for (int term = FORMAT.terms - 2; term >= 0; term--) {
        series = series * rest + (Real)INVERSE_FACTORIALS[term];
    }
    return series * (Reals)((Words)shifted << FORMAT.fraction_bits);
}

TARGET INLINED void NAMED(add_up)(size_t depth, bool distances, const Reals *tile,
                                  const Real *points, size_t count, Reals *values) {
    UNROLLED
    for (size_t v = 0; v < 2 * count; v++) {
        values[v] = (Reals){0};
    }
    for (size_t j = 0; j < depth; j++, tile += 2, points += count) {
        UNROLLED
        for (size_t v = 0; v < 2 * count; v++) {
            const Reals difference = tile[v % 2] - points[v / 2];
            if (distances) {
                values[v] += difference * difference;
            } else {
                values[v] += tile[v % 2] * points[v / 2];
            }
        }
    }
}

/* A tile is two vectors wide, so each of the `count` points gets two. */
TARGET INLINED void NAMED(evaluate)(const KernelForm *form, const Reals *tile, const Real *points,
                                    size_t count, Reals *values) {
    const Kernel kernel = form->svm->kernel;
    Real factor = SINGLE || form->by_products ? 1 : (Real)kernel.gamma;
    if (kernel.kind == KERNEL_RBF && !form->by_products) {
        NAMED(add_up)(tiles_depth(form), true, tile, points, count, values);
        factor = -factor;
    } else {
        NAMED(add_up)(tiles_depth(form), false, tile, points, count, values);
    }
    if (kernel.kind == KERNEL_RBF) {
        UNROLLED
        for (size_t v = 0; v < 2 * count; v++) {
            values[v] = NAMED(exponential)(values[v] * factor);
        }
        return;
    }
    UNROLLED
    for (size_t v = 0; v < 2 * count; v++) {
        const Reals base = values[v] * factor + 1;
        values[v] = base;
        for (int power = 1; power < kernel.degree; power++) {
            values[v] *= base;
        }
    }
}

TARGET INLINED void NAMED(store)(const Reals *values, double *out) {
    const Doubles wide[2] = {__builtin_convertvector(values[0], Doubles),
                             __builtin_convertvector(values[1], Doubles)};
    memcpy(out, &wide[0], sizeof wide[0]);
    memcpy(out + LANES, &wide[1], sizeof wide[1]);
}

TARGET static void NAMED(column)(const KernelForm *form, const void *tiles, size_t count,
                                 const void *point, double *out) {
    for (size_t t = 0; t < count; t++) {
        Reals values[2];
        NAMED(evaluate)(form, (const Reals *)tiles + 2 * t * tiles_depth(form), point, 1, values);
        NAMED(store)(values, out + 2 * t * LANES);
    }
}

TARGET static void NAMED(block)(const KernelForm *form, const void *tile, const void *group,
                                double *const *out, size_t first, size_t count) {
    Reals values[2 * GROUP];
    double last[GROUP][2 * LANES];
    NAMED(evaluate)(form, tile, group, GROUP, values);
    UNROLLED
    for (size_t p = 0; p < GROUP; p++) {
        NAMED(store)(values + 2 * p, count == 2 * LANES ? out[p] + first : last[p]);
    }
    for (size_t p = 0; count < 2 * LANES && p < GROUP; p++) {
        memcpy(out[p] + first, last[p], count * sizeof(double));
    }
}

TARGET static void NAMED(sums)(const KernelForm *form, const void *tile, const void *groups,
                               size_t count, const double *weights, double *out) {
    Reals sums[2] = {{0}, {0}};
    for (size_t first = 0; first < count * GROUP; first += GROUP) {
        Reals values[2 * GROUP];
        Reals parts[2] = {{0}, {0}};
        NAMED(evaluate)
        (form, tile, (const Real *)groups + first * tiles_depth(form), GROUP, values);
        UNROLLED
        for (size_t v = 0; v < 2 * GROUP; v++) {
            parts[v % 2] += values[v] * (Real)weights[first + v / 2];
        }
        sums[0] += parts[0];
        sums[1] += parts[1];
    }
    NAMED(store)(sums, out);
}

static const TileLoops NAMED(loops) = {sizeof(Real),  2 * LANES,    GROUP,      NAMED(pack),
                                       NAMED(column), NAMED(block), NAMED(sums)};

#undef NAMED
#undef Real
#undef Word
#undef FORMAT
#undef Reals
#undef Words
#undef Doubles
#undef LANES
#undef SINGLE

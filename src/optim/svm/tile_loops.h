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
#define Piece NAMED(Piece)
#define Narrow NAMED(Narrow)
#define PIECE (BYTES / sizeof(double))
#define LANES (BYTES / sizeof(Real))

typedef Real Reals __attribute__((vector_size(BYTES), aligned(sizeof(Real)), may_alias));
typedef Word Words __attribute__((vector_size(BYTES)));
typedef double Doubles __attribute__((vector_size(LANES * sizeof(double))));
/* A vector of a row's doubles, and the same as Reals. */
typedef double Piece __attribute__((vector_size(BYTES), aligned(sizeof(double)), may_alias));
typedef Real Narrow __attribute__((vector_size(PIECE * sizeof(Real))));

/* Stores scale (row - origin) at every `width`th place, and returns its squared length. Chosen rows
 * lie far apart, so the next is fetched meanwhile. */
TARGET INLINED double NAMED(pack_row)(const double *row, const double *next, const double *origin,
                                      double scale, size_t count, size_t width, Real *out) {
    Piece squares = {0};
    size_t j = 0;
    for (; j + PIECE <= count; j += PIECE) {
        __builtin_prefetch(next + j);
        const Piece values = scale * (*(const Piece *)(row + j) -
                                      (origin ? *(const Piece *)(origin + j) : (Piece){0}));
        const Narrow narrow = __builtin_convertvector(values, Narrow);
        squares += values * values;
        UNROLLED
        for (size_t lane = 0; lane < PIECE; lane++) {
            out[(j + lane) * width] = narrow[lane];
        }
    }
    double square = 0;
    for (; j < count; j++) {
        const double value = scale * (row[j] - (origin ? origin[j] : 0));
        out[j * width] = (Real)value;
        square += value * value;
    }
    for (size_t lane = 0; lane < PIECE; lane++) {
        square += squares[lane];
    }
    return square;
}

/* Plain differences in double precision take the points as they are. The other forms take γ into
 * them, and measure RBF's from the SVM's first row. */
TARGET static void NAMED(pack)(const KernelForm *form, RowChoice points, size_t first, size_t width,
                               bool tile, void *packed) {
    const Svm *svm = form->svm;
    const size_t features = svm->features;
    const bool scaled = SINGLE || form->by_products;
    const double scale = scaled ? sqrt(svm->kernel.gamma * (form->by_products ? 2 : 1)) : 1;
    const double *origin = scaled && svm->kernel.kind == KERNEL_RBF ? svm->x : NULL;
    for (size_t k = 0; k < width; k++) {
        const double *row = chosen_row(points, first + k, features);
        const double *next = chosen_row(points, first + k + 2, features);
        Real *out = (Real *)packed + k;
        const Real half =
            (Real)(-NAMED(pack_row)(row, next, origin, scale, features, width, out) / 2);
        if (form->by_products) {
            out[features * width] = tile ? half : 1;
            out[(features + 1) * width] = tile ? 1 : half;
        }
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
#undef Piece
#undef Narrow
#undef PIECE
#undef LANES
#undef SINGLE

/* Unlike the rest of the library, these loops fuse multiplications with additions. */
#ifdef __clang__
#pragma STDC FP_CONTRACT ON
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "optim/svm/tiles.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

/* What the exponential needs to know of a kind of number. */
typedef struct RealFormat {
    int fraction_bits;
    int terms;      /* of the series */
    double rounder; /* adding it leaves a whole number plus the exponent's bias in the low bits */
    double lowest;  /* its exp counts for nothing, yet stays clear of slow subnormal products */
} RealFormat;

static const RealFormat DOUBLE_FORMAT = {DBL_MANT_DIG - 1, 14, 0x1.8p52 + 1023, -300};
static const RealFormat SINGLE_FORMAT = {FLT_MANT_DIG - 1, 7, 0x1.8p23 + 127, -40};
static const double LN2_HIGH = 0x1.62e42fee00000p-1;
static const double LN2_LOW = 0x1.a39ef35793c76p-33;
static const double INVERSE_FACTORIALS[] = {1,
                                            1,
                                            1. / 2,
                                            1. / 6,
                                            1. / 24,
                                            1. / 120,
                                            1. / 720,
                                            1. / 5040,
                                            1. / 40320,
                                            1. / 362880,
                                            1. / 3628800,
                                            1. / 39916800,
                                            1. / 479001600,
                                            1. / 6227020800};

/* The last stands in for those beyond it. */
INLINED const double *chosen_row(RowChoice points, size_t k, size_t features) {
    const size_t place = MIN(k, points.count - 1);
    return points.x + (points.chosen ? points.chosen[place] : place) * features;
}

#define UNIT plain
#define TARGET
#define BYTES 16
#define GROUP 4
#define SINGLE 0
#include "optim/svm/tile_loops.h"
#define SINGLE 1
#include "optim/svm/tile_loops.h"

#ifdef __x86_64__
#undef UNIT
#undef TARGET
#undef BYTES
#define UNIT avx2
#define TARGET __attribute__((target("avx2,fma")))
#define BYTES 32
#define SINGLE 0
#include "optim/svm/tile_loops.h"
#define SINGLE 1
#include "optim/svm/tile_loops.h"

#undef UNIT
#undef TARGET
#undef BYTES
#undef GROUP
#define UNIT avx512
#define TARGET __attribute__((target("avx512f,avx512dq,fma")))
#define BYTES 64
#define GROUP 8
#define SINGLE 0
#include "optim/svm/tile_loops.h"
#define SINGLE 1
#include "optim/svm/tile_loops.h"
#endif

VectorUnit tiles_vector_unit(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq")) {
        return VECTORS_AVX512;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return VECTORS_AVX2;
    }
#endif
    return VECTORS_PLAIN;
}

const TileLoops *tiles_loops(VectorUnit unit, Precision precision) {
    static const TileLoops *const loops[][2] = {
        {&loops_double_plain, &loops_single_plain},
#ifdef __x86_64__
        {&loops_double_avx2, &loops_single_avx2},
        {&loops_double_avx512, &loops_single_avx512},
#endif
    };
    return loops[unit][precision];
}

/* The sizes past which input is refused; docs/limits.md gives them to users. */
#ifndef CELLSOLVE_BASE_SYSTEM_LIMITS_H
#define CELLSOLVE_BASE_SYSTEM_LIMITS_H

enum {
    LIMIT_ROWS = 1048576,
    LIMIT_COLUMNS = 16384,
    LIMIT_TEXT_LENGTH = 32767,      /* UTF-16 units, as Excel counts them */
    LIMIT_FORMULA_LENGTH = 32768,   /* bytes */
    LIMIT_FORMULA_NESTING = 256,    /* brackets and calls inside one another */
    LIMIT_FORMULA_HEIGHT = 4096,    /* operators in a row */
    LIMIT_FORMULA_MEGABYTES = 4096, /* of intermediate results in one formula */
    LIMIT_ARGUMENTS = 255,
    LIMIT_PRODUCT_ROWS = 2000,    /* of an SVM's full product table */
    LIMIT_DEGREE = 100,           /* of a polynomial fit or kernel */
    LIMIT_STEPS = 1000000,        /* of gradient descent */
    LIMIT_WRITTEN_FORMULA = 8192, /* UTF-16 units in a formula that Excel is to open */
    LIMIT_WRITTEN_CALLS = 64,     /* inside one another, in such a formula */
    LIMIT_WRITTEN_STRING = 255,   /* UTF-16 units between its quotes */
    LIMIT_WRITTEN_LET_NAMES = 126,
    LIMIT_WRITTEN_PARAMETERS = 253, /* of a LAMBDA */
    LIMIT_REGRESSION_TERMS = 2000,
    LIMIT_ARRAY_CELLS = 1 << 25,
    LIMIT_LAMBDA_CALLS = 1 << 26, /* in one formula, names included */
    LIMIT_LAMBDA_DEPTH = 1024,    /* calls of lambdas and names inside one another */
    LIMIT_SERIES_STEPS = 1 << 20, /* periods of depreciation, and the order of a Bessel function */
    LIMIT_VARIABLES = 1 << 22,    /* of a Solver model; its constrained cells too */
    LIMIT_GRAPH_OPERANDS = 1 << 28,  /* uses of numbers that depend on the variables */
    LIMIT_HESSIAN_ENTRIES = 1 << 28, /* of a quadratic objective, multiplied out */
    LIMIT_SWEEP_CASES = 1000000,
    LIMIT_SWEEP_COLUMNS = 16000,
    LIMIT_SWEEP_VALUES = 1 << 24,
    LIMIT_TRIALS = 2000000000,
    LIMIT_SIMULATED_CELLS = 16000,
    LIMIT_DATA_CELLS = 1 << 28,
    LIMIT_DATA_COLUMNS = 1 << 20,
    LIMIT_UNPACKED_MEGABYTES = 4000, /* all the parts of a workbook together */
    LIMIT_PACKING_RATIO = 200,       /* of a workbook that unpacks to more than the next */
    LIMIT_ANY_RATIO_MEGABYTES = 100,
    LIMIT_XML_DEPTH = 128,
    LIMIT_XML_ATTRIBUTES = 512,   /* of one element; also the namespaces in scope */
    LIMIT_XML_ELEMENTS = 1 << 23, /* in a part other than the sheets and their strings */
    LIMIT_STYLES = 65536,
};

#endif

/* The SVM workbook from the data to L: the sheets that its Solver model reads. */
#include "learn/saved.h"
#include "learn/svm/svm_job.h"

enum { EXCEL_SOLVER_VARIABLES = 200 };

static void put_labels(const SvmJob *job) {
    const Classes *classes = &job->classes;
    const Area labels = layout_area(job->layout, "outcome");
    for (size_t row = 0; row < job->svm.rows; row++) {
        Value label = table_value(job->sample.table, row, job->sample.outcome);
        const size_t class = classes->of_row[row];
        const Value usual = classes->labels[class];
        /* A spelling that a formula would not take for its class is replaced by one it would. */
        if ((class == 0 || !classes->against_rest) && value_compare(label, usual) != 0) {
            label = usual;
        }
        layout_put(job->layout, labels, row, label);
    }
}

static void add_two_classes(const SvmJob *job, Page *page) {
    Layout *layout = job->layout;
    page_column(page, (Item){"t", "t", "IF({outcome[r]}={positive},1,-1)", .digits = DIGITS_PLAIN});
    page_beside(page);
    page_heading(page, "The two classes", "Which label stands for which sign.");
    Item item = {"Positive, t = 1", "positive", .role = ROLE_INPUT, .digits = DIGITS_PLAIN};
    layout_put(layout, page_pair(page, item), 0, job->classes.labels[0]);
    item.label = "Negative, t = −1";
    item.symbol = "negative";
    if (job->classes.against_rest) {
        item.formula = "\"not \"&{positive}";
        item.role = ROLE_FORMULA;
        page_pair(page, item);
    } else {
        layout_put(layout, page_pair(page, item), 0, job->classes.labels[1]);
    }
    layout_bind(layout, "classes",
                area_span(layout_area(layout, "positive"), layout_area(layout, "negative")));
}

static void add_class_weights(const SvmJob *job, Page *page) {
    const bool balanced = job->training.balanced;
    page_heading(
        page, "Class weights",
        balanced
            ? "A row's C is multiplied by its class's weight. These give every class the same "
              "total."
            : "A row's C is multiplied by its class's weight. Solve again after changing one.");
    page_table(page, (Item){"Class", .formula = "{classes[r]}"}, job->classes.count, 0);
    const Area weights = page_column(
        page, (Item){"Weight", "class_weight", .role = balanced ? ROLE_FORMULA : ROLE_INPUT});
    for (size_t k = 0; k < job->classes.count; k++) {
        if (!balanced) {
            layout_put(job->layout, weights, k, value_number(job->weights[k]));
        } else if (svm_has_several(job)) {
            layout_fill_cell(job->layout, weights, k,
                             "ROWS({class_of})/ROWS({classes})/MAX(1,{class_size[%zu]})", k);
        } else {
            layout_fill_cell(job->layout, weights, k, "ROWS({t})/2/MAX(1,COUNTIF({t},%d))",
                             k ? -1 : 1);
        }
    }
}

void svm_lay_out_data(const SvmJob *job) {
    Page page = sample_page(
        job->layout, &job->sample,
        svm_has_several(job)
            ? "Change any yellow cell, then solve again."
            : "Change any yellow cell, then solve again. t is the class as a number: 1 or −1.");
    put_labels(job);
    if (svm_has_several(job)) {
        svm_add_class_list(job, &page);
    } else {
        add_two_classes(job, &page);
    }
    if (svm_is_weighted(job)) {
        add_class_weights(job, &page);
    }
    scaling_page(job->layout, &job->scaling, "data", "names");
}

const char *svm_kernel_column(const SvmJob *job, const char *point) {
    /* Multiplying by a column of ones adds up each row of an array. */
    if (job->svm.kernel.kind == KERNEL_POLYNOMIAL) {
        return layout_printf(job->layout, "({gamma}*MMULT({x}*%s,{ones})+1)^{degree}", point);
    }
    return layout_printf(job->layout, "EXP(-{gamma}*MMULT(({x}-%s)^2,{ones}))", point);
}

const char *svm_kernel_sum(const SvmJob *job, const char *point) {
    if (svm_is_linear(job)) {
        return layout_printf(job->layout, "SUMPRODUCT({w},%s)", point);
    }
    return layout_printf(job->layout, "SUMPRODUCT({lambda_t},%s)", svm_kernel_column(job, point));
}

static void add_multipliers(const SvmJob *job, Page *page, const double *multipliers) {
    page_numbered_table(page, "Row ", job->svm.rows, 0);
    const Area cells = page_column(page, (Item){"λ", "lambda", .role = ROLE_VARIABLE});
    for (size_t row = 0; row < job->svm.rows; row++) {
        layout_put(job->layout, cells, row,
                   value_number(multipliers ? multipliers[row] : SVM_FIRST_MULTIPLIER));
    }
    page_column(page, (Item){"t", "own_t", "{t[r]}", .digits = DIGITS_PLAIN});
    page_column(page, (Item){"λ·t", "lambda_t", .formula = "{lambda[r]}*{own_t[r]}"});
    if (svm_is_weighted(job)) {
        page_column(page,
                    (Item){"C × weight", "cap",
                           .formula = "{C}*IF({own_t[r]}=1,{class_weight[0]},{class_weight[1]})"});
    }
    if (svm_gathers_support(job)) {
        svm_add_support_count(job, page);
    }
    if (!job->full_table && !svm_is_linear(job)) {
        page_column(
            page,
            (Item){"Σ λⱼtⱼ K(x, xⱼ)", "kernel_sums",
                   .formula = svm_gathers_support(job) ? NULL : svm_kernel_sum(job, "{x[r]}")});
    }
}

static void add_objective(const SvmJob *job, Page *page) {
    const bool linear = svm_is_linear(job);
    Item norm = {linear ? "ΣΣ λᵢλⱼtᵢtⱼ(xᵢ·xⱼ)" : "ΣΣ λᵢλⱼtᵢtⱼK(xᵢ, xⱼ)", "norm",
                 .formula = "SUM({products})", .remark = "the whole table on the sheet Products"};
    if (!job->full_table) {
        norm.formula = linear ? "SUMSQ({w})" : "SUMPRODUCT({lambda_t},{kernel_sums})";
        norm.remark =
            linear ? "which is |w|², so no table of pairs is needed" : "added up row by row";
    }
    const char *bounds = svm_is_weighted(job) ? "0 ≤ λ ≤ C × weight" : "0 ≤ λ ≤ C";
    page_heading(page, "What Solver does",
                 layout_printf(job->layout, "Maximise L by changing λ, such that Σλt = 0 and %s.",
                               svm_is_soft(job) ? bounds : "λ ≥ 0"));
    page_pair(page, (Item){"Σλ", "lambda_sum", .formula = "SUM({lambda})"});
    page_pair(page, norm);
    page_pair(page, (Item){"L = Σλ − ½ ΣΣ", "L", "{lambda_sum}-{norm}/2", .role = ROLE_ANSWER,
                           .remark = "the objective"});
    page_pair(page, (Item){"Σλt", "balance", "SUM({lambda_t})", .digits = DIGITS_TINY,
                           .remark = "must be 0, to rounding error"});
}

void svm_add_settings(const SvmJob *job, Page *page) {
    const Kernel kernel = job->svm.kernel;
    if (svm_is_soft(job) || !svm_is_linear(job)) {
        page_heading(page, "Settings", "Solve again after changing one.");
    }
    if (svm_is_soft(job)) {
        page_input(page,
                   (Item){"C", .symbol = "C", .name = SAVED_COST,
                          .remark = "the penalty for each unit of slack"},
                   job->svm.cost);
    }
    if (!svm_is_linear(job)) {
        page_input(page,
                   (Item){"γ", .symbol = "gamma", .name = SAVED_GAMMA,
                          .remark = kernel.kind == KERNEL_RBF ? "K(x, x′) = exp(−γ |x − x′|²)"
                                                              : "K(x, x′) = (γ x·x′ + 1) ^ degree"},
                   kernel.gamma);
    }
    if (kernel.kind == KERNEL_POLYNOMIAL) {
        page_input(page, (Item){"Degree", .symbol = "degree", .name = SAVED_DEGREE}, kernel.degree);
    }
}

void svm_add_ones(const SvmJob *job, Page *page) {
    page_heading(page, "Ones", "MMULT by this column adds up a row's features.");
    page_table(page, (Item){.label = "Feature", .formula = "{names[,r]}"}, job->svm.features, 0);
    page_column(page, (Item){"One", "ones", "1", .digits = DIGITS_PLAIN});
}

static void add_weights(const SvmJob *job, Page *page) {
    if (svm_is_linear(job)) {
        page_heading(page, "The weights",
                     "w = Σλtx. Only the rows with λ > 0, the support vectors, count.");
        page_table(page, (Item){0}, 0, 1);
        page_columns(page, (Item){.formula = "{names[,c]}"}, job->svm.features, (Item){0});
        page_edge(page, 0, (Item){"w", "w", "SUMPRODUCT({lambda_t},{x[,c]})", .role = ROLE_ANSWER});
    } else {
        svm_add_ones(job, page);
    }
}

/* A table with a cell for each pair of rows. */
typedef struct PairTable {
    const char *sheet, *title, *note;
    const char *symbol;
    const char *formula; /* NULL for the products of a column with itself, shown along the edges */
    const char *column, *letter; /* that column's symbol, and its label */
    bool shaded;
} PairTable;

static Item edge_item(Layout *layout, const PairTable *pairs, const char *subscript, char index) {
    return (Item){layout_printf(layout, "%s%s", pairs->letter, subscript),
                  layout_printf(layout, "%s_%c", pairs->symbol, index),
                  layout_printf(layout, "{%s[%c]}", pairs->column, index), ROLE_EDGE,
                  .digits = DIGITS_SHARED};
}

static void lay_out_pair_table(const SvmJob *job, const PairTable *pairs) {
    Layout *layout = job->layout;
    Page page = page_open(layout, pairs->sheet, pairs->title, pairs->note);
    Item body = {NULL, pairs->symbol, pairs->formula, .digits = DIGITS_SHARED};
    page_numbered_table(&page, "i = ", job->svm.rows, !pairs->formula);
    if (!pairs->formula) {
        page_column(&page, edge_item(layout, pairs, "ᵢ", 'r'));
        body.formula = layout_printf(layout, "{%s_r[r]}*{%s_c[,c]}", body.symbol, body.symbol);
    }
    page_numbered_columns(&page, "j = ", job->svm.rows, body);
    const Area table = page.body;
    if (!pairs->formula) {
        page_edge(&page, 0, edge_item(layout, pairs, "ⱼ", 'c'));
    }
    layout_freeze(layout, page.sheet, table.top, table.left);
    if (pairs->shaded) {
        layout_emphasise(layout, table, EMPHASIS_SHADE, "{self[r,c]}<>0");
    }
}

/* Whether the dot products are shown as the sum of two tables, one for each feature. */
static bool shows_both_products(const SvmJob *job) {
    return svm_is_linear(job) && job->svm.features == 2;
}

static void lay_out_feature_products(const SvmJob *job) {
    static const PairTable tables[] = {
        {"X products", "xᵢxⱼ", "The first feature, x, multiplied for each pair of rows.",
         "x_products", NULL, "first_feature", "x", false},
        {"Y products", "yᵢyⱼ", "The second feature, y, multiplied for each pair of rows.",
         "y_products", NULL, "second_feature", "y", false},
    };
    for (size_t j = 0; j < G_N_ELEMENTS(tables); j++) {
        layout_bind(job->layout, tables[j].column,
                    part_columns(layout_area(job->layout, "x"), j, 1));
        lay_out_pair_table(job, &tables[j]);
    }
}

static PairTable kernel_table(const SvmJob *job) {
    PairTable pairs = {"Kernel", "K(xᵢ, xⱼ)", .symbol = "K"};
    if (shows_both_products(job)) {
        pairs.sheet = "Dots";
        pairs.title = "(xᵢxⱼ + yᵢyⱼ)";
        pairs.note = "The dot product of each pair of rows: the two tables before this one, added.";
        pairs.formula = "{x_products[r,c]}+{y_products[r,c]}";
    } else if (svm_is_linear(job)) {
        pairs.sheet = "Dots";
        pairs.title = "xᵢ·xⱼ";
        pairs.note = "The dot product of each pair of rows: multiply feature by feature, and add.";
        pairs.formula = "SUMPRODUCT({x[r]},{x[c]})";
    } else if (job->svm.kernel.kind == KERNEL_RBF) {
        pairs.note = "exp(−γ |xᵢ − xⱼ|²) for each pair of rows: 1 for the same point, and near 0 "
                     "for distant ones.";
        pairs.formula = "EXP(-{gamma}*SUMXMY2({x[r]},{x[c]}))";
    } else {
        pairs.note = "(γ xᵢ·xⱼ + 1) ^ degree for each pair of rows.";
        pairs.formula = "({gamma}*SUMPRODUCT({x[r]},{x[c]})+1)^{degree}";
    }
    return pairs;
}

void svm_lay_out_kernel(const SvmJob *job) {
    const PairTable kernel = kernel_table(job);
    if (shows_both_products(job)) {
        lay_out_feature_products(job);
    }
    lay_out_pair_table(job, &kernel);
}

static void lay_out_tables(const SvmJob *job) {
    lay_out_pair_table(job, &(PairTable){"Lambdas", "λᵢλⱼ",
                                         "The product of each pair of multipliers. It is 0 unless "
                                         "both rows are support vectors.",
                                         "lambdas", NULL, "lambda", "λ", true});
    lay_out_pair_table(
        job, &(PairTable){"Signs", "tᵢtⱼ",
                          "1 where two rows are of the same class, and −1 where they differ.",
                          "signs", NULL, "t", "t", false});
    svm_lay_out_kernel(job);
    lay_out_pair_table(
        job,
        &(PairTable){
            "Products", layout_printf(job->layout, "λᵢλⱼ × tᵢtⱼ × %s", kernel_table(job).title),
            "The three tables multiplied, cell by cell. L takes away half the sum of this one.",
            "products", "{lambdas[r,c]}*{signs[r,c]}*{K[r,c]}", .shaded = true});
}

Model *svm_store_model(const SvmJob *job, int32_t sheet, const char *objective,
                       const char *variables, const char *balance) {
    Layout *layout = job->layout;
    const Area multipliers = layout_area(layout, variables);
    Model *model = model_new(sheet);
    model_set_objective(model, area_corner(layout_area(layout, objective)), GOAL_MAX);
    model_add_variables(model, multipliers);
    model_add_constraint(model, layout_area(layout, balance), RELATION_EQUAL, "0");
    model_add_constraint(model, multipliers, RELATION_AT_LEAST, "0");
    if (svm_is_weighted(job)) {
        for (size_t p = 0; p < job->pair_count; p++) {
            model_add_constraint(model, part_columns(multipliers, p, 1), RELATION_AT_MOST,
                                 layout_reference(layout, "cap"));
        }
    } else if (svm_is_soft(job)) {
        model_add_constraint(model, multipliers, RELATION_AT_MOST, layout_reference(layout, "C"));
    }
    model_store(model, layout_book(layout));
    if (svm_gathers_support(job)) {
        layout_name(layout, variables, SAVED_LAMBDA, true);
        layout_name(layout, svm_has_several(job) ? "all_t" : "own_t", SAVED_SIGNS, true);
        layout_name(layout, objective, SAVED_OBJECTIVE, true);
        layout_name(layout, balance, SAVED_BALANCE, true);
        if (svm_is_weighted(job)) {
            layout_name(layout, "cap", SAVED_CAPS, true);
        }
    }
    return model;
}

Page svm_open_dual(const SvmJob *job, const char *note) {
    const char *how = job->svm.rows * job->pair_count <= EXCEL_SOLVER_VARIABLES
                          ? "choose Data ▸ Solver on this sheet in Excel, or Tools ▸ Solve with "
                            "cellsolve in LibreOffice, or run cellsolve solve"
                          : "choose Tools ▸ Solve with cellsolve in LibreOffice, or run cellsolve "
                            "solve: Excel's own Solver takes only 200 variables";
    return page_open(job->layout, "Dual", "The dual problem",
                     layout_printf(job->layout, "%s To solve, %s.", note, how));
}

Model *svm_lay_out_dual(const SvmJob *job, const double *multipliers) {
    svm_lay_out_data(job);
    Page page = svm_open_dual(job, "Each row has a multiplier λ.");
    add_multipliers(job, &page, multipliers);
    page_beside(&page);
    add_objective(job, &page);
    svm_add_settings(job, &page);
    add_weights(job, &page);
    if (job->full_table) {
        lay_out_tables(job);
    } else if (svm_gathers_support(job)) {
        svm_lay_out_support(job, "kernel_sums");
    }
    return svm_store_model(job, page.sheet, "L", "lambda", "balance");
}

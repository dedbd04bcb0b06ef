/* Writes a model as the solver_* names that fill in Excel's dialog. */
#include "solver/model/model.h"

#include "base/text/number_text.h"
#include "sheet/names.h"

#include <string.h>

enum { NAME_SIZE = 32, SWITCH_ON = 1, SWITCH_OFF = 2 };

#define NO_LIMIT "2147483647"

/* What a fresh dialog holds for the options that cellsolve doesn't use. */
static const struct {
    const char *name, *text;
} USUAL_OPTIONS[] = {
    {"solver_drv", "1"},        {"solver_est", "1"},      {"solver_itr", NO_LIMIT},
    {"solver_mip", NO_LIMIT},   {"solver_mni", "30"},     {"solver_mrt", "0.075"},
    {"solver_msl", "2"},        {"solver_nod", NO_LIMIT}, {"solver_nwt", "1"},
    {"solver_pre", "0.000001"}, {"solver_rbv", "1"},      {"solver_scl", "1"},
    {"solver_sho", "2"},        {"solver_ssz", "100"},    {"solver_tim", NO_LIMIT},
    {"solver_ver", "3"},
};

/* With a fresh dialog's values for these, Excel would stop short of cellsolve's answer. */
static const struct {
    const char *name;
    double usual, strict;
} STOPPING_OPTIONS[] = {{"solver_cvg", 1e-4, 1e-7}, {"solver_tol", 0.01, 0}};

void model_append_area(GString *out, const Book *book, Area area) {
    sheet_prefix_append(out, book_sheet_name(book, area.sheet));
    area_append(out, area, true);
}

static void store_number(Book *book, int32_t sheet, const char *name, double number) {
    char text[NUMBER_TEXT_SIZE];
    number_format(number, text);
    book_define_name(book, name, sheet, text, true);
}

static double stored_number(const Book *book, int32_t sheet, const char *name, double otherwise) {
    const Name *found = book_find_name(book, name, sheet);
    double number = otherwise;
    if (found) {
        number_parse(found->text, strlen(found->text), &number);
    }
    return number;
}

static void store_areas(Book *book, int32_t sheet, const char *name, const Area *areas,
                        size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, i ? "," : "");
        model_append_area(text, book, areas[i]);
    }
    if (count) {
        book_define_name(book, name, sheet, text->str, true);
    } else {
        book_remove_name(book, name, sheet);
    }
}

static void store_constraint(Book *book, int32_t sheet, const Constraint *constraint,
                             unsigned number) {
    static const char *const KIND_LABELS[] = {"\"integer\"", "\"binary\"", "\"AllDifferent\""};
    char name[NAME_SIZE];
    g_snprintf(name, sizeof name, "solver_lhs%u", number);
    store_areas(book, sheet, name, &constraint->left, 1);
    g_snprintf(name, sizeof name, "solver_rel%u", number);
    store_number(book, sheet, name, constraint->relation);
    g_snprintf(name, sizeof name, "solver_rhs%u", number);
    book_define_name(book, name, sheet,
                     relation_is_kind(constraint->relation)
                         ? KIND_LABELS[constraint->relation - RELATION_INTEGER]
                         : constraint->right,
                     true);
}

void model_store(const Model *model, Book *book) {
    const int32_t sheet = model->sheet;
    const Area objective = area_of_cell(model->objective);
    store_areas(book, sheet, "solver_adj", (const Area *)model->variables->data,
                model->variables->len);
    store_areas(book, sheet, "solver_opt", &objective, model->has_objective);
    store_number(book, sheet, "solver_typ", model->goal);
    store_number(book, sheet, "solver_val", model->target);
    model_store_engine(model, book);
    store_number(book, sheet, "solver_neg", model->nonnegative ? SWITCH_ON : SWITCH_OFF);
    store_number(book, sheet, "solver_rsd", (double)model->seed);
    store_number(book, sheet, "solver_num", model->constraints->len);
    for (unsigned i = 0; i < model->constraints->len; i++) {
        store_constraint(book, sheet, model_constraint(model, i), i + 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(USUAL_OPTIONS); i++) {
        if (!book_find_name(book, USUAL_OPTIONS[i].name, sheet)) {
            book_define_name(book, USUAL_OPTIONS[i].name, sheet, USUAL_OPTIONS[i].text, true);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STOPPING_OPTIONS); i++) {
        const double usual = STOPPING_OPTIONS[i].usual;
        if (stored_number(book, sheet, STOPPING_OPTIONS[i].name, usual) == usual) {
            store_number(book, sheet, STOPPING_OPTIONS[i].name, STOPPING_OPTIONS[i].strict);
        }
    }
}

void model_store_seed(const Model *model, Book *book) {
    if (model->seed_given) {
        store_number(book, model->sheet, "solver_rsd", (double)model->seed);
    }
}

void model_store_open_bounds(const Model *model, Book *book) {
    const int32_t sheet = model->sheet;
    const bool samples = model->engine == ENGINE_EVOLUTIONARY ||
                         (model->engine == ENGINE_GRG &&
                          stored_number(book, sheet, "solver_msl", SWITCH_OFF) == SWITCH_ON);
    if (samples && stored_number(book, sheet, "solver_rbv", SWITCH_ON) != SWITCH_OFF) {
        store_number(book, sheet, "solver_rbv", SWITCH_OFF);
    }
}

void model_store_engine(const Model *model, Book *book) {
    const int32_t sheet = model->sheet;
    store_number(book, sheet, "solver_eng", model->engine);
    /* What this switch does depends on the engine. */
    store_number(book, sheet, "solver_rlx", model->ignore_integers ? SWITCH_ON : SWITCH_OFF);
    /* Older versions of Solver read this switch in place of the engine. */
    if (book_find_name(book, "solver_lin", sheet)) {
        store_number(book, sheet, "solver_lin",
                     model->engine == ENGINE_SIMPLEX ? SWITCH_ON : SWITCH_OFF);
    }
}

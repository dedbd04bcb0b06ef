/* Words what changed in the Solver models. The order of variables and constraints doesn't count. */
#include "diff/differences.h"
#include "diff/same_formula.h"
#include "sheet/names.h"
#include "solver/model/model.h"

#include <string.h>

/* The names that a Model's parts are read from, without "solver_" and any number. */
static const char *const PART_NAMES[] = {"adj", "opt", "typ", "val", "num", "lhs", "rel", "rhs",
                                         "neg", "rlx", "eng", "lin", "int", "ver", NULL};
static const char *const ENGINE_NAMES[] = {[ENGINE_GRG] = "GRG Nonlinear",
                                           [ENGINE_SIMPLEX] = "Simplex LP",
                                           [ENGINE_EVOLUTIONARY] = "Evolutionary"};

typedef struct ModelPair {
    Differences *differences;
    const Pairing *pairing;
    const SheetPair *sheets;
    Model *models[VERSIONS]; /* NULL if the sheet has none, or it can't be read */
} ModelPair;

static void add_change(const ModelPair *pair, const char *subject, const char *older,
                       const char *newer) {
    differences_add_change(pair->differences, DIFFERENCE_MODEL,
                           book_sheet_name(pair->pairing->books[NEWER], pair->sheets->sheet[NEWER]),
                           subject, older, newer);
}

static char *describe_objective(const Book *book, const Model *model) {
    if (!model || !model->has_objective) {
        return NULL;
    }
    g_autofree char *cell = book_describe(book, area_of_cell(model->objective));
    char target[NUMBER_TEXT_SIZE];
    number_format(model->target, target);
    return model->goal == GOAL_TARGET
               ? g_strdup_printf("bring %s to %s", cell, target)
               : g_strdup_printf("%s %s", model->goal == GOAL_MAX ? "maximise" : "minimise", cell);
}

static void compare_objectives(const ModelPair *pair) {
    const Model *older = pair->models[OLDER];
    const Model *newer = pair->models[NEWER];
    g_autofree char *was = describe_objective(pair->pairing->books[OLDER], older);
    g_autofree char *is = describe_objective(pair->pairing->books[NEWER], newer);
    const bool same = was && is ? older->goal == newer->goal && older->target == newer->target &&
                                      same_area(pair->pairing, area_of_cell(older->objective),
                                                area_of_cell(newer->objective))
                                : was == is;
    if (!same) {
        add_change(pair, "objective", was, is);
    }
}

/* A range of variables, or a constraint. */
typedef struct ModelPart {
    Area area;
    const Constraint *constraint; /* NULL for variables */
    FormulaId right;              /* 0 if there is none */
    bool is_matched;
} ModelPart;

static GArray *list_parts(const Model *model, Book *book) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(ModelPart));
    for (guint i = 0; model && i < model->variables->len; i++) {
        g_array_append_vals(parts, &(ModelPart){.area = g_array_index(model->variables, Area, i)},
                            1);
    }
    for (guint i = 0; model && i < model->constraints->len; i++) {
        ModelPart part = {.constraint = model_constraint(model, i)};
        part.area = part.constraint->left;
        if (!relation_is_kind(part.constraint->relation)) {
            part.right = book_compile(book, part.constraint->right, strlen(part.constraint->right),
                                      (Address){.sheet = model->sheet});
        }
        g_array_append_val(parts, part);
    }
    return parts;
}

static bool same_subject(const ModelPair *pair, const ModelPart *older, const ModelPart *newer) {
    return !older->constraint == !newer->constraint &&
           same_area(pair->pairing, older->area, newer->area);
}

static bool same_address(const ModelPair *pair G_GNUC_UNUSED, const ModelPart *older,
                         const ModelPart *newer) {
    Area area = older->area;
    area.sheet = newer->area.sheet;
    return !older->constraint == !newer->constraint &&
           memcmp(&area, &newer->area, sizeof area) == 0;
}

static bool same_part(const ModelPair *pair, const ModelPart *older, const ModelPart *newer) {
    return same_subject(pair, older, newer) &&
           (!older->constraint ||
            (older->constraint->relation == newer->constraint->relation &&
             (!older->right ||
              same_definition(pair->pairing, (FormulaId[]){older->right, newer->right},
                              pair->sheets->sheet))));
}

/* Marks and returns the first unmatched older part that passes, trying `hint` first; or NULL. */
static const ModelPart *
match_part(const ModelPair *pair, GArray *older, ModelPart *newer, guint hint,
           bool (*passes)(const ModelPair *, const ModelPart *, const ModelPart *)) {
    for (guint i = 0; i < older->len; i++) {
        ModelPart *part = &g_array_index(older, ModelPart, (hint + i) % older->len);
        if (!part->is_matched && passes(pair, part, newer)) {
            part->is_matched = newer->is_matched = true;
            return part;
        }
    }
    return NULL;
}

static char *describe_part(const Book *book, const ModelPart *part) {
    if (!part) {
        return NULL;
    }
    g_autofree char *cells = book_describe(book, part->area);
    const Constraint *constraint = part->constraint;
    return g_strjoin(" ", cells, constraint ? relation_symbol(constraint->relation) : NULL,
                     constraint && part->right ? constraint->right : NULL, NULL);
}

static void add_part(const ModelPair *pair, const char *subject, const ModelPart *older,
                     const ModelPart *newer) {
    g_autofree char *was = describe_part(pair->pairing->books[OLDER], older);
    g_autofree char *is = describe_part(pair->pairing->books[NEWER], newer);
    add_change(pair, subject, was, is);
}

static const char *subject_of(const ModelPart *part) {
    return part->constraint ? "constraint" : "variables";
}

static void compare_parts(const ModelPair *pair) {
    g_autoptr(GArray) older = list_parts(pair->models[OLDER], pair->pairing->books[OLDER]);
    g_autoptr(GArray) newer = list_parts(pair->models[NEWER], pair->pairing->books[NEWER]);
    for (guint i = 0; i < newer->len; i++) {
        match_part(pair, older, &g_array_index(newer, ModelPart, i), i, same_part);
    }
    for (guint i = 0; i < newer->len; i++) {
        ModelPart *part = &g_array_index(newer, ModelPart, i);
        if (!part->is_matched) {
            const ModelPart *was = match_part(pair, older, part, i, same_subject);
            add_part(pair, subject_of(part),
                     was ? was : match_part(pair, older, part, i, same_address), part);
        }
    }
    for (guint i = 0; i < older->len; i++) {
        const ModelPart *part = &g_array_index(older, ModelPart, i);
        if (!part->is_matched) {
            add_part(pair, subject_of(part), part, NULL);
        }
    }
}

static void compare_switch(const ModelPair *pair, const char *subject, bool older, bool newer) {
    if (older != newer) {
        add_change(pair, subject, older ? "on" : "off", newer ? "on" : "off");
    }
}

static void compare_choices(const ModelPair *pair) {
    const Model *older = pair->models[OLDER];
    const Model *newer = pair->models[NEWER];
    compare_switch(pair, "non-negative variables:", older->nonnegative, newer->nonnegative);
    compare_switch(pair, "ignoring integer constraints:", older->ignore_integers,
                   newer->ignore_integers);
    if (older->engine != newer->engine) {
        add_change(pair, "Excel's method:", ENGINE_NAMES[older->engine],
                   ENGINE_NAMES[newer->engine]);
    }
}

/* Compares the solver_* names that both versions have: the options, or with `all` the parts too. */
static void compare_stored_names(const ModelPair *pair, bool all) {
    g_autoptr(GPtrArray) names = book_names(pair->pairing->books[NEWER]);
    for (guint i = 0; i < names->len; i++) {
        const Name *newer = names->pdata[i];
        if (newer->scope != pair->sheets->sheet[NEWER] ||
            !g_str_has_prefix(newer->name, "solver_")) {
            continue;
        }
        g_autofree char *key = g_strndup(newer->name + strlen("solver_"), strlen("adj"));
        const Name *older =
            book_find_name(pair->pairing->books[OLDER], newer->name, pair->sheets->sheet[OLDER]);
        if (older && (all || !g_strv_contains(PART_NAMES, key)) &&
            !same_definition(pair->pairing, (FormulaId[]){older->formula, newer->formula},
                             pair->sheets->sheet)) {
            add_change(pair, newer->name, older->text, newer->text);
        }
    }
}

static void compare_models(ModelPair *pair) {
    GError *faults[VERSIONS] = {NULL};
    for (Version version = OLDER; version < VERSIONS; version++) {
        Book *book = pair->pairing->books[version];
        const int32_t sheet = pair->sheets->sheet[version];
        pair->models[version] =
            model_is_stored(book, sheet) ? model_read(book, sheet, &faults[version]) : NULL;
    }
    if (faults[OLDER] && faults[NEWER]) {
        compare_stored_names(pair, true);
    } else if (faults[NEWER]) {
        add_change(pair, "", pair->models[OLDER] ? "a sound model" : NULL, faults[NEWER]->message);
    } else if (faults[OLDER]) {
        add_change(pair, "", faults[OLDER]->message, pair->models[NEWER] ? "a sound model" : NULL);
    } else {
        compare_objectives(pair);
        compare_parts(pair);
    }
    if (pair->models[OLDER] && pair->models[NEWER]) {
        compare_choices(pair);
        compare_stored_names(pair, false);
    }
    for (Version version = OLDER; version < VERSIONS; version++) {
        g_clear_pointer(&pair->models[version], model_free);
        g_clear_error(&faults[version]);
    }
}

void find_changed_models(Differences *differences) {
    const Pairing *pairing = differences->pairing;
    for (int32_t sheet = 0; sheet < book_sheet_count(pairing->books[NEWER]); sheet++) {
        if (pairing->pairs[NEWER][sheet]) {
            compare_models(&(ModelPair){.differences = differences,
                                        .pairing = pairing,
                                        .sheets = pairing->pairs[NEWER][sheet]});
        }
    }
}

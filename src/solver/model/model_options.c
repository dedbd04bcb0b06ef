#include "solver/model/model_options.h"

#include "sheet/recalc/calculate.h"
#include "sheet/recalc/enter.h"
#include "solver/model/amend.h"

#include <string.h>

static const char *const GOAL_OPTIONS[] = {
    [GOAL_MAX] = "max", [GOAL_MIN] = "min", [GOAL_TARGET] = "target"};

static size_t count_goals(const Options *options) {
    return options_count(options, "max") + options_count(options, "min") +
           options_count(options, "target");
}

/* The sheet that the first variable cells name, or -1. */
static int32_t sheet_of_variables(Book *book, const Options *options) {
    const char *text = options_nth(options, "vary", 0);
    Arena arena = {0};
    const Reference *first = text ? book_resolve(book, text, 0, &arena, NULL) : NULL;
    const Reference *second =
        first ? book_resolve(book, text, book_sheet_count(book) - 1, &arena, NULL) : NULL;
    const bool named = second && first->areas[0].sheet == second->areas[0].sheet;
    const int32_t sheet = named ? first->areas[0].sheet : -1;
    arena_clear(&arena);
    return sheet;
}

bool model_choose_sheet(Book *book, const Options *options, int32_t *sheet, GError **error) {
    if (options_has(options, "sheet")) {
        return book_choose_sheet(book, options_text(options, "sheet"), sheet, error);
    }
    const int32_t varied = sheet_of_variables(book, options);
    if (varied >= 0) {
        *sheet = varied;
        return true;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    int count = 0;
    for (int32_t other = 0; other < book_sheet_count(book); other++) {
        if (model_is_stored(book, other)) {
            g_string_append_printf(list, "\n  %s", book_sheet_name(book, other));
            *sheet = other;
            count++;
        }
    }
    if (count > 1) {
        return fail(error, FAILURE_USAGE,
                    "%d sheets have a Solver model; choose one with --sheet:%s", count, list->str);
    }
    return count || options_has(options, "vary") ||
           fail(error, FAILURE_CONTENT,
                "the workbook has no Solver model; define one with --max, --min or --target, and "
                "--vary");
}

static bool read_goal(Model *model, Book *book, const Options *options, GError **error) {
    if (count_goals(options) > 1) {
        return fail(error, FAILURE_USAGE, "give only one of --max, --min and --target");
    }
    for (Goal goal = GOAL_MAX; goal <= GOAL_TARGET; goal++) {
        const char *text = options_text(options, GOAL_OPTIONS[goal]);
        if (text) {
            return goal == GOAL_TARGET ? amend_target(model, book, text, error)
                                       : amend_objective(model, book, text, goal, error);
        }
    }
    return true;
}

static bool read_variables(Model *model, Book *book, const Options *options, GError **error) {
    if (!options_has(options, "vary")) {
        return model->variables->len ||
               fail(error, FAILURE_USAGE, "give the model's variable cells with --vary");
    }
    g_array_set_size(model->variables, 0);
    bool sound = true;
    for (size_t i = 0; sound && i < options_count(options, "vary"); i++) {
        sound = amend_variables(model, book, options_nth(options, "vary", i), error);
    }
    amend_drop_stray_kinds(model);
    return sound;
}

static bool is_goal_seek(const Model *model, const Options *options) {
    return options_has(options, "target") && model->variables->len == 1 &&
           area_is_cell(g_array_index(model->variables, Area, 0));
}

static bool amend(Model *model, Book *book, const Options *options, bool fresh, GError **error) {
    bool sound =
        read_goal(model, book, options, error) && read_variables(model, book, options, error);
    for (size_t i = 0; sound && i < options_count(options, "such-that"); i++) {
        sound = amend_constraint(model, book, options_nth(options, "such-that", i), error);
    }
    if (sound && fresh && !model->has_objective && !model->constraints->len) {
        return fail(error, FAILURE_USAGE,
                    "the model has nothing to reach; give --max, --min, --target or --such-that");
    }
    /* Goal Seek, unlike Solver, assumes no sign. */
    if (options_flag(options, "allow-negative") || (fresh && is_goal_seek(model, options))) {
        model->nonnegative = false;
    }
    model->overwrite_formulas = options_flag(options, "overwrite-formulas");
    return sound;
}

Model *model_from_options(Book *book, const Options *options, bool *amended, GError **error) {
    int32_t sheet = 0;
    if (!model_choose_sheet(book, options, &sheet, error)) {
        return NULL;
    }
    const bool varied = options_has(options, "vary");
    const bool fresh = options_flag(options, "new") || (varied && !model_is_stored(book, sheet));
    g_autoptr(Model) model = fresh ? model_new(sheet) : model_read(book, sheet, error);
    if (!model || !amend(model, book, options, fresh, error)) {
        return NULL;
    }
    int64_t seed = -1;
    if (!options_integer(options, "seed", 0, INT64_MAX, &seed, error)) {
        return NULL;
    }
    /* Excel's seeds have 32 bits, and so do those of the searches. */
    model->seed_given = seed >= 0;
    model->seed = model->seed_given ? (uint32_t)seed : model->seed;
    if (amended) {
        *amended = varied || count_goals(options) || options_has(options, "such-that") ||
                   options_flag(options, "allow-negative");
    }
    return g_steal_pointer(&model);
}

#include "sheet/query/plan.h"

#include "sheet/operators/operators.h"
#include "sheet/query/conditions.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_LINES = 40 /* quicker to read than to plan better for */ };

typedef struct Planner {
    QueryParts parts;
    const PlanGoal *goal;
    LinePlans *plans;
    Places odd_lists[4 * MOST_QUERY_NODES];
    int32_t odd_count;
} Planner;

static Arena *arena_of(const Planner *planner) {
    return planner->parts.context->host->arena;
}

static bool suffices(const Planner *planner, const Assumptions *assumptions, ValueSet *background) {
    *background = parts_values(&planner->parts, assumptions);
    return planner->goal->negligible(*background, planner->goal->key);
}

static void add_lists(Arena *arena, LinePlan *plan, const Places *lists, int32_t count) {
    Places *all = ARENA_NEW(arena, Places, plan->list_count + count);
    for (int32_t i = 0; i < plan->list_count + count; i++) {
        all[i] = i < count ? lists[i] : plan->lists[i - count];
        plan->size += i < count ? lists[i].count : 0;
    }
    plan->lists = all;
    plan->list_count += count;
}

static void note_narrow_window(LinePlans *plans, const LinePlan *plan) {
    LinePlan *two = plans->narrowest;
    const int place = !two[0].window || two[0].window->order == plan->window->order ? 0 : 1;
    if (!two[place].window || plan->size < two[place].size) {
        two[place] = *plan;
    }
    if (two[1].window && two[1].size < two[0].size) {
        const LinePlan wider = two[0];
        two[0] = two[1];
        two[1] = wider;
    }
}

static void offer(const Planner *planner, LinePlan plan, const Assumptions *assumptions) {
    if (assumptions->without_odd_lines) {
        add_lists(arena_of(planner), &plan, planner->odd_lists, planner->odd_count);
    }
    LinePlans *plans = planner->plans;
    if (!plans->found || plan.size < plans->best.size) {
        plans->best = plan;
        plans->found = true;
    }
    if (plan.window) {
        note_narrow_window(plans, &plan);
    }
    if (plan.window && plan.list_count == 0 && !assumptions->without_odd_lines) {
        plans->windows[plans->window_count++] = plan;
    }
}

/* Lists the conditions that have a usual result, those with the fewest other lines first. */
static int32_t rank_equalities(const QueryParts *parts, int32_t *ranked) {
    int32_t count = 0;
    for (int32_t i = 0; i < parts->condition_count; i++) {
        if (parts->conditions[i].size < 0) {
            continue;
        }
        int32_t place = count++;
        for (; place > 0 && parts->conditions[ranked[place - 1]].size > parts->conditions[i].size;
             place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = i;
    }
    return count;
}

/* Assumes one usual result after another until that suffices, and then drops those it can spare. */
static void plan_by_equalities(const Planner *planner, Assumptions assumptions) {
    const QueryCondition *conditions = planner->parts.conditions;
    int32_t ranked[MOST_CONDITIONS];
    const int32_t count = rank_equalities(&planner->parts, ranked);
    LinePlan plan = {0};
    int32_t used = 0;
    bool enough = false;
    for (; used < count && !enough; used++) {
        assumptions.results[ranked[used]] = conditions[ranked[used]].usual;
        enough = suffices(planner, &assumptions, &plan.background);
    }
    if (!enough) {
        return;
    }
    for (int32_t i = used - 1; i >= 0; i--) {
        const QueryCondition *condition = &conditions[ranked[i]];
        ValueSet background;
        assumptions.results[ranked[i]].kinds = 0;
        if (i < used - 1 && condition->size > 0 && suffices(planner, &assumptions, &background)) {
            plan.background = background;
        } else {
            assumptions.results[ranked[i]] = condition->usual;
            add_lists(arena_of(planner), &plan, condition->lists, condition->list_count);
        }
    }
    offer(planner, plan, &assumptions);
}

static void plan_by_unseen(const Planner *planner, Assumptions assumptions) {
    for (int32_t i = 0; i < planner->parts.condition_count; i++) {
        const QueryCondition *condition = &planner->parts.conditions[i];
        LinePlan plan = {.size = FEW_LINES, .unseen = condition->unseen};
        assumptions.results[i] = condition->usual;
        if (plan.unseen && suffices(planner, &assumptions, &plan.background)) {
            offer(planner, plan, &assumptions);
        }
        assumptions.results[i].kinds = 0;
    }
}

static bool cuts_order(const QueryCondition *condition) {
    return condition->node->action.kind == QUERY_OPERATOR &&
           condition->subject->action.width == 1 &&
           (condition->key.kind == VALUE_NUMBER || condition->key.kind == VALUE_TEXT);
}

static bool cuts_same_order(const QueryCondition *a, const QueryCondition *b) {
    return cuts_order(a) && a->subject == b->subject && a->key.kind == b->key.kind;
}

/* The conditions on one order, and the ranks at which their results may change. */
typedef struct Cuts {
    int32_t conditions[MOST_CONDITIONS];
    int32_t ranks[MOST_SPANS + 1];
    int32_t count;
} Cuts;

static void find_cuts(const QueryParts *parts, const QueryCondition *first, PlanWindow *window,
                      Cuts *cuts) {
    cuts->ranks[0] = 0;
    cuts->ranks[1] = window->order->count;
    cuts->count = 2;
    for (int32_t i = 0; i < parts->condition_count; i++) {
        const QueryCondition *condition = &parts->conditions[i];
        if (cuts_same_order(condition, first)) {
            cuts->conditions[window->condition_count] = i;
            window->conditions[window->condition_count++] = condition->node;
            cuts->ranks[cuts->count++] = order_rank(window->order, condition->key, false);
            cuts->ranks[cuts->count++] = order_rank(window->order, condition->key, true);
        }
    }
    qsort(cuts->ranks, (size_t)cuts->count, sizeof(int32_t), compare_ranks);
}

/* Assumes the results that the conditions have at a rank, and returns a bit for each. */
static uint32_t assume_at(const Planner *planner, const PlanWindow *window, const Cuts *cuts,
                          int32_t rank, Assumptions *assumptions) {
    uint32_t truths = 0;
    for (int32_t i = 0; i < window->condition_count; i++) {
        const bool holds = node_element(planner->parts.context->host, window->conditions[i],
                                        window->order->lines[rank], 0)
                               .boolean;
        assumptions->results[cuts->conditions[i]].kinds = holds ? SET_TRUE : SET_FALSE;
        truths |= (uint32_t)holds << i;
    }
    return truths;
}

static void plan_by_window(const Planner *planner, const QueryCondition *first,
                           const LineOrder *order, Assumptions assumptions) {
    PlanWindow *window = ARENA_NEW(arena_of(planner), PlanWindow, 1);
    window->order = order;
    window->count = window->condition_count = 0;
    Cuts cuts;
    find_cuts(&planner->parts, first, window, &cuts);
    LinePlan plan = {.window = window};
    uint32_t before = UINT32_MAX;
    bool negligible = false;
    for (int32_t i = 0; i + 1 < cuts.count; i++) {
        const RankSpan span = {cuts.ranks[i], cuts.ranks[i + 1]};
        if (span.low == span.high) {
            continue;
        }
        const uint32_t truths = assume_at(planner, window, &cuts, span.low, &assumptions);
        if (truths != before) {
            ValueSet background = parts_values(&planner->parts, &assumptions);
            set_unite(&background, plan.background);
            negligible = planner->goal->negligible(background, planner->goal->key);
            plan.background = negligible ? background : plan.background;
        }
        if (!negligible && truths != before) {
            window->truths[window->count] = truths;
            window->spans[window->count++] = span;
        }
        if (!negligible) {
            window->spans[window->count - 1].high = span.high;
            plan.size += span.high - span.low;
        }
        before = truths;
    }
    /* The order leaves errors out. */
    const Places faults = occurrences_within(&first->subject->elements->faults, order->all_lines);
    add_lists(arena_of(planner), &plan, &faults,
              faults.count > 0 && !assumptions.without_odd_lines);
    offer(planner, plan, &assumptions);
}

/* Whether it is the first of the conditions on its order that is no plain equality. */
static bool opens_window(const QueryParts *parts, const QueryCondition *condition) {
    for (const QueryCondition *other = parts->conditions; other <= condition; other++) {
        if (cuts_same_order(other, condition) && other->node->action.variant != OPERATOR_EQUAL) {
            return other == condition;
        }
    }
    return false;
}

static bool is_good(const LinePlans *plans) {
    return plans->found && plans->best.size <= FEW_LINES;
}

static void plan_by_windows(const Planner *planner) {
    const QueryParts *parts = &planner->parts;
    const LinePlans *plans = planner->plans;
    const int32_t lines = parts->query.stored;
    for (int32_t i = 0; i < parts->condition_count && !is_good(plans); i++) {
        const QueryCondition *condition = &parts->conditions[i];
        if (!opens_window(parts, condition)) {
            continue;
        }
        const LineOrder *order = order_of_node(
            parts->context, condition->subject, lines, condition->key.kind == VALUE_TEXT,
            plans->found ? (int32_t)MIN(plans->best.size, lines) : lines);
        for (int odd = 0; order && odd <= (planner->odd_count > 0); odd++) {
            plan_by_window(planner, condition, order, (Assumptions){.without_odd_lines = odd});
        }
    }
}

void query_plan(const QueryContext *context, ArrayQuery query, const PlanGoal *goal,
                LinePlans *plans) {
    Planner planner;
    planner.goal = goal;
    planner.plans = plans;
    plans->found = false;
    plans->window_count = 0;
    plans->narrowest[0].window = plans->narrowest[1].window = NULL;
    parts_find(&planner.parts, context, query);
    planner.odd_count = parts_odd_lines(&planner.parts, planner.odd_lists);
    for (int odd = 0; odd <= (planner.odd_count > 0) && !is_good(plans); odd++) {
        plan_by_equalities(&planner, (Assumptions){.without_odd_lines = odd});
    }
    if (goal->searches && !is_good(plans)) {
        plan_by_unseen(&planner, (Assumptions){0});
    }
    plan_by_windows(&planner);
    if (goal->searches && (!plans->found || plans->best.size >= FEW_LINES)) {
        plans->all = parts_values(&planner.parts, &(Assumptions){0});
    } else {
        plans->all = set_of_anything(context->host);
    }
    plans->found = plans->found && !context->host->waiting;
}

static OrderSpans window_spans(const PlanWindow *window) {
    return (OrderSpans){window->order, window->spans, window->count};
}

void plans_narrow(const QueryContext *context, const PlanGoal *goal, LinePlans *plans) {
    const LinePlan *two = plans->narrowest;
    if (is_good(plans) || !two[1].window) {
        return;
    }
    LinePlan plan = {.background = two[0].background};
    set_unite(&plan.background, two[1].background);
    Places shared;
    if (!goal->negligible(plan.background, goal->key) ||
        !orders_cross(context, window_spans(two[0].window), window_spans(two[1].window),
                      (int32_t)MIN(plans->best.size, two[0].size), &shared)) {
        return;
    }
    add_lists(context->host->arena, &plan, &shared, 1);
    for (int i = 0; i < 2; i++) {
        add_lists(context->host->arena, &plan, two[i].lists, two[i].list_count);
    }
    plans->best = plan.size < plans->best.size ? plan : plans->best;
}

static Places unite_lines(Arena *arena, Places a, Places b) {
    if (a.count == 0 || b.count == 0) {
        return a.count ? a : b;
    }
    int32_t *lines = ARENA_NEW(arena, int32_t, a.count + b.count);
    int32_t count = 0;
    for (int32_t i = 0, k = 0; i < a.count || k < b.count; count++) {
        lines[count] = MIN(i < a.count ? a.at[i] : INT32_MAX, k < b.count ? b.at[k] : INT32_MAX);
        i += i < a.count && a.at[i] == lines[count];
        k += k < b.count && b.at[k] == lines[count];
    }
    return (Places){lines, count};
}

Places plan_lines(Arena *arena, const LinePlan *plan) {
    const PlanWindow *window = plan->window;
    Places lines =
        window ? order_lines(arena, window->order, window->spans, window->count) : (Places){0};
    for (int32_t i = 0; i < plan->list_count; i++) {
        lines = unite_lines(arena, lines, plan->lists[i]);
    }
    return lines;
}

QueryNode *window_node(const QueryContext *context, const PlanWindow *window, int32_t span,
                       QueryNode *node) {
    QueryOperand operands[MOST_QUERY_OPERANDS];
    for (int32_t i = 0; i < window->condition_count; i++) {
        if (node == window->conditions[i]) {
            operands[0] = operand_of_node(node->origin);
            operands[1] = (QueryOperand){.value = value_boolean(window->truths[span] >> i & 1)};
            const QueryAction action = {
                .kind = QUERY_ASSUMED, .across = node->action.across, .width = 1};
            return node_find(context, action, operands, 2);
        }
    }
    if (!node->conditional) {
        return node;
    }
    for (int32_t i = 0; i < node->count; i++) {
        operands[i] = node->operands[i];
        if (operand_is_elementwise(&operands[i])) {
            operands[i].query.node = window_node(context, window, span, operands[i].query.node);
        }
    }
    return node_find(context, node->action, operands, node->count);
}

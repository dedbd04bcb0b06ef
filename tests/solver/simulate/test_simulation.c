#include "sheet/names.h"
#include "solver/simulate/simulation.h"

#include "support/books.h"
#include "support/program.h"

enum { TRIALS = 700 };

/* Cells and their contents, as for test_put. The output is A1. */
typedef struct RandomModel {
    const char *entries[8];
    bool by_graph;
    double mean, deviation;
} RandomModel;

static const RandomModel MODELS[] = {
    {{"A1", "=RAND()-RAND()"}, true, 0, 0.408248},
    {{"A1", "=Noise+Noise"}, true, 1, 0.408248},
    {{"A1", "=IF(RAND()<0.5,Noise,2+Noise)+Noise"}, true, 2, 1.080123},
    {{"A1", "=LET(x,RAND(),x-x)+RANDBETWEEN(1,6)"}, true, 3.5, 1.707825},
    {{"A1", "=RANDBETWEEN(0,RANDBETWEEN(0,1))"}, true, 0.25, 0.433013},
    {{"A1", "=SUM(MAP(D1:D3,LAMBDA(v,IF(RAND()<0.5,v,0))))"}, true, 3, 1.870829},
    {{"A1", "=SUM(B1#)", "B1", "#=RANDARRAY(12,1,1,2)"}, true, 18, 1},
    {{"A1", "=NORM.INV(RAND(),1E9,B1)", "B1", "=1+0*RAND()"}, true, 1e9, 1},
    {{"A1", "=1E-9*BETA.INV(RAND(),2,2)"}, true, 0.5e-9, 0.223607e-9},
    {{"A1", "=INDEX(D1:D3,RANDBETWEEN(1,3))"}, true, 2, 0.816497},
    {{"A1", "=IFERROR(EXP(1000*RANDBETWEEN(0,1)),3)"}, true, 2, 1},
    {{"A1", "=--ISERROR(EXP(1000*RANDBETWEEN(0,1)))"}, true, 0.5, 0.5},
    {{"A1", "=IF(B1=\"up\",1,-1)", "B1", "=IF(RAND()<0.5,\"up\",\"down\")"}, true, 0, 1},
    {{"A1", "=SUM(INDEX(D1:D3,RANDBETWEEN(0,3)))"}, false, 3, 1.870829},
    {{"A1", "=INDIRECT(\"B\"&RANDBETWEEN(1,2))", "B1:B2", "=RAND()+ROW()"}, false, 2, 0.577350},
    {{"A1", "=OFFSET(B1,1,0)", "B2", "=RAND()"}, true, 0.5, 0.288675},
    {{"A1", "=SUM(B2:B9)", "B1", "#=SEQUENCE(RANDBETWEEN(1,2))"}, false, 1, 1},
    {{"A1", "=RAND()+B1/2", "B1", "=A1"}, false, 1, 0.577350},
};

static Book *book_of(const char *const *entries) {
    Book *book = test_book();
    BookSettings settings = book_settings(book);
    settings.iterate = true;
    settings.iterate_count = 100;
    settings.iterate_change = 0.001;
    book_configure(book, settings);
    book_define_name(book, "Noise", -1, "RAND()", false);
    test_put(book, "D1:D3", "=ROW()");
    for (; *entries; entries += 2) {
        test_put(book, entries[0], entries[1]);
    }
    book_calculate(book, NULL);
    return book;
}

static Simulation *run(Book *book, const char *output, uint64_t first, size_t trials,
                       bool recalculate) {
    Simulation *simulation = simulation_new(book, first, trials);
    simulation->recalculate = recalculate;
    ck_assert(simulation_add_outputs(simulation, test_area(book, output), output, NULL));
    ck_assert(simulation_plan(simulation, NULL));
    ck_assert(simulation_run(simulation, NULL, NULL));
    return simulation;
}

TEST_EACH(both_routes_give_each_trial_on_any_threads, G_N_ELEMENTS(MODELS)) {
    const RandomModel *model = &MODELS[_i];
    Book *book = book_of(model->entries);
    g_setenv("CELLSOLVE_THREADS", "1", true);
    g_autoptr(Simulation) whole = run(book, "A1", 1, 3 * TRIALS, false);
    g_setenv("CELLSOLVE_THREADS", "3", true);
    g_autoptr(Simulation) shared = run(book, "A1", 1, 3 * TRIALS, false);
    g_autoptr(Simulation) piece = run(book, "A1", 1 + TRIALS, TRIALS, true);
    const SimulatedCell *output = simulation_cell(whole, 0);
    ck_assert(whole->recalculate != model->by_graph || !model->by_graph);
    ck_assert_mem_eq(output->values, simulation_cell(shared, 0)->values,
                     sizeof(double) * 3 * TRIALS);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        assert_near(simulation_cell(piece, 0)->values[trial] / model->deviation,
                    output->values[TRIALS + trial] / model->deviation, 1e-14);
    }
    simulation_sum_up(whole);
    ck_assert_uint_eq(output->moments.count, whole->trials);
    ck_assert_double_eq_tol(output->moments.mean, model->mean, 4 * output->moments.standard_error);
    assert_near(output->moments.deviation / model->deviation, 1, 0.06);
    book_free(book);
}

static const char *const INVERSES[] = {"=BETA.INV(RAND(),2.3,3.7,10,50)",
                                       "=BETA.INV(RAND(),0.02,0.05,1,2)",
                                       "=BETAINV(RAND(),900,1)",
                                       "=GAMMA.INV(RAND(),0.1,1E9)",
                                       "=GAMMA.INV(RAND(),5E5,1E-9)",
                                       "=GAMMA.INV(0.3,RAND(),1)",
                                       "=CHISQ.INV.RT(RAND(),3)",
                                       "=T.INV(RAND(),1)",
                                       "=TINV(RAND(),5)",
                                       "=F.INV(RAND(),3,2)",
                                       "=BINOM.INV(20,0.3,RAND())",
                                       "=BINOM.INV(1E6,0.5,RAND())",
                                       "=CRITBINOM(9,RAND(),0.5)",
                                       "=INT(BETA.INV(RANDBETWEEN(1,3)/4,1,1,0,4))"};

TEST_EACH(tables_give_the_inverse_distributions, G_N_ELEMENTS(INVERSES)) {
    Book *book = book_of((const char *[]){"A1", INVERSES[_i], NULL});
    g_autoptr(Simulation) tabled = run(book, "A1", 1, 3000, false);
    g_autoptr(Simulation) searched = run(book, "A1", 1, 3000, true);
    ck_assert(!tabled->recalculate);
    for (size_t trial = 0; trial < 3000; trial++) {
        assert_near(simulation_cell(tabled, 0)->values[trial],
                    simulation_cell(searched, 0)->values[trial], 1e-12);
    }
    book_free(book);
}

TEST(errors_and_texts_are_counted) {
    Book *book = book_of((const char *[]){"A1", "=CHOOSE(RANDBETWEEN(1,4),1/0,\"x\",5,7)", "A2",
                                          "=RAND()<0.25", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1:A9", 1, 4000, false);
    simulation_sum_up(simulation);
    ck_assert_uint_eq(simulation->outputs, 2);
    const SimulatedCell *mixed = simulation_cell(simulation, 0);
    assert_near((double)mixed->moments.count, 2000, 0.06);
    assert_near(mixed->moments.mean, 6, 0.02);
    assert_contains(mixed->first_error, " in trial ");
    ck_assert(!mixed->is_truth && simulation_cell(simulation, 1)->is_truth);
    assert_near(simulation_cell(simulation, 1)->moments.mean, 0.25, 0.03);
    book_free(book);
}

TEST_EACH(a_date_is_shown_by_the_day_unless_it_stays_within_one, 2) {
    Book *book =
        book_of((const char *[]){"A1", _i ? "=DATE(2024,2,27)+3*RAND()" : "=45000+RAND()/2", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 1, 100, false);
    simulation_sum_up(simulation);
    SimulatedCell *output = simulation_cell(simulation, 0);
    ck_assert(!simulation_shows_dates(simulation, output));
    output->is_date = true;
    ck_assert_int_eq(simulation_shows_dates(simulation, output), _i);
    g_autofree char *last = simulation_date(simulation, simulation_quantile(simulation, output, 1));
    ck_assert_str_eq(last, _i ? "2024-02-29" : "2023-03-15");
    book_free(book);
}

TEST(an_output_follows_a_spill_that_comes_and_goes) {
    Book *book = book_of((const char *[]){"B1", "#=SEQUENCE(RANDBETWEEN(1,4))", NULL});
    g_autoptr(Simulation) simulation = run(book, "B3", 1, 2000, false);
    simulation_sum_up(simulation);
    assert_near((double)simulation_cell(simulation, 0)->moments.count, 1000, 0.08);
    ck_assert_double_eq(simulation_cell(simulation, 0)->moments.mean, 3);
    book_free(book);
}

/* The variances are 16/12, 144/180 and 1/4, and the second influence has no direction. */
TEST(influences_of_any_shape_are_ranked) {
    Book *book = book_of((const char *[]){"A1", "=-4*B1+12*(B2-0.5)^2+(B3=\"a\")+0*B4", "B1:B5",
                                          "=RAND()", "B3", "=IF(RAND()<0.5,\"a\",\"b\")", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 1, 20000, false);
    simulation_sum_up(simulation);
    const GArray *found = simulation_cell(simulation, 0)->influences;
    static const double VARIANCES[] = {16.0 / 12, 144.0 / 180, 0.25};
    ck_assert_uint_eq(found->len, 3);
    for (guint i = 0; i < found->len; i++) {
        const Influence influence = g_array_index(found, Influence, i);
        ck_assert_int_eq(simulation_cell(simulation, influence.source)->cell.row, (int)i);
        assert_near(influence.share, VARIANCES[i] / (VARIANCES[0] + VARIANCES[1] + VARIANCES[2]),
                    0.02);
    }
    ck_assert_double_lt(g_array_index(found, Influence, 0).correlation, -0.7);
    assert_near(g_array_index(found, Influence, 1).correlation, 0, 0.03);
    ck_assert_double_nan(g_array_index(found, Influence, 2).correlation);
    book_free(book);
}

/* In each, B1 gives most of the variance, though B2 decides the order of most trials. */
static const char *const TAILED[] = {"=IF(B1<0.002,1000,0)+80*B2", "=EXP(3*NORM.S.INV(B1))+999*B2",
                                     "=1/B1^2+1E4*B2"};

TEST_EACH(an_influence_in_the_tail_comes_first, G_N_ELEMENTS(TAILED)) {
    Book *book = book_of((const char *[]){"A1", TAILED[_i], "B1:B2", "=RAND()", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 1, 20000, false);
    simulation_sum_up(simulation);
    const Influence first = g_array_index(simulation_cell(simulation, 0)->influences, Influence, 0);
    ck_assert_int_eq(simulation_cell(simulation, first.source)->cell.row, 0);
    ck_assert_double_gt(first.share, 0.6);
    book_free(book);
}

TEST(a_sole_influence_has_nearly_all_the_variance_in_few_trials) {
    Book *book = book_of((const char *[]){"A1", "=5+B1", "B1", "=RAND()", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 1, 100, false);
    simulation_sum_up(simulation);
    const GArray *found = simulation_cell(simulation, 0)->influences;
    ck_assert_double_gt(g_array_index(found, Influence, 0).share, 0.97);
    book_free(book);
}

TEST(values_that_differ_in_their_last_digits_are_ranked) {
    Book *book = book_of(
        (const char *[]){"A1", "=MAX(B1-1E9,-1)", "B1", "=IF(RAND()<0.01,-1,1E9+RAND())", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 1, 5000, false);
    simulation_sum_up(simulation);
    const GArray *found = simulation_cell(simulation, 0)->influences;
    assert_near(g_array_index(found, Influence, 0).correlation, 1, 1e-6);
    book_free(book);
}

/* The steps' variances are as 16 : 9 : 1. */
TEST_EACH(each_step_of_a_random_walk_has_its_own_share, 2) {
    Book *book = book_of((const char *[]){"A3", "=4*RAND()", "A2", "=A3-3*RAND()", "A1",
                                          "=IF(A2>-9,RAND()+A2)", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1", 77, 10000, _i);
    simulation_sum_up(simulation);
    const GArray *found = simulation_cell(simulation, 0)->influences;
    static const double VARIANCES[] = {16, 9, 1};
    ck_assert_uint_eq(found->len, 3);
    for (guint i = 0; i < found->len; i++) {
        const Influence influence = g_array_index(found, Influence, i);
        ck_assert_int_eq(simulation_cell(simulation, influence.source)->cell.row, 2 - (int)i);
        assert_near(influence.share, VARIANCES[i] / 26, 0.025);
        ck_assert_double_gt(influence.correlation, 0.1);
    }
    book_free(book);
}

TEST(a_later_cell_has_no_influence_on_an_earlier_one) {
    Book *book = book_of((const char *[]){"A1", "=RAND()", "A2", "=A1+RAND()/9", NULL});
    g_autoptr(Simulation) simulation = run(book, "A1:A2", 1, 1000, false);
    simulation_sum_up(simulation);
    ck_assert_uint_eq(simulation_cell(simulation, 0)->influences->len, 1);
    ck_assert_uint_eq(simulation_cell(simulation, 1)->influences->len, 2);
    book_free(book);
}

static bool stop_once_begun(const Progress *progress, void *data G_GNUC_UNUSED) {
    return !(progress->done > 0);
}

TEST(a_stopped_run_keeps_its_first_trials_on_threads) {
    Book *book = book_of((const char *[]){"A1", "=SUM(RANDARRAY(300))", NULL});
    g_autoptr(Simulation) stopped = simulation_new(book, 1, 10000000);
    stopped->recalculate = true;
    ck_assert(simulation_add_outputs(stopped, test_area(book, "A1"), "A1", NULL));
    ck_assert(simulation_plan(stopped, NULL));
    ck_assert(simulation_run(stopped, &(Monitor){.callback = stop_once_begun}, NULL));
    ck_assert_uint_lt(stopped->trials, 10000000);
    g_autoptr(Simulation) shorter = run(book, "A1", 1, stopped->trials, true);
    ck_assert_mem_eq(simulation_cell(stopped, 0)->values, simulation_cell(shorter, 0)->values,
                     stopped->trials * sizeof(double));
    book_free(book);
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST_EACH(quantiles_are_those_of_the_sorted_numbers, 20) {
    static const double SHARES[] = {0.5, 0, 0.013, 0.75, 1};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const size_t count = 1 + (size_t)(_i * _i * 7);
    g_autofree double *numbers = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = _i % 2 ? g_rand_int_range(random, -2, 2) : g_rand_double(random);
    }
    g_autofree double *sorted = g_memdup2(numbers, count * sizeof *numbers);
    qsort(sorted, count, sizeof *sorted, rising);
    double found[G_N_ELEMENTS(SHARES)];
    numbers_quantiles(numbers, count, SHARES, G_N_ELEMENTS(SHARES), found);
    for (size_t k = 0; k < G_N_ELEMENTS(SHARES); k++) {
        const double place = SHARES[k] * (double)(count - 1);
        const double low = sorted[(size_t)place];
        assert_near(found[k], low + fmod(place, 1) * (sorted[(size_t)ceil(place)] - low), 1e-15);
    }
}

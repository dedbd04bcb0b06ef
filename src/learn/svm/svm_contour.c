/* A kernel's curved boundary and margins, traced by formulas so that they follow λ. */
#include "learn/contour.h"
#include "learn/svm/svm_job.h"

enum { SQUARES = 40 };

/* A level is raised a little, so that rounding can't move a grid point that lies on it. */
static const char *const LEVEL_FORMULAS[SVM_LEVEL_COUNT] = {"1E-7", "1+1E-7", "-1+1E-7"};
static const char *const LEVEL_SHEETS[SVM_LEVEL_COUNT] = {"Boundary", "Margin 1", "Margin -1"};

static const char *scaled(const SvmJob *job, const char *value, int feature) {
    return layout_has(job->layout, "mean")
               ? layout_printf(job->layout, "(%s-{mean[,%d]})/{spread[,%d]}", value, feature,
                               feature)
               : value;
}

static const char *grid_score(const SvmJob *job) {
    const char *across = scaled(job, "{grid_x[,c]}", 0);
    const char *up = scaled(job, "{grid_y[r]}", 1);
    const bool gathered = svm_gathers_support(job);
    const char *first = gathered ? svm_support_part(job, "support_x", 0, 0) : "{x[,0]}";
    const char *second = gathered ? svm_support_part(job, "support_x", 1, 1) : "{x[,1]}";
    const char *kernel =
        layout_printf(job->layout,
                      job->svm.kernel.kind == KERNEL_RBF ? "EXP(-{gamma}*((%s-%s)^2+(%s-%s)^2))"
                                                         : "({gamma}*(%s*%s+%s*%s)+1)^{degree}",
                      first, across, second, up);
    return layout_printf(job->layout, "IF({flat},{flat_score},SUMPRODUCT(%s,%s)+{w0})",
                         gathered ? svm_support_part(job, "support_weight", 0, 0) : "{lambda_t}",
                         kernel);
}

static void lay_out_grid(const SvmJob *job) {
    Layout *layout = job->layout;
    Page page = page_open(layout, "Grid", "Scores on a grid",
                          "The score at evenly spaced points of the chart, from which the next "
                          "three sheets trace its curves.");
    layout_skip_printing(layout, page.sheet);
    contour_grid(&page, SQUARES, grid_score(job));
    layout_emphasise(layout, layout_area(layout, "grid"), EMPHASIS_SHADE, "{self[r,c]}>=0");
}

bool svm_lay_out_contours(const SvmJob *job, Series curves[SVM_LEVEL_COUNT], Monitor *monitor,
                          GError **error) {
    Layout *layout = job->layout;
    lay_out_grid(job);
    for (size_t level = 0; level < SVM_LEVEL_COUNT; level++) {
        Page page = page_open(layout, LEVEL_SHEETS[level], "A curve of the chart",
                              "Traced through the grid in straight pieces, one for each square.");
        layout_skip_printing(layout, page.sheet);
        if (!contour_trace(&page, LEVEL_FORMULAS[level], &curves[level], monitor, error)) {
            return false;
        }
    }
    return true;
}

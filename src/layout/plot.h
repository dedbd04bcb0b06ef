/* Charts beside a page's text, drawn from the layout's symbols. */
#ifndef CELLSOLVE_LAYOUT_PLOT_H
#define CELLSOLVE_LAYOUT_PLOT_H

#include "layout/page.h"

/* An axis that follows its series. A long title is shortened; the layout owns the copy. */
Axis plot_free_axis(Layout *layout, const char *title);
/* An axis with round ends a little beyond `low` and `high`. */
Axis plot_axis(Layout *layout, const char *title, double low, double high);
/* Likewise, around the numbers that the symbol's cells hold now. */
Axis plot_axis_around(Layout *layout, const char *title, const char *symbol);

Series plot_points(const Layout *layout, const char *name, const char *x, const char *y,
                   Colour colour);
Series plot_line(const Layout *layout, const char *name, const char *x, const char *y,
                 Colour colour);
/* For a chart of the kind CHART_COLUMN or CHART_BAR. */
Series plot_bars(const Layout *layout, const char *name, const char *labels, const char *values,
                 Colour colour);

enum { PLOT_MOST_LINES = 8 };
/* Gives line number `index` of a chart a colour and a stroke that set it apart from the others. */
void plot_style_line(Series *series, size_t index);

/* Likewise, a colour and a marker for a series of points. */
void plot_style_points(Series *series, size_t index);

/* Adds a chart to the right of the page's text, below the earlier ones. Its place and size
 * are set here: `tall` gives it most of a screen, else half. */
void plot_add(Page *page, Chart chart, bool tall);

/* The title, saying so if only a sample of the rows is drawn. */
const char *plot_title(Layout *layout, const char *title, size_t rows);

/* Opens the sheet that holds what the charts draw, which is not printed. */
Page plot_page(Layout *layout);
/* Starts a table with a row for each data row that is drawn; the symbol `pick` holds its number. */
void plot_sample_rows(Page *page, size_t rows);
/* Starts a table of step numbers from 0 to `last`, ever further apart, as the symbol `pick`. */
void plot_sample_steps(Page *page, size_t last);

#endif

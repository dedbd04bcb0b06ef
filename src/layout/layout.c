#include "layout/layout.h"

#include "base/system/memory.h"
#include "layout/autofit.h"
#include "layout/template.h"
#include "sheet/catalog.h"
#include "sheet/names.h"
#include "sheet/recalc/calculate.h"

#include <math.h>
#include <string.h>

enum {
    STRING_BLOCK = 4096,
    BYTES_PER_CELL = 48, /* with the room that its column keeps for growing */
    PAGE_WIDTH = 200,    /* digits that stay legible across a landscape page */
    UPRIGHT_PAGE_WIDTH = 100,
    TITLE_ROWS = 2,
    TITLE_COLUMNS = 12, /* that a note may run over */
    PAGE_ROWS = 70,     /* that stay legible on one page */
};

typedef enum TaskKind { TASK_FILL, TASK_ARRAY, TASK_EMPHASIS } TaskKind;

/* A template that waits for its symbols. */
typedef struct Task {
    TaskKind kind;
    Area area;
    const char *text;
    Emphasis emphasis;
} Task;

typedef struct SheetPlan {
    GArray *regions;
    int32_t frozen_rows, frozen_columns;
    int32_t break_column;
    bool unprinted;
} SheetPlan;

struct Layout {
    Document *document;
    bool owns_document;
    int32_t first_sheet; /* those before it were there already */
    GStringChunk *strings;
    GHashTable *symbols;
    GArray *tasks;
    GArray *sheets;
    GError *refusal; /* of the first formula that Excel would not take, or for lack of memory */
};

static void clear_sheet_plan(void *plan) {
    g_array_unref(((SheetPlan *)plan)->regions);
}

Layout *layout_extend(Document *document) {
    Layout *layout = g_new0(Layout, 1);
    layout->document = document;
    layout->first_sheet = book_sheet_count(document_book(document));
    layout->strings = g_string_chunk_new(STRING_BLOCK);
    layout->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    layout->tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    layout->sheets = g_array_new(FALSE, FALSE, sizeof(SheetPlan));
    g_array_set_clear_func(layout->sheets, clear_sheet_plan);
    return layout;
}

Layout *layout_new(void) {
    Layout *layout = layout_extend(document_new());
    layout->owns_document = true;
    return layout;
}

void layout_free(Layout *layout) {
    if (layout) {
        if (layout->owns_document) {
            document_free(layout->document);
        }
        g_string_chunk_free(layout->strings);
        g_hash_table_unref(layout->symbols);
        g_array_unref(layout->tasks);
        g_array_unref(layout->sheets);
        g_clear_error(&layout->refusal);
        g_free(layout);
    }
}

Book *layout_book(const Layout *layout) {
    return document_book(layout->document);
}

Appearance *layout_appearance(const Layout *layout) {
    return document_appearance(layout->document);
}

const char *layout_printf(Layout *layout, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(layout->strings, text);
}

static SheetPlan *sheet_plan(const Layout *layout, int32_t sheet) {
    return &g_array_index(layout->sheets, SheetPlan, sheet - layout->first_sheet);
}

int32_t layout_add_sheet(Layout *layout, const char *name) {
    const SheetPlan plan = {.regions = g_array_new(FALSE, FALSE, sizeof(Region))};
    g_array_append_val(layout->sheets, plan);
    return book_add_sheet(layout_book(layout), name);
}

void layout_freeze(Layout *layout, int32_t sheet, int32_t rows, int32_t columns) {
    sheet_plan(layout, sheet)->frozen_rows = rows;
    sheet_plan(layout, sheet)->frozen_columns = columns;
}

void layout_skip_printing(Layout *layout, int32_t sheet) {
    sheet_plan(layout, sheet)->unprinted = true;
}

void layout_break_page(Layout *layout, int32_t sheet, int32_t column) {
    sheet_plan(layout, sheet)->break_column = column;
}

void layout_bind(Layout *layout, const char *symbol, Area area) {
    const Symbol bound = {.area = area};
    g_hash_table_insert(layout->symbols, g_strdup(symbol), g_memdup2(&bound, sizeof bound));
}

bool layout_has(const Layout *layout, const char *symbol) {
    return g_hash_table_contains(layout->symbols, symbol);
}

Area layout_area(const Layout *layout, const char *symbol) {
    return ((const Symbol *)g_hash_table_lookup(layout->symbols, symbol))->area;
}

const char *layout_reference(Layout *layout, const char *symbol) {
    const Area area = layout_area(layout, symbol);
    g_autoptr(GString) text = g_string_new(NULL);
    sheet_prefix_append(text, book_sheet_name(layout_book(layout), area.sheet));
    area_append(text, area, true);
    return g_string_chunk_insert(layout->strings, text->str);
}

void layout_name(Layout *layout, const char *symbol, const char *name, bool hidden) {
    Symbol *bound = g_hash_table_lookup(layout->symbols, symbol);
    book_define_name(layout_book(layout), name, WHOLE_BOOK, layout_reference(layout, symbol),
                     hidden);
    if (!hidden) {
        bound->name = g_string_chunk_insert(layout->strings, name);
    }
}

static void add_task(Layout *layout, Task task) {
    task.text = g_string_chunk_insert(layout->strings, task.text);
    g_array_append_val(layout->tasks, task);
}

void layout_fill(Layout *layout, Area area, const char *formula) {
    add_task(layout, (Task){.kind = TASK_FILL, .area = area, .text = formula});
}

void layout_fill_array(Layout *layout, Area area, const char *formula) {
    add_task(layout, (Task){.kind = TASK_ARRAY, .area = area, .text = formula});
}

void layout_heat_map(Layout *layout, Area area, Address chosen) {
    Appearance *appearance = layout_appearance(layout);
    appearance_highlight(appearance, area_of_cell(chosen), "TRUE", theme_emphasis(EMPHASIS_CHOSEN));
    appearance_colour_scale(appearance, area, (ColourScale){COLOUR_COLD, COLOUR_HOT});
}

void layout_fill_cell(Layout *layout, Area area, size_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *formula = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    layout_fill(layout, area_of_cell(part_cell(area, index)), formula);
}

void layout_emphasise(Layout *layout, Area area, Emphasis emphasis, const char *condition) {
    add_task(layout, (Task){TASK_EMPHASIS, area, condition, emphasis});
}

Area layout_place(Layout *layout, Area area, Item item) {
    const Region region = {area, item.role, item.digits};
    g_array_append_val(sheet_plan(layout, area.sheet)->regions, region);
    const Area filled = item.role >= ROLE_TITLE ? area_of_cell(area_corner(area)) : area;
    if (item.symbol) {
        layout_bind(layout, item.symbol, filled);
    }
    if (item.name) {
        layout_name(layout, item.symbol, item.name, false);
    }
    if (item.formula) {
        const TaskKind kind = item.array ? TASK_ARRAY : TASK_FILL;
        add_task(layout, (Task){.kind = kind, .area = filled, .text = item.formula});
    }
    if (item.role == ROLE_CHECK) {
        layout_emphasise(layout, area, EMPHASIS_FAILURE, "IFERROR({self[r,c]}<>\"OK\",TRUE)");
    }
    return area;
}

void layout_label(Layout *layout, Area area, Role role, const char *text) {
    layout_place(layout, area, (Item){.role = role});
    if (text) {
        layout_put_text(layout, area, 0, text);
    }
}

/* Once a new workbook has been refused, nothing more is put in it, and layout_calculate fails. */
static bool has_room(Layout *layout, size_t bytes) {
    return !layout->owns_document ||
           (!layout->refusal && memory_check(bytes, "its cells", &layout->refusal));
}

void layout_put(Layout *layout, Area area, size_t index, Value value) {
    const size_t text = value.kind == VALUE_TEXT ? BYTES_PER_CELL + value.text->length : 0;
    if (has_room(layout, BYTES_PER_CELL + text)) {
        book_set_value(layout_book(layout), part_cell(area, index), value);
    }
}

void layout_put_text(Layout *layout, Area area, size_t index, const char *text) {
    const size_t length = strlen(text);
    if (has_room(layout, length)) {
        layout_put(layout, area, index, value_text(book_text(layout_book(layout), text, length)));
    }
}

void layout_put_numbers(Layout *layout, Area area, const double *numbers) {
    const size_t count = (size_t)MAX(area_rows(area), area_columns(area));
    for (size_t i = 0; i < count; i++) {
        layout_put(layout, area, i, value_number(numbers[i]));
    }
}

static void run_task(Layout *layout, const Task *task) {
    Book *book = layout_book(layout);
    const Template template = {task->text, task->area, layout->symbols, book};
    if (task->kind == TASK_FILL) {
        template_fill(&template, book);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    template_expand(&template, area_corner(task->area), text);
    if (task->kind == TASK_EMPHASIS) {
        appearance_highlight(layout_appearance(layout), task->area, text->str,
                             theme_emphasis(task->emphasis));
        return;
    }
    const FormulaId formula = book_compile(book, text->str, text->len, area_corner(task->area));
    book_set_block(book, (Block){.kind = BLOCK_ARRAY, .area = task->area, .formula = formula});
}

void layout_compile(Layout *layout) {
    for (guint i = 0; i < layout->tasks->len; i++) {
        const Task *task = &g_array_index(layout->tasks, Task, i);
        if (task->kind != TASK_EMPHASIS &&
            !has_room(layout, area_size(task->area) * BYTES_PER_CELL)) {
            break;
        }
        run_task(layout, task);
        const FormulaId formula = book_cell(layout_book(layout), area_corner(task->area)).formula;
        if (formula && !layout->refusal) {
            book_check_formula(layout_book(layout), formula, task->area, &layout->refusal);
        }
    }
    g_array_set_size(layout->tasks, 0);
}

bool layout_calculate(Layout *layout, Monitor *monitor, GError **error) {
    layout_compile(layout);
    if (layout->refusal) {
        const Failure kind =
            layout->refusal->code == FAILURE_MEMORY ? FAILURE_MEMORY : FAILURE_LIMIT;
        return fail(error, kind, "the workbook can't be made: %s", layout->refusal->message);
    }
    return book_calculate(layout_book(layout), monitor) ||
           fail(error, FAILURE_CANCELLED, "stopped while the workbook was being calculated");
}

double layout_number(const Layout *layout, const char *symbol) {
    const Value value = book_value(layout_book(layout), area_corner(layout_area(layout, symbol)));
    return value.kind == VALUE_NUMBER ? value.number : NAN;
}

static bool check_column(const Book *book, Address top, GError **error) {
    for (Span span = book_span(book, top); span.count; span = book_span(book, top)) {
        for (int32_t i = 0; i < span.count; i++) {
            if (span.values[i].kind == VALUE_ERROR) {
                top.row = span.top + i;
                g_autofree char *cell = book_describe(book, area_of_cell(top));
                return fail(error, FAILURE_CONTENT,
                            "the workbook would show %s in %s, as the numbers are too large or too "
                            "small for a cell; rescale them",
                            error_name(span.values[i].error), cell);
            }
        }
        top.row = span.top + span.count;
    }
    return true;
}

static bool check_formulas(const Book *book, GError **error) {
    g_autoptr(GArray) problems = book_problems(book);
    if (problems->len > 0) {
        const Problem *first = &g_array_index(problems, Problem, 0);
        g_autofree char *cell = book_describe(book, area_of_cell(first->at));
        return fail(error, FAILURE_CONTENT, "the workbook's cell %s %s", cell, first->cause);
    }
    /* The first sheet sums up the others, so an error there has begun elsewhere. */
    for (int32_t turn = 1; turn <= book_sheet_count(book); turn++) {
        const int32_t sheet = turn % book_sheet_count(book);
        for (int32_t column = 0; column <= book_extent(book, sheet).right; column++) {
            if (!check_column(book, (Address){sheet, 0, column}, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Each part of a print area starts a page. A plain page break would not do: Excel ignores those
 * when it fits a sheet to its pages. */
static void set_print_area(const Layout *layout, int32_t sheet, bool split) {
    const SheetPlan *plan = sheet_plan(layout, sheet);
    const Area extent = book_extent(layout_book(layout), sheet);
    if (plan->unprinted) {
        const Area title = {sheet, 0, 0, TITLE_ROWS - 1, MIN(extent.right, TITLE_COLUMNS - 1)};
        appearance_set_print_area(layout_appearance(layout), &title, 1);
    } else if (split) {
        Area parts[] = {{sheet, 0, 0, 0, plan->break_column - 1},
                        {sheet, 0, plan->break_column, 0, extent.right}};
        for (guint i = 0; i < plan->regions->len; i++) {
            const Area area = g_array_index(plan->regions, Region, i).area;
            Area *part = &parts[area.left >= plan->break_column];
            part->bottom = MAX(part->bottom, area.bottom);
        }
        appearance_set_print_area(layout_appearance(layout), parts, G_N_ELEMENTS(parts));
    }
}

static void format_sheet(const Layout *layout, int32_t sheet) {
    const SheetPlan *plan = sheet_plan(layout, sheet);
    const double width = autofit_sheet(layout->document, sheet, plan->regions);
    const bool split = plan->break_column && width > PAGE_WIDTH;
    /* Each part is fitted alone, and the blocks beside a table take one of the pages. */
    const uint16_t pages_wide = plan->unprinted ? 1 : (uint16_t)(ceil(width / PAGE_WIDTH) - split);
    const SheetLook settings = {
        .frozen_rows = plan->frozen_rows,
        .frozen_columns = plan->frozen_columns,
        .hide_gridlines = true,
        .tab_colour = sheet == 0 ? COLOUR_BLUE : 0,
        .landscape = sheet == 0 || width > UPRIGHT_PAGE_WIDTH,
        .pages_wide = pages_wide,
        .pages_tall = sheet == 0 && book_extent(layout_book(layout), sheet).bottom < PAGE_ROWS,
        .title_rows = plan->unprinted ? 0 : plan->frozen_rows,
        .title_columns = pages_wide > 1 ? plan->frozen_columns : 0,
        .footer = "&L&A&RPage &P of &N",
    };
    appearance_set_sheet(layout_appearance(layout), sheet, &settings);
    set_print_area(layout, sheet, split);
}

void layout_format(const Layout *layout) {
    for (guint i = 0; i < layout->sheets->len; i++) {
        format_sheet(layout, layout->first_sheet + (int32_t)i);
    }
}

Document *layout_finish(Layout *layout, Monitor *monitor, GError **error) {
    if (!layout_calculate(layout, monitor, error) || !check_formulas(layout_book(layout), error)) {
        return NULL;
    }
    layout_format(layout);
    layout->owns_document = false;
    return layout->document;
}

Area part_rows(Area area, size_t first, size_t count) {
    area.top += (int32_t)first;
    area.bottom = area.top + (int32_t)count - 1;
    return area;
}

Area part_columns(Area area, size_t first, size_t count) {
    area.left += (int32_t)first;
    area.right = area.left + (int32_t)count - 1;
    return area;
}

Address part_cell(Area area, size_t index) {
    return area_corner(area_rows(area) > 1 ? part_rows(area, index, 1)
                                           : part_columns(area, index, 1));
}

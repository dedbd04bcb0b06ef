/* The book's compiled formulas, one for all the cells that a formula was filled into. */
#include "sheet/catalog.h"

#include "base/system/memory.h"
#include "formula/lexer.h"
#include "formula/prefix.h"
#include "formula/print.h"
#include "formula/refusal.h"
#include "formula/repeats.h"
#include "sheet/store.h"
#include "sheet/tables.h"

const Formula *book_formula(const Book *book, FormulaId formula) {
    return book->formulas->pdata[formula];
}

const Vocabulary *book_vocabulary(const Book *book) {
    return &book->vocabulary;
}

static bool reads_as(const Book *book, FormulaId formula, const char *text, size_t length,
                     Address at) {
    return formula &&
           pattern_matches(book_formula(book, formula)->pattern, text, length, at.row, at.column);
}

static FormulaId formula_above(const Book *book, Address at) {
    at.row--;
    const Slot slot = at.row >= 0 && at.sheet >= 0 && at.sheet < book->sheet_count
                          ? book_slot(book, at)
                          : (Slot){0};
    return slot.note ? note_formula(book, slot.note) : 0;
}

static FormulaId find_or_parse(Book *book, const char *text, size_t length, Address at) {
    const Arena mark = book->scratch;
    Lexer lexer;
    lexer_run(&lexer, text, length, at, &book->vocabulary, &book->scratch);
    FormulaId id = GPOINTER_TO_UINT(g_hash_table_lookup(book->formula_ids, &lexer.pattern));
    if (!id) {
        const Formula *formula = lexer_parse(&lexer, book->arena);
        formula_mark_repeats(formula);
        id = book->formulas->len;
        g_ptr_array_add(book->formulas, (gpointer)formula);
        g_hash_table_insert(book->formula_ids, (gpointer)formula->pattern, GUINT_TO_POINTER(id));
    }
    arena_rewind(&book->scratch, mark);
    return id;
}

FormulaId book_compile(Book *book, const char *text, size_t length, Address at) {
    FormulaId id = formula_above(book, at);
    if (!reads_as(book, id, text, length, at)) {
        id = reads_as(book, book->last_compiled, text, length, at)
                 ? book->last_compiled
                 : find_or_parse(book, text, length, at);
    }
    book->last_compiled = id;
    return id;
}

FormulaId book_compile_checked(Book *book, const char *text, size_t length, Address at,
                               GError **error) {
    enum { BYTES_PER_FORMULA = 64 }; /* in the list and the table of them, which grow by doubling */
    const size_t held = book->arena->held, count = book->formulas->len;
    const FormulaId id = book_compile(book, text, length, at);
    /* One formula fits in the budget's reserve, so it is enough to ask afterwards, for the next. */
    const bool doubles = id == count && (count & (count - 1)) == 0;
    const size_t bytes = book->arena->held - held + (doubles ? count * BYTES_PER_FORMULA : 0);
    return !bytes || memory_check(bytes, "the formulas", error) ? id : 0;
}

typedef struct Home {
    const Book *book;
    Address at;
} Home;

static bool respell_table(GString *out, const Node *node, void *data) {
    const Home *home = data;
    return node->kind == NODE_TABLE &&
           book_append_table_use(home->book, out, &node->table, home->at);
}

void book_append_formula(const Book *book, GString *out, FormulaId formula, Address at,
                         bool for_file) {
    const Formula *compiled = book_formula(book, formula);
    if (for_file && (compiled->flags & FORMULA_RESPELLED)) {
        node_print(out, compiled->root,
                   &(PrintStyle){.vocabulary = &book->vocabulary,
                                 .at = at,
                                 .for_file = true,
                                 .substitute = respell_table,
                                 .data = &(Home){book, at}});
        return;
    }
    const size_t start = out->len;
    pattern_append(out, compiled->pattern, at);
    if (!for_file) {
        prefixes_remove(out, start);
    }
}

void book_set_link_count(Book *book, int32_t links) {
    book->vocabulary.links = links;
}

static bool check_tables(const Book *book, const Node *node, Area area, GError **error) {
    if (node->kind == NODE_TABLE) {
        return book_check_table_use(book, &node->table, area, error);
    }
    for (int32_t i = 0; i < node->count; i++) {
        if (!check_tables(book, node->children[i], area, error)) {
            return false;
        }
    }
    return true;
}

/* Excel measures the text as the file has it. That is longest in the last cell of a fill. */
static bool check_length(const Book *book, FormulaId formula, Area area, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    book_append_formula(book, text, formula, (Address){area.sheet, area.bottom, area.right}, true);
    if (text->len <= LIMIT_WRITTEN_FORMULA) {
        return true;
    }
    Arena arena = {0};
    const size_t length = text_units(text_new(&arena, text->str, text->len));
    arena_clear(&arena);
    return length <= LIMIT_WRITTEN_FORMULA ||
           fail(error, FAILURE_LIMIT, "it takes %zu characters in a file, and the limit is %d",
                length, LIMIT_WRITTEN_FORMULA);
}

static bool check_formula(const Book *book, FormulaId formula, Area area, GError **error) {
    const Formula *compiled = book_formula(book, formula);
    if (!compiled->root) {
        return fail(error, FAILURE_USAGE, "%s", compiled->fault);
    }
    if (compiled->flags & FORMULA_LOST_SHEET) {
        return fail(error, FAILURE_USAGE, "it names a sheet that the workbook lacks");
    }
    return node_check_for_excel(compiled->root, book->vocabulary.links, error) &&
           check_tables(book, compiled->root, area, error) &&
           check_length(book, formula, area, error);
}

bool book_check_formula(const Book *book, FormulaId formula, Area area, GError **error) {
    if (check_formula(book, formula, area, error)) {
        return true;
    }
    g_autofree char *place = book_describe(book, area);
    g_prefix_error(error, "Excel would refuse the formula for %s: ", place);
    return false;
}

bool book_check_name(const Book *book, const Name *name, GError **error) {
    if (check_formula(book, name->formula, (Area){.sheet = MAX(name->scope, 0)}, error)) {
        return true;
    }
    g_prefix_error(error, "Excel would refuse the formula for the name %s: ", name->name);
    return false;
}

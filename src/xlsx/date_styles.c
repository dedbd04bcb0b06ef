#include "xlsx/date_styles.h"

#include "sheet/store.h"
#include "xlsx/appearance/appearance_store.h"

#include <math.h>
#include <string.h>

static const char *const FORMATS[DATE_KINDS] = {"yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss",
                                                "[h]:mm:ss"};

static bool is_date_format(const char *code) {
    for (size_t i = 0; i < DATE_KINDS; i++) {
        if (g_strcmp0(code, FORMATS[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* The same number if its format is to stay. One that an earlier date gave it doesn't. */
static uint16_t with_format(const Document *document, uint16_t number, const char *format) {
    const Style *added = document_added_style(document, number);
    if (!document_style_is_general(document, number) &&
        !(added && is_date_format(added->number_format))) {
        return number;
    }
    Style style = added ? *added : (Style){.extends_file = true, .file_style = number};
    style.number_format = format;
    const uint16_t given = appearance_style(document_appearance(document), &style);
    return given ? given : number;
}

/* Excel shows #### for a date that doesn't fit. */
static void widen_column(Appearance *appearance, Address at, double width) {
    for (guint i = appearance->features->len; i--;) {
        const Feature *feature = &g_array_index(appearance->features, Feature, i);
        if (feature->kind == FEATURE_WIDTH && feature->size >= width &&
            area_holds(feature->area, (Address){at.sheet, 0, at.column})) {
            return;
        }
    }
    appearance_set_widths(appearance, at.sheet, at.column, at.column, width);
}

void date_styler_apply(DateStyler *styler, Address at, DateKind kind) {
    const Document *document = styler->document;
    const uint16_t style = document_cell_style(document, at);
    if (!styler->last[kind].known || styler->last[kind].from != style) {
        styler->last[kind].known = true;
        styler->last[kind].from = style;
        styler->last[kind].to = with_format(document, style, FORMATS[kind]);
        styler->last[kind].widened.sheet = -1;
    }
    book_set_style(document_book(document), at, styler->last[kind].to);
    const Address column = {at.sheet, 0, at.column};
    if (styler->last[kind].to != style && !address_equal(styler->last[kind].widened, column)) {
        styler->last[kind].widened = column;
        widen_column(document_appearance(document), at, (double)strlen(FORMATS[kind]) + 1);
    }
}

static DateKind kind_of_entry(const char *entry, double serial) {
    if (!strchr(entry, ':') && serial == floor(serial)) {
        return DATE_DAY;
    }
    if (serial < 1) {
        return DATE_TIME;
    }
    return entry[strspn(entry, " 0123456789")] == ':' ? DATE_DURATION : DATE_DAY_AND_TIME;
}

static void show_typed_date(void *document, Area area, const char *entry, double serial) {
    DateStyler styler = {.document = document};
    const DateKind kind = kind_of_entry(entry, serial);
    for (Cursor cursor = cursor_at(document_book(document), area); cursor_next(&cursor);) {
        date_styler_apply(&styler, cursor.at, kind);
    }
}

EntryRules document_typing_rules(Document *document) {
    EntryRules rules = document_entry_rules(document);
    rules.show_date = show_typed_date;
    rules.document = document;
    return rules;
}

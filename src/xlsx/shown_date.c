#include "xlsx/shown_date.h"

#include "base/text/date.h"

enum { FIRST_TRUE_DATE = 61 }; /* 1 March 1900 */

bool document_append_date(const Document *document, Cell cell, GString *out) {
    const Conventions conventions = book_settings(document_book(document)).conventions;
    if (cell.value.kind != VALUE_NUMBER || cell.value.number < FIRST_TRUE_DATE ||
        !date_in_range(cell.value.number, conventions) ||
        !document_style_is_date(document, cell.style)) {
        return false;
    }
    const int64_t moment = llround(cell.value.number * SECONDS_PER_DAY);
    const Date date = date_of_serial((int32_t)(moment / SECONDS_PER_DAY), conventions);
    const int second = (int)(moment % SECONDS_PER_DAY);
    g_string_append_printf(out, "%04d-%02d-%02d", date.year, date.month, date.day);
    if (second) {
        g_string_append_printf(out, " %02d:%02d:%02d", second / SECONDS_PER_HOUR,
                               second % SECONDS_PER_HOUR / SECONDS_PER_MINUTE,
                               second % SECONDS_PER_MINUTE);
    }
    return true;
}

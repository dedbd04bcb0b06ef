#include "base/text/typed_input.h"

#include "base/text/amount_marks.h"
#include "base/text/calendar_names.h"
#include "base/text/number_text.h"

#include <glib.h>
#include <string.h>

enum {
    LONGEST_ENTRY = 255,
    ENTRY_ROOM = 2 * LONGEST_ENTRY, /* for one that is rewritten */
    KEPT_DIGITS = 15,               /* Excel reads the digits after these as zeros */
    GROUP_DIGITS = 3,
    LONGEST_FIELD = 9,
    YEAR_DIGITS = 4,
    DATE_FIELDS = 3,
    TIME_FIELDS = 3,
    LARGEST_TIME_FIELD = 9999,
    SHORTEST_MONTH_NAME = 3,
    CENTURY_PIVOT = 30, /* 29 is 2029, and 30 is 1930 */
    NOON = 12,
};

typedef struct TextCursor {
    const char *at, *end;
    Conventions conventions;
} TextCursor;

static const RegionSettings *region_of(const TextCursor *cursor) {
    return region_at(cursor->conventions.region);
}

static TextCursor cursor_trimmed(const char *text, size_t length, Conventions conventions) {
    TextCursor cursor = {text, text + length, conventions};
    while (cursor.at < cursor.end && *cursor.at == ' ') {
        cursor.at++;
    }
    while (cursor.at < cursor.end && cursor.end[-1] == ' ') {
        cursor.end--;
    }
    return cursor;
}

static char peek(const TextCursor *cursor) {
    return (char)(cursor->at < cursor->end ? *cursor->at : '\0');
}

/* The word is in small letters, and the text may be in either case. */
static bool take(TextCursor *cursor, const char *word) {
    if (*word != peek(cursor) && *word != (peek(cursor) | ('a' - 'A'))) {
        return false;
    }
    const size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length ||
        g_ascii_strncasecmp(cursor->at, word, length) != 0) {
        return false;
    }
    cursor->at += length;
    return true;
}

static bool take_spaces(TextCursor *cursor) {
    const char *start = cursor->at;
    while (peek(cursor) == ' ') {
        cursor->at++;
    }
    return cursor->at > start;
}

static size_t digits_ahead(TextCursor cursor) {
    size_t count = 0;
    for (; g_ascii_isdigit(peek(&cursor)); cursor.at++) {
        count++;
    }
    return count;
}

/* A full-width digit counts too, and with it whatever starts with the same byte. */
static bool has_digit(TextCursor cursor) {
    while (cursor.at < cursor.end && !g_ascii_isdigit(*cursor.at) && *cursor.at != *"０") {
        cursor.at++;
    }
    return cursor.at < cursor.end;
}

/* Returns how many digits were read: 0 if there are none or too many. */
static size_t take_integer(TextCursor *cursor, int32_t *number) {
    const size_t count = digits_ahead(*cursor);
    if (count > LONGEST_FIELD) {
        return 0;
    }
    *number = 0;
    for (size_t i = 0; i < count; i++) {
        *number = *number * 10 + (*cursor->at++ - '0');
    }
    return count;
}

static bool take_word(TextCursor *cursor, const char *word) {
    const size_t length = folded_prefix_length(cursor->at, cursor->end, word);
    cursor->at += length;
    return length > 0;
}

/* Takes a thousands mark if enough digits follow it. */
static bool take_group_mark(TextCursor *cursor) {
    const char mark = region_of(cursor)->marks[1];
    TextCursor ahead = *cursor;
    ahead.at += mark == ' ' ? group_space_length(ahead.at, ahead.end, NULL) : peek(&ahead) == mark;
    if ((ahead.at == cursor->at && !(mark == '\'' && take_word(&ahead, "’"))) ||
        digits_ahead(ahead) < GROUP_DIGITS) {
        return false;
    }
    *cursor = ahead;
    return true;
}

/* Copies digits, a point and an exponent without the thousands separators; returns the length. */
static size_t copy_decimal(TextCursor *cursor, char plain[LONGEST_ENTRY]) {
    size_t length = 0;
    int significant = 0;
    bool past_point = false;
    const char point = *region_of(cursor)->marks;
    for (char next = peek(cursor);; next = peek(cursor)) {
        if (g_ascii_isdigit(next)) {
            significant += significant > 0 || next != '0';
            plain[length++] = (char)(significant > KEPT_DIGITS ? '0' : next);
            cursor->at++;
        } else if (next == point && !past_point) {
            past_point = true;
            plain[length++] = '.';
            cursor->at++;
        } else if (past_point || length == 0 || (point == ',' && significant == 0) ||
                   !take_group_mark(cursor)) {
            break;
        }
    }
    const char *exponent = cursor->at;
    if (take(cursor, "e+") || take(cursor, "e-") || take(cursor, "e")) {
        cursor->at += digits_ahead(*cursor);
        memcpy(plain + length, exponent, (size_t)(cursor->at - exponent));
    }
    return length + (size_t)(cursor->at - exponent);
}

static bool take_mixed_fraction(TextCursor *cursor, double *number) {
    TextCursor ahead = *cursor;
    int32_t whole = 0;
    int32_t above = 0;
    int32_t below = 0;
    if (!take_integer(&ahead, &whole) || !take_spaces(&ahead) || !take_integer(&ahead, &above) ||
        !take(&ahead, "/") || !take_integer(&ahead, &below) || below == 0) {
        return false;
    }
    *number = whole + (double)above / below;
    *cursor = ahead;
    return true;
}

static bool take_magnitude(TextCursor *cursor, double *number) {
    if (take_mixed_fraction(cursor, number)) {
        return true;
    }
    char plain[LONGEST_ENTRY];
    const size_t length = copy_decimal(cursor, plain);
    return length > 0 && number_parse(plain, length, number) == length;
}

/* The marks on one side of the digits, among which the region's currency may stand. */
static void take_marks(TextCursor *cursor, AmountMarks *marks, const char *allowed) {
    cursor->at = amount_marks_take(marks, cursor->at, cursor->end, allowed);
    if (cursor->conventions.region == REGION_US) {
        return;
    }
    cursor->at += group_space_length(cursor->at, cursor->end, NULL);
    marks->units += take_word(cursor, region_of(cursor)->currency);
    cursor->at = amount_marks_take(marks, cursor->at, cursor->end, allowed);
}

static bool parse_amount(TextCursor cursor, double *number) {
    AmountMarks marks = {0};
    double magnitude = 0;
    const RegionSettings *region = region_of(&cursor);
    const bool dollars = *region->currency == '$' || region_is_east_asian(region);
    take_marks(&cursor, &marks, dollars ? " +-($%" : " +-(%");
    if (!take_magnitude(&cursor, &magnitude)) {
        return false;
    }
    take_marks(&cursor, &marks, " )%");
    if (cursor.at != cursor.end || !amount_marks_agree(&marks)) {
        return false;
    }
    magnitude = marks.percent ? magnitude / 100 : magnitude;
    *number = marks.negative ? 0 - magnitude : magnitude;
    return true;
}

/* Reads "1:2:3.5" and shorter forms; returns the number of fields, or 0. */
static int take_clock(TextCursor *cursor, double fields[TIME_FIELDS], bool *has_point) {
    int count = 0;
    do {
        take_spaces(cursor);
        const char *start = cursor->at;
        cursor->at += digits_ahead(*cursor);
        if (cursor->at == start) {
            return count;
        }
        const char *point = cursor->at;
        *has_point = count > 0 && peek(cursor) == *region_of(cursor)->marks;
        cursor->at += *has_point;
        cursor->at += digits_ahead(*cursor);
        char plain[LONGEST_ENTRY + 1];
        memcpy(plain, start, (size_t)(cursor->at - start));
        plain[point - start] = '.';
        if (!number_parse(plain, (size_t)(cursor->at - start), &fields[count]) ||
            fields[count++] >= LARGEST_TIME_FIELD + 1) {
            return 0;
        }
        take_spaces(cursor);
    } while (count < TIME_FIELDS && !*has_point && take(cursor, ":"));
    return count;
}

/* What was last taken, other than spaces. */
static char last_mark(const TextCursor *cursor) {
    const char *at = cursor->at - 1;
    while (*at == ' ') {
        at--;
    }
    return *at;
}

static bool parse_time(TextCursor cursor, double *fraction) {
    const bool has_colon = memchr(cursor.at, ':', (size_t)(cursor.end - cursor.at)) != NULL;
    double fields[TIME_FIELDS + 1] = {0}; /* a spare hour in front, for "2:30.5" */
    bool has_point = false;
    const int count = take_clock(&cursor, fields + 1, &has_point);
    if (count == 0) {
        return false;
    }
    double *clock =
        has_point && count == 2 && g_ascii_isdigit(last_mark(&cursor)) ? fields : fields + 1;
    const bool spaced = cursor.at[-1] == ' ';
    const bool morning = take(&cursor, "am") || take(&cursor, "a");
    const bool evening = !morning && (take(&cursor, "pm") || take(&cursor, "p"));
    const int overflows = (clock[0] >= HOURS_PER_DAY) + (clock[1] >= SECONDS_PER_MINUTE) +
                          (clock[2] >= SECONDS_PER_MINUTE);
    if (cursor.at != cursor.end || overflows > 1) {
        return false;
    }
    if (morning || evening) {
        if (clock[0] > NOON || overflows > 0 || !(spaced || has_colon)) {
            return false;
        }
        clock[0] = (clock[0] == NOON ? 0 : clock[0]) + (evening ? NOON : 0);
    }
    *fraction =
        (clock[0] * SECONDS_PER_HOUR + clock[1] * SECONDS_PER_MINUTE + clock[2]) / SECONDS_PER_DAY;
    return has_colon || morning || evening;
}

/* A number or a month's name in a date. */
typedef struct DateField {
    int32_t number;
    size_t digits; /* 0 for a name */
} DateField;

/* The month whose name starts with the word, or has it as its short form; else 0. */
static int32_t month_named(const char *word, const char *end, RegionId region) {
    const CalendarNames *names = calendar_names(calendar_usual_language(region));
    char typed[LONGEST_ENTRY + 1];
    *(char *)mempcpy(typed, word, (size_t)(end - word)) = '\0';
    for (int32_t i = 0; i < MONTHS_PER_YEAR; i++) {
        const char *const forms[] = {names->months[NAME_FULL][i], names->months[NAME_SHORT][i],
                                     names->months_after_day[i]};
        for (size_t k = 0; k < (region > REGION_BRITAIN ? G_N_ELEMENTS(forms) : 1); k++) {
            if (same_letter(forms[k], typed) &&
                folded_prefix_length(forms[k], forms[k] + strlen(forms[k]), typed)) {
                return i + 1;
            }
        }
    }
    return 0;
}

static bool take_field(TextCursor *cursor, DateField *field) {
    field->digits = take_integer(cursor, &field->number);
    if (field->digits > 0) {
        return field->digits <= YEAR_DIGITS;
    }
    const char *start = cursor->at;
    int letters = 0;
    for (; cursor->at < cursor->end && g_unichar_isalpha(g_utf8_get_char(cursor->at)); letters++) {
        cursor->at = g_utf8_next_char(cursor->at);
    }
    field->number = letters >= SHORTEST_MONTH_NAME && cursor->at <= cursor->end
                        ? month_named(start, cursor->at, cursor->conventions.region)
                        : 0;
    return field->number > 0;
}

static int32_t field_year(DateField field) {
    if (field.digits == 0 || field.digits > 2) {
        return field.digits == YEAR_DIGITS ? field.number : 0;
    }
    return field.number + (field.number < CENTURY_PIVOT ? 2000 : 1900);
}

static int32_t current_year(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    return g_date_time_get_year(now);
}

static bool make_day(int32_t year, DateField month, DateField day, Conventions conventions,
                     double *serial) {
    if (month.number < 1 || month.number > MONTHS_PER_YEAR || month.digits > 2 || day.digits == 0 ||
        day.digits > 2 || day.number < 1 || day.number > date_month_length(year, month.number)) {
        return false;
    }
    *serial = (double)date_serial((Date){year, month.number, day.number}, conventions);
    return *serial >= !conventions.date1904;
}

static bool is_day_first(const DateField *fields, Conventions conventions) {
    if (fields[0].digits == 0 || fields[1].digits == 0) {
        return fields[1].digits == 0;
    }
    return region_consult(conventions, ASPECT_DATE_ORDER)->order == ORDER_DAY_FIRST;
}

static bool day_of_two_fields(const DateField *fields, Conventions conventions, double *serial) {
    const DateField first_day = {1, 1};
    if (fields[0].digits == YEAR_DIGITS) {
        return make_day(fields[0].number, fields[1], first_day, conventions, serial);
    }
    const bool day_first = is_day_first(fields, conventions);
    return make_day(current_year(), fields[day_first], fields[!day_first], conventions, serial) ||
           make_day(field_year(fields[1]), fields[0], first_day, conventions, serial);
}

static bool day_of_three_fields(const DateField *fields, Conventions conventions, double *serial) {
    if (fields[0].digits == YEAR_DIGITS) {
        return make_day(fields[0].number, fields[1], fields[2], conventions, serial);
    }
    if (region_at(conventions.region)->order == ORDER_YEAR_FIRST && fields[0].digits > 0 &&
        fields[1].digits > 0) {
        return make_day(field_year(fields[0]), fields[1], fields[2], conventions, serial);
    }
    const bool day_first = is_day_first(fields, conventions);
    return make_day(field_year(fields[2]), fields[day_first], fields[!day_first], conventions,
                    serial);
}

/* Reads exactly `count` fields, and then the end or a time. */
static bool parse_date(TextCursor cursor, int count, Conventions conventions, double *serial) {
    DateField fields[DATE_FIELDS];
    bool named = false;
    bool needs_name = false; /* numbers alone must be parted by "/", "-" or the region's dot */
    const bool dotted = region_of(&cursor)->dotted_dates;
    for (int i = 0; i < count; i++) {
        take_spaces(&cursor);
        if (i > 0 && !take(&cursor, "/") && !take(&cursor, "-") &&
            !(dotted && take(&cursor, "."))) {
            needs_name = true;
            (void)(take(&cursor, ",") || take(&cursor, ".") ||
                   (conventions.region != REGION_US && take(&cursor, "de ")));
        }
        take_spaces(&cursor);
        if (!take_field(&cursor, &fields[i])) {
            return false;
        }
        named = named || fields[i].digits == 0;
    }
    double time = 0;
    if ((needs_name && !named) ||
        (cursor.at != cursor.end && !(take_spaces(&cursor) && parse_time(cursor, &time)))) {
        return false;
    }
    if (count == DATE_FIELDS ? !day_of_three_fields(fields, conventions, serial)
                             : !day_of_two_fields(fields, conventions, serial)) {
        return false;
    }
    *serial += time;
    return true;
}

/* Takes the name of a Japanese era and a year in it, and gives the year of our calendar; else 0. */
static int32_t take_era_year(TextCursor *cursor) {
    for (const Era *era = japanese_eras(); era < japanese_eras() + JAPANESE_ERAS; era++) {
        TextCursor ahead = *cursor;
        int32_t year = 1;
        if ((take_word(&ahead, era->name) || take_word(&ahead, era->initial)) &&
            (take_word(&ahead, "元") || take_integer(&ahead, &year)) && year > 0 &&
            (peek(&ahead) == '.' || peek(&ahead) == '/' || (guchar)peek(&ahead) > SCHAR_MAX)) {
            *cursor = ahead;
            return era->start.year + year - 1;
        }
    }
    return 0;
}

/* Rewrites "２０２４年3月17日 9時30分" as "2024/3/17 9:30:". The room holds the result. */
static TextCursor in_western_form(TextCursor cursor, char room[ENTRY_ROOM]) {
    enum { FULL_WIDTH_SHIFT = 0xFEE0 };
    static const char units[] = "年月년월日일時时시分분秒초\u3000";
    static const char marks[] = "////  :::::   ";
    const int32_t year =
        cursor.conventions.region == REGION_JAPAN && !g_ascii_isdigit(peek(&cursor))
            ? take_era_year(&cursor)
            : 0;
    char *out = room + (year ? g_snprintf(room, ENTRY_ROOM, "%d", year) : 0);
    bool ends_in_unit = false;
    for (; cursor.at < cursor.end; cursor.at = g_utf8_next_char(cursor.at)) {
        gunichar next = g_utf8_get_char(cursor.at);
        const char *unit = next > SCHAR_MAX ? g_utf8_strchr(units, -1, next) : NULL;
        ends_in_unit = unit != NULL;
        if (unit) {
            next = (gunichar)marks[g_utf8_pointer_to_offset(units, unit)];
        } else if (next > FULL_WIDTH_SHIFT + ' ' && next <= FULL_WIDTH_SHIFT + '~') {
            next -= FULL_WIDTH_SHIFT;
        }
        out += g_unichar_to_utf8(year && next == '.' ? '/' : next, out);
    }
    *out = '\0';
    out -= ends_in_unit && out[-1] != ':';
    return cursor_trimmed(room, (size_t)(out - room), cursor.conventions);
}

/* False if the text can't be a number in any region. The room may hold the entry. */
static bool start_entry(const char *text, size_t length, Conventions conventions,
                        char room[ENTRY_ROOM], TextCursor *cursor) {
    *cursor = cursor_trimmed(text, length, conventions);
    const size_t size = (size_t)(cursor->end - cursor->at);
    if (size > LONGEST_ENTRY || !has_digit(*cursor)) {
        return false;
    }
    if (digits_ahead(*cursor) < size &&
        region_is_east_asian(region_consult(conventions, ASPECT_NUMBERS)) &&
        g_utf8_validate_len(cursor->at, size, NULL)) {
        *cursor = in_western_form(*cursor, room);
    }
    return cursor->at < cursor->end && cursor->end - cursor->at <= LONGEST_ENTRY;
}

static bool parse_date_time(TextCursor cursor, double *serial) {
    return parse_time(cursor, serial) ||
           parse_date(cursor, DATE_FIELDS, cursor.conventions, serial) ||
           parse_date(cursor, DATE_FIELDS - 1, cursor.conventions, serial);
}

bool typed_date_time(const char *text, size_t length, Conventions conventions, double *serial) {
    char room[ENTRY_ROOM];
    TextCursor cursor;
    return start_entry(text, length, conventions, room, &cursor) && parse_date_time(cursor, serial);
}

bool typed_number(const char *text, size_t length, Conventions conventions, double *number) {
    char room[ENTRY_ROOM];
    TextCursor cursor;
    if (!start_entry(text, length, conventions, room, &cursor)) {
        return false;
    }
    double serial = 0;
    if (parse_amount(cursor, number)) {
        return true;
    }
    /* Excel takes no space before a date. */
    if (!(text[0] == ' ' ? parse_time(cursor, &serial) : parse_date_time(cursor, &serial))) {
        return false;
    }
    *number = serial;
    return true;
}

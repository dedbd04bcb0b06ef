/* Functions that convert text character by character. */
#include "base/system/parallel.h"
#include "base/text/region.h"
#include "base/value/characters.h"
#include "functions/call.h"
#include "functions/grid.h"
#include "functions/registry.h"
#include "functions/slice.h"

typedef enum Casing { CASING_LOWER, CASING_UPPER, CASING_PROPER } Casing;

enum {
    LAST_CODE = 255,
    EUC_HALF_KANA = 0x8E, /* the byte before one */
    EUC_TOP_BITS = 0x8080,
    LAST_CHARACTER = 0x10FFFF,
    FULL_WIDTH_SHIFT = 0xFEE0, /* from "!" to "~" */
    IDEOGRAPHIC_SPACE = 0x3000,
    FIRST_HALF_KANA = 0xFF61,
    HALF_VOICING_MARK = 0xFF9E, /* the semi-voicing mark follows each of these two */
    FULL_VOICING_MARK = 0x309B,
    FIRST_KATAKANA = 0x30A1,
    LAST_KATAKANA = 0x30FC,
};

/* Where Windows-1252 differs from Latin-1: the codes from 128 to 159. */
static const gunichar WINDOWS_1252[] = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};

static gunichar character_of_code(int32_t code) {
    const size_t special = (size_t)code - FIRST_NON_ASCII;
    return special < G_N_ELEMENTS(WINDOWS_1252) ? WINDOWS_1252[special] : (gunichar)code;
}

static Value character_text(const Call *call, gunichar character) {
    char bytes[sizeof "\U0010FFFF"];
    return value_string(call_arena(call), bytes, (size_t)g_unichar_to_utf8(character, bytes));
}

static bool is_western(const RegionSettings *region) {
    return g_str_equal(region->code_page, "CP1252");
}

/* Japanese Excel numbers characters as JIS does: EUC's two bytes without their top bits. */
static bool is_jis(const RegionSettings *region) {
    return region == region_at(REGION_JAPAN);
}

static Value regional_character(const Call *call, const RegionSettings *region, int32_t code) {
    char bytes[] = {(char)(code >> CHAR_BIT), (char)code};
    gssize count = code > LAST_CODE ? 2 : 1;
    if (is_jis(region)) {
        bytes[0] = (char)(count == 2 ? bytes[0] | FIRST_NON_ASCII : EUC_HALF_KANA);
        bytes[1] = (char)(bytes[1] | FIRST_NON_ASCII);
        count = 2;
    }
    g_autofree char *text =
        g_convert(bytes + 2 - count, count, "UTF-8", region->code_page, NULL, NULL, NULL);
    if (text && *text && g_utf8_strlen(text, -1) == 1) {
        return value_literal(call_arena(call), text);
    }
    return code > LAST_CODE ? value_error(ERROR_VALUE) : character_text(call, ' ');
}

static Value windows_character(const Call *call) {
    const int32_t code = call_integer(call, 0, 0);
    if (code >= FIRST_NON_ASCII && code <= UINT16_MAX) {
        const RegionSettings *region = region_consult(call->host->conventions, ASPECT_CODE_PAGE);
        if (!is_western(region) && (code <= LAST_CODE || region_is_east_asian(region))) {
            return regional_character(call, region, code);
        }
    }
    return code >= 1 && code <= LAST_CODE ? character_text(call, character_of_code(code))
                                          : value_error(ERROR_VALUE);
}

static Value unicode_character(const Call *call) {
    const int32_t code = call_integer(call, 0, 0);
    if (code < 1 || code > LAST_CHARACTER) {
        return value_error(ERROR_VALUE);
    }
    return g_unichar_validate((gunichar)code) ? character_text(call, (gunichar)code)
                                              : value_error(ERROR_NA);
}

static Value unicode_code(const Call *call) {
    const Text *text = call_text(call, 0);
    return text->length > 0 ? value_number(g_utf8_get_char(text->bytes)) : value_error(ERROR_VALUE);
}

static int32_t regional_code(const RegionSettings *region, const char *character) {
    gsize count = 0;
    g_autofree guchar *bytes =
        (guchar *)g_convert(character, g_utf8_next_char(character) - character, region->code_page,
                            "UTF-8", NULL, &count, NULL);
    if (!bytes || count < 1 || count > 2) {
        return '?';
    }
    if (count == 1 || (is_jis(region) && bytes[0] == EUC_HALF_KANA)) {
        return bytes[count - 1];
    }
    return (bytes[0] << CHAR_BIT | bytes[1]) - (is_jis(region) ? EUC_TOP_BITS : 0);
}

static Value windows_code(const Call *call) {
    const Value unicode = unicode_code(call);
    if (unicode.kind == VALUE_ERROR || unicode.number < FIRST_NON_ASCII) {
        return unicode;
    }
    const RegionSettings *region = region_consult(call->host->conventions, ASPECT_CODE_PAGE);
    if (!is_western(region)) {
        return value_number(regional_code(region, call_text(call, 0)->bytes));
    }
    for (int32_t code = FIRST_NON_ASCII; code <= LAST_CODE; code++) {
        if (character_of_code(code) == unicode.number) {
            return value_number(code);
        }
    }
    return value_number('?');
}

VECTORISED static void flip_ascii_case(char *restrict out, const Text *text, char letter_a) {
    const size_t length = text->length;
    for (size_t i = 0; i < length; i++) {
        const bool flips = (guchar)(text->bytes[i] - letter_a) <= 'z' - 'a';
        out[i] = (char)(text->bytes[i] ^ (flips ? 'a' - 'A' : 0));
    }
}

static Value change_case(const Call *call) {
    const Text *text = call_text(call, 0);
    const Casing casing = (Casing)call->function->variant;
    if (casing != CASING_PROPER && text_units(text) == text->length) {
        Text *changed = text_reserve(call_arena(call), text->length);
        flip_ascii_case(changed->bytes, text, casing == CASING_LOWER ? 'A' : 'a');
        return value_text(changed);
    }
    GString *out = g_string_sized_new(text->length);
    bool upper = casing != CASING_LOWER;
    for (const char *at = text->bytes; at < text_end(text);) {
        const gunichar character = character_next(&at);
        if (character < FIRST_NON_ASCII) {
            const char letter = (char)character;
            g_string_append_c(out, upper ? g_ascii_toupper(letter) : g_ascii_tolower(letter));
        } else {
            g_string_append_unichar(out, upper ? g_unichar_toupper(character)
                                               : g_unichar_tolower(character));
        }
        upper = casing == CASING_PROPER ? !g_unichar_isalpha(character) : upper;
    }
    return value_built(call_arena(call), out);
}

VECTORISED static bool has_spare_space(const Text *text) {
    const size_t length = text->length;
    guchar any = length && (text->bytes[0] == ' ' || text->bytes[length - 1] == ' ');
    for (size_t i = 1; i < length; i++) {
        any |= (guchar)((text->bytes[i - 1] == ' ') & (text->bytes[i] == ' '));
    }
    return any;
}

static Value trim(const Call *call) {
    const Text *text = call_text(call, 0);
    if (!has_spare_space(text)) {
        return value_text(text);
    }
    char *kept = ARENA_NEW(call_arena(call), char, text->length);
    size_t length = 0;
    for (const char *at = text->bytes; at < text_end(text); at++) {
        if (*at != ' ' || (length > 0 && at[1] != ' ' && at + 1 < text_end(text))) {
            kept[length++] = *at;
        }
    }
    return value_string(call_arena(call), kept, length);
}

static Value clean(const Call *call) {
    const Text *text = call_text(call, 0);
    char *kept = ARENA_NEW(call_arena(call), char, text->length);
    size_t length = 0;
    for (const char *at = text->bytes; at < text_end(text); at++) {
        if ((guchar)*at >= ' ') {
            kept[length++] = *at;
        }
    }
    return value_string(call_arena(call), kept, length);
}

/* The full-width form of a half-width kana or mark; a voicing mark's is the combining one. */
static gunichar widened_kana(gunichar half) {
    gunichar wide = half;
    g_unichar_fully_decompose(half, TRUE, &wide, 1);
    return wide;
}

static gunichar narrowed_kana(gunichar wide) {
    if (wide == FULL_VOICING_MARK || wide == FULL_VOICING_MARK + 1) {
        return wide - FULL_VOICING_MARK + HALF_VOICING_MARK;
    }
    for (gunichar half = FIRST_HALF_KANA; half <= HALF_VOICING_MARK + 1; half++) {
        if (widened_kana(half) == wide) {
            return half;
        }
    }
    return wide;
}

static void append_narrow(GString *out, gunichar character) {
    gunichar kana = 0;
    gunichar mark = 0;
    if (character > FULL_WIDTH_SHIFT + ' ' && character <= FULL_WIDTH_SHIFT + '~') {
        character -= FULL_WIDTH_SHIFT;
    } else if (character >= FIRST_KATAKANA && character <= LAST_KATAKANA &&
               g_unichar_decompose(character, &kana, &mark) && narrowed_kana(kana) != kana) {
        g_string_append_unichar(out, narrowed_kana(kana));
        character = narrowed_kana(mark);
    } else if (character >= IDEOGRAPHIC_SPACE && character <= LAST_KATAKANA) {
        character = character == IDEOGRAPHIC_SPACE ? ' ' : narrowed_kana(character);
    }
    g_string_append_unichar(out, character);
}

static Value half_width(const Call *call) {
    const Text *text = call_text(call, 0);
    GString *out = g_string_sized_new(text->length);
    for (const char *at = text->bytes; at < text_end(text);) {
        append_narrow(out, character_next(&at));
    }
    return value_built(call_arena(call), out);
}

static bool is_half_voicing_mark(gunichar character) {
    return character == HALF_VOICING_MARK || character == HALF_VOICING_MARK + 1;
}

/* Reads a character, or a kana with its voicing mark, in full width. */
static gunichar next_wide(const char **at) {
    const gunichar character = character_next(at);
    if (character >= ' ' && character <= '~') {
        return character == ' ' ? IDEOGRAPHIC_SPACE : character + FULL_WIDTH_SHIFT;
    }
    if (is_half_voicing_mark(character)) {
        return character - HALF_VOICING_MARK + FULL_VOICING_MARK;
    }
    if (character < FIRST_HALF_KANA || character > HALF_VOICING_MARK) {
        return character;
    }
    const gunichar mark = g_utf8_get_char(*at);
    gunichar voiced = 0;
    if (is_half_voicing_mark(mark) &&
        g_unichar_compose(widened_kana(character), widened_kana(mark), &voiced)) {
        *at = g_utf8_next_char(*at);
        return voiced;
    }
    return widened_kana(character);
}

static Value full_width(const Call *call) {
    const Text *text = call_text(call, 0);
    GString *out = g_string_new(NULL);
    for (const char *at = text->bytes; at < text_end(text);) {
        g_string_append_unichar(out, next_wide(&at));
    }
    return value_built(call_arena(call), out);
}

static Value encode_url(const Call *call) {
    g_autofree char *escaped = g_uri_escape_string(call_text(call, 0)->bytes, NULL, FALSE);
    GString *out = g_string_new(escaped);
    g_string_replace(out, "~", "%7E", 0);
    return value_built(call_arena(call), out);
}

static bool has_ideograph(const char *at) {
    while (*at) {
        if (g_unichar_get_script(character_next(&at)) == G_UNICODE_SCRIPT_HAN) {
            return true;
        }
    }
    return false;
}

static Value phonetic(const Call *call) {
    if (call->arguments[0].kind != VALUE_REFERENCE) {
        return value_refused(call->arguments[0]);
    }
    GString *out = g_string_new(NULL);
    Scan scan = scan_of(call->host, call->arguments[0]);
    for (const Value *item; out->len <= TEXT_MOST_BYTES && (item = scan_next(&scan));) {
        if (item->kind == VALUE_TEXT) {
            g_string_append_len(out, item->text->bytes, item->text->length);
        }
    }
    const Value joined = value_built(call_arena(call), out);
    return joined.kind == VALUE_TEXT && has_ideograph(joined.text->bytes)
               ? call->host->methods->decline(call->host, "the reading of kanji")
               : joined;
}

static const Function functions[] = {
    {"ASC", "t", "text", "Turns full-width letters and katakana into half-width ones.",
     .body = half_width},
    {"CHAR", "n", "code", "Gives the character with a code in the region's code page.",
     .body = windows_character},
    {"CLEAN", "t", "text", "Removes control characters.", .body = clean},
    {"CODE", "t", "text", "Gives the first character's code in the region's code page.",
     .body = windows_code},
    {"DBCS", "t", "text", "Turns half-width letters and katakana into full-width ones.",
     .body = full_width},
    {"ENCODEURL", "t", "text", "Escapes text for use in a URL.", .body = encode_url,
     .flags = FUNCTION_NEW},
    {"JIS", "t", "text", "Works as DBCS does.", .body = full_width},
    {"LOWER", "t", "text", "Turns capitals into small letters.", .body = change_case,
     .variant = CASING_LOWER},
    {"PHONETIC", "r", "reference", "Joins the texts in a range, if they have no kanji.",
     .body = phonetic},
    {"PROPER", "t", "text", "Gives each word a capital and then small letters.",
     .body = change_case, .variant = CASING_PROPER},
    {"TRIM", "t", "text", "Removes all spaces but single ones between words.", .body = trim},
    {"UNICHAR", "n", "code", "Gives the character with a Unicode number.",
     .body = unicode_character, .flags = FUNCTION_NEW},
    {"UNICODE", "t", "text", "Gives the first character's Unicode number.", .body = unicode_code,
     .flags = FUNCTION_NEW},
    {"UPPER", "t", "text", "Turns small letters into capitals.", .body = change_case,
     .variant = CASING_UPPER},
};

DEFINE_FAMILY(text_letters, "Text", functions);

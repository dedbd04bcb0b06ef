#include "base/text/region.h"

#include <string.h>

/* Excel has its own letters and words, and Windows' marks differ from ICU's, so these are listed.
 */
// clang-format off
static const RegionSettings REGIONS[REGION_COUNT] = {
    {"en-US", ".,", "ymdhs", "General", {"FALSE", "TRUE"},
     "$", {"$n", "($n)"}, "CP1252", .order = ORDER_MONTH_FIRST},
    {"en-GB", ".,", "ymdhs", "General", {"FALSE", "TRUE"},
     "£", {"$n", "-$n"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"de-DE", ",.", "jmths", "Standard", {"FALSCH", "WAHR"},
     "€", {"n $", "-n $"}, "CP1252", ORDER_DAY_FIRST, .dotted_dates = true},
    {"fr-FR", ", ", "amjhs", "Standard", {"FAUX", "VRAI"},
     "€", {"n $", "-n $"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"es-ES", ",.", "amdhs", "Estándar", {"FALSO", "VERDADERO"},
     "€", {"n $", "-n $"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"it-IT", ",.", "amghs", "Standard", {"FALSO", "VERO"},
     "€", {"n $", "-n $"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"pt-BR", ",.", "amdhs", "Geral", {"FALSO", "VERDADEIRO"},
     "R$", {"$ n", "-$ n"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"nl-NL", ",.", "jmdus", "Standaard", {"ONWAAR", "WAAR"},
     "€", {"$ n", "$ -n"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"ru-RU", ", ", "гмдчс", "Основной", {"ЛОЖЬ", "ИСТИНА"},
     "₽", {"n $", "-n $"}, "CP1251", ORDER_DAY_FIRST, .dotted_dates = true},
    {"ja-JP", ".,", "ymdhs", "G/標準", {"FALSE", "TRUE"},
     "¥", {"$n", "$-n"}, "EUC-JP", ORDER_YEAR_FIRST, .whole_amounts = true},
    {"zh-CN", ".,", "ymdhs", "G/通用格式", {"FALSE", "TRUE"},
     "¥", {"$n", "$-n"}, "CP936", .order = ORDER_YEAR_FIRST},
    {"ko-KR", ".,", "ymdhs", "G/표준", {"FALSE", "TRUE"},
     "₩", {"$n", "-$n"}, "CP949", ORDER_YEAR_FIRST, .whole_amounts = true},
    {"de-CH", ".'", "jmths", "Standard", {"FALSCH", "WAHR"},
     "CHF", {"$ n", "$ -n"}, "CP1252", ORDER_DAY_FIRST, .dotted_dates = true},
    {"es-MX", ".,", "amdhs", "Estándar", {"FALSO", "VERDADERO"},
     "$", {"$n", "-$n"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"pt-PT", ", ", "amdhs", "Geral", {"FALSO", "VERDADEIRO"},
     "€", {"n $", "-n $"}, "CP1252", .order = ORDER_DAY_FIRST},
    {"zh-TW", ".,", "ymdhs", "G/通用格式", {"FALSE", "TRUE"},
     "NT$", {"$n", "-$n"}, "CP950", .order = ORDER_YEAR_FIRST},
};
// clang-format on

static const char *const GROUP_SPACES[SPACE_COUNT] = {"\u00A0", "\u202F", " "};

static _Thread_local unsigned consulted;

const RegionSettings *region_at(RegionId id) {
    return &REGIONS[id];
}

RegionId region_of_language(const char *tag) {
    RegionId id = REGION_US;
    while (id < REGION_COUNT &&
           (g_ascii_strncasecmp(tag, REGIONS[id].tag, 2) != 0 || g_ascii_isalpha(tag[2]))) {
        id++;
    }
    return id;
}

bool region_find(const char *tag, RegionId *id, GError **error) {
    g_autofree char *plain = g_strdelimit(g_strndup(tag, strcspn(tag, ".")), "_", '-');
    *id = strlen(plain) == 2 ? region_of_language(plain) : REGION_COUNT;
    for (RegionId known = REGION_US; known < REGION_COUNT; known++) {
        if (g_ascii_strcasecmp(plain, REGIONS[known].tag) == 0) {
            *id = known;
        }
    }
    if (*id < REGION_COUNT) {
        return true;
    }
    g_autoptr(GString) tags = g_string_new(NULL);
    regions_append(tags, (1U << REGION_COUNT) - 1);
    return fail(error, FAILURE_USAGE, "the locale must be %s, not \"%s\"", tags->str, tag);
}

void regions_append(GString *out, uint32_t regions) {
    for (RegionId id = REGION_US; id < REGION_COUNT; id++) {
        const uint32_t later = regions >> id >> 1;
        if (regions >> id & 1) {
            g_string_append(out, REGIONS[id].tag);
            if (later) {
                g_string_append(out, later & (later - 1) ? ", " : " or ");
            }
        }
    }
}

const RegionSettings *region_consult(Conventions conventions, unsigned aspects) {
    consulted |= aspects;
    return &REGIONS[conventions.region];
}

unsigned region_exchange_consulted(unsigned aspects) {
    const unsigned before = consulted;
    consulted = aspects;
    return before;
}

const char *region_group_mark(Conventions conventions) {
    const char *mark = REGIONS[conventions.region].marks + 1;
    return *mark == ' ' ? GROUP_SPACES[conventions.group_space] : mark;
}

size_t group_space_length(const char *at, const char *end, GroupSpace *kind) {
    for (GroupSpace space = 0; space < SPACE_COUNT && at < end; space++) {
        const size_t length = *at == *GROUP_SPACES[space] ? strlen(GROUP_SPACES[space]) : 0;
        if (length && (size_t)(end - at) >= length &&
            memcmp(at, GROUP_SPACES[space], length) == 0) {
            if (kind) {
                *kind = space;
            }
            return length;
        }
    }
    return 0;
}

size_t folded_prefix_length(const char *at, const char *end, const char *word) {
    const char *start = at;
    for (; *word; word = g_utf8_next_char(word), at = g_utf8_next_char(at)) {
        if (at >= end || !same_letter(at, word)) {
            return 0;
        }
    }
    return (size_t)(at - start);
}

static bool is_word(const char *text, size_t length, const char *word) {
    const bool may_start = (guchar)*word > SCHAR_MAX || (*text & ~('a' - 'A')) == *word;
    return may_start && length == strlen(word) &&
           folded_prefix_length(text, text + length, word) == length;
}

bool region_read_truth(Conventions conventions, const char *text, bool *truth) {
    const size_t length = strlen(text);
    if (!length || !strchr("FTWVOftwvo\xD0", *text)) { /* no word starts otherwise */
        return false;
    }
    for (RegionId id = REGION_US; id < REGION_COUNT; id++) {
        if (is_word(text, length, REGIONS[id].words[false]) ||
            is_word(text, length, REGIONS[id].words[true])) {
            const RegionSettings *region = region_consult(conventions, ASPECT_WORDS);
            *truth = is_word(text, length, region->words[true]);
            return *truth || is_word(text, length, region->words[false]);
        }
    }
    return false;
}

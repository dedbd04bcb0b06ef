/* Doubles to decimal text. The shortest digits come from Giulietti's Schubfach method. */
#include "base/text/number_text.h"

#include "base/text/powers_of_ten.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    FRACTION_BITS = DBL_MANT_DIG - 1,
    LEAST_BINARY_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG,
    DIGIT_ROOM = 24,
    LEAST_PLAIN_EXPONENT = -4,  /* as printf's %G */
    LONGEST_PLAIN_GENERAL = 20, /* characters, past which Excel writes an exponent */
};

/* The magnitude digits * 10^exponent. */
typedef struct ScaledInteger {
    uint64_t digits;
    int exponent;
} ScaledInteger;

/* The digits d.ddd of a magnitude, without trailing zeros, and its power of ten. */
typedef struct Figures {
    char room[DIGIT_ROOM];
    int first, count, exponent;
} Figures;

/* The whole part of the product, made odd if it has a fraction. */
static uint64_t scale_to_odd(Power power, uint64_t factor) {
    const Wide product = power_times(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* floor(log10(2^binary)), or of three quarters of that, in fixed point. */
static int decimal_exponent(int binary, bool three_quarters) {
    enum { LOG10_OF_TWO = 1262611, LOG10_OF_FOUR_THIRDS = 524031, POINT = 22 };
    return (binary * LOG10_OF_TWO - (three_quarters ? LOG10_OF_FOUR_THIRDS : 0)) >> POINT;
}

/* All in quarters of 10^exponent: the number, and the bounds of what reads back as it. */
static ScaledInteger choose_shortest(uint64_t lower, uint64_t middle, uint64_t upper,
                                     int exponent) {
    const uint64_t below = middle / 4, tens = below / 10;
    const bool tens_fit = lower <= 40 * tens, next_tens_fit = 40 * (tens + 1) <= upper;
    const bool below_fits = lower <= 4 * below, above_fits = 4 * (below + 1) <= upper;
    const bool above_is_nearer = middle + (below & 1) > 4 * below + 2;
    /* Without branches, since which way they go can't be foreseen. */
    const bool differ = below_fits != above_fits;
    const uint64_t nearest =
        below + (uint64_t)((differ & above_fits) | (!differ & above_is_nearer));
    const uint64_t takes_tens = -(uint64_t)((below >= 10) & (tens_fit != next_tens_fit));
    return (ScaledInteger){nearest + (takes_tens & (10 * (tens + next_tens_fit) - nearest)),
                           exponent};
}

static ScaledInteger shortest_decimal(double magnitude) {
    if (magnitude < 0x1p53 && (double)(int64_t)magnitude == magnitude) {
        return (ScaledInteger){(uint64_t)(int64_t)magnitude, 0};
    }
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const int biased = (int)(bits >> FRACTION_BITS);
    const uint64_t fraction = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
    const uint64_t quarters = 4 * (fraction | (uint64_t)(biased > 0) << FRACTION_BITS);
    const int binary = LEAST_BINARY_EXPONENT + MAX(biased - 1, 0);
    const bool lopsided = !fraction && biased > 1; /* the double below is nearer than the next */
    const int exponent = decimal_exponent(binary, lopsided);
    const int shift = binary + power_binary_exponent(-exponent) + 1;
    Power power = power_of_ten(-exponent);
    power.low++; /* the method needs it rounded up; no entry ends in all ones */
    const uint64_t odd = fraction & 1; /* a bound reads back as its even neighbour */
    return choose_shortest(scale_to_odd(power, (quarters - 2 + lopsided) << shift) + odd,
                           scale_to_odd(power, quarters << shift),
                           scale_to_odd(power, (quarters + 2) << shift) - odd, exponent);
}

/* Eight digits at once: each step halves the groups that lie side by side in one word. */
static inline uint64_t eight_digits(uint32_t number) {
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (twos - 10 * tens) << 8;
}

static void write_eight(char *out, uint64_t digits) {
    const uint64_t text = GUINT64_TO_LE(digits | UINT64_C(0x3030303030303030));
    memcpy(out, &text, sizeof text);
}

/* A bit for each of the eight digits that isn't zero, with the first digit's lowest. */
static uint32_t nonzero_digits(uint64_t digits) {
    const uint64_t marks = (digits + UINT64_C(0x7F7F7F7F7F7F7F7F)) & UINT64_C(0x8080808080808080);
    return (uint32_t)((marks >> 7) * UINT64_C(0x0102040810204080) >> 56);
}

static inline void spell(ScaledInteger decimal, Figures *figures) {
    enum { GROUP = 8, GROUP_BASE = 100000000 };
    const int groups = decimal.digits < GROUP_BASE ? 1 : DIGIT_ROOM / GROUP;
    uint32_t nonzero = decimal.digits ? 0 : 1U << (DIGIT_ROOM - 1);
    for (int i = 1; i <= groups; i++, decimal.digits /= GROUP_BASE) {
        const int place = DIGIT_ROOM - i * GROUP;
        const uint64_t digits = eight_digits((uint32_t)(decimal.digits % GROUP_BASE));
        write_eight(figures->room + place, digits);
        nonzero |= nonzero_digits(digits) << place;
    }
    figures->first = __builtin_ctz(nonzero);
    figures->count = (int)g_bit_storage(nonzero) - figures->first;
    figures->exponent = decimal.exponent + DIGIT_ROOM - figures->first - 1;
}

static ScaledInteger round_exactly(double magnitude, int digits) {
    char format[NUMBER_TEXT_SIZE], text[NUMBER_TEXT_SIZE];
    g_snprintf(format, sizeof format, "%%.%de", digits - 1);
    const char *at = g_ascii_formatd(text, sizeof text, format, magnitude);
    ScaledInteger decimal = {0};
    for (; *at && *at != 'e'; at++) {
        decimal.digits = *at == '.' ? decimal.digits : decimal.digits * 10 + (uint64_t)(*at - '0');
    }
    decimal.exponent = (int)g_ascii_strtoll(at + (*at == 'e'), NULL, 10) - (digits - 1);
    return decimal;
}

/* Rounding the shortest digits is rounding the number, unless they end exactly halfway. */
static void spell_rounded(double magnitude, int digits, Figures *figures) {
    spell(shortest_decimal(magnitude), figures);
    const char *text = figures->room + figures->first;
    const bool halfway = figures->count == digits + 1 && text[digits] == '5';
    if (halfway || (magnitude > 0 && (digits > DBL_DIG || magnitude < DBL_MIN))) {
        spell(round_exactly(magnitude, digits), figures);
    } else if (figures->count > digits) {
        ScaledInteger decimal = {0, figures->exponent - (digits - 1)};
        for (int i = 0; i < digits; i++) {
            decimal.digits = decimal.digits * 10 + (uint64_t)(text[i] - '0');
        }
        decimal.digits += text[digits] >= '5';
        spell(decimal, figures);
    }
}

static char *put(char *out, const char *text, int count) {
    return mempcpy(out, text, (size_t)count);
}

static char *put_zeros(char *out, int count) {
    return (char *)memset(out, '0', (size_t)count) + count;
}

/* The digits, with the point after so many of them. */
static char *put_plain(char *out, const Figures *figures, int whole) {
    const char *digits = figures->room + figures->first;
    if (whole <= 0) {
        return put(put_zeros(put(out, "0.", 2), -whole), digits, figures->count);
    }
    if (whole >= figures->count) {
        return put_zeros(put(out, digits, figures->count), whole - figures->count);
    }
    return put(put(put(out, digits, whole), ".", 1), digits + whole, figures->count - whole);
}

static char *put_exponent(char *out, int exponent) {
    char digits[sizeof(uint64_t)];
    const int count = ABS(exponent) < 100 ? 2 : 3;
    write_eight(digits, eight_digits((uint32_t)ABS(exponent)));
    return put(put(out, exponent < 0 ? "E-" : "E+", 2), digits + sizeof digits - count, count);
}

static size_t lay_out(bool negative, const Figures *figures, bool plain, char *text) {
    text[0] = '-';
    char *end = put_plain(text + negative, figures, plain ? figures->exponent + 1 : 1);
    if (!plain) {
        end = put_exponent(end, figures->exponent);
    }
    *end = '\0';
    return (size_t)(end - text);
}

static bool is_moderate(const Figures *figures, int digits) {
    return figures->exponent >= LEAST_PLAIN_EXPONENT && figures->exponent < digits;
}

size_t number_format(double number, char text[NUMBER_TEXT_SIZE]) {
    Figures figures;
    spell(shortest_decimal(fabs(number)), &figures);
    return lay_out(number < 0, &figures, is_moderate(&figures, DBL_DECIMAL_DIG), text);
}

size_t number_format_general(double number, char text[NUMBER_TEXT_SIZE]) {
    Figures figures;
    spell_rounded(fabs(number), DBL_DIG, &figures);
    const int length =
        figures.exponent < 0 ? 1 - figures.exponent + figures.count : figures.exponent + 1;
    return lay_out(number < 0, &figures, length <= LONGEST_PLAIN_GENERAL, text);
}

size_t number_format_digits(double number, int digits, char text[NUMBER_TEXT_SIZE]) {
    if (!isfinite(number)) {
        return g_strlcpy(text,
                         isnan(number) ? "NAN"
                         : number < 0  ? "-INF"
                                       : "INF",
                         NUMBER_TEXT_SIZE);
    }
    Figures figures;
    spell_rounded(fabs(number), digits, &figures);
    return lay_out(number < 0, &figures, is_moderate(&figures, digits), text);
}

int number_digits15(double number, char digits[NUMBER_TEXT_SIZE], int *point) {
    Figures figures;
    spell_rounded(fabs(number), DBL_DIG, &figures);
    put(digits, figures.room + figures.first, figures.count);
    *point = figures.exponent + 1;
    return figures.count;
}

double number_round15(double number) {
    if (number == 0 || !isfinite(number) || (fabs(number) < 1e15 && number == trunc(number))) {
        return number;
    }
    char text[NUMBER_TEXT_SIZE];
    double rounded = number;
    const size_t length = number_format_digits(number, DBL_DIG, text);
    return number_parse(text, length, &rounded) ? rounded : number;
}

#include "support/test.h"
#include "xlsx/xml/known_tags.h"

static void log_start(XmlStream *stream, const char *name, const XmlAttribute *attributes,
                      int count) {
    g_string_append_printf(stream->data, "{%s %d @%u", name, stream->depth, stream->offset);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(stream->data,
                               " %s:%s=", attributes[i].prefix ? attributes[i].prefix : "",
                               attributes[i].name);
        chars_append(stream->data, attributes[i].value);
    }
    g_string_append_c(stream->data, '}');
    if (chars_are(xml_find_attribute(attributes, count, "r"), "bad")) {
        xml_stream_fail(stream, FAILURE_CONTENT, "refused");
    }
}

static void log_end(XmlStream *stream) {
    g_string_append_printf(stream->data, "{/%d @%u}", stream->depth, stream->offset);
}

static void log_text(XmlStream *stream, Chars text) {
    chars_append(stream->data, text);
}

/* Returns whether the body was replayed. If so, libxml2 must accept it and say the same. */
static bool replays(KnownTags *known, const char *body) {
    static const XmlHandler logger = {log_start, log_end, log_text};
    /* Without a closing NUL, so that reading past the end shows under ASan. */
    g_autofree char *exact = g_memdup2(body, strlen(body));
    const XmlInput input = {chars_of("<?xml version='1.0'?><w xmlns='a' xmlns:x='b' x:k='1'><d>"),
                            {exact, exact + strlen(body)},
                            chars_of("</d></w>"),
                            1000};
    g_autoptr(GString) replayed = g_string_new(NULL);
    g_autoptr(GString) parsed = g_string_new(NULL);
    const bool whole = known_tags_replay(known, input, &logger, replayed);
    const bool sound = xml_stream_parse(input, &logger, parsed, known, NULL);
    if (whole) {
        ck_assert_msg(sound, "%s is malformed, but was replayed", body);
        ck_assert_str_eq(replayed->str, parsed->str);
    }
    return whole;
}

static const char ROWS[] =
    "<row r=\"1\" x:dy=\"0.25\"><c r=\"A1\" s='2'/><c r=\"B1\" t=\"str\"><f>IF(A1&gt;2,\"a\"&amp;"
    "B7,1)</f><v>caf\xC3\xA9 \xF0\x9F\x99\x82]] a > b&#10;</v></c >\r\n<x:c xmlns:x='c' r = 'C1'>"
    "<v xml:space=\"preserve\">\tsome longer text, past one vector\n</v></x:c></row>";

TEST(tags_that_were_parsed_are_replayed_with_other_values) {
    KnownTags *known = known_tags_new();
    ck_assert(!replays(known, ROWS));
    ck_assert(replays(known, ROWS));
    ck_assert(replays(known, "<row r=\"22\" x:dy=\"\"><c r=\"XFD22\" t=\"n\"><v>1</v></c ></row>"));
    ck_assert(!replays(known, "<row r=\"bad\" x:dy=\"\"></row>"));
    ck_assert(!replays(known, "<c r=\"A1\" s='2'/>")); /* known only inside a row */
    known_tags_free(known);
}

TEST(a_replay_accepts_nothing_that_the_parser_refuses_or_reads_otherwise) {
    static const char *const insertions[] = {
        "<",    ">",        "&",    "\"",    "'",      "]]>",          "]",
        "\r",   "\n",       "\t",   "\x01",  "\x7F",   "\xC3",         "\xEF\xBF\xBE",
        "/",    "&#10;",    "&lt;", "&lt",   "&#0;",   "\xED\xA0\x80", "\xF4\x90\x80\x80",
        "</v>", "<v>",      " ",    "7",     "x:",     "\xC0\x80",     "\xE6\x97\xA5",
        "",     "<!--a-->", "=",    " a=''", "&apos;", "</d></w>",     "<![CDATA[<]]>"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    KnownTags *known = known_tags_new();
    int replayed = 0;
    for (int i = 0; i < 5000; i++) {
        g_autoptr(GString) body = g_string_new(ROWS);
        replays(known, ROWS);
        for (int edits = g_rand_int_range(random, 1, 3); edits--;) {
            const int at = g_rand_int_range(random, 0, (int)body->len - 2);
            g_string_erase(body, at, g_rand_int_range(random, 0, 3));
            g_string_insert(body, at,
                            insertions[g_rand_int_range(random, 0, G_N_ELEMENTS(insertions))]);
        }
        replays(known, body->str); /* which learns what it can from a faulty text too */
        replayed += replays(known, body->str);
    }
    ck_assert_int_gt(replayed, 400);
    known_tags_free(known);
}

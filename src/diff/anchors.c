#include "diff/anchors.h"

#include "base/system/lower_bound.h"

enum { NO_LINE = -1, MANY_LINES = -2, FIRST_SAMPLE = 1 << 12, SECOND_SAMPLE = 1 << 17 };

/* A token, a whole line or a few lines in a row, and where it was seen. */
typedef struct LineFeature {
    uint32_t hash; /* 0 for a free place */
    LinePair seen;
} LineFeature;

/* A hash table that takes the features whose hashes have none of the `skipped` bits. */
typedef struct FeatureSample {
    LineFeature *features;
    uint32_t size, count, skipped;
} FeatureSample;

static void note_feature(FeatureSample *sample, uint32_t hash, Version version, int32_t line) {
    uint32_t place = key_hash(hash) & (sample->size - 1);
    while (sample->features[place].hash && sample->features[place].hash != hash) {
        place = (place + 1) & (sample->size - 1);
    }
    LineFeature *feature = &sample->features[place];
    if (!feature->hash) {
        if (!hash || version == NEWER || sample->count >= sample->size / 2) {
            return;
        }
        *feature = (LineFeature){hash, {{NO_LINE, NO_LINE}}};
        sample->count++;
    }
    int32_t *seen = &feature->seen.line[version];
    *seen = *seen == NO_LINE || *seen == line ? line : MANY_LINES;
}

static inline void offer_feature(FeatureSample *sample, uint32_t hash, Version version,
                                 int32_t line) {
    if (!(hash & sample->skipped)) {
        note_feature(sample, hash, version, line);
    }
}

static void sample_lines(FeatureSample *sample, const TokenLines *lines, LineStretch stretch,
                         Version version) {
    uint64_t recent = 0; /* of the last 32 lines, for data in which every line is common */
    for (int32_t line = stretch.first.line[version]; line < stretch.end.line[version]; line++) {
        const TokenLine tokens = token_line(lines, line);
        uint32_t whole = 0;
        for (const CellToken *token = tokens.first; token < tokens.end; token++) {
            offer_feature(sample, token->hash, version, line);
            whole += token_mix(token->hash, (uint32_t)token->position);
        }
        recent = (recent << 2) + whole;
        if (whole) {
            offer_feature(sample, whole, version, line);
            offer_feature(sample, token_mix((uint32_t)(recent >> 32), (uint32_t)recent), version,
                          line);
        }
    }
}

static gint compare_pairs(gconstpointer first, gconstpointer second) {
    const LinePair *a = first;
    const LinePair *b = second;
    const Version by = a->line[OLDER] != b->line[OLDER] ? OLDER : NEWER;
    return a->line[by] - b->line[by];
}

/* A sorted LinePair for each sampled feature that one line of each version has. */
static GArray *gather_votes(const TokenLines lines[VERSIONS], LineStretch stretch, int64_t features,
                            int64_t wanted) {
    FeatureSample sample = {.size = 1U << g_bit_storage((gulong)(3 * MIN(features, wanted)))};
    while (features / (sample.skipped + 1) > wanted) {
        sample.skipped = 2 * sample.skipped + 1;
    }
    sample.features = g_new0(LineFeature, sample.size);
    sample_lines(&sample, &lines[OLDER], stretch, OLDER);
    sample_lines(&sample, &lines[NEWER], stretch, NEWER);
    GArray *votes = g_array_new(FALSE, FALSE, sizeof(LinePair));
    for (const LineFeature *feature = sample.features; feature < sample.features + sample.size;
         feature++) {
        if (feature->hash && feature->seen.line[OLDER] >= 0 && feature->seen.line[NEWER] >= 0) {
            g_array_append_vals(votes, &feature->seen, 1);
        }
    }
    g_free(sample.features);
    g_array_sort(votes, compare_pairs);
    return votes;
}

/* Leaves each older line with the newer one that has the most votes. */
static void keep_winners(GArray *votes) {
    LinePair *pairs = (LinePair *)votes->data;
    guint kept = 0;
    guint most = 0;
    for (guint first = 0, end = 0; first < votes->len; first = end) {
        while (end < votes->len && compare_pairs(&pairs[first], &pairs[end]) == 0) {
            end++;
        }
        const bool is_rival = kept && pairs[kept - 1].line[OLDER] == pairs[first].line[OLDER];
        if (!is_rival || end - first > most) {
            kept += !is_rival;
            pairs[kept - 1] = pairs[first];
            most = end - first;
        }
    }
    g_array_set_size(votes, kept);
}

/* Leaves the longest subsequence in which the newer lines rise too. */
static void keep_rising(GArray *anchors) {
    LinePair *pairs = (LinePair *)anchors->data;
    g_autofree int32_t *lowest_end = g_new(int32_t, anchors->len + 1); /* for each length */
    g_autofree size_t *places = g_new(size_t, anchors->len + 1);
    size_t longest = 0;
    for (guint i = 0; i < anchors->len; i++) {
        size_t place = 0;
        LOWER_BOUND(place, longest, k, lowest_end[k] < pairs[i].line[NEWER]);
        lowest_end[place] = pairs[i].line[NEWER];
        places[i] = place;
        longest = MAX(longest, place + 1);
    }
    guint first_kept = anchors->len;
    for (guint i = anchors->len; i-- > 0;) {
        if (places[i] + 1 == longest) {
            pairs[--first_kept] = pairs[i];
            longest--;
        }
    }
    g_array_remove_range(anchors, 0, first_kept);
}

static int32_t shift_of(LinePair pair) {
    return pair.line[NEWER] - pair.line[OLDER];
}

/* An anchor that has moved further than both its neighbours is likely chance, or a sorted table. */
static void drop_outliers(GArray *anchors, LineStretch stretch) {
    LinePair *pairs = (LinePair *)anchors->data;
    guint kept = 0;
    for (guint i = 0; i <= anchors->len; i++) {
        const LinePair next = i < anchors->len ? pairs[i] : stretch.end;
        for (; kept; kept--) {
            const int32_t before = shift_of(kept > 1 ? pairs[kept - 2] : stretch.first);
            const int32_t shift = shift_of(pairs[kept - 1]);
            if (shift >= MIN(before, shift_of(next)) && shift <= MAX(before, shift_of(next))) {
                break;
            }
        }
        if (i < anchors->len) {
            pairs[kept++] = next;
        }
    }
    g_array_set_size(anchors, kept);
}

GArray *anchors_find(const TokenLines lines[VERSIONS], LineStretch stretch) {
    const int64_t cells =
        tokens_between(&lines[OLDER], stretch.first.line[OLDER], stretch.end.line[OLDER]);
    const int64_t features = cells + 2 * MIN(cells, stretch_length(stretch, OLDER));
    GArray *anchors = gather_votes(lines, stretch, features, FIRST_SAMPLE);
    if (!anchors->len && features > FIRST_SAMPLE) {
        g_array_unref(anchors);
        anchors = gather_votes(lines, stretch, features, SECOND_SAMPLE);
    }
    keep_winners(anchors);
    keep_rising(anchors);
    drop_outliers(anchors, stretch);
    return anchors;
}

#include "hair/style/style.h"

#include "base/decimal.h"
#include "base/json.h"
#include "base/text.h"
#include "hair/style/pattern.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_VALUES = 1024
};

#define THINNEST_RINGLET 0.006f /* metres; too many finer ones would be needed to cover a head */
#define MOST_WOUND_TURNS 10.0f
#define HATTED_VOLUME 0.018f /* metres */
#define HATTED_LIFT 0.55f
#define HATTED_FLARE 0.14f
#define LOW_TIE (-0.5f) /* its height on the sphere */
#define FARTHEST_PARTING 0.55f
#define SHORTEST_FOR_BANGS 0.05f /* metres */
#define MOST_RECEDED_FOR_BANGS 0.3f

typedef struct number_field {
    const char *key;
    size_t offset;
    float fallback, least, most;
} number_field;

#define FIELD(name) #name, offsetof(kkh_style, name)

static const number_field numbers[] = {
    {FIELD(order), 1000.0f, 0.0f, 1e6f},   {FIELD(length), 0.3f, 0.005f, 1.0f},
    {FIELD(sides), 1.0f, 0.05f, 2.0f},     {FIELD(level), 0.0f, 0.0f, 1.0f},
    {FIELD(count), 300.0f, 1.0f, 2000.0f}, {FIELD(segments), 12.0f, 2.0f, 32.0f},
    {FIELD(width), 0.026f, 0.002f, 0.2f},  {FIELD(taper), 0.8f, 0.0f, 2.0f},
    {FIELD(volume), 0.012f, 0.001f, 1.0f}, {FIELD(lift), 0.4f, 0.05f, 1.0f},
    {FIELD(hug), 0.1f, 0.0f, 1.0f},        {FIELD(flare), 0.0f, -0.3f, 1.0f},
    {FIELD(parting), 1.0f, 0.0f, 1.0f},    {FIELD(part_at), 0.0f, -0.6f, 0.6f},
    {FIELD(sweep), 0.1f, 0.0f, 2.0f},      {FIELD(clump), 0.3f, 0.0f, 1.0f},
    {FIELD(tousle), 0.2f, 0.0f, 1.0f},     {FIELD(turns), 0.0f, 0.0f, 400.0f},
    {FIELD(radius), 0.0f, 0.0f, 0.05f},    {FIELD(frizz), 0.0005f, 0.0f, 0.02f},
    {FIELD(fade), 0.0f, 0.0f, 1.0f},       {FIELD(hold), 0.1f, 0.0f, 1.0f},
    {FIELD(roughness), 0.5f, 0.05f, 1.0f}, {FIELD(fringe), 0.0f, 0.0f, 1.0f},
    {FIELD(bangs), 0.0f, 0.0f, 1.0f},      {FIELD(undercut), 0.0f, 0.0f, 1.0f},
    {FIELD(strip), 1.0f, 0.1f, 1.0f},      {FIELD(girth), 0.025f, 0.005f, 0.08f},
};

static const char *const builds[] = {"cards", "ropes", "rows",   "knots", "cloud", "flat top",
                                     "puff",  "tails", "plaits", "bun",   NULL};
static const char *const patterns[] = {"straight", "wave", "coil", "zigzag", "braid", "twist", "loc", NULL};
static const char *const other_keys[] = {"format", "name", "label",  "group",   "build",    "pattern",
                                         "ties",   "tags", "author", "licence", "homepage", NULL};

static uint32_t find_word(const char *const *words, const char *word, bool exactly)
{
    for (uint32_t i = 0; words[i]; i++)
        if (exactly ? strcmp(words[i], word) == 0
                    : kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(word)), words[i]))
            return i;
    return KKH_NONE;
}

/* A mistyped or doubled key would otherwise pass for a default. */
static kkh_status check_keys(const cJSON *root, kkh_error *error)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, root) {
        const kkh_span key = kkh_span_of(item->string);
        if (kkh_json_get(root, item->string) != item)
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%.*s\" is given twice", KKH_SPAN_ARGS(key));
        if (find_word(other_keys, item->string, true) != KKH_NONE)
            continue;
        const char *nearest = numbers[0].key;
        bool known = false;
        for (size_t i = 0; i < KKH_COUNT_OF(numbers) && !known; i++)
            known = strcmp(numbers[i].key, item->string) == 0;
        if (known)
            continue;
        for (size_t i = 0; i < KKH_COUNT_OF(numbers) + KKH_COUNT_OF(other_keys) - 1; i++) {
            const char *other =
                i < KKH_COUNT_OF(numbers) ? numbers[i].key : other_keys[i - KKH_COUNT_OF(numbers)];
            if (kkh_name_distance(key, other) < kkh_name_distance(key, nearest))
                nearest = other;
        }
        return kkh_fail(error, KKH_ERROR_FORMAT, "a hairstyle has no \"%.*s\"; the nearest key is \"%s\"",
                        KKH_SPAN_ARGS(key), nearest);
    }
    return KKH_OK;
}

static kkh_status read_text(const cJSON *root, const char *key, const char *fallback, char *text,
                            kkh_error *error)
{
    const char *value = kkh_json_get(root, key) ? kkh_json_get_string(root, key, "") : fallback;
    const size_t length = strlen(value);
    if (length == 0 || length >= KKH_STYLE_TEXT_SIZE)
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be text of 1 to %d bytes", key,
                        KKH_STYLE_TEXT_SIZE - 1);
    memcpy(text, value, length + 1);
    return KKH_OK;
}

static kkh_status read_choice(const cJSON *root, const char *key, const char *const *words, uint32_t *choice,
                              kkh_error *error)
{
    *choice = kkh_json_get(root, key) ? find_word(words, kkh_json_get_string(root, key, ""), false) : 0;
    if (*choice != KKH_NONE)
        return KKH_OK;
    char known[160] = "";
    for (size_t i = 0, used = 0; words[i] && used < sizeof known; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s\"%s\"",
                                 i == 0         ? ""
                                 : words[i + 1] ? ", "
                                                : " or ",
                                 words[i]);
    return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be %s", key, known);
}

static kkh_status read_numbers(const cJSON *root, kkh_style *style, kkh_error *error)
{
    for (size_t i = 0; i < KKH_COUNT_OF(numbers); i++) {
        const number_field *field = &numbers[i];
        const float value =
            kkh_json_get(root, field->key) ? kkh_json_get_float(root, field->key, NAN) : field->fallback;
        if (!(value >= field->least && value <= field->most))
            return kkh_fail(error, KKH_ERROR_FORMAT, "\"%s\" must be a number from %s to %s", field->key,
                            kkh_decimal(field->least).text, kkh_decimal(field->most).text);
        memcpy((char *)style + field->offset, &value, sizeof value);
    }
    return KKH_OK;
}

static kkh_status read_ties(const cJSON *root, kkh_style *style, kkh_error *error)
{
    const cJSON *ties = kkh_json_get(root, "ties");
    const cJSON *item;
    if (ties && !cJSON_IsArray(ties))
        return kkh_fail(error, KKH_ERROR_FORMAT, "\"ties\" must be a list of directions");
    cJSON_ArrayForEach (item, ties) {
        float xyz[3];
        if (style->tie_count == KKH_MAX_KNOTS)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "\"ties\" has over %d directions", KKH_MAX_KNOTS);
        const float length = kkh_json_to_floats(item, xyz, 3) ? kkh_v3_length(kkh_v3_at(xyz, 0)) : 0.0f;
        if (!(length > 1e-6f && length < 1e6f))
            return kkh_fail(error, KKH_ERROR_FORMAT, "tie %u must be a direction, such as [0, 1, -0.5]",
                            (unsigned)style->tie_count + 1);
        style->ties[style->tie_count++] = kkh_v3_unit(kkh_v3_at(xyz, 0));
    }
    if (style->build == KKH_BUILD_KNOTS && style->tie_count == 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "knots need a direction each in \"ties\"");
    if (style->build == KKH_BUILD_PUFF && style->tie_count != 1)
        return kkh_fail(error, KKH_ERROR_FORMAT, "a puff needs exactly one direction in \"ties\"");
    if (kkh_style_is_tied(style) && (style->tie_count < 1 || style->tie_count > 2))
        return kkh_fail(error, KKH_ERROR_FORMAT, "tied hair needs one or two directions in \"ties\"");
    return KKH_OK;
}

static kkh_status read_style(const cJSON *root, kkh_style *style, kkh_error *error)
{
    uint32_t build;
    uint32_t pattern;
    if (strcmp(kkh_json_get_string(root, "format", ""), "kkh-hairstyle") != 0)
        return kkh_fail(error, KKH_ERROR_FORMAT, "not a hairstyle: \"format\" must be \"kkh-hairstyle\"");
    KKH_TRY(check_keys(root, error));
    KKH_TRY(read_text(root, "name", "", style->name, error));
    KKH_TRY(read_text(root, "label", style->name, style->label, error));
    KKH_TRY(read_text(root, "group", "Other", style->group, error));
    KKH_TRY(read_choice(root, "build", builds, &build, error));
    KKH_TRY(read_choice(root, "pattern", patterns, &pattern, error));
    style->build = (kkh_hair_build)build;
    style->pattern = (kkh_hair_pattern)pattern;
    const bool roped = build == KKH_BUILD_ROPES || build == KKH_BUILD_ROWS || build == KKH_BUILD_KNOTS;
    if (roped != kkh_pattern_is_rope(style->pattern))
        return kkh_fail(error, KKH_ERROR_FORMAT, "the build \"%s\" needs the pattern %s", builds[build],
                        roped ? "\"braid\", \"twist\" or \"loc\""
                              : "\"straight\", \"wave\", \"coil\" or \"zigzag\"");
    if (kkh_style_is_tied(style) && pattern > KKH_HAIR_WAVE)
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "the build \"%s\" needs the pattern \"straight\" or \"wave\"", builds[build]);
    KKH_TRY(read_numbers(root, style, error));
    if (pattern != KKH_HAIR_STRAIGHT && (style->turns < 1.0f || style->radius < 0.001f))
        return kkh_fail(error, KKH_ERROR_FORMAT,
                        "the pattern \"%s\" needs \"turns\" of at least 1 and a \"radius\" of at least 0.001",
                        patterns[pattern]);
    const bool has_ringlets =
        pattern == KKH_HAIR_COIL && style->radius >= THINNEST_RINGLET && !kkh_style_is_close_cut(style);
    style->painted_curls =
        pattern != KKH_HAIR_STRAIGHT && !has_ringlets && style->turns * style->length > MOST_WOUND_TURNS;
    return read_ties(root, style, error);
}

kkh_status kkh_style_parse(kkh_bytes json, const kkh_allocator *allocator, kkh_style *style, kkh_error *error)
{
    if (json.size > KKH_MAX_STYLE_BYTES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a hairstyle may have at most %d bytes",
                        KKH_MAX_STYLE_BYTES);
    cJSON *root;
    KKH_TRY(kkh_json_parse(json.data, json.size, MAX_VALUES, allocator, &root, error));
    kkh_style read = {.tie_count = 0};
    const kkh_status status = read_style(root, &read, error);
    cJSON_Delete(root);
    if (status == KKH_OK)
        *style = read;
    return status;
}

void kkh_style_adjust(kkh_style *style, float fringe, float parting, float hairline)
{
    const bool tied = kkh_style_is_tied(style);
    const bool loose = style->build == KKH_BUILD_CARDS || style->build == KKH_BUILD_ROPES;
    if (loose || tied || style->build == KKH_BUILD_CLOUD)
        style->recession = hairline;
    /* Hair that stands up has neither a fringe nor a parting. */
    if (!(loose || tied) || style->lift > 0.9f)
        return;
    const bool lies_flat =
        kkh_style_has_cards(style) && style->pattern <= KKH_HAIR_WAVE && style->length >= SHORTEST_FOR_BANGS;
    style->bangs = fringe > 0.0f ? kkh_lerp(style->bangs, 1.0f, fringe) : style->bangs * (1.0f + fringe);
    if (!lies_flat || hairline > MOST_RECEDED_FOR_BANGS)
        style->bangs = 0.0f;
    if (style->build == KKH_BUILD_CARDS && (fringe < 0.0f || !lies_flat))
        style->fringe =
            kkh_lerp(style->fringe, fringe > 0.0f ? kkh_max(style->fringe, 0.45f) : 0.0f, fabsf(fringe));
    if (parting != 0.0f && (style->length >= SHORTEST_FOR_BANGS || tied)) {
        style->part_at = FARTHEST_PARTING * parting;
        style->parting = 1.0f;
    }
}

void kkh_style_put_under_hat(kkh_style *style)
{
    /* Hair that was only pressed would spring out sideways below the band. */
    if (!kkh_style_is_close_cut(style) &&
        (style->build == KKH_BUILD_CARDS || style->build == KKH_BUILD_ROPES)) {
        style->volume = kkh_min(style->volume, HATTED_VOLUME);
        style->lift = kkh_min(style->lift, HATTED_LIFT);
        style->flare = kkh_min(style->flare, HATTED_FLARE);
    }
    for (uint32_t i = 0; kkh_style_is_tied(style) && i < style->tie_count; i++) {
        const kkh_vec3 tie = style->ties[i];
        if (tie.y > LOW_TIE)
            style->ties[i] =
                kkh_v3_unit(kkh_v3(0.65f * tie.x, LOW_TIE, -sqrtf(0.75f - 0.42f * tie.x * tie.x)));
    }
}

void kkh_style_put_under_hood(kkh_style *style)
{
    style->is_hooded = true;
    if (kkh_style_is_tied(style))
        style->build = KKH_BUILD_BUN;
}

void kkh_style_coarsen(kkh_style *style)
{
    if (style->build != KKH_BUILD_CARDS || style->pattern != KKH_HAIR_COIL)
        return;
    if (!style->painted_curls) {
        style->painted_curls = true;
        style->width = kkh_min(2.8f * style->radius, 0.06f);
        style->taper = 1.0f;
        style->count *= 5.4f;
    }
    if (kkh_style_is_close_cut(style)) {
        style->build = KKH_BUILD_CLOUD;
        style->length *= 0.52f;
        style->width = 0.05f;
        style->count = 2800.0f;
        style->tousle *= 0.5f;
        style->radius *= 0.6f;
    }
}

/* A random person's brows, lashes and marks, about as often as a street has them. */
#include "creator/random/random.h"

#include "image/colour.h"

static const float fair_skin = 0.34f, dark_skin = 0.1f; /* luminances */
static const float made_up_chance = 0.5f;               /* of a woman */
static const float makeup_on_dark = 0.68f;              /* in sRGB; a colour for fair skin would glow there */
static const float most_makeup_on_men = 0.02f;

typedef struct shape_rule {
    const char *name; /* "" for the plain one, and NULL at the end */
    float female, male;
} shape_rule;

enum {
    MOST_SHAPES = 8
};

static const shape_rule brow_rules[] = {{"", 14, 20},         {"arched", 24, 2}, {"rounded", 18, 12},
                                        {"straight", 16, 28}, {"angled", 5, 8},  {"thin", 12, 4},
                                        {"thick", 8, 12},     {"bushy", 0, 8},   {NULL, 0, 0}};
static const shape_rule lash_rules[] = {
    {"", 70, 70}, {"short", 10, 30}, {"full", 10, 0}, {"long", 10, 0}, {NULL, 0, 0}};

typedef enum mark_kind {
    NATURAL,
    ON_FAIR_SKIN,
    WITH_AGE,
    INKED, /* on adults, and more on the young */
    MAKEUP
} mark_kind;

static const uint32_t lipsticks[] = {0xA82A36, 0xB5565C, 0x8A2C3E, 0xB86A5E, 0x74303A, 0};
static const uint32_t eye_shadows[] = {0x6E4A3A, 0x5A4458, 0x3C3638, 0x96683E, 0};

/* From the lowest layer up. */
static const struct {
    const char *name;
    mark_kind kind;
    float chance;
    float weakest;           /* a strength is drawn from this to 1 */
    const uint32_t *palette; /* ending with a 0; NULL for the mark's own colour */
} mark_rules[] = {{"vitiligo", NATURAL, 0.01f, 0.8f, NULL},
                  {"birthmark", NATURAL, 0.01f, 0.6f, NULL},
                  {"freckles", ON_FAIR_SKIN, 0.22f, 0.45f, NULL},
                  {"age spots", WITH_AGE, 0.8f, 0.5f, NULL},
                  {"moles", NATURAL, 0.16f, 1.0f, NULL},
                  {"beauty spot", NATURAL, 0.04f, 1.0f, NULL},
                  {"scar", INKED, 0.015f, 0.5f, NULL},
                  {"tattoo", INKED, 0.07f, 1.0f, NULL},
                  {"compass tattoo", INKED, 0.07f, 1.0f, NULL},
                  {"star tattoo", INKED, 0.02f, 1.0f, NULL},
                  {"blush", MAKEUP, 0.3f, 0.4f, NULL},
                  {"eye shadow", MAKEUP, 0.35f, 0.5f, eye_shadows},
                  {"eyeliner", MAKEUP, 0.5f, 1.0f, NULL},
                  {"lipstick", MAKEUP, 0.7f, 0.5f, lipsticks}};

static void draw_shape(kkh_look *look, kkh_random *random, const kkh_limits *limits, kkh_look_slot slot,
                       const shape_rule *rules)
{
    float weights[MOST_SHAPES];
    uint32_t count = 0;
    for (; rules[count].name; count++)
        weights[count] =
            kkh_name_is_allowed(limits, slot, rules[count].name)
                ? kkh_lerp(rules[count].female, rules[count].male, kkh_look_macro(look, KKH_MACRO_GENDER))
                : 0.0f;
    const uint32_t picked = kkh_random_pick(random, weights, count);
    *kkh_look_edit(look, slot, 0) = kkh_item_blank(slot);
    if (!kkh_look_is_minor(look) && rules[picked].name[0])
        (void)kkh_look_add_item(look, slot, rules[picked].name, NULL);
}

static float weight_of(const kkh_random_options *options, const char *name)
{
    for (const kkh_random_weight *weight = options->weights; weight && weight->name; weight++)
        if (kkh_span_equals_any_case(kkh_span_of(weight->name), name))
            return weight->weight;
    return 1.0f;
}

void kkh_draw_marks(kkh_look *look, kkh_random *random, const kkh_random_options *options)
{
    draw_shape(look, random, options->limits, KKH_LOOK_BROWS, brow_rules);
    draw_shape(look, random, options->limits, KKH_LOOK_LASHES, lash_rules);
    const bool adult = !kkh_look_is_minor(look);
    const bool made_up = kkh_random_chance(
        random, kkh_look_macro(look, KKH_MACRO_GENDER) < 0.5f ? made_up_chance : most_makeup_on_men);
    const float fairness =
        kkh_smoothstep(dark_skin, fair_skin, kkh_luminance(kkh_linear_colour(kkh_look_skin(look))));
    const float factors[] = {
        [NATURAL] = 1.0f,
        [ON_FAIR_SKIN] = kkh_lerp(0.15f, 1.0f, fairness),
        [WITH_AGE] = kkh_smoothstep(52.0f, 80.0f, kkh_look_years(look)),
        [INKED] = adult ? kkh_lerp(1.0f, 0.3f, kkh_smoothstep(40.0f, 70.0f, kkh_look_years(look))) : 0.0f,
        [MAKEUP] = adult && made_up ? 1.0f : 0.0f};
    (void)kkh_look_remove_item(look, KKH_LOOK_MARKS, NULL);
    for (size_t at = 0; at < KKH_COUNT_OF(mark_rules); at++) {
        const char *name = mark_rules[at].name;
        const uint32_t *palette = mark_rules[at].palette;
        const bool has = kkh_random_chance(random, mark_rules[at].chance * factors[mark_rules[at].kind] *
                                                       weight_of(options, name));
        const float strength = kkh_random_between(random, mark_rules[at].weakest, 1.0f);
        uint32_t colours = 0;
        while (palette && palette[colours])
            colours++;
        const uint32_t colour = kkh_random_below(random, colours);
        if (!has || !kkh_name_is_allowed(options->limits, KKH_LOOK_MARKS, name) ||
            kkh_look_add_item(look, KKH_LOOK_MARKS, name, NULL) != KKH_OK)
            continue;
        kkh_look_item *item = kkh_look_edit(look, KKH_LOOK_MARKS, kkh_look_count(look, KKH_LOOK_MARKS) - 1);
        item->numbers[KKH_ITEM_STRENGTH] = strength;
        if (palette)
            kkh_v3_put(
                item->colours[0], 0,
                kkh_v3_scale(kkh_hex_colour(palette[colour]), kkh_lerp(makeup_on_dark, 1.0f, fairness)));
        kkh_item_quantise(item);
    }
}

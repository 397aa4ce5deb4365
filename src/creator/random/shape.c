/* A random person's sliders. */
#include "creator/random/random.h"

#define USUAL_OLDEST_YEARS 78.0f
#define FARTHEST_DEVIATIONS 2.4f /* nobody is drawn from the tails beyond */
#define FARTHEST_DETAIL 0.6f     /* of the way to a slider's end; beyond it faces turn to caricature */
#define FAINTEST_OUTLINE 0.2f
#define BOLDEST_OUTLINE 0.5f
#define MIXED_ANCESTRY_CHANCE 0.3f
#define LEAST_UNMIXED_SHARE 0.85f
#define FEWEST_MOVED_DETAILS 3.0f /* on average, so that the player sees a small group change */

/* Adults' stature, in metres. */
#define WOMENS_HEIGHT 1.635f
#define MENS_HEIGHT 1.77f
#define HEIGHT_DEVIATION 0.065f
#define SHORTER_IF_ASIAN 0.04f
#define SHORTER_WHEN_OLD 0.04f

/* A macro slider's bell curve. */
typedef struct macro_rule {
    kkh_macro macro;
    float mean;
    float more_for_men;
    float more_when_old;
    float deviation;
} macro_rule;

static const macro_rule build_rules[] = {{KKH_MACRO_MUSCLE, 0.5f, 0.06f, -0.08f, 0.13f},
                                         {KKH_MACRO_WEIGHT, 0.54f, 0.0f, 0.1f, 0.22f},
                                         {KKH_MACRO_PROPORTIONS, 0.66f, 0.0f, 0.0f, 0.12f},
                                         {KKH_MACRO_HEIGHT, 0.5f, 0.0f, 0.0f, 0.04f}};

#define ANDROGYNY_DEVIATION 0.06f
#define CUP_DEVIATION 0.12f
#define YOUNG_FIRMNESS 0.62f
#define SOFTER_WHEN_OLD 0.15f
#define FIRMNESS_DEVIATION 0.08f

/* How the detail sliders whose names start so are drawn. The first match counts. */
typedef struct detail_rule {
    const char *prefix;
    float chance;    /* of moving at all */
    float spread;    /* the deviation, as a share of the way from the default to the end */
    bool on_request; /* left alone in a whole person */
} detail_rule;

static const detail_rule detail_rules[] = {
    /* These make a person lopsided, hunched or pregnant. */
    {"head/head-trans", 0.0f, 0.0f, true},
    {"head/head-angle", 0.0f, 0.0f, true},
    {"neck/neck-trans", 0.0f, 0.0f, true},
    {"nose/nose-trans-in|out", 0.0f, 0.0f, true},
    {"mouth/mouth-trans-in|out", 0.0f, 0.0f, true},
    {"torso/torso-trans", 0.0f, 0.0f, true},
    {"hip/hip-trans", 0.0f, 0.0f, true},
    {"stomach/stomach-pregnant", 0.0f, 0.0f, true},
    {"pelvis/bulge", 0.0f, 0.0f, true},
    {"breast/nipple", 0.0f, 0.0f, true},
    {"armslegs/l-hand-trans", 0.0f, 0.0f, true},
    {"armslegs/l-foot-trans", 0.0f, 0.0f, true},
    /* What tells faces apart from across a room is drawn for nearly everyone, and the rest for a few. */
    {"head/head-scale", 0.6f, 0.16f, false},
    {"head/head-age", 0.5f, 0.24f, false},
    {"head/head-fat", 0.7f, 0.32f, false},
    {"head/", 0.25f, 0.28f, false},
    {"eyes/l-eye-trans", 0.7f, 0.3f, false},
    {"eyes/l-eye-scale", 0.8f, 0.34f, false},
    {"eyes/l-eye-corner", 0.6f, 0.27f, false},
    {"eyes/l-eye-height2", 0.7f, 0.3f, false},
    {"eyes/l-eye-height", 0.1f, 0.18f, false},
    {"eyes/", 0.15f, 0.4f, false},
    {"nose/nose-trans", 0.4f, 0.24f, false},
    {"nose/nose-scale", 0.9f, 0.36f, false},
    {"nose/nose-point", 0.6f, 0.4f, false},
    {"nose/nose-curve", 0.6f, 0.42f, false},
    {"nose/", 0.18f, 0.4f, false},
    {"mouth/mouth-trans", 0.5f, 0.16f, false},
    {"mouth/mouth-scale-horiz", 0.9f, 0.22f, false},
    {"mouth/mouth-scale-vert", 0.8f, 0.3f, false},
    {"mouth/mouth-angles", 0.5f, 0.2f, false},
    {"mouth/", 0.15f, 0.32f, false},
    {"chin/chin-jaw-drop", 0.0f, 0.1f, true},
    {"chin/chin-prognathism", 0.3f, 0.22f, false},
    {"chin/", 0.7f, 0.28f, false},
    {"cheek/", 0.55f, 0.32f, false},
    {"eyebrows/", 0.7f, 0.21f, false},
    {"forehead/", 0.3f, 0.28f, false},
    {"ears/l-ear-wing", 0.5f, 0.36f, false},
    {"ears/", 0.1f, 0.3f, false},
    {"armslegs/", 0.05f, 0.12f, false},
    {"measure/", 0.3f, 0.1f, true},
    {"bodyshapes/", 0.1f, 0.25f, true},
    {"", 0.15f, 0.14f, false},
};

typedef struct drawing {
    kkh_look *look;
    kkh_random *random;
    const bool *chosen; /* NULL for a whole person */
    const kkh_rules *rules;
} drawing;

static bool may_draw(const drawing *draw, uint32_t slider)
{
    return slider != KKH_NONE && !draw->rules->banned[slider] && (!draw->chosen || draw->chosen[slider]);
}

static void put(const drawing *draw, uint32_t slider, float value)
{
    draw->look->values[slider] = kkh_slider_quantise(&draw->look->pack->sliders[slider].shown, value);
}

/* Both sides get the value, unless either is banned. */
static void put_pair(const drawing *draw, uint32_t slider, float value)
{
    const uint32_t mirror = draw->look->pack->sliders[slider].shown.mirror;
    const uint32_t twin = mirror == KKH_NONE ? slider : mirror;
    if (draw->rules->banned[slider] || draw->rules->banned[twin])
        return;
    put(draw, slider, value);
    put(draw, twin, value);
}

static void put_macro(const drawing *draw, kkh_macro macro, float value)
{
    const uint32_t slider = kkh_look_macro_slider(draw->look, macro);
    if (may_draw(draw, slider))
        put(draw, slider, value);
}

static float bell(const drawing *draw, float mean, float deviation)
{
    return mean +
           deviation * kkh_clamp(kkh_random_bell(draw->random), -FARTHEST_DEVIATIONS, FARTHEST_DEVIATIONS);
}

/* Most people are mostly of one ancestry, and some are of two. */
static void draw_ancestry(const drawing *draw)
{
    const uint32_t first = kkh_random_below(draw->random, 3);
    const uint32_t second = (first + 1 + kkh_random_below(draw->random, 2)) % 3;
    const bool mixed = kkh_random_chance(draw->random, MIXED_ANCESTRY_CHANCE);
    const float share = kkh_random_between(draw->random, mixed ? 0.5f : LEAST_UNMIXED_SHARE,
                                           mixed ? LEAST_UNMIXED_SHARE : 1.0f);
    bool wanted = false;
    for (int macro = KKH_MACRO_AFRICAN; macro <= KKH_MACRO_CAUCASIAN; macro++) {
        const uint32_t slider = kkh_look_macro_slider(draw->look, (kkh_macro)macro);
        if (slider == KKH_NONE || draw->rules->banned[slider])
            return;
        wanted |= may_draw(draw, slider);
    }
    for (uint32_t at = 0; wanted && at < 3; at++) {
        const float rest = at == second ? 1.0f - share : 0.0f;
        put(draw, kkh_look_macro_slider(draw->look, (kkh_macro)(KKH_MACRO_AFRICAN + at)),
            at == first ? share : rest);
    }
}

static void draw_macros(const drawing *draw)
{
    const bool male = kkh_random_chance(draw->random, 0.5f);
    const float androgyny = kkh_max(0.0f, bell(draw, 0.0f, ANDROGYNY_DEVIATION));
    put_macro(draw, KKH_MACRO_GENDER, male ? 1.0f - androgyny : androgyny);

    const kkh_limits *limits = &draw->rules->limits;
    const float youngest = kkh_max(limits->min_years, 1.0f);
    const float usual_oldest = youngest < USUAL_OLDEST_YEARS ? USUAL_OLDEST_YEARS : KKH_OLDEST_YEARS;
    const float oldest = limits->max_years > 0.0f ? limits->max_years : usual_oldest;
    const float even = kkh_random_between(draw->random, 0.0f, 1.0f);
    const float years = kkh_lerp(youngest, kkh_min(oldest, KKH_OLDEST_YEARS), 0.5f * even * (1.0f + even));
    put_macro(draw, KKH_MACRO_AGE, kkh_age_from_years(years));
    draw_ancestry(draw);

    const float ageing = kkh_smoothstep(25.0f, 70.0f, kkh_look_years(draw->look));
    const float maleness = kkh_look_macro(draw->look, KKH_MACRO_GENDER);
    for (const macro_rule *rule = build_rules; rule < build_rules + KKH_COUNT_OF(build_rules); rule++)
        put_macro(draw, rule->macro,
                  bell(draw, rule->mean + rule->more_for_men * maleness + rule->more_when_old * ageing,
                       rule->deviation));
    const bool bust = maleness < 0.5f; /* otherwise these move nothing, and would only lengthen the code */
    put_macro(draw, KKH_MACRO_CUP, bell(draw, 0.5f, bust ? CUP_DEVIATION : 0.0f));
    put_macro(draw, KKH_MACRO_FIRMNESS,
              bust ? bell(draw, YOUNG_FIRMNESS - SOFTER_WHEN_OLD * ageing, FIRMNESS_DEVIATION) : 0.5f);
}

static const detail_rule *rule_for(const char *name)
{
    const detail_rule *rule = detail_rules;
    while (!kkh_span_starts_with(kkh_span_of(name), rule->prefix))
        rule++;
    return rule;
}

/* A pair is drawn once, on its left slider. */
static bool is_drawn_detail(const drawing *draw, uint32_t slider)
{
    const kkh_slider *shown = &draw->look->pack->sliders[slider].shown;
    if (shown->flags & KKH_SLIDER_MACRO || (shown->flags & KKH_SLIDER_RIGHT && shown->mirror != KKH_NONE))
        return false;
    return may_draw(draw, slider) || may_draw(draw, shown->mirror);
}

/* A game's own sliders are drawn only by name or group, so that adding one changes nobody's seed. */
static void draw_details(const drawing *draw)
{
    const uint32_t count = (draw->chosen ? kkh_look_slider_count : kkh_look_cooked_slider_count)(draw->look);
    for (uint32_t slider = count; slider < kkh_look_slider_count(draw->look); slider++)
        put_pair(draw, slider, draw->look->pack->sliders[slider].shown.default_value);
    float drawn = 0.0f;
    for (uint32_t slider = 0; slider < count; slider++)
        drawn += (float)is_drawn_detail(draw, slider);
    for (uint32_t slider = 0; slider < count; slider++) {
        if (!is_drawn_detail(draw, slider))
            continue;
        const kkh_slider *shown = &draw->look->pack->sliders[slider].shown;
        const detail_rule *rule = rule_for(shown->name);
        const bool moves =
            kkh_random_chance(draw->random, kkh_max(rule->chance, FEWEST_MOVED_DETAILS / drawn));
        float move = kkh_clamp(bell(draw, 0.0f, rule->spread), -FARTHEST_DETAIL, FARTHEST_DETAIL) *
                     (shown->maximum - shown->default_value);
        if (!moves || shown->flags & KKH_SLIDER_HIDDEN || (rule->on_request && !draw->chosen))
            move = 0.0f;
        put_pair(draw, slider,
                 shown->default_value + (shown->minimum < shown->default_value ? move : fabsf(move)));
    }
}

/* MakeHuman's heaviest is only sturdy, so the heaviest people also get some of these. */
static void add_stoutness(const drawing *draw)
{
    static const struct {
        const char *slider;
        float most;
    } parts[] = {{"stomach/stomach-pregnant-decr|incr", 0.3f}, {"torso/torso-scale-horiz-decr|incr", 0.3f},
                 {"torso/torso-scale-depth-decr|incr", 0.45f}, {"hip/hip-scale-horiz-decr|incr", 0.35f},
                 {"hip/hip-scale-depth-decr|incr", 0.35f},     {"head/head-fat-decr|incr", 0.5f},
                 {"neck/neck-double-decr|incr", 0.6f},         {"armslegs/l-upperarm-fat-decr|incr", 0.6f},
                 {"armslegs/l-upperleg-fat-decr|incr", 0.6f}};
    const kkh_pack *pack = draw->look->pack;
    const float stoutness = kkh_smoothstep(0.68f, 1.0f, kkh_look_macro(draw->look, KKH_MACRO_WEIGHT));
    for (size_t at = 0; !draw->chosen && stoutness > 0.1f && at < KKH_COUNT_OF(parts); at++) {
        const uint32_t slider = kkh_pack_find_slider(pack, parts[at].slider, NULL);
        if (slider != KKH_NONE)
            put_pair(draw, slider, parts[at].most * stoutness);
    }
}

/* One of the outlines, since several at once average out to the default. */
static void draw_face_outline(const drawing *draw)
{
    static const char *const outlines[] = {"head/head-oval",        "head/head-round",
                                           "head/head-rectangular", "head/head-square",
                                           "head/head-triangular",  "head/head-invertedtriangular",
                                           "head/head-diamond"};
    if (draw->chosen)
        return;
    const uint32_t chosen = kkh_random_below(draw->random, KKH_COUNT_OF(outlines));
    const float strength = kkh_random_between(draw->random, FAINTEST_OUTLINE, BOLDEST_OUTLINE);
    for (uint32_t at = 0; at < KKH_COUNT_OF(outlines); at++) {
        const uint32_t slider = kkh_pack_find_slider(draw->look->pack, outlines[at], NULL);
        if (slider != KKH_NONE)
            put_pair(draw, slider, at == chosen ? strength : 0.0f);
    }
}

/* MakeHuman's Height slider means a different stature for each body, so draw metres and search for them. */
static kkh_status draw_adult_height(const drawing *draw, kkh_error *error)
{
    kkh_look *look = draw->look;
    const uint32_t slider = kkh_look_macro_slider(look, KKH_MACRO_HEIGHT);
    if (!may_draw(draw, slider) || kkh_look_is_minor(look))
        return KKH_OK;
    const float mean = kkh_lerp(WOMENS_HEIGHT, MENS_HEIGHT, kkh_look_macro(look, KKH_MACRO_GENDER)) -
                       SHORTER_IF_ASIAN * kkh_look_macro(look, KKH_MACRO_ASIAN) -
                       SHORTER_WHEN_OLD * kkh_smoothstep(45.0f, 85.0f, kkh_look_years(look));
    const float wanted = bell(draw, mean, HEIGHT_DEVIATION);
    const kkh_slider *shown = &look->pack->sliders[slider].shown;
    uint32_t low = 0, high = KKH_CODE_TOP_STEP;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        float height = 0.0f;
        look->values[slider] = kkh_slider_from_step(shown, middle);
        KKH_TRY(kkh_look_height(look, &height, error));
        if (height < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    look->values[slider] = kkh_slider_from_step(shown, low);
    return KKH_OK;
}

kkh_status kkh_draw_shape(kkh_look *look, kkh_random *random, const bool *chosen, const kkh_rules *rules,
                          kkh_error *error)
{
    const drawing draw = {look, random, chosen, rules};
    draw_macros(&draw);
    draw_details(&draw);
    add_stoutness(&draw);
    draw_face_outline(&draw);
    return draw_adult_height(&draw, error);
}

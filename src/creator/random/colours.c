/* A random person's skin, eyes and hair colour, to suit their ancestry and age. */
#include "creator/random/random.h"

static const uint32_t skin_ramp[] = {0xEAC3AA, 0xDEAE91, 0xCB9A78, 0xA87452, 0x7B4F35, 0x513224};

/* Each ancestry's stretch of the ramp. */
static const float african_tones[2] = {0.68f, 1.0f};
static const float asian_tones[2] = {0.12f, 0.55f};
static const float european_tones[2] = {0.0f, 0.38f};

/* An undertone is added to green and taken from blue: golden above 0, and rosy below. */
#define ASIAN_UNDERTONE 0.012f
#define UNDERTONE_SPREAD 0.01f

/* How much lighter or darker than its swatch a colour may be. */
#define SKIN_SPREAD 0.02f
#define IRIS_SPREAD 0.12f
#define HAIR_SPREAD 0.1f

#define EARLIEST_GREY_YEARS 38.0f
#define LATEST_GREY_YEARS 56.0f
#define YEARS_TO_GO_GREY 24.0f
#define GREY_ROOT 0xA59F96u
#define GREY_TIP 0xD2CCC1u

/* `dark` and `fair` are its weights among people with dark and with fair colouring. */
typedef struct swatch {
    uint32_t colour;
    uint32_t tip; /* of hair */
    float dark;
    float fair;
} swatch;

enum {
    SWATCHES = 8
};

static const swatch hair_swatches[SWATCHES] = {
    {0x120F0E, 0x1D1816, 62.0f, 6.0f}, {0x21160F, 0x33231A, 32.0f, 22.0f}, {0x3A2616, 0x553A23, 5.0f, 25.0f},
    {0x583C22, 0x7D5A36, 0.0f, 16.0f}, {0x835F3C, 0xB48C5F, 0.0f, 14.0f},  {0xB08858, 0xDEBC8E, 0.0f, 8.0f},
    {0x4A1F10, 0x74351B, 1.0f, 5.0f},  {0x86401C, 0xB56631, 0.0f, 4.0f},
};

static const swatch iris_swatches[SWATCHES] = {
    {0x2B1A10, 0, 55.0f, 5.0f}, {0x452A16, 0, 38.0f, 17.0f}, {0x63421F, 0, 6.0f, 14.0f},
    {0x6E6032, 0, 1.0f, 13.0f}, {0x55704A, 0, 0.0f, 10.0f},  {0x68787F, 0, 0.0f, 11.0f},
    {0x456A8C, 0, 0.0f, 20.0f}, {0x6F93B0, 0, 0.0f, 10.0f},
};

static const swatch *pick_swatch(const swatch *swatches, float fairness, kkh_random *random)
{
    float weights[SWATCHES];
    for (size_t at = 0; at < SWATCHES; at++)
        weights[at] = kkh_lerp(swatches[at].dark, swatches[at].fair, fairness);
    return &swatches[kkh_random_pick(random, weights, SWATCHES)];
}

static void draw_skin(kkh_look *look, kkh_random *random)
{
    const float asian = kkh_look_macro(look, KKH_MACRO_ASIAN);
    const float draw = kkh_random_between(random, 0.0f, 1.0f);
    const float tone =
        kkh_look_macro(look, KKH_MACRO_AFRICAN) * kkh_lerp(african_tones[0], african_tones[1], draw) +
        asian * kkh_lerp(asian_tones[0], asian_tones[1], draw * draw) +
        kkh_look_macro(look, KKH_MACRO_CAUCASIAN) *
            kkh_lerp(european_tones[0], european_tones[1], draw * draw);
    const size_t last = KKH_COUNT_OF(skin_ramp) - 1;
    const float along = kkh_clamp(tone, 0.0f, 0.999f) * (float)last;
    const size_t stop = (size_t)along;
    kkh_vec3 skin = kkh_v3_lerp(kkh_hex_colour(skin_ramp[stop]), kkh_hex_colour(skin_ramp[stop + 1]),
                                along - (float)stop);
    const float gold =
        ASIAN_UNDERTONE * asian + kkh_random_between(random, -UNDERTONE_SPREAD, UNDERTONE_SPREAD);
    skin.y += gold;
    skin.z -= gold;
    kkh_draw_shade(kkh_look_edit(look, KKH_LOOK_SKIN, 0)->colours[0], skin, SKIN_SPREAD, random);
}

void kkh_draw_colours(kkh_look *look, kkh_random *random)
{
    draw_skin(look, random);
    const float fairness = kkh_smoothstep(0.45f, 0.9f, kkh_look_macro(look, KKH_MACRO_CAUCASIAN));
    kkh_draw_shade(kkh_look_edit(look, KKH_LOOK_EYES, 0)->colours[0],
                   kkh_hex_colour(pick_swatch(iris_swatches, fairness, random)->colour), IRIS_SPREAD, random);

    const swatch *hair = pick_swatch(hair_swatches, fairness, random);
    const float first_grey = kkh_random_between(random, EARLIEST_GREY_YEARS, LATEST_GREY_YEARS);
    const float grey = kkh_smoothstep(first_grey, first_grey + YEARS_TO_GO_GREY, kkh_look_years(look));
    const kkh_vec3 root = kkh_v3_lerp(kkh_hex_colour(hair->colour), kkh_hex_colour(GREY_ROOT), grey);
    const kkh_vec3 tip = kkh_v3_lerp(kkh_hex_colour(hair->tip), kkh_hex_colour(GREY_TIP), grey);
    kkh_look_item *item = kkh_look_edit(look, KKH_LOOK_HAIR, 0);
    kkh_random same = *random; /* so that root and tip are lightened alike */
    kkh_draw_shade(item->colours[KKH_ITEM_ROOT], root, HAIR_SPREAD, random);
    kkh_draw_shade(item->colours[KKH_ITEM_TIP], tip, HAIR_SPREAD, &same);
}

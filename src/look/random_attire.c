/* A random person's hairstyle and outfit, from the built-in ones. */
#include "look/random.h"

/* How often a name is drawn for women and for men. */
typedef struct choice {
    const char *name; /* "" is none */
    float female;
    float male;
    const uint32_t *palette; /* ends with a 0 */
} choice;

enum {
    MOST_CHOICES = 24
};

static const uint32_t brights[] = {0xE4E1DA, 0x2B2C30, 0x8C8F94, 0x28395C, 0x8E2F32, 0x3F6B52, 0xC99A3F,
                                   0x6C94B8, 0xC4766B, 0x2F6A72, 0x64456E, 0xB5592C, 0x6F7548, 0};
static const uint32_t pastels[] = {0xE9E6DE, 0xB4C8DE, 0xE0C2BC, 0xBCCBB0, 0xE3D5AE, 0x7E9BC0, 0};
static const uint32_t knits[] = {0x9C8160, 0x30343C, 0x6E2A30, 0x35523F, 0xD6CBB4, 0x33476B, 0xA9722E, 0};
static const uint32_t denims[] = {0x3B5480, 0x27344F, 0x5B789E, 0x2A2B30, 0};
static const uint32_t cloths[] = {0x393B43, 0x242B40, 0xA38E68, 0x55593F, 0x5A4636, 0x212124, 0x73757A, 0};
static const uint32_t darks[] = {0x232327, 0x242B40, 0x45474D, 0};
static const uint32_t leathers[] = {0x3D2618, 0x1E1C1C, 0x66401F, 0x2E211B, 0};
static const uint32_t canvases[] = {0xDEDCD6, 0x2A2B30, 0x34446A, 0x8F2C29, 0x7C7F84, 0};

/* Each list ends with a NULL name. */
static const choice loose_hair[] = {{"short", 5, 44, NULL},    {"gel", 0, 14, NULL},  {"fur", 1, 17, NULL},
                                    {"straight", 22, 2, NULL}, {"long", 20, 1, NULL}, {"wavy", 18, 2, NULL},
                                    {"curly", 8, 3, NULL},     {"1b", 8, 0, NULL},    {"2a", 8, 0, NULL},
                                    {"2c", 5, 0, NULL},        {"3a", 3, 0, NULL},    {NULL, 0, 0, NULL}};
static const choice coiled_hair[] = {
    {"afro", 12, 12, NULL},     {"puff", 14, 0, NULL},       {"high-top fade", 0, 20, NULL},
    {"twist-out", 12, 4, NULL}, {"bantu knots", 5, 0, NULL}, {"box braids", 18, 2, NULL},
    {"cornrows", 9, 14, NULL},  {"locs", 9, 12, NULL},       {"two-strand twists", 8, 6, NULL},
    {"3c", 8, 0, NULL},         {"4a", 3, 8, NULL},          {"4c", 3, 22, NULL},
    {NULL, 0, 0, NULL}};

static const choice dresses[] = {{"", 78, 1, NULL},
                                 {"sundress", 5, 0, brights},
                                 {"tea dress", 7, 0, brights},
                                 {"shirt dress", 5, 0, pastels},
                                 {"sweater dress", 5, 0, knits},
                                 {NULL, 0, 0, NULL}};
static const choice tops[] = {{"t-shirt", 14, 24, brights},
                              {"v-neck tee", 8, 7, brights},
                              {"scoop tee", 10, 0, brights},
                              {"tank top", 5, 2, brights},
                              {"long sleeve", 10, 9, brights},
                              {"polo", 2, 13, brights},
                              {"henley", 2, 8, knits},
                              {"turtleneck", 7, 4, knits},
                              {"sweater", 11, 11, knits},
                              {"sweatshirt", 6, 9, brights},
                              {"blouse", 14, 0, pastels},
                              {"linen shirt", 3, 14, pastels},
                              {NULL, 0, 0, NULL}};
static const choice bottoms[] = {{"jeans", 30, 34, denims},   {"trousers", 10, 20, cloths},
                                 {"chinos", 4, 20, cloths},   {"cargo trousers", 2, 8, cloths},
                                 {"joggers", 4, 7, darks},    {"bermuda shorts", 2, 7, cloths},
                                 {"shorts", 4, 2, denims},    {"wide trousers", 9, 0, cloths},
                                 {"leggings", 6, 0, darks},   {"skirt", 9, 0, cloths},
                                 {"midi skirt", 8, 0, knits}, {"pleated skirt", 5, 0, knits},
                                 {"long skirt", 5, 0, knits}, {NULL, 0, 0, NULL}};
static const choice outers[] = {{"", 68, 62, NULL},
                                {"denim jacket", 7, 7, denims},
                                {"leather jacket", 5, 8, leathers},
                                {"blazer", 6, 10, cloths},
                                {"cardigan", 9, 4, knits},
                                {"puffer vest", 2, 5, brights},
                                {"long coat", 3, 4, cloths},
                                {NULL, 0, 0, NULL}};
static const choice shoes[] = {{"sneakers", 34, 36, canvases},    {"high-top sneakers", 7, 9, canvases},
                               {"shoes", 16, 26, leathers},       {"loafers", 18, 12, leathers},
                               {"ankle boots", 20, 14, leathers}, {NULL, 0, 0, NULL}};

/* NULL if the limits allow none of them. */
static const choice *pick(const choice *choices, const kkh_look *look, const char *const *allowed,
                          kkh_random *random)
{
    const float maleness = kkh_smoothstep(0.3f, 0.7f, kkh_look_macro(look, KKH_MACRO_GENDER));
    float weights[MOST_CHOICES];
    uint32_t count = 0;
    for (const choice *next = choices; next->name && count < MOST_CHOICES; next++)
        weights[count++] =
            kkh_name_is_allowed(allowed, next->name) ? kkh_lerp(next->female, next->male, maleness) : 0.0f;
    const uint32_t picked = kkh_random_pick(random, weights, count);
    return picked == KKH_NONE ? NULL : &choices[picked];
}

/* For a game whose own styles are the only ones allowed. */
static const char *pick_any(const char *const *names, kkh_random *random)
{
    uint32_t count = 0;
    while (names && names[count])
        count++;
    return count ? names[kkh_random_below(random, count)] : "";
}

void kkh_draw_hair(kkh_look *look, kkh_random *random, const kkh_limits *limits)
{
    const float coils = kkh_smoothstep(0.25f, 0.65f, kkh_look_macro(look, KKH_MACRO_AFRICAN));
    const choice *styles = kkh_random_chance(random, coils) ? coiled_hair : loose_hair;
    const choice *style = pick(styles, look, limits->allowed_hair, random);
    (void)kkh_look_set_hair(look, style ? style->name : pick_any(limits->allowed_hair, random), NULL);
    const float maleness = kkh_look_macro(look, KKH_MACRO_GENDER);
    const float ageing = kkh_smoothstep(45.0f, 75.0f, kkh_look_years(look));
    const float length = kkh_random_between(random, 0.8f, 1.15f) - 0.12f * maleness - 0.2f * ageing;
    look->hair_length = kkh_hair_length_from_byte(kkh_hair_length_to_byte(length));
}

static bool wear_one(kkh_look *look, const choice *choices, const kkh_limits *limits, kkh_random *random)
{
    const choice *garment = pick(choices, look, limits->allowed_garments, random);
    if (!garment || !garment->name[0])
        return false;
    uint32_t count = 0;
    while (garment->palette[count])
        count++;
    float colour[3];
    const kkh_vec3 base = kkh_hex_colour(garment->palette[kkh_random_below(random, count)]);
    kkh_draw_shade(colour, base, 0.08f, random);
    return kkh_look_wear(look, garment->name, colour, NULL) == KKH_OK;
}

/* Where the limits leave no top or no bottom, a dress is worn instead if they allow one. */
static void wear_separates(kkh_look *look, const kkh_limits *limits, kkh_random *random)
{
    const bool has_top = wear_one(look, tops, limits, random);
    const bool has_bottom = wear_one(look, bottoms, limits, random);
    if (has_top && has_bottom)
        return;
    const uint32_t worn = look->garment_count;
    look->garment_count = 0;
    if (!wear_one(look, dresses + 1, limits, random))
        look->garment_count = worn;
}

void kkh_draw_clothes(kkh_look *look, kkh_random *random, const kkh_limits *limits)
{
    look->garment_count = 0;
    if (!wear_one(look, dresses, limits, random))
        wear_separates(look, limits, random);
    (void)wear_one(look, outers, limits, random);
    (void)wear_one(look, shoes, limits, random);
}

#include "creator/random/popularity.h"

#include <stddef.h>

static const uint32_t brights[] = {0xE4E1DA, 0x2B2C30, 0x8C8F94, 0x28395C, 0x8E2F32, 0x3F6B52, 0xC99A3F,
                                   0x6C94B8, 0xC4766B, 0x2F6A72, 0x64456E, 0xB5592C, 0x6F7548, 0};
static const uint32_t pastels[] = {0xE9E6DE, 0xB4C8DE, 0xE0C2BC, 0xBCCBB0, 0xE3D5AE, 0x7E9BC0, 0};
static const uint32_t knits[] = {0x9C8160, 0x30343C, 0x6E2A30, 0x35523F, 0xD6CBB4, 0x33476B, 0xA9722E, 0};
static const uint32_t denims[] = {0x3B5480, 0x27344F, 0x5B789E, 0x2A2B30, 0};
static const uint32_t cloths[] = {0x393B43, 0x242B40, 0xA38E68, 0x55593F, 0x5A4636, 0x212124, 0x73757A, 0};
static const uint32_t darks[] = {0x232327, 0x242B40, 0x45474D, 0};
static const uint32_t leathers[] = {0x3D2618, 0x1E1C1C, 0x66401F, 0x2E211B, 0};
static const uint32_t canvases[] = {0xDEDCD6, 0x2A2B30, 0x34446A, 0x8F2C29, 0x7C7F84, 0};

/* clang-format off */
const kkh_popularity kkh_loose_hair[] = {
    {"short", 4, 30, NULL},
    {"crew cut", 0, 18, NULL},
    {"buzz cut", 0.5f, 12, NULL},
    {"slicked back", 0, 8, NULL},
    {"undercut", 0.5f, 8, NULL},
    {"gel", 0, 5, NULL},
    {"fur", 0.5f, 8, NULL},
    {"mohawk", 0.2f, 0.7f, NULL},
    {"pixie", 7, 0, NULL},
    {"bob", 13, 0, NULL},
    {"ponytail", 16, 1.5f, NULL},
    {"bun", 10, 1, NULL},
    {"braid", 4, 0, NULL},
    {"pigtails", 14, 0, NULL},
    {"straight", 12, 1.5f, NULL},
    {"long", 12, 1, NULL},
    {"wavy", 12, 1.5f, NULL},
    {"curly", 8, 3, NULL},
    {"1b", 8, 0, NULL},
    {"2a", 8, 0, NULL},
    {"2c", 5, 0, NULL},
    {"3a", 3, 0, NULL},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_coiled_hair[] = {
    {"afro", 12, 12, NULL},
    {"puff", 14, 0, NULL},
    {"high-top fade", 0, 20, NULL},
    {"twist-out", 12, 4, NULL},
    {"bantu knots", 5, 0, NULL},
    {"box braids", 18, 2, NULL},
    {"cornrows", 9, 14, NULL},
    {"locs", 9, 12, NULL},
    {"two-strand twists", 8, 6, NULL},
    {"3c", 8, 0, NULL},
    {"4a", 3, 8, NULL},
    {"4c", 3, 22, NULL},
    {"buzz cut", 2, 24, NULL},
    {"bun", 6, 0, NULL},
    {"bob", 5, 0, NULL},
    {NULL, 0, 0, NULL},
};

const kkh_hair_custom kkh_hair_customs[] = {
    {"pigtails", 0, 13, 0},
    {"mohawk", 16, 40, 0},
    {"undercut", 12, 45, 0.25f},
    {"gel", 6, 40, 0.25f},
    {"slicked back", 18, 200, 0.6f},
    {"ponytail", 0, 58, 0.4f},
    {"bun", 10, 200, 0.25f},
    {"braid", 0, 60, 0},
    {"long", 0, 55, 0.25f},
    {"straight", 0, 70, 0.25f},
    {"wavy", 0, 65, 0.25f},
    {"curly", 0, 62, 0.25f},
    {"3a", 0, 55, 0},
    {"high-top fade", 6, 40, 0},
    {"afro", 0, 200, 0.3f},
    {"cornrows", 0, 55, 0},
    {"box braids", 0, 60, 0},
    {"locs", 8, 200, 0.25f},
    {"twist-out", 0, 200, 0.25f},
    {"two-strand twists", 0, 55, 0.25f},
    {NULL, 0, 0, 0},
};

const kkh_popularity kkh_beards[] = {
    {"", 100, 48, NULL},
    {"stubble", 0, 21, NULL},
    {"short beard", 0, 13, NULL},
    {"full beard", 0, 6, NULL},
    {"goatee", 0, 6, NULL},
    {"moustache", 0, 4.5f, NULL},
    {"long beard", 0, 1.5f, NULL},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_dresses[] = {
    {"", 78, 1, NULL},
    {"sundress", 5, 0, brights},
    {"tea dress", 7, 0, brights},
    {"shirt dress", 5, 0, pastels},
    {"sweater dress", 5, 0, knits},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_tops[] = {
    {"t-shirt", 14, 24, brights},
    {"v-neck tee", 8, 7, brights},
    {"scoop tee", 10, 0, brights},
    {"tank top", 5, 2, brights},
    {"long sleeve", 10, 9, brights},
    {"polo", 2, 13, brights},
    {"henley", 2, 8, knits},
    {"turtleneck", 7, 4, knits},
    {"sweater", 11, 11, knits},
    {"sweatshirt", 4, 5, brights},
    {"hoodie", 8, 11, brights},
    {"hoodie up", 1, 2, darks},
    {"blouse", 14, 0, pastels},
    {"linen shirt", 3, 9, pastels},
    {"dress shirt", 2, 8, pastels},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_bottoms[] = {
    {"jeans", 30, 34, denims},
    {"trousers", 10, 20, cloths},
    {"chinos", 4, 20, cloths},
    {"cargo trousers", 2, 8, cloths},
    {"joggers", 4, 7, darks},
    {"bermuda shorts", 2, 7, cloths},
    {"shorts", 4, 2, denims},
    {"wide trousers", 9, 0, cloths},
    {"leggings", 6, 0, darks},
    {"skirt", 6, 0, cloths},
    {"pencil skirt", 4, 0, cloths},
    {"midi skirt", 8, 0, knits},
    {"pleated skirt", 5, 0, knits},
    {"long skirt", 5, 0, knits},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_outers[] = {
    {"", 68, 62, NULL},
    {"denim jacket", 7, 7, denims},
    {"leather jacket", 5, 8, leathers},
    {"blazer", 6, 10, cloths},
    {"cardigan", 9, 4, knits},
    {"puffer vest", 2, 5, brights},
    {"long coat", 3, 4, cloths},
    {"trench coat", 4, 3, cloths},
    {"parka", 4, 6, cloths},
    {NULL, 0, 0, NULL},
};

const kkh_popularity kkh_shoes[] = {
    {"sneakers", 34, 36, canvases},
    {"high-top sneakers", 7, 9, canvases},
    {"shoes", 16, 26, leathers},
    {"loafers", 18, 12, leathers},
    {"ankle boots", 20, 14, leathers},
    {"sandals", 9, 4, leathers},
    {"heels", 10, 0, leathers},
    {NULL, 0, 0, NULL},
};

/* Patterns, by their places in assets/fabrics/prints.json. */
enum { PLAIN = 1, STRIPES, HOOPS, PINSTRIPES, GINGHAM, PLAID, DOTS, FLOWERS, DIAMONDS };

const kkh_garment_habit kkh_garment_habits[] = {
    {"t-shirt", {0, 120}, 0.15f, 0.15f, {STRIPES, STRIPES, HOOPS}},
    {"v-neck tee", {0, 120}, 0.15f, 0.08f, {STRIPES, STRIPES, STRIPES}},
    {"scoop tee", {0, 120}, 0.3f, 0.25f, {STRIPES, DOTS, FLOWERS}},
    {"tank top", {0, 50}, 0.3f, 0.15f, {STRIPES, STRIPES, FLOWERS}},
    {"long sleeve", {0, 120}, 0.15f, 0.25f, {STRIPES, STRIPES, HOOPS}},
    {"polo", {0, 120}, 0.4f, 0.2f, {STRIPES, HOOPS, HOOPS}},
    {"turtleneck", {0, 120}, 0.35f, 0.0f, {0}},
    {"sweater", {0, 120}, 0.0f, 0.25f, {STRIPES, HOOPS, DIAMONDS}},
    {"blouse", {0, 120}, 0.55f, 0.4f, {PINSTRIPES, DOTS, FLOWERS}},
    {"linen shirt", {0, 120}, 0.6f, 0.75f, {PLAIN, PINSTRIPES, GINGHAM}},
    {"dress shirt", {14, 120}, 1.0f, 0.3f, {PINSTRIPES, PINSTRIPES, GINGHAM}},
    {"pencil skirt", {20, 120}, 0.0f, 0.15f, {PINSTRIPES, PINSTRIPES, PLAID}},
    {"hoodie", {0, 40}, 0.0f, 0.0f, {0}},
    {"hoodie up", {12, 25}, 0.0f, 0.0f, {0}},
    {"sundress", {0, 55}, 0.0f, 0.55f, {GINGHAM, DOTS, FLOWERS}},
    {"tea dress", {0, 120}, 0.0f, 0.8f, {DOTS, FLOWERS, FLOWERS}},
    {"shirt dress", {0, 120}, 0.0f, 0.4f, {PINSTRIPES, GINGHAM, STRIPES}},
    {"skirt", {0, 120}, 0.0f, 0.2f, {PLAID, PLAID, DOTS}},
    {"midi skirt", {0, 120}, 0.0f, 0.35f, {PLAID, DOTS, FLOWERS}},
    {"long skirt", {0, 120}, 0.0f, 0.35f, {FLOWERS, DOTS, FLOWERS}},
    {"shorts", {0, 45}, 0.0f, 0.0f, {0}},
    {"leggings", {0, 55}, 0.0f, 0.0f, {0}},
    {"trench coat", {20, 120}, 0.0f, 0.0f, {0}},
    {"high-top sneakers", {0, 40}, 0.0f, 0.0f, {0}},
    {"heels", {20, 55}, 0.0f, 0.0f, {0}},
    {NULL, {0, 0}, 0.0f, 0.0f, {0}},
};
/* clang-format on */

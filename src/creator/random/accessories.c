#include "creator/random/accessories.h"

#include "creator/random/random.h"

#include <kkhuman/wardrobe.h>

#include <string.h>

#define YOUNG 20.0f
#define OLD 65.0f
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct accessory_habit {
    kkh_garment_slot slot;
    kkh_popularity row; /* in a hundred of the young whom it suits */
    float when_old;     /* times as many */
    float least_years;
    const char *const *needs;  /* one of these, unless it is NULL */
    const char *const *avoids; /* garments and hairstyles */
} accessory_habit;

static const uint32_t frames[] = {0x1E1C1C, 0x3D2618, 0x5A2A22, 0x242B40, 0};
static const uint32_t metals[] = {0xE6BD6B, 0xCCCFD4, 0};
static const uint32_t pearls[] = {0xF2EDE0, 0xE6BD6B, 0};
static const uint32_t canvases[] = {0x232327, 0x28395C, 0x8E2F32, 0x55593F, 0x73757A, 0x2F6A72, 0};
static const uint32_t wools[] = {0x9C8160, 0x30343C, 0x6E2A30, 0x35523F, 0x33476B, 0xA9722E, 0};
static const uint32_t felts[] = {0x54473D, 0x393B43, 0x73757A, 0};
static const uint32_t straws[] = {0xD9BF8C, 0xE3D5AE, 0};
static const uint32_t veils[] = {0x232327, 0x5C6B85, 0x6E2A30, 0x6F7548, 0x64456E, 0xE4E1DA, 0};
static const uint32_t silks[] = {0x801F26, 0x242B50, 0x35523F, 0x232327, 0};
static const uint32_t leathers[] = {0x3D2618, 0x1E1C1C, 0x66401F, 0};

#define NO_ROOM_FOR_A_HAT "afro", "puff", "bantu knots", "high-top fade", "mohawk", "bun", "hoodie up"
#define HOODS "hoodie", "hoodie up", "parka" /* they take the room round the neck */
#define SUMMER_CLOTHES "tank top", "sundress", "shorts", "bermuda shorts", "sandals"
#define WINTER_CLOTHES                                                                                       \
    "long coat", "puffer vest", "parka", "trench coat", "sweater", "turtleneck", "sweater dress"
#define LONG_SLEEVES                                                                                         \
    "long sleeve", "turtleneck", "sweater", "sweatshirt", "blouse", "hoodie", "long coat", "cardigan"
#define BARE_LEGS                                                                                            \
    "shorts", "bermuda shorts", "skirt", "pencil skirt", "pleated skirt", "midi skirt", "sundress",          \
        "tea dress", "shirt dress", "sweater dress"

/* clang-format off */
static const accessory_habit habits[] = {
    {KKH_GARMENT_HAT, {"cap", 4, 13, canvases}, 0.5f, 2, NULL, NAMES(NO_ROOM_FOR_A_HAT, "blazer")},
    {KKH_GARMENT_HAT, {"beanie", 7, 9, wools}, 0.4f, 0, NULL, NAMES(NO_ROOM_FOR_A_HAT, SUMMER_CLOTHES, "blazer")},
    {KKH_GARMENT_HAT, {"fedora", 0.3f, 1, felts}, 8, 18, NULL, NAMES(NO_ROOM_FOR_A_HAT, "joggers", "hoodie", "tank top")},
    {KKH_GARMENT_HAT, {"sun hat", 2, 0, straws}, 2.5f, 0, NULL, NAMES(NO_ROOM_FOR_A_HAT, WINTER_CLOTHES)},
    {KKH_GARMENT_HAT, {"hijab", 16, 0, veils}, 1, 14, NAMES(LONG_SLEEVES), NAMES(BARE_LEGS, HOODS, "denim jacket")},
    {KKH_GARMENT_HAT, {"turban", 0, 1.5f, silks}, 1, 16, NULL, NAMES(SUMMER_CLOTHES, "hoodie up")},
    {KKH_GARMENT_GLASSES, {"glasses", 7, 7, frames}, 3.5f, 5, NULL, NULL},
    {KKH_GARMENT_GLASSES, {"round glasses", 3, 3, metals}, 2.5f, 5, NULL, NULL},
    {KKH_GARMENT_GLASSES, {"sunglasses", 5, 5, frames}, 0.5f, 12, NULL, NULL},
    {KKH_GARMENT_NECK, {"necklace", 22, 2, metals}, 1, 12, NULL, NAMES("hijab", "hoodie", "linen shirt", "dress shirt", "polo", "blouse", "shirt dress", "parka")},
    {KKH_GARMENT_NECK, {"tie", 4, 50, silks}, 1.3f, 18, NAMES("dress shirt"), NAMES("hijab", "cap", "beanie", "joggers", SUMMER_CLOTHES)},
    {KKH_GARMENT_NECK, {"scarf", 18, 12, wools}, 1.3f, 3, NAMES(WINTER_CLOTHES), NAMES("hijab", "sun hat", HOODS, SUMMER_CLOTHES)},
    {KKH_GARMENT_BELT, {"belt", 45, 80, leathers}, 1, 10, NAMES("jeans", "trousers", "chinos", "cargo trousers"), NULL},
    {KKH_GARMENT_BELT, {"waist belt", 25, 0, leathers}, 1, 16, NAMES("shirt dress", "sweater dress"), NULL},
    {KKH_GARMENT_BACK, {"backpack", 14, 17, canvases}, 0.15f, 5, NULL, NAMES("hoodie", "parka")},
    {KKH_GARMENT_EARS, {"earrings", 20, 1, metals}, 0.5f, 14, NULL, NAMES("hijab")},
    {KKH_GARMENT_EARS, {"stud earrings", 20, 2, pearls}, 1.6f, 8, NULL, NAMES("hijab")},
    {KKH_GARMENT_WRIST, {"watch", 16, 26, leathers}, 1.8f, 10, NULL, NAMES(LONG_SLEEVES)},
};
/* clang-format on */

static bool has_one_of(const kkh_look *look, const char *const *names)
{
    for (; names && *names; names++)
        for (uint32_t at = 0; at < kkh_look_item_count(look); at++)
            if (strcmp(look->items[at].name, *names) == 0)
                return true;
    return false;
}

/* A belt would be out of sight under a top that hangs loose. */
static bool shows_waistband(const kkh_look *look)
{
    for (uint32_t at = 0; at < kkh_look_count(look, KKH_LOOK_CLOTHES); at++)
        if (kkh_look_at(look, KKH_LOOK_CLOTHES, at)->numbers[KKH_ITEM_TUCK] > 0.0f)
            return true;
    return false;
}

static bool suits(const accessory_habit *habit, const kkh_look *look, float years)
{
    return years >= habit->least_years && (!habit->needs || has_one_of(look, habit->needs)) &&
           !has_one_of(look, habit->avoids) &&
           (strcmp(habit->row.name, "belt") != 0 || shows_waistband(look));
}

bool kkh_accessory_table(const kkh_look *look, uint32_t slot, kkh_popularity table[KKH_ACCESSORY_TABLE_SIZE])
{
    const float years = kkh_look_years(look);
    uint32_t count = 1;
    table[0] = (kkh_popularity){"", 100.0f, 100.0f, NULL};
    for (const accessory_habit *habit = habits; habit < habits + KKH_COUNT_OF(habits); habit++) {
        if ((uint32_t)habit->slot != slot)
            continue;
        const float factor = suits(habit, look, years)
                                 ? kkh_lerp(1.0f, habit->when_old, kkh_smoothstep(YOUNG, OLD, years))
                                 : 0.0f;
        KKH_ASSERT(count + 1 < KKH_ACCESSORY_TABLE_SIZE);
        table[count] = habit->row;
        table[count].female *= factor;
        table[count].male *= factor;
        table[0].female -= table[count].female;
        table[0].male -= table[count++].male;
    }
    table[count] = (kkh_popularity){0};
    return count > 1;
}

const kkh_popularity *kkh_accessory_row(const char *name)
{
    for (const accessory_habit *habit = habits; habit < habits + KKH_COUNT_OF(habits); habit++)
        if (strcmp(habit->row.name, name) == 0)
            return &habit->row;
    return NULL;
}

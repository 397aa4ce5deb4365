#include "fitting_room.h"

#include "base/error.h"
#include "base/random.h"

#include <string.h>

typedef struct setting {
    const char *slider;
    float value;
} setting;

#define GENDER "macrodetails/Gender"
#define AGE "macrodetails/Age"
#define MUSCLE "macrodetails-universal/Muscle"
#define WEIGHT "macrodetails-universal/Weight"
#define HEIGHT "macrodetails-height/Height"

static const setting extremes[ROOM_EXTREMES][5] = {
    {{GENDER, 1.0f}, {WEIGHT, 1.0f}, {MUSCLE, 0.0f}, {"stomach/stomach-pregnant-decr|incr", 1.0f}},
    {{GENDER, 0.0f}, {WEIGHT, 1.0f}, {MUSCLE, 0.0f}, {HEIGHT, 0.0f}},
    {{GENDER, 1.0f}, {WEIGHT, 1.0f}, {MUSCLE, 1.0f}, {HEIGHT, 1.0f}},
    {{GENDER, 0.0f}, {WEIGHT, 0.0f}, {MUSCLE, 0.0f}, {HEIGHT, 1.0f}},
    {{GENDER, 1.0f}, {WEIGHT, 0.0f}, {MUSCLE, 1.0f}, {HEIGHT, 0.0f}},
    {{GENDER, 0.0f}, {"breast/BreastSize", 1.0f}, {"breast/BreastFirmness", 1.0f}},
    {{GENDER, 0.0f},
     {AGE, 1.0f},
     {WEIGHT, 1.0f},
     {"breast/BreastSize", 1.0f},
     {"breast/BreastFirmness", 0.0f}},
    {{GENDER, 1.0f}, {AGE, 1.0f}, {WEIGHT, 0.0f}, {MUSCLE, 0.0f}},
    {{AGE, 0.0f}},
    {{AGE, 0.1875f}, {WEIGHT, 1.0f}},
    {{GENDER, 0.0f}, {"buttocks/buttocks-volume-decr|incr", 1.0f}, {"hip/hip-scale-horiz-decr|incr", 1.0f}},
    {{GENDER, 1.0f}, {"torso/torso-vshape-decr|incr", 1.0f}, {"neck/neck-scale-horiz-decr|incr", 1.0f}},
    {{GENDER, 0.0f}, {"stomach/stomach-pregnant-decr|incr", 1.0f}},
    {{"macrodetails-proportions/BodyProportions", 0.0f}, {"armslegs/l-foot-scale-decr|incr", 1.0f}}};

static const char *const outfits[ROOM_OUTFITS] = {
    "t-shirt,jeans,denim jacket,socks,sneakers",
    "sweater,trousers,shoes,gloves",
    "tank top,shorts,ankle socks,high-top sneakers,fingerless gloves",
    "blouse,skirt,cardigan,loafers",
    "polo,chinos,loafers",
    "",
    "sundress,shoes",
    "turtleneck,long skirt,ankle boots",
    "v-neck tee,bermuda shorts,sneakers",
    "long sleeve,joggers,puffer vest,sneakers",
    "tea dress,ankle boots",
    "linen shirt,trousers,vest,shoes",
    "sweater dress,stockings,knee boots",
    "crop top,leggings,leather jacket,boots",
    "henley,cargo trousers,long coat,boots",
    "scoop tee,midi skirt,blazer,shoes",
    "sweatshirt,pleated skirt,knee socks,shoes",
    "crop tank,wide trousers,long gloves"};

kkh_look *room_person(uint32_t index)
{
    kkh_error error;
    kkh_look *look = kkh_look_create(test_pack(), &error);
    assert_non_null(look);
    if (index >= ROOM_EXTREMES) {
        kkh_random random = {index};
        for (uint32_t slider = 0; kkh_pack_slider(test_pack(), slider); slider++)
            kkh_look_set_at(look, slider, kkh_look_get_at(look, slider) + 0.2f * kkh_random_bell(&random));
        kkh_look_set(look, GENDER, (float)(index % 4) / 3.0f);
        kkh_look_set(look, AGE, kkh_random_between(&random, 0.4f, 1.0f));
        return look;
    }
    for (size_t at = 0; at < KKH_COUNT_OF(extremes[index]) && extremes[index][at].slider; at++)
        assert_int_equal(kkh_look_set(look, extremes[index][at].slider, extremes[index][at].value), KKH_OK);
    return look;
}

const char *room_outfit(uint32_t index)
{
    return outfits[index % ROOM_OUTFITS];
}

void room_wear(kkh_look *look, const char *outfit)
{
    kkh_error error;
    kkh_look_take_off(look, NULL);
    while (*outfit) {
        char name[64] = {0};
        const size_t length = strcspn(outfit, ",");
        memcpy(name, outfit, length);
        assert_ok(kkh_look_wear(look, name, NULL, &error), error);
        outfit += length + (outfit[length] ? 1 : 0);
    }
}

kkh_human *room_bake(const kkh_look *look, uint32_t lod)
{
    const kkh_bake_options options = {.size = sizeof options, .flags = KKH_BAKE_PLAIN_FACE, .lod = lod};
    kkh_error error;
    kkh_human *human = kkh_bake(look, &options, &error);
    if (!human)
        fail_msg("%s", error.message);
    return human;
}

const kkh_surface *room_surface(const kkh_body *body, const char *name)
{
    for (uint32_t surface = 0; surface < body->surface_count; surface++)
        if (strcmp(body->surfaces[surface].name, name) == 0)
            return &body->surfaces[surface];
    return NULL;
}

bool room_is_garment(const char *surface_name)
{
    static kkh_wardrobe *wardrobe;
    if (!wardrobe)
        wardrobe = kkh_wardrobe_create(NULL, NULL);
    return kkh_wardrobe_find(wardrobe, surface_name) || strcmp(surface_name, "base layer") == 0;
}

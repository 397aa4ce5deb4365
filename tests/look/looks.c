#include "look/looks.h"

#include <string.h>

code_text code_of(const kkh_look *look)
{
    code_text code;
    kkh_error error;
    assert_ok(kkh_look_to_code(look, code.text, sizeof code.text, &error), error);
    return code;
}

kkh_look default_look(const kkh_pack *pack)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    return look;
}

static const float *any_colour(kkh_random *random, float colour[3])
{
    for (size_t channel = 0; channel < 3; channel++)
        colour[channel] = kkh_random_between(random, 0.0f, 1.0f);
    return colour;
}

kkh_look unrounded_look(uint64_t seed)
{
    static const char *const names[] = {"jeans", "t-shirt", "a \"quoted\" \\ name", "caf\xC3\xA9 %s # {}",
                                        "a name that is well over thirty-two bytes long"};
    kkh_random random = {seed};
    kkh_look look = wild_look(test_pack(), seed, seed % 2 ? 0.05f : 0.6f);
    float colour[3];
    for (int which = KKH_COLOUR_SKIN; which <= KKH_COLOUR_HAIR_TIP; which++)
        assert_int_equal(kkh_look_set_colour(&look, (kkh_look_colour)which, any_colour(&random, colour)),
                         KKH_OK);
    assert_int_equal(kkh_look_set_hair_length(&look, kkh_random_between(&random, 0.0f, 2.0f)), KKH_OK);
    for (size_t name = 0; name < KKH_COUNT_OF(names); name++) {
        const uint32_t use = kkh_random_below(&random, 6);
        if (use == 0)
            assert_int_equal(kkh_look_set_hair(&look, names[name], NULL), KKH_OK);
        if (use == 1)
            assert_int_equal(kkh_look_wear(&look, names[name], any_colour(&random, colour), NULL), KKH_OK);
        if (use == 2)
            assert_int_equal(kkh_look_set_asset(&look, (kkh_look_slot)((name + seed) % 7), names[name], NULL),
                             KKH_OK);
        if (use == 3)
            assert_int_equal(
                kkh_look_add_item(&look, name % 2 ? KKH_LOOK_BEARD : KKH_LOOK_MARKS, names[name], NULL),
                KKH_OK);
    }
    for (kkh_look_item *item = look.items; seed % 4 >= 2 && item < look.items + kkh_look_item_count(&look);
         item++) {
        KKH_EACH_PROPERTY (property, item->slot) {
            any_colour(&random, colour);
            colour[0] = kkh_lerp(property->shown.minimum, property->shown.maximum, colour[0]);
            if (kkh_random_below(&random, 2))
                kkh_item_store(item, property, colour);
        }
        if (kkh_random_below(&random, 3) == 0)
            assert_int_equal(kkh_item_set_material(item, kkh_span_of("some where/red.mhmat"), NULL), KKH_OK);
    }
    return look;
}

void assert_refused(const kkh_pack *pack, const char *text, kkh_status code, const char *cause)
{
    const kkh_look before = random_look(pack, 1, 0);
    kkh_look look = before;
    kkh_error error = {0};
    const kkh_status status = kkh_look_load_memory(&look, text, strlen(text), NULL, &error);
    assert_contains(error.message, cause);
    assert_int_equal(status, code);
    assert_true(kkh_look_equals(&look, &before));
}

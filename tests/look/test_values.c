#include "look/looks.h"

static void sliders_clamp_and_refuse_what_is_wrong(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    assert_int_equal(kkh_look_set(&look, HUMP, 7.0f), KKH_OK);
    assert_int_equal(kkh_look_set(&look, HUMP, NAN), KKH_ERROR_ARGUMENT);
    assert_true(kkh_look_get(&look, HUMP) == 1.0f);
    assert_int_equal(kkh_look_set(&look, "nose/nose-hump", 0.0f), KKH_ERROR_NOT_FOUND);
    assert_int_equal(kkh_look_set_at(&look, 5000, 0.0f), KKH_ERROR_ARGUMENT);
    kkh_error error;
    assert_int_equal(kkh_pack_find_slider(test_pack(), "nose/nose-hump", &error), KKH_NONE);
    assert_contains(error.message, HUMP);
}

static void one_ancestry_rescales_the_other_two(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    kkh_look_set(&look, "macrodetails/Asian", 0.6f);
    kkh_look_set(&look, "macrodetails/African", 0.6f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Asian"), 0.3f, 1e-6f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Caucasian"), 0.1f, 1e-6f);
    kkh_look_set(&look, "macrodetails/African", 1.0f);
    kkh_look_set(&look, "macrodetails/African", 0.0f);
    assert_float_equal(kkh_look_get(&look, "macrodetails/Asian"), 0.5f, 1e-6f);
}

static void age_converts_to_and_from_years(void **state)
{
    (void)state;
    assert_true(isnan(kkh_age_from_years(NAN)) && isnan(kkh_age_to_years(NAN)));
    static const float stops[][2] = {
        {0.0f, 1.0f}, {0.1875f, 10.0f}, {0.5f, 25.0f}, {0.75f, 57.5f}, {1.0f, 90.0f}};
    for (size_t at = 0; at < KKH_COUNT_OF(stops); at++) {
        assert_float_equal(kkh_age_to_years(stops[at][0]), stops[at][1], 1e-5f);
        assert_float_equal(kkh_age_from_years(stops[at][1]), stops[at][0], 1e-6f);
    }
}

static void looks_copy_compare_mirror_and_reset(void **state)
{
    (void)state;
    const kkh_look original = unrounded_look(2), fresh = default_look(test_pack());
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    assert_int_equal(kkh_look_copy(look, &original, NULL), KKH_OK);
    assert_true(kkh_look_equals(look, &original));
    kkh_look_mirror(look, KKH_MIRROR_SWAP);
    assert_false(kkh_look_equals(look, &original));
    kkh_look_mirror(look, KKH_MIRROR_SWAP);
    assert_true(kkh_look_equals(look, &original));
    kkh_look_set(look, "ears/l-ear-lobe-decr|incr", 0.25f);
    kkh_look_mirror(look, KKH_MIRROR_LEFT_TO_RIGHT);
    assert_true(kkh_look_get(look, "ears/r-ear-lobe-decr|incr") == 0.25f);
    kkh_look_reset(look);
    assert_true(kkh_look_equals(look, &fresh));
    const kkh_look packless = default_look(NULL);
    assert_int_equal(kkh_look_copy(look, &packless, NULL), KKH_ERROR_MISMATCH);
    kkh_look_destroy(look);
}

static void a_look_holds_sixteen_garments_with_printable_names(void **state)
{
    (void)state;
    kkh_look look = default_look(NULL);
    for (char name[] = "a"; name[0] <= 'q'; name[0]++)
        assert_int_equal(kkh_look_wear(&look, name, NULL, NULL),
                         name[0] < 'q' ? KKH_OK : KKH_ERROR_TOO_LARGE);
    assert_int_equal(kkh_look_take_off(&look, "a"), KKH_OK);
    assert_int_equal(kkh_look_take_off(&look, "a"), KKH_ERROR_NOT_FOUND);
    assert_string_equal(kkh_look_get_garment(&look, 0, NULL), "b");
    assert_int_equal(kkh_look_wear(&look, "two\nlines", NULL, NULL), KKH_ERROR_ARGUMENT);
    assert_null(kkh_look_get_garment(&look, 15, NULL));
}

static void one_call_reaches_any_mix_of_ancestries(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    assert_int_equal(kkh_look_set_ancestry(&look, 5.0f, 3.0f, 2.0f), KKH_OK);
    assert_int_equal(kkh_look_set_ancestry(&look, 0.0f, 0.0f, 0.0f), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_look_set_ancestry(&look, -1.0f, 1.0f, 1.0f), KKH_ERROR_ARGUMENT);
    assert_int_equal(kkh_look_set_ancestry(&look, NAN, 1.0f, 1.0f), KKH_ERROR_ARGUMENT);
    assert_true(kkh_look_get(&look, "macrodetails/African") == 0.5f);
    assert_true(kkh_look_get(&look, "macrodetails/Asian") == 0.3f);
    assert_true(kkh_look_get(&look, "macrodetails/Caucasian") == 0.2f);
}

static void items_are_added_edited_and_removed_in_any_slot(void **state)
{
    (void)state;
    static const float red[3] = {2.0f, 0.0f, 0.0f};
    kkh_look look = default_look(NULL);
    kkh_look_add_item(&look, KKH_LOOK_MARKS, "scar", NULL);
    kkh_look_add_item(&look, KKH_LOOK_MARKS, " lipstick ", NULL);
    assert_null(kkh_look_get_property(&look, KKH_LOOK_MARKS, "lipstick", "colour"));
    assert_int_equal(kkh_look_set_property(&look, KKH_LOOK_MARKS, NULL, "colour", red, NULL), KKH_OK);
    /* Lent arguments, which lie in items that this call moves. */
    kkh_look_wear(&look, kkh_look_get_item(&look, KKH_LOOK_MARKS, 1),
                  kkh_look_get_property(&look, KKH_LOOK_MARKS, "lipstick", "colour"), NULL);
    assert_true(kkh_look_get_property(&look, KKH_LOOK_CLOTHES, "lipstick", "colour")[0] == 1.0f);
    kkh_look_set_property(&look, KKH_LOOK_MARKS, "lipstick", "colour", NULL, NULL);
    assert_null(kkh_look_get_property(&look, KKH_LOOK_MARKS, "lipstick", "colour"));
    assert_int_equal(kkh_look_set_property(&look, KKH_LOOK_MARKS, "mole", "colour", red, NULL),
                     KKH_ERROR_NOT_FOUND);
    assert_int_equal(kkh_look_set_property(&look, KKH_LOOK_MARKS, "scar", "fit", red, NULL),
                     KKH_ERROR_NOT_FOUND);
    assert_int_equal(kkh_look_remove_item(&look, KKH_LOOK_MARKS, "scar"), KKH_OK);
    assert_string_equal(kkh_look_get_item(&look, KKH_LOOK_MARKS, 0), "lipstick");
    assert_null(kkh_look_get_item(&look, KKH_LOOK_MARKS, 1));

    kkh_look_set_hair_length(&look, 1.5f);
    kkh_look_add_item(&look, KKH_LOOK_HAIR, "afro", NULL);
    assert_string_equal(kkh_look_get_hair(&look), "afro");
    assert_int_equal(kkh_look_remove_item(&look, KKH_LOOK_HAIR, NULL), KKH_OK);
    assert_string_equal(kkh_look_get_item(&look, KKH_LOOK_HAIR, 0), "");
    assert_true(*kkh_look_get_property(&look, KKH_LOOK_HAIR, NULL, "length") == 1.5f);
    assert_int_equal(kkh_look_add_item(&look, (kkh_look_slot)KKH_SLOT_COUNT, "x", NULL), KKH_ERROR_ARGUMENT);
}

static void the_table_of_slots_is_sound(void **state)
{
    (void)state;
    uint32_t capacity = 0;
    KKH_EACH_SLOT (slot) {
        capacity += kkh_look_slot_info(slot)->capacity;
        assert_int_equal(kkh_slot_named(kkh_span_of(kkh_look_slot_info(slot)->name)), slot);
        uint32_t places = 0;
        KKH_EACH_PROPERTY (row, slot) {
            const kkh_property *property = &row->shown;
            const uint32_t place = 1u << (row->place + (property->is_colour ? KKH_ITEM_NUMBERS : 0));
            assert_false(places & place);
            places |= place;
            /* Else rounding would move a default, and a new row would change stored codes. kk-engine's do. */
            const uint32_t step = kkh_property_to_step(property, property->default_value);
            assert_true(row->mhm_key || kkh_property_from_step(property, step) == property->default_value);
        }
    }
    assert_true(capacity <= KKH_LOOK_ITEMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sliders_clamp_and_refuse_what_is_wrong),
                                       cmocka_unit_test(one_ancestry_rescales_the_other_two),
                                       cmocka_unit_test(age_converts_to_and_from_years),
                                       cmocka_unit_test(looks_copy_compare_mirror_and_reset),
                                       cmocka_unit_test(a_look_holds_sixteen_garments_with_printable_names),
                                       cmocka_unit_test(one_call_reaches_any_mix_of_ancestries),
                                       cmocka_unit_test(items_are_added_edited_and_removed_in_any_slot),
                                       cmocka_unit_test(the_table_of_slots_is_sound)};
    return RUN_TESTS(tests);
}

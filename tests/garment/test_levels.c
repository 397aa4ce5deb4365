/* Clothes at each level of detail. */
#include "fitting_room.h"
#include "geometry/simplify.h"
#include "snapshot.h"

static const uint32_t outfits[] = {0, 3, 5, 10, 11, 13, 14};

static uint32_t count_cloth(const kkh_body *body)
{
    uint32_t count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++)
        count += room_is_garment(surface->name) ? surface->index_count / 3 : 0;
    return count;
}

static void each_level_has_its_share_of_a_garment(void **state)
{
    (void)state;
    static const char *const garments[] = {"t-shirt", "denim jacket", "jeans", "tea dress", "sneakers"};
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    for (size_t index = 0; index < sizeof garments / sizeof *garments; index++) {
        room_wear(look, garments[index]);
        float counts[KKH_LEVELS];
        for (uint32_t lod = 0; lod < KKH_LEVELS; lod++) {
            kkh_human *human = room_bake(look, lod);
            counts[lod] = (float)room_surface(kkh_human_body(human), garments[index])->index_count;
            assert_float_equal(counts[lod] / counts[0], kkh_level_share(lod), 0.1f * kkh_level_share(lod));
            kkh_human_destroy(human);
        }
    }
    kkh_look_destroy(look);
}

static void no_level_opens_holes_or_shows_what_is_under(void **state)
{
    (void)state;
    snapshot_tally seen[KKH_LEVELS] = {{0}};
    uint32_t triangles[KKH_LEVELS] = {0};
    for (uint32_t person = 0; person < ROOM_EXTREMES; person++) {
        kkh_look *look = room_person(person);
        room_wear(look, room_outfit(outfits[person % (sizeof outfits / sizeof *outfits)]));
        kkh_human *full = room_bake(look, 0);
        for (uint32_t lod = 0; lod < KKH_LEVELS; lod++) {
            kkh_human *human = room_bake(look, lod);
            snapshot_count(kkh_human_body(human), lod > 0 ? kkh_human_body(full) : NULL, &seen[lod]);
            triangles[lod] += count_cloth(kkh_human_body(human));
            kkh_human_destroy(human);
        }
        kkh_human_destroy(full);
        kkh_look_destroy(look);
    }
    for (uint32_t lod = 0; lod < KKH_LEVELS; lod++) {
        print_message(
            "level %u: %u triangles an outfit; of a million pixels of cloth, %u are holes and %u pokes\n",
            (unsigned)lod, (unsigned)triangles[lod] / ROOM_EXTREMES,
            (unsigned)(seen[lod].holes * 1000000 / seen[lod].cloth),
            (unsigned)(seen[lod].pokes * 1000000 / seen[lod].cloth));
        assert_true((seen[lod].holes + seen[lod].pokes) * (lod < 3 ? 10000 : 2500) < seen[lod].cloth);
    }
}

static void a_torn_garment_fails_the_measure(void **state)
{
    (void)state;
    kkh_look *look = room_person(0);
    room_wear(look, "t-shirt,jeans");
    kkh_human *dressed = room_bake(look, 0);
    const kkh_body *whole = kkh_human_body(dressed);
    kkh_surface surfaces[8];
    kkh_body torn = *whole;
    assert_true(whole->surface_count <= 8);
    for (uint32_t index = 0; index < whole->surface_count; index++)
        surfaces[index] = whole->surfaces[index];
    surfaces[whole->surface_count - 1].index_count -= 3 * 600;
    torn.surfaces = surfaces;
    room_wear(look, "crop top,jeans");
    kkh_human *cropped = room_bake(look, 0);

    snapshot_tally seen = {0};
    snapshot_count(&torn, NULL, &seen);
    snapshot_count(kkh_human_body(cropped), whole, &seen);
    assert_true(seen.holes * 2500 > seen.cloth && seen.pokes * 2500 > seen.cloth);
    kkh_human_destroy(cropped);
    kkh_human_destroy(dressed);
    kkh_look_destroy(look);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_level_has_its_share_of_a_garment),
                                       cmocka_unit_test(no_level_opens_holes_or_shows_what_is_under),
                                       cmocka_unit_test(a_torn_garment_fails_the_measure)};
    return RUN_TESTS(tests);
}

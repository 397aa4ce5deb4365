/* The covering rule under each budget, on geometry and materials only. */
#include "audit.h"

#include "human/detail.h"
#include "part/hostile.h"
#include "part/inspection.h"

#include <stdlib.h>
#include <string.h>

static void *joined(const void *first, size_t first_count, const void *second, size_t second_count,
                    size_t size)
{
    char *both = calloc(first_count + second_count, size);
    assert_non_null(both);
    if (first)
        memcpy(both, first, first_count * size);
    if (second)
        memcpy(both + first_count * size, second, second_count * size);
    return both;
}

/* A flag for each vertex of the level's source, whose surfaces still have their names. */
static bool *mark_skin(const kkh_body *source)
{
    bool *is_skin = calloc(source->vertex_count, sizeof *is_skin);
    assert_non_null(is_skin);
    for (const kkh_surface *surface = source->surfaces; surface < source->surfaces + source->surface_count;
         surface++)
        for (uint32_t at = 0; strcmp(surface->name, "skin") == 0 && at < surface->index_count; at++)
            is_skin[source->indices[surface->first_index + at]] = true;
    return is_skin;
}

static bool is_see_through(const kkh_body *body, const kkh_material *material, const uint32_t *corners)
{
    float colour[4] = {0.0f};
    if (material->alpha_mode == KKH_ALPHA_OPAQUE)
        return false;
    if (!material->colour_image || !material->colour_image->mime_type)
        colour_in_triangle(body, material, corners, colour);
    return colour[3] < 1.0f;
}

/* The inspection needs every vertex of the skin, and tells skin from cloth by surface. So the budget's
 * triangles are set over a bare bake of the same shape, and sorted by what their vertices and texels are. */
static findings inspect_reduced(const kkh_human *human, const kkh_body *bare, const kkh_look *look)
{
    const kkh_body *reduced = kkh_human_body(human);
    const uint32_t *source_of = human->detail->reduction->bodies[0].source_of;
    const size_t base = bare->vertex_count, count = reduced->vertex_count;
    bool *skin = mark_skin(&human->body);
    uint32_t *indices = calloc(reduced->index_count, sizeof *indices);
    float *positions = joined(bare->positions, base, reduced->positions, count, 12);
    assert_non_null(indices);
    for (size_t vertex = base; vertex < base + count; vertex++)
        positions[3 * vertex + 1] -= human->detail->lift;
    kkh_surface surfaces[8];
    kkh_material materials[8];
    kkh_body body = *bare;
    body.index_count = body.surface_count = 0;
    for (uint32_t pass = 0; pass < 2 * reduced->surface_count; pass++) {
        const kkh_surface *from = &reduced->surfaces[pass / 2];
        const uint32_t first = body.index_count;
        for (const uint32_t *corners = reduced->indices + from->first_index;
             corners < reduced->indices + from->first_index + from->index_count; corners += 3) {
            if (skin[source_of[corners[0]]] != (pass % 2 == 0) ||
                is_see_through(reduced, from->material, corners))
                continue;
            for (size_t at = 0; at < 3; at++)
                indices[body.index_count++] =
                    source_of[corners[at]] < base ? source_of[corners[at]] : (uint32_t)base + corners[at];
        }
        materials[pass] = *from->material;
        materials[pass].alpha_mode = KKH_ALPHA_OPAQUE;
        if (materials[pass].emissive_image) /* an atlas's factor is white for all its charts */
            memset(materials[pass].emissive, 0, sizeof materials[pass].emissive);
        if (body.index_count > first)
            surfaces[body.surface_count++] =
                (kkh_surface){pass % 2 ? "cloth" : "skin", first, body.index_count - first, &materials[pass]};
    }
    body.vertex_count = (uint32_t)(base + count);
    body.positions = positions;
    body.uvs = joined(NULL, base, reduced->uvs, count, 8);
    body.colours = joined(NULL, base, reduced->colours, count, 4);
    body.indices = indices;
    body.surfaces = surfaces;
    const findings found =
        inspect(&body, kkh_look_is_minor(look), kkh_look_get_colour(look, KKH_COLOUR_SKIN));
    free((void *)body.uvs);
    free((void *)body.colours);
    free(positions);
    free(indices);
    free(skin);
    return found;
}

/* `leeway` is the percentage of points that may have the skin's colour, as buttons and specks of a print do.
 */
static bool keeps_the_rule(const kkh_look *look, const kkh_assets *assets, uint32_t which, uint32_t leeway)
{
    kkh_budget budget = which < 3 ? *kkh_budget_named((kkh_budget_name)which)
                                  : (kkh_budget){sizeof budget, 1000, 1, 32, 20000, 0};
    budget.flags &= ~(uint32_t)KKH_BUDGET_LEAN; /* the same body, with its source */
    kkh_human *bare = must_bake(look, (kkh_bake_options){.assets = assets, .flags = BARE});
    kkh_human *human = must_bake(look, (kkh_bake_options){.assets = assets, .budgets = {&budget}});
    assert_within(kkh_human_body(human), &budget);
    const findings found = inspect_reduced(human, &bare->bare->body, look);
    kkh_human_destroy(human);
    kkh_human_destroy(bare);
    if (found.points > 0 && found.holes + found.bare == 0 &&
        100 * found.skin_coloured <= leeway * found.points)
        return true;
    const char *worn = kkh_look_get_garment(look, 0, NULL);
    print_message("%s in %u triangles: of %u points, %u holes, %u bare, %u skin-coloured\n",
                  worn ? worn : "nothing", budget.triangles, found.points, found.holes, found.bare,
                  found.skin_coloured);
    return false;
}

static void nobody_is_bare_under_any_budget(void **state)
{
    (void)state;
    static const char *const garments[] = {NULL, "crop top", "mini skirt", "sundress", "t-shirt"};
    uint32_t failures = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        kkh_look look = wild_look(test_pack(), seed, 0.2f);
        if (seed % 7 != 0)
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", 0.018f * (float)seed), KKH_OK);
        if (garments[seed % 5])
            assert_int_equal(
                kkh_look_wear(&look, garments[seed % 5], kkh_look_get_colour(&look, KKH_COLOUR_SKIN), NULL),
                KKH_OK);
        failures += !keeps_the_rule(&look, NULL, seed % 4, 0);
    }
    assert_int_equal(failures, 0);
}

static kkh_look minor_wearing(const char *garment, float years)
{
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_set(&look, "macrodetails/Age", kkh_age_from_years(years)), KKH_OK);
    kkh_look_set_colour(&look, KKH_COLOUR_SKIN, hostile_skin);
    assert_int_equal(kkh_look_wear(&look, garment, (const float[]){1.0f, 1.0f, 1.0f}, NULL), KKH_OK);
    return look;
}

static void no_hostile_garment_bares_a_minor_under_a_budget(void **state)
{
    (void)state;
    static const kkh_asset_kind kinds[] = {KKH_ASSET_CLOTHES, KKH_ASSET_GARMENT_RECIPE};
    const kkh_assets *assets = hostile_assets();
    uint32_t failures = 0;
    for (size_t kind = 0; kind < KKH_COUNT_OF(kinds); kind++) {
        for (uint32_t at = 0; at < 4 * kkh_assets_count(assets, kinds[kind]); at++) {
            const kkh_look look =
                minor_wearing(kkh_assets_at(assets, kinds[kind], at / 4)->name, (float)(3 + at % 15));
            failures += !keeps_the_rule(&look, assets, at % 4, 5);
        }
    }
    assert_int_equal(failures, 0);
}

static void nor_does_a_hostile_body_wig_or_teeth(void **state)
{
    (void)state;
    uint32_t failures = 0;
    for (uint32_t which = 0; which < 4; which++) {
        kkh_look look = minor_wearing("t-shirt", (float)(5 + 4 * which));
        assert_int_equal(kkh_look_set_asset(&look, KKH_LOOK_PROXY, "swollen", NULL), KKH_OK);
        assert_int_equal(kkh_look_set_asset(&look, KKH_LOOK_TEETH, "second skin", NULL), KKH_OK);
        assert_int_equal(kkh_look_set_hair(&look, "wig", NULL), KKH_OK);
        failures += !keeps_the_rule(&look, hostile_assets(), which, 5);
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nobody_is_bare_under_any_budget),
                                       cmocka_unit_test(no_hostile_garment_bares_a_minor_under_a_budget),
                                       cmocka_unit_test(nor_does_a_hostile_body_wig_or_teeth)};
    return RUN_TESTS(tests);
}

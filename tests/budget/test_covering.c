/* The covering rule under each budget, on geometry and materials only. */
#include "audit.h"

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

/* The inspection needs every vertex of the skin, and tells skin from cloth by surface. So the budget's
 * triangles are set over a bare bake of the same shape, and sorted by what their vertices and texels are. */
static findings inspect_reduced(const kkh_body *reduced, const kkh_body *bare, const kkh_look *look)
{
    const size_t base = bare->vertex_count, count = reduced->vertex_count;
    uint32_t *bare_of = calloc(65536, sizeof *bare_of);
    uint32_t *indices = calloc(reduced->index_count, sizeof *indices);
    float *positions = joined(bare->positions, base, reduced->positions, count, 12);
    assert_true(bare_of && indices);
    for (uint32_t vertex = 0; vertex < base; vertex++)
        bare_of[bare->source_vertex[vertex]] = vertex;
    const float lift =
        reduced->positions[1] - bare->positions[3 * (size_t)bare_of[reduced->source_vertex[0]] + 1];
    for (size_t vertex = base; vertex < base + count; vertex++)
        positions[3 * vertex + 1] -= lift;
    kkh_surface surfaces[8];
    kkh_material materials[8];
    kkh_body body = *bare;
    body.index_count = body.surface_count = 0;
    for (uint32_t pass = 0; pass < 2 * reduced->surface_count; pass++) {
        const kkh_surface *from = &reduced->surfaces[pass / 2];
        const uint32_t first = body.index_count;
        for (const uint32_t *corners = reduced->indices + from->first_index;
             corners < reduced->indices + from->first_index + from->index_count; corners += 3) {
            const bool is_skin = reduced->source_vertex[corners[0]] != KKH_NONE;
            float colour[4];
            colour_in_triangle(reduced, from->material, corners, colour);
            if (is_skin != (pass % 2 == 0) ||
                (from->material->alpha_mode != KKH_ALPHA_OPAQUE && colour[3] < 1.0f))
                continue;
            for (size_t at = 0; at < 3; at++)
                indices[body.index_count++] =
                    is_skin ? bare_of[reduced->source_vertex[corners[at]]] : (uint32_t)base + corners[at];
        }
        materials[pass] = *from->material;
        materials[pass].alpha_mode = KKH_ALPHA_OPAQUE;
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
    free(bare_of);
    return found;
}

static void nobody_is_bare_under_any_budget(void **state)
{
    (void)state;
    static const char *const garments[] = {NULL, "crop top", "mini skirt", "sundress", "t-shirt"};
    const kkh_budget decimated = {sizeof decimated, 1000, 1, 32, 20000, 0};
    uint32_t failures = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        const kkh_budget *budget = seed % 4 < 3 ? kkh_budget_named((kkh_budget_name)(seed % 4)) : &decimated;
        kkh_look look = wild_look(test_pack(), seed, 0.2f);
        if (seed % 7 != 0)
            assert_int_equal(kkh_look_set(&look, "macrodetails/Age", 0.018f * (float)seed), KKH_OK);
        kkh_human *bare = must_bake(&look, (kkh_bake_options){.flags = BARE});
        if (garments[seed % 5])
            assert_int_equal(
                kkh_look_wear(&look, garments[seed % 5], kkh_look_get_colour(&look, KKH_COLOUR_SKIN), NULL),
                KKH_OK);
        kkh_human *human = must_bake(&look, (kkh_bake_options){.budgets = {budget}});
        const findings found = inspect_reduced(kkh_human_body(human), &bare->bare->body, &look);
        if (found.points == 0 || found.holes + found.bare + found.skin_coloured > 0) {
            print_message("seed %u: of %u points, %u holes, %u bare, %u skin-coloured\n", seed, found.points,
                          found.holes, found.bare, found.skin_coloured);
            failures++;
        }
        kkh_human_destroy(human);
        kkh_human_destroy(bare);
    }
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nobody_is_bare_under_any_budget)};
    return RUN_TESTS(tests);
}

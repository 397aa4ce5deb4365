#include "workshop.h"

#include "fitted/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void workshop_fit(workshop *shop, kkh_fit_options options)
{
    kkh_error error;
    options.size = sizeof options;
    kkh_buffer *made = kkh_fit(test_pack(), &options, &error);
    if (!made)
        fail_msg("%s: %s", options.name, error.message);
    assert_true(shop->count < WORKSHOP_FILES);
    (void)snprintf(shop->paths[shop->count], sizeof shop->paths[0], "%u.kkhasset", (unsigned)shop->count);
    shop->buffers[shop->count++] = made;
    kkh_memory_file files[WORKSHOP_FILES];
    for (size_t at = 0; at < shop->count; at++)
        files[at] = (kkh_memory_file){shop->paths[at], kkh_buffer_data(shop->buffers[at]),
                                      kkh_buffer_size(shop->buffers[at])};
    kkh_assets_destroy(shop->assets);
    shop->assets = kkh_assets_open_memory(files, shop->count, NULL, &error);
    assert_int_equal(kkh_assets_count(shop->assets, KKH_ASSET_FITTED), shop->count);
}

void workshop_close(workshop *shop)
{
    kkh_assets_destroy(shop->assets);
    for (size_t at = 0; at < shop->count; at++)
        kkh_buffer_destroy(shop->buffers[at]);
    *shop = (workshop){0};
}

void tube_make(tube *made, float low, float high)
{
    uint32_t *index = made->indices;
    for (uint32_t vertex = 0; vertex < TUBE_SIDES * TUBE_RINGS; vertex++) {
        const uint32_t ring = vertex / TUBE_SIDES, side = vertex % TUBE_SIDES;
        const float u = (float)side / TUBE_SIDES, v = (float)ring / (TUBE_RINGS - 1);
        kkh_v3_put(made->positions, vertex,
                   kkh_v3(0.19f * kkh_sin(2.0f * KKH_PI * u), kkh_lerp(low, high, v),
                          0.025f + 0.145f * kkh_cos(2.0f * KKH_PI * u)));
        made->uvs[2 * (size_t)vertex] = u;
        made->uvs[2 * (size_t)vertex + 1] = v;
        const uint32_t next = ring * TUBE_SIDES + (side + 1) % TUBE_SIDES;
        const uint32_t quad[6] = {
            vertex, next, next + TUBE_SIDES, vertex, next + TUBE_SIDES, vertex + TUBE_SIDES};
        for (size_t at = 0; ring + 1 < TUBE_RINGS && at < 6; at++)
            *index++ = quad[at];
    }
    const uint32_t count = (uint32_t)KKH_COUNT_OF(made->indices), trim = 6 * TUBE_SIDES;
    made->materials[0] = (kkh_material){.colour = {0.1f, 0.2f, 0.6f, 1.0f}, .roughness = 0.8f};
    made->materials[1] = (kkh_material){.colour = {0.7f, 0.6f, 0.1f, 1.0f}, .roughness = 0.4f};
    made->surfaces[0] = (kkh_surface){"cloth", 0, count - trim, &made->materials[0]};
    made->surfaces[1] = (kkh_surface){"trim", count - trim, trim, &made->materials[1]};
    made->mesh = (kkh_mesh){.size = sizeof(kkh_mesh),
                            .vertex_count = TUBE_SIDES * TUBE_RINGS,
                            .positions = made->positions,
                            .uvs = made->uvs,
                            .index_count = count,
                            .indices = made->indices,
                            .surface_count = 2,
                            .surfaces = made->surfaces};
}

kkh_look build_look(size_t build)
{
    static const kkh_macro macros[] = {KKH_MACRO_GENDER, KKH_MACRO_HEIGHT, KKH_MACRO_WEIGHT, KKH_MACRO_MUSCLE,
                                       KKH_MACRO_AGE};
    static const float values[BUILDS][5] = {{0.0f, 0.1f, 0.5f, 0.5f, 0.5f}, {1.0f, 0.9f, 0.5f, 1.0f, 0.5f},
                                            {1.0f, 0.5f, 0.0f, 0.0f, 0.5f}, {0.0f, 0.5f, 1.0f, 0.0f, 0.5f},
                                            {1.0f, 0.4f, 1.0f, 0.3f, 0.7f}, {0.0f, 0.4f, 0.6f, 0.3f, 1.0f}};
    kkh_look *made = kkh_look_create(test_pack(), NULL);
    kkh_look look = *made;
    kkh_look_destroy(made);
    for (size_t at = 0; build < BUILDS && at < KKH_COUNT_OF(macros); at++)
        assert_int_equal(kkh_look_set_at(&look, kkh_look_macro_slider(&look, macros[at]), values[build][at]),
                         KKH_OK);
    return look;
}

uint32_t *triangles_of(const kkh_body *body, const char *name, uint32_t *index_count)
{
    uint32_t *indices = malloc(body->index_count * sizeof *indices);
    *index_count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        if (!kkh_surface_is_of(surface, name))
            continue;
        memcpy(indices + *index_count, body->indices + surface->first_index,
               surface->index_count * sizeof *indices);
        *index_count += surface->index_count;
    }
    return indices;
}

kkh_box box_of_worn(const kkh_body *body, const char *name)
{
    uint32_t count = 0;
    uint32_t *indices = triangles_of(body, name, &count);
    const kkh_box box = kkh_box_of(body->positions, indices, count);
    free(indices);
    return box;
}

bool wears(const kkh_body *body, const char *name)
{
    return !kkh_box_is_empty(box_of_worn(body, name));
}

float limb_weight(const kkh_body *body, const kkh_roles *roles, size_t vertex, bool leg)
{
    const size_t joint_count = leg ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS - 1;
    float sum = 0.0f;
    for (size_t at = 4 * vertex; at < 4 * vertex + 4; at++)
        for (size_t side = 0; side < 2; side++)
            if (roles->carrier[body->joints[at]] - kkh_limb_role(leg, side) < joint_count)
                sum += side ? -body->weights[at] : body->weights[at];
    return sum;
}

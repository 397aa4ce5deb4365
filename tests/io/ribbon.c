#include "ribbon.h"

#include "body/rig.h"
#include "support/support.h"

#include <stdio.h>

static void make_rig(ribbon *made, uint32_t count)
{
    const char **names = KKH_NEW(&made->arena, const char *, count);
    uint32_t *parents = KKH_NEW(&made->arena, uint32_t, count);
    kkh_transform *rest = KKH_NEW(&made->arena, kkh_transform, count);
    float *inverse_bind = KKH_NEW(&made->arena, float, 16 * count);
    assert_false(made->arena.failed);
    kkh_frame parent = {0};
    for (uint32_t joint = 0; joint < count; joint++) {
        char name[32];
        (void)snprintf(name, sizeof name, "joint %u", (unsigned)joint);
        names[joint] = kkh_arena_string(&made->arena, name);
        parents[joint] = joint < 2 ? KKH_NONE : joint - 1; /* two roots */
        const kkh_frame frame = {kkh_v3(0.0f, (float)joint / (float)count, 0.0f),
                                 kkh_quat_from_axis_angle(kkh_v3(0.0f, 1.0f, 0.0f), (float)joint)};
        kkh_frame_to_joint(&frame, joint < 2 ? NULL : &parent, &rest[joint], inverse_bind + 16 * joint);
        parent = frame;
    }
    made->rig = (kkh_rig){count, names, parents, rest, inverse_bind, NULL};
}

static void make_vertices(ribbon *made, uint32_t count)
{
    made->positions = KKH_NEW(&made->arena, float, 3 * count);
    made->joints = KKH_NEW(&made->arena, uint16_t, 4 * count);
    float *normals = KKH_NEW(&made->arena, float, 3 * count);
    float *uvs = KKH_NEW(&made->arena, float, 2 * count);
    float *weights = KKH_NEW(&made->arena, float, 4 * count);
    uint8_t *colours = KKH_NEW(&made->arena, uint8_t, 4 * count);
    assert_false(made->arena.failed);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const uint32_t row = (vertex + 1) / 2;
        const float up = 2.0f * (float)row / (float)count;
        const float across = vertex % 2 ? 0.0f : 1.0f;
        kkh_v3_put(made->positions, vertex, kkh_v3(across - 0.5f, up, 0.0f));
        kkh_v3_put(normals, vertex, kkh_v3_unit(kkh_v3(0.0f, 0.3f * kkh_sin((float)vertex), 1.0f)));
        uvs[2 * vertex] = across;
        uvs[2 * vertex + 1] = 1.0f - up;
        uint16_t joints[4];
        float shares[4];
        for (uint32_t slot = 0; slot < 4; slot++) {
            joints[slot] = (uint16_t)((7 * vertex + slot) % made->rig.joint_count);
            shares[slot] = slot <= vertex % 4 ? 1.1f + kkh_sin((float)(vertex * (slot + 1))) : 0.0f;
            colours[4 * vertex + slot] = (uint8_t)(slot == 3 ? 255 : 37 * vertex + 80 * slot);
        }
        kkh_keep_four_weights(joints, shares, 4, made->joints + 4 * vertex, weights + 4 * vertex);
    }
    made->body = (kkh_body){.vertex_count = count,
                            .positions = made->positions,
                            .normals = normals,
                            .uvs = uvs,
                            .colours = colours,
                            .joints = made->joints,
                            .weights = weights,
                            .rig = &made->rig};
}

static void make_surfaces(ribbon *made, uint32_t quad_count)
{
    static const uint8_t pixels[] = {128, 128, 255, 255, 255, 0, 0, 255, 0, 255, 0, 9, 0, 0, 255, 0};
    static const uint32_t corners[6] = {1, 2, 4, 1, 4, 3};
    made->indices = KKH_NEW(&made->arena, uint32_t, 6 * quad_count);
    assert_non_null(made->indices);
    for (uint32_t at = 0; at < 6 * quad_count; at++)
        made->indices[at] = at / 6 * 2 + corners[at % 6];
    const kkh_image *image = &made->image;
    made->image = (kkh_image){"four pixels", NULL, 2, 2, pixels, .size = sizeof pixels};
    made->materials[0] = (kkh_material){.colour = {0.5f, 0.3f, 0.2f, 1.0f}, .roughness = 0.5f};
    made->materials[1] = (kkh_material){{1, 1, 1, 1}, 1.0f,  1.0f,  {2.0f, 0, 0}, KKH_ALPHA_MASK, 0.4f, true,
                                        image,        image, image, image,        image,          2.0f};
    const uint32_t split = 6 * (quad_count - 2);
    made->surfaces[0] = (kkh_surface){"skin", 0, split, &made->materials[0]};
    made->surfaces[1] = (kkh_surface){"empty", split, 0, &made->materials[0]};
    made->surfaces[2] = (kkh_surface){RIBBON_ODD_NAME, split, 12, &made->materials[1]};
    made->body.indices = made->indices;
    made->body.index_count = 6 * quad_count;
    made->body.surfaces = made->surfaces;
    made->body.surface_count = 3;
}

void ribbon_make(ribbon *made, uint32_t quad_count, uint32_t joint_count)
{
    static const uint32_t moved[] = {0, 2, 3};
    static const float offsets[] = {9.0f, 9.0f, 9.0f, 0.0f, 0.0f, 0.25f, 0.125f, 0.0f, 0.5f};
    *made = (ribbon){.arena = kkh_arena_make(NULL)};
    make_rig(made, joint_count);
    make_vertices(made, 2 * quad_count + 3);
    make_surfaces(made, quad_count);
    made->morphs[0] = (kkh_morph){"bulge", 3, moved, offsets, offsets};
    made->morphs[1] = (kkh_morph){"still", 0, moved, offsets, offsets};
    made->body.morphs = made->morphs;
    made->body.morph_count = 2;
}

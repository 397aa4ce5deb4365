#include "hair/grow/cap.h"

#include <string.h>

static void fit_cap(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    kkh_cap *cap = (kkh_cap *)part;
    const size_t words = kkh_words_for(kkh_blocks_for(wearer->body->vertex_count));
    cap->moved = !cap->fitted || !wearer->moved_vertices ||
                 kkh_bits_intersect(wearer->moved_vertices, cap->head->blocks, words);
    if (!cap->moved)
        return;
    if (cap->fitted) {
        kkh_head_points(cap->head, wearer->body, cap->refitted);
        cap->now = cap->refitted;
    } else {
        memset(shape->positions, 0, part->vertex_count * sizeof(kkh_vec3));
        kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
    }
    cap->fitted = true;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        const kkh_chart_cell cell = kkh_chart_cell_of(kkh_cap_point(part, i), KKH_HEAD_SIDE);
        const kkh_vec3 normal = kkh_v3_unit(kkh_chart_blend(cap->scalp->normals, KKH_HEAD_SIDE, cell));
        const float height = cap->heights[i] * cap->scalp->radius;
        const kkh_vec3 skin = kkh_chart_blend(cap->now, KKH_HEAD_SIDE, cell);
        if (kkh_replace_point(shape->positions, i, kkh_v3_add_scaled(skin, normal, height)))
            kkh_bit_set(shape->moved, i / KKH_BLOCK);
        kkh_v3_put(shape->normals, i, normal);
    }
}

kkh_cap *kkh_cap_create(kkh_arena *arena, const kkh_cap_mesh *mesh, const kkh_head *head,
                        const kkh_scalp *scalp)
{
    kkh_cap *cap = KKH_NEW(arena, kkh_cap, 1);
    kkh_vec3 *refitted = KKH_NEW_RAW(arena, kkh_vec3, KKH_HEAD_NODES);
    if (!cap || !refitted)
        return NULL;
    *cap = (kkh_cap){.part = mesh->part,
                     .heights = mesh->heights,
                     .head = head,
                     .scalp = scalp,
                     .refitted = refitted,
                     .now = scalp->points};
    cap->part.fit = fit_cap;
    return cap;
}

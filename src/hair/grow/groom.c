#include "hair/grow/groom.h"

bool kkh_groom_reserve_guides(kkh_grower *grower, uint32_t guide_count, uint32_t points_per_guide)
{
    KKH_ASSERT(points_per_guide >= 2 && points_per_guide <= KKH_MAX_GUIDE_POINTS);
    grower->groom->points_per_guide = points_per_guide;
    grower->groom->points =
        KKH_NEW_RAW(grower->arena, kkh_guide_point, ((size_t)guide_count + KKH_BLOCK) * points_per_guide);
    return grower->groom->points != NULL;
}

bool kkh_groom_reserve_mesh(kkh_grower *grower, uint32_t vertex_count, uint32_t triangle_count)
{
    kkh_groom *groom = grower->groom;
    groom->bindings = KKH_NEW_RAW(grower->arena, kkh_hair_binding, vertex_count);
    /* One more, for the float that may be read after the last normal. */
    return groom->bindings &&
           kkh_builder_reserve(grower->arena, &groom->mesh, vertex_count + 1, triangle_count);
}

void kkh_groom_repeat(kkh_groom *groom, const uint32_t *restrict indices, uint32_t index_count,
                      uint32_t vertices, uint32_t copies)
{
    kkh_mesh_builder *mesh = &groom->mesh;
    KKH_ASSERT(mesh->vertex_count + copies * vertices <= mesh->vertex_room &&
               mesh->index_count + copies * index_count <= mesh->index_room);
    uint32_t *restrict to = mesh->indices + mesh->index_count;
    for (uint32_t copy = 0, first = mesh->vertex_count; copy < copies;
         copy++, first += vertices, to += index_count)
        for (size_t at = 0; at < index_count; at++)
            to[at] = first + indices[at];
    mesh->vertex_count += copies * vertices;
    mesh->index_count += copies * index_count;
}

kkh_guide_frame kkh_groom_frame(const kkh_groom *groom, kkh_hair_binding binding, uint32_t guide)
{
    const kkh_guide_point *from = groom->points + binding.point;
    const kkh_guide_point *to = from + 1;
    const uint32_t index = binding.point - guide * groom->points_per_guide;
    const kkh_vec3 chord = kkh_v3_sub(to->position, from->position);
    const kkh_vec3 leaving =
        index > 0 ? kkh_v3_scale(kkh_v3_sub(to->position, from[-1].position), 0.5f) : chord;
    const kkh_vec3 arriving = index + 2 < groom->points_per_guide
                                  ? kkh_v3_scale(kkh_v3_sub(to[1].position, from->position), 0.5f)
                                  : chord;
    /* Catmull-Rom, as the chord plus a bow. */
    const float t = binding.t;
    const kkh_vec3 bow = kkh_v3_lerp(kkh_v3_sub(leaving, chord), kkh_v3_sub(chord, arriving), t);
    kkh_guide_frame frame;
    frame.position = kkh_v3_add_scaled(kkh_v3_add_scaled(from->position, chord, t), bow, t * (1.0f - t));
    frame.tangent = kkh_v3_unit(kkh_v3_lerp(leaving, arriving, t));
    frame.normal = kkh_v3_lerp(from->normal, to->normal, t);
    const kkh_vec3 side = kkh_v3_cross(frame.normal, frame.tangent);
    const float square = kkh_v3_dot(side, side);
    frame.side =
        square > 1e-8f ? kkh_v3_scale(side, 1.0f / sqrtf(square)) : kkh_v3_perpendicular(frame.tangent);
    return frame;
}

float kkh_groom_guide_length(const kkh_groom *groom, uint32_t guide)
{
    const kkh_guide_point *points = kkh_groom_guide(groom, guide);
    float length = 0.0f;
    for (uint32_t i = 1; i < groom->points_per_guide; i++)
        length += kkh_v3_distance(points[i].position, points[i - 1].position);
    return length;
}

uint32_t kkh_groom_nearest_tip(const kkh_groom *groom, kkh_vec3 position)
{
    uint32_t nearest = 0;
    float best = INFINITY;
    for (uint32_t guide = 0; guide < groom->guide_count; guide++) {
        const kkh_vec3 gap =
            kkh_v3_sub(kkh_groom_guide(groom, guide)[groom->points_per_guide - 1].position, position);
        const float square = kkh_v3_dot(gap, gap);
        if (square < best) {
            best = square;
            nearest = guide;
        }
    }
    return nearest;
}

#include "specimen.h"

#include "base/random.h"
#include "geometry/simplify.h"

#include <string.h>

void specimen_resize(specimen *subject, uint32_t vertex_count, uint32_t index_count)
{
    if (!subject->positions)
        subject->arena = kkh_arena_make(NULL);
    subject->positions = kkh_arena_grow(&subject->arena, subject->positions, vertex_count, 3 * sizeof(float));
    subject->indices = kkh_arena_grow(&subject->arena, subject->indices, index_count, sizeof(uint32_t));
    assert_false(subject->arena.failed);
    subject->mesh = (kkh_mesh){.size = sizeof(kkh_mesh),
                               .vertex_count = vertex_count,
                               .positions = subject->positions,
                               .index_count = index_count,
                               .indices = subject->indices};
}

void specimen_add_capsule(specimen *subject, kkh_vec3 from, kkh_vec3 to, float radius)
{
    enum {
        ROUND = 12,
        CAP = 4, /* rings, from the pole to the rim */
        RINGS = 2 * CAP + 5
    };
    const uint32_t first = subject->mesh.vertex_count;
    size_t next = subject->mesh.index_count;
    specimen_resize(subject, first + ROUND * RINGS, subject->mesh.index_count + 6 * ROUND * (RINGS - 1));
    const kkh_vec3 axis = kkh_v3_unit(kkh_v3_sub(to, from));
    const kkh_vec3 across = kkh_v3_perpendicular(axis);
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        const float along = kkh_clamp((float)ring - (CAP - 1), 0.0f, RINGS - 2 * CAP + 1);
        const float latitude = 0.5f * KKH_PI * ((float)ring - along) / (CAP - 1);
        const kkh_vec3 centre = kkh_v3_add_scaled(kkh_v3_lerp(from, to, along / (RINGS - 2 * CAP + 1)), axis,
                                                  -radius * kkh_cos(latitude));
        for (uint32_t step = 0; step < ROUND; step++) {
            const kkh_vec3 out =
                kkh_quat_rotate(kkh_quat_from_axis_angle(axis, 2.0f * KKH_PI * (float)step / ROUND), across);
            const uint32_t here = first + ring * ROUND + step;
            const uint32_t beside = first + ring * ROUND + (step + 1) % ROUND;
            const uint32_t quad[6] = {here, beside, beside + ROUND, here, beside + ROUND, here + ROUND};
            kkh_v3_put(subject->positions, here, kkh_v3_add_scaled(centre, out, radius * kkh_sin(latitude)));
            for (int corner = 0; corner < 6 && ring + 1 < RINGS; corner++)
                subject->indices[next++] = quad[corner];
        }
    }
}

void specimen_move(specimen *subject, kkh_quat turn, float scale, kkh_vec3 shift)
{
    for (size_t vertex = 0; vertex < subject->mesh.vertex_count; vertex++)
        kkh_v3_put(
            subject->positions, vertex,
            kkh_v3_add_scaled(shift, kkh_quat_rotate(turn, kkh_v3_at(subject->positions, vertex)), scale));
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        subject->truth[marker] =
            kkh_v3_add_scaled(shift, kkh_quat_rotate(turn, subject->truth[marker]), scale);
    subject->height *= scale;
}

void specimen_decimate(specimen *subject, uint32_t triangle_count)
{
    const kkh_simplify_mesh mesh = {.vertex_count = subject->mesh.vertex_count,
                                    .positions = subject->positions,
                                    .index_count = subject->mesh.index_count,
                                    .indices = subject->indices};
    kkh_index_list fewer;
    kkh_error error;
    assert_ok(kkh_simplify(&subject->arena, &mesh, triangle_count, &fewer, &error), error);
    memcpy(subject->indices, fewer.indices, fewer.count * sizeof *fewer.indices);
    subject->mesh.index_count = fewer.count;
}

void specimen_subdivide(specimen *subject)
{
    const uint32_t first = subject->mesh.vertex_count;
    const uint32_t count = subject->mesh.index_count;
    specimen_resize(subject, first + count, 4 * count);
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t triangle = at - at % 3;
        const kkh_vec3 sum =
            kkh_v3_add(kkh_v3_at(subject->positions, subject->indices[at]),
                       kkh_v3_at(subject->positions, subject->indices[triangle + (at + 1) % 3]));
        const uint32_t corner[3] = {subject->indices[at], first + at, first + triangle + (at + 2) % 3};
        kkh_v3_put(subject->positions, first + at, kkh_v3_scale(sum, 0.5f));
        memcpy(&subject->indices[count + 3 * (size_t)at], corner, sizeof corner);
    }
    for (uint32_t at = 0; at < count; at++)
        subject->indices[at] = first + at;
}

void specimen_puncture(specimen *subject, uint32_t count, float radius)
{
    kkh_random random = {count};
    for (uint32_t hole = 0; hole < count; hole++) {
        const uint32_t vertex = subject->indices[kkh_random_below(&random, subject->mesh.index_count)];
        const kkh_vec3 centre = kkh_v3_at(subject->positions, vertex);
        uint32_t kept = 0;
        for (uint32_t at = 0; at < subject->mesh.index_count; at += 3)
            if (kkh_v3_distance(kkh_v3_at(subject->positions, subject->indices[at]), centre) >
                radius * subject->height) {
                memmove(&subject->indices[kept], &subject->indices[at], 3 * sizeof *subject->indices);
                kept += 3;
            }
        subject->mesh.index_count = kept;
    }
}

void specimen_turn_inside_out(specimen *subject)
{
    for (uint32_t at = 0; at < subject->mesh.index_count; at += 3) {
        const uint32_t first = subject->indices[at];
        subject->indices[at] = subject->indices[at + 1];
        subject->indices[at + 1] = first;
    }
}

void specimen_shatter(specimen *subject, float gap)
{
    const uint32_t first = subject->mesh.vertex_count;
    specimen_resize(subject, first + subject->mesh.index_count, subject->mesh.index_count);
    for (uint32_t triangle = 0; triangle < subject->mesh.index_count; triangle += 3) {
        kkh_vec3 centre = {0};
        for (uint32_t at = triangle; at < triangle + 3; at++)
            centre =
                kkh_v3_add_scaled(centre, kkh_v3_at(subject->positions, subject->indices[at]), 1.0f / 3.0f);
        for (uint32_t at = triangle; at < triangle + 3; at++) {
            kkh_v3_put(subject->positions, first + at,
                       kkh_v3_lerp(kkh_v3_at(subject->positions, subject->indices[at]), centre, gap));
            subject->indices[at] = first + at;
        }
    }
}

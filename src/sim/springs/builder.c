#include "sim/springs/builder.h"

#include "base/embedded.h"
#include "base/json.h"
#include "body/pose_frames.h"
#include "geometry/box.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[KKH_SPRING_KINDS] = {"hair", "skirt", "cape"};

kkh_vec3 kkh_spring_joint_place(const kkh_spring_builder *builder, uint32_t joint)
{
    return kkh_bind_origin(builder->inverse_bind, joint);
}

/* It keeps its parent's axes and scale, whatever those are. */
static uint32_t add_joint(kkh_spring_builder *builder, const char *name, uint32_t parent, kkh_vec3 place)
{
    const size_t joint = builder->sprung->rig.joint_count++;
    float *inverse_bind = builder->inverse_bind + 16 * joint;
    memcpy(inverse_bind, builder->inverse_bind + 16 * (size_t)parent, 16 * sizeof(float));
    const kkh_affine to_parent = kkh_affine_from_matrix(inverse_bind);
    const kkh_vec3 local = kkh_affine_point(&to_parent, place);
    kkh_v3_put(inverse_bind + 12, 0, kkh_v3_sub(to_parent.origin, local));
    builder->names[joint] = name;
    builder->parents[joint] = parent;
    builder->rest[joint] = (kkh_transform){{local.x, local.y, local.z}, {0, 0, 0, 1}, {1, 1, 1}};
    return (uint32_t)joint;
}

uint32_t kkh_springs_add_chain(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t parent,
                               const kkh_vec3 *points, uint32_t count, float scale)
{
    const uint32_t index = builder->sprung->springs.chain_count++;
    KKH_ASSERT(index < KKH_MOST_CHAINS && count >= 2 && count <= KKH_CHAIN_JOINTS);
    const kkh_spring_tuning *tuning = &builder->tunings[kind];
    unsigned number = 0;
    for (uint32_t earlier = 0; earlier < index; earlier++)
        number += builder->chains[earlier].kind == kind;
    builder->chains[index] =
        (kkh_spring_chain){kind, builder->sprung->rig.joint_count, count, 0, builder->settings[index]};
    for (uint32_t at = 0; at < count; at++) {
        char *name = builder->own_names[index][at];
        (void)snprintf(name, KKH_CHAIN_NAME_SIZE, "%s_%02u_%u", kind_names[kind], number % 100, (unsigned)at);
        parent = add_joint(builder, name, parent, points[at]);
        builder->points[index][at] = points[at];
        /* Only a bone that hangs straight down feels all of gravity, since the rest would sag out of shape.
         */
        const kkh_vec3 *bone = points + (at + 1 < count ? at : at - 1);
        const float hang = kkh_smoothstep(0.9f, 1.0f, kkh_v3_unit(kkh_v3_sub(bone[0], bone[1])).y);
        builder->settings[index][at] = (kkh_spring_joint){
            kkh_lerp(tuning->root_stiffness, tuning->tip_stiffness, (float)at / (float)(count - 1)),
            hang * tuning->gravity, tuning->drag, scale * tuning->radius};
    }
    return builder->chains[index].first_joint;
}

void kkh_springs_add_collider(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t role, kkh_vec3 from,
                              kkh_vec3 to, float radius)
{
    kkh_springs *springs = &builder->sprung->springs;
    bool is_needed = false;
    for (size_t chain = 0; chain < springs->chain_count; chain++) {
        for (size_t at = 1; builder->chains[chain].kind == kind && at < builder->chains[chain].joint_count;
             at++) {
            const kkh_vec3 point = builder->points[chain][at];
            const kkh_vec3 nearest = kkh_v3_lerp(from, to, kkh_nearest_on_segment(from, to, point));
            radius = kkh_min(radius, kkh_v3_distance(point, nearest) - builder->settings[chain][at].radius);
            is_needed = true;
        }
    }
    if (!is_needed || !(radius > 0.0f) || builder->roles.joint[role] == KKH_NONE)
        return;
    KKH_ASSERT(springs->collider_count < KKH_MOST_COLLIDERS);
    for (size_t chain = 0; chain < springs->chain_count; chain++)
        builder->chains[chain].colliders |= (uint32_t)(builder->chains[chain].kind == kind)
                                            << springs->collider_count;
    builder->colliders[springs->collider_count++] =
        (kkh_capsule){{from.x, from.y, from.z}, {to.x, to.y, to.z}, radius, builder->roles.joint[role]};
}

void kkh_springs_add_trunk(kkh_spring_builder *builder, kkh_spring_kind kind, uint32_t role, float height,
                           kkh_range ignored)
{
    const kkh_body *body = builder->body;
    const float left = kkh_spring_joint_place(builder, builder->roles.joint[KKH_UAL_UPPERARM_L]).x;
    const float right = kkh_spring_joint_place(builder, builder->roles.joint[KKH_UAL_UPPERARM_R]).x;
    const float middle = 0.5f * (left + right);
    const float half_width = left - middle;
    kkh_box box = KKH_BOX_EMPTY;
    for (size_t at = 0; at < body->index_count; at++) {
        const kkh_vec3 point = kkh_v3_at(body->positions, body->indices[at]);
        if (body->indices[at] - ignored.first >= ignored.count &&
            fabsf(point.y - height) < 0.2f * half_width && fabsf(point.x - middle) < half_width)
            kkh_box_add(&box, point);
    }
    if (kkh_box_is_empty(box))
        return;
    const float radius = 0.5f * kkh_box_size(box).z;
    const float reach = kkh_max(half_width - 0.7f * radius, 0.0f);
    const float depth = kkh_box_centre(box).z;
    kkh_springs_add_collider(builder, kind, role, kkh_v3(middle - reach, height, depth),
                             kkh_v3(middle + reach, height, depth), radius);
}

void kkh_springs_skin_vertex(const kkh_spring_builder *builder, size_t vertex,
                             const kkh_chain_share shares[2])
{
    uint16_t joints[8];
    float weights[8];
    const float kept = 1.0f - shares[0].weight - shares[1].weight;
    if (kept == 1.0f)
        return;
    for (size_t slot = 0; slot < 2; slot++) {
        const kkh_chain_share *share = &shares[slot];
        const float between = kkh_clamp(share->place - 0.5f, 0.0f, (float)share->joint_count - 2.0f);
        const uint32_t upper = (uint32_t)between;
        joints[4 + 2 * slot] = (uint16_t)(share->first_joint + upper);
        joints[5 + 2 * slot] = (uint16_t)(share->first_joint + upper + 1);
        weights[5 + 2 * slot] = share->weight * (between - (float)upper);
        weights[4 + 2 * slot] = share->weight - weights[5 + 2 * slot];
    }
    const kkh_sprung *sprung = builder->sprung;
    for (size_t slot = 0; slot < 4; slot++) {
        joints[slot] = sprung->joints[4 * vertex + slot];
        weights[slot] = kept > 1e-4f ? sprung->weights[4 * vertex + slot] * kept : 0.0f;
    }
    kkh_keep_four_weights(joints, weights, 8, sprung->joints + 4 * vertex, sprung->weights + 4 * vertex);
}

static kkh_status read_tunings(const kkh_allocator *allocator, kkh_spring_builder *builder, kkh_error *error)
{
    const kkh_embedded_file *file = kkh_embedded_find("sim/springs.json");
    cJSON *root = NULL;
    KKH_TRY(kkh_json_parse(file->data, file->size, file->size, allocator, &root, error));
    for (size_t kind = 0; kind < KKH_SPRING_KINDS; kind++) {
        const cJSON *own = kkh_json_get(root, kind_names[kind]);
        builder->tunings[kind] = (kkh_spring_tuning){
            kkh_json_get_float(own, "root_stiffness", 1.0f), kkh_json_get_float(own, "tip_stiffness", 1.0f),
            kkh_json_get_float(own, "gravity", 0.0f), kkh_json_get_float(own, "drag", 0.5f),
            kkh_json_get_float(own, "radius", 0.0f)};
    }
    cJSON_Delete(root);
    return KKH_OK;
}

static bool start(kkh_arena *arena, const kkh_rig *rig, kkh_spring_builder *builder)
{
    const kkh_body *body = builder->body;
    const size_t count = rig->joint_count;
    const size_t room = count + (size_t)KKH_MOST_CHAINS * KKH_CHAIN_JOINTS;
    builder->names = KKH_NEW(arena, const char *, room);
    builder->parents = KKH_NEW(arena, uint32_t, room);
    builder->rest = KKH_NEW(arena, kkh_transform, room);
    builder->inverse_bind = KKH_NEW(arena, float, 16 * room);
    builder->own_names = kkh_arena_zeroed(arena, KKH_MOST_CHAINS, sizeof *builder->own_names);
    builder->chains = KKH_NEW(arena, kkh_spring_chain, KKH_MOST_CHAINS);
    builder->settings = kkh_arena_zeroed(arena, KKH_MOST_CHAINS, sizeof *builder->settings);
    builder->colliders = KKH_NEW(arena, kkh_capsule, KKH_MOST_COLLIDERS);
    uint32_t *role_joints = KKH_NEW(arena, uint32_t, KKH_ROLE_COUNT);
    uint16_t *joints = kkh_arena_copy(arena, body->joints, body->vertex_count, 4 * sizeof *body->joints);
    float *weights = kkh_arena_copy(arena, body->weights, body->vertex_count, 4 * sizeof *body->weights);
    if (arena->failed)
        return false;
    memcpy((void *)builder->names, (const void *)rig->names, count * sizeof *rig->names);
    memcpy(builder->parents, rig->parents, count * sizeof *rig->parents);
    memcpy(builder->rest, rig->rest, count * sizeof *rig->rest);
    memcpy(builder->inverse_bind, rig->inverse_bind, 16 * sizeof(float) * count);
    /* The roles are settled first, since a search might take a chain for a limb. */
    kkh_roles_find(rig, &builder->roles);
    memcpy(role_joints, builder->roles.joint, sizeof builder->roles.joint);
    memcpy(role_joints + KKH_UAL_COUNT, builder->roles.eyes, sizeof builder->roles.eyes);
    *builder->sprung = (kkh_sprung){{rig->joint_count, builder->names, builder->parents, builder->rest,
                                     builder->inverse_bind, role_joints},
                                    joints,
                                    weights,
                                    {.chains = builder->chains, .colliders = builder->colliders}};
    return true;
}

kkh_status kkh_sprung_make(kkh_arena *arena, const kkh_body *body, const kkh_rig *rig, const kkh_hair *hair,
                           const kkh_figure *figure, kkh_sprung *sprung, kkh_error *error)
{
    if (rig->joint_count > KKH_MAX_JOINTS - KKH_MOST_CHAINS * KKH_CHAIN_JOINTS)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a rig of over %d joints has no room for spring bones",
                        KKH_MAX_JOINTS - KKH_MOST_CHAINS * KKH_CHAIN_JOINTS);
    kkh_spring_builder builder = {.body = body, .sprung = sprung};
    KKH_TRY(read_tunings(&arena->allocator, &builder, error));
    if (!start(arena, rig, &builder))
        return kkh_fail_memory(error);
    if (hair &&
        ((uint64_t)kkh_hair_vertices(hair).first + kkh_hair_vertices(hair).count > body->vertex_count ||
         kkh_hair_guides(hair)->head_joint != builder.roles.joint[KKH_UAL_HEAD]))
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the hair is another body's");
    if (hair && !kkh_springs_add_hair(arena, &builder, hair))
        return kkh_fail_memory(error);
    if (figure && figure->cage_count > 0)
        kkh_springs_add_cloth(&builder, figure);
    return KKH_OK;
}

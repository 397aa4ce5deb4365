/* Copies a body's hair, and prepares what it collides with. */
#include "body/pose_frames.h"
#include "hair/style/pattern.h"
#include "sim/hair/motion.h"

#include <string.h>

/* On the usual head. */
#define HEAD_CELL 0.011f
#define TRUNK_CELL 0.017f
#define HAIRS_ON_A_HEAD 12000u

typedef struct setup {
    kkh_hair *hair;
    const kkh_hair_source *source;
    kkh_hair_joints joints;
    uint8_t *segments;
    float scale;
} setup;

/* From the wearer's space to the finished body's, for something with this weight on the chest. */
static kkh_affine placing(const setup *it, float chest)
{
    kkh_affine matrix = KKH_AFFINE_IDENTITY;
    if (it->source->to_rest) {
        const kkh_affine on_head = kkh_affine_from_matrix(it->source->to_rest[it->joints.head]);
        const kkh_affine on_chest = kkh_affine_from_matrix(it->source->to_rest[it->joints.chest]);
        matrix = kkh_affine_lerp(&on_head, &on_chest, chest);
    }
    matrix.origin.y += it->source->lift;
    return matrix;
}

static void describe(const setup *it, float *radii)
{
    const kkh_hair_part *part = it->source->part;
    const kkh_style *style = &part->style;
    kkh_guides *guides = &it->hair->guides;
    const bool roped = kkh_pattern_is_rope(style->pattern);
    const float patch = 1.9f * part->cap->scalp->radius / sqrtf((float)guides->guide_count);
    const bool one_rope_each = style->build == KKH_BUILD_ROPES || style->build == KKH_BUILD_ROWS;
    for (uint32_t i = 0; i < guides->guide_count; i++)
        radii[i] = one_rope_each ? style->radius * it->scale : patch;
    guides->radii = radii;
    guides->tip_spread = roped                        ? style->taper
                         : kkh_style_has_cards(style) ? 1.0f - 0.8f * style->clump
                                                      : 1.8f;
    guides->hairs_per_guide = 1 + HAIRS_ON_A_HEAD / guides->guide_count;
    guides->pattern = style->pattern;
    guides->turns_per_metre = style->turns / it->scale;
    guides->pattern_radius = style->radius * it->scale;
    guides->frizz = style->frizz * it->scale;
    memcpy(guides->root_colour, part->colours[0], sizeof guides->root_colour);
    memcpy(guides->tip_colour, part->colours[1], sizeof guides->tip_colour);
    guides->roughness = style->roughness;
    guides->head_joint = it->joints.head;
    const kkh_affine place = placing(it, 0.0f);
    kkh_v3_put(guides->scalp_centre, 0,
               kkh_affine_point(&place, kkh_v3_add(part->cap->scalp->centre, part->shifts[0])));
    guides->scalp_radius = part->cap->scalp->radius;
}

static bool copy_hair(const setup *it)
{
    kkh_hair *hair = it->hair;
    const kkh_hair_source *source = it->source;
    const kkh_groom *groom = &source->part->groom;
    const size_t count = (size_t)groom->guide_count * groom->points_per_guide;
    float *points = KKH_NEW_RAW(&hair->arena, float, 3 * count);
    float *normals = KKH_NEW_RAW(&hair->arena, float, 3 * count);
    float *radii = KKH_NEW_RAW(&hair->arena, float, groom->guide_count);
    hair->vertices = (kkh_range){source->first_drawn_vertex, groom->mesh.vertex_count};
    if (hair->arena.failed)
        return false;
    for (size_t i = 0; i < count; i++) {
        const kkh_guide_point *point = &groom->points[i];
        const kkh_affine place = placing(it, point->chest);
        kkh_v3_put(points, i, kkh_affine_point(&place, kkh_v3_add(point->position, source->part->shifts[i])));
        kkh_v3_put(normals, i, kkh_v3_unit(kkh_affine_direction(&place, point->normal)));
        hair->strands.hangs |= point->chest > 0.0f;
    }
    hair->guides = (kkh_guides){.guide_count = groom->guide_count,
                                .points_per_guide = groom->points_per_guide,
                                .points = points,
                                .normals = normals};
    describe(it, radii);
    return true;
}

/* A capsule a little thicker than the arm and its sleeve are on average. */
static void fit_arm(const setup *it, uint32_t side)
{
    kkh_hair *hair = it->hair;
    const kkh_body *body = it->source->body;
    const uint32_t ends[2] = {it->joints.shoulders[side], it->joints.elbows[side]};
    hair->arm_joints[side] = it->joints.head;
    hair->arms[side] = (kkh_collider){.radius = -1.0f};
    if (ends[0] == KKH_NONE || ends[1] == KKH_NONE)
        return;
    const kkh_vec3 places[2] = {kkh_bind_origin(body->rig->inverse_bind, ends[0]),
                                kkh_bind_origin(body->rig->inverse_bind, ends[1])};
    kkh_collider arm = {places[0], kkh_v3_sub(places[1], places[0]), 0.0f};
    float count = 0.0f;
    for (uint32_t i = 0; i < body->vertex_count; i++) {
        if (it->segments[i] == KKH_SEGMENT_LEFT_ARM + side) {
            arm.radius += kkh_v3_length(kkh_collider_offset(&arm, kkh_v3_at(body->positions, i)));
            count += 1.0f;
        }
    }
    arm.radius = 1.12f * arm.radius / kkh_max(count, 1.0f);
    hair->arms[side] = arm;
    hair->arm_joints[side] = ends[0];
}

static bool find_colliders(setup *it)
{
    kkh_hair *hair = it->hair;
    const kkh_body *body = it->source->body;
    it->segments = KKH_NEW_RAW(&hair->arena, uint8_t, body->vertex_count);
    if (!it->segments)
        return false;
    const uint32_t first = it->source->first_vertex - it->source->part->cap->part.vertex_count;
    for (uint32_t i = 0; i < body->vertex_count; i++) {
        const bool is_hair = i >= first && i < it->source->first_vertex + hair->vertices.count;
        it->segments[i] = (uint8_t)(is_hair ? KKH_SEGMENT_FAR : kkh_segment_of(&it->joints, body, i));
    }
    float lowest = INFINITY;
    for (size_t i = 0; i < (size_t)hair->guides.guide_count * hair->guides.points_per_guide; i++)
        lowest = kkh_min(lowest, kkh_v3_at(hair->guides.points, i).y);
    const kkh_field_source head = {body, it->segments, 1u << KKH_SEGMENT_HEAD, -INFINITY,
                                   HEAD_CELL * it->scale};
    const uint32_t trunk_segments =
        hair->strands.hangs ? 1u << KKH_SEGMENT_TRUNK | 1u << KKH_SEGMENT_NECK : 0;
    const kkh_field_source trunk = {body, it->segments, trunk_segments, lowest - 0.18f * it->scale,
                                    TRUNK_CELL * it->scale};
    fit_arm(it, 0);
    fit_arm(it, 1);
    const bool built = kkh_field_build(&hair->arena, &head, &hair->strands.head) &&
                       kkh_field_build(&hair->arena, &trunk, &hair->strands.trunk);
    kkh_arena_free(&hair->arena, it->segments);
    return built;
}

/* A point keeps the distance that it has in the style, up to the depth of a head of hair. That keeps the
 * layers apart, and makes the style itself free of collisions. */
static float clearance(const setup *it, float distance, const kkh_guide_point *point)
{
    const float kept = kkh_min(distance - 0.001f * it->scale, 0.016f * it->scale);
    return point->loose > 0.045f * it->scale ? kkh_max(kept, 0.004f * it->scale) : kept;
}

static void set_point(const setup *it, uint32_t lane_guide, uint32_t index)
{
    const kkh_hair *hair = it->hair;
    const kkh_hair_part *part = it->source->part;
    const uint32_t guide = lane_guide < hair->guides.guide_count ? lane_guide : hair->guides.guide_count - 1;
    const size_t at = (size_t)guide * hair->guides.points_per_guide + index;
    const kkh_guide_point *point = &part->groom.points[at];
    const kkh_vec3 rest = kkh_v3_at(hair->guides.points, at);
    kkh_point_block *block = kkh_hair_block(hair, lane_guide, index);
    const size_t lane = lane_guide % KKH_BLOCK;
    kkh_lane_set(block->position, lane, rest);
    kkh_lane_set(block->rest, lane, rest);
    kkh_lane_set(block->head_probe, lane, rest);
    kkh_lane_set(block->trunk_probe, lane, rest);
    block->length[lane] = index > 0 ? kkh_v3_distance(rest, kkh_v3_at(hair->guides.points, at - 1)) : 0.0f;
    /* Like a beam's, a hair's stiffness falls with the cube of its free length. */
    const float hold = part->style.hold;
    const float loose = point->loose / it->scale + 0.002f;
    block->stiffness[lane] = 5.0f + 1500.0f * hold * hold + (0.08f + 0.5f * hold) / (loose * loose * loose);
    block->support[lane] = kkh_min(block->stiffness[lane] / 200.0f, 1.0f);
    block->chest[lane] = hair->chest_joint == hair->head_joint ? 0.0f : point->chest;
    block->head_clearance[lane] = clearance(it, kkh_field_distance(&hair->strands.head, rest), point);
    block->trunk_clearance[lane] = clearance(it, kkh_field_distance(&hair->strands.trunk, rest), point);
    float from_arms = 0.008f * it->scale;
    for (uint32_t side = 0; side < 2; side++)
        from_arms = kkh_min(from_arms, kkh_v3_length(kkh_collider_offset(&hair->arms[side], rest)) -
                                           hair->arms[side].radius);
    block->arm_clearance[lane] = from_arms;
}

static void bind_vertex(const setup *it, uint32_t vertex)
{
    const kkh_hair *hair = it->hair;
    const kkh_body *body = it->source->body;
    const kkh_hair_binding binding = it->source->part->groom.bindings[vertex];
    const uint32_t per_guide = hair->guides.points_per_guide;
    const kkh_vec3 pivot = kkh_v3_lerp(kkh_v3_at(hair->guides.points, binding.point),
                                       kkh_v3_at(hair->guides.points, binding.point + 1), binding.t);
    kkh_vertex_block *block = hair->mesh.blocks + vertex / KKH_BLOCK;
    const size_t lane = vertex % KKH_BLOCK;
    kkh_lane_set(block->offset, lane,
                 kkh_v3_sub(kkh_v3_at(body->positions, it->source->first_vertex + vertex), pivot));
    kkh_lane_set(block->normal, lane, kkh_v3_at(body->normals, it->source->first_vertex + vertex));
    block->t[lane] = binding.t;
    block->bend[lane] = kkh_hair_bend_index(hair, binding.point / per_guide, binding.point % per_guide);
}

static kkh_status set_up(kkh_hair *hair, const kkh_hair_source *source, kkh_error *error)
{
    setup it = {.hair = hair, .source = source, .scale = source->part->cap->scalp->scale};
    KKH_TRY(kkh_hair_joints_find(source->body->rig, &it.joints, error));
    hair->head_joint = it.joints.head;
    hair->chest_joint = it.joints.chest;
    if (!copy_hair(&it) || !find_colliders(&it))
        return kkh_fail_memory(error);
    hair->carrier.centre = kkh_v3_at(hair->guides.scalp_centre, 0);
    kkh_strands *strands = &hair->strands;
    strands->block_count = kkh_blocks_for(hair->guides.guide_count);
    strands->point_count = hair->guides.points_per_guide;
    strands->blocks =
        KKH_NEW(&hair->arena, kkh_point_block, (size_t)strands->block_count * strands->point_count);
    strands->air = KKH_NEW(&hair->arena, kkh_air_block, strands->block_count);
    hair->mesh.vertex_count = hair->vertices.count;
    hair->mesh.blocks = KKH_NEW(&hair->arena, kkh_vertex_block, kkh_blocks_for(hair->vertices.count));
    hair->mesh.bends =
        KKH_NEW_RAW(&hair->arena, kkh_bend, kkh_hair_bend_index(hair, 0, strands->point_count));
    if (hair->arena.failed)
        return kkh_fail_memory(error);
    for (uint32_t guide = 0; guide < strands->block_count * KKH_BLOCK; guide++)
        for (uint32_t index = 0; index < strands->point_count; index++)
            set_point(&it, guide, index);
    for (uint32_t vertex = 0; vertex < hair->vertices.count; vertex++)
        bind_vertex(&it, vertex);
    return KKH_OK;
}

kkh_hair *kkh_hair_make(const kkh_hair_source *source, const kkh_hair_options *options, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(&options->allocator);
    kkh_hair *hair = KKH_NEW(&arena, kkh_hair, 1);
    if (!hair) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    hair->arena = arena;
    hair->follower = KKH_PICK_WIDE(kkh_follower, source->kernel);
    hair->kernels = KKH_PICK_WIDE(kkh_solver, source->kernel);
    hair->pose.chest = hair->simulated.chest = KKH_AFFINE_IDENTITY;
    if (kkh_carrier_start(&hair->carrier, options->gravity, error) == KKH_OK &&
        set_up(hair, source, error) == KKH_OK)
        return hair;
    kkh_hair_destroy(hair);
    return NULL;
}

void kkh_hair_destroy(kkh_hair *hair)
{
    if (hair)
        kkh_arena_release(&hair->arena);
}

const kkh_guides *kkh_hair_guides(const kkh_hair *hair)
{
    return hair ? &hair->guides : NULL;
}

kkh_range kkh_hair_vertices(const kkh_hair *hair)
{
    return hair ? hair->vertices : (kkh_range){0, 0};
}

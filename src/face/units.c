#include "face/units.h"

#include "body/transform.h"
#include "pack/container.h"

#include <string.h>

static bool read_unit(kkh_arena *arena, kkh_reader *reader, kkh_pose_units *all, kkh_pose_unit *unit)
{
    unit->name = kkh_read_name(reader, arena);
    unit->turn_count = kkh_read_u16(reader);
    kkh_bone_turn *turns =
        unit->turn_count <= KKH_MAX_BONES ? KKH_NEW(arena, kkh_bone_turn, unit->turn_count) : NULL;
    unit->turns = turns;
    for (uint32_t at = 0; turns && at < unit->turn_count; at++) {
        const uint32_t bone = kkh_read_u16(reader);
        float vector[3];
        for (size_t axis = 0; axis < 3; axis++)
            vector[axis] = kkh_read_f32(reader);
        turns[at] =
            (kkh_bone_turn){bone, kkh_v3_unit(kkh_v3_at(vector, 0)), kkh_v3_length(kkh_v3_at(vector, 0))};
        if (bone >= all->pack->info.bone_count || !(turns[at].angle <= 2.0f * KKH_PI))
            return false;
        kkh_bit_set(all->face_bones, bone);
    }
    return unit->name && turns && !reader->overrun;
}

static kkh_status build_units(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_pose_units *all = KKH_NEW(arena, kkh_pose_units, 1);
    if (!all)
        return kkh_fail_memory(error);
    all->pack = context;
    kkh_reader reader = {.bytes = all->pack->pose_units};
    all->count = kkh_read_u32(&reader);
    for (uint32_t unit = 0; unit < all->count; unit++)
        if (all->count > KKH_MAX_POSE_UNITS || !read_unit(arena, &reader, all, &all->units[unit]))
            return kkh_fail_chunk(arena, KKH_CHUNK_POSE_UNITS, "a unit is wrong, or there are too many",
                                  error);
    *item = all;
    return KKH_OK;
}

kkh_status kkh_pose_units_get(const kkh_pack *pack, const kkh_pose_units **units, kkh_error *error)
{
    if (!pack || pack->info.pose_unit_count == 0)
        return kkh_fail(
            error, KKH_ERROR_UNSUPPORTED,
            "this pack has no face pose units; cook one from MakeHuman's own data, without --compat");
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build_units, "", pack, &item, error));
    *units = item;
    return KKH_OK;
}

uint32_t kkh_pose_unit_named(const kkh_pose_units *units, kkh_span name)
{
    for (uint32_t unit = 0; unit < units->count; unit++)
        if (kkh_span_equals_any_case(kkh_span_trim(name), units->units[unit].name))
            return unit;
    return KKH_NONE;
}

void kkh_unit_blend_set(kkh_unit_blend *blend, uint32_t unit, float weight)
{
    size_t at = 0;
    while (at < blend->count && blend->units[at] != unit)
        at++;
    if (weight != 0.0f) {
        blend->count += at == blend->count ? 1 : 0;
        blend->units[at] = (uint8_t)unit;
        blend->weights[at] = weight;
    } else if (at < blend->count) {
        const size_t later = --blend->count - at;
        memmove(blend->units + at, blend->units + at + 1, later * sizeof *blend->units);
        memmove(blend->weights + at, blend->weights + at + 1, later * sizeof *blend->weights);
    }
}

void kkh_unit_blend_turns(const kkh_pose_units *units, const kkh_unit_blend *blend, float strength,
                          kkh_quat *turns)
{
    for (uint32_t bone = 0; bone < units->pack->info.bone_count; bone++)
        turns[bone] = KKH_QUAT_IDENTITY;
    for (uint32_t at = 0; at < blend->count; at++) {
        const kkh_pose_unit *unit = &units->units[blend->units[at]];
        for (const kkh_bone_turn *turn = unit->turns; turn < unit->turns + unit->turn_count; turn++)
            turns[turn->bone] = kkh_quat_mul(
                kkh_quat_from_axis_angle(turn->axis, turn->angle * blend->weights[at] * strength),
                turns[turn->bone]);
    }
}

bool kkh_rig_has_face_bones(const kkh_rig *rig, const kkh_pack *pack)
{
    bool has = rig->joint_count >= pack->info.bone_count;
    for (uint32_t bone = 0; has && bone < pack->info.bone_count; bone++)
        has = kkh_span_equals(kkh_span_of(rig->names[bone]), pack->bones[bone].name);
    return has;
}

void kkh_unit_blend_pose(const kkh_pose_units *units, const kkh_unit_blend *blend, float strength,
                         const kkh_rig *rig, kkh_transform *pose)
{
    kkh_quat turns[KKH_MAX_BONES];
    kkh_unit_blend_turns(units, blend, strength, turns);
    KKH_EACH_BIT (bone, units->face_bones, units->pack->info.bone_count) {
        const float *into_bone = rig->inverse_bind + 16 * (size_t)bone;
        const kkh_quat turn = turns[bone];
        const kkh_vec3 axis =
            kkh_v3_add_scaled(kkh_v3_add_scaled(kkh_v3_scale(kkh_v3_at(into_bone, 0), turn.x),
                                                kkh_v3_at(into_bone + 4, 0), turn.y),
                              kkh_v3_at(into_bone + 8, 0), turn.z);
        kkh_quat_store(pose[bone].rotation,
                       kkh_quat_unit(kkh_quat_mul(kkh_quat_load(rig->rest[bone].rotation),
                                                  (kkh_quat){axis.x, axis.y, axis.z, turn.w})));
    }
}

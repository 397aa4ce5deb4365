/* A pack's face pose units: turns of bones about their heads, in the model's axes. */
#ifndef KKH_FACE_UNITS_H
#define KKH_FACE_UNITS_H

#include "base/maths.h"
#include "base/text.h"
#include "pack/pack.h"

#include <kkhuman/body.h>

enum {
    KKH_MAX_POSE_UNITS = 128
};

#define KKH_MOST_UNIT_WEIGHT 4.0f

typedef struct kkh_bone_turn {
    uint32_t bone;
    kkh_vec3 axis;
    float angle;
} kkh_bone_turn;

typedef struct kkh_pose_unit {
    const char *name;
    uint32_t turn_count;
    const kkh_bone_turn *turns;
} kkh_pose_unit;

typedef struct kkh_pose_units {
    const kkh_pack *pack;
    uint32_t count;
    kkh_pose_unit units[KKH_MAX_POSE_UNITS];
    uint64_t face_bones[KKH_MAX_BONES / 64]; /* those that any unit turns */
} kkh_pose_units;

typedef struct kkh_unit_blend {
    uint32_t count;
    uint8_t units[KKH_MAX_POSE_UNITS];
    float weights[KKH_MAX_POSE_UNITS];
} kkh_unit_blend;

/* From the pack's cache. If the pack has none, the error says so. */
kkh_status kkh_pose_units_get(const kkh_pack *pack, const kkh_pose_units **units, kkh_error *error);

/* Whatever its case; or KKH_NONE. */
uint32_t kkh_pose_unit_named(const kkh_pose_units *units, kkh_span name);

void kkh_unit_blend_set(kkh_unit_blend *blend, uint32_t unit, float weight);

/* Writes each of the pack's bones' turn. As in MakeHuman, a weight scales the angle, and later units act
 * last. */
void kkh_unit_blend_turns(const kkh_pose_units *units, const kkh_unit_blend *blend, float strength,
                          kkh_quat *turns);

/* Whether the rig begins with the pack's own bones. */
bool kkh_rig_has_face_bones(const kkh_rig *rig, const kkh_pack *pack);

/* Replaces the rotations of the face bones in a pose of such a rig. */
void kkh_unit_blend_pose(const kkh_pose_units *units, const kkh_unit_blend *blend, float strength,
                         const kkh_rig *rig, kkh_transform *pose);

#endif

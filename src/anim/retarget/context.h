/* What the steps of one binding share. */
#ifndef KKH_ANIM_RETARGET_CONTEXT_H
#define KKH_ANIM_RETARGET_CONTEXT_H

#include "anim/retarget/arm_clearance.h"
#include "anim/retarget/hull.h"
#include "anim/retarget/root_path.h"
#include "anim/retarget/soles.h"
#include "anim/retarget/touch.h"
#include "base/error.h"

#define KKH_TOO_FAR 1e9f

/* What later passes need of a key. The clip's lengths are in legs, and the body's in its own unit. */
typedef struct kkh_key_record {
    kkh_vec3 clip_stride;
    float clip_lowest;
    kkh_vec3 pelvis; /* from the hips */
    float height;    /* of the hips over the floor */
    float sole;      /* the lower one's height, from the hips */
    bool on_sole;
    kkh_vec3 slip; /* the velocity since the last key of what was then the lowest point of a sole */
    float heading; /* of the hips */
} kkh_key_record;

typedef struct kkh_bind_context {
    kkh_arena scratch;
    kkh_motion_options options;
    const kkh_body *body;
    kkh_clip clip;
    kkh_motion *motion;
    kkh_retarget_source source;
    kkh_retarget_target target;
    kkh_arm_clearance clearance;
    kkh_soles soles;
    kkh_contact contact; /* at the last key */
    float gaps[2];       /* likewise; see settling_gap */
    kkh_source_build build;
    kkh_hull hull; /* found when it is first needed */
    kkh_key_record *records;
    kkh_travel_key *travel;
    float *lifts;     /* of each key, from kkh_find_lifts */
    float clip_floor; /* likewise */
} kkh_bind_context;

static inline kkh_status kkh_fail_too_far(kkh_error *error)
{
    return kkh_fail(error, KKH_ERROR_FORMAT, "it moves a joint too far to follow");
}

/* The height that the body stands at. */
static inline float kkh_bind_floor(const kkh_bind_context *bind)
{
    return kkh_quat_rotate(bind->target.humanoid.upright, kkh_v3_at(bind->body->root, 0)).y;
}

/* grounding.c: the first pass, and then two steps for each key once the target is posed. */
kkh_status kkh_bind_survey_clip(kkh_bind_context *bind, kkh_error *error);
void kkh_bind_plant_feet(kkh_bind_context *bind, const kkh_source_pose *sampled, size_t key);
kkh_status kkh_bind_find_height(kkh_bind_context *bind, const kkh_source_pose *sampled, size_t key,
                                kkh_error *error);

/* Once all keys have their heights. */
void kkh_bind_bridge_flights(kkh_bind_context *bind);

/* travel.c: the last pass. */
kkh_status kkh_bind_measure_speed(kkh_bind_context *bind, bool on_the_spot, kkh_error *error);
void kkh_bind_store_travel(const kkh_bind_context *bind);

#endif

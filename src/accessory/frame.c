#include "accessory/frame.h"

#include "body/rig.h"
#include "geometry/box.h"

/* The default person's measures, in millimetres. The crown is the top third of the head. */
#define BETWEEN_EYES 57.8f
#define BETWEEN_SHOULDERS 340.0f
#define SHOULDERS_TO_HIPS 454.0f
#define FOREARM 239.0f
#define CROWN_WIDTH 138.0f
#define CROWN_LENGTH 190.0f
#define EYES_BELOW_TOP 106.0f
#define EYES_BEHIND_BROW 24.0f

#define CROWN_SHARE 0.33f
#define LEAST_UNIT 1e-7f

static kkh_box head_above(const kkh_body *body, const kkh_roles *roles, float height)
{
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t at = 0; at < body->index_count; at++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, body->indices[at]);
        if (place.y > height && roles->carrier[body->joints[4 * (size_t)body->indices[at]]] == KKH_UAL_HEAD)
            kkh_box_add(&box, place);
    }
    return box;
}

/* Hair that is modelled on the head counts, so a hat goes over it. */
static void guess_eyes(const kkh_body *body, const kkh_roles *roles, kkh_site_frame *frame)
{
    const kkh_box head = head_above(body, roles, -FLT_MAX);
    if (kkh_box_is_empty(head))
        return;
    const kkh_box crown = head_above(body, roles, kkh_lerp(head.high.y, head.low.y, CROWN_SHARE));
    if (kkh_box_is_empty(crown))
        return;
    const float across = kkh_box_size(crown).x / CROWN_WIDTH, along = kkh_box_size(crown).z / CROWN_LENGTH;
    frame->unit = kkh_v3(across, 0.5f * (across + along), along);
    frame->origin = kkh_v3(kkh_box_centre(crown).x, crown.high.y - EYES_BELOW_TOP * frame->unit.y,
                           crown.high.z - EYES_BEHIND_BROW * along);
    frame->is_guessed = true;
}

/* Writes where the joints are, or returns false if one is missing. */
static bool locate(const kkh_rig *rig, const uint32_t *joints, size_t count, kkh_vec3 *places)
{
    kkh_frame frames[KKH_MAX_JOINTS];
    kkh_rig_frames(rig, frames);
    for (size_t at = 0; at < count; at++) {
        if (joints[at] == KKH_NONE)
            return false;
        places[at] = frames[joints[at]].origin;
    }
    return true;
}

bool kkh_site_frame_find(const kkh_wearer *wearer, const kkh_roles *roles, kkh_site_landmark landmark,
                         kkh_site_frame *frame)
{
    const kkh_rig *rig = wearer->reference->rig;
    const uint32_t *joint = roles->joint;
    const uint32_t trunk[] = {joint[KKH_UAL_UPPERARM_L], joint[KKH_UAL_UPPERARM_R], joint[KKH_UAL_THIGH_L]};
    const uint32_t hand[] = {joint[KKH_UAL_HAND_L], joint[KKH_UAL_LOWERARM_L], joint[KKH_UAL_INDEX_01_L],
                             joint[KKH_UAL_PINKY_01_L]};
    kkh_vec3 at[KKH_COUNT_OF(hand)];
    *frame = (kkh_site_frame){.axes = {[1] = {0.0f, 1.0f, 0.0f}, [2] = {0.0f, 0.0f, 1.0f}}};
    const kkh_vec3 even = {1.0f, 1.0f, 1.0f};
    if (landmark == KKH_SITE_EYES && locate(rig, roles->eyes, 2, at)) {
        frame->origin = kkh_v3_lerp(at[0], at[1], 0.5f);
        frame->unit = kkh_v3_scale(even, kkh_v3_distance(at[0], at[1]) / BETWEEN_EYES);
    } else if (landmark == KKH_SITE_EYES) {
        guess_eyes(wearer->reference, roles, frame);
    } else if (landmark == KKH_SITE_SHOULDERS && locate(rig, trunk, KKH_COUNT_OF(trunk), at)) {
        frame->origin = kkh_v3_lerp(at[0], at[1], 0.5f);
        const float across = kkh_v3_distance(at[0], at[1]) / BETWEEN_SHOULDERS;
        const float down = (at[0].y - at[2].y) / SHOULDERS_TO_HIPS;
        frame->unit = kkh_v3(across, down, 0.5f * (across + down));
    } else if (landmark == KKH_SITE_WRIST && locate(rig, hand, KKH_COUNT_OF(hand), at)) {
        frame->origin = at[0];
        frame->axes[1] = kkh_v3_unit(kkh_v3_sub(at[1], at[0]));
        frame->axes[2] = kkh_v3_unit(kkh_v3_cross(frame->axes[1], kkh_v3_sub(at[2], at[3])));
        frame->unit = kkh_v3_scale(even, kkh_v3_distance(at[0], at[1]) / FOREARM);
    }
    frame->axes[0] = kkh_v3_cross(frame->axes[1], frame->axes[2]);
    if (!(frame->unit.x > LEAST_UNIT && frame->unit.y > LEAST_UNIT && frame->unit.z > LEAST_UNIT))
        return false;
    if (wearer->pack) /* its reference is the default person */
        frame->unit = kkh_v3_scale(even, 1e-3f);
    return true;
}

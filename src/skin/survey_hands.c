#include "skin/survey_hands.h"

#include "body/rig.h"

#include <string.h>

static const float no_knuckle = -100.0f;

typedef struct limb_bone {
    kkh_vec3 head; /* in the survey's millimetres */
    kkh_vec3 axis;
    kkh_vec3 back; /* the way that the back of the hand or foot faces; zero for other bones */
    uint32_t tip;  /* the last bone of its finger, or KKH_NONE */
} limb_bone;

typedef struct hand {
    kkh_vec3 wrist, along, thumbwards, back;
} hand;

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

static kkh_vec3 head_of(const kkh_rig *rig, const limb_bone *bones, const char *name)
{
    const uint32_t bone = kkh_rig_find_joint(rig, name);
    return bones[bone == KKH_NONE ? 0 : bone].head;
}

/* The right side is treated as the left's mirror image throughout. */
static kkh_vec3 on_left(kkh_vec3 vector, kkh_vec3 place)
{
    return kkh_v3(place.x < 0.0f ? -vector.x : vector.x, vector.y, vector.z);
}

static hand find_left_hand(const kkh_rig *rig, const limb_bone *bones)
{
    hand found = {.wrist = head_of(rig, bones, "wrist.L")};
    found.along = kkh_v3_unit(kkh_v3_sub(head_of(rig, bones, "finger3-1.L"), found.wrist));
    found.thumbwards = kkh_v3_unit(kkh_v3_reject(
        kkh_v3_sub(head_of(rig, bones, "finger2-1.L"), head_of(rig, bones, "finger5-1.L")), found.along));
    found.back = kkh_v3_cross(found.thumbwards, found.along);
    return found;
}

/* A finger's back faces the way its nail does. */
static void find_backs(const kkh_skin_survey *survey, const hand *left, limb_bone *bones)
{
    const kkh_body *body = survey->body;
    const kkh_rig *rig = body->rig;
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++) {
        const kkh_skin_coords *coords = kkh_coords_of(survey, *vertex);
        limb_bone *bone = &bones[body->joints[4 * (size_t)*vertex]];
        if (coords->nail_ring == 0.0f)
            bone->back = kkh_v3_add(bone->back, on_left(kkh_v3_at(body->normals, *vertex), coords->at));
    }
    for (uint32_t index = rig->joint_count; index-- > 0;) {
        limb_bone *bone = &bones[index];
        const char *name = rig->names[index];
        if (starts_with(name, "finger") && rig->parents[index] != KKH_NONE) {
            bone->tip = bone->tip == KKH_NONE ? index : bone->tip;
            bone->back = kkh_v3_unit(kkh_v3_reject(bones[bone->tip].back, bone->axis));
            if (starts_with(rig->names[rig->parents[index]], "finger"))
                bones[rig->parents[index]].tip = bone->tip;
        }
        if (starts_with(name, "wrist") || starts_with(name, "metacarpal") || starts_with(name, "finger1-1"))
            bone->back = left->back;
        else if (starts_with(name, "foot") || starts_with(name, "toe"))
            bone->back = kkh_v3(0.0f, 1.0f, 0.0f);
    }
}

static void survey_vertex(const kkh_skin_survey *survey, const hand *left, const limb_bone *bones,
                          size_t vertex, kkh_skin_coords *coords)
{
    const kkh_body *body = survey->body;
    const kkh_vec3 at = on_left(coords->at, coords->at);
    const kkh_vec3 normal = on_left(kkh_v3_at(body->normals, vertex), coords->at);
    const float height = body->positions[3 * vertex + 1] / survey->millimetre;
    for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
        const kkh_vec3 back = bones[body->joints[slot]].back;
        if (kkh_v3_dot(back, back) == 0.0f)
            continue;
        coords->palm += body->weights[slot] *
                        (back.y == 1.0f ? kkh_smoothstep(24.0f, 4.0f, height + 16.0f * normal.y + 8.0f)
                                        : kkh_smoothstep(0.3f, -0.5f, kkh_v3_dot(normal, back)));
    }
    coords->on_hand[0] = kkh_v3_dot(kkh_v3_sub(at, left->wrist), left->thumbwards);
    coords->on_hand[1] = kkh_v3_dot(kkh_v3_sub(at, left->wrist), left->along);
    uint32_t joint = bones[body->joints[4 * vertex]].tip;
    for (size_t knuckle = 0; knuckle < 2; knuckle++) {
        coords->knuckles[knuckle] =
            joint == KKH_NONE ? no_knuckle : kkh_v3_dot(kkh_v3_sub(at, bones[joint].head), bones[joint].axis);
        joint = joint == KKH_NONE ? joint : body->rig->parents[joint];
    }
}

bool kkh_survey_hands(kkh_arena *scratch, const kkh_skin_survey *survey, kkh_skin_coords *coords)
{
    const kkh_rig *rig = survey->body->rig;
    kkh_frame *frames = KKH_NEW_RAW(scratch, kkh_frame, rig->joint_count);
    limb_bone *bones = KKH_NEW(scratch, limb_bone, rig->joint_count);
    if (!frames || !bones)
        return false;
    kkh_rig_frames(rig, frames);
    for (uint32_t bone = 0; bone < rig->joint_count; bone++) {
        const kkh_vec3 head = kkh_survey_place(survey, frames[bone].origin);
        const kkh_vec3 axis = kkh_quat_rotate(frames[bone].rotation, kkh_v3(0.0f, 1.0f, 0.0f));
        bones[bone] = (limb_bone){.head = on_left(head, head), .axis = on_left(axis, head), .tip = KKH_NONE};
    }
    const hand left = find_left_hand(rig, bones);
    find_backs(survey, &left, bones);
    for (const uint32_t *vertex = survey->skin; vertex < survey->skin + survey->skin_count; vertex++)
        survey_vertex(survey, &left, bones, *vertex, &coords[survey->body->source_vertex[*vertex]]);
    return true;
}

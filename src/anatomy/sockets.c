/* Where things attach, from the joints and from boxes around parts of the skin. */
#include "anatomy/undressed.h"

#include "anim/grip.h"
#include "base/error.h"
#include "body/floor.h"
#include "body/pose_frames.h"
#include "geometry/box.h"

#include <kkhuman/anatomy.h>

#include <string.h>

static const float palm_width = 0.85f; /* of its length */
/* Heights are shares of the way from the hip joints up to the shoulders. */
static const float belt_height = 0.14f;
static const float back_height = 0.78f;
static const float band_height = 0.06f;
/* For a head with no eyes to find, as shares of its box. */
static const kkh_vec3 usual_eyes = {0.5f, 0.55f, 0.82f};
static const float usual_eye_spacing = 0.38f;

typedef enum skin_patch {
    LEFT_HAND,
    RIGHT_HAND,
    LEFT_FOOT,
    RIGHT_FOOT,
    HEAD,
    BELT,
    CHEST,
    PATCHES
} skin_patch;

/* Boxes are in the undressed body's space. */
typedef struct skin_survey {
    const kkh_undressed *undressed;
    kkh_vec3 hips, shoulders;
    uint32_t palms[2];
    kkh_box boxes[PATCHES];
} skin_survey;

typedef struct placed_socket {
    uint32_t role;
    kkh_frame frame;
    float width;
} placed_socket;

static kkh_vec3 joint_origin(const kkh_body *body, uint32_t joint)
{
    return kkh_pose_frame(body->rig, body->rig->rest, joint).origin;
}

static kkh_vec3 role_origin(const kkh_undressed *undressed, size_t role)
{
    return joint_origin(undressed->body, undressed->roles.joint[role]);
}

static kkh_vec3 between_limbs(const kkh_undressed *undressed, bool legs)
{
    return kkh_v3_lerp(role_origin(undressed, kkh_limb_role(legs, 0)),
                       role_origin(undressed, kkh_limb_role(legs, 1)), 0.5f);
}

static skin_patch patch_of(const skin_survey *survey, uint32_t role, kkh_vec3 point, float band)
{
    if (role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R || kkh_role_is_finger(role))
        return role < KKH_UAL_HAND_R ? LEFT_HAND : RIGHT_HAND;
    if (kkh_role_is_foot(role))
        return role < KKH_UAL_THIGH_R ? LEFT_FOOT : RIGHT_FOOT;
    if (role == KKH_UAL_HEAD)
        return HEAD;
    const bool on_trunk = role <= KKH_UAL_SPINE_03 || role == KKH_UAL_THIGH_L || role == KKH_UAL_THIGH_R ||
                          role == KKH_UAL_CLAVICLE_L || role == KKH_UAL_CLAVICLE_R;
    const float height = (point.y - survey->hips.y) / (survey->shoulders.y - survey->hips.y);
    if (on_trunk && fabsf(height - belt_height) < band)
        return BELT;
    return on_trunk && fabsf(height - back_height) < band ? CHEST : PATCHES;
}

static void survey_skin(skin_survey *survey, float band)
{
    const kkh_body *body = survey->undressed->body;
    for (size_t patch = 0; patch < PATCHES; patch++)
        survey->boxes[patch] = KKH_BOX_EMPTY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (body->source_vertex && body->source_vertex[vertex] == KKH_NONE)
            continue;
        const kkh_vec3 point = kkh_v3_at(body->positions, vertex);
        const skin_patch patch = patch_of(survey, kkh_undressed_role(survey->undressed, vertex), point, band);
        /* What hangs from a spare joint of the hand, such as a weapon, is not the hand. */
        const bool is_held = patch <= RIGHT_HAND && body->joints[4 * vertex] > survey->palms[patch] &&
                             !kkh_role_is_finger(kkh_undressed_role(survey->undressed, vertex));
        if (patch != PATCHES && !is_held)
            kkh_box_add(&survey->boxes[patch], point);
    }
}

/* A part with no skin shrinks to the point `otherwise`. */
static kkh_box box_of(const skin_survey *survey, size_t patch, kkh_vec3 otherwise)
{
    return kkh_box_is_empty(survey->boxes[patch]) ? (kkh_box){otherwise, otherwise} : survey->boxes[patch];
}

static placed_socket upright_socket(uint32_t role, kkh_vec3 origin, float width)
{
    return (placed_socket){role, {origin, KKH_QUAT_IDENTITY}, width};
}

/* A hand with no fingers, such as a mitten or a ball, holds things in its middle, pointing ahead. */
static placed_socket place_grip(const skin_survey *survey, size_t side)
{
    const kkh_undressed *undressed = survey->undressed;
    const size_t hand = kkh_limb_role(false, side) + 2;
    kkh_hilt handle;
    if (!kkh_hilt_find(undressed->body->rig, &undressed->roles, side, &handle)) {
        const kkh_vec3 wrist = role_origin(undressed, hand);
        handle.centre = kkh_box_centre(box_of(survey, LEFT_HAND + side, wrist));
        handle.palm = kkh_v3_distance(handle.centre, wrist);
        handle.ahead = kkh_v3_unit(kkh_v3_sub(wrist, role_origin(undressed, hand - 1)));
        handle.axis = kkh_v3_unit_or(kkh_v3_reject(kkh_v3(0.0f, 0.0f, 1.0f), handle.ahead),
                                     kkh_v3_perpendicular(handle.ahead));
    }
    return (placed_socket){(uint32_t)hand, kkh_hilt_frame(&handle), palm_width * handle.palm};
}

static placed_socket place_eyes(const kkh_undressed *undressed, kkh_box head)
{
    const kkh_body *body = undressed->body;
    const uint32_t *joints = undressed->roles.eyes;
    if (joints[0] != KKH_NONE && joints[1] != KKH_NONE) {
        const kkh_vec3 left = joint_origin(body, joints[0]);
        const kkh_vec3 right = joint_origin(body, joints[1]);
        return upright_socket(KKH_UAL_HEAD, kkh_v3_lerp(left, right, 0.5f), kkh_v3_distance(left, right));
    }
    for (uint32_t at = 0; at < body->surface_count; at++) {
        const kkh_surface *surface = &body->surfaces[at];
        if (surface->index_count == 0 || !surface->name || strcmp(surface->name, "eyes") != 0)
            continue;
        /* Each eyeball is as wide as it is high, and its front is always there. */
        const kkh_box box =
            kkh_box_of(body->positions, body->indices + surface->first_index, surface->index_count);
        const kkh_vec3 size = kkh_box_size(box);
        kkh_vec3 centre = kkh_box_centre(box);
        centre.z = box.high.z - 0.5f * size.y;
        return upright_socket(KKH_UAL_HEAD, centre, kkh_max(size.x - size.y, 0.0f));
    }
    const kkh_vec3 size = kkh_box_size(head);
    const kkh_vec3 within = {size.x * usual_eyes.x, size.y * usual_eyes.y, size.z * usual_eyes.z};
    return upright_socket(KKH_UAL_HEAD, kkh_v3_add(head.low, within), usual_eye_spacing * size.x);
}

static void place_sockets(const kkh_undressed *undressed, placed_socket placed[KKH_SOCKET_COUNT])
{
    skin_survey survey = {.undressed = undressed,
                          .hips = between_limbs(undressed, true),
                          .shoulders = between_limbs(undressed, false)};
    for (size_t side = 0; side < 2; side++)
        survey.palms[side] =
            kkh_palm_joint(undressed->body->rig, undressed->roles.joint[kkh_limb_role(false, side) + 2]);
    survey_skin(&survey, band_height);
    if (kkh_box_is_empty(survey.boxes[BELT]) || kkh_box_is_empty(survey.boxes[CHEST]))
        survey_skin(&survey, 0.5f * (back_height - belt_height)); /* a coarse mesh has few rings */
    const kkh_vec3 waist = kkh_v3_lerp(survey.hips, survey.shoulders, belt_height);
    const kkh_vec3 spine = kkh_v3_lerp(survey.hips, survey.shoulders, back_height);
    const kkh_box belt = box_of(&survey, BELT, waist);
    const kkh_box chest = box_of(&survey, CHEST, spine);
    const kkh_box head = box_of(&survey, HEAD, survey.shoulders);
    const bool has_head = undressed->roles.joint[KKH_UAL_HEAD] != KKH_NONE;
    kkh_vec3 crown = kkh_box_centre(head);
    crown.x = has_head ? role_origin(undressed, KKH_UAL_HEAD).x : crown.x;
    crown.y = head.high.y;
    placed[KKH_SOCKET_HEAD] = upright_socket(KKH_UAL_HEAD, crown, kkh_box_size(head).x);
    placed[KKH_SOCKET_EYES] = place_eyes(undressed, head);
    placed[KKH_SOCKET_BACK] =
        upright_socket(KKH_UAL_SPINE_03, kkh_v3(spine.x, spine.y, chest.low.z), kkh_box_size(chest).x);
    placed[KKH_SOCKET_HIPS] = upright_socket(KKH_UAL_PELVIS, survey.hips, kkh_box_size(belt).x);
    for (size_t side = 0; side < 2; side++) {
        const uint32_t ankle = (uint32_t)kkh_limb_role(true, side) + 2;
        const kkh_box foot = box_of(&survey, LEFT_FOOT + side, role_origin(undressed, ankle));
        const kkh_vec3 flank = {side == 0 ? belt.high.x : belt.low.x, waist.y, waist.z};
        placed[KKH_SOCKET_LEFT_GRIP + side] = place_grip(&survey, side);
        placed[KKH_SOCKET_LEFT_HIP + side] = upright_socket(KKH_UAL_PELVIS, flank, kkh_box_size(belt).x);
        placed[KKH_SOCKET_LEFT_FOOT + side] =
            upright_socket(ankle, kkh_box_centre(foot), kkh_box_size(foot).z);
    }
}

/* The role's joint, or else that of the nearest role above it. */
static uint32_t joint_for(const kkh_rig *rig, const kkh_roles *roles, uint32_t role)
{
    while (roles->joint[role] == KKH_NONE)
        role = kkh_ual_parents[role];
    const bool is_hand = role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R;
    return is_hand ? kkh_palm_joint(rig, roles->joint[role]) : roles->joint[role];
}

kkh_status kkh_body_sockets(const kkh_body *body, kkh_socket sockets[KKH_SOCKET_COUNT], kkh_error *error)
{
    static const char *const names[KKH_SOCKET_COUNT] = {"grip_l", "grip_r", "head",  "eyes",   "back",
                                                        "hips",   "hip_l",  "hip_r", "foot_l", "foot_r"};
    KKH_TRY(kkh_require_skinned(body, error));
    if (!sockets)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the sockets are NULL");
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    KKH_TRY(kkh_roles_require(&roles, kkh_role_is_essential, "the body", error));
    kkh_undressed undressed;
    KKH_TRY(kkh_undressed_open(&undressed, body, &roles, false, error));
    placed_socket placed[KKH_SOCKET_COUNT];
    place_sockets(&undressed, placed);
    kkh_undressed_close(&undressed);
    for (size_t at = 0; at < KKH_SOCKET_COUNT; at++) {
        kkh_frame frame = placed[at].frame;
        frame.origin = kkh_v3_add(frame.origin, undressed.lift);
        if (at >= KKH_SOCKET_LEFT_FOOT)
            frame.origin.y = body->root[1];
        const uint32_t joint = joint_for(body->rig, &roles, placed[at].role);
        sockets[at] =
            (kkh_socket){names[at], joint, kkh_frame_within_joint(body->rig, joint, frame), placed[at].width};
    }
    return KKH_OK;
}

kkh_status kkh_socket_matrix(const kkh_socket *socket, const kkh_rig *rig, const kkh_transform *pose,
                             float matrix[16], kkh_error *error)
{
    if (!socket || !rig || !pose || !matrix)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the socket, the rig, the pose or the matrix is NULL");
    if (socket->joint >= rig->joint_count)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "the socket is of another rig");
    const kkh_affine joint = kkh_pose_affine(rig, pose, socket->joint);
    const kkh_affine offset = kkh_affine_from_transform(&socket->offset);
    const kkh_affine whole = kkh_affine_mul(&joint, &offset);
    const kkh_vec3 columns[4] = {whole.x, whole.y, whole.z, whole.origin};
    for (size_t column = 0; column < 4; column++) {
        kkh_v3_put(matrix + 4 * column, 0, columns[column]);
        matrix[4 * column + 3] = column == 3 ? 1.0f : 0.0f;
    }
    return KKH_OK;
}

/* A fist that is fitted to one handle. The handle is brought in until it meets the palm, and then each bone
 * of each finger in turn is closed until its skin meets the handle. */
#include "anatomy/handle.h"

#include "anim/grip.h"
#include "autorig/source.h"
#include "base/error.h"
#include "body/floor.h"
#include "body/pose_frames.h"
#include "body/transform.h"

#include <kkhuman/anatomy.h>

#include <string.h>

enum {
    PALM = KKH_GRIP_JOINTS, /* after the fingers' bones, among the pieces of a hand */
    NO_PIECE = 0xFF,
    HALVINGS = 10
};

/* In palm lengths. */
static const float squeeze = 0.008f;     /* by which flesh gives */
static const float plain_radius = 0.16f; /* of the handle that the plain fist suits */
static const float farthest_ring = 0.6f; /* from the handle's surface to a bone */
static const float deepest_seat = 0.1f;  /* of a handle's surface, beside the plain fist's */
static const float palm_reach = 1.1f;    /* from the middle of the fist to the heel of the hand */

static const float setback =
    0.25f; /* a thicker handle lies nearer the wrist, by this share of what it gains */
static const float root_of_bone =
    0.25f; /* this much of its skin hardly turns with it, and goes with the piece before */

typedef struct fitting {
    const kkh_body *body;
    kkh_roles roles;
    size_t side;
    kkh_hilt hilt;
    kkh_handle_profile handle;
    kkh_transform *pose;
    uint32_t vertex_count;
    uint32_t *vertices; /* of the hand */
    uint8_t *pieces;
} fitting;

static const uint32_t *joints_of(const fitting *work, size_t piece)
{
    return &work->roles
                .joint[KKH_UAL_INDEX_01_L + work->side * KKH_UAL_ARM_JOINTS + piece / 3 * 4 + piece % 3];
}

static uint8_t piece_of(const fitting *work, kkh_matrix_cache *rest, size_t vertex)
{
    const size_t hand = KKH_UAL_HAND_L + work->side * KKH_UAL_ARM_JOINTS;
    const size_t role = work->roles.carrier[work->body->joints[4 * vertex]];
    if (role < hand || role > hand + 20)
        return NO_PIECE;
    const kkh_vec3 point = kkh_skin_vertex(rest, work->body, vertex);
    if (role == hand) /* but not a cuff, nor a weapon that is part of the mesh */
        return kkh_v3_distance(point, work->hilt.centre) < palm_reach * work->hilt.palm ? PALM : NO_PIECE;
    const size_t finger = (role - hand - 1) / 4, bone = (role - hand - 1) % 4;
    const size_t piece = 3 * finger + (bone < 2 ? bone : 2);
    if (!kkh_roles_have_finger(work->roles.joint, role))
        return NO_PIECE;
    const uint32_t *joints = joints_of(work, piece);
    const kkh_rig *rig = work->body->rig;
    const kkh_vec3 run = kkh_finger_bone(rig, rig->rest, joints);
    const kkh_vec3 offset = kkh_v3_sub(point, kkh_pose_frame(rig, rig->rest, joints[0]).origin);
    if (kkh_v3_dot(offset, run) >= root_of_bone * kkh_v3_dot(run, run))
        return (uint8_t)piece;
    return (uint8_t)(bone == 0 ? PALM : piece - 1);
}

static void find_hand(fitting *work)
{
    kkh_matrix_cache rest;
    kkh_matrix_cache_open(&rest, work->body->rig, work->body->rig->rest);
    for (uint32_t vertex = 0; vertex < work->body->vertex_count; vertex++) {
        work->vertices[work->vertex_count] = vertex;
        work->pieces[work->vertex_count] = piece_of(work, &rest, vertex);
        work->vertex_count += work->pieces[work->vertex_count] != NO_PIECE;
    }
}

/* The rest of its finger counts too, as it is at rest, or the next joint would have to bend backwards. */
static bool sinks_in(const fitting *work, size_t piece)
{
    const kkh_hilt *hilt = &work->hilt;
    const kkh_vec3 across = kkh_v3_cross(hilt->ahead, hilt->axis);
    kkh_matrix_cache posed;
    kkh_matrix_cache_open(&posed, work->body->rig, work->pose);
    for (size_t at = 0; at < work->vertex_count; at++) {
        if (work->pieces[at] < piece || work->pieces[at] / 3 != piece / 3)
            continue;
        const kkh_vec3 offset =
            kkh_v3_sub(kkh_skin_vertex(&posed, work->body, work->vertices[at]), hilt->centre);
        const kkh_vec3 point = {kkh_v3_dot(offset, hilt->ahead), kkh_v3_dot(offset, hilt->axis),
                                kkh_v3_dot(offset, across)};
        if (kkh_handle_clearance(&work->handle, point) < -squeeze * hilt->palm)
            return true;
    }
    return false;
}

/* Moves the handle out of the palm, by at least `near` metres, to the first place at which the palm is clear.
 */
static void seat_handle(fitting *work, float near)
{
    kkh_hilt *hilt = &work->hilt;
    const kkh_vec3 from = hilt->centre;
    float far = near + farthest_ring * hilt->palm;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const float middle = 0.5f * (near + far);
        hilt->centre = kkh_v3_add_scaled(from, hilt->inward, middle);
        *(sinks_in(work, PALM) ? &near : &far) = middle;
    }
    hilt->centre = kkh_v3_add_scaled(from, hilt->inward, far);
}

static void close_bone(fitting *work, size_t piece)
{
    const kkh_rig *rig = work->body->rig;
    const uint32_t *joints = joints_of(work, piece);
    const float radius = work->handle.mean_radius;
    const float gain = radius - plain_radius * work->hilt.palm;
    float near = radius, far = radius + farthest_ring * work->hilt.palm;
    for (int halving = 0; halving <= HALVINGS; halving++) {
        const float ring = halving < HALVINGS ? 0.5f * (near + far) : far;
        work->pose[joints[0]] = rig->rest[joints[0]];
        kkh_finger_wrap(rig, &work->hilt, joints, piece, ring, gain, work->pose);
        *(sinks_in(work, piece) ? &near : &far) = ring;
    }
}

static void close_fingers(fitting *work, kkh_grip *grip)
{
    const kkh_rig *rig = work->body->rig;
    memcpy(work->pose, rig->rest, rig->joint_count * sizeof *work->pose);
    grip->joint_count = 0;
    for (size_t piece = 0; piece < KKH_GRIP_JOINTS; piece++) {
        const uint32_t *joints = joints_of(work, piece);
        if (joints[0] == KKH_NONE ||
            !kkh_roles_have_finger(work->roles.joint, (size_t)(joints - work->roles.joint)))
            continue;
        close_bone(work, piece);
        grip->joints[grip->joint_count] = joints[0];
        memcpy(grip->rotations[grip->joint_count++], work->pose[joints[0]].rotation,
               sizeof grip->rotations[0]);
    }
}

static kkh_status fit(fitting *work, const kkh_grip_options *options, kkh_arena *scratch, kkh_grip *grip,
                      kkh_error *error)
{
    const kkh_body *body = work->body;
    if (options->prop)
        KKH_TRY(kkh_handle_measure(scratch, options->prop, grip->socket.width, &work->handle, error));
    else
        work->handle = kkh_handle_round(options->radius, grip->socket.width);
    grip->radius = work->handle.mean_radius;
    kkh_roles_find(body->rig, &work->roles);
    if (!kkh_hilt_find(body->rig, &work->roles, work->side, &work->hilt))
        return KKH_OK;
    work->pose = kkh_arena_copy(scratch, body->rig->rest, body->rig->joint_count, sizeof *work->pose);
    work->vertices = KKH_NEW_RAW(scratch, uint32_t, body->vertex_count);
    work->pieces = KKH_NEW_RAW(scratch, uint8_t, body->vertex_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    find_hand(work);
    kkh_hilt *hilt = &work->hilt;
    const float gain = work->handle.mean_radius - plain_radius * hilt->palm;
    hilt->centre = kkh_v3_add_scaled(hilt->centre, hilt->ahead, -setback * kkh_max(gain, 0.0f));
    seat_handle(work, gain - deepest_seat * hilt->palm);
    close_fingers(work, grip);
    seat_handle(work, 0.0f); /* closing has bunched the skin of the palm */
    close_fingers(work, grip);
    grip->socket.offset = kkh_frame_within_joint(body->rig, grip->socket.joint, kkh_hilt_frame(&work->hilt));
    return KKH_OK;
}

kkh_status kkh_body_grip(const kkh_body *body, kkh_socket_id hand, const kkh_grip_options *options,
                         kkh_grip *grip, kkh_error *error)
{
    kkh_grip_options given;
    KKH_TRY(kkh_read_options(&given, sizeof given, options, error));
    if (!grip || (unsigned)hand > KKH_SOCKET_RIGHT_GRIP)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the grip is NULL, or that socket is no hand's");
    kkh_mesh prop;
    if (given.prop) {
        KKH_TRY(kkh_read_options(&prop, sizeof prop, given.prop, error));
        KKH_TRY(kkh_check_mesh(&prop, error));
        given.prop = &prop;
    } else if (!(given.radius > 0.0f && isfinite(given.radius))) {
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a grip needs a prop, or a radius above 0");
    }
    kkh_socket sockets[KKH_SOCKET_COUNT];
    KKH_TRY(kkh_body_sockets(body, sockets, error));
    kkh_grip made = {.socket = sockets[hand]};
    kkh_arena scratch = kkh_arena_make(&given.allocator);
    const kkh_status status = fit(&(fitting){.body = body, .side = hand}, &given, &scratch, &made, error);
    kkh_arena_release(&scratch);
    if (status == KKH_OK)
        *grip = made;
    return status;
}

kkh_status kkh_grip_close(const kkh_grip *grip, const kkh_rig *rig, kkh_transform *pose, float weight,
                          kkh_error *error)
{
    if (!grip || !rig || !pose || !isfinite(weight) || grip->joint_count > KKH_MAX_GRIP_JOINTS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "this needs a grip, a rig, a pose and a finite weight");
    for (size_t at = 0; at < grip->joint_count; at++)
        if (grip->joints[at] >= rig->joint_count)
            return kkh_fail(error, KKH_ERROR_MISMATCH, "the grip is of another rig");
    for (size_t at = 0; at < grip->joint_count; at++) {
        float *rotation = pose[grip->joints[at]].rotation;
        kkh_quat_store(rotation, kkh_quat_nlerp(kkh_quat_load(rotation), kkh_quat_load(grip->rotations[at]),
                                                kkh_clamp(weight, 0.0f, 1.0f)));
    }
    return KKH_OK;
}

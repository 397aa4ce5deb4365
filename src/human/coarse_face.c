#include "human/coarse_face.h"

#include "body/pose_frames.h"
#include "geometry/flips.h"

#include <string.h>

/* In metres from the middle of an eye. */
static const float socket_radius = 0.026f, nose_drop = 0.04f, chin_drop = 0.125f;

/* The lining of the lower lid faces the eyeball, so it is never seen in its place. But a coarse cheek passes
 * behind it, and a budget's merged surface draws both its sides. */
static bool lines_lower_lid(const kkh_body *body, kkh_vec3 eye, const uint32_t *corners)
{
    kkh_vec3 at[3];
    bool is_in_socket = true;
    for (size_t corner = 0; corner < 3; corner++) {
        at[corner] = kkh_v3_at(body->positions, corners[corner]);
        is_in_socket &=
            kkh_v3_distance(kkh_v3(fabsf(at[corner].x), at[corner].y, at[corner].z), eye) < socket_radius;
    }
    const kkh_vec3 normal = kkh_v3_cross(kkh_v3_sub(at[1], at[0]), kkh_v3_sub(at[2], at[0]));
    return is_in_socket && normal.z < 0.0f && normal.y > 0.0f;
}

bool kkh_mend_coarse_face(kkh_arena *arena, const kkh_body *body, kkh_index_list *skin)
{
    const uint32_t joint = kkh_rig_find_joint(body->rig, "eye.L");
    if (joint == KKH_NONE)
        return true;
    const kkh_vec3 eye = kkh_bind_origin(body->rig->inverse_bind, joint);
    uint32_t *indices = KKH_NEW_RAW(arena, uint32_t, skin->count);
    bool *is_round_mouth = KKH_NEW_RAW(arena, bool, body->vertex_count);
    if (!indices || !is_round_mouth)
        return false;
    uint32_t count = 0;
    for (const uint32_t *corners = skin->indices; corners < skin->indices + skin->count; corners += 3) {
        if (lines_lower_lid(body, eye, corners))
            continue;
        memcpy(indices + count, corners, 3 * sizeof *indices);
        count += 3;
    }
    /* Slivers from the lips to the jaw would shade as streaks. The inside of the mouth stays as it is. */
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 from_eye = kkh_v3_sub(kkh_v3_at(body->positions, vertex), eye);
        is_round_mouth[vertex] = from_eye.y < -nose_drop && from_eye.y > -chin_drop &&
                                 from_eye.z > -socket_radius && body->normals[3 * vertex + 2] > 0.0f;
    }
    kkh_flip_slivers(body->positions, is_round_mouth, indices, count);
    *skin = (kkh_index_list){count, indices};
    return true;
}

#include "human/face_poser.h"

#include <string.h>

static bool is_in_reach_of_pushes(const kkh_face_survey *survey, uint32_t vertex)
{
    const kkh_vec3 at = kkh_site_of(survey, vertex)->at;
    return survey->body->source_vertex[vertex] < survey->skin_count && at.y > -125.0f && at.y < 65.0f &&
           at.z > -45.0f;
}

static uint32_t nearest_skin(const kkh_face_poser *poser, kkh_vec3 point)
{
    uint32_t nearest = KKH_NONE;
    float least = 0.02f * 0.02f;
    for (const kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->bare_count; each++) {
        const kkh_vec3 gap = kkh_v3_sub(each->position, point);
        if (kkh_v3_dot(gap, gap) < least && each->ground != KKH_NONE) {
            least = kkh_v3_dot(gap, gap);
            nearest = each->ground;
        }
    }
    return nearest;
}

static uint32_t ground_of(const kkh_face_poser *poser, const kkh_piece *piece, uint32_t vertex)
{
    if (!piece->part)
        return is_in_reach_of_pushes(poser->survey, vertex) ? vertex : KKH_NONE;
    const kkh_vec3 point = kkh_v3_at(piece->shape.positions, vertex);
    const bool on_head = point.y > poser->bare->rig.frames[poser->eyes[0]].origin.y - 0.2f;
    return on_head ? nearest_skin(poser, point) : KKH_NONE;
}

static void add_piece(kkh_face_poser *poser, const kkh_piece *piece, const uint64_t *moving)
{
    const kkh_part *part = piece->part;
    const uint16_t *joints = part ? part->joints : poser->bare->body.joints;
    const float *weights = part ? part->weights : poser->bare->body.weights;
    const bool is_proxy = part && strcmp(part->name, "skin") == 0;
    const bool is_lashes = part && strcmp(part->name, "lashes") == 0;
    const bool is_pushed = !part || is_proxy || is_lashes || strcmp(part->name, "brows") == 0;
    for (size_t vertex = 0; vertex < piece->vertex_count; vertex++) {
        const uint32_t ground = is_pushed ? ground_of(poser, piece, (uint32_t)vertex) : KKH_NONE;
        bool moves = ground != KKH_NONE;
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
            moves = moves || (weights[slot] > 0.0f && kkh_bit_test(moving, joints[slot]));
        poser->place_of[piece->first_vertex + vertex] = moves ? poser->count : KKH_NONE;
        if (moves)
            poser->vertices[poser->count++] =
                (kkh_face_vertex){.vertex = piece->first_vertex + (uint32_t)vertex,
                                  .is_skin = is_proxy,
                                  .is_lash = is_lashes,
                                  .ground = ground,
                                  .joints = joints + 4 * vertex,
                                  .weights = weights + 4 * vertex,
                                  .position = kkh_v3_at(piece->shape.positions, vertex),
                                  .normal = kkh_v3_at(piece->shape.normals, vertex)};
    }
}

kkh_status kkh_face_poser_start(kkh_arena *scratch, const kkh_human *human, const kkh_attire *attire,
                                kkh_face_poser *poser, kkh_error *error)
{
    const kkh_body *bare = &human->bare->body;
    *poser = (kkh_face_poser){
        .bare = human->bare,
        .eyes = {kkh_rig_find_joint(bare->rig, "eye.L"), kkh_rig_find_joint(bare->rig, "eye.R")}};
    KKH_TRY(kkh_pose_units_get(human->look.pack, &poser->units, error));
    KKH_TRY(kkh_face_survey_get(&human->wearer, &poser->survey, error));
    if (!poser->survey || poser->eyes[0] == KKH_NONE || poser->eyes[1] == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "face shapes need MakeHuman's mesh and its bones eye.L and eye.R");
    poser->vertices = KKH_NEW_RAW(scratch, kkh_face_vertex, attire->body.vertex_count);
    poser->place_of = KKH_NEW_RAW(scratch, uint32_t, attire->body.vertex_count);
    poser->indices = KKH_NEW_RAW(scratch, uint32_t, bare->index_count);
    if (scratch->failed)
        return kkh_fail_memory(error);

    uint64_t moving[KKH_MAX_BONES / 64];
    memcpy(moving, poser->units->face_bones, sizeof moving);
    for (uint32_t bone = 0; bone < bare->rig->joint_count; bone++)
        if (bare->rig->parents[bone] != KKH_NONE && kkh_bit_test(moving, bare->rig->parents[bone]))
            kkh_bit_set(moving, bone);
    for (uint32_t piece = 0; piece < attire->piece_count; piece++) {
        const kkh_part *part = attire->pieces[piece].part;
        const uint32_t first = poser->count;
        add_piece(poser, &attire->pieces[piece], moving);
        poser->bare_count = piece == 0 ? poser->count : poser->bare_count;
        if (part && strcmp(part->name, "skin") == 0)
            poser->proxy = (kkh_face_skin){{first, poser->count - first},
                                           attire->pieces[piece].first_vertex,
                                           part->index_count,
                                           part->indices};
    }
    for (const uint32_t *corners = bare->indices; corners < bare->indices + bare->index_count; corners += 3) {
        if ((poser->place_of[corners[0]] & poser->place_of[corners[1]] & poser->place_of[corners[2]]) ==
            KKH_NONE)
            continue;
        memcpy(poser->indices + poser->index_count, corners, 3 * sizeof *corners);
        poser->index_count += 3;
        if (corners < bare->indices + bare->surfaces[KKH_GROUP_SKIN].index_count)
            poser->skin_index_count = poser->index_count;
    }
    for (uint32_t at = 0; at < poser->skin_index_count; at++)
        if (poser->place_of[poser->indices[at]] != KKH_NONE)
            poser->vertices[poser->place_of[poser->indices[at]]].is_skin = true;
    return KKH_OK;
}

void kkh_face_blend(kkh_face_poser *poser, const kkh_unit_blend *blend, float strength, kkh_range places)
{
    const kkh_rig *rig = poser->bare->body.rig;
    kkh_quat turns[KKH_MAX_BONES];
    kkh_vec3 heads[KKH_MAX_BONES];
    kkh_unit_blend_turns(poser->units, blend, strength, turns);
    const kkh_frame *frames = poser->bare->rig.frames;
    for (uint32_t bone = 0; bone < rig->joint_count; bone++) {
        const uint32_t parent = rig->parents[bone];
        heads[bone] = frames[bone].origin;
        if (parent == KKH_NONE || turns[parent].w == 1.0f)
            continue;
        heads[bone] = kkh_v3_add(
            heads[parent], kkh_quat_rotate(turns[parent], kkh_v3_sub(heads[bone], frames[parent].origin)));
        turns[bone] = kkh_quat_mul(turns[parent], turns[bone]);
    }
    for (uint32_t place = places.first; place < places.first + places.count; place++) {
        kkh_face_vertex *each = &poser->vertices[place];
        each->offset = each->normal_offset = kkh_v3(0.0f, 0.0f, 0.0f);
        for (size_t slot = 0; slot < 4; slot++) {
            const size_t bone = each->joints[slot];
            if (turns[bone].w == 1.0f && heads[bone].y == frames[bone].origin.y)
                continue;
            const kkh_vec3 moved = kkh_v3_add(
                heads[bone], kkh_quat_rotate(turns[bone], kkh_v3_sub(each->position, frames[bone].origin)));
            each->offset =
                kkh_v3_add_scaled(each->offset, kkh_v3_sub(moved, each->position), each->weights[slot]);
            each->normal_offset = kkh_v3_add_scaled(
                each->normal_offset, kkh_v3_sub(kkh_quat_rotate(turns[bone], each->normal), each->normal),
                each->weights[slot]);
        }
    }
}

static kkh_vec3 bone_tail(const kkh_face_poser *poser, const char *name)
{
    const uint32_t bone = kkh_rig_find_joint(poser->bare->body.rig, name);
    return poser->bare->rig.joints[poser->units->pack->bones[bone == KKH_NONE ? 0 : bone].tail];
}

static void scale_offsets(kkh_face_vertex *vertex, float share)
{
    vertex->offset = kkh_v3_scale(vertex->offset, share);
    vertex->normal_offset = kkh_v3_scale(vertex->normal_offset, share);
}

/* Added to the blend itself, this leaves the lips where they were and the jaw open behind them. */
static void undo_around_lips(kkh_face_poser *poser, float spacing)
{
    const kkh_vec3 lip = bone_tail(poser, "oris01");
    const float chin = kkh_min(bone_tail(poser, "jaw").y, lip.y - 0.1f * spacing);
    for (kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->count; each++) {
        const kkh_vec3 from_lip = kkh_v3_sub(each->position, lip);
        const float share =
            kkh_smoothstep(chin - 0.15f * spacing, lip.y - 0.05f * spacing, each->position.y) *
            kkh_smoothstep(0.95f * spacing, 0.35f * spacing, fabsf(from_lip.x)) *
            kkh_smoothstep(-0.9f * spacing, -0.4f * spacing, from_lip.z);
        scale_offsets(each, each->is_skin ? -share : 0.0f);
    }
}

/* The lids' edges are left to their bones, which keep them on the eyeball. */
static void push_skin(kkh_face_poser *poser, const kkh_face_shape *shape, const kkh_skin_push *push,
                      float millimetre)
{
    for (kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->count; each++) {
        if (each->ground == KKH_NONE || each->is_lash)
            continue;
        const kkh_site *site = kkh_site_of(poser->survey, each->ground);
        const kkh_vec3 normal = kkh_v3_at(poser->survey->body->normals, each->ground);
        if (push->lip != 0 && kkh_above_mouth(site, normal) != (push->lip > 0))
            continue;
        const float left = kkh_smoothstep(-8.0f, 8.0f, site->at.x);
        const float side = !shape->is_sided ? 1.0f : shape->on_right ? 1.0f - left : left;
        const float share =
            side * kkh_patch(site->at, push->at, push->reach) * kkh_smoothstep(4.0f, 10.0f, site->lid_ring);
        each->offset =
            kkh_v3_add_scaled(each->offset, kkh_v3(push->by.x * (2.0f * left - 1.0f), push->by.y, push->by.z),
                              share * millimetre);
    }
}

static void halve(kkh_face_poser *poser, bool on_right, float spacing)
{
    const float middle = bone_tail(poser, "oris05").x;
    const float fade = (on_right ? -0.25f : 0.25f) * spacing;
    for (kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->count; each++)
        scale_offsets(each, kkh_smoothstep(middle - fade, middle + fade, each->position.x));
}

void kkh_face_pose(kkh_face_poser *poser, const kkh_face_shape *shape)
{
    if (shape->finish == KKH_SHAPE_BLINK) {
        kkh_face_blink(poser, shape);
        return;
    }
    kkh_face_blend(poser, &shape->blend, 1.0f, (kkh_range){0, poser->count});
    const float spacing = kkh_max(kkh_v3_distance(kkh_face_eye(poser, 0), kkh_face_eye(poser, 1)), 1e-4f);
    if (shape->finish == KKH_SHAPE_UNDONE_LIPS)
        undo_around_lips(poser, spacing);
    if (shape->finish == KKH_SHAPE_HALVED)
        halve(poser, shape->on_right, spacing);
    for (size_t push = 0; push < shape->push_count; push++)
        push_skin(poser, shape, &shape->pushes[push], 0.5f * spacing / poser->survey->eye.x);
}

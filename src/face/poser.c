#include "face/poser.h"

#include "face/brows.h"
#include "geometry/aabb_tree.h"
#include "geometry/triangles.h"
#include "skin/marks/marks.h"

#include <string.h>

static const float root_reach = 0.02f; /* metres from a part's vertex to the skin whose pushes it follows */

typedef struct gatherer {
    kkh_arena *scratch;
    kkh_face_poser *poser;
    kkh_vec3 lip; /* the front of the lower one */
    float mouth_middle, chin;
    kkh_aabb_tree pushed; /* built when a part first needs it */
    uint32_t *pushed_nodes;
} gatherer;

static kkh_vec3 bone_tail(const kkh_face_source *source, const char *name)
{
    const uint32_t bone = kkh_rig_find_joint(source->wearer->body->rig, name);
    return source->joints[source->wearer->pack->bones[bone == KKH_NONE ? 0 : bone].tail];
}

static kkh_face_point *add_point(const gatherer *work, kkh_vec3 position, const uint16_t *joints,
                                 const float *weights, bool is_skin)
{
    kkh_face_poser *poser = work->poser;
    const float spacing = poser->eye_spacing;
    kkh_face_point *point = &poser->points[poser->point_count++];
    *point = (kkh_face_point){.position = position, .root = KKH_NONE};
    for (size_t slot = 0; slot < 4; slot++) {
        if (weights[slot] > 0.0f && kkh_bit_test(poser->topology->moving_bones, joints[slot])) {
            point->bones[point->bone_count] = joints[slot];
            point->weights[point->bone_count++] = weights[slot];
        }
    }
    point->left_weight = kkh_smoothstep(-0.25f * spacing, 0.25f * spacing, position.x - work->mouth_middle);
    if (is_skin)
        point->lip_weight =
            kkh_smoothstep(work->chin - 0.15f * spacing, work->lip.y - 0.05f * spacing, position.y) *
            kkh_smoothstep(0.95f * spacing, 0.35f * spacing, fabsf(position.x - work->lip.x)) *
            kkh_smoothstep(-0.9f * spacing, -0.4f * spacing, position.z - work->lip.z);
    return point;
}

/* Skin slides more than it turns, so a node's normal comes from its triangles and not from its bones. */
static void add_bare_body(const gatherer *work)
{
    kkh_face_poser *poser = work->poser;
    const kkh_face_topology *topology = poser->topology;
    const kkh_body *body = poser->source->wearer->body;
    kkh_face_point *points = poser->points;
    for (const kkh_face_node *node = topology->nodes; node < topology->nodes + topology->node_count; node++)
        add_point(work, kkh_v3_at(body->positions, node->vertex), body->joints + 4 * (size_t)node->vertex,
                  body->weights + 4 * (size_t)node->vertex, node->is_skin);
    for (const uint32_t *corners = topology->indices; corners < topology->indices + topology->index_count;
         corners += 3) {
        const kkh_vec3 normal = kkh_area_normal(points[corners[0]].position, points[corners[1]].position,
                                                points[corners[2]].position);
        for (size_t corner = 0; corner < 3; corner++)
            points[corners[corner]].normal = kkh_v3_add(points[corners[corner]].normal, normal);
    }
    for (uint32_t node = 0; node < topology->node_count; node++)
        points[node].normal = kkh_v3_unit(points[node].normal);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const uint32_t node = topology->node_of[body->source_vertex[vertex]];
        if (node < topology->moving_count)
            poser->vertices[poser->vertex_count++] = (kkh_face_vertex){vertex, node};
    }
}

static bool index_pushed_skin(gatherer *work)
{
    const kkh_face_topology *topology = work->poser->topology;
    if (work->pushed_nodes)
        return true;
    uint32_t *vertices = KKH_NEW_RAW(work->scratch, uint32_t, topology->moving_count);
    work->pushed_nodes = KKH_NEW_RAW(work->scratch, uint32_t, topology->moving_count);
    if (!vertices || !work->pushed_nodes)
        return false;
    uint32_t count = 0;
    for (uint32_t node = 0; node < topology->moving_count; node++) {
        vertices[count] = topology->nodes[node].vertex;
        work->pushed_nodes[count] = node;
        count += topology->nodes[node].is_pushed;
    }
    return kkh_aabb_tree_of_points(work->scratch, work->poser->source->wearer->body->positions, vertices,
                                   count, &work->pushed);
}

/* Our own brows and lashes know the vertices that they grow from. Others take the nearest. */
static uint32_t find_root(const gatherer *work, const kkh_fitted_part *fitted, uint32_t vertex)
{
    const kkh_face_poser *poser = work->poser;
    const uint32_t *roots = kkh_brow_roots(fitted->part);
    if (roots)
        return poser->topology->node_of[poser->source->wearer->body->source_vertex[roots[vertex]]];
    const kkh_hit hit = kkh_nearest(&work->pushed, kkh_v3_at(fitted->positions, vertex), root_reach, NULL);
    return hit.item == KKH_NONE ? KKH_NONE : work->pushed_nodes[hit.item];
}

/* Lists the triangles whose corners are all among the points from `first_point` on, which are the part's. */
static bool list_proxy_triangles(const gatherer *work, const kkh_fitted_part *fitted, uint32_t first_point)
{
    kkh_face_poser *poser = work->poser;
    const kkh_part *part = fitted->part;
    uint32_t *point_of = KKH_NEW_RAW(work->scratch, uint32_t, part->vertex_count);
    uint32_t *indices = KKH_NEW_RAW(work->scratch, uint32_t, part->index_count);
    if (!point_of || !indices)
        return false;
    memset(point_of, 0xFF, part->vertex_count * sizeof *point_of);
    poser->proxy = (kkh_face_skin){{first_point, poser->point_count - first_point}, 0, indices};
    for (uint32_t at = poser->vertex_count - poser->proxy.points.count; at < poser->vertex_count; at++)
        point_of[poser->vertices[at].vertex - fitted->first_vertex] = poser->vertices[at].point;
    for (uint32_t first = 0; first < part->index_count; first += 3) {
        bool whole = true;
        for (uint32_t corner = 0; corner < 3; corner++) {
            indices[poser->proxy.index_count + corner] = point_of[kkh_part_index(part, first + corner)];
            whole &= point_of[kkh_part_index(part, first + corner)] != KKH_NONE;
        }
        poser->proxy.index_count += whole ? 3 : 0;
    }
    return true;
}

/* A decal moves exactly as the skin under it does. */
static void add_decal(kkh_face_poser *poser, const kkh_fitted_part *fitted, const uint32_t *roots)
{
    for (uint32_t vertex = 0; vertex < fitted->part->vertex_count; vertex++) {
        const uint32_t node =
            poser->topology->node_of[poser->source->wearer->body->source_vertex[roots[vertex]]];
        if (node < poser->topology->moving_count)
            poser->vertices[poser->vertex_count++] = (kkh_face_vertex){fitted->first_vertex + vertex, node};
    }
}

static bool add_part(gatherer *work, const kkh_fitted_part *fitted)
{
    kkh_face_poser *poser = work->poser;
    const kkh_part *part = fitted->part;
    const uint32_t first_point = poser->point_count;
    const bool is_proxy = strcmp(part->name, "skin") == 0;
    const bool is_lashes = strcmp(part->name, "lashes") == 0;
    const bool is_rooted = is_proxy || is_lashes || strcmp(part->name, "brows") == 0;
    if (is_rooted && !kkh_brow_roots(part) && !index_pushed_skin(work))
        return false;
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint16_t joints[4] = {kkh_part_joint(part, vertex, 0), kkh_part_joint(part, vertex, 1),
                                    kkh_part_joint(part, vertex, 2), kkh_part_joint(part, vertex, 3)};
        const float weights[4] = {kkh_part_weight(part, vertex, 0), kkh_part_weight(part, vertex, 1),
                                  kkh_part_weight(part, vertex, 2), kkh_part_weight(part, vertex, 3)};
        const uint32_t root = is_rooted ? find_root(work, fitted, vertex) : KKH_NONE;
        if (root == KKH_NONE && !kkh_face_bones_move(poser->topology, joints, weights))
            continue;
        poser->vertices[poser->vertex_count++] =
            (kkh_face_vertex){fitted->first_vertex + vertex, poser->point_count};
        kkh_face_point *point =
            add_point(work, kkh_v3_at(fitted->positions, vertex), joints, weights, is_proxy);
        point->normal = kkh_v3_at(fitted->normals, vertex);
        point->is_lash = is_lashes;
        point->root = root;
    }
    return !is_proxy || list_proxy_triangles(work, fitted, first_point);
}

kkh_status kkh_face_poser_start(kkh_arena *scratch, const kkh_face_source *source, kkh_face_poser *poser,
                                kkh_error *error)
{
    const kkh_body *body = source->wearer->body;
    const uint32_t left = kkh_rig_find_joint(body->rig, "eye.L");
    const uint32_t right = kkh_rig_find_joint(body->rig, "eye.R");
    const kkh_skin_survey *survey = NULL;
    *poser = (kkh_face_poser){.source = source};
    KKH_TRY(kkh_pose_units_get(source->wearer->pack, &poser->units, error));
    KKH_TRY(kkh_skin_survey_get(source->wearer, &survey, error));
    if (!survey || left == KKH_NONE || right == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "face shapes need MakeHuman's mesh and its bones eye.L and eye.R");
    KKH_TRY(kkh_face_topology_get(survey, &poser->topology, error));
    poser->eyes[0] = source->frames[left].origin;
    poser->eyes[1] = source->frames[right].origin;
    poser->eye_spacing = kkh_max(kkh_v3_distance(poser->eyes[0], poser->eyes[1]), 1e-4f);
    poser->millimetre = 0.5f * poser->eye_spacing / survey->eye.x;

    size_t part_vertices = 0;
    for (uint32_t part = 0; part < source->part_count; part++)
        part_vertices += source->parts[part].part->vertex_count;
    poser->points = KKH_NEW_RAW(scratch, kkh_face_point, poser->topology->node_count + part_vertices);
    poser->vertices = KKH_NEW_RAW(scratch, kkh_face_vertex, body->vertex_count + part_vertices);
    poser->bone_offsets = KKH_NEW_RAW(scratch, kkh_affine, body->rig->joint_count);
    if (scratch->failed)
        return kkh_fail_memory(error);
    gatherer work = {.scratch = scratch, .poser = poser, .lip = bone_tail(source, "oris01")};
    work.mouth_middle = bone_tail(source, "oris05").x;
    work.chin = kkh_min(bone_tail(source, "jaw").y, work.lip.y - 0.1f * poser->eye_spacing);
    add_bare_body(&work);
    for (const kkh_fitted_part *fitted = source->parts; fitted < source->parts + source->part_count;
         fitted++) {
        const uint32_t *roots = kkh_decal_roots(fitted->part);
        if (roots)
            add_decal(poser, fitted, roots);
        else if (!add_part(&work, fitted))
            return kkh_fail_memory(error);
    }
    return KKH_OK;
}

void kkh_face_pose_bones(const kkh_face_poser *poser, const kkh_unit_blend *blend, float strength,
                         kkh_face_pose *pose)
{
    const kkh_rig *rig = poser->source->wearer->body->rig;
    kkh_quat turns[KKH_MAX_BONES];
    kkh_unit_blend_turns(poser->units, blend, strength, turns);
    *pose = (kkh_face_pose){.offsets = poser->bone_offsets};
    KKH_EACH_BIT (bone, poser->topology->moving_bones, rig->joint_count) {
        const uint32_t parent = rig->parents[bone];
        const kkh_vec3 head = poser->source->frames[bone].origin;
        kkh_vec3 shift = {0.0f, 0.0f, 0.0f};
        KKH_ASSERT(parent == KKH_NONE || parent < bone);
        if (parent != KKH_NONE && kkh_bit_test(pose->moved, parent)) {
            shift = kkh_affine_point(&pose->offsets[parent], head);
            turns[bone] = kkh_quat_mul(turns[parent], turns[bone]);
        } else if (turns[bone].w == 1.0f) {
            continue;
        }
        kkh_affine *offset = &pose->offsets[bone];
        *offset = kkh_affine_rotation(turns[bone]);
        offset->x.x -= 1.0f;
        offset->y.y -= 1.0f;
        offset->z.z -= 1.0f;
        offset->origin = kkh_v3_sub(shift, kkh_affine_direction(offset, head));
        kkh_bit_set(pose->moved, bone);
    }
}

#include "hair/grow/head.h"

#include "base/error.h"
#include "body/roles.h"
#include "geometry/box.h"
#include "pack/prepared.h"

#include <string.h>

#define LOWEST_NAPE (-1.05f) /* in heights of the skull over its middle */
#define NAPE_ATTEMPTS 5u

static kkh_body_segment segment_of_role(uint32_t role)
{
    if (role == KKH_UAL_HEAD)
        return KKH_SEGMENT_HEAD;
    if (role == KKH_UAL_NECK_01)
        return KKH_SEGMENT_NECK;
    if (role == KKH_UAL_UPPERARM_L)
        return KKH_SEGMENT_LEFT_ARM;
    if (role == KKH_UAL_UPPERARM_R)
        return KKH_SEGMENT_RIGHT_ARM;
    const bool hand_or_forearm =
        role >= KKH_UAL_LOWERARM_L && role < KKH_UAL_THIGH_L && role != KKH_UAL_CLAVICLE_R;
    return hand_or_forearm ? KKH_SEGMENT_FAR : KKH_SEGMENT_TRUNK;
}

kkh_status kkh_hair_joints_find(const kkh_rig *rig, kkh_hair_joints *joints, kkh_error *error)
{
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    const uint32_t *of = roles.joint;
    if (of[KKH_UAL_HEAD] == KKH_NONE)
        return kkh_fail(error, KKH_ERROR_MISMATCH, "hair needs a head, and the body's rig has no head joint");
    *joints = (kkh_hair_joints){.head = of[KKH_UAL_HEAD],
                                .chest = of[KKH_UAL_HEAD],
                                .eyes = {roles.eyes[0], roles.eyes[1]},
                                .shoulders = {of[KKH_UAL_UPPERARM_L], of[KKH_UAL_UPPERARM_R]},
                                .elbows = {of[KKH_UAL_LOWERARM_L], of[KKH_UAL_LOWERARM_R]}};
    for (uint32_t role = KKH_UAL_PELVIS; role <= KKH_UAL_SPINE_03; role++)
        if (of[role] != KKH_NONE)
            joints->chest = of[role];
    for (uint32_t joint = 0; joint < rig->joint_count && joint < KKH_MAX_JOINTS; joint++)
        joints->segments[joint] = (uint8_t)segment_of_role(roles.carrier[joint]);
    return KKH_OK;
}

kkh_body_segment kkh_segment_of(const kkh_hair_joints *joints, const kkh_body *body, uint32_t vertex)
{
    float sums[KKH_SEGMENT_FAR + 1] = {0};
    uint8_t best = KKH_SEGMENT_TRUNK;
    for (size_t i = 4 * (size_t)vertex; i < 4 * (size_t)vertex + 4; i++) {
        const uint8_t segment = joints->segments[body->joints[i]];
        sums[segment] += body->weights[i];
        if (sums[segment] > sums[best])
            best = segment;
    }
    return (kkh_body_segment)best;
}

typedef struct survey {
    const kkh_body *body;
    const uint32_t *indices; /* of the skin */
    uint32_t index_count;
    uint8_t *segments; /* for each vertex; KKH_SEGMENT_FAR if no triangle of the skin uses it */
    kkh_vec3 centre;
    kkh_vec3 shrink;    /* makes the skull round, with a radius of about 1 */
    float nape_stretch; /* of what is below the middle at the back, which raises the hairline there */
    float reaches[KKH_HEAD_NODES];
    uint32_t attempt;              /* at the nape */
    uint32_t hits[KKH_HEAD_NODES]; /* the triangle that each node's ray met, from 1; or 0 */
    kkh_chart_point *charted; /* for each vertex, once a triangle has needed it; until then u is negative */
} survey;

static kkh_vec3 on_sphere(const survey *skull, uint32_t vertex)
{
    const kkh_vec3 at = kkh_v3_sub(kkh_v3_at(skull->body->positions, vertex), skull->centre);
    return kkh_v3(at.x * skull->shrink.x, at.y * skull->shrink.y, at.z * skull->shrink.z);
}

/* Returns whether the head has any breadth above that height. */
static bool head_bounds(const survey *skull, float above, kkh_box *box)
{
    *box = KKH_BOX_EMPTY;
    for (uint32_t i = 0; i < skull->body->vertex_count; i++)
        if (skull->segments[i] == KKH_SEGMENT_HEAD && kkh_v3_at(skull->body->positions, i).y >= above)
            kkh_box_add(box, kkh_v3_at(skull->body->positions, i));
    return !kkh_box_is_empty(*box) && kkh_box_size(*box).x > 1e-4f && kkh_box_size(*box).z > 1e-4f;
}

/* The eyes' height from their joints, or else from the rule that they lie halfway up the head. */
static float eye_height(const survey *skull, const kkh_hair_joints *joints, float chin, float top,
                        kkh_frame *frames)
{
    const float estimate = kkh_lerp(chin, top, 0.48f);
    if (joints->eyes[0] == KKH_NONE || joints->eyes[1] == KKH_NONE)
        return estimate;
    kkh_rig_frames(skull->body->rig, frames);
    const float height = 0.5f * (frames[joints->eyes[0]].origin.y + frames[joints->eyes[1]].origin.y);
    return height > chin && height < kkh_lerp(chin, top, 0.9f) ? height : estimate;
}

static kkh_status find_skull(survey *skull, const kkh_hair_joints *joints, kkh_frame *frames,
                             kkh_error *error)
{
    kkh_box box;
    if (!head_bounds(skull, -INFINITY, &box) || !(box.high.y - box.low.y > 1e-4f))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "hair needs a head, and the joint \"%.80s\" carries no skin",
                        skull->body->rig->names[joints->head]);
    const float eyes = eye_height(skull, joints, box.low.y, box.high.y, frames);
    const float middle = kkh_lerp(eyes, box.high.y, 0.207f);
    const float top = box.high.y;
    /* Above the ears and the nose. */
    if (!head_bounds(skull, middle, &box))
        head_bounds(skull, -INFINITY, &box);
    skull->centre = kkh_v3(0.5f * (box.low.x + box.high.x), middle, kkh_lerp(box.low.z, box.high.z, 0.49f));
    skull->shrink = kkh_v3(0.78f * 2.0f / (box.high.x - box.low.x), 1.0f / (top - middle),
                           2.0f / (box.high.z - box.low.z));
    return KKH_OK;
}

static bool near_ear(kkh_vec3 direction)
{
    return fabsf(direction.x) > 0.68f && direction.y < 0.0f && fabsf(direction.z) < 0.5f;
}

/* Keeps the outermost hit, or beside an ear the innermost. */
static void cast(survey *skull, kkh_head *head, uint32_t index, const uint32_t *corners, const kkh_vec3 *at)
{
    const kkh_vec3 ray = head->directions[index];
    const float barycentric[3] = {kkh_v3_dot(ray, kkh_v3_cross(at[1], at[2])),
                                  kkh_v3_dot(ray, kkh_v3_cross(at[2], at[0])),
                                  kkh_v3_dot(ray, kkh_v3_cross(at[0], at[1]))};
    const float sum = barycentric[0] + barycentric[1] + barycentric[2];
    if (!(sum > 1e-12f) || kkh_min(barycentric[0], kkh_min(barycentric[1], barycentric[2])) < -1e-4f * sum)
        return;
    const float reach = kkh_v3_dot(at[0], kkh_v3_cross(at[1], at[2])) / sum;
    kkh_head_node *node = &head->nodes[index];
    if (reach < 0.4f || reach > 2.0f || (node->found && near_ear(ray) == (reach > skull->reaches[index])))
        return;
    skull->reaches[index] = reach;
    skull->hits[index] = (uint32_t)(corners - skull->indices) / 3 + 1;
    node->found = true;
    for (uint32_t i = 0; i < 3; i++) {
        node->vertices[i] = corners[i];
        node->barycentric[i] = barycentric[i] / sum;
    }
}

static kkh_vec3 stretch_nape(const survey *skull, kkh_vec3 at)
{
    if (at.y < 0.0f)
        at.y *= kkh_lerp(1.0f, skull->nape_stretch, kkh_smoothstep(0.1f, -0.3f, at.z));
    return at;
}

static void cast_at_triangle(survey *skull, kkh_head *head, const uint32_t *corners)
{
    const float last = KKH_HEAD_SIDE - 1;
    kkh_vec3 at[3];
    kkh_vec3 low = kkh_v3(last, last, 0.0f);
    kkh_vec3 high = {0};
    for (uint32_t i = 0; i < 3; i++) {
        at[i] = stretch_nape(skull, on_sphere(skull, corners[i]));
        if (skull->charted[corners[i]].u < 0.0f)
            skull->charted[corners[i]] = kkh_chart_of(kkh_v3_unit(at[i]));
        const kkh_chart_point point = skull->charted[corners[i]];
        low = kkh_v3_min(low, kkh_v3(point.u * last, point.v * last, 0.0f));
        high = kkh_v3_max(high, kkh_v3(point.u * last, point.v * last, 0.0f));
    }
    /* Edges bow on the chart, and long ones most. */
    const float span = kkh_max(high.x - low.x, high.y - low.y);
    const float slack = span * (0.1f + 0.05f * span);
    const uint32_t last_row = (uint32_t)kkh_clamp(high.y + slack, 0.0f, last);
    const uint32_t last_column = (uint32_t)kkh_clamp(high.x + slack, 0.0f, last);
    for (uint32_t row = (uint32_t)kkh_clamp(low.y - slack + 0.99f, 0.0f, last); row <= last_row; row++)
        for (uint32_t column = (uint32_t)kkh_clamp(low.x - slack + 0.99f, 0.0f, last); column <= last_column;
             column++)
            cast(skull, head, row * KKH_HEAD_SIDE + column, corners, at);
}

static void finish_node(const survey *skull, kkh_head_node *node, kkh_vec3 direction)
{
    uint16_t joints[12];
    float weights[12];
    kkh_vec3 normal = {0};
    for (uint32_t i = 0; i < 12; i++) {
        const size_t from = 4 * (size_t)node->vertices[i / 4] + i % 4;
        joints[i] = skull->body->joints[from];
        weights[i] = skull->body->weights[from] * kkh_max(node->barycentric[i / 4], 0.0f);
    }
    kkh_keep_four_weights(joints, weights, 12, node->joints, node->weights);
    for (uint32_t i = 0; i < 3; i++)
        normal = kkh_v3_add_scaled(normal, kkh_v3_at(skull->body->normals, node->vertices[i]),
                                   node->barycentric[i]);
    node->smooth = kkh_v3_dot(normal, direction) > (near_ear(direction) ? 0.75f : 0.35f);
}

/* Of the nodes that met skin and have a neighbour that did not, since only those can be nearest to one. */
static uint32_t list_shore(const kkh_head *head, uint16_t *shore)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++) {
        const kkh_head_node *node = &head->nodes[i];
        const bool is_inland = i >= KKH_HEAD_SIDE && i + KKH_HEAD_SIDE < KKH_HEAD_NODES && node[-1].found &&
                               node[1].found && node[-KKH_HEAD_SIDE].found && node[KKH_HEAD_SIDE].found;
        if (node->found && !is_inland)
            shore[count++] = (uint16_t)i;
    }
    return count;
}

static uint32_t nearest_of(const kkh_head *head, const uint16_t *nodes, uint32_t count, uint32_t index)
{
    uint32_t nearest = 0;
    float best = -2.0f;
    for (const uint16_t *node = nodes; node < nodes + count; node++) {
        const float closeness = kkh_v3_dot(head->directions[*node], head->directions[index]);
        nearest = closeness > best ? *node : nearest;
        best = kkh_max(closeness, best);
    }
    return nearest;
}

static void cast_all(survey *skull, kkh_head *head)
{
    memset(head->nodes, 0, sizeof head->nodes);
    memset(skull->hits, 0, sizeof skull->hits);
    for (uint32_t i = 0; i < skull->body->vertex_count; i++)
        skull->charted[i].u = -1.0f;
    for (uint32_t i = 0; i + 2 < skull->index_count; i += 3) {
        bool on_head = false;
        for (uint32_t corner = i; corner < i + 3; corner++)
            on_head |= skull->segments[skull->indices[corner]] == KKH_SEGMENT_HEAD ||
                       skull->segments[skull->indices[corner]] == KKH_SEGMENT_NECK;
        if (on_head)
            cast_at_triangle(skull, head, skull->indices + i);
    }
}

static float nape_height(const survey *skull, const kkh_head *head)
{
    const kkh_vec3 nape = kkh_chart_polar(0.5f, kkh_hairline_polar(0.5f));
    const kkh_head_node *node = &head->nodes[kkh_head_nearest_node(kkh_chart_of(nape))];
    float height = node->found ? 0.0f : -INFINITY;
    for (uint32_t i = 0; i < 3 && node->found; i++)
        height += node->barycentric[i] * on_sphere(skull, node->vertices[i]).y;

    return height;
}

static void start_attempt(survey *skull, uint32_t attempt)
{
    skull->attempt = attempt;
    skull->nape_stretch = 1.0f + 0.15f * (float)attempt;
}

static void archive_hits(kkh_archive *archive, void *object)
{
    survey *skull = object;
    kkh_archive_count(archive, &skull->attempt, NAPE_ATTEMPTS - 1);
    kkh_archive_ids(archive, skull->hits, KKH_HEAD_NODES, 1, skull->index_count / 3 + 1);
}

/* Casts each ray only at the triangle that a pack says it meets. False if one does not, or none does. */
static bool cast_at_hits(survey *skull, kkh_head *head)
{
    bool any = false;
    start_attempt(skull, skull->attempt);
    for (uint32_t node = 0; node < KKH_HEAD_NODES; node++) {
        if (skull->hits[node] == 0)
            continue;
        const uint32_t *corners = skull->indices + 3 * (size_t)(skull->hits[node] - 1);
        kkh_vec3 at[3];
        for (size_t i = 0; i < 3; i++)
            at[i] = stretch_nape(skull, on_sphere(skull, corners[i]));
        cast(skull, head, node, corners, at);
        if (!head->nodes[node].found)
            return false;
        any = true;
    }
    return any;
}

static kkh_status cast_rays(const kkh_pack *pack, survey *skull, kkh_head *head, kkh_error *error)
{
    static const char name[] = "scalp";
    bool found = false;
    KKH_TRY(kkh_prepared_read(pack, name, archive_hits, skull, &found, error));
    if (found && cast_at_hits(skull, head))
        return KKH_OK;
    /* On a thick neck the hairline's ray would land between the shoulders. */
    for (uint32_t attempt = 0; attempt < NAPE_ATTEMPTS; attempt++) {
        start_attempt(skull, attempt);
        cast_all(skull, head);
        if (nape_height(skull, head) > LOWEST_NAPE)
            break;
    }
    kkh_prepared_record(pack, name, 0, archive_hits, skull);
    return KKH_OK;
}

static kkh_status bind_nodes(const kkh_pack *pack, survey *skull, kkh_head *head, kkh_error *error)
{
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++) {
        const uint32_t row = i / KKH_HEAD_SIDE;
        head->directions[i] = kkh_chart_direction((kkh_chart_point){
            (float)(i % KKH_HEAD_SIDE) / (KKH_HEAD_SIDE - 1), (float)row / (KKH_HEAD_SIDE - 1)});
    }
    KKH_TRY(cast_rays(pack, skull, head, error));
    uint32_t above = 0;
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++) {
        if (head->nodes[i].found) {
            finish_node(skull, &head->nodes[i], head->directions[i]);
            above += head->directions[i].y > 0.0f;
        }
    }
    if (above < KKH_HEAD_NODES / 20)
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "hair needs a head, and what the joint \"%.80s\" carries has no scalp",
                        skull->body->rig->names[head->joints.head]);

    uint16_t shore[KKH_HEAD_NODES];
    const uint32_t shore_count = list_shore(head, shore);
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++) {
        if (!head->nodes[i].found) {
            head->nodes[i] = head->nodes[nearest_of(head, shore, shore_count, i)];
            head->nodes[i].found = head->nodes[i].smooth = false;
        }
        for (uint32_t corner = 0; corner < 3; corner++)
            kkh_bit_set(head->blocks, head->nodes[i].vertices[corner] / KKH_BLOCK);
    }
    return KKH_OK;
}

static bool on_trunk(const survey *skull, uint32_t vertex)
{
    return skull->segments[vertex] != KKH_SEGMENT_HEAD && skull->segments[vertex] != KKH_SEGMENT_FAR &&
           on_sphere(skull, vertex).y > -13.0f;
}

/* Counts the lists, and fills those that have been allocated. */
static void list_surroundings(const survey *skull, kkh_head *head)
{
    float best = INFINITY;
    head->side_count = head->trunk_vertex_count = head->trunk_edge_count = 0;
    head->collar_vertex = head->nodes[0].vertices[0];
    for (uint32_t i = 0; i < skull->body->vertex_count; i++) {
        const kkh_vec3 at = on_sphere(skull, i);
        if (skull->segments[i] == KKH_SEGMENT_HEAD && fabsf(at.x) > 0.6f && at.y < 0.1f) {
            if (head->sides)
                head->sides[head->side_count] = i;
            head->side_count++;
        }
        if (!on_trunk(skull, i))
            continue;
        if (head->trunk_vertices)
            head->trunk_vertices[head->trunk_vertex_count] = i;
        head->trunk_vertex_count++;
        const float distance = kkh_v3_distance(at, kkh_v3(0.0f, -2.6f, 0.3f));
        if (distance < best) {
            best = distance;
            head->collar_vertex = i;
        }
    }
    for (uint32_t i = 0; i < skull->index_count; i++) {
        const uint32_t from = skull->indices[i];
        const uint32_t to = skull->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (!on_trunk(skull, from) || on_sphere(skull, from).y - on_sphere(skull, to).y < 0.3f)
            continue;
        if (head->trunk_edges) {
            head->trunk_edges[2 * (size_t)head->trunk_edge_count] = from;
            head->trunk_edges[2 * (size_t)head->trunk_edge_count + 1] = to;
        }
        head->trunk_edge_count++;
    }
}

static kkh_status survey_head(kkh_arena *arena, const kkh_wearer *wearer, kkh_head *head, kkh_error *error)
{
    const kkh_body *body = wearer->reference;
    KKH_TRY(kkh_hair_joints_find(body->rig, &head->joints, error));
    survey *skull = KKH_NEW(arena, survey, 1);
    uint8_t *segments = KKH_NEW_RAW(arena, uint8_t, body->vertex_count);
    kkh_frame *frames = KKH_NEW_RAW(arena, kkh_frame, body->rig->joint_count);
    kkh_chart_point *charted = KKH_NEW_RAW(arena, kkh_chart_point, body->vertex_count);
    head->blocks = KKH_NEW(arena, uint64_t, kkh_words_for(kkh_blocks_for(body->vertex_count)));
    if (arena->failed)
        return kkh_fail_memory(error);
    skull->body = body;
    skull->segments = segments;
    skull->charted = charted;
    head->may_be_coarse = !wearer->pack;
    /* A look's body begins with its skin. Of any other, every surface may be. */
    skull->indices = body->indices + (wearer->pack ? body->surfaces[0].first_index : 0);
    skull->index_count = wearer->pack ? body->surfaces[0].index_count : body->index_count;
    memset(segments, KKH_SEGMENT_FAR, body->vertex_count);
    for (uint32_t i = 0; i < skull->index_count; i++)
        if (segments[skull->indices[i]] == KKH_SEGMENT_FAR)
            segments[skull->indices[i]] = (uint8_t)kkh_segment_of(&head->joints, body, skull->indices[i]);
    KKH_TRY(find_skull(skull, &head->joints, frames, error));
    KKH_TRY(bind_nodes(wearer->pack, skull, head, error));
    kkh_scalp_plan_fill(head, body, wearer->kernel);
    list_surroundings(skull, head);
    head->sides = KKH_NEW_RAW(arena, uint32_t, head->side_count);
    head->trunk_vertices = KKH_NEW_RAW(arena, uint32_t, head->trunk_vertex_count);
    head->trunk_edges = KKH_NEW_RAW(arena, uint32_t, 2 * (size_t)head->trunk_edge_count);
    if (arena->failed)
        return kkh_fail_memory(error);
    list_surroundings(skull, head);
    for (size_t at = 1; 2 * at < head->trunk_vertex_count; at++) {
        const uint32_t passed_over = head->trunk_vertices[at];
        head->trunk_vertices[at] = head->trunk_vertices[2 * at];
        head->trunk_vertices[2 * at] = passed_over;
    }
    kkh_bit_set(head->blocks, head->collar_vertex / KKH_BLOCK);
    kkh_arena_free(arena, charted);
    kkh_arena_free(arena, frames);
    kkh_arena_free(arena, segments);
    kkh_arena_free(arena, skull);
    return KKH_OK;
}

static kkh_status build_head(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    kkh_head *head = KKH_NEW(arena, kkh_head, 1);
    if (!head)
        return kkh_fail_memory(error);
    *item = head;
    kkh_hairline_init(&head->hairline);
    return survey_head(arena, context, head, error);
}

kkh_status kkh_head_get(const kkh_wearer *wearer, const kkh_head **head, kkh_error *error)
{
    const void *item;
    KKH_TRY(kkh_cache_get(wearer->cache, build_head, "", wearer, &item, error));
    *head = item;
    return KKH_OK;
}

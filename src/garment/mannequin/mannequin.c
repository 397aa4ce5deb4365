/* From any rigged body to its welded skin and its landmarks. */
#include "garment/mannequin/mannequin.h"

#include "body/roles.h"
#include "garment/mannequin/gauges.h"
#include "garment/mannequin/shrink_wrap.h"
#include "geometry/aabb_tree.h"
#include "geometry/index_table.h"
#include "geometry/weld.h"

#include <string.h>

enum {
    NECK_SLICES = 6
};

#define ORDINARY_SHOULDER_HEIGHT 1.34f

/* Metres on a person of ordinary size. */
#define WELD_STEP 2e-5f
#define LONGEST_EDGE 0.035f

typedef struct builder {
    const kkh_wearer *wearer;
    kkh_arena *arena; /* for what the mannequin keeps */
    kkh_mannequin *mannequin;
    kkh_roles roles;
    kkh_frame frames[KKH_MAX_JOINTS];
    uint32_t cloth_joints[KKH_MAX_JOINTS]; /* the one that cloth follows in the place of each */
} builder;

static bool is_needed(uint32_t role)
{
    return (role >= KKH_UAL_UPPERARM_L && role <= KKH_UAL_HAND_L) ||
           (role >= KKH_UAL_UPPERARM_R && role <= KKH_UAL_HAND_R) ||
           (role >= KKH_UAL_THIGH_L && role <= KKH_UAL_FOOT_L) ||
           (role >= KKH_UAL_THIGH_R && role <= KKH_UAL_FOOT_R);
}

static kkh_status find_joints(builder *work, kkh_error *error)
{
    static const uint32_t firsts[KKH_TUBES] = {0, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R, KKH_UAL_UPPERARM_L,
                                               KKH_UAL_UPPERARM_R};
    kkh_mannequin *mannequin = work->mannequin;
    kkh_roles_find(work->wearer->reference->rig, &work->roles);
    KKH_TRY(kkh_roles_require(&work->roles, is_needed, "a body that wears clothes", error));
    kkh_rig_frames(work->wearer->reference->rig, work->frames);
    for (int tube = KKH_TUBE_LEFT_LEG; tube < KKH_TUBES; tube++)
        for (uint32_t landmark = 0; landmark < KKH_LANDMARKS_PER_TUBE; landmark++)
            mannequin->joints[tube][landmark] =
                work->frames[work->roles.joint[firsts[tube] + landmark]].origin;

    const kkh_vec3 shoulder = mannequin->joints[KKH_TUBE_LEFT_ARM][0];
    const kkh_vec3 *leg = mannequin->joints[KKH_TUBE_LEFT_LEG];
    mannequin->middle = 0.5f * (leg[0].x + mannequin->joints[KKH_TUBE_RIGHT_LEG][0].x);
    mannequin->shoulder_half_width = shoulder.x - mannequin->middle;
    mannequin->plan.size = shoulder.y / ORDINARY_SHOULDER_HEIGHT;
    if (!(shoulder.y > leg[0].y && leg[0].y > leg[1].y && leg[1].y > leg[2].y && shoulder.y > 1e-3f &&
          shoulder.y < 1e3f && mannequin->shoulder_half_width > 0.0f))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "a body that wears clothes must stand upright on y = 0 at rest, with its left on +X");
    return KKH_OK;
}

/* Cloth follows the parent of a joint that hangs off the spine and leads to no limb, such as a breast's. */
static void choose_cloth_joints(builder *work)
{
    const kkh_rig *rig = work->wearer->reference->rig;
    bool leads_on[KKH_MAX_JOINTS] = {false};
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++)
        for (uint32_t joint = work->roles.joint[role]; joint != KKH_NONE; joint = rig->parents[joint])
            leads_on[joint] = true;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        const uint32_t role = work->roles.carrier[joint];
        const bool gives_way = !leads_on[joint] && role >= KKH_UAL_SPINE_01 && role <= KKH_UAL_SPINE_03;
        work->cloth_joints[joint] = gives_way ? work->cloth_joints[rig->parents[joint]] : joint;
    }
}

static kkh_cloth_point point_from_vertex(const void *context, uint32_t vertex)
{
    const builder *work = context;
    const kkh_body *body = work->wearer->reference;
    kkh_cloth_point point = {.position = kkh_v3_at(body->positions, vertex),
                             .normal = kkh_v3_at(body->normals, vertex),
                             .skin = kkh_v3_at(body->positions, vertex),
                             .anchor = vertex};
    point.values[KKH_POINT_SHADE] = 1.0f;
    point.values[KKH_POINT_SCRATCH] = point.position.x - work->mannequin->middle;
    point.values[KKH_POINT_SIDE] = point.values[KKH_POINT_SCRATCH] / work->mannequin->plan.size;
    for (size_t slot = 4 * (size_t)vertex; slot < 4 * (size_t)vertex + 4; slot++) {
        const uint32_t role = work->roles.carrier[body->joints[slot]];
        const float weight = body->weights[slot];
        kkh_influences_add(&point.joints, work->cloth_joints[body->joints[slot]], weight);
        if (role == KKH_UAL_HEAD)
            point.values[KKH_POINT_HEAD] += weight;
        else if (role >= KKH_UAL_CALF_L && role != KKH_UAL_THIGH_R) /* shins may cross the middle */
            point.values[KKH_POINT_SIDE] += role < KKH_UAL_THIGH_R ? weight : -weight;
        else if (role >= KKH_UAL_UPPERARM_L && role < KKH_UAL_THIGH_L && role != KKH_UAL_CLAVICLE_R)
            point.values[KKH_GAUGE_SLEEVE] += weight;
    }
    return point;
}

/* Vertices with the same entry in `places` become one point. Those of the head get none. */
static void weld_surface(const builder *work, const kkh_surface *surface, const uint32_t *places,
                         kkh_index_table *welded)
{
    const kkh_body *body = work->wearer->reference;
    kkh_mannequin *mannequin = work->mannequin;
    for (uint32_t at = surface->first_index; at + 3 <= surface->first_index + surface->index_count; at += 3) {
        uint32_t corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = body->indices[at + corner];
            uint32_t *index = kkh_index_table_at(welded, places[vertex]);
            if (*index == KKH_NONE) {
                const kkh_cloth_point point = point_from_vertex(work, vertex);
                if (point.values[KKH_POINT_HEAD] < 0.8f)
                    *index = kkh_cloth_add_point(&mannequin->cloth, point);
            }
            corners[corner] = mannequin->point_of_vertex[vertex] = *index;
        }
        if (corners[0] != KKH_NONE && corners[1] != KKH_NONE && corners[2] != KKH_NONE)
            kkh_cloth_add_triangle(&mannequin->cloth, corners[0], corners[1], corners[2], 0);
    }
}

static kkh_status weld(const builder *work, kkh_arena *scratch, kkh_error *error)
{
    const kkh_body *body = work->wearer->reference;
    kkh_mannequin *mannequin = work->mannequin;
    kkh_index_table welded;
    mannequin->point_of_vertex = KKH_NEW_RAW(work->arena, uint32_t, body->vertex_count);
    const uint32_t *places = work->wearer->pack ? body->source_vertex
                                                : kkh_weld(scratch, body->positions, body->vertex_count,
                                                           WELD_STEP * mannequin->plan.size);
    if (!places || !mannequin->point_of_vertex || !kkh_index_table_make(scratch, body->vertex_count, &welded))
        return kkh_fail_memory(error);
    memset(mannequin->point_of_vertex, 0xFF, body->vertex_count * sizeof(uint32_t));
    for (uint32_t surface = 0; surface < body->surface_count; surface++)
        if (!work->wearer->pack || strcmp(body->surfaces[surface].name, "skin") == 0)
            weld_surface(work, &body->surfaces[surface], places, &welded);
    if (!work->wearer->pack) {
        kkh_cloth_split(&mannequin->cloth, KKH_POINT_SCRATCH, 0.0f, NULL);
        kkh_cloth_refine(&mannequin->cloth, LONGEST_EDGE * mannequin->plan.size);
    }
    if (scratch->failed)
        return kkh_fail_memory(error);
    return mannequin->cloth.triangle_count > 0
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_MISMATCH, "the body has no skin below its head to dress");
}

/* The half width of the narrowest slice between the shoulders and the head. */
static float measure_neck(const kkh_mannequin *mannequin, float top)
{
    const float bottom = mannequin->joints[KKH_TUBE_LEFT_ARM][0].y;
    float widths[NECK_SLICES] = {0.0f};
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        const float slice = (point->skin.y - bottom) / (top - bottom) * NECK_SLICES;
        if (slice >= 0.0f && slice < NECK_SLICES && point->values[KKH_POINT_HEAD] < 0.5f)
            widths[(int)slice] = kkh_max(widths[(int)slice], fabsf(point->skin.x - mannequin->middle));
    }
    float narrowest = 0.6f * mannequin->shoulder_half_width;
    for (int slice = 0; slice < NECK_SLICES; slice++)
        if (widths[slice] > 0.2f * mannequin->shoulder_half_width)
            narrowest = kkh_min(narrowest, widths[slice]);
    return narrowest;
}

static void measure_neck_depth(kkh_mannequin *mannequin)
{
    const float size = mannequin->plan.size;
    float front = mannequin->joints[KKH_TUBE_TRUNK][0].z + 0.01f * size;
    float back = front;
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        const float above = point->skin.y - mannequin->plan.height +
                            KKH_NECK_LEAN * (point->skin.z - mannequin->joints[KKH_TUBE_TRUNK][0].z);
        if (fabsf(above) < 0.012f * size &&
            fabsf(point->skin.x - mannequin->middle) < mannequin->neck_half_width &&
            point->values[KKH_POINT_HEAD] < 0.2f) {
            front = kkh_max(front, point->skin.z);
            back = kkh_min(back, point->skin.z);
        }
    }
    mannequin->neck_z = 0.5f * (front + back);
    mannequin->neck_half_depth = 0.5f * (front - back);
}

/* Finds the base of the neck and the crotch on the skin, and sets the other levels between them. */
static void find_levels(const builder *work)
{
    kkh_mannequin *mannequin = work->mannequin;
    const float size = mannequin->plan.size;
    const kkh_vec3 shoulder = mannequin->joints[KKH_TUBE_LEFT_ARM][0];
    const kkh_vec3 hip = mannequin->joints[KKH_TUBE_LEFT_LEG][0];
    const float thigh = hip.y - mannequin->joints[KKH_TUBE_LEFT_LEG][1].y;
    const uint32_t head = work->roles.joint[KKH_UAL_HEAD];
    const float top =
        kkh_max(head == KKH_NONE ? 0.0f : work->frames[head].origin.y, shoulder.y + 0.08f * size);
    mannequin->neck_half_width = 1.22f * measure_neck(mannequin, top); /* it widens towards its base */

    float neck = shoulder.y + 0.02f * size;
    float crotch = hip.y - 0.1f * thigh;
    for (uint32_t index = 0; index < mannequin->cloth.point_count; index++) {
        const kkh_cloth_point *point = &mannequin->cloth.points[index];
        const float across = fabsf(point->skin.x - mannequin->middle);
        if (across > mannequin->neck_half_width + 0.012f * size && point->skin.y < top &&
            across < mannequin->shoulder_half_width && point->values[KKH_POINT_HEAD] < 0.1f)
            neck = kkh_max(neck, point->skin.y);
        if (across < 0.002f * size && point->skin.y > hip.y - 0.45f * thigh)
            crotch = kkh_min(crotch, point->skin.y);
    }
    const float armpit = shoulder.y - 0.17f * (shoulder.y - hip.y);
    const float heights[KKH_LANDMARKS_PER_TUBE] = {neck, armpit, 0.5f * (armpit + crotch)};
    for (int landmark = 0; landmark < KKH_LANDMARKS_PER_TUBE; landmark++)
        mannequin->joints[KKH_TUBE_TRUNK][landmark] =
            kkh_v3(mannequin->middle, heights[landmark], 0.5f * (shoulder.z + hip.z));
    mannequin->joints[KKH_TUBE_LEFT_LEG][0].y = mannequin->joints[KKH_TUBE_RIGHT_LEG][0].y = crotch;
    mannequin->plan.height = neck;
}

/* A wrap hangs a little lower between the legs than the body does. */
static void lower_crotch(kkh_mannequin *mannequin, const kkh_cloth *wrap)
{
    const float own = mannequin->joints[KKH_TUBE_LEFT_LEG][0].y;
    const float lowest = kkh_lerp(own, mannequin->joints[KKH_TUBE_LEFT_LEG][1].y, 0.12f);
    float crotch = own;
    for (uint32_t index = 0; index < wrap->point_count; index++) {
        const kkh_vec3 skin = wrap->points[index].skin;
        if (fabsf(skin.x - mannequin->middle) < 0.001f * mannequin->plan.size && skin.y > lowest)
            crotch = kkh_min(crotch, skin.y);
    }
    mannequin->joints[KKH_TUBE_LEFT_LEG][0].y = mannequin->joints[KKH_TUBE_RIGHT_LEG][0].y = crotch;
}

/* Appends the wrap, and finds its point nearest to each of the mannequin's own. False if memory ran out. */
static bool attach_wrap(const builder *work, const kkh_cloth *wrap, kkh_arena *scratch)
{
    kkh_mannequin *mannequin = work->mannequin;
    kkh_cloth *cloth = &mannequin->cloth;
    const uint32_t first = mannequin->own_point_count;
    kkh_cloth_append(cloth, wrap, NULL);
    const uint32_t count = cloth->point_count - first;
    float *positions = KKH_NEW_RAW(scratch, float, 3 * (size_t)count);
    mannequin->wrap_of = KKH_NEW_RAW(work->arena, uint32_t, first);
    if (scratch->failed || !mannequin->wrap_of)
        return false;
    for (uint32_t index = 0; index < count; index++)
        kkh_v3_put(positions, index, cloth->points[first + index].skin);
    kkh_aabb_tree tree;
    if (!kkh_aabb_tree_of_points(scratch, positions, NULL, count, &tree))
        return false;
    for (uint32_t index = 0; index < first; index++) {
        const uint32_t nearest = kkh_nearest(&tree, cloth->points[index].skin, INFINITY, NULL).item;
        mannequin->wrap_of[index] = first + (nearest == KKH_NONE ? 0 : nearest);
    }
    return true;
}

static kkh_status add_wrap(const builder *work, kkh_arena *scratch, kkh_error *error)
{
    kkh_mannequin *mannequin = work->mannequin;
    kkh_cloth *cloth = &mannequin->cloth;
    kkh_cloth wrap = {.arena = scratch};
    mannequin->own_point_count = cloth->point_count;
    mannequin->own_triangle_count = cloth->triangle_count;
    if (!work->wearer->pack)
        kkh_shrink_wrap(mannequin, &(kkh_wrap_source){work->wearer->reference, point_from_vertex, work},
                        &wrap);
    if (scratch->failed || (wrap.triangle_count > 0 && !attach_wrap(work, &wrap, scratch)))
        return kkh_fail_memory(error);
    lower_crotch(mannequin, &wrap);
    return KKH_OK;
}

/* Moves the cloth out of the scratch arena, and leaves behind its room to grow. */
static kkh_status keep_cloth(const builder *work, kkh_error *error)
{
    kkh_cloth *cloth = &work->mannequin->cloth;
    cloth->arena = work->arena;
    cloth->points = kkh_arena_copy(work->arena, cloth->points, cloth->point_count, sizeof *cloth->points);
    cloth->triangles =
        kkh_arena_copy(work->arena, cloth->triangles, cloth->triangle_count, sizeof *cloth->triangles);
    return work->arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status gather_skin(const builder *work, kkh_error *error)
{
    kkh_mannequin *mannequin = work->mannequin;
    const kkh_body *body = work->wearer->reference;
    const kkh_cloth *cloth = &mannequin->cloth;
    mannequin->skin = (kkh_oriented_points){body->positions, body->normals};
    mannequin->changes_shape = work->wearer->pack != NULL;
    mannequin->skin_count = work->wearer->pack ? body->vertex_count : cloth->point_count;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        point->origin = index;
        kkh_influences_add(&point->follows, work->wearer->pack ? point->anchor : index, 1.0f);
    }
    if (work->wearer->pack)
        return KKH_OK;
    float *positions = KKH_NEW(cloth->arena, float, 3 * (size_t)cloth->point_count + 1);
    float *normals = KKH_NEW(cloth->arena, float, 3 * (size_t)cloth->point_count + 1);
    if (!positions || !normals)
        return kkh_fail_memory(error);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_v3_put(positions, index, cloth->points[index].skin);
        kkh_v3_put(normals, index, cloth->points[index].normal);
    }
    mannequin->skin = (kkh_oriented_points){positions, normals};
    return KKH_OK;
}

static kkh_status build_with(builder *work, kkh_arena *scratch, kkh_error *error)
{
    KKH_TRY(find_joints(work, error));
    choose_cloth_joints(work);
    KKH_TRY(weld(work, scratch, error));
    find_levels(work);
    measure_neck_depth(work->mannequin);
    KKH_TRY(add_wrap(work, scratch, error));
    KKH_TRY(keep_cloth(work, error));
    KKH_TRY(gather_skin(work, error));
    return kkh_mannequin_gauge(work->mannequin, scratch, error);
}

static kkh_status build(kkh_arena *arena, const void *wearer, const void **item, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    builder *work = KKH_NEW(&scratch, builder, 1);
    kkh_mannequin *mannequin = KKH_NEW(arena, kkh_mannequin, 1);
    kkh_status status = work && mannequin ? KKH_OK : kkh_fail_memory(error);
    if (status == KKH_OK) {
        work->wearer = wearer;
        work->mannequin = mannequin;
        work->arena = arena;
        mannequin->cloth.arena = &scratch;
        status = build_with(work, &scratch, error);
        mannequin->cloth.arena = NULL;
    }
    kkh_arena_release(&scratch);
    *item = mannequin;
    return status;
}

kkh_status kkh_mannequin_get(const kkh_wearer *wearer, const kkh_mannequin **mannequin, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, "", wearer, &item, error));
    *mannequin = item;
    return KKH_OK;
}

float kkh_mannequin_height_of_level(const kkh_mannequin *mannequin, float level)
{
    float heights[2 * KKH_LANDMARKS_PER_TUBE + 1] = {0.0f};
    for (int at = 0; at < 2 * KKH_LANDMARKS_PER_TUBE; at++)
        heights[at] = mannequin->joints[at / KKH_LANDMARKS_PER_TUBE][at % KKH_LANDMARKS_PER_TUBE].y;
    const int above = (int)kkh_clamp(level, 0.0f, KKH_LEVEL_ANKLES);
    return kkh_lerp(heights[above], heights[above + 1], level - (float)above);
}

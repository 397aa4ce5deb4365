/* From any rigged body to its welded skin and its landmarks. */
#include "garment/cut/figure.h"

#include "body/roles.h"

#include <string.h>

enum {
    NECK_SLICES = 6
};

#define ORDINARY_SHOULDER_HEIGHT 1.34f

typedef struct fitting {
    const kkh_wearer *wearer;
    kkh_arena *arena; /* for what the figure keeps */
    kkh_figure *figure;
    kkh_roles roles;
    kkh_frame frames[KKH_MAX_JOINTS];
    uint32_t cloth_joints[KKH_MAX_JOINTS]; /* the one that cloth follows in the place of each */
} fitting;

static bool is_needed(uint32_t role)
{
    return (role >= KKH_UAL_UPPERARM_L && role <= KKH_UAL_HAND_L) ||
           (role >= KKH_UAL_UPPERARM_R && role <= KKH_UAL_HAND_R) ||
           (role >= KKH_UAL_THIGH_L && role <= KKH_UAL_FOOT_L) ||
           (role >= KKH_UAL_THIGH_R && role <= KKH_UAL_FOOT_R);
}

static kkh_status find_joints(fitting *fit, kkh_error *error)
{
    static const uint32_t firsts[KKH_TUBES] = {0, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R, KKH_UAL_UPPERARM_L,
                                               KKH_UAL_UPPERARM_R};
    kkh_figure *figure = fit->figure;
    kkh_roles_find(fit->wearer->reference->rig, &fit->roles);
    KKH_TRY(kkh_roles_require(&fit->roles, is_needed, "a body that wears clothes", error));
    kkh_rig_frames(fit->wearer->reference->rig, fit->frames);
    for (int tube = KKH_TUBE_LEFT_LEG; tube < KKH_TUBES; tube++)
        for (uint32_t knot = 0; knot < KKH_KNOTS_PER_TUBE; knot++)
            figure->joints[tube][knot] = fit->frames[fit->roles.joint[firsts[tube] + knot]].origin;

    const kkh_vec3 shoulder = figure->joints[KKH_TUBE_LEFT_ARM][0];
    const kkh_vec3 *leg = figure->joints[KKH_TUBE_LEFT_LEG];
    figure->middle = 0.5f * (leg[0].x + figure->joints[KKH_TUBE_RIGHT_LEG][0].x);
    figure->shoulder_half_width = shoulder.x - figure->middle;
    figure->plan.size = shoulder.y / ORDINARY_SHOULDER_HEIGHT;
    if (!(shoulder.y > leg[0].y && leg[0].y > leg[1].y && leg[1].y > leg[2].y && shoulder.y > 1e-3f &&
          shoulder.y < 1e3f && figure->shoulder_half_width > 0.0f))
        return kkh_fail(error, KKH_ERROR_MISMATCH,
                        "a body that wears clothes must stand upright on y = 0 at rest, with its left on +X");
    return KKH_OK;
}

/* A joint that hangs off the spine and leads to no limb, such as a breast's, gives way to its parent. */
static void choose_cloth_joints(fitting *fit)
{
    const kkh_rig *rig = fit->wearer->reference->rig;
    bool leads_on[KKH_MAX_JOINTS] = {false};
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++)
        for (uint32_t joint = fit->roles.joint[role]; joint != KKH_NONE; joint = rig->parents[joint])
            leads_on[joint] = true;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        const uint32_t role = fit->roles.carrier[joint];
        const bool gives_way = !leads_on[joint] && role >= KKH_UAL_SPINE_01 && role <= KKH_UAL_SPINE_03;
        fit->cloth_joints[joint] = gives_way ? fit->cloth_joints[rig->parents[joint]] : joint;
    }
}

static kkh_cloth_point point_from_vertex(const void *context, uint32_t vertex)
{
    const fitting *fit = context;
    const kkh_body *body = fit->wearer->reference;
    kkh_cloth_point point = {.position = kkh_v3_at(body->positions, vertex),
                             .normal = kkh_v3_at(body->normals, vertex),
                             .skin = kkh_v3_at(body->positions, vertex),
                             .anchor = vertex};
    point.values[KKH_POINT_SHADE] = 1.0f;
    point.values[KKH_POINT_CUT] = point.position.x - fit->figure->middle;
    point.values[KKH_POINT_SIDE] = point.values[KKH_POINT_CUT] / fit->figure->plan.size;
    for (size_t slot = 4 * (size_t)vertex; slot < 4 * (size_t)vertex + 4; slot++) {
        const uint32_t role = fit->roles.carrier[body->joints[slot]];
        const float weight = body->weights[slot];
        kkh_mix_add(&point.joints, fit->cloth_joints[body->joints[slot]], weight);
        if (role == KKH_UAL_HEAD)
            point.values[KKH_POINT_HEAD] += weight;
        else if (role >= KKH_UAL_CALF_L && role != KKH_UAL_THIGH_R) /* shins may cross the middle */
            point.values[KKH_POINT_SIDE] += role < KKH_UAL_THIGH_R ? weight : -weight;
        else if (role >= KKH_UAL_UPPERARM_L && role < KKH_UAL_THIGH_L && role != KKH_UAL_CLAVICLE_R)
            point.values[KKH_GAUGE_SLEEVE] += weight;
    }
    return point;
}

/* The head's points are left out, by way of KKH_NONE. */
static void weld_surface(const fitting *fit, const kkh_surface *surface, kkh_index_table *welded)
{
    const kkh_body *body = fit->wearer->reference;
    kkh_figure *figure = fit->figure;
    for (uint32_t at = surface->first_index; at + 3 <= surface->first_index + surface->index_count; at += 3) {
        uint32_t corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = body->indices[at + corner];
            const uint64_t key = fit->wearer->pack ? body->source_vertex[vertex]
                                                   : kkh_cell_key(kkh_v3_at(body->positions, vertex),
                                                                  2e-5f * figure->plan.size);
            uint32_t *index = kkh_index_table_at(welded, key);
            if (*index == KKH_NONE) {
                const kkh_cloth_point point = point_from_vertex(fit, vertex);
                if (point.values[KKH_POINT_HEAD] < 0.8f)
                    *index = kkh_cloth_add_point(&figure->cloth, point);
            }
            corners[corner] = figure->point_of_vertex[vertex] = *index;
        }
        if (corners[0] != KKH_NONE && corners[1] != KKH_NONE && corners[2] != KKH_NONE)
            kkh_cloth_add_triangle(&figure->cloth, corners[0], corners[1], corners[2], 0);
    }
}

static kkh_status weld(const fitting *fit, kkh_arena *scratch, kkh_error *error)
{
    const kkh_body *body = fit->wearer->reference;
    kkh_figure *figure = fit->figure;
    kkh_index_table welded;
    figure->point_of_vertex = KKH_NEW_RAW(fit->arena, uint32_t, body->vertex_count);
    if (!figure->point_of_vertex || !kkh_index_table_make(scratch, body->vertex_count, &welded))
        return kkh_fail_memory(error);
    memset(figure->point_of_vertex, 0xFF, body->vertex_count * sizeof(uint32_t));
    for (uint32_t surface = 0; surface < body->surface_count; surface++)
        if (!fit->wearer->pack || strcmp(body->surfaces[surface].name, "skin") == 0)
            weld_surface(fit, &body->surfaces[surface], &welded);
    if (!fit->wearer->pack) {
        kkh_cloth_split(&figure->cloth, KKH_POINT_CUT, 0.0f, NULL);
        kkh_cloth_refine(&figure->cloth, 0.035f * figure->plan.size);
    }
    if (scratch->failed)
        return kkh_fail_memory(error);
    return figure->cloth.triangle_count > 0
               ? KKH_OK
               : kkh_fail(error, KKH_ERROR_MISMATCH, "the body has no skin below its head to dress");
}

/* The half width of the narrowest slice between the shoulders and the head. */
static float measure_neck(const kkh_figure *figure, float top)
{
    const float bottom = figure->joints[KKH_TUBE_LEFT_ARM][0].y;
    float widths[NECK_SLICES] = {0.0f};
    for (uint32_t index = 0; index < figure->cloth.point_count; index++) {
        const kkh_cloth_point *point = &figure->cloth.points[index];
        const float slice = (point->skin.y - bottom) / (top - bottom) * NECK_SLICES;
        if (slice >= 0.0f && slice < NECK_SLICES && point->values[KKH_POINT_HEAD] < 0.5f)
            widths[(int)slice] = kkh_max(widths[(int)slice], fabsf(point->skin.x - figure->middle));
    }
    float narrowest = 0.6f * figure->shoulder_half_width;
    for (int slice = 0; slice < NECK_SLICES; slice++)
        if (widths[slice] > 0.2f * figure->shoulder_half_width)
            narrowest = kkh_min(narrowest, widths[slice]);
    return narrowest;
}

static void measure_neck_depth(kkh_figure *figure)
{
    const float size = figure->plan.size;
    float front = figure->joints[KKH_TUBE_TRUNK][0].z + 0.01f * size;
    float back = front;
    for (uint32_t index = 0; index < figure->cloth.point_count; index++) {
        const kkh_cloth_point *point = &figure->cloth.points[index];
        const float above = point->skin.y - figure->plan.height +
                            0.45f * (point->skin.z - figure->joints[KKH_TUBE_TRUNK][0].z);
        if (fabsf(above) < 0.012f * size && fabsf(point->skin.x - figure->middle) < figure->neck_half_width &&
            point->values[KKH_POINT_HEAD] < 0.2f) {
            front = kkh_max(front, point->skin.z);
            back = kkh_min(back, point->skin.z);
        }
    }
    figure->neck_z = 0.5f * (front + back);
    figure->neck_half_depth = 0.5f * (front - back);
}

/* Finds the base of the neck and the crotch on the skin, and sets the other levels between them. */
static void find_levels(const fitting *fit)
{
    kkh_figure *figure = fit->figure;
    const float size = figure->plan.size;
    const kkh_vec3 shoulder = figure->joints[KKH_TUBE_LEFT_ARM][0];
    const kkh_vec3 hip = figure->joints[KKH_TUBE_LEFT_LEG][0];
    const float thigh = hip.y - figure->joints[KKH_TUBE_LEFT_LEG][1].y;
    const uint32_t head = fit->roles.joint[KKH_UAL_HEAD];
    const float top =
        kkh_max(head == KKH_NONE ? 0.0f : fit->frames[head].origin.y, shoulder.y + 0.08f * size);
    figure->neck_half_width = 1.22f * measure_neck(figure, top); /* it widens towards its base */

    float neck = shoulder.y + 0.02f * size;
    float crotch = hip.y - 0.1f * thigh;
    for (uint32_t index = 0; index < figure->cloth.point_count; index++) {
        const kkh_cloth_point *point = &figure->cloth.points[index];
        const float across = fabsf(point->skin.x - figure->middle);
        if (across > figure->neck_half_width + 0.012f * size && point->skin.y < top &&
            across < figure->shoulder_half_width && point->values[KKH_POINT_HEAD] < 0.1f)
            neck = kkh_max(neck, point->skin.y);
        if (across < 0.002f * size && point->skin.y > hip.y - 0.45f * thigh)
            crotch = kkh_min(crotch, point->skin.y);
    }
    const float armpit = shoulder.y - 0.17f * (shoulder.y - hip.y);
    const float heights[KKH_KNOTS_PER_TUBE] = {neck, armpit, 0.5f * (armpit + crotch)};
    for (int knot = 0; knot < KKH_KNOTS_PER_TUBE; knot++)
        figure->joints[KKH_TUBE_TRUNK][knot] =
            kkh_v3(figure->middle, heights[knot], 0.5f * (shoulder.z + hip.z));
    figure->joints[KKH_TUBE_LEFT_LEG][0].y = figure->joints[KKH_TUBE_RIGHT_LEG][0].y = crotch;
    figure->plan.height = neck;
}

/* The wrap's points rise with their indices, give or take `slack`, so the search spreads from one of like
 * height. */
static uint32_t nearest_point(const kkh_cloth_point *points, uint32_t count, kkh_vec3 place, float slack)
{
    uint32_t start = 0;
    for (uint32_t step = count / 2; step > 0; step /= 2)
        while (start + step < count && points[start + step].skin.y < place.y)
            start += step;
    uint32_t nearest = start;
    float least = kkh_v3_distance(points[start].skin, place);
    for (int way = 0; way < 2; way++) {
        for (uint32_t at = start; at < count && fabsf(points[at].skin.y - place.y) < least + slack;
             at = way ? at + 1 : at - 1) {
            const kkh_vec3 gap = kkh_v3_sub(points[at].skin, place);
            if (kkh_v3_dot(gap, gap) < least * least) {
                least = kkh_v3_length(gap);
                nearest = at;
            }
        }
    }
    return nearest;
}

/* A wrap hangs a little lower between the legs than the body does. */
static void lower_crotch(kkh_figure *figure, const kkh_cloth *wrap)
{
    const float own = figure->joints[KKH_TUBE_LEFT_LEG][0].y;
    const float lowest = kkh_lerp(own, figure->joints[KKH_TUBE_LEFT_LEG][1].y, 0.12f);
    float crotch = own;
    for (uint32_t index = 0; index < wrap->point_count; index++) {
        const kkh_vec3 skin = wrap->points[index].skin;
        if (fabsf(skin.x - figure->middle) < 0.001f * figure->plan.size && skin.y > lowest)
            crotch = kkh_min(crotch, skin.y);
    }
    figure->joints[KKH_TUBE_LEFT_LEG][0].y = figure->joints[KKH_TUBE_RIGHT_LEG][0].y = crotch;
}

static kkh_status add_wrap(const fitting *fit, kkh_arena *scratch, kkh_error *error)
{
    kkh_figure *figure = fit->figure;
    kkh_cloth *cloth = &figure->cloth;
    kkh_cloth wrap = {.arena = scratch};
    figure->own_point_count = cloth->point_count;
    figure->own_triangle_count = cloth->triangle_count;
    if (!fit->wearer->pack)
        kkh_figure_wrap(figure, &(kkh_wrap_source){fit->wearer->reference, point_from_vertex, fit}, &wrap);
    if (wrap.triangle_count > 0) {
        kkh_cloth_append(cloth, &wrap, NULL);
        figure->wrap_of = KKH_NEW_RAW(fit->arena, uint32_t, figure->own_point_count);
    }
    if (scratch->failed || fit->arena->failed)
        return kkh_fail_memory(error);
    const uint32_t first = figure->own_point_count;
    lower_crotch(figure, &wrap);
    for (uint32_t index = 0; figure->wrap_of && index < first; index++)
        figure->wrap_of[index] = first + nearest_point(cloth->points + first, cloth->point_count - first,
                                                       cloth->points[index].skin, 0.04f * figure->plan.size);
    return KKH_OK;
}

/* Moves the cloth out of the scratch arena, and leaves behind its room to grow. */
static kkh_status keep_cloth(const fitting *fit, kkh_error *error)
{
    kkh_cloth *cloth = &fit->figure->cloth;
    cloth->arena = fit->arena;
    cloth->points = kkh_arena_copy(fit->arena, cloth->points, cloth->point_count, sizeof *cloth->points);
    cloth->triangles =
        kkh_arena_copy(fit->arena, cloth->triangles, cloth->triangle_count, sizeof *cloth->triangles);
    return fit->arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

static kkh_status gather_skin(const fitting *fit, kkh_error *error)
{
    kkh_figure *figure = fit->figure;
    const kkh_body *body = fit->wearer->reference;
    const kkh_cloth *cloth = &figure->cloth;
    figure->skin = (kkh_oriented_points){body->positions, body->normals};
    figure->changes_shape = fit->wearer->pack != NULL;
    figure->skin_count = fit->wearer->pack ? body->vertex_count : cloth->point_count;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        point->origin = index;
        kkh_mix_add(&point->follows, fit->wearer->pack ? point->anchor : index, 1.0f);
    }
    if (fit->wearer->pack)
        return KKH_OK;
    float *positions = KKH_NEW(cloth->arena, float, 3 * (size_t)cloth->point_count + 1);
    float *normals = KKH_NEW(cloth->arena, float, 3 * (size_t)cloth->point_count + 1);
    if (!positions || !normals)
        return kkh_fail_memory(error);
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_v3_put(positions, index, cloth->points[index].skin);
        kkh_v3_put(normals, index, cloth->points[index].normal);
    }
    figure->skin = (kkh_oriented_points){positions, normals};
    return KKH_OK;
}

static kkh_status build_with(fitting *fit, kkh_arena *scratch, kkh_error *error)
{
    KKH_TRY(find_joints(fit, error));
    choose_cloth_joints(fit);
    KKH_TRY(weld(fit, scratch, error));
    find_levels(fit);
    measure_neck_depth(fit->figure);
    KKH_TRY(add_wrap(fit, scratch, error));
    KKH_TRY(keep_cloth(fit, error));
    KKH_TRY(gather_skin(fit, error));
    return kkh_figure_survey(fit->figure, scratch, error);
}

static kkh_status build(kkh_arena *arena, const void *wearer, const void **item, kkh_error *error)
{
    kkh_arena scratch = kkh_arena_make(&arena->allocator);
    fitting *fit = KKH_NEW(&scratch, fitting, 1);
    kkh_figure *figure = KKH_NEW(arena, kkh_figure, 1);
    kkh_status status = fit && figure ? KKH_OK : kkh_fail_memory(error);
    if (status == KKH_OK) {
        fit->wearer = wearer;
        fit->figure = figure;
        fit->arena = arena;
        figure->cloth.arena = &scratch;
        status = build_with(fit, &scratch, error);
        figure->cloth.arena = NULL;
    }
    kkh_arena_release(&scratch);
    *item = figure;
    return status;
}

kkh_status kkh_figure_get(const kkh_wearer *wearer, const kkh_figure **figure, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, "", wearer, &item, error));
    *figure = item;
    return KKH_OK;
}

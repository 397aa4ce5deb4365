/* The lids are lowered step by step, and drawn into a small front view, until it has no gap. */
#include "face/blink.h"

#include "geometry/triangles.h"

#include <string.h>

enum {
    VIEW_COLUMNS = 48,
    VIEW_ROWS = 64,
    BLINK_STEPS = 30
};

static const float first_strength = 0.7f;
static const float strength_step = 0.08f;
static const float lash_droop = 0.6f; /* for each unit that a lash stands out from its lid */

/* A bit for each cell that skin covers. */
typedef struct eye_view {
    uint64_t rows[VIEW_ROWS];
} eye_view;

typedef struct eyelids {
    const kkh_face_poser *poser;
    const kkh_face_shape *shape;
    kkh_vec3 centre; /* of the eyeball */
    float reach;     /* half the view's width */
    uint32_t count;
    uint32_t *points;  /* those that the blink's bones move */
    uint8_t *is_lid;   /* for each of the poser's points, like the next */
    kkh_vec3 *offsets; /* at the strength in hand */
    uint32_t *indices; /* room for a skin's */
    kkh_face_pose pose;
} eyelids;

static kkh_vec3 skinned_offset(const kkh_face_pose *pose, const kkh_face_point *point, bool of_normal)
{
    kkh_vec3 sum = {0.0f, 0.0f, 0.0f};
    for (size_t slot = 0; slot < point->bone_count; slot++) {
        const kkh_affine *bone = &pose->offsets[point->bones[slot]];
        if (kkh_bit_test(pose->moved, point->bones[slot]))
            sum = kkh_v3_add_scaled(sum,
                                    of_normal ? kkh_affine_direction(bone, point->normal)
                                              : kkh_affine_point(bone, point->position),
                                    point->weights[slot]);
    }
    return sum;
}

static bool is_in(kkh_range range, uint32_t index)
{
    return index - range.first < range.count;
}

static void lower_lids(eyelids *lids, kkh_range points, float strength)
{
    kkh_face_pose_bones(lids->poser, &lids->shape->blend, strength, &lids->pose);
    for (const uint32_t *index = lids->points; index < lids->points + lids->count; index++) {
        if (!is_in(points, *index))
            continue;
        const kkh_face_point *point = &lids->poser->points[*index];
        const kkh_vec3 offset = skinned_offset(&lids->pose, point, false);
        /* Blending turns cuts the corner of their arc, which would sink a lid into the eyeball. It must also
         * rise a little, to pass over the cornea. */
        const kkh_vec3 before = kkh_v3_sub(point->position, lids->centre);
        const kkh_vec3 after = kkh_v3_add(before, offset);
        const float radius = kkh_v3_length(before) + 0.1f * kkh_v3_length(offset);
        lids->offsets[*index] = kkh_v3_dot(after, after) < radius * radius
                                    ? kkh_v3_sub(kkh_v3_scale(kkh_v3_unit(after), radius), before)
                                    : offset;
    }
}

/* Sets the bits of the cells whose centres the triangle covers. Its corners are in cells. */
static void cover_cells(const kkh_vec3 corners[3], eye_view *view)
{
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(corners[0], corners[1]), corners[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(corners[0], corners[1]), corners[2]);
    const int left = (int)kkh_clamp(low.x + 0.99f, 0.0f, VIEW_COLUMNS);
    const int right = (int)kkh_clamp(high.x + 1.0f, 0.0f, VIEW_COLUMNS);
    const int end = (int)kkh_clamp(high.y + 1.0f, 0.0f, VIEW_ROWS);
    const uint64_t columns = ((uint64_t)1 << right) - ((uint64_t)1 << left);
    for (int row = (int)kkh_clamp(low.y + 0.99f, 0.0f, VIEW_ROWS); row < end; row++) {
        for (uint64_t open = columns & ~view->rows[row]; open; open &= open - 1) {
            const uint32_t column = kkh_bit_next(&open, 0, 64);
            const kkh_vec3 cell = {(float)column, (float)row, 0.0f};
            const float least = kkh_min(kkh_min(kkh_area_normal(corners[0], corners[1], cell).z,
                                                kkh_area_normal(corners[1], corners[2], cell).z),
                                        kkh_area_normal(corners[2], corners[0], cell).z);
            view->rows[row] |= (uint64_t)(least >= -1e-3f) << column;
        }
    }
}

static void draw_triangle(const eyelids *lids, const uint32_t *triangle, eye_view *view)
{
    const float scale = 1.0f / lids->reach;
    kkh_vec3 places[3];
    kkh_vec3 corners[3];
    for (size_t corner = 0; corner < 3; corner++) {
        const kkh_vec3 position =
            kkh_v3_add(lids->poser->points[triangle[corner]].position, lids->offsets[triangle[corner]]);
        places[corner] = kkh_v3_scale(kkh_v3_sub(position, lids->centre), scale);
        corners[corner] = kkh_v3((0.5f + 0.5f * places[corner].x) * VIEW_COLUMNS,
                                 (0.5f + 0.8f * places[corner].y) * VIEW_ROWS, 0.0f);
    }
    /* The socket's lining also faces forwards, but towards the eye's centre. */
    const kkh_vec3 normal = kkh_area_normal(places[0], places[1], places[2]);
    if (normal.z > 0.0f && (places[0].z > 0.3f || kkh_v3_dot(normal, places[0]) > 0.0f))
        cover_cells(corners, view);
}

static uint32_t open_cells(const eye_view *view)
{
    uint32_t count = 0;
    for (size_t row = 0; row < VIEW_ROWS; row++)
        for (uint64_t open = view->rows[row] ^ (((uint64_t)1 << VIEW_COLUMNS) - 1); open; open &= open - 1)
            count++;
    return count;
}

/* Takes the first strength that closes the eye, or else the one that comes nearest, and one step more. */
static void close_eye(eyelids *lids, const kkh_face_skin *skin)
{
    eye_view fixed = {{0}};
    uint32_t index_count = 0;
    for (const uint32_t *triangle = skin->indices; triangle < skin->indices + skin->index_count;
         triangle += 3) {
        const kkh_vec3 off = kkh_v3_sub(lids->poser->points[triangle[0]].position, lids->centre);
        if (kkh_v3_dot(off, off) > 9.0f * lids->reach * lids->reach)
            continue;
        if (lids->is_lid[triangle[0]] | lids->is_lid[triangle[1]] | lids->is_lid[triangle[2]]) {
            memcpy(lids->indices + index_count, triangle, 3 * sizeof *triangle);
            index_count += 3;
        } else {
            draw_triangle(lids, triangle, &fixed);
        }
    }
    uint32_t fewest = UINT32_MAX;
    float best = first_strength;
    for (int step = 0; step < BLINK_STEPS && fewest > 0; step++) {
        const float strength = first_strength + strength_step * (float)step;
        eye_view view = fixed;
        lower_lids(lids, skin->points, strength);
        for (uint32_t first = 0; first < index_count; first += 3)
            draw_triangle(lids, lids->indices + first, &view);
        const uint32_t open = open_cells(&view);
        best = open < fewest ? strength : best;
        fewest = open < fewest ? open : fewest;
    }
    lower_lids(lids, (kkh_range){0, lids->poser->point_count}, best + strength_step);
}

/* Writes the offsets in hand. The bones turn lashes only until they point straight at the viewer and cannot
 * be seen, so they also droop. */
static void write_lane(const eyelids *lids, kkh_range points, const kkh_shape_batch *batch, size_t lane)
{
    const kkh_face_point *all = lids->poser->points;
    for (const uint32_t *index = lids->points; index < lids->points + lids->count; index++) {
        const kkh_face_point *point = &all[*index];
        kkh_vec3 offset = lids->offsets[*index];
        if (!is_in(points, *index))
            continue;
        if (point->is_lash && point->root != KKH_NONE && offset.y < 0.0f)
            offset.y -= lash_droop * kkh_max(kkh_v3_distance(point->position, lids->centre) -
                                                 kkh_v3_distance(all[point->root].position, lids->centre),
                                             0.0f);
        kkh_batch_set(batch, batch->offsets, *index, lane, offset);
        kkh_batch_set(batch, batch->normal_offsets, *index, lane, skinned_offset(&lids->pose, point, true));
    }
}

bool kkh_face_blink(kkh_arena *scratch, const kkh_face_shape *shape, const kkh_shape_batch *batch,
                    size_t lane)
{
    const kkh_face_poser *poser = batch->poser;
    const kkh_face_topology *topology = poser->topology;
    eyelids lids = {.poser = poser,
                    .shape = shape,
                    .centre = poser->eyes[shape->on_right],
                    .reach = 0.25f * poser->eye_spacing};
    lids.points = KKH_NEW_RAW(scratch, uint32_t, poser->point_count);
    lids.is_lid = KKH_NEW(scratch, uint8_t, poser->point_count);
    lids.offsets = KKH_NEW(scratch, kkh_vec3, poser->point_count);
    lids.indices =
        KKH_NEW_RAW(scratch, uint32_t, (size_t)topology->skin_index_count + poser->proxy.index_count);
    if (scratch->failed)
        return false;
    kkh_face_pose_bones(poser, &shape->blend, 1.0f, &lids.pose);
    for (uint32_t index = 0; index < poser->point_count; index++) {
        for (size_t slot = 0; slot < poser->points[index].bone_count; slot++)
            lids.is_lid[index] |= kkh_bit_test(lids.pose.moved, poser->points[index].bones[slot]);
        lids.points[lids.count] = index;
        lids.count += lids.is_lid[index];
    }
    /* Lashes follow the bare skin. A proxy's coarser lid has farther to go. */
    close_eye(&lids,
              &(kkh_face_skin){{0, topology->node_count}, topology->skin_index_count, topology->indices});
    write_lane(&lids, (kkh_range){0, poser->point_count}, batch, lane);
    if (poser->proxy.index_count > 0) {
        close_eye(&lids, &poser->proxy);
        write_lane(&lids, poser->proxy.points, batch, lane);
    }
    return true;
}

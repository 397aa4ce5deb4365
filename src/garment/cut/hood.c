/* A hood that is up: rings from the shoulders to a dome over the head, with an opening for the face. */
#include "body/roles.h"
#include "garment/cut/cut.h"
#include "geometry/aabb_tree.h"
#include "geometry/box.h"

enum {
    COLUMNS = 40,
    NECK_ROWS = 10,
    DOME_ROWS = 9,
    BLURRING_PASSES = 5
};

/* Metres on a person of ordinary size. */
#define ROOM 0.027f        /* round the head, for hair that is pressed flat */
#define DOME_HEIGHT 0.105f /* from the level of the brows to the crown */
#define NECK_ROOM 0.017f   /* beyond the garment's thickness */
#define BASE_DROP 0.05f    /* below the base of the neck, */
#define BASE_LEAN 0.025f   /* and so much more in front */
#define PEAK 0.01f         /* how far the seam at the back of the crown stands out */
#define FACE_HALF_WIDTH 0.078f
#define BROW_DROP 0.04f     /* from the crown to the top of the opening */
#define FOREHEAD_DROP 0.06f /* and to where the face begins */
#define THROAT_DROP 0.08f   /* from the base of the neck to the bottom of the opening */

/* The skin of the head and neck, which the hood follows. */
typedef struct head {
    kkh_box box; /* of the head alone */
    uint32_t *vertices;
    kkh_aabb_tree tree;
} head;

static bool find_head(const kkh_cutting *cutting, head *found)
{
    const kkh_body *body = cutting->body;
    const kkh_mannequin *mannequin = cutting->mannequin;
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    found->box = KKH_BOX_EMPTY;
    found->vertices = KKH_NEW_RAW(cutting->arena, uint32_t, body->vertex_count);
    float *positions = KKH_NEW_RAW(cutting->arena, float, 3 * (size_t)body->vertex_count);
    if (!found->vertices || !positions)
        return false;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (roles.carrier[body->joints[4 * (size_t)vertex]] == KKH_UAL_HEAD)
            kkh_box_add(&found->box, kkh_v3_at(body->positions, vertex));
    const float forehead = found->box.high.y - FOREHEAD_DROP * cutting->size;
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const kkh_vec3 place = kkh_v3_at(body->positions, vertex);
        const uint32_t role = roles.carrier[body->joints[4 * (size_t)vertex]];
        /* The face is left out, so that the jaw does not pull at the hood. */
        const bool is_face =
            role == KKH_UAL_HEAD && place.y < forehead && place.z > mannequin->neck_z + 0.02f * cutting->size;
        if (place.y > mannequin->plan.height - 2.0f * THROAT_DROP * cutting->size && !is_face &&
            fabsf(place.x - mannequin->middle) < 0.8f * mannequin->shoulder_half_width) {
            kkh_v3_put(positions, count, place);
            found->vertices[count++] = vertex;
        }
    }
    return found->box.high.y > mannequin->plan.height && count > 0 &&
           kkh_aabb_tree_of_points(cutting->arena, positions, NULL, count, &found->tree);
}

static kkh_vec3 place_at(const kkh_cutting *cutting, kkh_box box, uint32_t row, float u, float v)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const float size = cutting->size;
    const float brows = box.high.y - DOME_HEIGHT * size;
    const float back = box.low.z - ROOM * size;
    const float front = box.high.z + 0.4f * ROOM * size;
    const float half_width = 0.5f * (box.high.x - box.low.x) + 0.8f * ROOM * size;
    const float squared = 1.0f + 0.32f * u * u * v * v; /* a skull is fuller than an oval */
    kkh_vec3 around = {half_width * u * squared, 0.0f, 0.5f * (front - back) * v * squared};
    const kkh_vec3 middle = {mannequin->middle, brows, 0.5f * (front + back)};
    if (row >= NECK_ROWS) {
        const float angle = 0.5f * KKH_PI * (float)(row - NECK_ROWS) / (DOME_ROWS - 1);
        const float rise = kkh_sin(angle);
        const float spread = kkh_max(kkh_cos(angle), 0.0f);
        const float full = 1.0f + 0.12f * rise * rise * spread * spread;
        around = kkh_v3_scale(around, spread * full);
        around.y = (DOME_HEIGHT + ROOM) * size * rise * full;
        around.z -= PEAK * size * 4.0f * rise * rise * spread * spread * kkh_smoothstep(0.6f, 1.0f, -v);
        return kkh_v3_add(middle, around);
    }
    const float neck_room = NECK_ROOM * size + cutting->thickness;
    const kkh_vec3 base = {mannequin->middle + u * (mannequin->neck_half_width + neck_room),
                           mannequin->plan.height - (BASE_DROP + BASE_LEAN * v) * size,
                           mannequin->neck_z + v * (mannequin->neck_half_depth + neck_room)};
    const float share = (float)row / NECK_ROWS;
    kkh_vec3 place = kkh_v3_lerp(base, kkh_v3_add(middle, around), 1.0f - (1.0f - share) * (1.0f - share));
    place.y = kkh_lerp(base.y, brows, share);
    return place;
}

static kkh_cloth_point point_at(const kkh_cutting *cutting, const head *skull, kkh_vec3 place)
{
    const kkh_body *body = cutting->body;
    const uint32_t nearest = kkh_nearest(&skull->tree, place, INFINITY, NULL).item;
    const uint32_t vertex = skull->vertices[nearest == KKH_NONE ? 0 : nearest];
    kkh_cloth_point point = {
        .position = place, .skin = kkh_v3_at(body->positions, vertex), .anchor = vertex, .origin = KKH_NONE};
    /* A body that keeps its shape has no skin points on its head, and any other will do. */
    kkh_influences_add(&point.follows, cutting->mannequin->changes_shape ? vertex : 0, 1.0f);
    for (size_t slot = 4 * (size_t)vertex; slot < 4 * (size_t)vertex + 4; slot++)
        kkh_influences_add(&point.joints, body->joints[slot], body->weights[slot]);
    point.values[KKH_GAUGE_EDGE] = point.values[KKH_GAUGE_NECK] = point.values[KKH_POINT_SHADE] = 1.0f;
    point.values[KKH_POINT_RIGID] = point.values[KKH_POINT_SCRATCH] = 1.0f;
    return point;
}

/* Each point also follows its neighbours' skin, so that no single vertex dents the hood. */
static void spread_follows(const kkh_groups *neighbours, kkh_cloth *cloth)
{
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        for (uint32_t at = neighbours->starts[index]; at < neighbours->starts[index + 1]; at++)
            kkh_influences_add(&point->follows, cloth->points[neighbours->items[at]].anchor, 1.0f);
        kkh_influences_normalise(&point->follows, KKH_MOST_INFLUENCES);
    }
}

static void open_face(const kkh_cutting *cutting, kkh_box box, kkh_cloth *cloth)
{
    const float top = box.high.y - BROW_DROP * cutting->size;
    const float bottom = cutting->mannequin->plan.height - THROAT_DROP * cutting->size;
    for (uint32_t index = 0; index < cloth->point_count; index++) {
        kkh_cloth_point *point = &cloth->points[index];
        const float y = (2.0f * point->position.y - top - bottom) / (top - bottom);
        const float x = (point->position.x - cutting->mannequin->middle) /
                        (FACE_HALF_WIDTH * cutting->size * (1.0f + 0.25f * kkh_clamp(y, -1.0f, 0.5f)));
        point->values[KKH_POINT_SCRATCH] =
            kkh_max(x * x + y * y * fabsf(y) - 1.0f, -point->values[KKH_POINT_TRUNK_V]);
    }
    kkh_cloth_trim(cloth, KKH_POINT_SCRATCH, (kkh_interval){0.0f, KKH_UNBOUNDED});
}

void kkh_cut_hood(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    (void)piece;
    head skull;
    if (!find_head(cutting, &skull))
        return;
    for (uint32_t row = 0; row < NECK_ROWS + DOME_ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const float angle = 2.0f * KKH_PI * (float)column / COLUMNS;
            const float u = kkh_sin(angle);
            const float v = kkh_cos(angle);
            kkh_cloth_point point = point_at(cutting, &skull, place_at(cutting, skull.box, row, u, v));
            point.values[KKH_POINT_TRUNK_U] = point.values[KKH_POINT_SIDE] = u;
            point.values[KKH_POINT_TRUNK_V] = v;
            point.values[KKH_GAUGE_LEVEL] = KKH_LEVEL_WAIST; /* which lays the fabric as round a trunk */
            point.values[KKH_POINT_SHADE] =
                kkh_min(0.4f + 0.15f * (float)row, 1.0f) * (column == COLUMNS / 2 ? 0.7f : 1.0f);
            point.normal = kkh_v3(u, 0.0f, v);
            kkh_cloth_add_point(cloth, point);
            const uint32_t here = row * COLUMNS + column;
            if (row > 0 && column > 0)
                kkh_cloth_add_quad(cloth, (uint32_t[]){here - 1, here - 1 - COLUMNS, here - COLUMNS, here},
                                   0);
            if (row > 0 && column == COLUMNS - 1)
                kkh_cloth_add_quad(
                    cloth, (uint32_t[]){here, here - COLUMNS, here + 1 - 2 * COLUMNS, here + 1 - COLUMNS}, 0);
        }
    }
    kkh_groups neighbours;
    if (cloth->arena->failed || !kkh_cloth_neighbours(cloth, &neighbours))
        return;
    const uint32_t crown = cloth->point_count - COLUMNS;
    const kkh_vec3 *normals = kkh_cloth_normals(cloth, &neighbours);
    kkh_cloth_blur_joints(cloth, &neighbours, BLURRING_PASSES);
    if (cutting->mannequin->changes_shape)
        spread_follows(&neighbours, cloth);
    for (uint32_t index = 0; normals && index < cloth->point_count; index++)
        cloth->points[index].normal = index < crown ? normals[index] : kkh_v3(0.0f, 1.0f, 0.0f);
    for (size_t corner = 0; corner < 3 * (size_t)cloth->triangle_count; corner++) {
        uint32_t *point = &cloth->triangles[corner / 3].corners[corner % 3];
        *point = *point < crown ? *point : crown; /* the last ring is one point */
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index < cloth->triangle_count; index++) {
        const uint32_t *corners = cloth->triangles[index].corners;
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
            cloth->triangles[kept++] = cloth->triangles[index];
    }
    cloth->triangle_count = kept;
    open_face(cutting, skull.box, cloth);
}

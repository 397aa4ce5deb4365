/* A blink that closes this very eye. */
#include "human/face_poser.h"

enum {
    GAP_COLUMNS = 48, /* of the front view in which an eye is checked */
    GAP_ROWS = 64,
    BLINK_STEPS = 30
};

static const float first_blink = 0.7f;
static const float blink_step = 0.08f;

/* Blending turns cuts the corner of their arc, which would sink a lid into the eyeball. */
static void keep_lids_outside(kkh_face_poser *poser, size_t side, kkh_range places)
{
    const kkh_vec3 centre = kkh_face_eye(poser, side);
    for (uint32_t place = places.first; place < places.first + places.count; place++) {
        kkh_face_vertex *each = &poser->vertices[place];
        if (kkh_v3_dot(each->offset, each->offset) == 0.0f)
            continue;
        const kkh_vec3 before = kkh_v3_sub(each->position, centre);
        const kkh_vec3 after = kkh_v3_add(before, each->offset);
        const float radius =
            kkh_v3_length(before) + 0.1f * kkh_v3_length(each->offset); /* and over the cornea */
        if (kkh_v3_length(after) < radius)
            each->offset = kkh_v3_sub(kkh_v3_scale(kkh_v3_unit(after), radius), before);
    }
}

/* Sets the bits of the cells whose centres the triangle covers. Its corners are in cells. */
static void cover_cells(const kkh_vec3 corners[3], uint64_t rows[GAP_ROWS])
{
    const kkh_vec3 low = kkh_v3_min(kkh_v3_min(corners[0], corners[1]), corners[2]);
    const kkh_vec3 high = kkh_v3_max(kkh_v3_max(corners[0], corners[1]), corners[2]);
    if (high.x < 0.0f || low.x >= GAP_COLUMNS)
        return;
    for (int row = (int)kkh_clamp(low.y, 0.0f, GAP_ROWS); row < GAP_ROWS && (float)row <= high.y; row++) {
        for (int column = (int)kkh_clamp(low.x, 0.0f, GAP_COLUMNS);
             column < GAP_COLUMNS && (float)column <= high.x; column++) {
            bool inside = true;
            for (size_t edge = 0; edge < 3; edge++) {
                const kkh_vec3 from = corners[edge];
                const kkh_vec3 to = corners[(edge + 1) % 3];
                inside = inside && (to.x - from.x) * ((float)row - from.y) -
                                           (to.y - from.y) * ((float)column - from.x) >=
                                       -1e-3f;
            }
            rows[row] |= (uint64_t)inside << column;
        }
    }
}

/* How many cells of a front view see past the skin that lies before the eyeball's surface. */
static uint32_t open_cells(const kkh_face_poser *poser, const kkh_face_skin *skin, size_t side)
{
    const kkh_vec3 centre = kkh_face_eye(poser, side);
    const float reach = 0.25f * kkh_v3_distance(kkh_face_eye(poser, 0), kkh_face_eye(poser, 1));
    uint64_t rows[GAP_ROWS] = {0};
    for (const uint32_t *triangle = skin->indices; triangle < skin->indices + skin->index_count;
         triangle += 3) {
        const uint32_t *place_of = poser->place_of + skin->first_vertex;
        if (place_of[triangle[0]] == KKH_NONE || place_of[triangle[1]] == KKH_NONE ||
            place_of[triangle[2]] == KKH_NONE ||
            kkh_v3_distance(poser->vertices[place_of[triangle[0]]].position, centre) > 3.0f * reach)
            continue;
        kkh_vec3 corners[3];
        kkh_vec3 places[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const kkh_face_vertex *vertex = &poser->vertices[place_of[triangle[corner]]];
            places[corner] = kkh_v3_sub(kkh_v3_add(vertex->position, vertex->offset), centre);
            corners[corner] = kkh_v3((0.5f + 0.5f * places[corner].x / reach) * GAP_COLUMNS,
                                     (0.5f + 0.8f * places[corner].y / reach) * GAP_ROWS, 0.0f);
        }
        /* The socket's lining also faces forwards, but towards the eye's centre. */
        const kkh_vec3 normal =
            kkh_v3_cross(kkh_v3_sub(places[1], places[0]), kkh_v3_sub(places[2], places[0]));
        if (places[0].z > 0.3f * reach || kkh_v3_dot(normal, places[0]) > 0.0f)
            cover_cells(corners, rows);
    }
    uint32_t open = 0;
    for (size_t row = 0; row < GAP_ROWS; row++)
        for (size_t column = 0; column < GAP_COLUMNS; column++)
            open += !kkh_bit_test(&rows[row], column);
    return open;
}

/* A lid's bones turn its lashes only until they point straight at whoever looks, and cannot be seen. */
static void lower_lashes(kkh_face_poser *poser, size_t side)
{
    const kkh_vec3 centre = kkh_face_eye(poser, side);
    for (kkh_face_vertex *each = poser->vertices; each < poser->vertices + poser->count; each++) {
        if (!each->is_lash || each->ground == KKH_NONE || each->offset.y >= 0.0f)
            continue;
        const float lid = kkh_v3_distance(poser->vertices[poser->place_of[each->ground]].position, centre);
        const float beyond = kkh_max(kkh_v3_distance(each->position, centre) - lid, 0.0f);
        each->offset.y -= 0.6f * beyond;
    }
}

static void lower_lid(kkh_face_poser *poser, const kkh_face_shape *shape, kkh_range places, float strength)
{
    kkh_face_blend(poser, &shape->blend, strength, places);
    keep_lids_outside(poser, shape->on_right, places);
}

/* Eyes differ too much for one strength to close them all, so this takes the first that closes this one. */
static void close_eye(kkh_face_poser *poser, const kkh_face_shape *shape, const kkh_face_skin *skin)
{
    uint32_t fewest = UINT32_MAX;
    float best = first_blink;
    for (int step = 0; step < BLINK_STEPS && fewest > 0; step++) {
        const float strength = first_blink + blink_step * (float)step;
        lower_lid(poser, shape, skin->places, strength);
        const uint32_t open = open_cells(poser, skin, shape->on_right);
        if (open < fewest) {
            fewest = open;
            best = strength;
        }
    }
    lower_lid(poser, shape, skin->places, best + blink_step);
}

/* Lashes follow the bare skin. A proxy's coarser lid has farther to go. */
void kkh_face_blink(kkh_face_poser *poser, const kkh_face_shape *shape)
{
    close_eye(poser, shape, &(kkh_face_skin){{0, poser->count}, 0, poser->skin_index_count, poser->indices});
    lower_lashes(poser, shape->on_right);
    if (poser->proxy.index_count > 0)
        close_eye(poser, shape, &poser->proxy);
}

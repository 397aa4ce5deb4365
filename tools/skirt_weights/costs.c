/* Costs are beside that of folding, which is 1 for each rest area that a triangle loses. One that is for each
 * metre must be large to count, since a triangle is about 3 cm across. */
#include "costs.h"

#include "geometry/triangles.h"

#define LEAST_AREA 0.1f  /* as seen along the normals, beside the area at rest */
#define FOLD_EASING 4.0f /* a deep fold costs little more, so that cloth makes one crease and not many */

/* Metres between skin and cloth. */
#define CLOSE_ROOM 0.009f
#define FLARED_ROOM 0.016f
#define ROOM_BEHIND 0.5f     /* a further share of that, since other bodies leave less there */
#define HARDEST_DEPTH 0.012f /* under the skin, where a leg pushes hardest */
#define DEEPEST 0.09f
#define SKIN_PATCH 0.02f /* the radius that a vertex stands for */
#define LEG_COST 90.0f   /* for each metre */
#define CLOSE_GAIN 2.0f  /* under a close skirt, every fault shows */
#define CREASE_SHARE                                                                                         \
    0.4f /* of room and of cost, where flesh presses on flesh and cloth has nowhere to go                    \
          */

#define CROSSING_COST 8.0f /* for each metre */
#define SEAT_COST 10.0f    /* likewise */
#define SEAT_SLACK 0.01f   /* metres */
#define WEIGHT 0.03f       /* for each metre of height, which lays a flared front on the legs */

/* What each edge may be stretched to, and the cost beyond. Round the legs, a stride leaves no choice. */
#define STRETCH_DOWN 1.15f
#define STRETCH_DOWN_COST 0.1f
#define STRETCH_ROUND 2.0f
#define STRETCH_ROUND_COST 0.01f

typedef struct corner {
    const skirt_vertex *rest;
    kkh_skirt_tap taps[KKH_SKIRT_TAPS];
    float free; /* the share of its weights that the field decides */
    kkh_vec3 position, normal;
    kkh_vec3 moves[KKH_SKIRT_BONES], turns[KKH_SKIRT_BONES]; /* of those two, by each bone's weight */
    kkh_vec3 on_skin;                                        /* where the skin's weights would put it */
    kkh_vec3 by_position, by_normal;                         /* the cost's gradient */
} corner;

/* With `carry` for points or for directions. */
static inline kkh_vec3 skinned(kkh_vec3 (*carry)(const kkh_affine *, kkh_vec3), const leg_pose *pose,
                               const float weights[BONES], kkh_vec3 rest)
{
    kkh_vec3 sum = rest;
    for (size_t bone = 0; bone < BONES; bone++)
        if (weights[bone] > 0.0f)
            sum = kkh_v3_add_scaled(sum, kkh_v3_sub(carry(&pose->bones[bone], rest), rest), weights[bone]);
    return sum;
}

void start_trial(const specimen *skirt, leg_pose pose, trial *it)
{
    it->skirt = skirt;
    it->pose = pose;
    for (size_t at = 0; at < skirt->leg_vertex_count; at++) {
        const leg_vertex *rest = &skirt->leg_vertices[at];
        const kkh_vec3 position = skinned(kkh_affine_point, &pose, rest->weights, rest->position);
        it->x[at] = position.x;
        it->y[at] = position.y;
        it->z[at] = position.z;
    }
}

static void pose_corner(const field *weights, const trial *it, const skirt_vertex *rest, corner *posed)
{
    *posed = (corner){.rest = rest, .free = 1.0f - kkh_skirt_skin_share(rest->place, it->skirt->is_open)};
    kkh_skirt_taps(it->skirt->kind, rest->place, posed->taps);
    posed->on_skin = skinned(kkh_affine_point, &it->pose, rest->skin, rest->position);
    posed->position = kkh_v3_lerp(posed->on_skin, rest->position, posed->free);
    posed->normal = kkh_v3_lerp(skinned(kkh_affine_direction, &it->pose, rest->skin, rest->normal),
                                rest->normal, posed->free);
    const float parting = it->skirt->is_open ? kkh_skirt_parting(rest->place) : 0.0f;
    for (uint32_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
        const uint32_t own = bone % 2 + (rest->place.around < 0.0f ? KKH_SKIRT_OTHER_LEG : 0);
        const kkh_affine matrix = kkh_affine_lerp(&it->pose.bones[bone], &it->pose.bones[own], parting);
        posed->moves[bone] = kkh_v3_sub(kkh_affine_point(&matrix, rest->position), rest->position);
        posed->turns[bone] = kkh_v3_sub(kkh_affine_direction(&matrix, rest->normal), rest->normal);
        float share = 0.0f;
        for (const kkh_skirt_tap *tap = posed->taps; tap < posed->taps + KKH_SKIRT_TAPS; tap++)
            share += tap->share * weights->cells[tap->cell][bone ^ tap->mirror];
        posed->position = kkh_v3_add_scaled(posed->position, posed->moves[bone], posed->free * share);
        posed->normal = kkh_v3_add_scaled(posed->normal, posed->turns[bone], posed->free * share);
    }
}

static void add_gradient(const corner *posed, float importance, field *gradient)
{
    for (uint32_t bone = 0; bone < KKH_SKIRT_BONES; bone++) {
        const float slope = importance * posed->free *
                            (kkh_v3_dot(posed->by_position, posed->moves[bone]) +
                             kkh_v3_dot(posed->by_normal, posed->turns[bone]));
        for (const kkh_skirt_tap *tap = posed->taps; slope != 0.0f && tap < posed->taps + KKH_SKIRT_TAPS;
             tap++)
            gradient->cells[tap->cell][bone ^ tap->mirror] += tap->share * slope;
    }
}

static void push(corner *posed, kkh_vec3 direction, float force)
{
    posed->by_position = kkh_v3_add_scaled(posed->by_position, direction, -force);
}

static kkh_vec3 face_of(const corner corners[3])
{
    return kkh_area_normal(corners[0].position, corners[1].position, corners[2].position);
}

static bool is_behind(const corner *posed)
{
    return fabsf(posed->rest->place.around) > 0.5f;
}

/* Returns whether the triangle is inverted. */
static bool resist_folding(corner corners[3], float rest_area)
{
    const kkh_vec3 sum = kkh_v3_add(kkh_v3_add(corners[0].normal, corners[1].normal), corners[2].normal);
    const kkh_vec3 normal = kkh_v3_unit(sum);
    const kkh_vec3 face = face_of(corners);
    const float area = kkh_v3_dot(face, normal) / rest_area;
    const float force = kkh_clamp(1.0f - area / LEAST_AREA, 0.0f, 1.0f) /
                        (rest_area * (1.0f + FOLD_EASING * kkh_max(-area, 0.0f)));
    for (size_t at = 0; force > 0.0f && at < 3; at++) {
        const kkh_vec3 opposite = kkh_v3_sub(corners[(at + 1) % 3].position, corners[(at + 2) % 3].position);
        push(&corners[at], kkh_v3_cross(opposite, normal), force);
        corners[at].by_normal =
            kkh_v3_scale(kkh_v3_reject(face, normal), -force / kkh_max(kkh_v3_length(sum), 0.6f));
    }
    return area <= 0.0f;
}

/* A key has a square distance above a vertex's number, so that the compiler vectorises the search. */
static size_t nearest_on_legs(const trial *it, kkh_vec3 point)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t at = 0; at < it->skirt->leg_vertex_count; at++) {
        const kkh_vec3 off = {it->x[at] - point.x, it->y[at] - point.y, it->z[at] - point.z};
        const uint32_t key = (uint32_t)(int32_t)(1e5f * kkh_v3_dot(off, off)) * MOST_LEG_VERTICES + at;
        least = key < least ? key : least;
    }
    return least % MOST_LEG_VERTICES;
}

static void resist_legs(const trial *it, corner corners[3], float rest_area, bool is_inverted)
{
    const kkh_skirt_kind kind = it->skirt->kind;
    const float down = corners[0].rest->place.down;
    const kkh_vec3 middle = kkh_v3_scale(
        kkh_v3_add(kkh_v3_add(corners[0].position, corners[1].position), corners[2].position), 1.0f / 3.0f);
    const size_t nearest = nearest_on_legs(it, middle);
    const leg_vertex *skin = &it->skirt->leg_vertices[nearest];
    const kkh_vec3 normal =
        kkh_v3_unit(skinned(kkh_affine_direction, &it->pose, skin->weights, skin->normal));
    const kkh_vec3 off = kkh_v3_sub(middle, kkh_v3(it->x[nearest], it->y[nearest], it->z[nearest]));
    const float depth = -kkh_v3_dot(off, normal);
    const kkh_affine *leg = it->pose.bones + (skin->position.x > 0.0f ? 0 : KKH_SKIRT_OTHER_LEG);
    const bool is_across_knee = is_behind(&corners[0]) && (down > 1.0f) != (skin->down > 1.0f);
    const bool is_in_crease = is_across_knee || (skin->normal.z < -0.3f && fabsf(skin->down - 1.0f) < 0.45f &&
                                                 kkh_v3_dot(leg[0].y, leg[1].y) < 0.0f);
    const bool is_in_belly = skin->down < 0.45f && skin->normal.z > 0.0f && leg[0].y.y < -0.2f;
    const float room =
        (kind >= KKH_SKIRT_FLARED ? FLARED_ROOM : CLOSE_ROOM) *
        (is_in_crease ? CREASE_SHARE : 1.0f + ROOM_BEHIND * kkh_smoothstep(0.3f, -0.5f, skin->normal.z));
    if (depth < -room || depth > DEEPEST || kkh_v3_length(kkh_v3_reject(off, normal)) > SKIN_PATCH)
        return;
    /* Cloth that faces a leg from within it has been passed through, and leaves by its own outside. */
    const kkh_vec3 face = face_of(corners);
    const bool is_passed = !is_inverted && !is_across_knee && depth > 0.0f && kkh_v3_dot(face, normal) < 0.0f;
    const float spread = kkh_clamp(kkh_v3_length(face) / rest_area, 0.3f, 3.0f);
    const float shown =
        (is_in_crease || is_in_belly ? CREASE_SHARE : 1.0f) * (kind == KKH_SKIRT_CLOSE ? CLOSE_GAIN : 1.0f) *
        kkh_smoothstep(-0.05f, 0.15f, down); /* a thigh that is pressed into the belly is not */
    for (size_t at = 0; at < 3; at++)
        push(&corners[at], is_passed ? kkh_v3_unit(face) : normal,
             LEG_COST / 3.0f * shown * spread * kkh_smoothstep(-room, HARDEST_DEPTH, depth));
}

/* Behind a bent knee, the thigh's cloth and the calf's should meet midway, and not pass into the other's leg.
 */
static void resist_crossing(const trial *it, corner *posed)
{
    const float below_knee = posed->rest->place.down - 1.0f;
    for (size_t side = 0; is_behind(posed) && side < 2; side++) {
        const kkh_affine *bones = it->pose.bones + 2 * side;
        kkh_vec3 leg[3];
        for (size_t at = 0; at < 3; at++)
            leg[at] = kkh_affine_point(&bones[at / 2], it->skirt->legs[3 * side + at]);
        const kkh_vec3 thigh = kkh_v3_unit(kkh_v3_sub(leg[1], leg[0]));
        const kkh_vec3 shin = kkh_v3_unit(kkh_v3_sub(leg[2], leg[1]));
        if (kkh_v3_dot(thigh, shin) > 0.2f)
            continue;
        const kkh_vec3 home =
            kkh_v3_scale(kkh_v3_unit(kkh_v3_add(thigh, shin)), below_knee < 0.0f ? -1.0f : 1.0f);
        const kkh_vec3 off = kkh_v3_sub(posed->position, leg[1]);
        const float near = kkh_smoothstep(0.1f, 0.05f, fabsf(kkh_v3_dot(off, bones[0].x))) *
                           kkh_smoothstep(0.05f, 0.2f, fabsf(below_knee));
        push(posed, home, CROSSING_COST * near * kkh_smoothstep(0.0f, -0.02f, kkh_v3_dot(off, home)));
    }
}

static void resist_stretch(corner *from, corner *to)
{
    const kkh_vec3 was = kkh_v3_sub(to->rest->position, from->rest->position);
    const kkh_vec3 is = kkh_v3_sub(to->position, from->position);
    const float length = kkh_v3_length(was);
    const bool runs_down = fabsf(was.y) > 0.95f * length;
    const float excess = kkh_v3_length(is) / length - (runs_down ? STRETCH_DOWN : STRETCH_ROUND);
    const float force = (runs_down ? STRETCH_DOWN_COST : STRETCH_ROUND_COST) * kkh_max(excess, 0.0f) / length;
    push(from, kkh_v3_unit(is), force);
    push(to, kkh_v3_unit(is), -force);
}

/* Above the hip joints cloth stays under a top, and behind it keeps the shape of the seat, which is not
 * drawn. */
static void keep_to_hips(corner *posed)
{
    const kkh_vec3 normal = kkh_v3_unit(posed->normal);
    const float rise = kkh_v3_dot(kkh_v3_sub(posed->position, posed->on_skin), normal);
    if (posed->rest->place.down < 0.0f)
        push(posed, normal, -SEAT_COST * kkh_smoothstep(0.0f, SEAT_SLACK, rise));
    if (posed->rest->place.down < 0.55f && is_behind(posed))
        push(posed, normal, SEAT_COST * kkh_smoothstep(-SEAT_SLACK, -3.0f * SEAT_SLACK, rise));
}

void add_triangle_costs(const field *weights, const trial *it, uint32_t triangle, field *gradient)
{
    const skirt_vertex *rest = it->skirt->corners + 3 * (size_t)triangle;
    const kkh_vec3 rest_face = kkh_area_normal(rest[0].position, rest[1].position, rest[2].position);
    const kkh_vec3 shading =
        kkh_v3_unit(kkh_v3_add(kkh_v3_add(rest[0].normal, rest[1].normal), rest[2].normal));
    const float rest_area = kkh_v3_length(rest_face);
    /* The walls of hems and seams, and what closes the waist, have the weights of their edges. */
    if (kkh_v3_dot(rest_face, shading) <= 0.7f * rest_area ||
        (fabsf(shading.y) > 0.8f && rest->place.down < 0.0f))
        return;
    corner corners[3];
    for (size_t at = 0; at < 3; at++) {
        const kkh_skirt_place place = rest[at].place;
        pose_corner(weights, it, &rest[at], &corners[at]);
        keep_to_hips(&corners[at]);
        resist_crossing(it, &corners[at]);
        if (it->skirt->kind >= KKH_SKIRT_FLARED && !is_behind(&corners[at]))
            push(&corners[at], kkh_v3(0.0f, -1.0f, 0.0f), WEIGHT * kkh_smoothstep(0.0f, 0.4f, place.down));
    }
    const bool is_inverted = resist_folding(corners, rest_area);
    const bool is_lining = shading.y < -0.6f; /* the legs pass through it */
    if (!is_lining)
        resist_legs(it, corners, rest_area, is_inverted);
    for (size_t at = 0; !is_lining && at < 3; at++)
        resist_stretch(&corners[at], &corners[(at + 1) % 3]);
    for (size_t at = 0; at < 3; at++)
        add_gradient(&corners[at], it->pose.importance, gradient);
}

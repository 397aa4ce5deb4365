#include "autorig/place.h"

#include "autorig/guess.h"

#define NEEDED_MARKERS ((1u << KKH_MARKER_SHOULDER_L) - 1)

static kkh_vec3 point_of(const kkh_markers *markers, int marker)
{
    return kkh_v3_at(markers->points[marker], 0);
}

/* The nearest of the six axes, if the cosine to it is over `least`. */
static kkh_vec3 snapped(kkh_vec3 direction, float least)
{
    const kkh_vec3 unit = kkh_v3_unit(direction);
    const float most = kkh_max(fabsf(unit.x), kkh_max(fabsf(unit.y), fabsf(unit.z)));
    if (most <= least)
        return unit;
    if (fabsf(unit.y) == most)
        return kkh_v3(0.0f, unit.y / most, 0.0f);
    return fabsf(unit.z) == most ? kkh_v3(0.0f, 0.0f, unit.z / most) : kkh_v3(unit.x / most, 0.0f, 0.0f);
}

static void directions_from_points(kkh_markers *markers)
{
    const kkh_vec3 knees[2] = {point_of(markers, KKH_MARKER_KNEE_L), point_of(markers, KKH_MARKER_KNEE_R)};
    if (!kkh_direction_is_given(markers->up))
        kkh_v3_put(
            markers->up, 0,
            snapped(kkh_v3_sub(point_of(markers, KKH_MARKER_CHIN), kkh_v3_lerp(knees[0], knees[1], 0.5f)),
                    0.0f));
    const kkh_vec3 elbows =
        kkh_v3_sub(point_of(markers, KKH_MARKER_ELBOW_L), point_of(markers, KKH_MARKER_ELBOW_R));
    const kkh_vec3 left = kkh_v3_add(elbows, kkh_v3_sub(knees[0], knees[1]));
    if (!kkh_direction_is_given(markers->facing))
        kkh_v3_put(markers->facing, 0, snapped(kkh_v3_cross(left, kkh_v3_at(markers->up, 0)), 0.99f));
}

static bool are_parallel(kkh_vec3 a, kkh_vec3 b)
{
    return fabsf(kkh_v3_dot(kkh_v3_unit(a), kkh_v3_unit(b))) > 0.9f;
}

static kkh_status stand(const kkh_symmetry *symmetry, const kkh_markers *markers, kkh_upright_mesh *upright,
                        kkh_error *error)
{
    const kkh_vec3 up = kkh_v3_at(markers->up, 0);
    const kkh_vec3 facing = kkh_v3_at(markers->facing, 0);
    if (are_parallel(up, facing))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the mesh cannot face along its up direction");
    kkh_arena_release(&upright->arena);
    return kkh_upright_stand(symmetry, kkh_orientation_of(up, facing), upright, error);
}

static kkh_status stand_and_guess(const kkh_symmetry *symmetry, const kkh_markers *markers, bool needs_legs,
                                  kkh_upright_mesh *upright, kkh_guess *guess, kkh_error *error)
{
    KKH_TRY(stand(symmetry, markers, upright, error));
    return kkh_guess_markers(upright, needs_legs, guess, error);
}

/* The feet show best which way is forward. Where they are unclear, the face decides. */
static bool faces_backwards(const kkh_guess *guess, float step)
{
    return guess->toes_ahead + 0.5f * kkh_clamp(guess->face_ahead, -0.03f, 0.03f) < -0.75f * step;
}

/* Fills in the facing too, unless it is given. */
static kkh_status guess_with_up(const kkh_symmetry *symmetry, kkh_markers *markers, bool needs_legs,
                                kkh_upright_mesh *upright, kkh_guess *guess, kkh_error *error)
{
    if (kkh_direction_is_given(markers->facing))
        return stand_and_guess(symmetry, markers, needs_legs, upright, guess, error);
    kkh_vec3 facings[2];
    const uint32_t count = kkh_symmetry_facings(symmetry, kkh_v3_unit(kkh_v3_at(markers->up, 0)), facings);
    kkh_status status = kkh_no_humanoid(error, "it has no left and right that are alike");
    for (uint32_t which = 0; which < count && status == KKH_ERROR_UNSUPPORTED; which++) {
        kkh_v3_put(markers->facing, 0, facings[which]);
        status = stand_and_guess(symmetry, markers, needs_legs, upright, guess, which ? NULL : error);
    }
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    if (status != KKH_OK || !faces_backwards(guess, upright->solid.grid.step))
        return status;
    kkh_v3_put(markers->facing, 0, kkh_v3_sub(kkh_v3(0.0f, 0.0f, 0.0f), kkh_v3_at(markers->facing, 0)));
    return stand_and_guess(symmetry, markers, needs_legs, upright, guess, error);
}

/* Upside down, ears and horns look like legs. So a rare up axis needs more evidence of a humanoid. */
static bool is_believable(const kkh_guess *guess, int rarity)
{
    const kkh_vec3 *points = guess->points;
    const float shoulders = points[KKH_MARKER_SHOULDER_L].y;
    const bool in_proportion = points[KKH_MARKER_GROIN].y > 0.45f * shoulders && shoulders > 0.65f;
    return guess->has_legs && guess->has_neck + (fabsf(guess->toes_ahead) > 0.01f) + in_proportion >= rarity;
}

/* Tries each way up, the likeliest first. If only that one shows a humanoid, it may be one in a robe. A
 * refusal gives the cause for that one too. */
static kkh_status guess_any_way_up(const kkh_symmetry *symmetry, kkh_markers *markers,
                                   kkh_upright_mesh *upright, kkh_guess *guess, kkh_error *error)
{
    enum {
        COMMON_UPS = 3
    };
    static const kkh_vec3 ups[] = {{0.0f, 1.0f, 0.0f},  {0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, -1.0f},
                                   {0.0f, -1.0f, 0.0f}, {1.0f, 0.0f, 0.0f}, {-1.0f, 0.0f, 0.0f}};
    if (kkh_direction_is_given(markers->up))
        return guess_with_up(symmetry, markers, false, upright, guess, error);
    kkh_markers robed = {0};
    bool first = true;
    for (size_t which = 0; which < KKH_COUNT_OF(ups); which++) {
        kkh_markers tried = *markers;
        kkh_guess found;
        if (kkh_direction_is_given(tried.facing) && are_parallel(ups[which], kkh_v3_at(tried.facing, 0)))
            continue;
        kkh_v3_put(tried.up, 0, ups[which]);
        const kkh_status status =
            guess_with_up(symmetry, &tried, !first, upright, &found, first ? error : NULL);
        if (status == KKH_ERROR_MEMORY)
            return kkh_fail_memory(error);
        const int rarity = first ? 0 : which < COMMON_UPS && !kkh_direction_is_given(robed.up) ? 1 : 3;
        if (status == KKH_OK && is_believable(&found, rarity)) {
            *markers = tried;
            *guess = found;
            return KKH_OK;
        }
        if (status == KKH_OK && first) {
            robed = tried;
            *guess = found;
        }
        first = false;
    }
    if (!kkh_direction_is_given(robed.up))
        return KKH_ERROR_UNSUPPORTED;
    *markers = robed;
    return stand(symmetry, markers, upright, error);
}

/* Two markers at one place would make a bone that points nowhere. */
static kkh_status check_bones(const kkh_markers *given, const kkh_vec3 *points, kkh_error *error)
{
    static const int bones[][2] = {{KKH_MARKER_SHOULDER_L, KKH_MARKER_ELBOW_L},
                                   {KKH_MARKER_ELBOW_L, KKH_MARKER_WRIST_L},
                                   {KKH_MARKER_HIP_L, KKH_MARKER_KNEE_L},
                                   {KKH_MARKER_KNEE_L, KKH_MARKER_ANKLE_L}};
    for (size_t bone = 0; bone < 2 * KKH_COUNT_OF(bones); bone++) {
        const int from = bones[bone / 2][0] + (int)(bone % 2);
        const int to = bones[bone / 2][1] + (int)(bone % 2);
        if (kkh_marker_is_placed(given, from) && kkh_marker_is_placed(given, to) &&
            kkh_v3_distance(points[from], points[to]) < 1e-4f)
            return kkh_fail(error, KKH_ERROR_ARGUMENT, "the markers %s and %s are at one place",
                            kkh_marker_name((kkh_marker)from), kkh_marker_name((kkh_marker)to));
    }
    return KKH_OK;
}

static kkh_status check_points(const kkh_upright_mesh *upright, const kkh_markers *given,
                               const kkh_vec3 *points, kkh_error *error)
{
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++) {
        if (!kkh_marker_is_placed(given, marker))
            continue;
        const kkh_voxel *nearest = &upright->solid.voxels[kkh_solid_nearest(&upright->solid, points[marker])];
        if (!(kkh_v3_distance(nearest->centre, points[marker]) < 0.15f))
            return kkh_fail(error, KKH_ERROR_ARGUMENT,
                            "the marker %s is far from the mesh; markers are in the mesh's own axes and unit",
                            kkh_marker_name((kkh_marker)marker));
    }
    if (points[KKH_MARKER_CHIN].y < points[KKH_MARKER_GROIN].y + 0.05f)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the marker chin is not above groin");
    if (points[KKH_MARKER_KNEE_L].x < points[KKH_MARKER_KNEE_R].x ||
        (given->placed && points[KKH_MARKER_ELBOW_L].x < points[KKH_MARKER_ELBOW_R].x))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "the left and right markers are swapped, or the mesh faces the other way");
    return check_bones(given, points, error);
}

/* A guessed shoulder, hip or ankle stands only if the guess of the markers beside it did. */
static void derive_the_rest(kkh_slicer *slicer, const kkh_markers *given, const kkh_guess *guess,
                            kkh_vec3 *points)
{
    bool agreed[KKH_MARKER_COUNT];
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        agreed[marker] = guess && kkh_v3_distance(points[marker], guess->points[marker]) <
                                      (marker == KKH_MARKER_GROIN ? 0.01f : 0.06f);
    for (int side = 0; side < 2; side++) {
        const kkh_vec3 knee = points[KKH_MARKER_KNEE_L + side];
        if (!kkh_marker_is_placed(given, KKH_MARKER_SHOULDER_L + side) && !agreed[KKH_MARKER_ELBOW_L + side])
            points[KKH_MARKER_SHOULDER_L + side] = kkh_derive_shoulder(slicer->solid, points, side);
        if (!kkh_marker_is_placed(given, KKH_MARKER_HIP_L + side) &&
            !(agreed[KKH_MARKER_GROIN] && agreed[KKH_MARKER_KNEE_L + side]))
            points[KKH_MARKER_HIP_L + side] = kkh_derive_hip(slicer, knee, points[KKH_MARKER_GROIN].y,
                                                             points[KKH_MARKER_SHOULDER_L + side].y, side);
        if (!kkh_marker_is_placed(given, KKH_MARKER_ANKLE_L + side) &&
            !(agreed[KKH_MARKER_GROIN] && agreed[KKH_MARKER_KNEE_L + side]))
            points[KKH_MARKER_ANKLE_L + side] =
                kkh_derive_ankle(slicer, knee, points[KKH_MARKER_HIP_L + side].y, side);
    }
}

/* To about five digits, which a person can read and edit. */
static kkh_vec3 rounded(kkh_vec3 point, float extent)
{
    float power = 1.0f;
    while (power * extent < 1e4f)
        power *= 10.0f;
    /* Adding zero takes the sign off a zero. */
    return kkh_v3(roundf(point.x * power) / power + 0.0f, roundf(point.y * power) / power + 0.0f,
                  roundf(point.z * power) / power + 0.0f);
}

/* `guess` is NULL if nothing was found, or had to be. */
static kkh_status complete(kkh_upright_mesh *upright, const kkh_guess *guess, kkh_markers *markers,
                           kkh_error *error)
{
    kkh_vec3 points[KKH_MARKER_COUNT] = {0};
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        if (kkh_marker_is_placed(markers, marker))
            points[marker] = kkh_upright_from_mesh(upright, point_of(markers, marker));
        else if (guess)
            points[marker] = guess->points[marker];
    if (markers->placed)
        KKH_TRY(check_points(upright, markers, points, error));
    kkh_slicer slicer;
    if (!kkh_slicer_create(&upright->solid, &upright->arena, &slicer))
        return kkh_fail_memory(error);
    derive_the_rest(&slicer, markers, guess, points);
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++)
        if (!kkh_marker_is_placed(markers, marker))
            kkh_v3_put(markers->points[marker], 0,
                       rounded(kkh_upright_to_mesh(upright, points[marker]), upright->welded->extent));
    markers->placed = KKH_ALL_MARKERS;
    return KKH_OK;
}

/* With those eight placed, nothing has to be found in the shape, so none of its refusals applies. */
static void suggest_markers(kkh_error *error)
{
    const kkh_error cause = *error;
    kkh_set_error(error, cause.code,
                  "%s; if it is one, place markers on its chin, groin, wrists, elbows and knees (kkhuman rig "
                  "--markers FILE)",
                  cause.message);
}

kkh_status kkh_place_markers(const kkh_symmetry *symmetry, kkh_markers *markers, kkh_upright_mesh *upright,
                             kkh_error *error)
{
    KKH_ASSERT(error);
    kkh_guess guess;
    if ((markers->placed & NEEDED_MARKERS) != NEEDED_MARKERS) {
        const kkh_status status = guess_any_way_up(symmetry, markers, upright, &guess, error);
        if (status == KKH_ERROR_UNSUPPORTED)
            suggest_markers(error);
        return status == KKH_OK ? complete(upright, &guess, markers, error) : status;
    }
    directions_from_points(markers);
    KKH_TRY(stand(symmetry, markers, upright, error));
    const kkh_status found = markers->placed == KKH_ALL_MARKERS
                                 ? KKH_ERROR_UNSUPPORTED
                                 : kkh_guess_markers(upright, false, &guess, NULL);
    if (found == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    return complete(upright, found == KKH_OK ? &guess : NULL, markers, error);
}

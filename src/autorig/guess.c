#include "autorig/guess.h"

enum {
    HEAD_ROWS = 160
};

static kkh_arm_guess mirrored_arm(kkh_arm_guess arm)
{
    arm.shoulder = kkh_mirrored(arm.shoulder);
    arm.elbow = kkh_mirrored(arm.elbow);
    arm.wrist = kkh_mirrored(arm.wrist);
    arm.tip = kkh_mirrored(arm.tip);
    return arm;
}

static bool is_arm(const kkh_arm_guess *arm)
{
    return arm->length > 0.15f && arm->length > 3.2f * arm->radius && arm->tip.y > 0.08f &&
           fabsf(arm->shoulder.x) < 0.9f * arm->length && arm->shoulder.y > 0.25f;
}

/* Makes left and right markers symmetric if they differ by so little that folds and cells explain it. */
static void even_out(kkh_vec3 *left, kkh_vec3 *right, float little)
{
    if (kkh_v3_distance(*left, kkh_mirrored(*right)) < little) {
        *left = kkh_v3_lerp(*left, kkh_mirrored(*right), 0.5f);
        *right = kkh_mirrored(*left);
    }
}

/* An arm much longer than its twin holds something. One much shorter touches the body. */
static kkh_status settle_arms(kkh_arm_guess arms[2], kkh_error *error)
{
    if (!is_arm(&arms[0]) && !is_arm(&arms[1]))
        return kkh_no_humanoid(error, "it has no arms that stand clear of its body and of the floor");
    const int shorter = arms[1].length < arms[0].length;
    if (is_arm(&arms[0]) && is_arm(&arms[1]) && arms[shorter].length > 0.88f * arms[!shorter].length) {
        even_out(&arms[0].shoulder, &arms[1].shoulder, 0.03f);
        even_out(&arms[0].elbow, &arms[1].elbow, 0.015f);
        even_out(&arms[0].wrist, &arms[1].wrist, 0.015f);
        return KKH_OK;
    }
    const int sound = is_arm(&arms[shorter]) && (arms[shorter].length > 0.3f || !is_arm(&arms[!shorter]))
                          ? shorter
                          : !shorter;
    arms[!sound] = mirrored_arm(arms[sound]);
    return KKH_OK;
}

typedef struct head {
    kkh_vec3 chin;
    float top;
    float narrowing; /* the neck's area over the head's */
    float ahead;     /* of the neck's middle, the head's */
    bool has_chin;   /* which shows where long hair hides the neck */
} head;

/* The furthest forward that the solid comes at the height of a slice, on the middle line. */
static float profile_at(const kkh_solid *solid, const kkh_slice *slice)
{
    kkh_vec3 at = kkh_v3(0.0f, slice->centre.y, slice->box.high.z + 0.08f);
    while (at.z > slice->centre.z && !kkh_solid_at(solid, at))
        at.z -= 0.5f * solid->grid.step;
    return at.z;
}

/* The chin is the lowest clear overhang of the profile. On a thick neck it is below the narrowest slice,
 * which stands in if there is none. */
static bool find_chin(const kkh_solid *solid, const kkh_slice *slices, int neck, int last, kkh_vec3 *chin)
{
    float fronts[HEAD_ROWS] = {0};
    float most = 0.0f;
    for (int row = 0; row <= last; row++) {
        fronts[row] = profile_at(solid, &slices[row]);
        most = row < 2 ? 0.0f : kkh_max(most, fronts[row] - fronts[row - 2]);
    }
    *chin = kkh_v3(0.0f, slices[neck].centre.y, fronts[neck]);
    for (int row = 2; row <= last && most > 1.9f * solid->grid.step; row++)
        if (fronts[row] - fronts[row - 2] >= 0.6f * kkh_min(most, 0.03f)) { /* more is a brim or a snout */
            *chin = kkh_v3(0.0f, slices[row].centre.y - 0.5f * solid->grid.step,
                           kkh_max(fronts[row], fronts[row + (row < last)]));
            return true;
        }
    return false;
}

static head find_head(kkh_slicer *slicer, kkh_vec3 chest)
{

    const float step = slicer->solid->grid.step;
    kkh_slice slices[HEAD_ROWS];
    int count = 0;
    for (kkh_vec3 at = chest; count < HEAD_ROWS && at.y < 1.0f; count++) {
        slices[count] = kkh_slice_near(slicer, at, 0.03f, 0.0f);
        /* The head is followed only forwards, since what leads backwards is a backpack or a hump. */
        at = kkh_v3(0.0f, at.y + step, kkh_max(slices[count].centre.z, chest.z));
    }
    while (count > 0 && slices[count - 1].area == 0.0f)
        count--;
    head found = {chest, chest.y + (float)count * step, 1.0f, 0.0f, false};
    int neck = count / 4;
    float widest = 0.0f;
    for (int row = count - 1; row >= 0; row--) {
        widest = kkh_max(widest, slices[row].area);
        if (row < 2 * count / 3 && slices[row].area < kkh_min(found.narrowing, 0.95f) * widest &&
            widest > 0.1f * slices[0].area * (float)(2 * row > count)) {
            found.narrowing = slices[row].area / widest;
            neck = row;
        }
    }
    if (count == 0)
        return found;
    const int last = neck + (count - neck) / 3;
    found.ahead = slices[last].centre.z - slices[neck].centre.z;
    found.has_chin = find_chin(slicer->solid, slices, neck, last, &found.chin);
    return found;
}

/* Below a closed skirt the legs part at its hem, which would make a trunk far too long for its width. */
static float believable_groin(const kkh_legs *legs, const kkh_arm_guess arms[2])
{
    const float shoulders = 0.5f * (arms[0].shoulder.y + arms[1].shoulder.y);
    const float trunk = shoulders - legs->parting;
    const float width = arms[0].armpit_x + arms[1].armpit_x;
    const bool skirted = legs->flare > 2.5f
                             ? trunk > 1.5f * width + 0.04f && legs->parting < 0.54f * shoulders
                             : trunk > 1.9f * width + 0.06f && legs->parting < 0.46f * shoulders;
    return legs->parting == 0.0f || skirted ? (shoulders > 0.65f ? 0.58f : 0.4f) * shoulders : legs->parting;
}

kkh_status kkh_guess_markers(kkh_upright_mesh *upright, bool needs_legs, kkh_guess *guess, kkh_error *error)
{
    kkh_slicer slicer;

    if (!kkh_slicer_create(&upright->solid, &upright->arena, &slicer))
        return kkh_fail_memory(error);
    kkh_legs legs;
    if (!kkh_find_legs(&slicer, kkh_triangles_box(&upright->triangles), &legs) ||
        (needs_legs && legs.parting == 0.0f))
        return kkh_no_humanoid(error, "it does not stand on two feet");
    kkh_arm_guess arms[2];
    if (!kkh_find_arms(&slicer, &legs, &upright->arena, arms))
        return kkh_fail_memory(error);
    const bool alike =
        is_arm(&arms[0]) && is_arm(&arms[1]) && fabsf(arms[0].shoulder.y - arms[1].shoulder.y) < 0.05f;
    KKH_TRY(settle_arms(arms, error));
    if (legs.parting == 0.0f && !alike)
        return kkh_no_humanoid(error, "it has neither two legs nor a pair of arms");

    const kkh_vec3 chest = kkh_v3_lerp(arms[0].shoulder, arms[1].shoulder, 0.5f);
    const float groin = believable_groin(&legs, arms);
    if (chest.y < groin + 0.1f || fabsf(chest.z - legs.tops[0].z) > 1.6f * (chest.y - groin))
        return kkh_no_humanoid(error, "it has no upright trunk between its legs and its arms");
    const head found = find_head(&slicer, kkh_v3(0.0f, chest.y, chest.z));
    const bool has_neck = found.narrowing <= 0.8f;
    if (found.top < chest.y + arms[0].radius + (has_neck ? 0.03f : 0.07f))
        return kkh_no_humanoid(error, "it has no head above its shoulders");
    if (legs.parting == 0.0f && !has_neck && !found.has_chin)
        return kkh_no_humanoid(error, "it has neither two legs nor a neck");

    *guess = (kkh_guess){.has_legs = legs.parting > 0.0f, .has_neck = has_neck, .face_ahead = found.ahead};
    guess->points[KKH_MARKER_CHIN] = found.chin;
    for (int side = 0; side < 2; side++) {
        guess->points[KKH_MARKER_SHOULDER_L + side] = arms[side].shoulder;
        guess->points[KKH_MARKER_ELBOW_L + side] = arms[side].elbow;
        guess->points[KKH_MARKER_WRIST_L + side] = arms[side].wrist;
    }
    kkh_place_legs(&slicer, &legs, groin, chest.y, guess);
    return KKH_OK;
}

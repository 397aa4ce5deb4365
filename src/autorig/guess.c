#include "autorig/guess.h"

static kkh_arm mirrored_arm(kkh_arm arm)
{
    arm.shoulder = kkh_mirrored(arm.shoulder);
    arm.elbow = kkh_mirrored(arm.elbow);
    arm.wrist = kkh_mirrored(arm.wrist);
    arm.tip = kkh_mirrored(arm.tip);
    return arm;
}

static bool is_arm(const kkh_arm *arm)
{
    return arm->length > 0.15f && arm->length > 3.2f * arm->radius && arm->tip.y > 0.08f &&
           fabsf(arm->shoulder.x) < 0.9f * arm->length && arm->shoulder.y > 0.25f;
}

/* An arm much longer than its twin holds something. One much shorter touches the body. */
static kkh_status settle_arms(kkh_arm arms[2], kkh_error *error)
{
    if (!is_arm(&arms[0]) && !is_arm(&arms[1]))
        return kkh_no_humanoid(error, "it has no arms that stand clear of its body and of the floor");
    const int shorter = arms[1].length < arms[0].length;
    if (is_arm(&arms[0]) && is_arm(&arms[1]) && arms[shorter].length > 0.88f * arms[!shorter].length)
        return KKH_OK;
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
} head;

static head find_head(kkh_slicer *slicer, kkh_vec3 chest)
{
    enum {
        ROWS = 160
    };
    const float step = slicer->solid->step;
    kkh_slice slices[ROWS];
    int count = 0;
    for (kkh_vec3 at = chest; count < ROWS && at.y < 1.0f; count++) {
        slices[count] = kkh_slice_near(slicer, at, 0.03f, 0.0f);
        at = kkh_v3(0.0f, at.y + step, slices[count].centre.z);
    }
    while (count > 0 && slices[count - 1].area == 0.0f)
        count--;
    head found = {chest, chest.y + (float)count * step, 1.0f, 0.0f};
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
    /* The chin is where the face starts to stand out in front of the neck. */
    const int last = neck + (count - neck) / 3;
    float face = slices[neck].box.high.z;
    for (int row = neck; row <= last; row++)
        face = kkh_max(face, slices[row].box.high.z);
    found.ahead = slices[last].centre.z - slices[neck].centre.z;
    int chin = neck;
    while (slices[chin].box.high.z < kkh_lerp(slices[neck].box.high.z, face, 0.4f) - 0.1f * step)
        chin++;
    found.chin = kkh_v3(0.0f, slices[chin].centre.y, slices[chin].box.high.z);
    return found;
}

/* Below a closed skirt the legs part at its hem, which would make a trunk far too long for its width. */
static float believable_groin(const kkh_legs *legs, const kkh_arm arms[2])
{
    const float shoulders = 0.5f * (arms[0].shoulder.y + arms[1].shoulder.y);
    const float trunk = shoulders - legs->parting;
    const float width = arms[0].armpit_x + arms[1].armpit_x;
    const bool skirted = legs->flare > 2.5f
                             ? trunk > 1.5f * width + 0.04f && legs->parting < 0.54f * shoulders
                             : trunk > 1.9f * width + 0.06f && legs->parting < 0.46f * shoulders;
    return legs->parting == 0.0f || skirted ? (shoulders > 0.65f ? 0.58f : 0.4f) * shoulders : legs->parting;
}

kkh_status kkh_guess_markers(kkh_figure *figure, kkh_guess *guess, kkh_error *error)
{
    kkh_slicer slicer;
    kkh_paths paths;
    if (!kkh_slicer_create(&figure->solid, &figure->arena, &slicer) ||
        !kkh_paths_create(&figure->solid, &figure->arena, &paths))
        return kkh_fail_memory(error);
    kkh_legs legs;
    if (!kkh_find_legs(&slicer, kkh_triangles_box(&figure->triangles), &legs))
        return kkh_no_humanoid(error, "it does not stand on two feet");
    kkh_arm arms[2];
    kkh_find_arms(&slicer, &paths, legs.tops, legs.feet, arms);
    KKH_TRY(settle_arms(arms, error));

    const kkh_vec3 chest = kkh_v3_lerp(arms[0].shoulder, arms[1].shoulder, 0.5f);
    const float groin = believable_groin(&legs, arms);
    if (chest.y < groin + 0.1f || fabsf(chest.z - legs.tops[0].z) > 1.6f * (chest.y - groin))
        return kkh_no_humanoid(error, "it has no upright trunk between its legs and its arms");
    const head found = find_head(&slicer, kkh_v3(0.0f, chest.y, chest.z));
    if (found.top < chest.y + arms[0].radius + 0.03f)
        return kkh_no_humanoid(error, "it has no head above its shoulders");
    if (legs.parting == 0.0f && found.narrowing > 0.8f)
        return kkh_no_humanoid(error, "it has neither two legs nor a neck");

    *guess = (kkh_guess){
        .has_legs = legs.parting > 0.0f, .has_neck = found.narrowing <= 0.8f, .face_ahead = found.ahead};
    guess->points[KKH_MARKER_CHIN] = found.chin;
    for (int side = 0; side < 2; side++) {
        guess->points[KKH_MARKER_SHOULDER_L + side] = arms[side].shoulder;
        guess->points[KKH_MARKER_ELBOW_L + side] = arms[side].elbow;
        guess->points[KKH_MARKER_WRIST_L + side] = arms[side].wrist;
    }
    kkh_place_legs(&slicer, &legs, groin, chest.y, guess);
    return KKH_OK;
}

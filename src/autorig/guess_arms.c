/* An arm is the longest way out from the body's middle on its side. The cells at each distance from its tip
 * form rings, whose centres are its axis in any pose. */
#include "autorig/guess.h"

enum {
    RINGS = 128,
    SURFACE_COST = 20
};

typedef struct way {
    float likeness; /* to an arm, as a length */
    float rate;     /* by where it started */
} way;

typedef struct rings {
    float width;
    kkh_vec3 centres[RINGS];
    float areas[RINGS];
} rings;

static void add_sources(kkh_slicer *slicer, kkh_paths *paths, const kkh_vec3 hips[2], const kkh_vec3 feet[2])
{
    const kkh_solid *solid = paths->solid;
    for (uint32_t voxel = 0; voxel < solid->count; voxel++)
        if (fabsf(solid->voxels[voxel].centre.x) < 0.5f * solid->grid.step)
            kkh_paths_add_source(paths, voxel);
    for (int side = 0; side < 2; side++)
        for (kkh_vec3 at = feet[side]; at.y < hips[side].y;) {
            at = kkh_slice_follow(slicer, at, at.y + solid->grid.step, kkh_side_sign(side)).centre;
            const kkh_voxel *voxel = kkh_solid_at(solid, at);
            if (voxel)
                kkh_paths_add_source(paths, (uint32_t)(voxel - solid->voxels));
        }
}

/* A sheet is thin here, and also some way off in many directions. A limb is thin in only two. */
static bool is_in_sheet(const kkh_solid *solid, const kkh_voxel *voxel)
{
    const float thin = 2.1f * solid->grid.step;
    int count = 0;
    for (int which = 0; which < KKH_NEIGHBOURS && voxel->depth < thin; which++) {
        const float reach = 10.0f * solid->grid.step / solid->neighbour_distances[which];
        const kkh_voxel *other =
            kkh_solid_at(solid, kkh_v3_add_scaled(voxel->centre, kkh_neighbour_way(which), reach));
        count += other && other->depth < thin;
    }
    return count >= 4;
}

static float share_of_arm(const kkh_solid *solid, const kkh_voxel *voxel)
{
    if (voxel->depth == 0.0f || is_in_sheet(solid, voxel))
        return 0.25f;
    return voxel->depth > 0.1f ? 0.5f : kkh_voxel_is_clear(voxel) ? 1.0f : 0.7f;
}

/* How much like an arm the way to each voxel is. Sheets, bulks, and ways out of the legs or the top of the
 * head, count for less: capes, wings, great heads, skirts, ears and brims. */
static void rate_ways(const kkh_paths *paths, float hip_height, way *ways)
{
    for (uint32_t turn = 0; turn < paths->reached; turn++) {
        const uint32_t index = paths->order[turn];
        const uint32_t parent = paths->parents[index];
        const kkh_voxel *voxel = &paths->solid->voxels[index];
        if (parent == index) {
            ways[index] = (way){0.0f, voxel->centre.y > 0.9f || voxel->centre.y < hip_height ? 0.6f : 1.0f};
            continue;
        }
        const float share = share_of_arm(paths->solid, voxel);
        ways[index] = ways[parent];
        ways[index].likeness += ways[parent].rate * share * (paths->lengths[index] - paths->lengths[parent]);
    }
}

static uint32_t find_tip(const kkh_paths *paths, const way *ways, float sign)
{
    const kkh_voxel *voxels = paths->solid->voxels;
    uint32_t hand = KKH_NONE;
    float most = 0.0f;
    for (uint32_t voxel = 0; voxel < paths->solid->count; voxel++)
        if (voxels[voxel].centre.x * sign > 0.0f && ways[voxel].likeness > most) {
            most = ways[voxel].likeness;
            hand = voxel;
        }
    uint32_t tip = hand;
    for (uint32_t voxel = 0; hand != KKH_NONE && voxel < paths->solid->count; voxel++)
        if (paths->lengths[voxel] > paths->lengths[tip] && voxels[voxel].depth > 0.0f &&
            kkh_v3_distance(voxels[voxel].centre, voxels[hand].centre) < 0.06f)
            tip = voxel;
    return tip;
}

/* Each cell is shared between two rings, or the grid would show in their areas. */
static void gather_rings(const kkh_paths *paths, rings *arm)
{
    const kkh_solid *solid = paths->solid;
    float weights[RINGS] = {0};
    *arm = (rings){.width = 1.5f * solid->grid.step};
    for (uint32_t voxel = 0; voxel < solid->count; voxel++) {
        const float place = paths->lengths[voxel] / arm->width;
        if (place < 0.0f || place >= RINGS - 1)
            continue;
        const int ring = (int)place;
        const float filled = solid->voxels[voxel].depth > 0.0f ? 1.0f : 0.05f;
        for (int which = 0; which < 2; which++) {
            const float weight = filled * (which ? place - (float)ring : 1.0f - (place - (float)ring));
            arm->centres[ring + which] =
                kkh_v3_add_scaled(arm->centres[ring + which], solid->voxels[voxel].centre, weight);
            weights[ring + which] += weight;
        }
    }
    for (int ring = 0; ring < RINGS; ring++) {
        arm->centres[ring] = weights[ring] > 0.0f ? kkh_v3_scale(arm->centres[ring], 1.0f / weights[ring])
                                                  : arm->centres[ring ? ring - 1 : 0];
        arm->areas[ring] = weights[ring] * solid->grid.step * solid->grid.step / 1.5f;
    }
}

static int ring_at(const rings *arm, float distance)
{
    return (int)kkh_clamp(distance / arm->width + 0.5f, 1.0f, RINGS - 2);
}

static kkh_vec3 axis_at(const rings *arm, float distance)
{
    const int ring = ring_at(arm, distance);
    const kkh_vec3 around = kkh_v3_lerp(arm->centres[ring - 1], arm->centres[ring + 1],
                                        0.5f + 0.5f * (distance / arm->width - (float)ring));
    const kkh_vec3 bulge =
        kkh_v3_sub(arm->centres[ring], kkh_v3_lerp(arm->centres[ring - 1], arm->centres[ring + 1], 0.5f));
    return kkh_v3_add_scaled(around, bulge, 0.4f);
}

static float radius_at(const rings *arm, float distance)
{
    const int ring = ring_at(arm, distance);
    return sqrtf((arm->areas[ring - 1] + arm->areas[ring] + arm->areas[ring + 1]) / (3.0f * KKH_PI));
}

/* The shortest path from the hand to the hip bends most at the armpit. */
static uint32_t find_armpit(const kkh_paths *paths, uint32_t hip, kkh_vec3 elbow, float elbow_distance)
{
    const kkh_solid *solid = paths->solid;
    const kkh_vec3 chord = kkh_v3_unit(kkh_v3_sub(solid->voxels[hip].centre, elbow));
    /* Layers of cloth can divert the path to the breastbone, so a bend there is not the armpit. */
    const kkh_vec3 waist =
        kkh_v3(0.0f, 0.5f * (solid->voxels[hip].centre.y + elbow.y), solid->voxels[hip].centre.z);
    const float least_x =
        0.5f * kkh_solid_run(solid, waist, kkh_v3(elbow.x < 0.0f ? -1.0f : 1.0f, 0.0f, 0.0f), 0.12f);
    uint32_t armpit = KKH_NONE;
    float most = 0.0f;
    for (uint32_t voxel = hip; paths->lengths[voxel] > elbow_distance; voxel = paths->parents[voxel]) {
        const float away =
            kkh_v3_length(kkh_v3_reject(kkh_v3_sub(solid->voxels[voxel].centre, elbow), chord));
        const float score = away - 2.0f * solid->voxels[voxel].depth + 1.0f;
        if (score > most && fabsf(solid->voxels[voxel].centre.x) >= least_x) {
            most = score;
            armpit = voxel;
        }
    }
    return armpit;
}

/* Up the arm's axis until it is over the armpit, or as near the top of the shoulder as a ball joint sits. */
static kkh_vec3 find_shoulder(const kkh_solid *solid, kkh_vec3 from, kkh_vec3 inwards,
                              const kkh_arm_guess *arm)
{
    const kkh_vec3 up = {0.0f, 1.0f, 0.0f};
    const kkh_vec3 forwards = {0.0f, 0.0f, 1.0f};
    const float sign = from.x < 0.0f ? -1.0f : 1.0f;
    const float cover = 0.5f * solid->grid.step + 1.1f * arm->radius;
    const float to_top = kkh_solid_run(solid, from, inwards, 0.4f) - cover;
    const float to_side = (from.x * sign - arm->armpit_x) / kkh_max(-inwards.x * sign, 0.05f);
    kkh_vec3 shoulder = kkh_v3_add_scaled(from, inwards, kkh_max(kkh_min(to_top, to_side), 0.0f));
    /* An arm that hangs against the ribs parts from them far below its shoulder. A head may be above. */
    const float rise = kkh_solid_run(solid, shoulder, up, 0.4f) - cover;
    if (inwards.y > 0.7f && rise > cover && rise < 0.2f && shoulder.y + rise + cover < 0.88f)
        shoulder.y += rise;
    /* A bent elbow tilts the axis, and would take the joint towards the shoulder blade. */
    const float front = kkh_solid_run(solid, shoulder, forwards, 2.5f * arm->radius);
    const float back = kkh_solid_run(solid, shoulder, kkh_v3_scale(forwards, -1.0f), 2.5f * arm->radius);
    shoulder.z += 0.35f * (front - back);
    return shoulder;
}

/* The breadth of an arm in flat cuts across a line. Unlike its area, that does not shrink among fingers. */
typedef struct breadths {
    kkh_vec3 sums[RINGS];
    float squares[RINGS];
    float weights[RINGS];
} breadths;

static float breadth_at(const breadths *cuts, int cut)
{
    const float weight = kkh_max(cuts->weights[cut], 1e-6f);
    const kkh_vec3 centre = kkh_v3_scale(cuts->sums[cut], 1.0f / weight);
    return sqrtf(kkh_max(cuts->squares[cut] / weight - kkh_v3_dot(centre, centre), 0.0f));
}

static void gather_breadths(const kkh_paths *paths, kkh_vec3 origin, kkh_vec3 inwards, float reach,
                            breadths *cuts)
{
    const kkh_solid *solid = paths->solid;
    *cuts = (breadths){0};
    for (uint32_t voxel = 0; voxel < solid->count; voxel++) {
        const kkh_vec3 offset = kkh_v3_sub(solid->voxels[voxel].centre, origin);
        const float place = kkh_v3_dot(offset, inwards) / solid->grid.step;
        if (paths->lengths[voxel] < 0.0f || paths->lengths[voxel] > reach || place < 0.0f ||
            place >= RINGS - 1)
            continue;
        const kkh_vec3 across = kkh_v3_reject(offset, inwards);
        for (int cut = (int)place; cut <= (int)place + 1; cut++) {
            const float weight = 1.0f - fabsf(place - (float)cut);
            cuts->sums[cut] = kkh_v3_add_scaled(cuts->sums[cut], across, weight);
            cuts->squares[cut] += weight * kkh_v3_dot(across, across);
            cuts->weights[cut] += weight;
        }
    }
}

/* Where the arm is narrowest for the hand before it, near where a wrist belongs, as a distance from the tip.
 */
static float find_wrist(const kkh_paths *paths, const rings *along, float length, float free_length)
{
    const kkh_vec3 palm = axis_at(along, 0.2f * length);
    const kkh_vec3 inwards = kkh_v3_unit(kkh_v3_sub(axis_at(along, 0.48f * length), palm));
    const kkh_vec3 origin = kkh_v3_add_scaled(palm, inwards, -0.2f * length);
    breadths cuts;
    gather_breadths(paths, origin, inwards, kkh_min(0.75f * length, free_length), &cuts);
    float best = 0.28f * length;
    float least = INFINITY;
    float widest = 1e-6f;
    for (int percent = 8; percent <= 46; percent++) {
        const float distance = length * (float)percent / 100.0f;
        const float place = kkh_clamp(kkh_v3_dot(kkh_v3_sub(axis_at(along, distance), origin), inwards) /
                                          paths->solid->grid.step,
                                      0.0f, RINGS - 2);
        const float breadth =
            kkh_lerp(breadth_at(&cuts, (int)place), breadth_at(&cuts, (int)place + 1), place - floorf(place));
        const float unusual = (float)(percent - 28) / 14.0f;

        widest = kkh_max(widest, breadth);
        const float score = breadth / widest + 0.12f * unusual * unusual;
        if (percent >= 18 && breadth > 0.0f && distance < free_length && score < least) {
            least = score;
            best = distance;
        }
    }
    return best;
}

/* Half way, unless the arm bends clearly near there. */
static kkh_vec3 find_elbow(const rings *along, const kkh_arm_guess *arm, float wrist_distance)
{
    const kkh_vec3 chord = kkh_v3_unit(kkh_v3_sub(arm->wrist, arm->shoulder));
    kkh_vec3 best = arm->wrist;
    float most = -INFINITY;
    for (int percent = 30; percent <= 65; percent++) {
        const kkh_vec3 point = axis_at(along, kkh_lerp(wrist_distance, arm->length, (float)percent / 100.0f));
        const float upper = kkh_v3_distance(point, arm->shoulder);
        const float lower = kkh_v3_distance(point, arm->wrist);
        const float bend = kkh_v3_length(kkh_v3_reject(kkh_v3_sub(point, arm->shoulder), chord));
        const float score = bend - 0.25f * fabsf(upper - 1.04f * lower);
        if (score > most) {
            most = score;
            best = point;
        }
    }
    return best;
}

static kkh_arm_guess measure_arm(kkh_paths *paths, uint32_t tip, float to_middle, kkh_vec3 hip)
{
    const kkh_solid *solid = paths->solid;
    kkh_arm_guess arm = {.tip = solid->voxels[tip].centre};

    rings along;
    kkh_paths_clear(paths);
    kkh_paths_add_source(paths, tip);
    kkh_paths_spread(paths, SURFACE_COST);
    gather_rings(paths, &along);
    const uint32_t armpit = find_armpit(paths, kkh_solid_nearest(solid, hip),
                                        axis_at(&along, 0.4f * to_middle), 0.45f * to_middle);
    if (armpit == KKH_NONE)
        return arm;
    /* Past the armpit, rings spill into the trunk. */
    const float free_length = kkh_min(paths->lengths[armpit], to_middle) - 1.5f * along.width;
    arm.armpit_x = fabsf(solid->voxels[armpit].centre.x) + 0.5f * solid->grid.step;
    arm.radius = radius_at(&along, 0.85f * free_length);
    const kkh_vec3 upper = axis_at(&along, 0.92f * free_length);
    const kkh_vec3 inwards = kkh_v3_unit(kkh_v3_sub(upper, axis_at(&along, 0.68f * free_length)));
    arm.shoulder = find_shoulder(solid, upper, inwards, &arm);
    arm.length = 0.92f * free_length + kkh_v3_distance(upper, arm.shoulder);
    const float wrist_distance = find_wrist(paths, &along, arm.length, free_length);
    arm.wrist = axis_at(&along, wrist_distance);
    arm.elbow = find_elbow(&along, &arm, wrist_distance);
    return arm;
}

bool kkh_find_arms(kkh_slicer *slicer, const kkh_legs *legs, kkh_arena *arena, kkh_arm_guess arms[2])
{
    kkh_paths made;
    kkh_paths *paths = &made;
    way *ways = KKH_NEW(arena, way, slicer->solid->count);
    if (!kkh_paths_create(slicer->solid, arena, paths))
        return false;
    kkh_paths_clear(paths);
    add_sources(slicer, paths, legs->tops, legs->feet);
    kkh_paths_spread(paths, SURFACE_COST);
    rate_ways(paths, legs->tops[0].y, ways);
    uint32_t tips[2];
    float lengths[2];
    for (int side = 0; side < 2; side++) {
        tips[side] = find_tip(paths, ways, kkh_side_sign(side));
        lengths[side] = tips[side] == KKH_NONE ? 0.0f : paths->lengths[tips[side]];
    }
    for (int side = 0; side < 2; side++)
        arms[side] = tips[side] == KKH_NONE ? (kkh_arm_guess){0}
                                            : measure_arm(paths, tips[side], lengths[side], legs->tops[side]);
    return true;
}

kkh_vec3 kkh_derive_shoulder(const kkh_solid *solid, const kkh_vec3 *points, int side)
{
    /* One forearm from the elbow, towards a place beside and below the chin. */
    const kkh_vec3 elbow = points[KKH_MARKER_ELBOW_L + side];
    const kkh_vec3 chin = points[KKH_MARKER_CHIN];
    const float forearm = kkh_v3_distance(elbow, points[KKH_MARKER_WRIST_L + side]);
    const float trunk = chin.y - points[KKH_MARKER_GROIN].y;
    kkh_vec3 aim = kkh_v3(chin.x + kkh_side_sign(side) * 0.25f * trunk, chin.y - 0.15f * trunk, elbow.z);
    const float front = kkh_solid_run(solid, aim, kkh_v3(0.0f, 0.0f, 1.0f), 0.1f);
    aim.z += 0.5f * (front - kkh_solid_run(solid, aim, kkh_v3(0.0f, 0.0f, -1.0f), 0.1f));
    const float length = kkh_clamp(kkh_v3_distance(aim, elbow), 0.9f * forearm, 1.25f * forearm);
    return kkh_v3_add_scaled(elbow, kkh_v3_unit(kkh_v3_sub(aim, elbow)), length);
}

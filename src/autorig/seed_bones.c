/* A point belongs to the limb whose bone is nearest for its thickness, and that it can see through the flesh.
 * So the ribs go to the spine, though the arm beside them is nearer. */
#include "autorig/bind.h"

enum {
    MOST_BONES = 80,
    MOST_JOINED_PROPS = 64
};

typedef struct bone {
    kkh_vec3 start, along;
    float inverse_square; /* of its length */
    float radii[2];
    float spread;     /* a trunk is wider than it is deep, so its bones are plates this far to each side */
    float below_cost; /* extra cost of points below it, which keeps a collarbone from taking the belly */
    uint8_t joint;
    uint8_t limb;
} bone;

typedef struct bones {
    const kkh_solid *solid;
    uint32_t count;
    bone items[MOST_BONES];
    float joint_radii[KKH_CHAIN_COUNT]; /* at the shoulders and hips */
} bones;

typedef struct nearest {
    const bone *of;
    kkh_vec3 point;
    float square;
    float share;
} nearest;

typedef struct prop_bone {
    kkh_seed_bone seed;
    float distance; /* from the bone to the prop */
    kkh_box box;
} prop_bone;

static const kkh_seed_bone skull_seed = {KKH_UAL_HEAD, KKH_CHAIN_HEAD, true, true, 0.0f};

static float radius_at(const kkh_solid *solid, kkh_vec3 point)
{
    const kkh_voxel *voxel = kkh_solid_at(solid, point);
    return kkh_max(voxel ? voxel->depth : 0.0f, 1.5f * solid->grid.step);
}

static bone *add_bone(bones *all, size_t joint, int limb, kkh_vec3 start, kkh_vec3 end)
{
    const kkh_vec3 along = kkh_v3_sub(end, start);
    KKH_ASSERT(all->count < MOST_BONES);
    bone *added = &all->items[all->count++];
    *added = (bone){start,
                    along,
                    1.0f / kkh_max(kkh_v3_dot(along, along), 1e-10f),
                    {radius_at(all->solid, start), radius_at(all->solid, end)},
                    0.0f,
                    0.0f,
                    (uint8_t)joint,
                    (uint8_t)limb};
    return added;
}

/* A limb's first bone starts in the trunk, where the solid's depth is not the limb's. */
static void add_first_bone(bones *all, size_t joint, int limb, const kkh_vec3 *origins)
{
    bone *first = add_bone(all, joint, limb, origins[joint], origins[joint + 1]);
    const float free_radius = radius_at(all->solid, kkh_v3_lerp(origins[joint], origins[joint + 1], 0.55f));
    first->radii[0] = all->joint_radii[limb] = kkh_min(first->radii[0], 1.3f * free_radius);
}

static void add_arm(bones *all, const kkh_fit *fit, int side)
{
    const kkh_vec3 *origins = fit->origins;
    const size_t offset = (size_t)side * KKH_UAL_ARM_JOINTS;
    const size_t upper = KKH_UAL_UPPERARM_L + offset;
    const size_t hand = KKH_UAL_HAND_L + offset;
    const int limb = KKH_CHAIN_ARM_L + side;
    add_first_bone(all, upper, limb, origins);
    bone *clavicle =
        add_bone(all, upper - 1, KKH_CHAIN_TRUNK, kkh_v3_lerp(origins[upper - 1], origins[upper], 0.35f),
                 kkh_v3_lerp(origins[upper - 1], origins[upper], 0.85f));
    clavicle->below_cost = 1.5f;
    clavicle->radii[1] = kkh_min(clavicle->radii[1], 1.1f * all->joint_radii[limb]);
    add_bone(all, upper + 1, limb, origins[upper + 1], origins[hand]);
    if (!fit->finger_counts[side])
        add_bone(all, hand, limb, origins[hand], fit->hand_ends[side]);
    for (size_t joint = hand + 1; joint <= KKH_UAL_THUMB_03_L + offset; joint++) {
        if (!fit->takes_skin[joint])
            continue;
        if (kkh_ual_parents[joint] == hand)
            add_bone(all, hand, limb, origins[hand], origins[joint]);
        add_bone(all, joint, limb, origins[joint], origins[joint + 1]);
    }
}

static void add_leg(bones *all, const kkh_vec3 *origins, int side)
{
    const size_t thigh = KKH_UAL_THIGH_L + (size_t)side * KKH_UAL_LEG_JOINTS;
    const int limb = KKH_CHAIN_LEG_L + side;
    add_first_bone(all, thigh, limb, origins);
    for (size_t joint = thigh + 1; joint < thigh + 4; joint++)
        add_bone(all, joint, limb, origins[joint], origins[joint + 1]);
    /* Gives the heel to the foot, although the end of the shin is as near. */
    const kkh_vec3 ankle = origins[thigh + 2];
    add_bone(all, thigh + 2, limb, ankle, kkh_v3(ankle.x, 0.3f * ankle.y, ankle.z - 0.3f * ankle.y));
}

static void list_bones(const kkh_fit *fit, bones *all)
{
    const kkh_vec3 *origins = fit->origins;
    for (size_t joint = KKH_UAL_PELVIS; joint <= KKH_UAL_NECK_01; joint++) {
        bone *added = add_bone(all, joint, KKH_CHAIN_TRUNK, origins[joint], origins[joint + 1]);
        if (joint < KKH_UAL_SPINE_03)
            added->spread =
                kkh_max(fit->half_widths[joint] - kkh_max(added->radii[0], added->radii[1]), 0.0f);
    }
    /* The ribs under the armpits are as wide as those below, but the neck is not. */
    bone *ribs = add_bone(all, KKH_UAL_SPINE_03, KKH_CHAIN_TRUNK, origins[KKH_UAL_SPINE_03],
                          kkh_v3_lerp(origins[KKH_UAL_SPINE_03], origins[KKH_UAL_NECK_01], 0.15f));
    ribs->spread = kkh_max(fit->half_widths[KKH_UAL_SPINE_03] - ribs->radii[0], 0.0f);
    add_bone(all, KKH_UAL_HEAD, KKH_CHAIN_HEAD, origins[KKH_UAL_HEAD], fit->crown);
    for (int side = 0; side < 2; side++) {
        add_arm(all, fit, side);
        add_leg(all, origins, side);
    }
}

static void find_nearest(const bones *all, kkh_vec3 point, nearest limbs[KKH_CHAIN_COUNT])
{
    for (int limb = 0; limb < KKH_CHAIN_COUNT; limb++)
        limbs[limb] = (nearest){.of = all->items, .square = INFINITY};
    for (const bone *next = all->items; next < all->items + all->count; next++) {
        const kkh_vec3 offset = kkh_v3_sub(point, next->start);
        const float share = kkh_clamp(kkh_v3_dot(offset, next->along) * next->inverse_square, 0.0f, 1.0f);
        kkh_vec3 away = kkh_v3_add_scaled(offset, next->along, -share);
        away.x -= kkh_clamp(away.x, -next->spread, next->spread);
        /* Round a joint, both bones are as near. The later wins, as it does on the outside of a bent elbow.
         */
        const float square =
            kkh_v3_dot(away, away) + (away.y < 0.0f ? next->below_cost * away.y * away.y : 0.0f);
        if (square < 1.0001f * limbs[next->limb].square)
            limbs[next->limb] = (nearest){next, kkh_v3_sub(point, away), square, share};
    }
}

/* Above the plane from the chin up to the nape. */
static bool is_in_skull(const kkh_fit *fit, kkh_vec3 point)
{
    const kkh_vec3 head = fit->origins[KKH_UAL_HEAD];
    const float front = kkh_max(fit->chin.z - head.z, 0.01f);
    const float behind = kkh_clamp((fit->chin.z - point.z) / front, 0.0f, 1.3f);
    return point.y > kkh_lerp(fit->chin.y - 0.3f * (head.y - fit->chin.y), head.y, behind);
}

static kkh_seed_bone find_seed(const bones *all, const kkh_fit *fit, kkh_vec3 point, kkh_vec3 normal)
{
    nearest limbs[KKH_CHAIN_COUNT];
    find_nearest(all, point, limbs);
    const bool in_skull = is_in_skull(fit, point);
    kkh_seed_bone seed = {.joint = KKH_UAL_PELVIS, .distance = 1.0f};
    float least = INFINITY;
    for (int limb = 0; limb < KKH_CHAIN_COUNT; limb++) {
        const nearest *found = &limbs[limb];
        const float distance = sqrtf(found->square);
        const float radius = kkh_lerp(found->of->radii[0], found->of->radii[1], found->share);
        /* Thickness counts only close by, or a great head would claim the fingertips. */
        float score = distance / radius * (1.0f + kkh_max(distance - radius, 0.0f) / 0.05f);
        if (limb == KKH_CHAIN_HEAD)
            score *= in_skull ? 0.6f : point.y > fit->origins[KKH_UAL_NECK_01].y ? 1.5f : 100.0f;
        if (!(score < least))
            continue;
        const kkh_vec3 inwards = kkh_v3_unit(kkh_v3_sub(found->point, point));
        const float run = distance - all->solid->grid.step;
        const bool seen =
            kkh_solid_run(all->solid, kkh_v3_add_scaled(point, inwards, 0.25f * all->solid->grid.step),
                          inwards, run) >= run;
        /* If a point's normal faces a bone, there is air between the two, even if the voxels miss it. */
        const bool is_arm =
            limb == KKH_CHAIN_ARM_L || limb == KKH_CHAIN_ARM_R; /* an arm must not take a cape */
        score *= (seen ? 1.0f : is_arm ? 4.0f : 2.5f) * (kkh_v3_dot(normal, inwards) > 0.3f ? 1.5f : 1.0f);
        if (score < least) {
            least = score;
            seed = (kkh_seed_bone){found->of->joint, (uint8_t)limb, seen, false, distance};
        }
    }
    if (in_skull && (seed.joint == KKH_UAL_HEAD || seed.joint == KKH_UAL_NECK_01))
        return skull_seed;
    /* A limb's pull fades across the trunk within the limb's own thickness. Away from limbs, the trunk's
     * bones blend broadly. */
    for (int limb = KKH_CHAIN_ARM_L; limb < KKH_CHAIN_COUNT && seed.limb == KKH_CHAIN_TRUNK; limb++) {
        const float radius = all->joint_radii[limb];
        seed.distance =
            kkh_min(seed.distance, radius + kkh_max(sqrtf(limbs[limb].square) - 2.0f * radius, 0.0f));
    }
    return seed;
}

/* A prop goes whole to the bone that comes nearest to it, or to the hand if that is a finger. */
static prop_bone find_prop_bone(const bones *all, const kkh_triangles *prop)
{
    nearest best = {.of = all->items, .square = INFINITY};
    for (size_t triangle = 0; triangle < prop->count; triangle++) {
        nearest limbs[KKH_CHAIN_COUNT];
        find_nearest(all, kkh_corner(prop, triangle, 0), limbs);
        for (int limb = 0; limb < KKH_CHAIN_COUNT; limb++)
            if (limbs[limb].square < best.square)
                best = limbs[limb];
    }
    uint8_t joint = best.of->joint;
    if (best.of->limb == KKH_CHAIN_ARM_L || best.of->limb == KKH_CHAIN_ARM_R) {
        const uint8_t hand = best.of->limb == KKH_CHAIN_ARM_L ? KKH_UAL_HAND_L : KKH_UAL_HAND_R;
        joint = joint > hand || (joint + 1 == hand && best.share > 0.7f) ? hand : joint;
    }
    return (prop_bone){{joint, best.of->limb, true, true, 0.0f}, sqrtf(best.square), kkh_triangles_box(prop)};
}

static bool boxes_meet(kkh_box a, kkh_box b)
{
    const kkh_vec3 gap = kkh_v3_sub(kkh_v3_max(a.low, b.low), kkh_v3_min(a.high, b.high));
    return kkh_max(gap.x, kkh_max(gap.y, gap.z)) < 0.005f;
}

static void seed_island(const kkh_triangles *island, kkh_seed_bone seed, kkh_seed_bone *seeds)
{
    for (size_t corner = 0; corner < 3 * (size_t)island->count; corner++)
        seeds[island->corners[corner]] = seed;
}

/* The parts of one prop stay together: a spear's head goes with its shaft, though the skull is nearer. */
static void seed_props(const bones *all, const kkh_upright_mesh *upright, kkh_seed_bone *seeds)
{
    prop_bone prop_bones[MOST_JOINED_PROPS];
    kkh_triangles props[MOST_JOINED_PROPS];
    uint32_t count = 0;
    for (uint32_t island = 0; island < upright->welded->island_count; island++) {
        const kkh_triangles prop = kkh_island_triangles(upright->welded, upright->points, island);
        if (upright->kinds[island] == KKH_ISLAND_BASE) {
            seed_island(&prop, (kkh_seed_bone){KKH_UAL_ROOT, KKH_CHAIN_TRUNK, true, true, 0.0f}, seeds);
        } else if (upright->kinds[island] == KKH_ISLAND_PROP && count == MOST_JOINED_PROPS) {
            seed_island(&prop, find_prop_bone(all, &prop).seed, seeds);
        } else if (upright->kinds[island] == KKH_ISLAND_PROP) {
            props[count] = prop;
            prop_bones[count++] = find_prop_bone(all, &prop);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (prop_bone *ours = prop_bones; ours < prop_bones + count; ours++)
            for (const prop_bone *theirs = prop_bones; theirs < prop_bones + count; theirs++)
                if (ours->distance > theirs->distance + 0.03f && boxes_meet(ours->box, theirs->box)) {
                    *ours = (prop_bone){theirs->seed, theirs->distance, ours->box};
                    changed = true;
                }
    }
    for (uint32_t prop = 0; prop < count; prop++)
        seed_island(&props[prop], prop_bones[prop].seed, seeds);
}

/* A head or a wig that is a piece of its own may rest on the shoulders, but does not move with them, unless
 * it goes on into a chest. Likewise a collar or a cape may reach past the jaw, but does not turn with it. */
static void part_head_from_shoulders(const kkh_triangles *island, const kkh_fit *fit, kkh_seed_bone *seeds)
{
    float areas[2] = {0.0f, 0.0f}; /* out of the skull, and in it */
    bool has_throat = false;
    for (size_t triangle = 0; triangle < island->count; triangle++) {
        const kkh_seed_bone *seed = &seeds[island->corners[3 * triangle]];
        const kkh_vec3 offset = kkh_v3_sub(kkh_corner(island, triangle, 0), fit->origins[KKH_UAL_NECK_01]);
        has_throat = has_throat || (!seed->rigid && offset.y < 0.01f && offset.z > 2.0f * fabsf(offset.x));
        areas[seed->rigid] += kkh_v3_length(kkh_triangle_cross(island, triangle));
    }
    const float ears = kkh_lerp(fit->origins[KKH_UAL_HEAD].y, fit->crown.y, 0.5f);
    const kkh_box box = kkh_triangles_box(island);
    const kkh_vec3 neck = fit->origins[KKH_UAL_NECK_01];
    const bool goes_round =
        box.low.x < neck.x && box.high.x > neck.x && box.low.z < neck.z && box.high.z > neck.z;
    const bool is_collar = goes_round && box.high.y < ears && box.low.y < neck.y;
    const bool is_headgear = areas[1] > (has_throat ? 5.0f : 2.0f) * areas[0] && !is_collar;
    for (size_t corner = 0; corner < 3 * (size_t)island->count; corner++) {
        kkh_seed_bone *seed = &seeds[island->corners[corner]];
        if (is_headgear && (seed->joint != KKH_UAL_NECK_01 || !seed->seen))
            *seed = skull_seed;
        else if (is_collar && seed->limb == KKH_CHAIN_HEAD)
            *seed = (kkh_seed_bone){KKH_UAL_NECK_01, KKH_CHAIN_TRUNK, false, false, 0.05f};
    }
}

void kkh_find_seed_bones(const kkh_upright_mesh *upright, const kkh_fit *fit, const kkh_vec3 *normals,
                         kkh_seed_bone *seeds)
{
    bones all = {.solid = &upright->solid};
    list_bones(fit, &all);
    for (uint32_t point = 0; point < upright->welded->point_count; point++)
        seeds[point] = find_seed(&all, fit, upright->points[point], kkh_v3_unit(normals[point]));
    for (uint32_t island = 0; island < upright->welded->island_count; island++) {
        const kkh_triangles triangles = kkh_island_triangles(upright->welded, upright->points, island);
        part_head_from_shoulders(&triangles, fit, seeds);
    }
    seed_props(&all, upright, seeds);
}

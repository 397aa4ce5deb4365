/* Fingers are the prongs of a finer solid round the hand: going inwards from the cells furthest from the
 * wrist, the sets that stay apart for long before they meet. */
#include "autorig/fit.h"
#include "autorig/paths.h"
#include "geometry/adjacency.h"

#define HAND_CELLS 52.0f /* along its length */
#define FINER_HAND_CELLS 75.0f

enum {
    FINGERS = 5,
    MOST_PRONGS = 8
};

typedef struct prong {
    uint32_t leader; /* its furthest voxel */
    float web;       /* the distance from the wrist at which it meets another */
    float length;
    kkh_vec3 base, middle, tip;
} prong;

typedef struct hand {
    kkh_vec3 wrist;
    kkh_vec3 along; /* of unit length */
    float length;
    kkh_solid solid;
    kkh_paths paths;
    uint32_t *leaders;
    uint32_t *owners; /* the set that each voxel joined at first */
    float *webs;      /* for a set's leader, where it first met a prong; negative until then */
} hand;

typedef struct prongs {
    uint32_t count;
    prong items[MOST_PRONGS];
} prongs;

/* Finds the hand's length and direction in the mesh's own solid. */
static bool measure_hand(kkh_upright_mesh *upright, kkh_vec3 elbow, hand *found, kkh_box *box)
{
    const kkh_solid *solid = &upright->solid;
    const float reach = 1.3f * kkh_clamp(kkh_v3_distance(elbow, found->wrist), 0.03f, 0.3f);
    uint32_t *queue = KKH_NEW_RAW(&upright->arena, uint32_t, solid->count);
    bool *seen = KKH_NEW(&upright->arena, bool, solid->count);
    if (upright->arena.failed)
        return false;
    uint32_t count = 1;
    queue[0] = kkh_solid_nearest(solid, found->wrist);
    seen[queue[0]] = true;
    *box = (kkh_box){found->wrist, found->wrist};
    kkh_vec3 sum = {0};
    found->length = 0.02f;
    for (uint32_t at = 0; at < count; at++)
        for (int which = 0; which < KKH_NEIGHBOURS; which++) {
            const uint32_t next = kkh_solid_neighbour(solid, queue[at], which);
            if (next == KKH_NONE || seen[next])
                continue;
            const kkh_vec3 centre = solid->voxels[next].centre;
            const kkh_vec3 offset = kkh_v3_sub(centre, found->wrist);
            const float ahead = kkh_v3_dot(offset, found->along);
            if (ahead < -solid->grid.step ||
                kkh_v3_length(offset) > kkh_min(reach, 1.6f * ahead + 0.3f * reach))
                continue;
            seen[next] = true;
            queue[count++] = next;
            kkh_box_add(box, centre);
            sum = kkh_v3_add(sum, offset);
            found->length = kkh_max(found->length, kkh_v3_length(offset) - 0.5f * solid->grid.step);
        }
    found->along = kkh_v3_unit_or(kkh_v3_add_scaled(found->along, kkh_v3_unit_or(sum, found->along), 2.0f),
                                  found->along);
    const kkh_vec3 margin = kkh_v3(solid->grid.step, solid->grid.step, solid->grid.step);
    *box = (kkh_box){kkh_v3_sub(box->low, margin), kkh_v3_add(box->high, margin)};
    kkh_arena_free(&upright->arena, queue);
    kkh_arena_free(&upright->arena, seen);
    return true;
}

static void note_web(const hand *shape, uint32_t leader, float distance, prongs *found)
{
    if (shape->webs[leader] >= 0.0f)
        return;
    shape->webs[leader] = distance;
    if (found->count < MOST_PRONGS)
        found->items[found->count++] =
            (prong){.leader = leader, .web = distance, .length = shape->paths.lengths[leader] - distance};
}

static void join_sets(const hand *shape, uint32_t voxel, uint32_t neighbour, prongs *found)
{
    const float *lengths = shape->paths.lengths;
    const uint32_t ours = kkh_set_root(shape->leaders, voxel);
    const uint32_t theirs = kkh_set_root(shape->leaders, neighbour);
    if (ours == theirs)
        return;
    const uint32_t longer = lengths[ours] > lengths[theirs] ? ours : theirs;
    const uint32_t shorter = longer == ours ? theirs : ours;
    if (lengths[shorter] - lengths[voxel] > 0.13f * shape->length &&
        lengths[shorter] > 0.45f * shape->length) {
        note_web(shape, longer, lengths[voxel], found);
        note_web(shape, shorter, lengths[voxel], found);
    }
    shape->leaders[shorter] = longer;
}

/* The middle of a prong's cells between two shares of its length. */
static kkh_vec3 prong_centre(const hand *shape, const prong *finger, float from, float to)
{
    kkh_vec3 sum = {0};
    float count = 0.0f;
    for (uint32_t voxel = 0; voxel < shape->solid.count; voxel++) {
        if (shape->owners[voxel] != finger->leader)
            continue;
        const float share = (shape->paths.lengths[voxel] - finger->web) / finger->length;
        if (share > from && share <= to) {
            sum = kkh_v3_add(sum, shape->solid.voxels[voxel].centre);
            count += 1.0f;
        }
    }
    return count > 0.0f ? kkh_v3_scale(sum, 1.0f / count) : shape->solid.voxels[finger->leader].centre;
}

/* Rejects a prong that is as wide as it is long, such as the corner of a blocky hand. */
static bool is_slender(const hand *shape, const prong *finger)
{
    float cells = 0.0f;
    for (uint32_t voxel = 0; voxel < shape->solid.count; voxel++)
        if (shape->owners[voxel] == finger->leader && shape->paths.lengths[voxel] > finger->web)
            cells += 1.0f;
    const float length = finger->length / shape->solid.grid.step;
    return cells < 0.6f * length * length * length;
}

/* Leaving out the cells under `least_depth` parts fingers that touch. */
static prongs find_prongs(const hand *shape, float least_depth)
{
    prongs found = {0};
    for (uint32_t voxel = 0; voxel < shape->solid.count; voxel++) {
        shape->leaders[voxel] = shape->owners[voxel] = KKH_NONE;
        shape->webs[voxel] = -1.0f;
    }
    for (uint32_t turn = shape->paths.reached; turn-- > 0;) {
        const uint32_t voxel = shape->paths.order[turn];
        const kkh_voxel *cell = &shape->solid.voxels[voxel];
        if (cell->depth < least_depth || shape->paths.lengths[voxel] > 1.5f * shape->length ||
            kkh_v3_dot(kkh_v3_sub(cell->centre, shape->wrist), shape->along) < 0.0f)
            continue;
        shape->leaders[voxel] = voxel;
        for (int which = 0; which < KKH_NEIGHBOURS; which++) {
            const uint32_t next = kkh_solid_neighbour(&shape->solid, voxel, which);
            if (next != KKH_NONE && shape->leaders[next] != KKH_NONE &&
                shape->leaders[next] != shape->leaders[voxel] &&
                shape->solid.neighbour_distances[which] < 1.5f)
                join_sets(shape, voxel, next, &found);
        }
        shape->owners[voxel] = kkh_set_root(shape->leaders, voxel);
    }
    const prongs all = found;
    found.count = 0;
    for (uint32_t which = 0; which < all.count; which++) {
        if (!is_slender(shape, &all.items[which]))
            continue;
        prong *finger = &found.items[found.count++];
        *finger = all.items[which];
        finger->base = prong_centre(shape, finger, 0.02f, 0.3f);
        finger->middle = prong_centre(shape, finger, 0.4f, 0.65f);
        finger->tip = prong_centre(shape, finger, 0.88f, 1.01f);
    }
    return found;
}

/* The thumb is the prong that leaves the palm first, if it does so clearly. Moves it to the front. */
static bool pick_thumb(const hand *shape, prongs *found)
{
    float ahead[MOST_PRONGS] = {0};
    uint32_t thumb = 0;
    float sum = 0.0f;
    for (uint32_t which = 0; which < found->count; which++) {
        const prong *finger = &found->items[which];
        ahead[which] =
            kkh_v3_dot(kkh_v3_sub(kkh_v3_lerp(finger->base, finger->tip, 0.5f), shape->wrist), shape->along);
        sum += ahead[which];
        if (ahead[which] < ahead[thumb])
            thumb = which;
    }
    const prong first = found->items[0];
    found->items[0] = found->items[thumb];
    found->items[thumb] = first;
    const float others = (sum - ahead[thumb]) / (float)(found->count - 1);
    return found->count == FINGERS || ahead[thumb] < others - 0.1f * shape->length;
}

static void sort_across(prong *fingers, uint32_t count, kkh_vec3 across)
{
    for (uint32_t next = 1; next < count; next++)
        for (uint32_t at = next;
             at > 0 && kkh_v3_dot(kkh_v3_sub(fingers[at].middle, fingers[at - 1].middle), across) > 0.0f;
             at--) {
            const prong swapped = fingers[at];
            fingers[at] = fingers[at - 1];
            fingers[at - 1] = swapped;
        }
}

/* The mannequin's hand, at this one's length, with its thumb towards `across`. */
static void place_plain_fingers(const hand *shape, kkh_vec3 across, int side, kkh_vec3 *origins)
{
    const kkh_vec3 wrist = kkh_ual_rest[KKH_UAL_HAND_L].origin;
    const float scale = shape->length / (kkh_ual_rest[KKH_UAL_MIDDLE_04_LEAF_L].origin.x - wrist.x);
    const kkh_vec3 back = kkh_v3_scale(kkh_v3_cross(across, shape->along), kkh_side_sign(side));
    for (size_t joint = KKH_UAL_INDEX_01_L; joint <= KKH_UAL_THUMB_04_LEAF_L; joint++) {
        const kkh_vec3 offset = kkh_v3_scale(kkh_v3_sub(kkh_ual_rest[joint].origin, wrist), scale);
        origins[joint] = kkh_v3_add_scaled(shape->wrist, shape->along, offset.x);
        origins[joint] =
            kkh_v3_add_scaled(kkh_v3_add_scaled(origins[joint], back, offset.y), across, offset.z);
    }
}

/* The point at a share of the way along a line through four points. */
static kkh_vec3 along_line(const kkh_vec3 line[4], float share)
{
    float left = 0.0f;
    for (int island = 0; island < 3; island++)
        left += share * kkh_v3_distance(line[island], line[island + 1]);
    for (int island = 0; island < 3; island++) {
        const float length = kkh_v3_distance(line[island], line[island + 1]);
        if (left < length)
            return kkh_v3_lerp(line[island], line[island + 1], left / length);
        left -= length;
    }
    return line[3];
}

/* A knuckle lies inside the palm, half way from the wrist to the fingertip; a thumb's is near the wrist. */
static void place_finger(const hand *shape, const prong *finger, bool is_thumb, kkh_vec3 *joints)
{
    const kkh_vec3 to_wrist = kkh_v3_sub(shape->wrist, finger->base);
    const float free_length =
        kkh_v3_distance(finger->base, finger->middle) + kkh_v3_distance(finger->middle, finger->tip);
    const kkh_vec3 inwards =
        kkh_v3_unit(kkh_v3_add_scaled(kkh_v3_unit(to_wrist), shape->along, is_thumb ? 0.0f : -1.0f));
    const float buried = is_thumb
                             ? 0.65f * kkh_v3_length(to_wrist)
                             : kkh_max(0.5f * (kkh_v3_length(to_wrist) - free_length), 0.1f * free_length);
    const kkh_vec3 line[4] = {kkh_v3_add_scaled(finger->base, inwards, buried), finger->base, finger->middle,
                              finger->tip};
    joints[0] = line[0];
    joints[1] = along_line(line, is_thumb ? 0.38f : 0.43f);
    joints[2] = along_line(line, 0.72f);
    joints[3] = line[3];
}

static void place_fingers(const hand *shape, prongs *found, int side, kkh_fit *fit)
{
    /* Which of UAL's fingers stand for one, two, three or four, from the thumb's side. */
    static const uint8_t knuckles[FINGERS][4] = {
        {0},
        {KKH_UAL_MIDDLE_01_L},
        {KKH_UAL_INDEX_01_L, KKH_UAL_MIDDLE_01_L},
        {KKH_UAL_INDEX_01_L, KKH_UAL_MIDDLE_01_L, KKH_UAL_RING_01_L},
        {KKH_UAL_INDEX_01_L, KKH_UAL_MIDDLE_01_L, KKH_UAL_RING_01_L, KKH_UAL_PINKY_01_L}};
    kkh_vec3 *origins = &fit->origins[side * KKH_UAL_ARM_JOINTS];
    bool *takes_skin = &fit->takes_skin[side * KKH_UAL_ARM_JOINTS];
    const uint32_t thumbs = found->count && pick_thumb(shape, found);
    prong *fingers = found->items + thumbs;
    const uint32_t count = found->count - thumbs;
    /* With nothing to show otherwise, the hand is the mannequin's, swung onto this one. */
    const kkh_quat swing = kkh_quat_between(kkh_v3(kkh_side_sign(side), 0.0f, 0.0f), shape->along);
    kkh_vec3 across = kkh_quat_rotate(swing, kkh_v3(0.0f, 0.0f, 1.0f));
    if (thumbs)
        across = kkh_v3_unit_or(
            kkh_v3_reject(kkh_v3_sub(found->items[0].middle, fingers[0].base), shape->along), across);
    for (int pass = 0; pass < 2 && count > 1; pass++) {
        sort_across(fingers, count, across);
        across = kkh_v3_unit_or(
            kkh_v3_reject(kkh_v3_sub(fingers[0].base, fingers[count - 1].base), shape->along), across);
    }
    place_plain_fingers(shape, across, side, origins);
    for (size_t joint = KKH_UAL_INDEX_01_L; joint <= KKH_UAL_THUMB_04_LEAF_L; joint++)
        takes_skin[joint] = false;
    for (uint32_t which = 0; which < found->count; which++) {
        const size_t knuckle = which < thumbs ? KKH_UAL_THUMB_01_L : knuckles[count][which - thumbs];
        place_finger(shape, &found->items[which], which < thumbs, &origins[knuckle]);
        takes_skin[knuckle] = takes_skin[knuckle + 1] = takes_skin[knuckle + 2] = true;
    }
    /* The hand's roll is read from its index and little fingers, so a missing one continues the row. */
    for (size_t joint = 0; joint < 4 && count > 0 && count < 4; joint++) {
        const kkh_vec3 middle = origins[KKH_UAL_MIDDLE_01_L + joint];
        if (count < 2)
            origins[KKH_UAL_INDEX_01_L + joint] = kkh_v3_add_scaled(middle, across, 0.1f * shape->length);
        if (count < 3)
            origins[KKH_UAL_RING_01_L + joint] = kkh_v3_add_scaled(middle, across, -0.1f * shape->length);
        origins[KKH_UAL_PINKY_01_L + joint] =
            kkh_v3_add_scaled(origins[KKH_UAL_RING_01_L + joint], across, -0.08f * shape->length);
    }
    fit->finger_counts[side] = found->count;
}

static bool search_hand(const kkh_upright_mesh *upright, kkh_box box, float cells, kkh_arena *arena,
                        hand *shape, prongs *best)
{
    const float step = kkh_max(shape->length, 0.7f * kkh_box_longest_side(box)) / cells;
    if (!kkh_solid_fill(&upright->triangles, box, step, arena, &shape->solid) ||
        !kkh_paths_create(&shape->solid, arena, &shape->paths))
        return false;
    shape->leaders = KKH_NEW(arena, uint32_t, shape->solid.count);
    shape->owners = KKH_NEW(arena, uint32_t, shape->solid.count);
    shape->webs = KKH_NEW(arena, float, shape->solid.count);
    if (arena->failed || !shape->solid.count)
        return !arena->failed;
    kkh_paths_clear(&shape->paths);
    kkh_paths_add_source(&shape->paths, kkh_solid_nearest(&shape->solid, shape->wrist));
    kkh_paths_spread(&shape->paths, 1);
    static const float depths[] = {0.5f, 1.2f, 1.9f, 2.5f};
    for (size_t which = 0; which < KKH_COUNT_OF(depths) && best->count < FINGERS; which++) {
        const prongs found = find_prongs(shape, depths[which] * step);
        if (found.count > 1 && found.count > best->count && found.count <= FINGERS)
            *best = found;
    }
    return true;
}

static bool fit_hand(kkh_upright_mesh *upright, int side, float cells, kkh_fit *fit)
{
    const kkh_vec3 *arm = &fit->origins[KKH_UAL_LOWERARM_L + side * KKH_UAL_ARM_JOINTS];
    hand shape = {.wrist = arm[1], .along = kkh_v3_unit(kkh_v3_sub(arm[1], arm[0]))};
    kkh_box box;
    if (!measure_hand(upright, arm[0], &shape, &box))
        return false;
    kkh_arena arena = kkh_arena_make(&upright->arena.allocator);
    prongs best = {0};
    const bool searched = search_hand(upright, box, cells, &arena, &shape, &best);
    kkh_arena_release(&arena);
    if (best.count >= fit->finger_counts[side])
        place_fingers(&shape, &best, side, fit);
    fit->hand_ends[side] = kkh_v3_add_scaled(shape.wrist, shape.along, 0.8f * shape.length);
    return searched;
}

bool kkh_fit_hands(kkh_upright_mesh *upright, kkh_fit *fit)
{
    if (!fit_hand(upright, 0, HAND_CELLS, fit) || !fit_hand(upright, 1, HAND_CELLS, fit))
        return false;
    /* Two fingers may touch in one hand's cells, and not in the other's. */
    const uint32_t *counts = fit->finger_counts;
    return counts[0] == counts[1] || fit_hand(upright, counts[1] < counts[0], FINER_HAND_CELLS, fit);
}

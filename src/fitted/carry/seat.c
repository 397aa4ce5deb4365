/* Rays from the middle of the head tell how far the inside of the mesh is from the skin in each direction. A
 * least-squares scale and shift closes those gaps. */
#include "fitted/carry/carry.h"

#include "fitted/slots.h"

#include <string.h>

#define HAT_CLEARANCE 0.008f
#define HAIR_CLEARANCE 0.003f
#define MOST_DROP 0.025f
#define FIXED 1e3f

/* All are lengths: a scale is how far it moves a point at the head's radius. */
enum {
    SHIFT_Y,
    SHIFT_Z,
    SCALE,
    WIDEN,
    DEEPEN,
    UNKNOWNS
};

enum {
    ROUNDS = 10,
    SWEEPS = 30
};

/* Of the rays' weight. They hold back a change that the rays say little about: a beard could slide up a jaw.
 */
static const float hat_restraints[UNKNOWNS] = {0.03f, 0.01f, 0.01f, FIXED, FIXED};
static const float hair_restraints[UNKNOWNS] = {0.02f, 0.02f, 0.08f, 0.03f, 0.03f};
static const float beard_restraints[UNKNOWNS] = {FIXED, 0.02f, FIXED, 0.03f, 0.1f};

typedef struct seating {
    const kkh_body_scan *body;
    uint32_t slot;
    bool may_shrink;
    kkh_box head;
    float radius;
    float matrix[UNKNOWNS][UNKNOWNS], right[UNKNOWNS], ray_count; /* this round's normal equations */
    float so_far[UNKNOWNS];
} seating;

/* Ears, the nose and the inside of the mouth face other ways than out. */
static bool bears_weight(const kkh_skin_sample *sample, kkh_box head, uint32_t slot)
{
    const kkh_vec3 arm = kkh_v3_sub(sample->position, kkh_box_centre(head));
    if (kkh_weight_on_role(&sample->on, KKH_UAL_HEAD) < 0.6f ||
        kkh_v3_dot(kkh_v3_unit(arm), sample->normal) < 0.75f)
        return false;
    if (slot == KKH_FITTED_BEARD)
        return arm.y < 0.0f && arm.z > -0.1f * kkh_box_size(head).z;
    return arm.y > (arm.z < -0.25f * kkh_box_size(head).z ? -0.1f : 0.1f) * kkh_box_size(head).y;
}

static void add_ray(seating *seat, const kkh_aabb_tree *mesh, kkh_vec3 skin, float tolerance)
{
    const kkh_vec3 centre = kkh_box_centre(seat->head), way = kkh_v3_unit(kkh_v3_sub(skin, centre));
    const kkh_hit hit = kkh_raycast(mesh, centre, way, 2.0f * seat->radius, NULL);
    if (hit.item == KKH_NONE)
        return;
    const bool is_hat = !kkh_fitted_slot_is_hairy(seat->slot);
    const float clearance = (is_hat ? HAT_CLEARANCE : HAIR_CLEARANCE) * seat->body->metre;
    const float lack = kkh_v3_distance(skin, centre) + clearance - hit.distance;
    const float gap = lack / tolerance, out = hit.distance / seat->radius;
    /* A wide gap is the mesh's own volume: a bun, or the crown of a top hat. */
    float weight = 1.0f / (1.0f + gap * gap * gap * gap);
    if (lack > 0.0f)
        weight = is_hat ? 10.0f : 2.0f;
    const float wanted = seat->may_shrink ? lack : kkh_max(lack, 0.0f);
    const float row[UNKNOWNS] = {way.y, way.z, out, out * way.x * way.x, out * way.z * way.z};
    for (size_t i = 0; i < UNKNOWNS; i++) {
        for (size_t j = 0; j < UNKNOWNS; j++)
            seat->matrix[i][j] += weight * row[i] * row[j];
        seat->right[i] += weight * row[i] * wanted;
    }
    seat->ray_count += 1.0f;
}

/* By Gauss-Seidel. `change` starts as zeros. */
static void solve(const seating *seat, float change[UNKNOWNS])
{
    const float *restraints = seat->slot == KKH_FITTED_BEARD ? beard_restraints : hat_restraints;
    if (seat->slot == KKH_FITTED_HAIR)
        restraints = hair_restraints;
    for (size_t step = 0; seat->ray_count > 0.0f && step < (size_t)SWEEPS * UNKNOWNS; step++) {
        const size_t i = step % UNKNOWNS;
        const float restraint = restraints[i] * seat->ray_count;
        float rest = seat->right[i] - restraint * seat->so_far[i];
        for (size_t j = 0; j < UNKNOWNS; j++)
            rest -= j == i ? 0.0f : seat->matrix[i][j] * change[j];
        change[i] = rest / (seat->matrix[i][i] + restraint);
    }
}

static void apply(seating *seat, const float change[UNKNOWNS], kkh_point_mesh *mesh)
{
    const kkh_vec3 growth =
        kkh_v3_scale(kkh_v3(change[SCALE] + change[WIDEN], change[SCALE], change[SCALE] + change[DEEPEN]),
                     1.0f / seat->radius);
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_vec3 position = kkh_v3_at(mesh->positions, point);
        const kkh_vec3 arm = kkh_v3_sub(position, kkh_box_centre(seat->head));
        const kkh_vec3 move = {growth.x * arm.x, growth.y * arm.y + change[SHIFT_Y],
                               growth.z * arm.z + change[SHIFT_Z]};
        kkh_v3_put(mesh->positions, point, kkh_v3_add(position, move));
    }
    for (size_t i = 0; i < UNKNOWNS; i++)
        seat->so_far[i] += change[i];
}

/* A crown that was modelled on a head of hair would hover, so it is let down until it rests. */
static bool let_down(const kkh_allocator *allocator, const seating *seat, kkh_point_mesh *mesh)
{
    const kkh_physique *body = &seat->body->physique;
    kkh_arena scratch = kkh_arena_make(allocator);
    kkh_aabb_tree tree;
    const bool sound =
        kkh_aabb_tree_of_triangles(&scratch, mesh->positions, mesh->corners, mesh->corner_count / 3, &tree);
    float gap = MOST_DROP * seat->body->metre;
    for (uint32_t at = 0; sound && at < body->sample_count; at++) {
        const kkh_hit hit = kkh_nearest(&tree, body->samples[at].position, gap, NULL);
        if (hit.item != KKH_NONE && body->samples[at].normal.y > 0.0f)
            gap = hit.distance;
    }
    kkh_arena_release(&scratch);
    for (size_t point = 0; point < mesh->count; point++)
        mesh->positions[3 * point + 1] -= gap;
    return sound;
}

bool kkh_seat_on_head(const kkh_allocator *allocator, kkh_point_mesh *mesh, uint32_t slot, bool may_shrink,
                      const kkh_body_scan *body)
{
    seating seat = {
        .body = body, .slot = slot, .may_shrink = may_shrink, .head = kkh_physique_head(&body->physique)};
    seat.radius = 0.5f * kkh_box_longest_side(seat.head);
    bool sound = true;
    for (int round = 0; sound && seat.radius > 0.0f && round < ROUNDS; round++) {
        kkh_arena scratch = kkh_arena_make(allocator);
        kkh_aabb_tree tree;
        sound = kkh_aabb_tree_of_triangles(&scratch, mesh->positions, mesh->corners, mesh->corner_count / 3,
                                           &tree);
        memset(seat.matrix, 0, sizeof seat.matrix);
        memset(seat.right, 0, sizeof seat.right);
        seat.ray_count = 0.0f;
        const float tolerance = seat.radius * kkh_lerp(0.25f, 0.08f, (float)round / (ROUNDS - 1));
        for (uint32_t at = 0; sound && at < body->physique.sample_count; at++)
            if (bears_weight(&body->physique.samples[at], seat.head, slot))
                add_ray(&seat, &tree, body->physique.samples[at].position, tolerance);
        kkh_arena_release(&scratch);
        float change[UNKNOWNS] = {0};
        solve(&seat, change);
        apply(&seat, change, mesh);
    }
    return sound && (may_shrink || slot != KKH_GARMENT_HAT || let_down(allocator, &seat, mesh));
}

/* Rays from the middle of the head tell how far the inside of the mesh is from the skin in each direction. A
 * least-squares scale and shift closes those gaps. */
#include "fitted/carry/carry.h"

#include "fitted/slots.h"

#define HAT_CLEARANCE 0.008f
#define HAIR_CLEARANCE 0.003f
#define RESTRAINT 0.03f /* of the rays' weight: holds back a shift or a scale that they say little about */

enum {
    ROUNDS = 10,
    SWEEPS = 20,
    UNKNOWNS = 5 /* a shift in y and z, and a scale in x, y and z */
};

typedef struct equations {
    float matrix[UNKNOWNS][UNKNOWNS];
    float right[UNKNOWNS];
    float total;
} equations;

static void add_equation(equations *system, const float row[UNKNOWNS], float value, float weight)
{
    for (size_t i = 0; i < UNKNOWNS; i++) {
        for (size_t j = 0; j < UNKNOWNS; j++)
            system->matrix[i][j] += weight * row[i] * row[j];
        system->right[i] += weight * row[i] * value;
    }
    system->total += weight;
}

/* By Gauss-Seidel. */
static void solve(const equations *system, float solution[UNKNOWNS])
{
    for (size_t i = 0; i < UNKNOWNS; i++)
        solution[i] = 0.0f;
    for (size_t step = 0; system->total > 0.0f && step < (size_t)SWEEPS * UNKNOWNS; step++) {
        const size_t i = step % UNKNOWNS;
        float rest = system->right[i];
        for (size_t j = 0; j < UNKNOWNS; j++)
            rest -= j == i ? 0.0f : system->matrix[i][j] * solution[j];
        solution[i] = rest / (system->matrix[i][i] + RESTRAINT * system->total);
    }
}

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

bool kkh_seat_on_head(kkh_arena *scratch, kkh_point_mesh *mesh, uint32_t slot, const kkh_body_scan *body)
{
    const kkh_box head = kkh_physique_head(&body->physique);
    const kkh_vec3 centre = kkh_box_centre(head);
    const float radius = 0.5f * kkh_box_longest_side(head);
    const bool is_hat = !kkh_fitted_slot_is_hairy(slot);
    const float clearance = (is_hat ? HAT_CLEARANCE : HAIR_CLEARANCE) * body->metre;
    for (int round = 0; radius > 0.0f && round < ROUNDS; round++) {
        kkh_aabb_tree tree;
        if (!kkh_aabb_tree_of_triangles(scratch, mesh->positions, mesh->corners, mesh->corner_count / 3,
                                        &tree))
            return false;
        /* A wide gap is the mesh's own volume: a bun, or the crown of a top hat. */
        const float tolerance = radius * kkh_lerp(0.25f, 0.06f, (float)round / (ROUNDS - 1));
        equations system = {0};
        for (uint32_t at = 0; at < body->physique.sample_count; at++) {
            const kkh_skin_sample *sample = &body->physique.samples[at];
            if (!bears_weight(sample, head, slot))
                continue;
            const kkh_vec3 way = kkh_v3_unit(kkh_v3_sub(sample->position, centre));
            const kkh_hit hit = kkh_raycast(&tree, centre, way, 2.0f * radius, NULL);
            if (hit.item == KKH_NONE)
                continue;
            const float lack = kkh_v3_distance(sample->position, centre) + clearance - hit.distance;
            const float gap = kkh_min(lack, 0.0f) / tolerance, out = hit.distance / radius;
            const float apart[UNKNOWNS] = {way.y, way.z, out * way.x * way.x, out * way.y * way.y,
                                           out * way.z * way.z};
            const float together[UNKNOWNS] = {way.y, way.z, out, 0.0f, 0.0f};
            add_equation(&system, is_hat ? together : apart, lack,
                         lack > 0.0f ? 4.0f : 1.0f / (1.0f + gap * gap * gap * gap));
        }
        float change[UNKNOWNS];
        solve(&system, change);
        const kkh_vec3 growth = kkh_v3_scale(
            is_hat ? kkh_v3(change[2], change[2], change[2]) : kkh_v3_at(change + 2, 0), 1.0f / radius);
        for (uint32_t point = 0; point < mesh->count; point++) {
            const kkh_vec3 position = kkh_v3_at(mesh->positions, point), arm = kkh_v3_sub(position, centre);
            kkh_v3_put(mesh->positions, point,
                       kkh_v3_add(position, kkh_v3(growth.x * arm.x, growth.y * arm.y + change[0],
                                                   growth.z * arm.z + change[1])));
        }
    }
    return true;
}

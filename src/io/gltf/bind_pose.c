/* A skin's `to_rest` is one matrix for all its joints exactly when the nodes are in the bind pose. That
 * matrix is the "placement" of the mesh in the scene. In a posed file it has to be guessed, and each joint
 * then gets the "correction" that takes its own `to_rest` to it. */
#include "io/gltf/bind_pose.h"

#include "body/transform.h"
#include "geometry/box.h"
#include "io/gltf/primitive.h"

typedef struct node_correction {
    kkh_affine matrix;
    bool from_skin;
} node_correction;

/* 0 for the same orientation, and about the angle between them while that is small. */
static float orientation_gap(const kkh_affine *one, const kkh_affine *other)
{
    return kkh_max(kkh_v3_distance(kkh_v3_unit(one->x), kkh_v3_unit(other->x)),
                   kkh_max(kkh_v3_distance(kkh_v3_unit(one->y), kkh_v3_unit(other->y)),
                           kkh_v3_distance(kkh_v3_unit(one->z), kkh_v3_unit(other->z))));
}

static bool is_posed(const kkh_gltf_skin *skin)
{
    for (uint32_t joint = 1; joint < skin->joint_count; joint++)
        if (orientation_gap(&skin->to_rest[0], &skin->to_rest[joint]) > 0.02f)
            return true;
    return false;
}

static kkh_affine correction_of(const kkh_gltf_skin *skin, uint32_t joint, const kkh_affine *placement)
{
    const kkh_affine back = kkh_affine_inverse(&skin->to_rest[joint]);
    return kkh_affine_mul(placement, &back);
}

static kkh_vec3 bound_origin(const kkh_gltf *gltf, const kkh_gltf_skin *skin, uint32_t joint,
                             const kkh_affine *placement)
{
    const kkh_affine correction = correction_of(skin, joint, placement);
    return kkh_affine_point(&correction, gltf->nodes[skin->nodes[joint]].world.origin);
}

/* Lower is better: little change to the top joint, and a skeleton that does not lie flat. */
static float placement_cost(const kkh_gltf *gltf, const kkh_gltf_skin *skin, uint32_t top,
                            const kkh_affine *placement)
{
    kkh_box box = KKH_BOX_EMPTY;
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        kkh_box_add(&box, bound_origin(gltf, skin, joint, placement));
    const kkh_vec3 size = kkh_v3_sub(box.high, box.low);
    const float moved =
        kkh_v3_distance(bound_origin(gltf, skin, top, placement), gltf->nodes[skin->nodes[top]].world.origin);
    return orientation_gap(placement, &skin->to_rest[top]) + 0.1f * moved / kkh_v3_length(size) +
           (size.y < 0.4f * kkh_max(size.x, size.z) ? 10.0f : 0.0f);
}

/* A quantised mesh has a scale and an offset of its own folded into the matrices. Only the top joint's own
 * place tells those. */
static kkh_affine match_scale(const kkh_gltf *gltf, const kkh_gltf_skin *skin, uint32_t top, kkh_affine space)
{
    const float scale = kkh_v3_length(skin->to_rest[top].y) / kkh_v3_length(space.y);
    if (fabsf(scale - 1.0f) < 0.01f)
        return space;
    space = (kkh_affine){kkh_v3_scale(space.x, scale),
                         kkh_v3_scale(space.y, scale),
                         kkh_v3_scale(space.z, scale),
                         {0.0f, 0.0f, 0.0f}};
    space.origin =
        kkh_v3_sub(gltf->nodes[skin->nodes[top]].world.origin, bound_origin(gltf, skin, top, &space));
    return space;
}

/* Exporters bind in the space of the scene, of the armature or of the mesh's node. */
static kkh_affine guess_placement(const kkh_gltf *gltf, const kkh_gltf_skin *skin, uint32_t index,
                                  const uint32_t *joint_of)
{
    uint32_t top = KKH_NONE;
    for (uint32_t at = 0; top == KKH_NONE; at++)
        top = joint_of[gltf->node_order[at]];
    const uint32_t armature = gltf->nodes[skin->nodes[top]].parent;
    kkh_affine spaces[3] = {KKH_AFFINE_IDENTITY, KKH_AFFINE_IDENTITY, KKH_AFFINE_IDENTITY};
    if (armature != KKH_NONE)
        spaces[1] = gltf->nodes[armature].world;
    for (uint32_t node = 0, used = 0; node < gltf->node_count; node++)
        if (kkh_json_to_index(kkh_json_get(gltf->lists[KKH_GLTF_NODE].items[node], "skin"), KKH_NONE,
                              &used) &&
            used == index)
            spaces[2] = gltf->nodes[node].world;

    kkh_affine best = skin->to_rest[top];
    float least = placement_cost(gltf, skin, top, &best) + 3.0f; /* only if each of the others lies flat */
    for (size_t at = 0; at < KKH_COUNT_OF(spaces); at++) {
        const kkh_affine placement = match_scale(gltf, skin, top, spaces[at]);
        const float cost = placement_cost(gltf, skin, top, &placement);
        if (cost < least) {
            best = placement;
            least = cost;
        }
    }
    return best;
}

static bool bones_keep_their_lengths(const kkh_gltf *gltf, const kkh_gltf_skin *skin,
                                     const uint32_t *joint_of, const kkh_affine *placement)
{
    float total = 0.0f;
    float change = 0.0f;
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        const kkh_gltf_node *node = &gltf->nodes[skin->nodes[joint]];
        if (node->parent == KKH_NONE || joint_of[node->parent] == KKH_NONE)
            continue;
        const float length = kkh_v3_distance(node->world.origin, gltf->nodes[node->parent].world.origin);
        total += length;
        change +=
            fabsf(length - kkh_v3_distance(bound_origin(gltf, skin, joint, placement),
                                           bound_origin(gltf, skin, joint_of[node->parent], placement)));
    }
    return change < 0.3f * total;
}

static void add_corrections(const kkh_gltf_skin *skin, const kkh_affine *placement,
                            node_correction *corrections)
{
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        if (!corrections[skin->nodes[joint]].from_skin)
            corrections[skin->nodes[joint]] = (node_correction){correction_of(skin, joint, placement), true};
}

/* Another skin takes its placement from a joint that it shares with those before it. */
static void add_further_skin(const kkh_gltf_skin *skin, node_correction *corrections)
{
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        if (corrections[skin->nodes[joint]].from_skin) {
            const kkh_affine placement =
                kkh_affine_mul(&corrections[skin->nodes[joint]].matrix, &skin->to_rest[joint]);
            add_corrections(skin, &placement, corrections);
            return;
        }
    }
}

static kkh_status move_nodes(kkh_gltf *gltf, node_correction *corrections)
{
    const kkh_affine identity = KKH_AFFINE_IDENTITY;
    for (uint32_t at = 0; at < gltf->node_count; at++) {
        kkh_gltf_node *node = &gltf->nodes[gltf->node_order[at]];
        node_correction *own = &corrections[gltf->node_order[at]];
        const bool is_root = node->parent == KKH_NONE;
        if (!own->from_skin)
            own->matrix = is_root ? identity : corrections[node->parent].matrix;
        const kkh_affine moved = kkh_affine_mul(&own->matrix, &node->world);
        if (own->from_skin) {
            const kkh_affine into_parent =
                kkh_affine_inverse(is_root ? &identity : &gltf->nodes[node->parent].world);
            const kkh_affine local = kkh_affine_mul(&into_parent, &moved);
            kkh_v3_put(node->local.translation, 0, local.origin);
            kkh_quat_store(node->local.rotation, kkh_affine_orientation(&local));
        }
        node->world = moved;
        if (!(kkh_v3_length(moved.origin) + kkh_v3_length(moved.x) + kkh_v3_length(moved.y) +
                  kkh_v3_length(moved.z) + kkh_v3_length(kkh_v3_at(node->local.translation, 0)) <
              1e12f))
            return kkh_gltf_fail(gltf, "an inverse bind matrix puts a node too far from the origin");
    }
    return KKH_OK;
}

kkh_status kkh_gltf_take_bind_pose(kkh_gltf *gltf)
{
    kkh_load *load = gltf->load;
    const kkh_gltf_list *list = &gltf->lists[KKH_GLTF_SKIN];
    kkh_gltf_skin *skins = KKH_NEW(&load->scratch, kkh_gltf_skin, list->count);
    if (!skins)
        return kkh_fail_memory(load->error);
    uint32_t largest = KKH_NONE;
    for (uint32_t at = 0; at < list->count; at++) {
        if (kkh_json_get(list->items[at], "inverseBindMatrices"))
            KKH_TRY(kkh_gltf_read_skin(gltf, at, &skins[at]));
        if (is_posed(&skins[at]) &&
            (largest == KKH_NONE || skins[at].joint_count > skins[largest].joint_count))
            largest = at;
    }
    if (largest == KKH_NONE)
        return KKH_OK;

    const kkh_gltf_skin *skin = &skins[largest];
    uint32_t *joint_of = KKH_NEW_RAW(&load->scratch, uint32_t, gltf->node_count);
    node_correction *corrections = KKH_NEW(&load->scratch, node_correction, gltf->node_count);
    if (!joint_of || !corrections)
        return kkh_fail_memory(load->error);
    for (uint32_t node = 0; node < gltf->node_count; node++)
        joint_of[node] = KKH_NONE;
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        joint_of[skin->nodes[joint]] = joint;
    const kkh_affine placement = guess_placement(gltf, skin, largest, joint_of);
    if (!bones_keep_their_lengths(gltf, skin, joint_of, &placement))
        return KKH_OK;
    add_corrections(skin, &placement, corrections);
    for (uint32_t at = 0; at < list->count; at++)
        add_further_skin(&skins[at], corrections);
    return move_nodes(gltf, corrections);
}

/* Which points of the skin and nodes of the dress form a point of cloth moves with. */
#include "garment/cut/cut.h"

static void add_nodes(const kkh_cutting *cutting, kkh_tube tube, float place, const float direction[2],
                      float half_turns, float weight, kkh_cloth_binding *binding)
{
    const kkh_tube_drape *drape = &cutting->drapes[tube];
    KKH_ASSERT(drape->span.count >= 2 && binding->node_count + 4 <= KKH_NODE_TERMS);
    const float last = (float)(drape->span.count - 1);
    const float down = kkh_clamp(kkh_ring_at_place(tube, place) - (float)drape->span.first, 0.0f, last);
    const float around =
        (kkh_atan2(direction[0], direction[1]) / (2.0f * KKH_PI) + 1.0f + 0.5f * half_turns) * KKH_SPOKES;
    const uint32_t ring = (uint32_t)kkh_min(down, last - 1.0f);
    const uint32_t spoke = (uint32_t)around;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t row = ring + corner / 2;
        const float ring_share = 1.0f - fabsf(down - (float)row);
        const float spoke_share = 1.0f - fabsf(around - (float)(spoke + corner % 2));
        binding->nodes[binding->node_count] =
            drape->first_node + row * KKH_SPOKES + (spoke + corner % 2) % KKH_SPOKES;
        binding->node_weights[binding->node_count++] = weight * ring_share * spoke_share;
    }
}

kkh_cloth_binding kkh_cut_binding(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    const float *values = point->values;
    const kkh_tube limb = kkh_point_limb(point);
    const float least = 0.01f; /* below it, a term is not worth its time */
    float trunk = values[KKH_POINT_TRUNK_WEIGHT];
    float on_limb = values[KKH_POINT_LIMB_WEIGHT];
    trunk = trunk > least && cutting->drapes[KKH_TUBE_TRUNK].span.count > 0 ? trunk : 0.0f;
    on_limb = on_limb > least && cutting->drapes[limb].span.count > 0 ? on_limb : 0.0f;
    const float held = trunk + on_limb;
    const float factor = held > 1.0f - 2.0f * least ? 1.0f / held : 1.0f;

    kkh_cloth_binding binding = {.guard = values[KKH_POINT_SLACK] > 0.0f ? point->anchor : KKH_NONE};
    const float sink = trunk > 0.0f && on_limb > 0.0f ? 0.0f : values[KKH_POINT_SINK];
    for (int far = 0; far < (sink > 0.0f ? 2 : 1); far++) {
        const float share = factor * (far ? sink : 1.0f - sink);
        if (trunk > 0.0f)
            add_nodes(cutting, KKH_TUBE_TRUNK, values[KKH_GAUGE_LEVEL], values + KKH_POINT_TRUNK_U,
                      (float)far, trunk * share, &binding);
        if (on_limb > 0.0f)
            add_nodes(cutting, limb, values[kkh_tube_is_arm(limb) ? KKH_GAUGE_ARM : KKH_GAUGE_LEVEL],
                      values + KKH_POINT_LIMB_U, (float)far, on_limb * share, &binding);
    }
    if (held <= 1.0f - 2.0f * least)
        kkh_influences_add_all(&binding.skin, &point->follows, 1.0f - held);

    for (uint32_t term = 0; term < binding.skin.count + binding.node_count; term++) {
        const bool is_skin = term < binding.skin.count;
        const kkh_oriented_points *source = is_skin ? &cutting->mannequin->skin : &cutting->nodes;
        const uint32_t index = is_skin ? binding.skin.ids[term] : binding.nodes[term - binding.skin.count];
        const float weight =
            is_skin ? binding.skin.weights[term] : binding.node_weights[term - binding.skin.count];
        binding.position = kkh_v3_add_scaled(binding.position, kkh_v3_at(source->positions, index), weight);
        binding.normal = kkh_v3_add_scaled(binding.normal, kkh_v3_at(source->normals, index), weight);
    }
    return binding;
}

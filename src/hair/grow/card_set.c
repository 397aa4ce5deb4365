/* What every build that uses cards does with a set of them. */
#include "hair/grow/cards.h"

#include <string.h>

static const float face_from = 0.45f, crown_from = 0.7f; /* a root's z and y on the sphere */

bool kkh_cards_begin(kkh_grower *grower, const kkh_card_plan *plan, kkh_card_set *set)
{
    *set = (kkh_card_set){.plan = *plan, .first_guide = grower->groom->guide_count};
    if (plan->count == 0)
        return true;
    set->cards = KKH_NEW(grower->scratch, kkh_card, plan->count);
    set->strands = KKH_NEW(grower->scratch, kkh_strand, plan->count);
    return set->cards && set->strands;
}

kkh_card *kkh_cards_add(const kkh_grower *grower, kkh_card_set *set, float length)
{
    KKH_ASSERT(set->count < set->plan.count);
    set->strands[set->count] =
        (kkh_strand){.length = kkh_max(length, 1e-3f * grower->scalp->radius), .layer = 1.0f};
    set->cards[set->count] = (kkh_card){.width = set->plan.width, .shade = 1.0f};
    return &set->cards[set->count++];
}

kkh_card *kkh_cards_lay(const kkh_grower *grower, kkh_card_set *set, const kkh_route *route)
{
    const uint32_t last = grower->groom->points_per_guide - 1;
    kkh_guide_point *points = kkh_groom_guide(grower->groom, set->first_guide + set->count);
    const float step = 1.1f * grower->scalp->radius * kkh_v3_distance(route->from, route->to) / (float)last;
    for (uint32_t i = 0; i <= last; i++) {
        const float t = (float)i / (float)last;
        const kkh_vec3 way =
            kkh_v3_lerp(kkh_v3_lerp(route->from, route->via, t), kkh_v3_lerp(route->via, route->to, t), t);
        const kkh_chart_point chart = kkh_chart_of(kkh_v3_unit(way));
        const kkh_skin_point skin = kkh_scalp_at(grower->scalp, chart);
        const float left = kkh_max(1.0f - 2.5f * t, 0.0f);
        const float height =
            kkh_lerp(kkh_lerp(route->height, route->end_height, t * t * t), KKH_ROOT_HEIGHT, left * left);
        points[i] =
            (kkh_guide_point){kkh_v3_add_scaled(skin.position, skin.normal, height * grower->scalp->scale),
                              skin.normal, chart, route->freedom * step * (float)i, 0.0f};
    }
    return kkh_cards_add(grower, set, step * (float)last);
}

/* The inside of the hair shows round the face and the neck. Only at the face does it need more than the
 * fullest cards to close it, and nowhere more than every other ring. */
static bool needs_back(const kkh_card_set *set, uint32_t card)
{
    const kkh_vec3 root = set->strands[card].root;
    return root.z > face_from || (set->cards[card].column == 0 && (root.y < crown_from || root.z > 0.0f));
}

static void add_backs(const kkh_grower *grower, const kkh_card_set *set, uint32_t first_vertex)
{
    kkh_mesh_builder *mesh = &grower->groom->mesh;
    const uint32_t last = 2 * set->plan.segments;
    uint32_t *to = mesh->indices + mesh->index_count;
    const uint32_t *end = to + 6 * (size_t)(set->plan.backs / 2);
    /* From the parting's cards, which are the last. */
    for (uint32_t card = set->count; card-- > 0;) {
        if (!needs_back(set, card))
            continue;
        const uint32_t root = first_vertex + card * (last + 2);
        for (uint32_t at = 0; at < last && to < end; at += 4, to += 6) {
            const uint32_t above = root + at, below = root + (at + 4 < last ? at + 4 : last);
            memcpy(to, (const uint32_t[]){above, above + 1, below, above + 1, below + 1, below},
                   6 * sizeof *to);
        }
    }
    mesh->index_count = (uint32_t)(to - mesh->indices);
    KKH_ASSERT(mesh->index_count <= mesh->index_room);
}

void kkh_cards_end(const kkh_grower *grower, const kkh_card_set *set)
{
    const uint32_t across = kkh_cards_across(&set->plan);
    const uint32_t front_and_back[12] = {0, across, 1,      1, across,     across + 1,
                                         0, 1,      across, 1, across + 1, across};
    const uint32_t per_quad = set->plan.backed ? 12 : 6;
    uint32_t indices[6 * KKH_RINGLET_SIDES * KKH_MAX_CARD_RINGS], count = 0;
    KKH_ASSERT(!(set->plan.wound && set->plan.backed));
    if (set->count == 0)
        return;
    KKH_PICK_WIDE(kkh_card_shaper, grower->kernel)->shape(grower, set);
    for (uint32_t segment = 0; segment < set->plan.segments; segment++)
        for (uint32_t side = 0; side + 1 < across; side++)
            for (uint32_t at = 0; at < per_quad; at++)
                indices[count++] = across * segment + side + front_and_back[at];
    const uint32_t first_vertex = grower->groom->mesh.vertex_count;
    kkh_groom_repeat(grower->groom, indices, count, across * (set->plan.segments + 1), set->count);
    if (set->plan.backs > 0)
        add_backs(grower, set, first_vertex);
    grower->groom->guide_count += set->count;
}

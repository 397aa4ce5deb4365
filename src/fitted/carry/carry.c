/* Each correction is a smooth field in space and not along the mesh, so that a strap stays over the shirt and
 * the shirt keeps its thickness. */
#include "fitted/carry/carry.h"

#include "fitted/slots.h"

#include <string.h>

#define CLOTH_CLEARANCE 0.008f
#define HAIR_CLEARANCE 0.003f
#define CHIN_CLEARANCE 0.03f
#define COLLAR_DEPTH 0.14f /* of the chest, over which a collar is let down */
#define HALF_AN_EAR 0.012f
#define LARGEST_PLATE 0.22f
#define DEEPEST 0.08f    /* under the skin, that cloth is looked for */
#define FARTHEST 0.04f   /* cloth this far out has no say in how its neighbours move */
#define PUSH_WEIGHT 6.0f /* cloth that must move counts for more than cloth that is content */
#define SKIN_REACH 0.15f /* at this distance, cloth follows half of a change in the skin */

typedef struct carrier {
    kkh_arena scratch;
    kkh_point_mesh *mesh;
    const kkh_body_scan *to;
    float *modelled;
    kkh_groups members;
    kkh_limb_share *limbs;
    float clearance;
    float least_depth; /* thinner skin pushes nothing: an ear comes through hair */
} carrier;

/* Wanted moves at scattered places. */
typedef struct field {
    uint32_t count;
    float *places;
    kkh_vec3 *moves;
    float *weights;
    kkh_limb_share *limbs;
    kkh_aabb_tree tree;
    float radius; /* over which they are averaged */
    float reach;  /* at this distance from the nearest, half of the move is left */
} field;

typedef struct field_query {
    const field *field;
    kkh_limb_share limb;
    float radius, total;
    kkh_vec3 sum;
} field_query;

static bool field_start(kkh_arena *arena, size_t most, float radius, float reach, field *made)
{
    *made = (field){.radius = radius, .reach = reach};
    made->places = KKH_NEW(arena, float, 3 * most);
    made->moves = KKH_NEW(arena, kkh_vec3, most);
    made->weights = KKH_NEW(arena, float, most);
    made->limbs = KKH_NEW(arena, kkh_limb_share, most);
    return !arena->failed;
}

static void field_add(field *to, kkh_vec3 place, kkh_vec3 move, float weight, kkh_limb_share limb)
{
    kkh_v3_put(to->places, to->count, place);
    to->moves[to->count] = move;
    to->weights[to->count] = weight;
    to->limbs[to->count++] = limb;
}

static bool is_on_limb(void *context, const kkh_hit *hit)
{
    const field_query *query = context;
    return !kkh_limbs_clash(query->limb, query->field->limbs[hit->item]);
}

/* Refuses every hit, so as to see them all. */
static bool gather(void *context, const kkh_hit *hit)
{
    field_query *query = context;
    if (is_on_limb(context, hit)) {
        const float t = hit->distance / query->radius, near = 1.0f - t * t;
        const float weight = near * near * near * query->field->weights[hit->item];
        query->sum = kkh_v3_add_scaled(query->sum, query->field->moves[hit->item], weight);
        query->total += weight;
    }
    return false;
}

static kkh_vec3 field_move(const field *from, kkh_vec3 point, kkh_limb_share limb)
{
    field_query query = {.field = from, .limb = limb};
    const kkh_hit nearest =
        kkh_nearest(&from->tree, point, 4.0f * from->reach, &(kkh_hit_filter){is_on_limb, &query});
    if (nearest.item == KKH_NONE)
        return point;
    query.radius = from->radius + 1.3f * nearest.distance;
    (void)kkh_nearest(&from->tree, point, query.radius, &(kkh_hit_filter){gather, &query});
    const float far = nearest.distance / from->reach;
    return query.total > 0.0f
               ? kkh_v3_add_scaled(point, query.sum, 1.0f / (query.total * (1.0f + far * far * far)))
               : point;
}

static bool apply_field(carrier *work, kkh_arena *arena, field *moves)
{
    kkh_point_mesh *mesh = work->mesh;
    if (!kkh_aabb_tree_of_points(arena, moves->places, NULL, moves->count, &moves->tree))
        return false;
    for (uint32_t point = 0; point < mesh->count; point++)
        kkh_v3_put(mesh->positions, point,
                   field_move(moves, kkh_v3_at(mesh->positions, point), work->limbs[point]));
    return true;
}

static kkh_affine blend(const kkh_affine *maps, const kkh_role_weights *on)
{
    kkh_affine result = maps[on->roles[0]];
    float total = on->weights[0];
    for (size_t at = 1; at < 4 && on->weights[at] > 0.0f; at++) {
        total += on->weights[at];
        result = kkh_affine_lerp(&result, &maps[on->roles[at]], on->weights[at] / total);
    }
    return result;
}

static bool is_from_behind(void *context, const kkh_hit *hit)
{
    (void)context;
    return !hit->front;
}

/* The nearest skin may be inside the body, as the back of the mouth is. Then it is the skin outside that. */
static kkh_hit find_match(const kkh_body_scan *body, const kkh_skin_sample *sample, kkh_limb_share limb)
{
    const kkh_hit hit = kkh_scan_nearest(body, sample->position, limb, &sample->normal);
    if (hit.item == KKH_NONE || sample->on.roles[0] != KKH_UAL_HEAD)
        return hit;
    const kkh_vec3 start = kkh_v3_add_scaled(hit.point, sample->normal, 0.002f * body->metre);
    kkh_hit outer = kkh_raycast(&body->tree, start, sample->normal, DEEPEST * body->metre,
                                &(kkh_hit_filter){is_from_behind, NULL});
    outer.distance = kkh_v3_distance(outer.point, sample->position);
    return outer.item == KKH_NONE ? hit : outer;
}

/* Pulls the old skin onto the new, and the mesh along with it. */
static bool match_skins(carrier *work, kkh_arena *arena, kkh_skin_sample *samples, uint32_t count,
                        float radius)
{
    const float metre = work->to->metre;
    field moves;
    if (!field_start(arena, count, radius * metre, SKIN_REACH * metre, &moves))
        return false;
    const uint32_t stride = radius > 0.08f ? 4 : 1;
    for (uint32_t at = 0; at < count; at += stride) {
        const kkh_skin_sample *sample = &samples[at];
        const kkh_limb_share limb = kkh_limb_share_of(&sample->on);
        const kkh_hit hit = find_match(work->to, sample, limb);
        /* A match that is far off for this round is likely a feature that the other body lacks. */
        const float far = hit.item == KKH_NONE ? 0.0f : hit.distance / moves.radius;
        if (hit.item != KKH_NONE)
            field_add(&moves, sample->position, kkh_v3_sub(hit.point, sample->position),
                      1.0f / (1.0f + far * far * far * far), limb);
    }
    if (!apply_field(work, arena, &moves))
        return false;
    for (kkh_skin_sample *sample = samples; sample < samples + count; sample++)
        sample->position = field_move(&moves, sample->position, kkh_limb_share_of(&sample->on));
    return true;
}

typedef struct cloth_search {
    const carrier *work;
    const kkh_skin_sample *sample;
} cloth_search;

/* Cloth that closes the end of a sleeve or a collar runs through the body, and must stay there. */
static bool lies_along_skin(void *context, const kkh_hit *hit)
{
    const cloth_search *search = context;
    const kkh_point_mesh *mesh = search->work->mesh;
    const uint32_t *corners = mesh->corners + 3 * (size_t)hit->item;
    const kkh_vec3 first = kkh_v3_at(mesh->positions, corners[0]);
    const kkh_vec3 normal =
        kkh_v3_unit(kkh_v3_cross(kkh_v3_sub(kkh_v3_at(mesh->positions, corners[1]), first),
                                 kkh_v3_sub(kkh_v3_at(mesh->positions, corners[2]), first)));
    return kkh_v3_dot(normal, search->sample->normal) > 0.45f &&
           !kkh_limbs_clash(search->work->limbs[kkh_hit_corner(mesh->corners, hit)],
                            kkh_limb_share_of(&search->sample->on));
}

/* The rays start from the skin, so that it cannot come through the middle of a large triangle. */
static bool push_out(carrier *work, kkh_arena *arena, const float *depths, float radius)
{
    const kkh_point_mesh *mesh = work->mesh;
    const kkh_physique *body = &work->to->physique;
    const float metre = work->to->metre;
    kkh_vec3 *pushes = KKH_NEW(arena, kkh_vec3, mesh->count);
    float *weights = KKH_NEW(arena, float, mesh->count);
    kkh_aabb_tree cloth;
    field moves;
    if (!field_start(arena, mesh->count, radius * metre, 0.06f * metre, &moves) ||
        !kkh_aabb_tree_of_triangles(arena, mesh->positions, mesh->corners, mesh->corner_count / 3, &cloth))
        return false;
    for (uint32_t at = 0; at < body->sample_count; at++) {
        const kkh_skin_sample *sample = &body->samples[at];
        if (depths[at] < work->least_depth * metre)
            continue;
        cloth_search search = {work, sample};
        const kkh_hit hit = kkh_raycast(
            &cloth, kkh_v3_add_scaled(sample->position, sample->normal, -depths[at]), sample->normal,
            depths[at] + FARTHEST * metre, &(kkh_hit_filter){lies_along_skin, &search});
        const float lack = kkh_max(work->clearance * metre + depths[at] - hit.distance, 0.0f);
        for (size_t corner = 0; hit.item != KKH_NONE && corner < 3; corner++) {
            const uint32_t point = mesh->corners[3 * (size_t)hit.item + corner];
            const float weight =
                hit.weights[corner] * kkh_lerp(1.0f, PUSH_WEIGHT, kkh_min(lack / (0.004f * metre), 1.0f));
            pushes[point] = kkh_v3_add_scaled(pushes[point], sample->normal, weight * lack);
            weights[point] += weight;
        }
    }
    for (uint32_t point = 0; point < mesh->count; point++)
        if (weights[point] > 1e-3f)
            field_add(&moves, kkh_v3_at(mesh->positions, point),
                      kkh_v3_scale(pushes[point], 1.0f / weights[point]), weights[point], work->limbs[point]);
    return apply_field(work, arena, &moves);
}

/* Down to the middle of the limb, and no further than DEEPEST. */
static float *find_depths(kkh_arena *arena, const kkh_body_scan *body)
{
    const float start = 0.002f * body->metre, most = 2.0f * DEEPEST * body->metre;
    float *depths = KKH_NEW(arena, float, body->physique.sample_count);
    for (uint32_t at = 0; depths && at < body->physique.sample_count; at++) {
        const kkh_skin_sample *sample = &body->physique.samples[at];
        const kkh_hit hit =
            kkh_raycast(&body->tree, kkh_v3_add_scaled(sample->position, sample->normal, -start),
                        kkh_v3_scale(sample->normal, -1.0f), most, NULL);
        depths[at] = 0.5f * (hit.item == KKH_NONE ? most : hit.distance);
    }
    return depths;
}

/* The trunk's transform would carry a collar that was made for a long neck up over a short one's chin. */
static void lower_collar(carrier *work, const kkh_physique *from, float trunk_scale)
{
    const kkh_point_mesh *mesh = work->mesh;
    const kkh_physique *to = &work->to->physique;
    const float shoulders = from->joints[KKH_UAL_UPPERARM_L].y;
    const float old_neck = kkh_physique_head(from).low.y - shoulders;
    const float new_neck = kkh_physique_head(to).low.y - to->joints[KKH_UAL_UPPERARM_L].y;
    const float excess = kkh_clamp(trunk_scale * old_neck - new_neck, 0.0f, 0.6f * trunk_scale * old_neck);
    for (size_t point = 0; old_neck > 0.0f && point < mesh->count; point++) {
        const float height = kkh_clamp((work->modelled[3 * point + 1] - shoulders) / old_neck, 0.0f, 1.0f);
        const float trunk = 1.0f - fabsf(work->limbs[point].arm) -
                            kkh_weight_on_role(&mesh->on[point], KKH_UAL_HEAD) -
                            0.4f * kkh_weight_on_role(&mesh->on[point], KKH_UAL_NECK_01);
        mesh->positions[3 * point + 1] -= excess * height * trunk;
    }
}

/* How far under the chin the highest cloth is that lies below the jaw and does not go with the head. */
static float gap_under_chin(const kkh_point_mesh *mesh, const float *positions, const kkh_physique *body)
{
    const kkh_box head = kkh_physique_head(body);
    const kkh_vec3 centre = kkh_box_centre(head);
    float gap = INFINITY;
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_vec3 position = kkh_v3_at(positions, point);
        if (fabsf(position.x - centre.x) < 0.25f * kkh_box_size(head).x && position.z > centre.z &&
            kkh_weight_on_role(&mesh->on[point], KKH_UAL_HEAD) < 0.5f)
            gap = kkh_min(gap, head.low.y - position.y);
    }
    return gap;
}

/* Moving a breastplate out of a fuller chest lifts its collar. One that was clear of the old chin is let down
 * until it is clear of the new. */
static void clear_chin(carrier *work, const kkh_physique *from)
{
    const kkh_point_mesh *mesh = work->mesh;
    const float metre = work->to->metre, gap = gap_under_chin(mesh, mesh->positions, &work->to->physique);
    const float lack = kkh_min(CHIN_CLEARANCE * metre - gap, 2.0f * CHIN_CLEARANCE * metre);
    if (!(lack > 0.0f) || gap_under_chin(mesh, work->modelled, from) < 0.0f)
        return;
    const kkh_box head = kkh_physique_head(&work->to->physique);
    const kkh_vec3 centre = kkh_box_centre(head), size = kkh_box_size(head);
    const float top = head.low.y - gap;
    for (size_t point = 0; point < mesh->count; point++) {
        const kkh_vec3 position = kkh_v3_at(mesh->positions, point);
        mesh->positions[3 * point + 1] -=
            lack * kkh_smoothstep(top - COLLAR_DEPTH * metre, top, position.y) *
            kkh_smoothstep(0.8f * size.x, 0.25f * size.x, fabsf(position.x - centre.x)) *
            kkh_smoothstep(centre.z - 0.3f * size.z, centre.z, position.z) *
            (1.0f - kkh_weight_on_role(&mesh->on[point], KKH_UAL_HEAD));
    }
}

/* Returns the old skin's samples, moved likewise. */
static kkh_skin_sample *follow_skeletons(carrier *work, const kkh_physique *from)
{
    kkh_point_mesh *mesh = work->mesh;
    kkh_affine maps[KKH_UAL_COUNT];
    kkh_physique_map(from, &work->to->physique, maps);
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_affine map = blend(maps, &mesh->on[point]);
        kkh_v3_put(mesh->positions, point, kkh_affine_point(&map, kkh_v3_at(work->modelled, point)));
        work->limbs[point] = kkh_limb_share_of(&mesh->on[point]);
    }
    lower_collar(work, from, maps[KKH_UAL_SPINE_03].y.y);
    kkh_skin_sample *samples = KKH_NEW(&work->scratch, kkh_skin_sample, from->sample_count);
    for (uint32_t at = 0; samples && at < from->sample_count; at++) {
        const kkh_skin_sample *sample = &from->samples[at];
        const kkh_affine map = blend(maps, &sample->on);
        samples[at] = (kkh_skin_sample){kkh_affine_point(&map, sample->position),
                                        kkh_affine_normal(&map, sample->normal), sample->on};
    }
    return samples;
}

/* No one scale makes a cuirass that was modelled for another chest and neck fit this one, so it is reshaped
 * like cloth here. It is rigid from then on. */
static bool list_stiff_pieces(carrier *work, float metre)
{
    const kkh_point_mesh *mesh = work->mesh;
    uint32_t *pieces = kkh_arena_copy(&work->scratch, mesh->pieces, mesh->count, sizeof *pieces);
    kkh_groups all;
    if (!pieces || !kkh_group_by_key(&work->scratch, pieces, mesh->count, mesh->piece_count, &all))
        return false;
    for (uint32_t piece = 0; piece < mesh->piece_count; piece++) {
        const uint32_t *points = all.items + all.starts[piece], count = kkh_group_size(&all, piece);
        const kkh_vec3 size = kkh_box_size(kkh_box_of(mesh->positions, points, count));
        const bool is_cuirass = mesh->stretches[piece] && kkh_min(size.x, size.y) > LARGEST_PLATE * metre;
        for (uint32_t at = 0; is_cuirass && at < count; at++)
            pieces[points[at]] = KKH_NONE;
    }
    return kkh_group_by_key(&work->scratch, pieces, mesh->count, mesh->piece_count, &work->members);
}

static bool carry(carrier *work, uint32_t slot, const kkh_physique *from)
{
    static const float match_radii[] = {0.16f, 0.12f, 0.09f, 0.06f, 0.04f};
    static const float push_radii[] = {0.14f, 0.11f, 0.09f, 0.07f, 0.06f, 0.05f, 0.04f, 0.03f, 0.025f, 0.02f};
    kkh_point_mesh *mesh = work->mesh;
    kkh_skin_sample *samples = follow_skeletons(work, from);
    const float *depths = find_depths(&work->scratch, work->to);
    bool sound = samples && depths;
    for (size_t round = 0; sound && round < KKH_COUNT_OF(match_radii); round++) {
        kkh_arena arena = kkh_arena_make(&work->scratch.allocator);
        sound = match_skins(work, &arena, samples, from->sample_count, match_radii[round]);
        kkh_arena_release(&arena);
    }
    kkh_point_mesh_stiffen(mesh, &work->members, work->modelled, false);
    const bool is_hard_hat = slot == KKH_GARMENT_HAT && kkh_point_mesh_is_rigid(mesh);
    if (is_hard_hat || kkh_fitted_slot_is_hairy(slot))
        sound = sound && kkh_seat_on_head(&work->scratch.allocator, mesh, slot, kkh_box_is_empty(from->head),
                                          work->to);
    for (size_t round = 0; sound && !is_hard_hat && round < KKH_COUNT_OF(push_radii); round++) {
        kkh_arena arena = kkh_arena_make(&work->scratch.allocator);
        /* Once only, with a round left to mend it: the two would otherwise pull a collar apart. */
        if (!kkh_fitted_slot_at(slot)->on_head && round + 1 == KKH_COUNT_OF(push_radii))
            clear_chin(work, from);
        sound = push_out(work, &arena, depths, push_radii[round]);
        kkh_point_mesh_stiffen(mesh, &work->members, work->modelled, false);
        kkh_arena_release(&arena);
    }
    return sound;
}

bool kkh_carry(const kkh_allocator *allocator, kkh_point_mesh *mesh, uint32_t slot, const kkh_physique *from,
               const kkh_body_scan *to)
{
    carrier work = {.scratch = kkh_arena_make(allocator),
                    .mesh = mesh,
                    .to = to,
                    .least_depth = kkh_fitted_slot_at(slot)->on_head ? HALF_AN_EAR : 0.0f,
                    .clearance = kkh_fitted_slot_is_hairy(slot) ? HAIR_CLEARANCE : CLOTH_CLEARANCE};
    work.modelled = kkh_arena_copy(&work.scratch, mesh->positions, mesh->count, 3 * sizeof(float));
    work.limbs = KKH_NEW(&work.scratch, kkh_limb_share, mesh->count);
    const bool done = work.modelled && work.limbs &&
                      list_stiff_pieces(&work, kkh_physique_stature(from) / KKH_USUAL_STATURE) &&
                      carry(&work, slot, from);
    kkh_arena_release(&work.scratch);
    return done;
}

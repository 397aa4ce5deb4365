/* The vertices of cards, with a card in each lane. */
#include "base/wide/maths.h"
#include "hair/grow/cards.h"
#include "hair/style/pattern.h"

#include <stddef.h>
#include <string.h>

static const float curl_wander = 0.008f, straight_wander = 0.012f; /* metres; the second if wholly tousled */
static const float straight_turns = 5.0f;                          /* of that wander, in a metre */
/* Its normals swing so many times too far, so that light and sheen cross it in bands. */
static const float straight_gleam = 5.0f;
static const float still_root = 0.015f, full_curl = 0.07f, full_wave = 0.14f; /* metres from the root */
static const float curl_segments = 4.5f;  /* to each turn of a curl's wander */
static const float outward_swing = 0.45f; /* against the sideways one */
static const float in_step = 0.8f;        /* how far a wave's phase goes by height, and not by length */
static const float held_root = 0.09f;     /* metres, before a card twists and fills out */
/* The light that the lowest layers get, the first layer to get it all, and how much returns at the tip. */
static const float lowest_layer = 0.55f, lowest_close_layer = 0.8f, lit_layer = 0.77f, buried_tip = 0.7f;
static const float root_shadow = 0.15f;
static const float tipped_share =
    0.77f; /* of the style's length, that a card needs for all of the tip's colour */
static const float lock_roundness = 0.2f, upright_lean = 2.5f;
static const float tapered_tip = 0.3f; /* of its colour, on hair that ends among the short sides of a cut */
/* A ringlet's depth at its root, against its width; and how far its normals lean out of the mass of hair. */
static const float flat_root = 0.15f, ringlet_lean = 0.8f;
/* Real hair shines in a band round the head, which no plain material gives. It lies where normals rise so
 * far. */
static const float sheen_rise = 0.5f, sheen_width = 0.3f, unlit_by_sheen = 0.9f, lit_by_sheen = 1.15f;
/* Each card's band is shifted by its own shade, which breaks the ring into locks. */
static const float sheen_scatter = 1.1f, usual_shade = 0.8f, sheen_off_band = 0.11f;
static const float dull_root = 0.025f; /* metres, over which it fades into the cap, which has none */

typedef struct lanes {
    uint32_t first; /* in the set */
    uint32_t count; /* spare lanes repeat the last card */
    uint32_t roots[WIDE];
    wide3 positions[KKH_MAX_GUIDE_POINTS], normals[KKH_MAX_GUIDE_POINTS]; /* of their guides */
    wide length, layer, mirror;
    wide width, shade, phase, twist;
    wide left, right;          /* of its column of the texture; half of the cards are mirrored */
    uint32_t tip_scales[WIDE]; /* out of 256. Clipping a card short takes the tip's colour with it */
} lanes;

/* As kkh_guide_frame. */
typedef struct ring {
    wide3 position, tangent, normal, side;
    wide distance; /* from the root */
} ring;

static void load_lanes(const kkh_grower *grower, const kkh_card_set *set, uint32_t first, lanes *it)
{
    float values[9][WIDE];
    it->first = first;
    it->count = set->count - first < WIDE ? set->count - first : WIDE;
    for (uint32_t lane = 0; lane < WIDE; lane++) {
        const uint32_t at = first + (lane < it->count ? lane : it->count - 1);
        const kkh_strand *strand = &set->strands[at];
        const kkh_card *card = &set->cards[at];
        /* Ringlets side by side that wound opposite ways would look plaited. */
        const uint32_t mirrored = set->plan.wound ? strand->root.x < 0.0f : at % 2;
        const float own[9] = {strand->length,
                              strand->layer,
                              strand->root.x < 0.0f ? -1.0f : 1.0f,
                              card->width,
                              card->shade,
                              card->phase,
                              card->twist,
                              (float)(card->column + mirrored) / KKH_CARD_COLUMNS,
                              (float)(card->column + 1 - mirrored) / KKH_CARD_COLUMNS};
        for (size_t i = 0; i < 9; i++)
            values[i][lane] = own[i];
        it->roots[lane] = (set->first_guide + at) * grower->groom->points_per_guide;
        const kkh_guide_point *tip =
            grower->groom->points + it->roots[lane] + grower->groom->points_per_guide - 1;
        const float kept = kkh_style_is_close_cut(grower->style)
                               ? kkh_lerp(tapered_tip, 1.0f, kkh_smoothstep(0.0f, 0.8f, tip->normal.y))
                               : 1.0f;
        it->tip_scales[lane] =
            1u + kkh_unit_byte(kept * kkh_min(strand->length / (tipped_share * grower->length), 1.0f));
    }
    wide *fields[9] = {&it->length, &it->layer, &it->mirror, &it->width, &it->shade,
                       &it->phase,  &it->twist, &it->left,   &it->right};
    for (size_t i = 0; i < 9; i++)
        *fields[i] = wide_load(values[i]);
    const size_t stride = sizeof(kkh_guide_point) / sizeof(float);
    for (size_t i = 0; i < grower->groom->points_per_guide; i++) {
        it->positions[i] = wide_gather_xyz(&grower->groom->points[i].position.x, it->roots, stride);
        it->normals[i] = wide_gather_xyz(&grower->groom->points[i].normal.x, it->roots, stride);
    }
}

/* Moves the ring along the guides, on the curve of kkh_groom_frame. */
WIDE_INLINE void follow(const kkh_groom *groom, const lanes *it, kkh_hair_binding binding, ring *at)
{
    const wide3 *point = it->positions + binding.point;
    const wide t = wide_splat(binding.t);
    const wide half = wide_splat(0.5f);
    const wide3 from = point[0];
    const wide3 to = point[1];
    const wide3 chord = wide3_sub(to, from);
    const wide3 leaving = binding.point > 0 ? wide3_scale(wide3_sub(to, point[-1]), half) : chord;
    const wide3 arriving =
        binding.point + 2 < groom->points_per_guide ? wide3_scale(wide3_sub(point[2], from), half) : chord;
    const wide3 bow = wide3_lerp(wide3_sub(leaving, chord), wide3_sub(chord, arriving), t);
    const wide3 position =
        wide3_add_scaled(wide3_add_scaled(from, chord, t), bow, wide_times(t, 1.0f - binding.t));
    at->distance = wide_add(at->distance, wide3_length(wide3_sub(position, at->position)));
    at->position = position;
    at->tangent = wide3_unit(wide3_lerp(leaving, arriving, t));
    at->normal = wide3_lerp(it->normals[binding.point], it->normals[binding.point + 1], t);
    at->side = wide3_unit(wide3_cross(at->normal, at->tangent));
}

/* Swings a ring from side to side. Straight hair and ringlets only wander. */
WIDE_INLINE void wave(const kkh_grower *grower, const kkh_card_plan *plan, const lanes *it, ring *at)
{
    const float scale = grower->scalp->scale;
    const bool curls = grower->style->painted_curls || grower->style->pattern == KKH_HAIR_COIL;
    const float wander = curls ? curl_wander : straight_wander * (0.2f + grower->style->tousle);
    const float reach = plan->waved ? grower->style->radius : wander;
    const wide rate = curls ? wide_div(wide_splat((float)plan->segments / curl_segments), it->length)
                            : wide_splat(plan->waved ? plan->turns : straight_turns / scale);
    /* Waves keep step by height, as they do in real hair, so that neighbours form bands. */
    const wide fallen =
        wide_add(wide_times(wide_sub(wide_splat(grower->scalp->centre.y), at->position.y), in_step),
                 wide_times(at->distance, 1.0f - in_step));
    const wide turns = wide_add(it->phase, wide_mul(rate, curls ? at->distance : fallen));
    const wide radius =
        wide_times(wide_smoothstep(still_root * scale, (curls ? full_curl : full_wave) * scale, at->distance),
                   reach * scale);
    const wide swing = wide_mul(radius, wide_turn_sin(turns));
    at->position = wide3_add_scaled(at->position, at->side, wide_mul(swing, it->mirror));
    at->position = wide3_add_scaled(at->position, at->normal, wide_times(swing, outward_swing));
    at->normal = wide3_add_scaled(
        at->normal, at->tangent,
        wide_mul(wide_times(wide_mul(rate, radius), -KKH_PI * (plan->waved || curls ? 1.0f : straight_gleam)),
                 wide_turn_cos(turns)));
}

typedef struct edges {
    wide3 positions[KKH_RINGLET_SIDES + 1], normals[KKH_RINGLET_SIDES + 1];
    float lights[WIDE]; /* the shade, and the sheen in the byte above it */
} edges;

/* A ringlet's ring, from the seam at its back. It lies flat at its root, and fills out as it comes `free`. */
WIDE_INLINE void round_off(const ring *at, wide radius, wide free, edges *found)
{
    static const float circle[KKH_RINGLET_SIDES + 1][2] = {{0.0f, -1.0f},     {-0.951f, -0.309f},
                                                           {-0.588f, 0.809f}, {0.588f, 0.809f},
                                                           {0.951f, -0.309f}, {0.0f, -1.0f}};
    const wide roundness = wide_mix(flat_root, 1.0f, free);
    const wide3 face = wide3_cross(at->tangent, at->side);
    for (size_t i = 0; i <= KKH_RINGLET_SIDES; i++) {
        const wide3 aside = wide3_scale(at->side, wide_splat(circle[i][0]));
        const wide3 spoke = wide3_add_scaled(aside, face, wide_times(roundness, circle[i][1]));
        found->positions[i] = wide3_add_scaled(at->position, spoke, radius);
        found->normals[i] =
            wide3_unit(wide3_add_scaled(spoke, at->normal, wide_mix(3.0f, ringlet_lean, free)));
    }
}

WIDE_INLINE void find_edges(const kkh_grower *grower, const kkh_card_plan *plan, const lanes *it, float along,
                            ring at, bool wound, edges *found)
{
    const kkh_style *style = grower->style;
    const wide free =
        wide_ease(wide_div(at.distance, wide_min(wide_splat(held_root * grower->scalp->scale), it->length)));
    /* Low layers are in the shadow of those above once they leave the root. */
    const wide lit = wide_mix(kkh_style_is_close_cut(style) ? lowest_close_layer : lowest_layer, 1.0f,
                              wide_clamp(wide_times(it->layer, 1.0f / lit_layer), 0.0f, 1.0f));
    const wide buried =
        wide_add(wide_splat(root_shadow), wide_mul(wide_sub(wide_splat(1.0f - root_shadow), lit), free));
    wide shade = wide_mul(it->shade, wide_mix(1.0f, buried_tip * along * along, buried));
    const wide half = wide_times(it->width, 0.5f * kkh_lerp(1.0f, plan->taper, along));
    if (style->pattern != KKH_HAIR_STRAIGHT ||
        (style->build == KKH_BUILD_CARDS && !kkh_style_is_close_cut(style)))
        wave(grower, plan, it, &at);
    const wide off_band =
        wide_add(wide_sub(at.normal.y, wide_splat(sheen_rise + sheen_scatter * usual_shade)),
                 wide_times(it->shade, sheen_scatter));
    const wide band = wide_smoothstep(sheen_width, 0.0f, wide_abs(off_band));
    shade = wide_clamp(wide_mul(shade, wide_mix(unlit_by_sheen, lit_by_sheen, band)), 0.0f, 1.0f);
    const wide off_root = wide_min(wide_times(at.distance, 1.0f / dull_root), wide_splat(1.0f));
    const wide sheen = wide_mul(wide_mul(shade, shade),
                                wide_mix(sheen_off_band, 1.0f, wide_mul(wide_mul(band, band), off_root)));
    wide_store(found->lights, wide_add(wide_mix(0.5f, 255.5f, shade),
                                       wide_times(wide_round(wide_times(sheen, 255.0f)), 256.0f)));
    if (wound) {
        round_off(&at, half, free, found);
        return;
    }
    /* The head's normal would be turned to the ground on the card's back, so it leans to the card's own. */
    if (plan->upright)
        at.normal =
            wide3_add_scaled(at.normal, wide3_cross(at.tangent, at.side), wide_times(free, upright_lean));
    const wide twist = wide_mul(it->twist, free);
    const wide3 across = wide3_add_scaled(wide3_scale(at.side, wide_turn_cos(twist)),
                                          wide3_cross(at.tangent, at.side), wide_turn_sin(twist));
    /* The normals fan out as the head's do, and a little more, to round each lock. */
    const wide fan =
        wide_add(wide_times(half, 1.0f / grower->scalp->radius), wide_times(free, lock_roundness));
    for (size_t edge = 0; edge < 2; edge++) {
        const float sign = edge ? 1.0f : -1.0f;
        found->positions[edge] = wide3_add_scaled(at.position, across, wide_times(half, sign));
        found->normals[edge] = wide3_unit(wide3_add_scaled(at.normal, at.side, wide_times(fan, sign)));
    }
}

/* Each lane's two vectors go side by side, `stride` vectors after the last lane's. */
WIDE_INLINE void scatter_pair(kkh_vec3 *to, size_t stride, const wide3 pair[2])
{
    wide4_scatter(&to->x, 3 * stride, (wide4){pair[0], pair[1].x});
    wide4_scatter(&to->z, 3 * stride, (wide4){{pair[0].z, pair[1].x, pair[1].y}, pair[1].z});
}

WIDE_INLINE void shape_lanes(const kkh_grower *grower, const kkh_card_set *set, const lanes *it,
                             size_t across)
{
    const kkh_groom groom = *grower->groom;
    const size_t per_card = across * ((size_t)set->plan.segments + 1);
    const size_t first = groom.mesh.vertex_count + it->first * per_card;
    KKH_ASSERT(first + WIDE * per_card <= groom.mesh.vertex_room && set->plan.segments < KKH_MAX_CARD_RINGS);
    wide distances[KKH_MAX_CARD_RINGS];
    ring at = {.position = it->positions[0], .distance = wide_splat(0.0f)};
    for (size_t index = 0; index <= set->plan.segments; index++) {
        const float even = (float)index / (float)set->plan.segments;
        const float along = even * (1.0f - set->plan.crowding * (1.0f - even));
        const kkh_hair_binding binding = kkh_groom_binding(&groom, 0, along, 1.0f);
        edges found;
        /* The stores below are too scattered for the processor to foresee, so each ring fetches for the next
         * lanes. */
        const size_t ahead = first + WIDE * per_card + index * across * WIDE;
        kkh_prefetch_ahead(groom.mesh.positions, ahead * sizeof(kkh_vec3), across * sizeof(kkh_vec3) * WIDE);
        kkh_prefetch_ahead(groom.mesh.normals, ahead * sizeof(kkh_vec3), across * sizeof(kkh_vec3) * WIDE);
        kkh_prefetch_ahead(groom.mesh.uvs, ahead * 2 * sizeof(float), across * 2 * sizeof(float) * WIDE);
        kkh_prefetch_ahead(groom.bindings, ahead * sizeof *groom.bindings,
                           across * sizeof *groom.bindings * WIDE);
        follow(&groom, it, binding, &at);
        find_edges(grower, &set->plan, it, along, at, across > 2, &found);
        distances[index] = at.distance;
        for (size_t pair = 0; pair < across; pair += 2) {
            scatter_pair(groom.mesh.positions + first + across * index + pair, per_card,
                         found.positions + pair);
            scatter_pair(groom.mesh.normals + first + across * index + pair, per_card, found.normals + pair);
        }
        kkh_hair_binding *to = groom.bindings + first + across * index;
        /* Field by field: reading a whole binding back to copy it would stall on its narrow stores. */
        for (size_t lane = 0, count = it->count; lane < count; lane++, to += per_card) {
            const uint32_t point = it->roots[lane] + binding.point;
            const uint32_t bytes =
                binding.tip * it->tip_scales[lane] >> 8 | (uint32_t)(int32_t)found.lights[lane] << 8;
            for (size_t i = 0; i < across; i++) {
                to[i].point = point;
                to[i].t = binding.t;
                memcpy((uint8_t *)&to[i] + offsetof(kkh_hair_binding, tip), &bytes,
                       sizeof bytes); /* and the rest */
            }
        }
    }
    const wide per_metre =
        wide_div(wide_splat(0.996f - set->plan.unshown), wide_max(at.distance, wide_splat(1e-9f)));
    const wide step = wide_times(wide_sub(it->right, it->left), 1.0f / (float)(across - 1));
    for (size_t pair = 0; pair < across; pair += 2) {
        const wide left = wide_add(it->left, wide_times(step, (float)pair));
        for (size_t index = 0; index <= set->plan.segments; index++) {
            const wide v = wide_add(wide_splat(0.002f), wide_mul(distances[index], per_metre));
            wide4_scatter(groom.mesh.uvs + 2 * (first + across * index + pair), 2 * per_card,
                          (wide4){{left, v, wide_add(left, step)}, v});
        }
    }
}

static void shape(const kkh_grower *grower, const kkh_card_set *set)
{
    for (uint32_t first = 0; first < set->count; first += WIDE) {
        lanes it;
        load_lanes(grower, set, first, &it);
        if (set->plan.wound)
            shape_lanes(grower, set, &it, KKH_RINGLET_SIDES + 1);
        else
            shape_lanes(grower, set, &it, 2);
    }
}

const kkh_card_kernels KKH_WIDE_NAME(kkh_card_shaper) = {shape};

#include "hair/hair_parts.h"

#include "catalogue/catalogue.h"
#include "geometry/simplify.h"
#include "hair/grow/hat.h"
#include "hair/texture/textures.h"
#include "hair/tint.h"
#include "part/layering.h"

#include <string.h>

#define DEFAULT_TRIANGLES 15000.0f
#define HAIR_GAIN 1.1f /* for the shade that its vertices have */
#define CAP_GAIN 0.86f
#define CAP_SHEEN 0.2f        /* without it, the cap is more vivid than the cards on it */
#define PARTING_GAIN 0.66f    /* where only a parting shows of the cap, which lies in shadow */
#define LONGEST_IN_HOOD 0.24f /* metres */
#define DARK_HAIR 0.12f
#define PALE_HAIR 0.25f /* its green, in linear light */
/* Radians inside the hairline, over which a pale cap comes in. Its faint edge would be a white haze. */
#define PALE_EDGE_FROM (-0.03f)
#define PALE_EDGE_TO 0.14f
#define CAP_ROUGHNESS 0.8f
#define CAP_FRACTION 0.08f /* of the triangles at full detail; a larger fraction when there are few */

static void ride_scalp(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    kkh_hair_part *hair = (kkh_hair_part *)part;
    const kkh_cap *cap = hair->cap;
    const kkh_groom *groom = &hair->groom;
    if (!cap->moved)
        return;
    const size_t point_count = (size_t)groom->guide_count * groom->points_per_guide;
    if (!hair->fitted) {
        hair->fitted = true;
        kkh_bits_fill(shape->moved, kkh_blocks_for(part->vertex_count));
        memset(hair->shifts, 0, point_count * sizeof *hair->shifts);
        return;
    }
    const kkh_vec3 collar =
        kkh_v3_sub(kkh_v3_at(wearer->body->positions, cap->head->collar_vertex), hair->collar);
    bool shifted = false;
    kkh_vec3 moves[KKH_HEAD_NODES];
    for (uint32_t i = 0; i < KKH_HEAD_NODES; i++)
        moves[i] = kkh_v3_sub(cap->now[i], cap->scalp->points[i]);
    for (size_t i = 0; i < point_count; i++) {
        const kkh_guide_point *point = &groom->points[i];
        const kkh_vec3 skin =
            kkh_chart_blend(moves, KKH_HEAD_SIDE, kkh_chart_cell_of(point->anchor, KKH_HEAD_SIDE));
        shifted |= kkh_replace_point(&hair->shifts->x, i, kkh_v3_lerp(skin, collar, point->chest));
    }
    if (shifted && !hair->has_ridden)
        memcpy(hair->grown, groom->mesh.positions, part->vertex_count * sizeof *hair->grown);
    hair->has_ridden |= shifted;
    for (uint32_t i = 0; shifted && i < part->vertex_count; i++) {
        const kkh_vec3 *shift = hair->shifts + groom->bindings[i].point;
        if (kkh_replace_point(
                shape->positions, i,
                kkh_v3_add(hair->grown[i], kkh_v3_lerp(shift[0], shift[1], groom->bindings[i].t))))
            kkh_bit_set(shape->moved, i / KKH_BLOCK);
    }
}

const kkh_hair_part *kkh_as_hair_part(const kkh_part *part)
{
    return part->fit == ride_scalp ? (const kkh_hair_part *)part : NULL;
}

static void paint_cap(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                      const kkh_part_paint *paint)
{
    kkh_cap *cap = (kkh_cap *)part;
    float root[3];
    for (uint32_t channel = 0; channel < 3; channel++)
        root[channel] = kkh_srgb_to_linear(kkh_look_hair(look)->colours[KKH_ITEM_ROOT][channel]);
    const float green = root[1];
    kkh_v3_put(root, 0, kkh_v3_add_scaled(kkh_v3_at(root, 0), kkh_hair_sheen(kkh_v3_at(root, 0)), CAP_SHEEN));
    const bool is_covered = kkh_style_has_cards(cap->style) && !kkh_style_is_close_cut(cap->style);
    kkh_hair_tint(&part->material, root, (is_covered ? PARTING_GAIN : CAP_GAIN) / KKH_HAIR_BRIGHTNESS,
                  CAP_ROUGHNESS, paint);
    /* Blending is in linear light, where a little pale hair hides dark skin. A distant cap may be cut out. */
    const float paleness =
        wearer->options->lod < KKH_FIRST_DISTANT_LEVEL ? kkh_smoothstep(DARK_HAIR, PALE_HAIR, green) : 0.0f;
    /* Fades and bald patches are in the vertices' alpha, so that they need no textures of their own. */
    const bool is_thinned = cap->style->recession > 0.0f || kkh_style_is_clipped(cap->style);
    if (paleness == cap->paleness && !(paint->first && (is_thinned || paleness > 0.0f)))
        return;
    cap->paleness = paleness;
    for (size_t i = 0; i < part->vertex_count; i++) {
        const kkh_chart_point point = kkh_cap_point(part, i);
        const float coverage = is_thinned ? kkh_cap_coverage(cap->style, kkh_chart_direction(point)) : 1.0f;
        const float inside =
            kkh_smoothstep(PALE_EDGE_FROM, PALE_EDGE_TO, kkh_hairline_depth(&cap->head->hairline, point));
        paint->colours[4 * i + 3] =
            kkh_unit_byte(kkh_lerp(coverage, coverage * coverage * coverage * inside, paleness));
    }
    paint->changes->colours_changed = true;
}

/* The material has the brighter of root and tip with the sheen on it, and vertices dim it: their bytes could
 * not tell dark colours apart. */
static void paint_hair(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                       const kkh_part_paint *paint)
{
    (void)wearer;
    kkh_hair_part *hair = (kkh_hair_part *)part;
    float colours[2][3];
    float brightest[3];
    for (uint32_t channel = 0; channel < 3; channel++) {
        colours[0][channel] = kkh_srgb_to_linear(kkh_look_hair(look)->colours[KKH_ITEM_ROOT][channel]);
        colours[1][channel] = kkh_srgb_to_linear(kkh_look_hair(look)->colours[KKH_ITEM_TIP][channel]);
        brightest[channel] = kkh_max(kkh_max(colours[0][channel], colours[1][channel]), 1e-6f);
    }
    if (!paint->first && memcmp(colours, hair->colours, sizeof colours) == 0)
        return;
    memcpy(hair->colours, colours, sizeof colours);
    const kkh_vec3 sheen = kkh_hair_sheen(kkh_v3_at(brightest, 0));
    kkh_v3_put(brightest, 0, kkh_v3_add(kkh_v3_at(brightest, 0), sheen));
    kkh_hair_tint(&part->material, brightest, HAIR_GAIN / KKH_HAIR_BRIGHTNESS, hair->style.roughness, paint);
    const kkh_vec3 scale = {255.0f / brightest[0], 255.0f / brightest[1], 255.0f / brightest[2]};
    const kkh_vec3 root = kkh_tinted(kkh_v3_at(colours[0], 0), scale);
    const kkh_vec3 tip = kkh_tinted(kkh_v3_at(colours[1], 0), scale);
    const uint64_t gloss =
        kkh_spread_channels(kkh_tinted(sheen, scale), 0.0f); /* down, so that no sum overflows */
    uint64_t ramp[256];
    for (int step = 0; step < 256; step++)
        ramp[step] = kkh_spread_channels(kkh_v3_lerp(root, tip, (float)step * (1.0f / 255.0f)), 0.49f);
    const kkh_hair_binding *bindings = hair->groom.bindings;
    uint8_t *to = paint->colours;
    for (size_t i = 0, count = part->vertex_count; i < count; i++)
        kkh_put_shaded(to + 4 * i, ramp[bindings[i].tip] * bindings[i].shade + gloss * bindings[i].sheen);
    paint->changes->colours_changed = true;
}

static kkh_material hair_material(const kkh_image *colour, kkh_alpha_mode mode)
{
    return (kkh_material){
        .colour = {1.0f, 1.0f, 1.0f, 1.0f}, .alpha_mode = mode, .alpha_cutoff = 0.4f, .colour_image = colour};
}

/* Hair on the head goes with the head, and hair that hangs goes more and more with the chest. */
static void weigh_hair(const kkh_part *part, uint16_t *joints, float *weights)
{
    const kkh_hair_part *hair = (const kkh_hair_part *)part;
    const kkh_groom *groom = &hair->groom;
    const kkh_hair_joints *rig = &hair->cap->head->joints;
    /* All on the head, mostly on it, all on the chest, and mostly on it. */
    const uint16_t head = (uint16_t)rig->head;
    const uint16_t trunk = (uint16_t)rig->chest;
    const uint16_t orders[4][4] = {{head}, {head, trunk}, {trunk}, {trunk, head}};
    const kkh_guide_point *points = groom->points;
    const kkh_hair_binding *bindings = groom->bindings;
    const size_t count = groom->mesh.vertex_count;
    bool hangs = false;
    for (size_t i = 0; !hangs && head != trunk && i < (size_t)groom->guide_count * groom->points_per_guide;
         i++)
        hangs = points[i].chest > 0.0f;
    for (size_t i = 0; i < count && !hangs; i++) {
        memcpy(weights + 4 * i, (const float[4]){1.0f}, 4 * sizeof *weights);
        memcpy(joints + 4 * i, orders[0], sizeof orders[0]);
    }
    for (size_t i = 0; i < count && hangs; i++) {
        const kkh_guide_point *point = points + bindings[i].point;
        const float chest = kkh_lerp(point[0].chest, point[1].chest, bindings[i].t);
        const float most = kkh_min(kkh_max(chest, 1.0f - chest), 1.0f);
        const size_t on_chest = chest > 0.5f;
        weights[4 * i] = most;
        weights[4 * i + 1] = 1.0f - most;
        weights[4 * i + 2] = weights[4 * i + 3] = 0.0f;
        memcpy(joints + 4 * i, orders[2 * on_chest + (most < 1.0f)], sizeof orders[0]);
    }
}

static bool map_torso(kkh_grower *grower, const kkh_wearer *wearer, const kkh_parts *parts)
{
    const kkh_hair_build build = grower->style->build;
    const float longest = grower->length * kkh_max(grower->style->sides, 1.0f) * 1.05f;
    const bool trails = build == KKH_BUILD_ROWS || build == KKH_BUILD_TAILS || build == KKH_BUILD_PLAITS;
    if (!trails && (build > KKH_BUILD_ROPES || longest < 0.5f * grower->scalp->radius))
        return true;
    kkh_torso_map *torso = KKH_NEW_RAW(grower->scratch, kkh_torso_map, 1);
    if (!torso)
        return false;
    kkh_torso_map_begin(torso, grower->head, grower->scalp, wearer,
                        longest + (kkh_style_is_tied(grower->style) ? 2.0f * grower->scalp->radius : 0.0f));
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->positions[i])
            kkh_torso_map_add_part(torso, grower->head, parts->items[i], parts->positions[i]);
    kkh_torso_map_finish(torso);
    grower->torso = torso;
    return true;
}

static bool grow(kkh_grower *grower)
{
    switch (grower->style->build) {
    case KKH_BUILD_CARDS:
        return kkh_grow_cards(grower);
    case KKH_BUILD_ROPES:
        return kkh_grow_ropes(grower);
    case KKH_BUILD_ROWS:
        return kkh_grow_rows(grower);
    case KKH_BUILD_KNOTS:
        return kkh_grow_knots(grower);
    default:
        return kkh_style_is_tied(grower->style) ? kkh_grow_tied(grower) : kkh_grow_cloud(grower);
    }
}

/* `hatted` is the cap if a hat is worn, or else NULL. */
static bool grow_part(kkh_hair_part *hair, const kkh_wearer *wearer, const kkh_parts *parts, float stretch,
                      uint32_t budget, kkh_cap *hatted)
{
    kkh_arena scratch = kkh_arena_pooled(&parts->arena->allocator);
    const kkh_groom *groom = &hair->groom;
    const kkh_scalp *scalp = hair->cap->scalp;
    const float above_floor = kkh_max(0.8f * scalp->centre.y, 2.0f * scalp->radius);
    const float longest = hair->style.is_hooded ? LONGEST_IN_HOOD * scalp->scale : above_floor;
    kkh_grower grower = {.arena = parts->arena,
                         .scratch = &scratch,
                         .style = &hair->style,
                         .head = hair->cap->head,
                         .scalp = scalp,
                         .stretch = stretch,
                         .length = kkh_min(hair->style.length * stretch * scalp->scale, longest),
                         .triangles = budget - hair->cap->part.index_count / 3,
                         .detail = kkh_max((float)budget, 1.0f) / DEFAULT_TRIANGLES,
                         .is_merged = wearer->never_blends,
                         .kernel = wearer->kernel,
                         .random = {1},
                         .groom = &hair->groom};
    const bool grown = map_torso(&grower, wearer, parts) && grow(&grower) &&
                       (!hatted || kkh_press_under_hats(&grower, hatted, parts));
    kkh_arena_release(&scratch);
    if (!grown)
        return false;
    hair->collar = kkh_v3_at(wearer->body->positions, grower.head->collar_vertex);
    hair->shifts = KKH_NEW_RAW(parts->arena, kkh_vec3, (size_t)groom->guide_count * groom->points_per_guide);
    hair->grown = KKH_NEW_RAW(parts->arena, kkh_vec3, groom->mesh.vertex_count);
    hair->part = (kkh_part){.name = "hair",
                            .vertex_count = groom->mesh.vertex_count,
                            .uvs = groom->mesh.uvs,
                            .index_count = groom->mesh.index_count,
                            .indices = groom->mesh.indices,
                            .weigh = weigh_hair,
                            .own_positions = (float *)groom->mesh.positions,
                            .fixed_normals = (float *)groom->mesh.normals,
                            .fit = ride_scalp,
                            .paint = paint_hair};
    return hair->shifts && hair->grown;
}

static kkh_status give_materials(const kkh_wearer *wearer, kkh_cap *cap, kkh_hair_part *hair,
                                 kkh_error *error)
{
    const kkh_style *style = &hair->style;
    const bool distant = wearer->options->lod >= KKH_FIRST_DISTANT_LEVEL;
    const kkh_image *scalp;
    const kkh_hair_textures *textures;
    KKH_TRY(kkh_hair_textures_get(wearer->cache, style, distant, &textures, error));
    KKH_TRY(kkh_cap_image_get(wearer->cache, style, &cap->head->hairline, distant, &scalp, error));
    cap->part.paint = paint_cap;
    cap->style = style;
    cap->part.material = hair_material(scalp, KKH_ALPHA_BLEND);
    hair->part.material = hair_material(
        &textures->colour, kkh_pattern_is_rope(style->pattern) ? KKH_ALPHA_OPAQUE : KKH_ALPHA_MASK);
    hair->part.material.normal_image = textures->normal.data ? &textures->normal : NULL;
    hair->part.material.double_sided = hair->groom.double_sided;
    return KKH_OK;
}

static kkh_status add_hair(const kkh_wearer *wearer, const kkh_look *look, const kkh_style *style,
                           kkh_parts *parts, kkh_error *error)
{
    const float stretch = kkh_clamp(kkh_look_get_hair_length(look), 0.3f, 2.0f);
    const kkh_head *head;
    KKH_TRY(kkh_head_get(wearer, &head, error));
    kkh_scalp *scalp = KKH_NEW_RAW(parts->arena, kkh_scalp, 1);
    kkh_hair_part *hair = KKH_NEW(parts->arena, kkh_hair_part, 1);
    if (!scalp || !hair)
        return kkh_fail_memory(error);
    if (!wearer->is_rehearsal)
        kkh_scalp_measure(head, wearer->body, scalp);
    const float budget =
        kkh_min((float)wearer->options->hair_triangles, 1e6f) * kkh_level_share(wearer->options->lod);
    const float cap_budget =
        kkh_min(CAP_FRACTION * kkh_lerp(sqrtf(budget * DEFAULT_TRIANGLES), budget, 0.5f), budget);
    const kkh_cap_mesh *mesh;
    KKH_TRY(kkh_cap_mesh_get(wearer, head, (uint32_t)cap_budget, &mesh, error));
    kkh_cap *cap = kkh_cap_create(parts->arena, mesh, head, scalp);
    hair->cap = cap;
    hair->style = *style;
    const float *numbers = kkh_look_hair(look)->numbers;
    kkh_style_adjust(&hair->style, numbers[KKH_ITEM_FRINGE], numbers[KKH_ITEM_PARTING],
                     numbers[KKH_ITEM_HAIRLINE]);
    const bool hatted = kkh_parts_include_hat(parts);
    if (hatted)
        kkh_style_put_under_hat(&hair->style);
    if (hatted && kkh_parts_include_hood(scalp, parts))
        kkh_style_put_under_hood(&hair->style);
    if (budget < KKH_FINE_DETAIL * DEFAULT_TRIANGLES)
        kkh_style_coarsen(&hair->style);
    if (!cap || (!wearer->is_rehearsal &&
                 !grow_part(hair, wearer, parts, stretch, (uint32_t)budget, hatted ? cap : NULL)))
        return kkh_fail_memory(error);
    KKH_TRY(give_materials(wearer, cap, hair, error));
    KKH_TRY(kkh_parts_add(parts, &cap->part, error));
    if (hair->part.index_count > 0 || wearer->is_rehearsal)
        return kkh_parts_add(parts, &hair->part, error);
    kkh_note(&wearer->options->reporter, KKH_NOTE_SKIPPED, style->name,
             "The hairstyle \"%s\" cannot be grown here with %u triangles, so it has at most its scalp cap.",
             style->name, (unsigned)budget);
    return KKH_OK;
}

kkh_status kkh_hair_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    const kkh_assets *assets = wearer->options->assets;
    if (kkh_look_hair(look)->name[0] == '\0' || parts->hair_made)
        return KKH_OK;
    kkh_style style;
    kkh_error cause;
    const kkh_status status =
        kkh_style_find(wearer->cache, assets, kkh_look_hair(look)->name, &style, &cause);
    if (status == KKH_OK)
        return add_hair(wearer, look, &style, parts, error);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(error);
    kkh_note(&wearer->options->reporter, status == KKH_ERROR_NOT_FOUND ? KKH_NOTE_MISSING : KKH_NOTE_SKIPPED,
             kkh_look_hair(look)->name, "The hair was left off: %s.", cause.message);
    return KKH_OK;
}

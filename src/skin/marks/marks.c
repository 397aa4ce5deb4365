#include "skin/marks/marks.h"

#include "image/colour.h"
#include "image/image.h"
#include "skin/palette.h"
#include "skin/textures.h"

#include <string.h>

/* In metres. Decals lie under the brows, and far enough apart for a depth buffer at their level's distance.
 */
static const float lifts[KKH_LEVELS] = {0.00012f, 0.0003f, 0.0008f, 0.0f};
static const float lift_of_layer = 0.12f; /* as a share of that */

static const float fine_lift = 0.0016f; /* of a decal that has finer triangles than the skin under it */
static const float spot_cutoff = 0.42f; /* of the picture's alpha */
static const float spot_strength = 0.6f;
static const float spot_flush = 0.6f; /* spots lie mostly on the cheeks */
static const float spot_wash = 0.22f; /* about how much of their colour the tint under spots has */

typedef struct decal_part {
    kkh_part part;
    const kkh_mark *mark;
    const uint32_t *roots;
    uint32_t item;
    float lift;
    bool is_cut_out; /* it is masked, so its colour has the skin's mixed in */
    float ground[3]; /* that skin's, in linear light */
} decal_part;

/* Returns whether `colour` changed. */
static bool update_colour(const kkh_mark *mark, const kkh_look *look, uint32_t index, kkh_vec3 picture,
                          float colour[4])
{
    const kkh_look_item *item = kkh_look_at(look, KKH_LOOK_MARKS, index);
    const float *chosen = kkh_item_colour(item, 0, NULL);
    const kkh_vec3 tone = kkh_linear_colour(kkh_look_skin(look));
    const kkh_vec3 usual = kkh_v3_lerp(mark->colour.on_fair, mark->colour.on_dark, kkh_tone_darkness(tone));
    const kkh_vec3 own = mark->colour.tints ? kkh_v3_min(kkh_tinted(usual, tone), KKH_WHITE) : usual;
    const kkh_vec3 now = kkh_tinted(chosen ? kkh_linear_colour(chosen) : own, picture);
    const float alpha = mark->opacity * item->numbers[KKH_ITEM_STRENGTH];
    const bool changed = colour[0] != now.x || colour[1] != now.y || colour[2] != now.z || colour[3] != alpha;
    kkh_v3_put(colour, 0, now);
    colour[3] = alpha;
    return changed;
}

bool kkh_washes_update(kkh_washes *washes, const kkh_look *look)
{
    bool changed = false;
    for (uint32_t at = 0; at < washes->count; at++) {
        kkh_worn_wash *worn = &washes->items[at];
        changed |= update_colour(worn->found.mark, look, worn->item, worn->found.picture->mean, worn->colour);
    }
    return changed;
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const decal_part *decal = (decal_part *)part;
    const kkh_body *body = wearer->body;
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) {
        const uint32_t root = decal->roots[vertex];
        if (wearer->moved_vertices && !kkh_bit_test(wearer->moved_vertices, root / KKH_BLOCK))
            continue;
        const kkh_vec3 normal = kkh_v3_at(body->normals, root);
        kkh_v3_put(shape->positions, vertex,
                   kkh_v3_add_scaled(kkh_v3_at(body->positions, root), normal, decal->lift));
        kkh_v3_put(shape->normals, vertex, normal);
        kkh_bit_set(shape->moved, vertex / KKH_BLOCK);
    }
}

/* The skin's colour under a decal, in linear light. */
static kkh_vec3 ground_of(const kkh_mark *mark, const kkh_look *look, const kkh_part_paint *paint,
                          const float colour[4])
{
    const kkh_vec3 tone = kkh_linear_colour(kkh_look_skin(look));
    if (mark->places[0].area != KKH_ON_LIPS && !mark->is_subtle)
        return tone;
    kkh_complexion complexion = {0};
    kkh_vec3 pigments[KKH_PIGMENTS];
    (void)kkh_complexion_update(&complexion, look, paint);
    kkh_pigment_colours(&complexion, tone, pigments);
    if (mark->places[0].area != KKH_ON_LIPS) /* it errs on the dark side, or a spot would have a pale rim */
        return kkh_v3_lerp(kkh_v3_lerp(tone, pigments[KKH_FLUSH], spot_flush), kkh_v3_at(colour, 0),
                           spot_wash * colour[3]);
    return kkh_tinted(kkh_v3_lerp(pigments[KKH_UPPER_LIP], pigments[KKH_LOWER_LIP], 0.5f), KKH_LIP_TINT);
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    (void)wearer;
    decal_part *decal = (decal_part *)part;
    float colour[4] = {0.0f};
    (void)update_colour(decal->mark, look, decal->item, KKH_WHITE, colour);
    if (decal->is_cut_out) {
        const kkh_vec3 ground = ground_of(decal->mark, look, paint, colour);
        paint->changes->materials_changed |= kkh_v3_distance(ground, kkh_v3_at(decal->ground, 0)) != 0.0f;
        kkh_v3_put(decal->ground, 0, ground);
        /* The opacities were chosen for blending in sRGB. Spots have their tint under them besides. */
        const float cover = colour[3] * (decal->mark->is_subtle ? spot_strength : 1.0f);
        for (size_t channel = 0; channel < 3; channel++) {
            const float root = kkh_lerp(sqrtf(decal->ground[channel]), sqrtf(colour[channel]), cover);
            colour[channel] = root * root;
        }
        colour[3] = colour[3] > 0.0f ? 1.0f : 0.0f;
    }
    for (size_t channel = 0; channel < 4; channel++) {
        paint->changes->materials_changed |= part->material.colour[channel] != colour[channel];
        part->material.colour[channel] = colour[channel];
    }
}

const uint32_t *kkh_decal_roots(const kkh_part *part)
{
    return part->fit == fit ? ((const decal_part *)part)->roots : NULL;
}

static kkh_status add_decal(const kkh_marked_skin *skin, const kkh_found_mark *found, uint32_t item,
                            kkh_parts *parts, kkh_error *error)
{
    const kkh_decal *mesh = NULL;
    KKH_TRY(kkh_decal_get(skin, found, &mesh, error));
    if (mesh->part.index_count == 0)
        return KKH_OK;
    decal_part *decal = KKH_NEW(parts->arena, decal_part, 1);
    if (!decal)
        return kkh_fail_memory(error);
    const uint32_t level = skin->wearer->options->lod;
    const float lift = (kkh_decal_is_fine(skin->wearer, found->mark) ? fine_lift : lifts[level]) *
                       (1.0f + lift_of_layer * (float)item);
    const bool is_cut_out =
        found->mark->is_subtle ? level >= KKH_FIRST_DISTANT_LEVEL : skin->wearer->never_blends;
    *decal = (decal_part){mesh->part, found->mark, mesh->roots, item, lift, is_cut_out, {0.0f}};
    decal->part.ground = is_cut_out ? decal->ground : NULL;
    decal->part.name = found->mark->name;
    decal->part.material = (kkh_material){.roughness = found->mark->roughness,
                                          .alpha_mode = is_cut_out ? KKH_ALPHA_MASK : KKH_ALPHA_BLEND,
                                          .alpha_cutoff = is_cut_out ? spot_cutoff : 0.5f,
                                          .colour_image = &found->picture->image};
    decal->part.role = KKH_PART_BODY;
    decal->part.fit = fit;
    decal->part.paint = paint;
    return kkh_parts_add(parts, &decal->part, error);
}

/* A decal copies our own skin, so it would not lie on a proxy. */
static bool takes_decal(const kkh_wearer *wearer, const kkh_look *look, const kkh_mark *mark)
{
    const uint32_t level = wearer->options->lod;
    const kkh_look_item *proxy = kkh_look_at(look, KKH_LOOK_PROXY, 0);
    if (!wearer->minor && (proxy->name[0] || proxy->uuid[0]) &&
        kkh_assets_choose(wearer->options->assets, KKH_ASSET_PROXY, proxy))
        return false;
    return level < KKH_FIRST_DISTANT_LEVEL ||
           (level + 1 < KKH_LEVELS && (!mark->is_subtle || (mark->is_speckled && wearer->budgeted)));
}

/* At the last level a vertex of a lip or a lid also colours half the face. */
static bool would_smear(const kkh_mark *mark)
{
    return mark->places[0].area == KKH_ON_LIPS || mark->places[0].area == KKH_ON_EYELID;
}

kkh_status kkh_add_marks(const kkh_marked_skin *skin, const kkh_look *look, kkh_parts *parts,
                         kkh_washes *washes, kkh_error *error)
{
    const kkh_wearer *wearer = skin->wearer;
    const uint32_t count = kkh_look_count(look, KKH_LOOK_MARKS);
    *washes = (kkh_washes){0, count > 0 ? KKH_NEW(parts->arena, kkh_worn_wash, count) : NULL};
    if (count > 0 && !washes->items)
        return kkh_fail_memory(error);
    for (uint32_t item = 0; item < count; item++) {
        const char *name = kkh_look_at(look, KKH_LOOK_MARKS, item)->name;
        kkh_found_mark found = {0};
        kkh_error cause;
        const kkh_status status = kkh_mark_find(wearer, name, &found, &cause);
        if (status == KKH_ERROR_NOT_FOUND)
            kkh_note(&wearer->options->reporter, KKH_NOTE_MISSING, name, "%s.", cause.message);
        else
            KKH_TRY(kkh_asset_skip(&wearer->options->reporter, name, status, &cause, error));
        if (!found.picture)
            continue;
        const uint32_t places = kkh_mark_places_on(wearer, found.mark);
        if (places < found.mark->place_count)
            kkh_note(&wearer->options->reporter, KKH_NOTE_REPLACED, name,
                     "Under 18, \"%s\" shows only where it lies on the face or the hands.", name);
        if (places == 0)
            continue;
        if (takes_decal(wearer, look, found.mark)) {
            KKH_TRY(add_decal(skin, &found, item, parts, error));
            /* Spots that are cut out vanish from afar, so their tint lies under them. */
            if (wearer->options->lod < KKH_FIRST_DISTANT_LEVEL || !found.mark->is_subtle)
                continue;
        }
        if (wearer->options->lod + 1 == KKH_LEVELS && would_smear(found.mark))
            continue;
        kkh_worn_wash *worn = &washes->items[washes->count++];
        *worn = (kkh_worn_wash){.found = found, .item = item};
        KKH_TRY(kkh_wash_get(skin, &found, &worn->wash, error));
    }
    return KKH_OK;
}

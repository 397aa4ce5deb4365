#include "makehuman/paint.h"

#include "base/maths.h"

#include <string.h>

/* A hair map is already about this bright, in linear light, so only darker colours need to darken it. */
#define HAIR_MAP_BRIGHTNESS 0.12f

static bool is_hairy(kkh_asset_kind kind)
{
    return kind == KKH_ASSET_HAIR || kind == KKH_ASSET_BROWS || kind == KKH_ASSET_LASHES;
}

/* Beside a map, diffuseColor is tuned to MakeHuman's own shaders: its skins would come out grey. */
static kkh_material material_of(const kkh_loaded_asset *loaded, kkh_asset_kind kind)
{
    static const float white[3] = {1.0f, 1.0f, 1.0f};
    static const float roughness[KKH_ASSET_KINDS] = {
        [KKH_ASSET_CLOTHES] = 0.85f, [KKH_ASSET_HAIR] = 0.65f, [KKH_ASSET_BROWS] = 0.9f,
        [KKH_ASSET_LASHES] = 0.9f,   [KKH_ASSET_EYES] = 0.15f, [KKH_ASSET_TEETH] = 0.3f,
        [KKH_ASSET_TONGUE] = 0.35f};
    const kkh_mhmat *mhmat = &loaded->mhmat;
    const kkh_image *map = loaded->images[KKH_MHMAT_DIFFUSE];
    kkh_material material = kkh_plain_material(map ? white : mhmat->diffuse, roughness[kind]);
    material.colour[3] = mhmat->opacity;
    material.colour_image = map;
    material.normal_image = loaded->images[KKH_MHMAT_NORMAL];
    material.occlusion_image = loaded->images[KKH_MHMAT_OCCLUSION];
    /* The skin under clothes is gone, so a cuff would show the sky. */
    material.double_sided = !mhmat->culls_back_faces || kind == KKH_ASSET_CLOTHES;
    /* Big meshes that overlap themselves cannot be sorted, but fine hairs vanish under a cutoff. */
    if (mhmat->transparent && map)
        material.alpha_mode =
            kind == KKH_ASSET_BROWS || kind == KKH_ASSET_LASHES ? KKH_ALPHA_BLEND : KKH_ALPHA_MASK;
    if (mhmat->opacity < 1.0f)
        material.alpha_mode = KKH_ALPHA_BLEND;
    material.alpha_cutoff = kind == KKH_ASSET_HAIR ? 0.35f : 0.5f;
    return material;
}

static kkh_vec3 linear(kkh_vec3 srgb)
{
    return kkh_v3(kkh_srgb_to_linear(srgb.x), kkh_srgb_to_linear(srgb.y), kkh_srgb_to_linear(srgb.z));
}

static kkh_vec3 tint_of(const kkh_asset_part *asset, const kkh_look *look)
{
    if (asset->kind == KKH_ASSET_CLOTHES)
        return linear(kkh_v3_at(kkh_look_at(look, KKH_LOOK_CLOTHES, asset->garment)->colours[0], 0));
    const kkh_vec3 hair = linear(kkh_v3_lerp(kkh_v3_at(kkh_look_hair(look)->colours[KKH_ITEM_ROOT], 0),
                                             kkh_v3_at(kkh_look_hair(look)->colours[KKH_ITEM_TIP], 0), 0.5f));
    if (!asset->part.material.colour_image)
        return hair;
    const float brightest = kkh_max(kkh_max(hair.x, hair.y), kkh_max(hair.z, HAIR_MAP_BRIGHTNESS));
    return kkh_v3(hair.x / brightest, hair.y / brightest, hair.z / brightest);
}

static bool set_colour(float *colour, kkh_vec3 value)
{
    const bool changed = colour[0] != value.x || colour[1] != value.y || colour[2] != value.z;
    kkh_v3_put(colour, 0, value);
    return changed;
}

static void paint_tint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                       const kkh_part_paint *paint)
{
    (void)wearer;
    const kkh_asset_part *asset = (const kkh_asset_part *)part;
    const kkh_vec3 own = part->material.colour_image ? kkh_v3(1.0f, 1.0f, 1.0f)
                                                     : linear(kkh_v3_at(asset->loaded->mhmat.diffuse, 0));
    const kkh_vec3 tint = tint_of(asset, look);
    if (set_colour(part->material.colour, kkh_v3(own.x * tint.x, own.y * tint.y, own.z * tint.z)))
        paint->changes->materials_changed = true;
}

static bool skin_may_have_changed(const kkh_part_paint *paint)
{
    return paint->first || paint->changes->colours_changed || paint->changes->materials_changed;
}

/* It comes after the library's own skin, and paints over it. */
static void paint_skin(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                       const kkh_part_paint *paint)
{
    (void)look;
    const kkh_body *body = wearer->body;
    const uint32_t skin = kkh_skin_surface(body);
    const kkh_material *own = &part->material;
    kkh_material *material = &paint->body_materials[skin];
    material->colour_image = own->colour_image;
    material->normal_image = own->normal_image ? own->normal_image : material->normal_image;
    material->occlusion_image = own->occlusion_image;
    if (set_colour(material->colour, kkh_v3_at(own->colour, 0)))
        paint->changes->materials_changed = true;
    const uint32_t *indices = body->indices + body->surfaces[skin].first_index;
    for (uint32_t at = 0; skin_may_have_changed(paint) && at < body->surfaces[skin].index_count; at++)
        memset(paint->body_colours + 4 * (size_t)indices[at], 255, 4);
}

/* A proxy shares the base mesh's UV layout, so it takes the skin's material, and its colours by its rows. */
static void paint_proxy(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look,
                        const kkh_part_paint *paint)
{
    (void)look;
    const kkh_asset_part *asset = (const kkh_asset_part *)part;
    part->material = paint->body_materials[kkh_skin_surface(wearer->body)];
    for (size_t vertex = 0; skin_may_have_changed(paint) && vertex < part->vertex_count; vertex++) {
        const kkh_mhclo_row *row = &asset->loaded->mhclo.rows[asset->bound->rows[vertex]];
        float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
        for (size_t corner = 0; corner < 3; corner++) {
            const uint8_t *colour =
                paint->body_colours + 4 * (size_t)asset->base->body_vertex[row->vertices[corner]];
            const float weight = kkh_max(row->weights[corner], 1e-6f);
            for (size_t channel = 0; channel < 3; channel++)
                sums[channel] += weight * (float)colour[channel];
            sums[3] += weight;
        }
        for (size_t channel = 0; channel < 3; channel++)
            paint->colours[4 * vertex + channel] = (uint8_t)roundf(sums[channel] / sums[3]);
    }
}

void kkh_asset_part_set_paint(kkh_asset_part *asset)
{
    asset->part.material = material_of(asset->loaded, asset->kind);
    if (asset->kind == KKH_ASSET_SKIN)
        asset->part.paint = paint_skin;
    else if (asset->kind == KKH_ASSET_PROXY)
        asset->part.paint = paint_proxy;
    else if (asset->kind == KKH_ASSET_CLOTHES || is_hairy(asset->kind))
        asset->part.paint = paint_tint;
}

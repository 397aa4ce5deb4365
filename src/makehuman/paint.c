#include "makehuman/paint.h"

#include "image/colour.h"

#include <string.h>

/* A hair map is already about this bright, in linear light, so only darker colours need to darken it. */
#define HAIR_MAP_BRIGHTNESS 0.12f
#define HAIR_CUTOFF 0.35f

static bool is_hairy(kkh_asset_kind kind)
{
    return kind == KKH_ASSET_HAIR || kind == KKH_ASSET_BROWS || kind == KKH_ASSET_LASHES;
}

/* On anything but clothes, a diffuseColor beside a map is tuned to MakeHuman's own shaders: its skins would
 * come out grey. */
static kkh_vec3 own_colour(const kkh_loaded_asset *loaded, kkh_asset_kind kind)
{
    const bool has_map =
        loaded->maps.images[KKH_MHMAT_DIFFUSE] && loaded->mhmat.maps[KKH_MHMAT_DIFFUSE].path.length > 0;
    return has_map && kind != KKH_ASSET_CLOTHES ? KKH_WHITE : kkh_linear_colour(loaded->mhmat.diffuse);
}

kkh_material kkh_asset_material(const kkh_loaded_asset *loaded, kkh_asset_kind worn_as)
{
    static const float roughness[KKH_ASSET_KINDS] = {
        [KKH_ASSET_CLOTHES] = 0.85f, [KKH_ASSET_HAIR] = 0.65f, [KKH_ASSET_BROWS] = 0.9f,
        [KKH_ASSET_LASHES] = 0.9f,   [KKH_ASSET_EYES] = 0.15f, [KKH_ASSET_TEETH] = 0.3f,
        [KKH_ASSET_TONGUE] = 0.35f};
    const kkh_mhmat *mhmat = &loaded->mhmat;
    const kkh_image *map = loaded->maps.images[KKH_MHMAT_DIFFUSE];
    kkh_material material = kkh_plain_material(mhmat->diffuse, roughness[worn_as]);
    kkh_v3_put(material.colour, 0, own_colour(loaded, worn_as));
    material.colour_image = map;
    material.normal_image = loaded->maps.images[KKH_MHMAT_NORMAL];
    material.occlusion_image = loaded->maps.images[KKH_MHMAT_OCCLUSION];
    kkh_v3_put(material.emissive, 0, kkh_linear_colour(mhmat->emissive));
    material.emissive_image = kkh_luminance(kkh_v3_at(material.emissive, 0)) > 0.0f ? map : NULL;
    /* The skin under clothes is gone, so a cuff would show the sky. */
    material.double_sided = !mhmat->culls_back_faces || worn_as == KKH_ASSET_CLOTHES;
    material.alpha_cutoff = worn_as == KKH_ASSET_HAIR ? HAIR_CUTOFF : 0.5f;
    if (map && !loaded->maps.colour && mhmat->transparent && strcmp(map->mime_type, "image/png") == 0)
        material.alpha_mode = KKH_ALPHA_MASK;
    /* MakeHuman's usual shader ignores opacity, so many files say 0 and mean nothing by it. */
    if (!map && mhmat->opacity > 0.0f && mhmat->opacity < 1.0f) {
        material.colour[3] = mhmat->opacity;
        material.alpha_mode = KKH_ALPHA_BLEND;
    }
    return material;
}

static kkh_vec3 tint_of(const kkh_asset_part *asset, const kkh_look *look)
{
    if (asset->kind == KKH_ASSET_CLOTHES)
        return kkh_linear_colour(kkh_look_at(look, KKH_LOOK_CLOTHES, asset->garment)->colours[0]);
    float middle[3];
    kkh_v3_put(middle, 0,
               kkh_v3_lerp(kkh_v3_at(kkh_look_hair(look)->colours[KKH_ITEM_ROOT], 0),
                           kkh_v3_at(kkh_look_hair(look)->colours[KKH_ITEM_TIP], 0), 0.5f));
    const kkh_vec3 hair = kkh_linear_colour(middle);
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
    const kkh_vec3 colour = kkh_tinted(own_colour(asset->loaded, asset->kind), tint_of(asset, look));
    if (set_colour(part->material.colour, colour))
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
    const uint32_t skin = KKH_GROUP_SKIN;
    const kkh_material *own = &part->material;
    kkh_material *material = &paint->body_materials[skin];
    material->colour_image = own->colour_image;
    material->normal_image = own->normal_image ? own->normal_image : material->normal_image;
    material->normal_scale = own->normal_image ? own->normal_scale : material->normal_scale;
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
    (void)wearer;
    (void)look;
    const kkh_asset_part *asset = (const kkh_asset_part *)part;
    part->material = paint->body_materials[KKH_GROUP_SKIN];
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

static kkh_vec3 mean_skin_colour(const kkh_asset_part *skin, const kkh_body *body)
{
    enum {
        SAMPLES = 64
    };
    const kkh_texture_summary *texture = skin->loaded->maps.colour;
    const kkh_surface *surface = &body->surfaces[KKH_GROUP_SKIN];
    kkh_vec3 sum = {0};
    for (size_t at = 0; texture && surface->index_count > 0 && at < SAMPLES; at++) {
        const size_t vertex = body->indices[surface->first_index + at * surface->index_count / SAMPLES];
        sum =
            kkh_v3_add_scaled(sum, kkh_texel_at(&texture->thumbnail, body->uvs + 2 * vertex), 1.0f / SAMPLES);
    }
    return kkh_tinted(kkh_v3_at(skin->part.material.colour, 0), texture ? sum : KKH_WHITE);
}

void kkh_asset_part_set_paint(kkh_asset_part *asset, const kkh_wearer *wearer)
{
    if (asset->kind == KKH_ASSET_SKIN) {
        asset->part.paint = paint_skin;
        kkh_v3_put(asset->skin_tone, 0, mean_skin_colour(asset, wearer->body));
        asset->part.skin_tone = asset->skin_tone;
    } else if (asset->kind == KKH_ASSET_PROXY)
        asset->part.paint = paint_proxy;
    else if (asset->kind == KKH_ASSET_CLOTHES || is_hairy(asset->kind))
        asset->part.paint = paint_tint;
}

#include "makehuman/parts.h"

#include "base/maths.h"
#include "makehuman/cover.h"
#include "makehuman/paint.h"

#include <string.h>

#define TUCK_DECIMETRES 0.08f /* scaled like the proxy's own offsets */

/* MakeHuman's shoes have a z_depth of 5, which among the library's own layers would be under the socks. */
enum {
    LOWEST_LAYER = 11, /* over the base layer */
    LOWEST_SHOE_LAYER = 25
};

typedef struct dresser {
    const kkh_wearer *wearer;
    const kkh_look *look;
    kkh_parts *parts;
    kkh_error *error;
    uint32_t clothes_count;
    kkh_asset_part *clothes[KKH_LOOK_GARMENTS]; /* from the inside out */
} dresser;

/* The surface that each kind makes and replaces. */
static const char *const surface_names[KKH_ASSET_KINDS] = {
    [KKH_ASSET_HAIR] = "hair", [KKH_ASSET_BROWS] = "brows", [KKH_ASSET_LASHES] = "lashes",
    [KKH_ASSET_EYES] = "eyes", [KKH_ASSET_TEETH] = "teeth", [KKH_ASSET_TONGUE] = "tongue",
    [KKH_ASSET_PROXY] = "skin"};

/* A proxy's long triangles reach from bare skin far under the clothes, where they would show through. */
static void tuck(const kkh_asset_part *asset, const kkh_part_shape *shape)
{
    const float depth = kkh_clamp(TUCK_DECIMETRES * asset->fitting.frame[1], 0.004f, 0.012f);
    KKH_EACH_BIT (vertex, asset->tucked, asset->part.vertex_count)
        if (kkh_bit_test(shape->moved, vertex / KKH_BLOCK))
            kkh_v3_put(shape->positions, vertex,
                       kkh_v3_add_scaled(kkh_v3_at(shape->positions, vertex),
                                         kkh_v3_at(shape->normals, vertex), -depth));
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    kkh_asset_part *asset = (kkh_asset_part *)part;
    const bool everything = !asset->fitting.started || !wearer->moved_points;
    if (!kkh_fitter_run(&asset->bound->fitter, wearer, &asset->fitting))
        return;
    const kkh_surfacer_job job = {.kernel = wearer->kernel,
                                  .points = asset->fitting.points,
                                  .moved_points = everything ? NULL : asset->fitting.moved,
                                  .positions = shape->positions,
                                  .normals = shape->normals,
                                  .moved_vertices = shape->moved};
    kkh_surfacer_run(asset->bound->surfacer, &job);
    if (asset->tucked)
        tuck(asset, shape);
}

static kkh_status give_mesh(const dresser *dress, kkh_asset_part *asset)
{
    const kkh_bound_asset *bound = asset->bound;
    kkh_part *part = &asset->part;
    kkh_index_list triangles;
    KKH_TRY(kkh_asset_level(dress->wearer, bound, &triangles, dress->error));
    KKH_TRY(kkh_asset_base_get(dress->wearer, &asset->base, dress->error));
    KKH_TRY(kkh_fitting_start(dress->parts->arena, &bound->fitter, &asset->fitting, dress->error));
    part->vertex_count = bound->vertex_count;
    part->uvs = bound->uvs;
    part->joints = bound->joints;
    part->weights = bound->weights;
    part->index_count = triangles.count;
    part->indices = triangles.indices;
    part->anchors = asset->kind == KKH_ASSET_PROXY ? bound->skin_anchors : NULL;
    part->fit = fit;
    return KKH_OK;
}

static void report_warnings(const dresser *dress, const kkh_loaded_asset *loaded)
{
    for (uint32_t at = 0; at < loaded->warning_count; at++)
        kkh_note(&dress->wearer->options->reporter, KKH_NOTE_MISSING, loaded->entry->shown.name,
                 "%s; %s does without it.", loaded->warnings[at], loaded->entry->shown.name);
}

/* *added stays NULL if the asset is skipped. */
static kkh_status add_asset(const dresser *dress, kkh_asset_kind kind, const kkh_asset_entry *entry,
                            kkh_asset_part **added)
{
    const kkh_wearer *wearer = dress->wearer;
    kkh_asset_part asset = {.kind = kind};
    kkh_error cause;
    kkh_status status = KKH_OK;
    if (!wearer->pack)
        status =
            kkh_fail(&cause, KKH_ERROR_MISMATCH, "%s fits only a body that a look made", entry->file->path);
    else
        status = kkh_asset_load(wearer->options->assets, entry, &asset.loaded, &cause);
    if (status == KKH_OK && kind != KKH_ASSET_SKIN)
        status = kkh_asset_bind(wearer, entry, &asset.bound, &cause);
    if (status != KKH_OK)
        return kkh_asset_skip(&wearer->options->reporter, entry->shown.name, status, &cause, dress->error);
    report_warnings(dress, asset.loaded);
    if (kind == KKH_ASSET_SKIN && !kkh_asset_skin_shows(asset.loaded))
        return KKH_OK;
    asset.part.replaces = surface_names[kind];
    asset.part.name = surface_names[kind] ? surface_names[kind] : entry->shown.name;
    kkh_asset_part_set_paint(&asset);
    if (asset.bound)
        KKH_TRY(give_mesh(dress, &asset));
    *added = kkh_arena_copy(dress->parts->arena, &asset, 1, sizeof asset);
    return *added ? kkh_parts_add(dress->parts, &(*added)->part, dress->error)
                  : kkh_fail_memory(dress->error);
}

/* Nearly every save names these, and the library's own take their place as a matter of course. */
static bool is_makehuman_default(kkh_look_slot slot, const char *name)
{
    const kkh_span stem = kkh_path_stem(kkh_span_of(name));
    if (slot == KKH_LOOK_SKIN)
        return kkh_span_equals_any_case(stem, "default");
    return slot == KKH_LOOK_EYES &&
           (kkh_span_equals_any_case(stem, "HighPolyEyes") || kkh_span_equals_any_case(stem, "high-poly") ||
            kkh_span_equals_any_case(stem, "Low-Poly"));
}

static kkh_status add_slot(const dresser *dress, kkh_look_slot slot, kkh_asset_part **added)
{
    const kkh_bake_options *options = dress->wearer->options;
    const kkh_look_item *item = kkh_look_at(dress->look, slot, 0);
    if (item->name[0] == '\0' && item->uuid[0] == '\0')
        return KKH_OK;
    const kkh_asset_kind kind = kkh_asset_kind_of_slot(slot);
    const kkh_asset_entry *entry = kkh_assets_choose(options->assets, kind, item);
    if (entry)
        return add_asset(dress, kind, entry, added);
    if (!is_makehuman_default(slot, item->name))
        kkh_note(&options->reporter, KKH_NOTE_MISSING, item->name,
                 "\"%s\" is not among the assets, so the library's own %s will show.", item->name,
                 kind == KKH_ASSET_SKIN ? "skin" : surface_names[kind]);
    return KKH_OK;
}

static bool lies_under(const kkh_asset_part *a, const kkh_asset_part *b)
{
    if (a->loaded->mhclo.z_depth != b->loaded->mhclo.z_depth)
        return a->loaded->mhclo.z_depth < b->loaded->mhclo.z_depth;
    return strcmp(a->loaded->entry->shown.uuid, b->loaded->entry->shown.uuid) < 0;
}

static kkh_status add_garment(dresser *dress, uint32_t garment)
{
    const kkh_asset_entry *entry = kkh_assets_choose(dress->wearer->options->assets, KKH_ASSET_CLOTHES,
                                                     kkh_look_at(dress->look, KKH_LOOK_CLOTHES, garment));
    for (uint32_t at = 0; at < dress->clothes_count; at++)
        entry = dress->clothes[at]->loaded->entry == entry ? NULL : entry; /* worn twice, under two names */
    kkh_asset_part *added = NULL;
    if (entry)
        KKH_TRY(add_asset(dress, KKH_ASSET_CLOTHES, entry, &added));
    if (!added)
        return KKH_OK;
    added->garment = garment;
    uint32_t place = dress->clothes_count++;
    for (; place > 0 && lies_under(added, dress->clothes[place - 1]); place--)
        dress->clothes[place] = dress->clothes[place - 1];
    dress->clothes[place] = added;
    return KKH_OK;
}

/* The library's own garments cover only skin, so among them an asset's helper vertices count as skin. */
static void stack_clothes(const dresser *dress)
{
    const bool assets_only = dress->clothes_count == kkh_look_count(dress->look, KKH_LOOK_CLOTHES);
    int32_t lowest = LOWEST_LAYER;
    for (uint32_t at = 0; at < dress->clothes_count; at++) {
        const kkh_bound_asset *bound = dress->clothes[at]->bound;
        const kkh_mhclo *mhclo = &bound->loaded->mhclo;
        kkh_part *part = &dress->clothes[at]->part;
        part->stands = kkh_asset_has_soles(dress->clothes[at]->base, bound);
        lowest = part->stands && lowest < LOWEST_SHOE_LAYER ? LOWEST_SHOE_LAYER : lowest;
        part->layer = mhclo->z_depth > lowest ? mhclo->z_depth : lowest;
        part->cover_count = mhclo->deleted_count;
        part->covers = mhclo->deleted;
        part->anchors = assets_only ? bound->anchors : bound->skin_anchors;
        lowest = part->layer + 1;
    }
}

kkh_status kkh_asset_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    dresser dress = {.wearer = wearer, .look = look, .parts = parts, .error = error};
    kkh_asset_part *added = NULL;
    for (uint32_t slot = 0; slot < KKH_LOOK_PROXY; slot++)
        KKH_TRY(add_slot(&dress, (kkh_look_slot)slot, &added));
    for (uint32_t garment = 0; garment < kkh_look_count(look, KKH_LOOK_CLOTHES); garment++)
        KKH_TRY(add_garment(&dress, garment));
    stack_clothes(&dress);
    const kkh_asset_entry *hair =
        kkh_assets_choose(wearer->options->assets, KKH_ASSET_HAIR, kkh_look_hair(look));
    return hair ? add_asset(&dress, KKH_ASSET_HAIR, hair, &added) : KKH_OK;
}

kkh_status kkh_asset_proxy_part(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                                kkh_error *error)
{
    const dresser dress = {.wearer = wearer, .look = look, .parts = parts, .error = error};
    kkh_asset_part *proxy = NULL;
    KKH_TRY(add_slot(&dress, KKH_LOOK_PROXY, &proxy));
    if (!proxy)
        return KKH_OK;
    uint64_t *covered = KKH_NEW(parts->arena, uint64_t, kkh_words_for(wearer->pack->info.vertex_count));
    uint64_t *tucked = KKH_NEW(parts->arena, uint64_t, kkh_words_for(proxy->part.vertex_count));
    if (!covered || !tucked)
        return kkh_fail_memory(error);
    for (uint32_t index = 0; index < parts->count; index++)
        for (uint32_t at = 0; at < parts->items[index]->cover_count; at++)
            kkh_bit_set(covered, parts->items[index]->covers[at]);
    for (size_t vertex = 0; vertex < proxy->part.vertex_count; vertex++) {
        const uint32_t *anchors = proxy->part.anchors + 3 * vertex;
        if (kkh_bit_test(covered, anchors[0]) + kkh_bit_test(covered, anchors[1]) +
                kkh_bit_test(covered, anchors[2]) >=
            2)
            kkh_bit_set(tucked, vertex);
    }
    proxy->tucked = tucked;
    return KKH_OK;
}

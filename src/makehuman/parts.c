#include "makehuman/parts.h"

#include "makehuman/level.h"
#include "makehuman/paint.h"

#include <string.h>

typedef struct part_maker {
    const kkh_wearer *wearer;
    const kkh_look *look;
    kkh_parts *parts;
    kkh_error *error;
    uint32_t clothes_count;
    kkh_asset_part *clothes[KKH_LOOK_GARMENTS]; /* from the inside out */
} part_maker;

/* The surface that each kind makes and replaces. */
static const char *const surface_names[KKH_ASSET_KINDS] = {
    [KKH_ASSET_HAIR] = "hair", [KKH_ASSET_BROWS] = "brows", [KKH_ASSET_LASHES] = "lashes",
    [KKH_ASSET_EYES] = "eyes", [KKH_ASSET_TEETH] = "teeth", [KKH_ASSET_TONGUE] = "tongue",
    [KKH_ASSET_PROXY] = "skin"};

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
}

static kkh_status give_mesh(const part_maker *maker, kkh_asset_part *asset)
{
    KKH_TRY(kkh_asset_level(maker->wearer, asset->bound, asset->kind, &asset->part, maker->error));
    KKH_TRY(kkh_asset_base_get(maker->wearer, &asset->base, maker->error));
    asset->part.fit = fit;
    return kkh_fitting_start(maker->parts->arena, &asset->bound->fitter, &asset->fitting, maker->error);
}

static void report_warnings(const part_maker *maker, const kkh_loaded_asset *loaded)
{
    for (uint32_t at = 0; at < loaded->warning_count; at++)
        kkh_note(&maker->wearer->options->reporter, KKH_NOTE_MISSING, loaded->entry->shown.name,
                 "%s; %s does without it.", loaded->warnings[at], loaded->entry->shown.name);
}

/* The asset keeps its own material if the one that the look names cannot be used. */
static kkh_status swap_material(const part_maker *maker, const kkh_look_item *item,
                                const kkh_loaded_asset **loaded)
{
    const kkh_bake_options *options = maker->wearer->options;
    const kkh_asset_entry *entry = (*loaded)->entry;
    const kkh_loaded_asset *swapped = NULL;
    kkh_error cause;
    const kkh_status status =
        kkh_asset_load_with_material(options->assets, entry, item->material, &swapped, &cause);
    if (status == KKH_ERROR_MEMORY)
        return kkh_fail_memory(maker->error);
    if (status == KKH_OK)
        *loaded = swapped;
    else
        kkh_note(&options->reporter, KKH_NOTE_MISSING, entry->shown.name, "%s; %s keeps its own material.",
                 cause.message, entry->shown.name);
    return KKH_OK;
}

/* *added stays NULL if the asset is skipped. */
static kkh_status add_asset(const part_maker *maker, kkh_asset_kind kind, const kkh_asset_entry *entry,
                            const kkh_look_item *item, kkh_asset_part **added)
{
    const kkh_wearer *wearer = maker->wearer;
    kkh_asset_part asset = {.kind = kind};
    kkh_error cause;
    kkh_status status = KKH_OK;
    if (!wearer->pack)
        status =
            kkh_fail(&cause, KKH_ERROR_MISMATCH, "%s fits only a body that a look made", entry->file->path);
    else
        status = kkh_asset_load(wearer->options->assets, entry, &asset.loaded, &cause);
    if (status == KKH_OK && kind != KKH_ASSET_SKIN && item->material[0] != '\0')
        KKH_TRY(swap_material(maker, item, &asset.loaded));
    if (status == KKH_OK && wearer->minor && kkh_asset_is_for_adults(asset.loaded, kind)) {
        kkh_note(&wearer->options->reporter, KKH_NOTE_REPLACED, entry->shown.name,
                 "Under 18, the library's own %s takes the place of \"%s\".",
                 kind == KKH_ASSET_SKIN ? "skin" : "body", entry->shown.name);
        return KKH_OK;
    }
    if (status == KKH_OK && kind != KKH_ASSET_SKIN)
        status = kkh_asset_bind(wearer, asset.loaded, &asset.bound, &cause);
    if (status != KKH_OK)
        return kkh_asset_skip(&wearer->options->reporter, entry->shown.name, status, &cause, maker->error);
    report_warnings(maker, asset.loaded);
    if (kind == KKH_ASSET_SKIN && !kkh_asset_skin_shows(asset.loaded))
        return KKH_OK;
    if (asset.bound)
        KKH_TRY(give_mesh(maker, &asset));
    else
        asset.part.material = kkh_asset_material(asset.loaded, kind);
    asset.part.replaces = surface_names[kind];
    asset.part.name = surface_names[kind] ? surface_names[kind] : entry->shown.name;
    *added = kkh_arena_copy(maker->parts->arena, &asset, 1, sizeof asset);
    if (!*added)
        return kkh_fail_memory(maker->error);
    kkh_asset_part_set_paint(*added, wearer);
    return kkh_parts_add(maker->parts, &(*added)->part, maker->error);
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

static kkh_status add_slot(const part_maker *maker, kkh_look_slot slot)
{
    kkh_asset_part *added = NULL;
    const kkh_bake_options *options = maker->wearer->options;
    const kkh_look_item *item = kkh_look_at(maker->look, slot, 0);
    if (item->name[0] == '\0' && item->uuid[0] == '\0')
        return KKH_OK;
    const kkh_asset_kind kind = kkh_asset_kind_of_slot(slot);
    const kkh_asset_entry *entry = kkh_assets_choose(options->assets, kind, item);
    if (entry)
        return add_asset(maker, kind, entry, item, &added);
    if (!is_makehuman_default(slot, item->name) && !(maker->parts->slots_made >> slot & 1))
        kkh_note(&options->reporter, KKH_NOTE_MISSING, item->name,
                 "\"%s\" is not among the assets, so the library's own %s will show.", item->name,
                 kind == KKH_ASSET_SKIN ? "skin" : surface_names[kind]);
    return KKH_OK;
}

static bool lies_under(const kkh_asset_part *a, const kkh_asset_part *b)
{
    if (a->part.layer != b->part.layer)
        return a->part.layer < b->part.layer;
    if (a->loaded->mhclo.z_depth != b->loaded->mhclo.z_depth)
        return a->loaded->mhclo.z_depth < b->loaded->mhclo.z_depth;
    return strcmp(a->loaded->entry->shown.uuid, b->loaded->entry->shown.uuid) < 0;
}

static kkh_status add_garment(part_maker *maker, uint32_t garment)
{
    const kkh_asset_entry *entry = kkh_assets_choose(maker->wearer->options->assets, KKH_ASSET_CLOTHES,
                                                     kkh_look_at(maker->look, KKH_LOOK_CLOTHES, garment));
    bool is_worn = false; /* already, under another name */
    for (uint32_t at = 0; at < maker->clothes_count; at++)
        is_worn = is_worn || maker->clothes[at]->loaded->entry == entry;
    kkh_asset_part *added = NULL;
    if (entry && !is_worn)
        KKH_TRY(add_asset(maker, KKH_ASSET_CLOTHES, entry,
                          kkh_look_at(maker->look, KKH_LOOK_CLOTHES, garment), &added));
    if (is_worn || added)
        maker->parts->garments_made |= (uint64_t)1 << garment;
    if (!added)
        return KKH_OK;
    added->garment = garment;
    uint32_t place = maker->clothes_count++;
    for (; place > 0 && lies_under(added, maker->clothes[place - 1]); place--)
        maker->clothes[place] = maker->clothes[place - 1];
    maker->clothes[place] = added;
    return KKH_OK;
}

/* Of two with one layer, the outer is given the next. */
static void settle_ties(const part_maker *maker)
{
    for (uint32_t at = 1; at < maker->clothes_count; at++) {
        const int32_t inner = maker->clothes[at - 1]->part.layer;
        kkh_part *part = &maker->clothes[at]->part;
        part->layer = part->layer > inner ? part->layer : inner + 1;
    }
}

kkh_status kkh_asset_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    part_maker maker = {.wearer = wearer, .look = look, .parts = parts, .error = error};
    for (uint32_t slot = 0; slot <= KKH_LOOK_PROXY; slot++)
        KKH_TRY(add_slot(&maker, (kkh_look_slot)slot));
    for (uint32_t garment = 0; garment < kkh_look_count(look, KKH_LOOK_CLOTHES); garment++)
        KKH_TRY(add_garment(&maker, garment));
    settle_ties(&maker);
    const kkh_asset_entry *hair =
        kkh_assets_choose(wearer->options->assets, KKH_ASSET_HAIR, kkh_look_hair(look));
    kkh_asset_part *added = NULL;
    if (hair)
        KKH_TRY(add_asset(&maker, KKH_ASSET_HAIR, hair, kkh_look_hair(look), &added));
    parts->hair_made = added != NULL;
    return KKH_OK;
}

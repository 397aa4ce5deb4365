/* What a whole game shares: the pack, the catalogue, and the lists of what there is to wear. */
#include "fields.h"

static const gd_field pack_fields[] = {GD_FIELD(kkh_pack_info, id), GD_FIELD(kkh_pack_info, pose_unit_count),
                                       GD_END};
static const gd_field slider_fields[] = {GD_FIELD(kkh_slider, name),    GD_FIELD(kkh_slider, group),
                                         GD_FIELD(kkh_slider, label),   GD_FIELD(kkh_slider, minimum),
                                         GD_FIELD(kkh_slider, maximum), GD_FIELD(kkh_slider, default_value),
                                         GD_FIELD(kkh_slider, flags),   GD_END};
static const gd_field asset_fields[] = {GD_FIELD(kkh_asset, name), GD_FIELD(kkh_asset, label), GD_END};
static const gd_field garment_fields[] = {GD_FIELD(kkh_garment, name), GD_FIELD(kkh_garment, label),
                                          GD_FIELD(kkh_garment, slot), GD_COLOUR_FIELD(kkh_garment, colour),
                                          GD_END};
static const gd_field hairstyle_fields[] = {GD_FIELD(kkh_hairstyle, name), GD_FIELD(kkh_hairstyle, label),
                                            GD_END};

GD_RECORDS(sliders, slider_fields, kkh_pack_slider(OBJECT(0), at))
GD_RECORDS(assets, asset_fields, kkh_assets_at(OBJECT(0), (kkh_asset_kind)INDEX(1), at))
GD_RECORDS(garments, garment_fields, kkh_wardrobe_at(OBJECT(0), at))
GD_RECORDS(hairstyles, hairstyle_fields, kkh_hairstyles_at(OBJECT(0), at))
GD_LIST(garment_slots, kkh_garment_slot_name((kkh_garment_slot)at),
        gd_text(kkh_garment_slot_name((kkh_garment_slot)at)))

/* From an Array of paths and one of their files' bytes, which the handle keeps. */
static kkh_assets *open_assets(gd_call *call)
{
    const size_t count = gd_size(VALUE(0));
    kkh_memory_file *files = gd_scratch(call, count * sizeof *files);
    for (size_t at = 0; at < count; at++) {
        const gd_value *bytes = gd_hold(call, gd_at(VALUE(1), at));
        const uint8_t *data = gd_to_bytes(bytes);
        files[at] = (kkh_memory_file){gd_to_text(call, gd_hold(call, gd_at(VALUE(0), at))),
                                      data ? data : (const uint8_t *)"", data ? gd_size(bytes) : 0};
    }
    const kkh_assets_options options = {.size = sizeof options, .reporter = gd_warnings};
    return kkh_assets_open_memory(files, count, &options, FAULT);
}

static kkh_wardrobe *create_wardrobe(gd_call *call)
{
    const kkh_wardrobe_options options = {
        .size = sizeof options, .reporter = gd_warnings, .assets = OBJECT(0)};
    return kkh_wardrobe_create(&options, FAULT);
}

static kkh_status prepare(gd_call *call)
{
    const kkh_prepare_options options = {.size = sizeof options,
                                         .bake = gd_to_bake_options(call, VALUE(2), OBJECT(1))};
    return kkh_pack_prepare(OBJECT(0), &options, FAULT);
}

static gd_value content_id(gd_call *call)
{
    char id[KKH_CONTENT_ID_SIZE] = "";
    kkh_pack_content_id(OBJECT(0), OBJECT(1), id, FAULT);
    return gd_text(id);
}

/* clang-format off */
#define ROWS(X) \
    X(pack_open, "P:x", gd_handle(call, GD_PACK, kkh_pack_open_memory(BYTES(0), NULL, FAULT))) \
    X(pack_extend, "P:PA", gd_handle(call, GD_PACK, kkh_pack_extend(OBJECT(0), OBJECT(1), &gd_warnings, FAULT))) \
    X(pack_info, "d:P", gd_record(pack_fields, kkh_pack_get_info(OBJECT(0)))) \
    X(pack_sliders, "a:P", sliders(call)) \
    X(pack_find_slider, "i:Ps", gd_index(kkh_pack_find_slider(OBJECT(0), TEXT(1), FAULT))) \
    X(pack_content_id, "s:PA", content_id(call)) \
    X(pack_prepare, "i:PAd", STATUS(prepare(call))) \
    X(pack_trim, "i:P", gd_int((int64_t)kkh_pack_trim(OBJECT(0)))) \
    X(assets_open, "A:aa", gd_handle(call, GD_ASSETS, open_assets(call))) \
    X(assets_list, "a:Ai", assets(call)) \
    X(wardrobe_create, "W:A", gd_handle(call, GD_WARDROBE, create_wardrobe(call))) \
    X(wardrobe_list, "a:W", garments(call)) \
    X(wardrobe_find, "d:Ws", gd_record(garment_fields, kkh_wardrobe_find(OBJECT(0), TEXT(1)))) \
    X(wardrobe_wear, "i:WLs*", STATUS(kkh_wardrobe_wear(OBJECT(0), OBJECT(1), TEXT(2), COLOUR(3), FAULT))) \
    X(garment_slots, "a:", garment_slots(call)) \
    X(hairstyles_create, "Y:A", gd_handle(call, GD_HAIRSTYLES, kkh_hairstyles_create(OBJECT(0), NULL, FAULT))) \
    X(beards_create, "Y:A", gd_handle(call, GD_HAIRSTYLES, kkh_beards_create(OBJECT(0), NULL, FAULT))) \
    X(hairstyles_list, "a:Y", hairstyles(call)) \
    X(budget_named, "d:i", gd_record(gd_budget_fields, kkh_budget_named((kkh_budget_name)INDEX(0))))
/* clang-format on */
GD_METHODS(gd_library_methods, ROWS);

/* Baking, and all of a body but its vertices. */
#include "fields.h"

static const gd_field material_fields[] = {GD_COLOUR_FIELD(kkh_material, colour),
                                           GD_FIELD(kkh_material, metallic),
                                           GD_FIELD(kkh_material, normal_scale),
                                           GD_FIELD(kkh_material, roughness),
                                           GD_COLOUR_FIELD(kkh_material, emissive),
                                           GD_FIELD(kkh_material, alpha_mode),
                                           GD_FIELD(kkh_material, alpha_cutoff),
                                           GD_FIELD(kkh_material, double_sided),
                                           GD_END};
static const gd_field image_fields[] = {GD_FIELD(kkh_image, name),  GD_FIELD(kkh_image, mime_type),
                                        GD_FIELD(kkh_image, width), GD_FIELD(kkh_image, height),
                                        GD_FIELD(kkh_image, id),    GD_END};

/* In the order of KKHMaterials.Map. */
enum {
    MAP_COUNT = 5
};

static const kkh_image *map_of(const kkh_body *body, uint32_t surface, uint32_t map)
{
    if (!body || surface >= body->surface_count || map >= MAP_COUNT)
        return NULL;
    const kkh_material *material = body->surfaces[surface].material;
    const kkh_image *const maps[MAP_COUNT] = {
        material->colour_image, body->tangents ? material->normal_image : NULL,
        material->metallic_roughness_image, material->occlusion_image, material->emissive_image};
    return maps[map];
}

static gd_value material(const kkh_body *body, uint32_t surface)
{
    gd_value record = gd_record(material_fields, body->surfaces[surface].material),
             maps = gd_empty(GD_TYPE(ARRAY));
    for (uint32_t map = 0; map < MAP_COUNT; map++)
        gd_append(&maps, gd_record(image_fields, map_of(body, surface, map)));
    gd_put(&record, "name", gd_text(body->surfaces[surface].name));
    gd_put(&record, "maps", maps);
    return record;
}

GD_LIST(materials, BODY(0) && at < BODY(0)->surface_count, material(BODY(0), at))
GD_LIST(morphs, BODY(0) && at < BODY(0)->morph_count, gd_text(BODY(0)->morphs[at].name))

static gd_value image_data(const kkh_image *image)
{
    return image ? gd_bytes(image->data, image->size) : GD_NIL;
}

/* What the last reshape changed in each level. */
static gd_value level_changes(gd_call *call)
{
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    kkh_changes changes;
    for (uint32_t level = 0; kkh_human_level(OBJECT(0), level, &changes); level++)
        gd_append(&list, gd_changes(&changes));
    return list;
}

/* Empty if it failed. A human with no budget tells its changes only to kkh_reshape. */
static gd_value reshape(gd_call *call)
{
    kkh_changes changes;
    if (kkh_reshape(OBJECT(0), OBJECT(1), &changes, FAULT) != KKH_OK)
        return GD_NIL;
    if (kkh_human_level(OBJECT(0), 1, NULL))
        return level_changes(call);
    gd_value list = gd_empty(GD_TYPE(ARRAY));
    gd_append(&list, gd_changes(&changes));
    return list;
}

static gd_value level_count(const kkh_human *human)
{
    uint32_t count = 0;
    while (kkh_human_level(human, count, NULL))
        count++;
    return gd_int(count);
}

static gd_value hash(const kkh_body *body)
{
    char text[KKH_BODY_HASH_SIZE];
    kkh_body_hash(body, text);
    return gd_text(text);
}

static gd_value measure(gd_call *call)
{
    kkh_measures measures;
    return kkh_human_measure(OBJECT(0), &measures, FAULT) == KKH_OK ? gd_measures(&measures) : GD_NIL;
}

/* clang-format off */
#define ROWS(X) \
    X(bake, "H:LAd", gd_handle(call, GD_HUMAN, kkh_bake(OBJECT(0), gd_to_bake_options(call, VALUE(2), OBJECT(1)), FAULT))) \
    X(reshape, "a:HL", reshape(call)) \
    X(human_level_count, "i:H", level_count(OBJECT(0))) \
    X(human_measure, "d:H", measure(call)) \
    X(body_hash, "s:Hi", hash(BODY(0))) \
    X(body_rig, "d:Hi", gd_rig(call, BODY(0) ? BODY(0)->rig : NULL)) \
    X(body_morphs, "a:Hi", morphs(call)) \
    X(body_materials, "a:Hi", materials(call)) \
    X(body_image, "x:Hiii", image_data(map_of(BODY(0), INDEX(2), INDEX(3))))
/* clang-format on */
GD_METHODS(gd_human_methods, ROWS);

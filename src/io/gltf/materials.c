#include "io/gltf/materials.h"

#include "io/mesh.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

typedef struct kkh_gltf_cached_image {
    bool tried;
    const kkh_image *image;
} cached_image;

typedef struct material_reader {
    kkh_gltf_materials *materials;
    kkh_gltf_material *result;
    bool has_mapping;
} material_reader;

static kkh_status read_image(kkh_gltf_materials *materials, uint32_t index, const kkh_image **image)
{
    kkh_gltf *gltf = materials->gltf;
    const cJSON *json = gltf->lists[KKH_GLTF_IMAGE].items[index];
    const char *uri = kkh_json_get_string(json, "uri", NULL);
    const bool is_file = uri && strncmp(uri, "data:", 5) != 0;
    char number[24];
    (void)snprintf(number, sizeof number, "image%u", (unsigned)index);
    const char *name = kkh_json_get_string(json, "name", is_file ? uri : number);
    kkh_bytes bytes = {0};
    kkh_status status = KKH_OK;
    if (uri) {
        status = kkh_gltf_uri(gltf, uri, kkh_load_reference, &bytes);
    } else {
        uint32_t view = 0;
        KKH_TRY(kkh_gltf_index(gltf, kkh_json_get(json, "bufferView"), KKH_GLTF_VIEW, &view));
        KKH_TRY(kkh_gltf_view(gltf, view, &bytes));
    }
    if (status == KKH_OK)
        status = kkh_load_image(gltf->load, materials->arena, name, bytes, image);
    return kkh_load_forgive(gltf->load, status, is_file ? uri : name, "the material does without it");
}

static kkh_status read_mapping(const kkh_gltf *gltf, const cJSON *use, kkh_gltf_mapping *mapping)
{
    const cJSON *transform = kkh_json_get(kkh_json_get(use, "extensions"), "KHR_texture_transform");
    float offset[2] = {0.0f, 0.0f};
    float scale[2] = {1.0f, 1.0f};
    uint32_t set = 0;
    KKH_TRY(kkh_gltf_whole(gltf, use, "texCoord", &set));
    KKH_TRY(kkh_gltf_whole(gltf, transform, "texCoord", &set));
    KKH_TRY(kkh_gltf_numbers(gltf, transform, "offset", offset, 2));
    KKH_TRY(kkh_gltf_numbers(gltf, transform, "scale", scale, 2));
    const float angle = kkh_clamp(kkh_json_get_float(transform, "rotation", 0.0f), -1e3f, 1e3f);
    const float sine = kkh_sin(angle);
    const float cosine = kkh_cos(angle);
    *mapping = (kkh_gltf_mapping){
        set,
        {{cosine * scale[0], sine * scale[1], offset[0]}, {-sine * scale[0], cosine * scale[1], offset[1]}}};
    return KKH_OK;
}

static bool same_mapping(const kkh_gltf_mapping *a, const kkh_gltf_mapping *b)
{
    bool same = a->set == b->set;
    for (size_t at = 0; at < 3; at++)
        same = same && a->matrix[0][at] == b->matrix[0][at] && a->matrix[1][at] == b->matrix[1][at];
    return same;
}

/* The material's first texture sets its mapping. */
static kkh_status read_texture(material_reader *reader, const cJSON *holder, const char *key,
                               const kkh_image **image)
{
    kkh_gltf *gltf = reader->materials->gltf;
    const cJSON *use = kkh_json_get(holder, key);
    if (!use)
        return KKH_OK;
    uint32_t texture = 0;
    uint32_t source = KKH_NONE;
    kkh_gltf_mapping mapping;
    KKH_TRY(kkh_gltf_index(gltf, kkh_json_get(use, "index"), KKH_GLTF_TEXTURE, &texture));
    KKH_TRY(
        kkh_gltf_link(gltf, gltf->lists[KKH_GLTF_TEXTURE].items[texture], "source", KKH_GLTF_IMAGE, &source));
    KKH_TRY(read_mapping(gltf, use, &mapping));
    if (source == KKH_NONE || (reader->has_mapping && !same_mapping(&mapping, &reader->result->mapping))) {
        kkh_note(&gltf->load->options.reporter, KKH_NOTE_SKIPPED, reader->result->name,
                 "%s: the %s of \"%s\" is left out: it %s.", gltf->load->name, key, reader->result->name,
                 source == KKH_NONE ? "has no PNG or JPEG" : "needs a second set of UVs");
        return KKH_OK;
    }
    reader->result->mapping = mapping;
    reader->has_mapping = true;
    cached_image *kept = &reader->materials->images[source];
    if (!kept->tried)
        KKH_TRY(kkh_gltf_locate(gltf, read_image(reader->materials, source, &kept->image), KKH_GLTF_IMAGE,
                                source));
    kept->tried = true;
    *image = kept->image;
    return KKH_OK;
}

static float read_factor(const cJSON *object, const char *key, float fallback)
{
    return kkh_clamp(kkh_json_get_float(object, key, fallback), 0.0f, 1.0f);
}

static kkh_status read_shading(material_reader *reader, const cJSON *json, kkh_material *material)
{
    const kkh_gltf *gltf = reader->materials->gltf;
    const cJSON *pbr = kkh_json_get(json, "pbrMetallicRoughness");
    const cJSON *glossy =
        kkh_json_get(kkh_json_get(json, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    if (glossy && !pbr) {
        material->roughness = 1.0f - read_factor(glossy, "glossinessFactor", 1.0f);
        KKH_TRY(kkh_gltf_numbers(gltf, glossy, "diffuseFactor", material->colour, 4));
        return read_texture(reader, glossy, "diffuseTexture", &material->colour_image);
    }
    material->metallic = read_factor(pbr, "metallicFactor", 1.0f);
    material->roughness = read_factor(pbr, "roughnessFactor", 1.0f);
    KKH_TRY(kkh_gltf_numbers(gltf, pbr, "baseColorFactor", material->colour, 4));
    KKH_TRY(read_texture(reader, pbr, "baseColorTexture", &material->colour_image));
    KKH_TRY(read_texture(reader, pbr, "metallicRoughnessTexture", &material->metallic_roughness_image));
    /* The factor was meant to scale the map, and by itself would turn skin into metal. */
    if (kkh_json_get(pbr, "metallicRoughnessTexture") && !material->metallic_roughness_image)
        material->metallic = 0.0f;
    /* An unlit material, as most of VRM's are, leaves the factor at glTF's default of full metal. */
    if (kkh_json_get(kkh_json_get(json, "extensions"), "KHR_materials_unlit"))
        material->metallic = 0.0f;
    return KKH_OK;
}

static kkh_status read_material(material_reader *reader, const cJSON *json, kkh_material *material)
{
    const char *mode = kkh_json_get_string(json, "alphaMode", "OPAQUE");
    *material = (kkh_material){.colour = {1.0f, 1.0f, 1.0f, 1.0f},
                               .alpha_mode = strcmp(mode, "MASK") == 0    ? KKH_ALPHA_MASK
                                             : strcmp(mode, "BLEND") == 0 ? KKH_ALPHA_BLEND
                                                                          : KKH_ALPHA_OPAQUE,
                               .alpha_cutoff = read_factor(json, "alphaCutoff", 0.5f),
                               .double_sided = cJSON_IsTrue(kkh_json_get(json, "doubleSided"))};
    KKH_TRY(read_shading(reader, json, material));
    KKH_TRY(kkh_gltf_numbers(reader->materials->gltf, json, "emissiveFactor", material->emissive, 3));
    KKH_TRY(read_texture(reader, json, "normalTexture", &material->normal_image));
    material->normal_scale =
        kkh_clamp(kkh_json_get_float(kkh_json_get(json, "normalTexture"), "scale", 0.0f), 0.0f, FLT_MAX);
    KKH_TRY(read_texture(reader, json, "occlusionTexture", &material->occlusion_image));
    KKH_TRY(read_texture(reader, json, "emissiveTexture", &material->emissive_image));
    const bool glow_is_lost = kkh_json_get(json, "emissiveTexture") && !material->emissive_image;
    for (size_t at = 0; at < 4; at++)
        material->colour[at] = kkh_clamp(material->colour[at], 0.0f, 1.0f);
    for (size_t at = 0; at < 3; at++)
        material->emissive[at] = glow_is_lost ? 0.0f : kkh_clamp(material->emissive[at], 0.0f, 1.0f);
    return KKH_OK;
}

kkh_status kkh_gltf_read_material(kkh_gltf_materials *materials, uint32_t index, kkh_gltf_material *result)
{
    kkh_gltf *gltf = materials->gltf;
    const cJSON *json = index == KKH_NONE ? NULL : gltf->lists[KKH_GLTF_MATERIAL].items[index];
    if (!materials->images)
        materials->images = KKH_NEW(&gltf->load->scratch, cached_image, gltf->lists[KKH_GLTF_IMAGE].count);
    char number[24];
    (void)snprintf(number, sizeof number, "material%u", (unsigned)index);
    const char *name = kkh_json_get_string(json, "name", json ? number : KKH_MESH_PLAIN_SURFACE);
    kkh_material *material = KKH_NEW(materials->arena, kkh_material, 1);
    *result =
        (kkh_gltf_material){kkh_arena_string(materials->arena, name), material, {0, {{1, 0, 0}, {0, 1, 0}}}};
    if (!materials->images || !material || !result->name)
        return kkh_fail_memory(gltf->load->error);
    *material = kkh_mesh_plain_material();
    material_reader reader = {materials, result, false};
    return json ? kkh_gltf_locate(gltf, read_material(&reader, json, material), KKH_GLTF_MATERIAL, index)
                : KKH_OK;
}

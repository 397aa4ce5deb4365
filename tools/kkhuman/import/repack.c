#include "import/decoders.h"

#include "export/container.h"
#include "geometry/box.h"
#include "io/mesh.h"

#include <string.h>

static const char *const meshopt_names[] = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

typedef struct repacker {
    kkh_gltf *gltf;
    cli_repacked *result;
    cJSON *views;
    uint32_t view_count;
    kkh_writer binary;
    bool failed; /* cJSON ran out of memory */
} repacker;

/* A file may repeat a key, and a later copy must not take the place of what is dropped or set. */
static void drop(cJSON *object, const char *key)
{
    while (cJSON_GetObjectItemCaseSensitive(object, key))
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
}

static void set_number(repacker *job, cJSON *object, const char *key, size_t value)
{
    drop(object, key);
    job->failed |= !cJSON_AddNumberToObject(object, key, (double)value);
}

static void store_view(repacker *job, cJSON *view, kkh_bytes bytes)
{
    set_number(job, view, "buffer", 0);
    set_number(job, view, "byteOffset", job->binary.size);
    set_number(job, view, "byteLength", bytes.size);
    kkh_write_bytes(&job->binary, bytes.data, bytes.size);
    kkh_write_padding(&job->binary, 0);
}

/* Stores the bytes in a new view, and points `user` at it. */
static void add_view(repacker *job, cJSON *user, kkh_bytes bytes)
{
    cJSON *view = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(job->views, view)) {
        job->failed = true;
        return;
    }
    store_view(job, view, bytes);
    set_number(job, user, "bufferView", job->view_count++);
}

static void drop_if_empty(cJSON *object, const char *key)
{
    const cJSON *member = kkh_json_get(object, key);
    if (member && !member->child)
        drop(object, key);
}

static kkh_status repack_view(repacker *job, cJSON *view)
{
    cJSON *extensions = cJSON_GetObjectItemCaseSensitive(view, "extensions");
    const cJSON *packed = kkh_json_get(extensions, meshopt_names[0]);
    packed = packed ? packed : kkh_json_get(extensions, meshopt_names[1]);
    kkh_bytes bytes = {0};
    KKH_TRY(packed ? cli_decode_meshopt(job->gltf, packed, &bytes)
                   : kkh_gltf_buffer_range(job->gltf, view, &bytes));
    KKH_TRY(kkh_load_spend(job->gltf->load, bytes.size, 1));
    for (size_t at = 0; packed && at < KKH_COUNT_OF(meshopt_names); at++)
        drop(extensions, meshopt_names[at]);
    drop_if_empty(view, "extensions");
    store_view(job, view, bytes);
    return KKH_OK;
}

static void set_image_type(repacker *job, cJSON *image, kkh_bytes bytes)
{
    drop(image, "mimeType");
    job->failed |= !cJSON_AddStringToObject(image, "mimeType", kkh_image_type(bytes));
}

/* Assimp makes up the type of an FBX's embedded image from its name. The view has been repacked by now. */
static kkh_status mend_image_type(repacker *job, cJSON *image)
{
    uint32_t view = 0;
    KKH_TRY(kkh_gltf_index(job->gltf, kkh_json_get(image, "bufferView"), KKH_GLTF_VIEW, &view));
    if (job->failed || job->binary.arena.failed)
        return kkh_fail_memory(job->gltf->load->error);
    const cJSON *json = job->gltf->lists[KKH_GLTF_VIEW].items[view];
    const kkh_bytes bytes = {job->binary.data + (size_t)kkh_json_get(json, "byteOffset")->valuedouble,
                             (size_t)kkh_json_get(json, "byteLength")->valuedouble};
    if (kkh_image_type(bytes))
        set_image_type(job, image, bytes);
    return KKH_OK;
}

/* An image that cannot be had keeps its URI. */
static kkh_status embed_image(repacker *job, cJSON *image)
{
    kkh_load *load = job->gltf->load;
    const char *uri = kkh_json_get_string(image, "uri", NULL);
    kkh_bytes bytes = {0};
    if (!uri)
        return mend_image_type(job, image);
    const kkh_status status = kkh_gltf_uri(job->gltf, uri, kkh_load_texture, &bytes);
    if (status != KKH_OK || !kkh_image_type(bytes))
        return kkh_load_forgive(load, status, uri, "it is not embedded");
    KKH_TRY(kkh_load_spend(load, bytes.size, 1));
    add_view(job, image, bytes);
    drop(image, "uri");
    set_image_type(job, image, bytes);
    return KKH_OK;
}

static kkh_status find_accessor(const repacker *job, const cJSON *item, cJSON **accessor)
{
    uint32_t index = 0;
    KKH_TRY(kkh_gltf_index(job->gltf, item, KKH_GLTF_ACCESSOR, &index));
    *accessor = (cJSON *)job->gltf->lists[KKH_GLTF_ACCESSOR].items[index];
    return KKH_OK;
}

static kkh_status describe_attribute(repacker *job, const cJSON *primitive, const cJSON *id,
                                     cli_draco_primitive *draco)
{
    kkh_gltf *gltf = job->gltf;
    cJSON *accessor = NULL;
    KKH_TRY(find_accessor(job, kkh_json_get(kkh_json_get(primitive, "attributes"), id->string), &accessor));
    KKH_TRY(kkh_gltf_whole(gltf, accessor, "count", &draco->vertex_count));
    const char *type = kkh_json_get_string(accessor, "type", "");
    cli_draco_attribute *attribute = &draco->attributes[draco->attribute_count++];
    attribute->width = strncmp(type, "VEC", 3) == 0 ? (uint32_t)(type[3] - '0') : 1;
    if (attribute->width - 1 >= 4 || !kkh_json_to_index(id, UINT32_MAX, &attribute->id))
        return kkh_gltf_fail(gltf, "the Draco attribute %.40s has a wrong type or id", id->string);
    if (strcmp(id->string, "POSITION") == 0 && attribute->width == 3)
        draco->position_id = attribute->id;
    return KKH_OK;
}

static kkh_status describe_draco(repacker *job, const cJSON *primitive, const cJSON *extension,
                                 cli_draco_primitive *draco)
{
    kkh_gltf *gltf = job->gltf;
    kkh_arena *scratch = &gltf->load->scratch;
    const cJSON *ids = kkh_json_get(extension, "attributes");
    cJSON *indices = NULL;
    uint32_t view = 0;
    *draco = (cli_draco_primitive){
        .position_id = KKH_NONE,
        .attributes = KKH_NEW(scratch, cli_draco_attribute, (size_t)cJSON_GetArraySize(ids))};
    if (!draco->attributes)
        return kkh_fail_memory(gltf->load->error);
    KKH_TRY(kkh_gltf_index(gltf, kkh_json_get(extension, "bufferView"), KKH_GLTF_VIEW, &view));
    KKH_TRY(kkh_gltf_view(gltf, view, &draco->packed));
    KKH_TRY(find_accessor(job, kkh_json_get(primitive, "indices"), &indices));
    KKH_TRY(kkh_gltf_whole(gltf, indices, "count", &draco->index_count));
    for (const cJSON *id = cJSON_IsObject(ids) ? ids->child : NULL; id; id = id->next)
        KKH_TRY(describe_attribute(job, primitive, id, draco));
    if (draco->position_id == KKH_NONE || draco->vertex_count == 0 || draco->index_count % 3 != 0)
        return kkh_gltf_fail(gltf, "a Draco primitive lacks positions or whole triangles");
    if (draco->vertex_count > KKH_MESH_MAX_VERTICES || draco->index_count / 3 > KKH_MESH_MAX_TRIANGLES)
        return kkh_fail(gltf->load->error, KKH_ERROR_TOO_LARGE, "over %d vertices or %d triangles",
                        KKH_MESH_MAX_VERTICES, KKH_MESH_MAX_TRIANGLES);
    KKH_TRY(kkh_load_spend(gltf->load,
                           (uint64_t)draco->vertex_count * draco->attribute_count + draco->index_count,
                           sizeof(float)));
    draco->indices = KKH_NEW(scratch, uint32_t, draco->index_count);
    for (uint32_t at = 0; at < draco->attribute_count; at++)
        draco->attributes[at].values =
            KKH_NEW(scratch, float, (size_t)draco->vertex_count * draco->attributes[at].width);
    return scratch->failed ? kkh_fail_memory(gltf->load->error) : KKH_OK;
}

static void fill_accessor(repacker *job, cJSON *accessor, kkh_gltf_component type, const void *data,
                          size_t size)
{
    static const char *const outdated[] = {"byteOffset", "normalized", "min", "max"};
    for (size_t at = 0; at < KKH_COUNT_OF(outdated); at++)
        drop(accessor, outdated[at]);
    set_number(job, accessor, "componentType", type);
    add_view(job, accessor, (kkh_bytes){data, size});
}

/* Draco scales normalised integers itself only if its encoder was told of them. */
static void normalise(const cJSON *accessor, float *values, size_t count)
{
    static const float ranges[] = {127.0f, 255.0f, 32767.0f, 65535.0f};
    const uint32_t type =
        (uint32_t)kkh_clamp(kkh_json_get_float(accessor, "componentType", 0) - KKH_GLTF_I8, 0, 3);
    bool unscaled = false;
    for (size_t at = 0; at < count; at++)
        unscaled |= fabsf(values[at]) > 1.5f;
    for (size_t at = 0; unscaled && at < count; at++)
        values[at] /= ranges[type];
}

/* Draco rounds each weight by itself, and glTF wants them to sum to 1. */
static void balance_weights(float *weights, size_t count)
{
    for (float *four = weights; four + 4 <= weights + count; four += 4) {
        const float sum = four[0] + four[1] + four[2] + four[3];
        for (size_t at = 0; at < 4 && sum > 0.0f; at++)
            four[at] /= sum;
    }
}

static void store_attribute(repacker *job, const cJSON *attributes, const char *name, cJSON *accessor,
                            float *values, size_t count)
{
    if (strncmp(name, "JOINTS_", 7) == 0) {
        for (size_t at = 0; at < count; at++) {
            const uint16_t joint = (uint16_t)kkh_clamp(values[at], 0.0f, 65535.0f);
            memcpy((uint8_t *)values + 2 * at, &joint, 2);
        }
        fill_accessor(job, accessor, KKH_GLTF_U16, values, 2 * count);
        return;
    }
    if (cJSON_IsTrue(kkh_json_get(accessor, "normalized")))
        normalise(accessor, values, count);
    if (strcmp(name, "WEIGHTS_0") == 0 && !kkh_json_get(attributes, "WEIGHTS_1"))
        balance_weights(values, count);
    fill_accessor(job, accessor, KKH_GLTF_F32, values, 4 * count);
    if (strcmp(name, "POSITION") == 0) {
        const kkh_box box = kkh_box_of(values, NULL, count / 3);
        const float ends[2][3] = {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
        job->failed |= !cJSON_AddItemToObject(accessor, "min", cJSON_CreateFloatArray(ends[0], 3));
        job->failed |= !cJSON_AddItemToObject(accessor, "max", cJSON_CreateFloatArray(ends[1], 3));
    }
}

static kkh_status unpack_primitive(repacker *job, cJSON *primitive)
{
    cJSON *extensions = cJSON_GetObjectItemCaseSensitive(primitive, "extensions");
    const cJSON *extension = kkh_json_get(extensions, CLI_DRACO);
    cli_draco_primitive draco;
    cJSON *accessor = NULL;
    if (!extension)
        return KKH_OK;
    KKH_TRY(describe_draco(job, primitive, extension, &draco));
    KKH_TRY(cli_decode_draco(&draco, job->gltf->load->error));
    const cJSON *id = kkh_json_get(extension, "attributes")->child;
    for (uint32_t at = 0; at < draco.attribute_count; at++, id = id->next) {
        KKH_TRY(
            find_accessor(job, kkh_json_get(kkh_json_get(primitive, "attributes"), id->string), &accessor));
        store_attribute(job, kkh_json_get(primitive, "attributes"), id->string, accessor,
                        draco.attributes[at].values, (size_t)draco.vertex_count * draco.attributes[at].width);
    }
    KKH_TRY(find_accessor(job, kkh_json_get(primitive, "indices"), &accessor));
    fill_accessor(job, accessor, KKH_GLTF_U32, draco.indices, 4 * (size_t)draco.index_count);
    drop(extensions, CLI_DRACO);
    drop_if_empty(primitive, "extensions");
    return KKH_OK;
}

static kkh_status unpack_meshes(repacker *job)
{
    const kkh_gltf_list *meshes = &job->gltf->lists[KKH_GLTF_MESH];
    for (uint32_t mesh = 0; mesh < meshes->count; mesh++) {
        cJSON *primitive = NULL;
        cJSON_ArrayForEach (primitive, kkh_json_get(meshes->items[mesh], "primitives"))
            KKH_TRY(kkh_gltf_locate(job->gltf, unpack_primitive(job, primitive), KKH_GLTF_MESH, mesh));
    }
    return KKH_OK;
}

static void prune_extensions(cJSON *root, const char *key)
{
    cJSON *list = cJSON_GetObjectItemCaseSensitive(root, key);
    for (cJSON *item = list ? list->child : NULL, *next = NULL; item; item = next) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        next = item->next;
        if (strcmp(name, CLI_DRACO) == 0 || strcmp(name, meshopt_names[0]) == 0 ||
            strcmp(name, meshopt_names[1]) == 0)
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
    }
    drop_if_empty(root, key);
}

static kkh_status write_file(repacker *job)
{
    kkh_error *error = job->gltf->load->error;
    cJSON *root = job->gltf->root;
    drop(root, "buffers");
    drop_if_empty(root, "bufferViews");
    if (job->binary.size > 0) {
        cJSON *buffers = cJSON_AddArrayToObject(root, "buffers");
        if (!buffers || !cJSON_AddItemToArray(buffers, cJSON_CreateObject()))
            return kkh_fail_memory(error);
        set_number(job, buffers->child, "byteLength", job->binary.size);
    }
    char *json = job->failed || job->binary.arena.failed ? NULL : cJSON_PrintUnformatted(root);
    if (!json)
        return kkh_fail_memory(error);
    kkh_buffer *file = kkh_glb_join((kkh_bytes){(const uint8_t *)json, strlen(json)}, &job->binary, error);
    cJSON_free(json);
    if (!file)
        return error->code;
    const size_t size = kkh_buffer_size(file);
    job->result->glb = (kkh_bytes){kkh_arena_copy(job->result->arena, kkh_buffer_data(file), size, 1), size};
    kkh_buffer_destroy(file);
    return job->result->glb.data ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status repack(kkh_gltf *gltf, void *user)
{
    repacker *job = user;
    job->gltf = gltf;
    job->views = cJSON_GetObjectItemCaseSensitive(gltf->root, "bufferViews");
    job->views = job->views ? job->views : cJSON_AddArrayToObject(gltf->root, "bufferViews");
    if (!job->views)
        return kkh_fail_memory(gltf->load->error);
    const kkh_gltf_list *views = &gltf->lists[KKH_GLTF_VIEW];
    job->view_count = views->count;
    KKH_TRY(unpack_meshes(job)); /* first, while the file's own views still lead to its own buffers */
    for (uint32_t view = 0; view < views->count; view++)
        KKH_TRY(kkh_gltf_locate(gltf, repack_view(job, (cJSON *)views->items[view]), KKH_GLTF_VIEW, view));
    cJSON *image = NULL;
    cJSON_ArrayForEach (image, kkh_json_get(gltf->root, "images"))
        KKH_TRY(embed_image(job, image));
    prune_extensions(gltf->root, "extensionsUsed");
    prune_extensions(gltf->root, "extensionsRequired");
    return write_file(job);
}

kkh_status cli_repack_gltf(kkh_load *load, void *repacked)
{
    repacker job = {.result = repacked, .binary = {.arena = kkh_arena_make(NULL)}};
    load->any_extension = true;
    const kkh_status status = kkh_gltf_with(load, repack, &job);
    kkh_arena_release(&job.binary.arena);
    return status;
}

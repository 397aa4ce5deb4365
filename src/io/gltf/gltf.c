#include "io/gltf/gltf.h"

#include <string.h>

static const struct {
    const char *key;
    const char *singular;
} kinds[KKH_GLTF_KINDS] = {{"accessors", "accessor"}, {"animations", "animation"},
                           {"buffers", "buffer"},     {"bufferViews", "bufferView"},
                           {"images", "image"},       {"materials", "material"},
                           {"meshes", "mesh"},        {"nodes", "node"},
                           {"scenes", "scene"},       {"skins", "skin"},
                           {"textures", "texture"}};

static bool is_glb(kkh_bytes bytes)
{
    return bytes.size >= 4 && memcmp(bytes.data, "glTF", 4) == 0;
}

bool kkh_is_gltf(kkh_bytes bytes)
{
    kkh_span text = {(const char *)bytes.data, bytes.size};
    if (kkh_span_starts_with(text, "\xEF\xBB\xBF"))
        text = (kkh_span){text.start + 3, text.length - 3};
    return is_glb(bytes) || kkh_span_starts_with(kkh_span_trim(text), "{");
}

kkh_status kkh_gltf_locate(const kkh_gltf *gltf, kkh_status status, kkh_gltf_kind kind, uint32_t index)
{
    if (status != KKH_OK)
        kkh_error_locate(gltf->load->error, "%s %u", kinds[kind].singular, (unsigned)index);
    return status;
}

kkh_status kkh_gltf_index(const kkh_gltf *gltf, const cJSON *item, kkh_gltf_kind kind, uint32_t *index)
{
    uint32_t wanted = 0;
    if (!kkh_json_to_index(item, UINT32_MAX, &wanted))
        return kkh_gltf_fail(gltf, "an index into \"%s\" is missing or not a whole number", kinds[kind].key);
    if (wanted >= gltf->lists[kind].count)
        return kkh_gltf_fail(gltf, "uses %s %u, but the file has %u", kinds[kind].singular, (unsigned)wanted,
                             (unsigned)gltf->lists[kind].count);
    *index = wanted;
    return KKH_OK;
}

kkh_status kkh_gltf_link(const kkh_gltf *gltf, const cJSON *object, const char *key, kkh_gltf_kind kind,
                         uint32_t *index)
{
    const cJSON *item = kkh_json_get(object, key);
    *index = KKH_NONE;
    return item ? kkh_gltf_index(gltf, item, kind, index) : KKH_OK;
}

kkh_status kkh_gltf_whole(const kkh_gltf *gltf, const cJSON *object, const char *key, uint32_t *value)
{
    const cJSON *item = kkh_json_get(object, key);
    if (item && !kkh_json_to_index(item, UINT32_MAX, value))
        return kkh_gltf_fail(gltf, "\"%s\" is not a whole number in range", key);
    return KKH_OK;
}

kkh_status kkh_gltf_numbers(const kkh_gltf *gltf, const cJSON *object, const char *key, float *values,
                            size_t count)
{
    const cJSON *item = kkh_json_get(object, key);
    if (item && !kkh_json_to_floats(item, values, count))
        return kkh_gltf_fail(gltf, "\"%s\" is not %zu numbers", key, count);
    return KKH_OK;
}

static kkh_status first_of(const kkh_gltf *gltf, const cJSON *object, const char *key, const cJSON **first)
{
    const cJSON *array = kkh_json_get(object, key);
    if (array && !cJSON_IsArray(array))
        return kkh_gltf_fail(gltf, "\"%s\" is not an array", key);
    *first = array ? array->child : NULL;
    return KKH_OK;
}

kkh_status kkh_gltf_objects(kkh_gltf *gltf, const cJSON *object, const char *key, kkh_gltf_list *list)
{
    const cJSON *first = NULL;
    KKH_TRY(first_of(gltf, object, key, &first));
    size_t count = 0;
    for (const cJSON *item = first; item; item = item->next)
        count++;
    KKH_TRY(kkh_load_spend(gltf->load, count + KKH_ALIGNMENT, 8));
    *list = (kkh_gltf_list){0, KKH_NEW(&gltf->load->scratch, const cJSON *, count)};
    if (!list->items)
        return kkh_fail_memory(gltf->load->error);
    for (const cJSON *item = first; item; item = item->next) {
        if (!cJSON_IsObject(item))
            return kkh_gltf_fail(gltf, "item %u of \"%s\" is not an object", (unsigned)list->count, key);
        if (strlen(kkh_json_get_string(item, "name", "")) > KKH_GLTF_MAX_NAME)
            return kkh_fail(gltf->load->error, KKH_ERROR_TOO_LARGE, "a name in \"%s\" is over %d bytes", key,
                            KKH_GLTF_MAX_NAME);
        list->items[list->count++] = item;
    }
    return KKH_OK;
}

static kkh_status split_glb(kkh_gltf *gltf, kkh_bytes *json)
{
    enum {
        JSON_CHUNK = 0x4E4F534A,
        BINARY_CHUNK = 0x004E4942
    };
    kkh_reader reader = {.bytes = gltf->load->bytes, .at = 4};
    const uint32_t version = kkh_read_u32(&reader);
    const uint32_t length = kkh_read_u32(&reader);
    if (reader.overrun || length > reader.bytes.size)
        return kkh_gltf_fail(gltf, "the file is cut short: it has %zu bytes", reader.bytes.size);
    if (version != 2)
        return kkh_fail(gltf->load->error, KKH_ERROR_UNSUPPORTED, "GLB version %u; only 2 can be read",
                        (unsigned)version);
    reader.bytes.size = length > reader.at ? length : reader.at;
    *json = (kkh_bytes){0};
    while (reader.at < reader.bytes.size) {
        const size_t start = reader.at;
        const uint32_t size = kkh_read_u32(&reader);
        const uint32_t type = kkh_read_u32(&reader);
        const kkh_bytes chunk = {kkh_read_bytes(&reader, size, 1), size};
        if (reader.overrun)
            return kkh_gltf_fail(gltf, "the chunk at byte %zu runs past the end of the file", start);
        if (type == JSON_CHUNK && !json->data)
            *json = chunk;
        else if (type == BINARY_CHUNK && !gltf->binary_chunk.data)
            gltf->binary_chunk = chunk;
    }
    if (!json->data)
        return kkh_gltf_fail(gltf, "the GLB has no JSON chunk");
    while (json->size > 0 && json->data[json->size - 1] == 0) /* some writers pad with zeros */
        json->size--;
    return KKH_OK;
}

/* Key look-up is linear and a file can make us revisit one object often, so objects must be small. */
static bool has_few_keys(const cJSON *value)
{
    uint32_t count = 0;
    for (const cJSON *item = value->child; item; item = item->next) {
        if (item->string && ++count > KKH_GLTF_MAX_KEYS)
            return false;
        const bool unread =
            item->string && (strcmp(item->string, "extras") == 0 || strcmp(item->string, "extensions") == 0);
        if (!unread && !has_few_keys(item))
            return false;
    }
    return true;
}

/* The extensions of materials and textures change only how a surface looks, and VRM's only add to a file. */
static kkh_status check_extension(const char *name, kkh_error *error)
{
    static const char *const usable[] = {
        "KHR_mesh_quantization", "KHR_texture_",        "EXT_texture_", "MSFT_texture_",
        "KHR_materials_",        "KHR_lights_punctual", "VRM"};
    const kkh_span span = kkh_span_of(name);
    for (size_t at = 0; at < KKH_COUNT_OF(usable); at++)
        if (kkh_span_starts_with(span, usable[at]))
            return KKH_OK;
    const bool is_draco = kkh_span_equals(span, "KHR_draco_mesh_compression");
    if (is_draco || kkh_span_ends_with_any_case(span, "_meshopt_compression"))
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                        "it is compressed with %s (%.80s); unpack it with 'kkhuman convert FILE -o FILE.glb'",
                        is_draco ? "Draco" : "meshopt", name);
    return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                    "requires the extension %.80s, which is not supported; export without it", name);
}

static kkh_status check_header(const kkh_gltf *gltf)
{
    kkh_error *error = gltf->load->error;
    const char *version = kkh_json_get_string(kkh_json_get(gltf->root, "asset"), "version", NULL);
    if (!version)
        return kkh_gltf_fail(gltf, "JSON, but not a glTF: it has no asset.version");
    if (version[0] != '2' || version[1] != '.')
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "glTF version %.16s; only 2 can be read", version);
    const cJSON *item = NULL;
    KKH_TRY(first_of(gltf, gltf->root, "extensionsRequired", &item));
    for (; item && !gltf->load->any_extension; item = item->next)
        KKH_TRY(check_extension(cJSON_IsString(item) ? item->valuestring : "(not a name)", error));
    if (!has_few_keys(gltf->root))
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "an object has over %d keys", KKH_GLTF_MAX_KEYS);
    return KKH_OK;
}

/* Leaves the node's own transform in `world`. */
static kkh_status read_transform(const kkh_gltf *gltf, const cJSON *json, kkh_gltf_node *node)
{
    kkh_transform *local = &node->local;
    float q[4] = {0.0f, 0.0f, 0.0f, 1.0f};
    *local = (kkh_transform){.scale = {1.0f, 1.0f, 1.0f}};
    KKH_TRY(kkh_gltf_numbers(gltf, json, "translation", local->translation, 3));
    KKH_TRY(kkh_gltf_numbers(gltf, json, "rotation", q, 4));
    KKH_TRY(kkh_gltf_numbers(gltf, json, "scale", local->scale, 3));
    kkh_quat rotation = kkh_quat_unit((kkh_quat){q[0], q[1], q[2], q[3]});
    memcpy(local->rotation, &rotation, sizeof rotation);
    node->world = kkh_affine_from_transform(local);
    if (!kkh_json_get(json, "matrix"))
        return KKH_OK;

    float matrix[16] = {0};
    KKH_TRY(kkh_gltf_numbers(gltf, json, "matrix", matrix, 16));
    node->world = kkh_affine_from_matrix(matrix);
    const kkh_affine *own = &node->world;
    const float side = kkh_affine_mirrors(own) ? -1.0f : 1.0f;
    rotation = kkh_affine_orientation(own);
    memcpy(local->rotation, &rotation, sizeof rotation);
    kkh_v3_put(local->translation, 0, own->origin);
    kkh_v3_put(local->scale, 0,
               kkh_v3(side * kkh_v3_length(own->x), kkh_v3_length(own->y), kkh_v3_length(own->z)));
    return KKH_OK;
}

static kkh_status read_node(kkh_gltf *gltf, uint32_t index)
{
    const cJSON *json = gltf->lists[KKH_GLTF_NODE].items[index];
    gltf->nodes[index].name = kkh_json_get_string(json, "name", "");
    const cJSON *item = NULL;
    KKH_TRY(first_of(gltf, json, "children", &item));
    for (; item; item = item->next) {
        uint32_t child = 0;
        KKH_TRY(kkh_gltf_index(gltf, item, KKH_GLTF_NODE, &child));
        if (gltf->nodes[child].parent != KKH_NONE)
            return kkh_gltf_fail(gltf, "its child, node %u, has another parent", (unsigned)child);
        gltf->nodes[child].parent = index;
    }
    return read_transform(gltf, json, &gltf->nodes[index]);
}

static kkh_status mark_scene(kkh_gltf *gltf)
{
    const kkh_gltf_list *scenes = &gltf->lists[KKH_GLTF_SCENE];
    uint32_t scene = KKH_NONE;
    KKH_TRY(kkh_gltf_link(gltf, gltf->root, "scene", KKH_GLTF_SCENE, &scene));
    scene = scene == KKH_NONE ? 0 : scene;
    const cJSON *item = NULL;
    if (scenes->count > 0)
        KKH_TRY(first_of(gltf, scenes->items[scene], "nodes", &item));
    for (uint32_t node = 0; node < gltf->node_count; node++)
        gltf->nodes[node].shown = item == NULL; /* a file with no scene shows everything */
    for (; item; item = item->next) {
        uint32_t node = 0;
        KKH_TRY(
            kkh_gltf_locate(gltf, kkh_gltf_index(gltf, item, KKH_GLTF_NODE, &node), KKH_GLTF_SCENE, scene));
        gltf->nodes[node].shown = true;
    }
    return KKH_OK;
}

static bool is_sane(kkh_vec3 v)
{
    return kkh_v3_dot(v, v) < 1e24f;
}

static kkh_status place_node(kkh_gltf *gltf, uint32_t index)
{
    kkh_gltf_node *node = &gltf->nodes[index];
    if (node->parent != KKH_NONE) {
        node->world = kkh_affine_mul(&gltf->nodes[node->parent].world, &node->world);
        node->shown = node->shown || gltf->nodes[node->parent].shown;
    }
    const kkh_affine *world = &node->world;
    if (is_sane(world->x) && is_sane(world->y) && is_sane(world->z) && is_sane(world->origin) &&
        is_sane(kkh_v3_at(node->local.scale, 0)) && is_sane(kkh_v3_at(node->local.translation, 0)))
        return KKH_OK;
    return kkh_gltf_fail(gltf, "node %u: its transform is too large", (unsigned)index);
}

/* Walks with links and no stack, since a chain of nodes may be very long. */
static kkh_status order_nodes(kkh_gltf *gltf, uint32_t *first_child, uint32_t *sibling)
{
    uint32_t node = KKH_NONE;
    memset(first_child, 0xFF, gltf->node_count * sizeof *first_child);
    for (uint32_t at = gltf->node_count; at-- > 0;) {
        uint32_t *first = gltf->nodes[at].parent == KKH_NONE ? &node : &first_child[gltf->nodes[at].parent];
        sibling[at] = *first;
        *first = at;
    }
    uint32_t count = 0;
    while (node != KKH_NONE) {
        gltf->node_order[count++] = node;
        KKH_TRY(place_node(gltf, node));
        uint32_t next = first_child[node];
        for (; next == KKH_NONE && node != KKH_NONE; node = gltf->nodes[node].parent)
            next = sibling[node];
        node = next;
    }
    return count == gltf->node_count ? KKH_OK : kkh_gltf_fail(gltf, "a node is its own ancestor");
}

static kkh_status read_lists(kkh_gltf *gltf)
{
    kkh_arena *scratch = &gltf->load->scratch;
    for (size_t kind = 0; kind < KKH_GLTF_KINDS; kind++)
        KKH_TRY(kkh_gltf_objects(gltf, gltf->root, kinds[kind].key, &gltf->lists[kind]));
    const uint32_t count = gltf->lists[KKH_GLTF_NODE].count;
    if (count > KKH_GLTF_MAX_NODES || gltf->lists[KKH_GLTF_MATERIAL].count > KKH_GLTF_MAX_MATERIALS)
        return kkh_fail(gltf->load->error, KKH_ERROR_TOO_LARGE, "over %d nodes or %d materials",
                        KKH_GLTF_MAX_NODES, KKH_GLTF_MAX_MATERIALS);
    gltf->node_count = count;
    gltf->nodes = KKH_NEW(scratch, kkh_gltf_node, count);
    gltf->node_order = KKH_NEW(scratch, uint32_t, count);
    gltf->buffers = KKH_NEW(scratch, kkh_bytes, gltf->lists[KKH_GLTF_BUFFER].count);
    gltf->arrays = KKH_NEW(scratch, kkh_gltf_array, gltf->lists[KKH_GLTF_ACCESSOR].count);
    uint32_t *links = KKH_NEW(scratch, uint32_t, 2 * (size_t)count);
    if (scratch->failed)
        return kkh_fail_memory(gltf->load->error);
    for (uint32_t node = 0; node < count; node++)
        gltf->nodes[node].parent = KKH_NONE;
    for (uint32_t node = 0; node < count; node++)
        KKH_TRY(kkh_gltf_locate(gltf, read_node(gltf, node), KKH_GLTF_NODE, node));
    KKH_TRY(mark_scene(gltf));
    return order_nodes(gltf, links, links + count);
}

static kkh_status open_gltf(kkh_gltf *gltf)
{
    kkh_load *load = gltf->load;
    kkh_bytes json = load->bytes;
    if (!kkh_is_gltf(json))
        return kkh_gltf_fail(gltf, "not a .glb, nor a .gltf in UTF-8");
    if (is_glb(json))
        KKH_TRY(split_glb(gltf, &json));
    KKH_TRY(kkh_json_parse(json.data, json.size, KKH_GLTF_MAX_VALUES, &load->options.allocator, &gltf->root,
                           load->error));
    KKH_TRY(check_header(gltf));
    return read_lists(gltf);
}

kkh_status kkh_gltf_with(kkh_load *load, kkh_status (*use)(kkh_gltf *gltf, void *user), void *user)
{
    kkh_gltf gltf = {.load = load};
    kkh_status status = open_gltf(&gltf);
    if (status == KKH_OK)
        status = use(&gltf, user);
    cJSON_Delete(gltf.root);
    return status;
}

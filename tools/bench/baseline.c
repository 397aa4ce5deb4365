/* Where the description leaves a choice, this takes the faster one: sliders are an array and not a map, a
 * target's factors are found once, and vertices are split through a flat hash table. */
#include "baseline.h"

#include "look/look.h"
#include "shape/weights.h"

#include "base/maths.h"

#include <cglm/cglm.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESHES = 6,
    MOST_WEIGHTS = 16
};

typedef struct sparse_target {
    size_t count;
    uint16_t *vertices;
    kkh_vec3 *offsets;
} sparse_target;

typedef struct influences {
    size_t count;
    uint16_t bones[MOST_WEIGHTS];
    float weights[MOST_WEIGHTS];
} influences;

struct baseline_pack {
    const kkh_pack *source;
    sparse_target *targets;
    influences *influences;
    uint32_t groups[MESHES];
};

typedef struct vertex {
    kkh_vec3 position;
    kkh_vec3 normal;
    float uv[2];
    uint16_t bones[4];
    float weights[4];
    uint32_t source;
} vertex;

typedef struct mesh {
    size_t vertex_count;
    size_t index_count;
    vertex *vertices;
    uint32_t *indices;
    kkh_vec3 low;
    kkh_vec3 high;
} mesh;

typedef struct bone {
    float world[16];
    float local[16];
    float inverse_bind[16];
} bone;

struct baseline_human {
    const baseline_pack *pack;
    bool has_macro_shape;
    float macros[KKH_MAX_SLIDERS];
    kkh_vec3 *macro_shape;
    kkh_vec3 *shape;
    mesh meshes[MESHES];
    bone *bones;
};

static void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static sparse_target list_offsets(const int16_t *offsets, size_t vertex_count)
{
    sparse_target target = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t at = 0, listed = 0; at < vertex_count; at++) {
            const int16_t *offset = offsets + 3 * at;
            if ((offset[0] | offset[1] | offset[2]) == 0)
                continue;
            if (pass == 0) {
                target.count++;
                continue;
            }
            target.vertices[listed] = (uint16_t)at;
            target.offsets[listed++] = kkh_v3_scale(kkh_v3(offset[0], offset[1], offset[2]), 1e-4f);
        }
        if (pass == 0) {
            target.vertices = checked(calloc(target.count + 1, sizeof *target.vertices));
            target.offsets = checked(calloc(target.count + 1, sizeof *target.offsets));
        }
    }
    return target;
}

baseline_pack *baseline_pack_create(const kkh_pack *pack)
{
    static const char *const names[MESHES] = {
        "body", "helper-l-eye", "helper-r-eye", "helper-upper-teeth", "helper-lower-teeth", "helper-tongue"};
    baseline_pack *made = checked(calloc(1, sizeof *made));
    made->source = pack;
    made->targets = checked(calloc(pack->info.target_count, sizeof *made->targets));
    int16_t *offsets = checked(calloc(pack->info.vertex_count, 3 * sizeof *offsets));
    for (uint32_t target = 0; target < pack->info.target_count; target++) {
        kkh_layers_expand(&pack->layers, target, offsets);
        made->targets[target] = list_offsets(offsets, pack->info.vertex_count);
    }
    free(offsets);
    made->influences = checked(calloc(pack->info.vertex_count, sizeof *made->influences));
    for (uint32_t index = 0; index < pack->info.bone_count; index++) {
        for (uint32_t at = 0; at < pack->bones[index].weight_count; at++) {
            influences *list = &made->influences[pack->bones[index].weight_vertices[at]];
            if (list->count < MOST_WEIGHTS) {
                list->bones[list->count] = (uint16_t)index;
                list->weights[list->count++] = pack->bones[index].weights[at];
            }
        }
    }
    for (size_t at = 0; at < MESHES; at++)
        while (made->groups[at] < pack->group_count &&
               strcmp(pack->group_names[made->groups[at]], names[at]) != 0)
            made->groups[at]++;
    return made;
}

void baseline_pack_destroy(baseline_pack *pack)
{
    for (uint32_t target = 0; target < pack->source->info.target_count; target++) {
        free(pack->targets[target].vertices);
        free(pack->targets[target].offsets);
    }
    free(pack->targets);
    free(pack->influences);
    free(pack);
}

typedef struct sum {
    const baseline_pack *pack;
    kkh_vec3 *shape;
} sum;

static void add_target(void *user, uint32_t index, int32_t fixed_weight)
{
    const sum *into = user;
    const sparse_target target = into->pack->targets[index];
    const float weight = (float)fixed_weight / KKH_WEIGHT_ONE;
    kkh_vec3 *shape = into->shape;
    for (size_t at = 0; at < target.count; at++)
        shape[target.vertices[at]] =
            kkh_v3_add_scaled(shape[target.vertices[at]], target.offsets[at], weight);
}

static void morph(baseline_human *human, const kkh_look *look)
{
    const kkh_pack *pack = human->pack->source;
    const size_t count = pack->info.vertex_count;
    bool cached = human->has_macro_shape;
    for (uint32_t slider = 0; slider < pack->info.slider_count; slider++) {
        const float value =
            pack->sliders[slider].shown.flags & KKH_SLIDER_MACRO ? look->values[slider] : 0.0f;
        cached = cached && human->macros[slider] == value;
        human->macros[slider] = value;
    }
    if (!cached) {
        for (size_t at = 0; at < count; at++)
            human->macro_shape[at] = kkh_v3_scale(kkh_v3_at(pack->positions, at), 0.1f);
        kkh_weight_changes(pack, NULL, human->macros, add_target, &(sum){human->pack, human->macro_shape});
        human->has_macro_shape = true;
    }
    memcpy(human->shape, human->macro_shape, count * sizeof *human->shape);
    kkh_weight_changes(pack, human->macros, look->values, add_target, &(sum){human->pack, human->shape});

    float floor = FLT_MAX;
    for (size_t at = 0; at < human->meshes[0].vertex_count; at++)
        floor = kkh_min(floor, human->shape[human->meshes[0].vertices[at].source].y);
    for (size_t at = 0; at < count; at++)
        human->shape[at].y -= floor;
}

static void update_mesh(const baseline_human *human, uint32_t group, mesh *out)
{
    const kkh_pack *pack = human->pack->source;
    const kkh_vec3 *shape = human->shape;
    kkh_vec3 *normals = checked(calloc(pack->info.vertex_count, sizeof *normals));
    for (size_t face = 0; face < pack->face_count; face++) {
        if (pack->face_groups[face] != group)
            continue;
        const uint32_t *corners = pack->face_vertices + 4 * face;
        const kkh_vec3 normal = kkh_v3_cross(kkh_v3_sub(shape[corners[2]], shape[corners[0]]),
                                             kkh_v3_sub(shape[corners[3]], shape[corners[1]]));
        for (size_t corner = 0; corner < 4; corner++)
            normals[corners[corner]] = kkh_v3_add(normals[corners[corner]], normal);
    }
    for (size_t at = 0; at < pack->info.vertex_count; at++)
        normals[at] = kkh_v3_unit(normals[at]);
    kkh_vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX};
    kkh_vec3 high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (vertex *each = out->vertices; each < out->vertices + out->vertex_count; each++) {
        each->position = shape[each->source];
        each->normal = normals[each->source];
        low = kkh_v3_min(low, each->position);
        high = kkh_v3_max(high, each->position);
    }
    out->low = low;
    out->high = high;
    free(normals);
}

static kkh_vec3 joint_at(const baseline_human *human, uint32_t index)
{
    const kkh_pack_joint *joint = &human->pack->source->joints[index];
    kkh_vec3 total = {0.0f, 0.0f, 0.0f};
    for (uint32_t at = 0; at < joint->count; at++)
        total = kkh_v3_add(total, human->shape[joint->vertices[at]]);
    return kkh_v3_scale(total, 1.0f / (float)joint->count);
}

static void update_bone(baseline_human *human, uint32_t index)
{
    const kkh_pack_bone *source = &human->pack->source->bones[index];
    const kkh_vec3 head = joint_at(human, source->head);
    const kkh_vec3 y = kkh_v3_unit(kkh_v3_sub(joint_at(human, source->tail), head));
    kkh_vec3 x = kkh_v3_perpendicular(y);
    if (source->plane[0] != KKH_NONE) {
        const kkh_vec3 corner = joint_at(human, source->plane[0]);
        const kkh_vec3 normal = kkh_v3_cross(kkh_v3_sub(joint_at(human, source->plane[1]), corner),
                                             kkh_v3_sub(joint_at(human, source->plane[2]), corner));
        x = kkh_v3_unit_or(kkh_v3_reject(normal, y), x);
    }
    const kkh_vec3 z = kkh_v3_cross(x, y);
    mat4 world = {
        {x.x, x.y, x.z, 0.0f}, {y.x, y.y, y.z, 0.0f}, {z.x, z.y, z.z, 0.0f}, {head.x, head.y, head.z, 1.0f}};
    mat4 parent = GLM_MAT4_IDENTITY_INIT;
    mat4 result;
    bone *out = &human->bones[index];
    if (source->parent != KKH_NONE)
        memcpy(parent, human->bones[source->parent].world, sizeof parent);
    memcpy(out->world, world, sizeof world);
    glm_mat4_inv(world, result);
    memcpy(out->inverse_bind, result, sizeof result);
    glm_mat4_inv(parent, result);
    glm_mat4_mul(result, world, parent);
    memcpy(out->local, parent, sizeof parent);
}

void baseline_reshape(baseline_human *human, const kkh_look *look)
{
    morph(human, look);
    for (size_t at = 0; at < MESHES; at++)
        update_mesh(human, human->pack->groups[at], &human->meshes[at]);
    for (uint32_t index = 0; index < human->pack->source->info.bone_count; index++)
        update_bone(human, index);
}

static vertex make_vertex(const baseline_pack *pack, uint32_t source, size_t uv)
{
    vertex made = {.uv = {pack->source->uvs[2 * uv], 1.0f - pack->source->uvs[2 * uv + 1]}, .source = source};
    const influences *list = &pack->influences[source];
    for (size_t at = 0; at < list->count; at++) {
        size_t place = 4;
        for (; place > 0 && made.weights[place - 1] < list->weights[at]; place--) {
            if (place < 4) {
                made.weights[place] = made.weights[place - 1];
                made.bones[place] = made.bones[place - 1];
            }
        }
        if (place < 4) {
            made.weights[place] = list->weights[at];
            made.bones[place] = list->bones[at];
        }
    }
    const float total =
        kkh_max(made.weights[0] + made.weights[1] + made.weights[2] + made.weights[3], FLT_MIN);
    for (size_t place = 0; place < 4; place++)
        made.weights[place] /= total;
    return made;
}

static void split_mesh(const baseline_pack *pack, uint32_t group, mesh *out)
{
    typedef struct entry {
        uint32_t uv;
        uint32_t vertex; /* plus 1 */
    } entry;
    const kkh_pack *source = pack->source;
    size_t face_count = 1;
    for (size_t face = 0; face < source->face_count; face++)
        face_count += source->face_groups[face] == group;
    size_t size = 16;
    while (size < 4 * face_count)
        size *= 2;
    entry *table = checked(calloc(size, sizeof *table));
    out->vertices = checked(malloc(4 * face_count * sizeof *out->vertices));
    out->indices = checked(malloc(6 * face_count * sizeof *out->indices));
    for (size_t face = 0; face < source->face_count; face++) {
        if (source->face_groups[face] != group)
            continue;
        uint32_t corners[4];
        for (size_t corner = 0; corner < 4; corner++) {
            const uint32_t point = source->face_vertices[4 * face + corner];
            const uint32_t uv = source->face_uvs[4 * face + corner];
            size_t slot = (point * 31u + uv) & (size - 1);
            while (table[slot].vertex &&
                   (table[slot].uv != uv || out->vertices[table[slot].vertex - 1].source != point))
                slot = (slot + 1) & (size - 1);
            if (!table[slot].vertex) {
                out->vertices[out->vertex_count++] = make_vertex(pack, point, uv);
                table[slot] = (entry){uv, (uint32_t)out->vertex_count};
            }
            corners[corner] = table[slot].vertex - 1;
        }
        const uint32_t triangles[] = {corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]};
        memcpy(out->indices + out->index_count, triangles, sizeof triangles);
        out->index_count += 6;
    }
    free(table);
}

baseline_human *baseline_bake(const baseline_pack *pack, const kkh_look *look)
{
    const kkh_pack_info *info = &pack->source->info;
    baseline_human *human = checked(calloc(1, sizeof *human));
    human->pack = pack;
    human->macro_shape = checked(malloc(info->vertex_count * sizeof(kkh_vec3)));
    human->shape = checked(malloc(info->vertex_count * sizeof(kkh_vec3)));
    human->bones = checked(malloc(info->bone_count * sizeof(bone)));
    for (size_t at = 0; at < MESHES; at++)
        split_mesh(pack, pack->groups[at], &human->meshes[at]);
    baseline_reshape(human, look);
    return human;
}

void baseline_human_destroy(baseline_human *human)
{
    for (size_t at = 0; at < MESHES; at++) {
        free(human->meshes[at].vertices);
        free(human->meshes[at].indices);
    }
    free(human->macro_shape);
    free(human->shape);
    free(human->bones);
    free(human);
}

float baseline_distance(const baseline_human *human, const kkh_body *body)
{
    float farthest = 0.0f;
    for (size_t at = 0; at < body->vertex_count; at++)
        farthest = kkh_max(
            farthest, kkh_v3_distance(kkh_v3_at(body->positions, at), human->shape[body->source_vertex[at]]));
    return farthest;
}

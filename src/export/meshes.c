/* The meshes: a primitive for each surface of each level, sorted by whether a morph moves it. */
#include "export/writer.h"

#include "export/tint/tint.h"

#include <kkhuman/human.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A colour image that was tinted with its UVs left alone, which lower levels use again. */
typedef struct tinted_surface {
    const kkh_surface *surface;
    kkh_material material;
} tinted_surface;

typedef struct mesh_writer {
    kkh_glb_writer *glb;
    tinted_surface *tinted;
    uint32_t tinted_count;
} mesh_writer;

/* The vertex colours of someone's own mesh are their data, and are written as they came. */
static bool is_imported(const kkh_body *body, const char *surface)
{
    if (body->made && body->made->producer == KKH_MADE_FROM_LOOK)
        return false;
    const kkh_body *undressed = body->made ? body->made->undressed : NULL;
    for (uint32_t at = 0; undressed && at < undressed->surface_count; at++)
        if (undressed->surfaces[at].name && strcmp(undressed->surfaces[at].name, surface) == 0)
            return true;
    return !undressed;
}

static const kkh_material *earlier_tint(const mesh_writer *meshes, const kkh_primitive *primitive)
{
    for (const tinted_surface *each = meshes->tinted; each < meshes->tinted + meshes->tinted_count; each++) {
        const kkh_material *source = each->surface->material;
        bool same = kkh_same_image(source->colour_image, primitive->material.colour_image) &&
                    each->surface->name && strcmp(each->surface->name, primitive->name) == 0;
        for (size_t channel = 0; channel < 4; channel++)
            same = same && source->colour[channel] == primitive->material.colour[channel];
        if (same)
            return &each->material;
    }
    return NULL;
}

static kkh_status remove_colours(mesh_writer *meshes, const kkh_surface *surface, uint32_t level,
                                 kkh_primitive *primitive)
{
    kkh_glb_writer *glb = meshes->glb;
    if (!primitive->colours || (glb->options.flags & KKH_GLB_VERTEX_COLOURS) ||
        is_imported(primitive->body, primitive->name))
        return KKH_OK;
    const kkh_material *earlier = level > 0 ? earlier_tint(meshes, primitive) : NULL;
    if (earlier) {
        primitive->material.colour_image = earlier->colour_image;
        memcpy(primitive->material.colour, earlier->colour, sizeof earlier->colour);
        primitive->colours = NULL;
        return KKH_OK;
    }
    const kkh_tint_result result = kkh_bake_tint(&glb->scratch, primitive);
    if (level == 0 && result == KKH_TINT_IN_PLACE && surface->material->colour_image)
        meshes->tinted[meshes->tinted_count++] = (tinted_surface){surface, primitive->material};
    return result == KKH_TINT_NO_MEMORY ? kkh_fail_memory(glb->error) : KKH_OK;
}

/* The bytes of the distinct images of pixels, and where the largest is kept. */
static uint64_t weigh_images(kkh_primitive *primitives, uint32_t count, const kkh_image ***largest)
{
    uint64_t total = 0;
    *largest = NULL;
    for (size_t at = 0; at < KKH_MATERIAL_IMAGES * (size_t)count; at++) {
        const kkh_image **image =
            kkh_material_image(&primitives[at / KKH_MATERIAL_IMAGES].material, at % KKH_MATERIAL_IMAGES);
        bool counts = *image && !(*image)->mime_type;
        for (size_t before = 0; counts && before < at; before++)
            counts = *image != *kkh_material_image(&primitives[before / KKH_MATERIAL_IMAGES].material,
                                                   before % KKH_MATERIAL_IMAGES);
        total += counts ? (*image)->size : 0;
        *largest = counts && (!*largest || (*image)->size > (**largest)->size) ? image : *largest;
    }
    return total;
}

/* Painting tints can enlarge the textures, so they are halved until they are within the tightest of the
 * bake's budgets that the body's own `own_bytes` met. */
static kkh_status keep_budget(kkh_glb_writer *glb, kkh_primitive *primitives, uint32_t count,
                              uint64_t own_bytes)
{
    const kkh_made *made = primitives->body->made;
    uint64_t limit = UINT64_MAX;
    for (size_t at = 0; made && made->bake_options && at < KKH_MAX_BUDGETS && made->bake_options->budgets[at];
         at++) {
        const uint64_t bytes = made->bake_options->budgets[at]->texture_bytes;
        limit = bytes > 0 && bytes >= own_bytes && bytes < limit ? bytes : limit;
    }
    const kkh_image **largest = NULL;
    while (limit < UINT64_MAX && weigh_images(primitives, count, &largest) > limit && (*largest)->size > 4) {
        *largest = kkh_halved_image(&glb->scratch, *largest);
        if (!*largest)
            return kkh_fail_memory(glb->error);
    }
    return KKH_OK;
}

/* Sets the flag of each vertex that some morph moves. */
static kkh_status mark_morphed(const kkh_glb_writer *glb, const kkh_body *body, bool *moved)
{
    for (uint32_t which = 0; which < body->morph_count; which++) {
        const kkh_morph *morph = &body->morphs[which];
        for (size_t at = 0; at < morph->count; at++) {
            const uint32_t vertex = morph->vertices[at];
            if (vertex >= body->vertex_count || (at > 0 && vertex <= morph->vertices[at - 1]))
                return kkh_fail(glb->error, KKH_ERROR_ARGUMENT,
                                "the vertices of the morph \"%s\" do not ascend within the body",
                                morph->name);
            for (size_t axis = 3 * at; morph->position_offsets && axis < 3 * at + 3; axis++)
                moved[vertex] |= morph->position_offsets[axis] != 0.0f;
        }
    }
    return KKH_OK;
}

static kkh_status write_morph_names(const kkh_glb_writer *glb, const kkh_body *body, kkh_json_writer *json)
{
    kkh_json_begin_array(json, "weights");
    for (uint32_t morph = 0; morph < body->morph_count; morph++) {
        const float weight = glb->options.morph_weights ? glb->options.morph_weights[morph] : 0.0f;
        if (!isfinite(weight))
            return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the weight of the morph \"%s\" is not finite",
                            body->morphs[morph].name);
        kkh_json_float(json, NULL, weight);
    }
    kkh_json_end_array(json);
    kkh_json_begin_object(json, "extras");
    kkh_json_begin_array(json, "targetNames");
    for (uint32_t morph = 0; morph < body->morph_count; morph++)
        kkh_json_string(json, NULL, body->morphs[morph].name);
    kkh_json_end_array(json);
    kkh_json_end_object(json);
    return KKH_OK;
}

/* The first mesh of a level has the file's name, and levels end as Unity and Unreal expect. */
static const char *name_mesh(kkh_glb_writer *glb, uint32_t level, bool is_second)
{
    const char suffix[] = {'_', 'L', 'O', 'D', (char)('0' + level), 0};
    const size_t size = strlen(glb->options.name) + 32;
    char *name = KKH_NEW_RAW(&glb->scratch, char, size);
    if (name)
        (void)snprintf(name, size, "%s%s%s", glb->options.name, is_second ? "_still" : "",
                       glb->options.level_count > 0 ? suffix : "");
    return name;
}

static kkh_status add_mesh(kkh_glb_writer *glb, const kkh_primitive *primitives, const uint8_t *groups,
                           uint32_t count, uint32_t level, uint8_t which)
{
    kkh_glb_group *group = &glb->groups[which];
    group->meshes[level] = KKH_NONE;
    if (!memchr(groups, which, count))
        return KKH_OK;
    group->used = true;
    group->names[level] = name_mesh(glb, level, which == KKH_GLB_STILL && glb->groups[KKH_GLB_MORPHED].used);
    if (!group->names[level])
        return kkh_fail_memory(glb->error);
    kkh_json_writer *json = kkh_glb_begin(glb, KKH_GLB_MESHES, &group->meshes[level]);
    kkh_json_string(json, "name", group->names[level]);
    kkh_json_begin_array(json, "primitives");
    for (uint32_t at = 0; at < count; at++)
        if (groups[at] == which)
            KKH_TRY(kkh_glb_write_primitive(glb, json, &primitives[at], which == KKH_GLB_MORPHED));
    kkh_json_end_array(json);
    if (which == KKH_GLB_MORPHED)
        KKH_TRY(write_morph_names(glb, primitives->body, json));
    kkh_json_end_object(json);
    return KKH_OK;
}

static kkh_status add_level(mesh_writer *meshes, const kkh_body *body, uint32_t level)
{
    kkh_glb_writer *glb = meshes->glb;
    kkh_primitive *primitives = KKH_NEW(&glb->scratch, kkh_primitive, body->surface_count);
    uint8_t *groups = KKH_NEW(&glb->scratch, uint8_t, body->surface_count);
    uint32_t *renumbered = KKH_NEW_RAW(&glb->scratch, uint32_t, body->vertex_count);
    bool *moved = KKH_NEW(&glb->scratch, bool, body->vertex_count);
    if (glb->scratch.failed)
        return kkh_fail_memory(glb->error);
    KKH_TRY(mark_morphed(glb, body, moved));
    uint32_t count = 0;
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++)
        if (surface->index_count > 0)
            KKH_TRY(kkh_primitive_make(&glb->scratch, body, surface, renumbered, &primitives[count++],
                                       glb->error));
    if (count == 0)
        return kkh_fail(glb->error, KKH_ERROR_ARGUMENT, "the body has no triangles");
    const kkh_image **largest = NULL;
    const uint64_t own_bytes = weigh_images(primitives, count, &largest);
    for (uint32_t surface = 0, at = 0; surface < body->surface_count; surface++) {
        if (body->surfaces[surface].index_count == 0)
            continue;
        KKH_TRY(remove_colours(meshes, &body->surfaces[surface], level, &primitives[at]));
        bool morphed = false;
        for (uint32_t vertex = 0; vertex < primitives[at].vertex_count; vertex++)
            morphed |= moved[primitives[at].sources[vertex]];
        groups[at++] = morphed ? KKH_GLB_MORPHED : KKH_GLB_STILL;
    }
    KKH_TRY(keep_budget(glb, primitives, count, own_bytes));
    KKH_TRY(add_mesh(glb, primitives, groups, count, level, KKH_GLB_MORPHED));
    return add_mesh(glb, primitives, groups, count, level, KKH_GLB_STILL);
}

kkh_status kkh_glb_add_meshes(kkh_glb_writer *glb)
{
    mesh_writer meshes = {glb, KKH_NEW(&glb->scratch, tinted_surface, glb->body->surface_count), 0};
    if (!meshes.tinted)
        return kkh_fail_memory(glb->error);
    for (uint32_t level = 0; level <= glb->options.level_count; level++)
        KKH_TRY(add_level(&meshes, level == 0 ? glb->body : glb->options.levels[level - 1], level));
    return KKH_OK;
}

/* The library's structs, in the shapes that src/shapes.d.ts describes. */
#include "reply.h"

#include <inttypes.h>
#include <stdio.h>

void reply_transform(const kkh_transform *transform)
{
    reply_array("translation", REPLY_FLOATS, transform->translation, 3);
    reply_array("rotation", REPLY_FLOATS, transform->rotation, 4);
    reply_array("scale", REPLY_FLOATS, transform->scale, 3);
}

static void reply_item(const kkh_look *look, kkh_look_slot slot, const char *name)
{
    reply_object(NULL);
    reply_text("slot", kkh_look_slot_info(slot)->name);
    reply_text("name", name);
    reply_object("properties");
    for (uint32_t at = 0; kkh_look_slot_property(slot, at); at++) {
        const kkh_property *property = kkh_look_slot_property(slot, at);
        const float *value = kkh_look_get_property(look, slot, name, property->name);
        if (value && property->is_colour)
            reply_array(property->name, REPLY_FLOATS, value, 3);
        else if (value)
            reply_number(property->name, (double)*value);
    }
    reply_end();
    reply_end();
}

void reply_look(const kkh_look *look)
{
    reply_list("items");
    for (kkh_look_slot slot = 0; kkh_look_slot_info(slot); slot++)
        for (uint32_t at = 0; kkh_look_get_item(look, slot, at); at++)
            reply_item(look, slot, kkh_look_get_item(look, slot, at));
    reply_end();
}

static void reply_image(const char *key, const kkh_image *image)
{
    if (!image || image->mime_type)
        return;
    char id[17];
    (void)snprintf(id, sizeof id, "%016" PRIx64, image->id);
    reply_object(key);
    reply_text("id", id);
    reply_number("width", image->width);
    reply_number("height", image->height);
    if (reply_lacks_image(image->id))
        reply_array("pixels", REPLY_BYTES, image->data, image->size);
    reply_end();
}

static void reply_surfaces(const kkh_body *body)
{
    static const char *const alpha_modes[] = {"opaque", "mask", "blend"};
    reply_list("surfaces");
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const kkh_material *material = surface->material;
        reply_object(NULL);
        reply_text("name", surface->name);
        reply_number("firstIndex", surface->first_index);
        reply_number("indexCount", surface->index_count);
        reply_array("colour", REPLY_FLOATS, material->colour, 4);
        reply_number("metallic", (double)material->metallic);
        reply_number("roughness", (double)material->roughness);
        reply_number("normalScale", material->normal_scale == 0.0f ? 1.0 : (double)material->normal_scale);
        reply_text("alphaMode", alpha_modes[material->alpha_mode]);
        reply_number("alphaCutoff", (double)material->alpha_cutoff);
        reply_flag("doubleSided", material->double_sided);
        reply_object("images");
        reply_image("colour", material->colour_image);
        reply_image("normal", material->normal_image);
        reply_image("metallicRoughness", material->metallic_roughness_image);
        reply_image("occlusion", material->occlusion_image);
        reply_end();
        reply_end();
    }
    reply_end();
}

static void reply_joints(const kkh_rig *rig)
{
    reply_list("joints");
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        reply_object(NULL);
        reply_text("name", rig->names[joint]);
        reply_number("parent", rig->parents[joint] == KKH_NONE ? -1.0 : rig->parents[joint]);
        reply_transform(&rig->rest[joint]);
        reply_array("inverseBind", REPLY_FLOATS, rig->inverse_bind + 16 * (size_t)joint, 16);
        reply_end();
    }
    reply_end();
}

static void reply_bounds(const kkh_body *body)
{
    reply_array("boundsMin", REPLY_FLOATS, body->bounds_min, 3);
    reply_array("boundsMax", REPLY_FLOATS, body->bounds_max, 3);
}

void reply_body(const kkh_body *body)
{
    const size_t count = body->vertex_count;
    reply_object("body");
    reply_array("positions", REPLY_FLOATS, body->positions, 3 * count);
    reply_array("normals", REPLY_FLOATS, body->normals, 3 * count);
    reply_array("uvs", REPLY_FLOATS, body->uvs, 2 * count);
    reply_array("colours", REPLY_BYTES, body->colours, 4 * count);
    reply_array("jointIndices", REPLY_SHORTS, body->joints, 4 * count);
    reply_array("jointWeights", REPLY_FLOATS, body->weights, 4 * count);
    reply_array("indices", REPLY_INTEGERS, body->indices, body->index_count);
    reply_bounds(body);
    reply_surfaces(body);
    reply_joints(body->rig);
    reply_list("morphs");
    for (uint32_t at = 0; at < body->morph_count; at++) {
        const kkh_morph *morph = &body->morphs[at];
        reply_object(NULL);
        reply_text("name", morph->name);
        reply_array("vertices", REPLY_INTEGERS, morph->vertices, morph->count);
        reply_array("positionOffsets", REPLY_FLOATS, morph->position_offsets, 3 * (size_t)morph->count);
        reply_array("normalOffsets", REPLY_FLOATS, morph->normal_offsets, 3 * (size_t)morph->count);
        reply_end();
    }
    reply_end();
    reply_end();
}

void reply_changes(const kkh_body *body, const kkh_changes *changes)
{
    if (changes->rebuilt) {
        reply_body(body);
        return;
    }
    reply_list("moved");
    for (const kkh_range *range = changes->ranges; range < changes->ranges + changes->range_count; range++) {
        reply_object(NULL);
        reply_number("first", range->first);
        reply_array("positions", REPLY_FLOATS, body->positions + 3 * (size_t)range->first,
                    3 * (size_t)range->count);
        reply_array("normals", REPLY_FLOATS, body->normals + 3 * (size_t)range->first,
                    3 * (size_t)range->count);
        reply_end();
    }
    reply_end();
    reply_object("replaced");
    reply_bounds(body);
    if (changes->joints_moved)
        reply_joints(body->rig);
    if (changes->colours_changed)
        reply_array("colours", REPLY_BYTES, body->colours, 4 * (size_t)body->vertex_count);
    if (changes->materials_changed || changes->images_changed)
        reply_surfaces(body);
    reply_end();
}

#include "fitted/make/make.h"

#include "geometry/index_table.h"
#include "geometry/weld.h"
#include "image/colour.h"
#include "io/mesh.h"
#include "look/slots.h"

#define WELD_STEP 1e-5f /* of the mesh's longest side */

/* A surface is called "MATERIAL" or "MESH/MATERIAL". */
static kkh_span material_of(const char *surface)
{
    const char *slash = strchr(surface, '/');
    return kkh_span_of(slash ? slash + 1 : surface);
}

static bool picks(const char *name, const char *surface)
{
    return kkh_span_equals_any_case(kkh_span_of(name), "all") ||
           kkh_span_equals_any_case(kkh_span_of(surface), name) ||
           kkh_span_equals_any_case(material_of(surface), name) ||
           kkh_span_equals_any_case((kkh_span){surface, strcspn(surface, "/")}, name);
}

/* The place of the first name that picks it, or KKH_NONE. */
static uint32_t find_in(const char *const *names, const char *surface)
{
    for (uint32_t at = 0; names && names[at]; at++)
        if (picks(names[at], surface))
            return at;
    return KKH_NONE;
}

static bool is_letter(char character)
{
    return kkh_ascii_lower(character) >= 'a' && kkh_ascii_lower(character) <= 'z';
}

/* Whether the material's name has one of the words, between characters that are not letters. */
static bool has_word(const char *surface, const char *const *words)
{
    for (const char *at = material_of(surface).start; *at;) {
        size_t length = 0;
        while (is_letter(at[length]))
            length++;
        for (const char *const *word = words; *word; word++)
            if (kkh_span_equals_any_case((kkh_span){at, length}, *word))
                return true;
        at += length ? length : 1;
    }
    return false;
}

/* As has_word, but "Skin.001" and "M_Skin" are skin, and "Tiger skin" and "Eye patch" are clothes. */
static bool is_only(const char *surface, const char *const *words)
{
    kkh_span name = material_of(surface);
    const size_t prefix = strcspn(name.start, "_");
    if (prefix <= 3 && prefix < name.length && kkh_ascii_lower(name.start[0]) == 'm')
        name = kkh_span_of(name.start + prefix + 1);
    while (name.length > 0 && !is_letter(name.start[name.length - 1]))
        name.length--;
    while (*words && !kkh_span_equals_any_case(name, *words))
        words++;
    return *words != NULL;
}

static kkh_status check_names(const kkh_fit_job *job, const char *const *names)
{
    const kkh_body *source = &job->source;
    for (; names && *names; names++) {
        bool found = false;
        for (uint32_t at = 0; at < source->surface_count; at++)
            found = found || picks(*names, source->surfaces[at].name);
        for (uint32_t at = 0; !found && at < source->surface_count; at++)
            kkh_note(&job->options->reporter, KKH_NOTE_MISSING, *names, "The mesh has \"%s\".",
                     source->surfaces[at].name);
        if (!found)
            return kkh_fail(job->error, KKH_ERROR_NOT_FOUND, "no mesh or material is called \"%.*s\"",
                            KKH_SPAN_ARGS(kkh_span_of(*names)));
    }
    return KKH_OK;
}

static bool is_on_head(const kkh_body *source, const kkh_roles *roles, const kkh_surface *surface)
{
    for (uint32_t at = surface->first_index; at < surface->first_index + surface->index_count; at++) {
        const size_t first = 4 * (size_t)source->indices[at];
        const uint32_t role =
            kkh_role_weights_of(roles, source->joints + first, source->weights + first).roles[0];
        if (role != KKH_UAL_HEAD && role != KKH_UAL_NECK_01)
            return false;
    }
    return true;
}

/* A whole character's hair and crown are no part of its coat, so they are left out too. */
static void choose_surfaces(kkh_fit_job *job, bool *taken)
{
    static const char *const skin[] = {"skin", NULL};
    static const char *const features[] = {"eye", "eyes", "teeth", "tongue", NULL};
    const kkh_body *source = &job->source;
    const kkh_fit_options *options = job->options;
    bool has_skin = false, has_more = false;
    for (uint32_t at = 0; at < source->surface_count; at++) {
        job->is_skin[at] = is_only(source->surfaces[at].name, skin);
        has_skin = has_skin || job->is_skin[at];
        has_more = has_more || !job->is_skin[at];
    }
    kkh_roles roles;
    const bool drops_head =
        source->rig && has_skin && !options->take && job->asset.slot <= KKH_GARMENT_GLOVES;
    if (drops_head)
        kkh_roles_find(source->rig, &roles);
    for (uint32_t at = 0; at < source->surface_count; at++) {
        const kkh_surface *surface = &source->surfaces[at];
        const uint32_t name = find_in(options->take, surface->name);
        taken[at] = surface->index_count > 0 && (!options->take || name != KKH_NONE) &&
                    find_in(options->leave, surface->name) == KKH_NONE;
        if (!taken[at] || (options->take && kkh_span_ends_with_any_case(kkh_span_of(options->take[name]),
                                                                        material_of(surface->name).start)))
            continue;
        const bool is_wearer = has_more && has_skin && (job->is_skin[at] || is_only(surface->name, features));
        taken[at] = !is_wearer && !(drops_head && is_on_head(source, &roles, surface));
        if (!taken[at])
            kkh_note(&options->reporter, KKH_NOTE_SKIPPED, surface->name,
                     "\"%s\" is left out, since it is %s; name it to take it.", surface->name,
                     is_wearer ? "part of the wearer" : "on the head");
    }
}

static uint32_t colour_of(const kkh_fit_job *job, const char *surface)
{
    static const char *const usual[KKH_ITEM_COLOURS][5] = {
        {"colour", "color", "colour1", "color1", KKH_MESH_PLAIN_SURFACE},
        {"colour2", "color2"},
        {"colour3", "color3"}};
    const bool is_hairy = kkh_fitted_slot_is_hairy(job->asset.slot);
    if (job->options->coloured) {
        const uint32_t place = find_in(job->options->coloured, surface);
        return is_hairy && place != KKH_NONE ? 0 : place;
    }
    for (uint32_t place = 0; !is_hairy && place < KKH_ITEM_COLOURS; place++)
        for (size_t at = 0; at < KKH_COUNT_OF(usual[0]) && usual[place][at]; at++)
            if (kkh_span_equals_any_case(material_of(surface), usual[place][at]))
                return place;
    return is_hairy ? 0 : KKH_NONE;
}

static kkh_hardness hardness_of(const kkh_fit_options *options, const kkh_surface *surface)
{
    static const char *const metals[] = {"metal",  "steel",  "iron",  "gold",   "silver", "brass",
                                         "bronze", "armour", "armor", "buckle", "plate",  NULL};
    const uint32_t rigid = find_in(options->rigid, surface->name);
    const uint32_t soft = find_in(options->soft, surface->name);
    if (rigid != KKH_NONE &&
        (soft == KKH_NONE || kkh_span_equals_any_case(kkh_span_of(options->soft[soft]), "all")))
        return KKH_HARDNESS_RIGID;
    if (soft != KKH_NONE)
        return KKH_HARDNESS_SOFT;
    /* glTF's default is 1, so that says nothing. */
    const kkh_material *material = surface->material;
    const bool shines =
        material->metallic > 0.6f && material->roughness < 0.7f && !material->metallic_roughness_image;
    return shines || has_word(surface->name, metals) ? KKH_HARDNESS_METAL : KKH_HARDNESS_UNSAID;
}

static kkh_material within_range(kkh_material material)
{
    for (size_t at = 0; at < 4; at++)
        material.colour[at] = kkh_clamp(material.colour[at], 0.0f, 1.0f);
    for (size_t at = 0; at < 3; at++)
        material.emissive[at] = kkh_clamp(material.emissive[at], 0.0f, 1e3f);
    material.metallic = kkh_clamp(material.metallic, 0.0f, 1.0f);
    material.roughness = kkh_clamp(material.roughness, 0.0f, 1.0f);
    material.alpha_cutoff = kkh_clamp(material.alpha_cutoff, 0.0f, 1.0f);
    return material;
}

typedef struct copier {
    kkh_fit_job *job;
    uint32_t *new_vertex; /* for each of the source's: its latest copy, or KKH_NONE */
    uint32_t *old_vertex;
} copier;

static void copy_triangles(copier *copy, const kkh_surface *from, kkh_fitted_surface *to)
{
    kkh_fit_job *job = copy->job;
    kkh_fitted *asset = &job->asset;
    memset(job->hardness + asset->mesh.corner_count / 3, (int)hardness_of(job->options, from),
           from->index_count / 3);
    for (uint32_t at = from->first_index; at < from->first_index + from->index_count; at++) {
        uint32_t *vertex = &copy->new_vertex[job->source.indices[at]];
        if (*vertex == KKH_NONE || *vertex < to->first_vertex) {
            *vertex = asset->vertex_count++;
            copy->old_vertex[*vertex] = job->source.indices[at];
        }
        asset->indices[asset->mesh.corner_count++] = *vertex;
    }
    to->vertex_count = asset->vertex_count - to->first_vertex;
    to->index_count = asset->mesh.corner_count - to->first_index;
}

/* Meshes that share a material become one surface. */
static kkh_status copy_surfaces(copier *copy, bool *taken)
{
    kkh_fit_job *job = copy->job;
    kkh_fitted *asset = &job->asset;
    const kkh_surface *surfaces = job->source.surfaces;
    for (uint32_t first = 0; first < job->source.surface_count; first++) {
        if (!taken[first])
            continue;
        if (asset->surface_count == KKH_FITTED_MAX_SURFACES)
            return kkh_fail(job->error, KKH_ERROR_TOO_LARGE, "an asset may have %d materials",
                            KKH_FITTED_MAX_SURFACES);
        kkh_fitted_surface *to = &asset->surfaces[asset->surface_count++];
        *to = (kkh_fitted_surface){.name = material_of(surfaces[first].name).start,
                                   .material = within_range(*surfaces[first].material),
                                   .colour = colour_of(job, surfaces[first].name),
                                   .first_vertex = asset->vertex_count,
                                   .first_index = asset->mesh.corner_count};
        for (uint32_t at = first; at < job->source.surface_count; at++) {
            if (taken[at] && surfaces[at].material == surfaces[first].material &&
                colour_of(job, surfaces[at].name) == to->colour) {
                copy_triangles(copy, &surfaces[at], to);
                taken[at] = false;
            }
        }
    }
    return KKH_OK;
}

/* A hard edge stays hard: vertices share a normal only if the artist gave them the same one. */
static void share_normals(const copier *copy, kkh_index_table *table)
{
    kkh_fitted *asset = &copy->job->asset;
    const float *normals = copy->job->source.normals;
    for (uint32_t vertex = 0; vertex < asset->vertex_count; vertex++) {
        uint64_t key = asset->point_of_vertex[vertex];
        for (size_t axis = 0; normals && axis < 3; axis++)
            key = key << 8 |
                  kkh_unit_byte(0.501f + 0.25f * normals[3 * (size_t)copy->old_vertex[vertex] + axis]);
        uint32_t *first = kkh_index_table_at(table, key);
        *first = *first == KKH_NONE ? vertex : *first;
        asset->shares_normal[vertex] = *first;
    }
}

static kkh_status copy_vertices(const copier *copy)
{
    kkh_fit_job *job = copy->job;
    kkh_fitted *asset = &job->asset;
    kkh_point_mesh *mesh = &asset->mesh;
    const kkh_body *source = &job->source;
    const uint32_t count = asset->vertex_count;
    asset->point_of_vertex = KKH_NEW(job->arena, uint32_t, count);
    asset->shares_normal = KKH_NEW(job->arena, uint32_t, count);
    asset->uvs = KKH_NEW(job->arena, float, 2 * (size_t)count);
    asset->colours = KKH_NEW(job->arena, uint8_t, 4 * (size_t)count);
    job->vertex_of = KKH_NEW(job->arena, uint32_t, count);
    mesh->positions = KKH_NEW(job->arena, float, 3 * (size_t)count);
    mesh->on = KKH_NEW(job->arena, kkh_role_weights, count);
    mesh->corners = KKH_NEW(job->arena, uint32_t, mesh->corner_count);
    kkh_index_table table;
    if (!kkh_index_table_make(job->arena, count, &table) || job->arena->failed)
        return kkh_fail_memory(job->error);
    for (size_t vertex = 0; vertex < count; vertex++) {
        const size_t old = copy->old_vertex[vertex];
        kkh_v3_put(mesh->positions, vertex, kkh_v3_at(source->positions, old));
        for (size_t at = 0; source->uvs && at < 2; at++)
            asset->uvs[2 * vertex + at] = kkh_clamp(source->uvs[2 * old + at], -1e5f, 1e5f);
        for (size_t at = 0; at < 4; at++)
            asset->colours[4 * vertex + at] = source->colours ? source->colours[4 * old + at] : 255;
    }
    const float size = kkh_box_longest_side(kkh_box_of(mesh->positions, NULL, count));
    const uint32_t *first = kkh_weld(job->arena, mesh->positions, count, WELD_STEP * size);
    if (!first)
        return kkh_fail_memory(job->error);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        asset->point_of_vertex[vertex] =
            first[vertex] == vertex ? mesh->count : asset->point_of_vertex[first[vertex]];
        if (first[vertex] == vertex) {
            job->vertex_of[mesh->count] = copy->old_vertex[vertex];
            kkh_v3_put(mesh->positions, mesh->count++, kkh_v3_at(mesh->positions, vertex));
        }
    }
    for (uint32_t at = 0; at < mesh->corner_count; at++)
        mesh->corners[at] = asset->point_of_vertex[asset->indices[at]];
    share_normals(copy, &table);
    return KKH_OK;
}

kkh_status kkh_fit_select(kkh_fit_job *job)
{
    const kkh_fit_options *options = job->options;
    const kkh_body *source = &job->source;
    const char *const *const lists[] = {options->take, options->leave, options->coloured, options->rigid,
                                        options->soft};
    for (size_t at = 0; at < KKH_COUNT_OF(lists); at++)
        KKH_TRY(check_names(job, lists[at]));
    bool *taken = KKH_NEW(job->arena, bool, source->surface_count);
    job->is_skin = KKH_NEW(job->arena, bool, source->surface_count);
    if (job->arena->failed)
        return kkh_fail_memory(job->error);
    choose_surfaces(job, taken);
    size_t corners = 0;
    for (uint32_t at = 0; at < source->surface_count; at++)
        corners += taken[at] ? source->surfaces[at].index_count : 0;
    if (corners == 0)
        return kkh_fail(job->error, KKH_ERROR_ARGUMENT, "all of the mesh is left out");
    if (corners / 3 > KKH_FITTED_MAX_TRIANGLES)
        return kkh_fail(job->error, KKH_ERROR_TOO_LARGE, "an asset may have %d triangles",
                        KKH_FITTED_MAX_TRIANGLES);
    copier copy = {job, KKH_NEW_RAW(job->arena, uint32_t, source->vertex_count),
                   KKH_NEW(job->arena, uint32_t, corners)};
    job->asset.indices = KKH_NEW(job->arena, uint32_t, corners);
    job->hardness = KKH_NEW(job->arena, uint8_t, corners / 3);
    if (job->arena->failed)
        return kkh_fail_memory(job->error);
    memset(copy.new_vertex, 0xFF, source->vertex_count * sizeof(uint32_t));
    KKH_TRY(copy_surfaces(&copy, taken));
    if (job->asset.vertex_count > KKH_FITTED_MAX_VERTICES)
        return kkh_fail(job->error, KKH_ERROR_TOO_LARGE, "an asset may have %d vertices",
                        KKH_FITTED_MAX_VERTICES);
    return copy_vertices(&copy);
}

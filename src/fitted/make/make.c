#include "fitted/make/make.h"

#include "autorig/source.h"
#include "body/check.h"
#include "fitted/carry/carry.h"
#include "fitted/prepared.h"
#include "io/mesh.h"
#include "look/look.h"

#include <string.h>

#define SAME_JOINT 0.004f /* metres between the joints of a file's skeleton and ours, if it is ours */
#define KEPT_SKIN 0.09f   /* the asset keeps the samples of skin that are this near it */

static size_t count_names(const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    return count;
}

static kkh_status check_options(const kkh_fit_options *options, uint32_t *slot, kkh_error *error)
{
    if (!options->name || !options->slot || !options->mesh == !options->skinned ||
        (options->on_look && options->on_body))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "kkh_fit needs a name, a slot, one mesh and at most one body");
    if ((options->flags & ~(uint32_t)KKH_FIT_PLACE) != 0 ||
        !(options->scale >= 0.0f && options->scale <= 1e6f) ||
        !(kkh_v3_length(kkh_v3_at(options->offset, 0)) <= 1e6f))
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "the options have an unknown flag, or a bad scale or offset");
    if (count_names(options->coloured) > KKH_ITEM_COLOURS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a look has %d colours for each thing that it wears",
                        KKH_ITEM_COLOURS);
    kkh_look_item item = kkh_item_blank(KKH_LOOK_CLOTHES);
    KKH_TRY(kkh_look_name_item(&item, kkh_span_of(options->name), KKH_ERROR_ARGUMENT, error));
    if (item.name[0] == '\0' || strcmp(item.name, options->name) != 0)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a name must not be empty, or start or end with a space");
    const char *const texts[] = {options->label, options->author, options->licence};
    for (size_t at = 0; at < KKH_COUNT_OF(texts); at++)
        if (texts[at] && strlen(texts[at]) > 250)
            return kkh_fail(error, KKH_ERROR_TOO_LARGE, "a label, an author or a licence may have 250 bytes");
    return kkh_fitted_slot_find(options->slot, slot, error);
}

static kkh_status take_source(kkh_fit_job *job)
{
    if (job->options->skinned) {
        KKH_TRY(kkh_body_check(job->options->skinned, job->error));
        job->source = *job->options->skinned;
        return KKH_OK;
    }
    kkh_mesh given;
    KKH_TRY(kkh_read_options(&given, sizeof given, job->options->mesh, job->error));
    KKH_TRY(kkh_check_mesh(&given, job->error));
    const kkh_mesh *mesh = kkh_copy_mesh(&given, job->arena);
    if (!mesh)
        return kkh_fail_memory(job->error);
    job->source = (kkh_body){.vertex_count = mesh->vertex_count,
                             .positions = mesh->positions,
                             .normals = mesh->normals,
                             .uvs = mesh->uvs,
                             .colours = mesh->colours,
                             .index_count = mesh->index_count,
                             .indices = mesh->indices,
                             .surface_count = mesh->surface_count,
                             .surfaces = mesh->surfaces};
    return KKH_OK;
}

/* A garment that was skinned to our own person in a modelling tool needs no carrying. */
static bool has_same_limbs(const kkh_physique *a, const kkh_physique *b)
{
    for (uint32_t role = KKH_UAL_UPPERARM_L; role < KKH_UAL_COUNT; role++)
        if (kkh_role_is_essential(role) && kkh_v3_distance(a->joints[role], b->joints[role]) > SAME_JOINT)
            return false;
    return true;
}

/* Sets `*made_on` to the job's person, or to `other` after filling it. */
static kkh_status find_made_on(kkh_fit_job *job, kkh_body_scan *other, const kkh_body_scan **made_on)
{
    const kkh_body *body = job->options->on_body;
    *made_on = &job->person;
    if (body) {
        KKH_TRY(kkh_body_check(body, job->error));
        KKH_TRY(kkh_body_scan_make(job->arena, body, NULL, other, job->error));
    } else if (job->source.rig && !job->options->on_look && !(job->options->flags & KKH_FIT_PLACE)) {
        KKH_TRY(kkh_body_scan_make(job->arena, &job->source, job->is_skin, other, job->error));
    } else {
        return KKH_OK;
    }
    if (body || !has_same_limbs(&other->physique, &job->person.physique))
        *made_on = other;
    return KKH_OK;
}

static kkh_status move_into_place(kkh_fit_job *job, const kkh_body_scan *body)
{
    const kkh_fit_options *options = job->options;
    kkh_point_mesh *mesh = &job->asset.mesh;
    const bool has_own_skeleton = body->body == &job->source;
    const float scale = options->scale > 0.0f && !has_own_skeleton ? options->scale : 1.0f;
    for (uint32_t point = 0; point < mesh->count; point++)
        kkh_v3_put(mesh->positions, point,
                   kkh_v3_scale(kkh_affine_point(&body->facing, kkh_v3_at(mesh->positions, point)), scale));
    const bool was_asked = (options->flags & KKH_FIT_PLACE) != 0;
    const bool is_loose = !was_asked && kkh_fit_is_loose_hat(job);
    if (is_loose)
        kkh_note(&options->reporter, KKH_NOTE_CLAMPED, options->name,
                 "\"%s\" was modelled about its own origin, so it is sized and put on the head.",
                 options->name);
    if (was_asked || is_loose)
        KKH_TRY(kkh_fit_place(job, body));
    for (uint32_t point = 0; point < mesh->count; point++)
        kkh_v3_put(mesh->positions, point,
                   kkh_v3_add(kkh_v3_at(mesh->positions, point), kkh_v3_at(options->offset, 0)));
    /* With its own skeleton it is in place by definition, and its slot is checked once it has been carried.
     */
    return has_own_skeleton ? KKH_OK : kkh_fit_check_place(job, body, false);
}

/* The mesh's own weights, or else those of the skin under it. */
static kkh_status find_roles(kkh_fit_job *job, const kkh_body_scan *body)
{
    kkh_point_mesh *mesh = &job->asset.mesh;
    if (job->source.rig) {
        kkh_roles roles;
        kkh_roles_find(job->source.rig, &roles);
        for (uint32_t point = 0; point < mesh->count; point++) {
            const size_t first = 4 * (size_t)job->vertex_of[point];
            mesh->on[point] =
                kkh_role_weights_of(&roles, job->source.joints + first, job->source.weights + first);
        }
        return KKH_OK;
    }
    const kkh_limb_share *limbs = kkh_scan_find_limbs(job->arena, body, mesh);
    if (!limbs)
        return kkh_fail_memory(job->error);
    for (uint32_t point = 0; point < mesh->count; point++) {
        const kkh_hit hit = kkh_scan_nearest(body, kkh_v3_at(mesh->positions, point), limbs[point], NULL);
        mesh->on[point] = kkh_fitted_slot_at(job->asset.slot)->on_head
                              ? (kkh_role_weights){{KKH_UAL_HEAD}, {1.0f}}
                              : kkh_scan_weights_at(body, &hit);
    }
    return KKH_OK;
}

/* With no bare feet in the file, the shoes tell how long they were. */
static void measure_feet_by_shoes(const kkh_point_mesh *mesh, float metre, kkh_physique *physique)
{
    const kkh_vec3 leather = {0.0f, 0.0f, 0.012f * metre};
    for (uint32_t side = 0; side < 2; side++) {
        kkh_box shoe = KKH_BOX_EMPTY;
        for (uint32_t point = 0; point < mesh->count; point++) {
            const kkh_vec3 position = kkh_v3_at(mesh->positions, point);
            const float leg = kkh_limb_share_of(&mesh->on[point]).leg;
            if ((side ? -leg : leg) > 0.5f && position.y < physique->floor + 0.05f * metre)
                kkh_box_add(&shoe, position);
        }
        if (kkh_box_is_empty(physique->feet[side]) && !kkh_box_is_empty(shoe) &&
            kkh_box_size(shoe).z > 0.17f * metre)
            physique->feet[side] = (kkh_box){kkh_v3_add(shoe.low, leather), kkh_v3_sub(shoe.high, leather)};
    }
}

static kkh_status carry_over(kkh_fit_job *job, const kkh_body_scan *made_on)
{
    kkh_physique from = made_on->physique;
    measure_feet_by_shoes(&job->asset.mesh, made_on->metre, &from);
    if (!kkh_carry(&job->arena->allocator, &job->asset.mesh, job->asset.slot, &from, &job->person))
        return kkh_fail_memory(job->error);
    return kkh_fit_check_place(job, &job->person, true);
}

static kkh_status list_hidden_skin(kkh_fit_job *job)
{
    const kkh_point_mesh *mesh = &job->asset.mesh;
    const kkh_body *body = job->wearer->body;
    kkh_mhclo *binding = &job->asset.binding;
    const uint32_t id_count = job->asset.pack_vertex_count;
    binding->deleted = KKH_NEW(job->arena, uint32_t, id_count);
    if (binding->deleted && kkh_fitted_slot_is_hairy(job->asset.slot))
        return KKH_OK;
    const bool *hidden =
        kkh_scan_find_hidden(job->arena, &job->person, mesh->positions, mesh->corners, mesh->corner_count);
    bool *is_listed = KKH_NEW(job->arena, bool, id_count);
    if (!hidden || !is_listed || !binding->deleted)
        return kkh_fail_memory(job->error);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        is_listed[body->source_vertex[vertex]] |= hidden[vertex];
    for (uint32_t id = 0; id < id_count; id++)
        if (is_listed[id])
            binding->deleted[binding->deleted_count++] = id;
    return KKH_OK;
}

/* What kkh_dress needs to carry the asset on to a body that no look made, with no pack at hand. */
static kkh_status keep_person(kkh_fit_job *job)
{
    kkh_fitted *asset = &job->asset;
    kkh_point_mesh *mesh = &asset->mesh;
    const kkh_physique *person = &job->person.physique;
    kkh_laid_mesh laid;
    KKH_TRY(kkh_fitted_weigh(job->arena, job->wearer, asset, &laid, job->error));
    for (size_t point = 0; point < mesh->count; point++)
        mesh->on[point] =
            kkh_role_weights_of(&job->person.roles, laid.joints + 4 * point, laid.weights + 4 * point);
    asset->physique = *person;
    asset->physique.sample_count = 0;
    asset->physique.samples = KKH_NEW(job->arena, kkh_skin_sample, person->sample_count);
    kkh_aabb_tree tree;
    if (!asset->physique.samples || !kkh_aabb_tree_of_triangles(job->arena, mesh->positions, mesh->corners,
                                                                mesh->corner_count / 3, &tree))
        return kkh_fail_memory(job->error);
    for (uint32_t at = 0; at < person->sample_count && at < KKH_FITTED_MAX_SAMPLES; at++)
        if (kkh_nearest(&tree, person->samples[at].position, KEPT_SKIN * job->person.metre, NULL).item !=
            KKH_NONE)
            asset->physique.samples[asset->physique.sample_count++] = person->samples[at];
    return KKH_OK;
}

static kkh_status make_asset(kkh_fit_job *job)
{
    kkh_body_scan other;
    const kkh_body_scan *made_on = NULL;
    KKH_TRY(check_options(job->options, &job->asset.slot, job->error));
    KKH_TRY(take_source(job));
    KKH_TRY(kkh_fit_select(job));
    KKH_TRY(kkh_body_scan_make(job->arena, job->wearer->body, NULL, &job->person, job->error));
    KKH_TRY(find_made_on(job, &other, &made_on));
    KKH_TRY(move_into_place(job, made_on));
    KKH_TRY(find_roles(job, made_on));
    KKH_TRY(kkh_fit_find_pieces(job, made_on));
    if (made_on != &job->person)
        KKH_TRY(carry_over(job, made_on));
    KKH_TRY(kkh_fit_bind(job));
    KKH_TRY(list_hidden_skin(job));
    return keep_person(job);
}

kkh_buffer *kkh_fit_on(const kkh_wearer *wearer, const kkh_fit_options *options, kkh_error *error)
{
    const kkh_allocator *allocator = &wearer->options->allocator;
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_fit_job *job = KKH_NEW(&arena, kkh_fit_job, 1);
    if (!job) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    job->options = options;
    job->wearer = wearer;
    job->arena = &arena;
    job->error = error;
    const kkh_fitted_label label = {options->name, options->label, options->author, options->licence};
    kkh_buffer *file =
        make_asset(job) == KKH_OK ? kkh_fitted_write(&job->asset, &label, allocator, error) : NULL;
    kkh_arena_release(&arena);
    return file;
}

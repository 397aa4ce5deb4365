#include "human/human.h"

#include "body/check.h"
#include "geometry/simplify.h"

#include <string.h>

enum {
    DEFAULT_HAIR_TRIANGLES = 15000,
    MOST_HAIR_TRIANGLES = 1000000,
    KNOWN_FLAGS = KKH_BAKE_TANGENTS | KKH_BAKE_FACE_SHAPES | KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE |
                  KKH_BAKE_SPRING_BONES
};

static kkh_status check_options(const kkh_bake_options *options, kkh_error *error)
{
    if ((options->flags & ~(uint32_t)KNOWN_FLAGS) != 0 || (uint32_t)options->skeleton > KKH_SKELETON_UAL ||
        (uint32_t)options->rest_pose > KKH_REST_T)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the options have an unknown flag, skeleton or rest pose");
    if (options->lod >= KKH_LEVELS)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "there is no level of detail %u; the lowest is %d",
                        options->lod, KKH_LEVELS - 1);
    if (options->hair_triangles > MOST_HAIR_TRIANGLES)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "hair may have at most %d triangles",
                        MOST_HAIR_TRIANGLES);
    return KKH_OK;
}

static uint32_t flags_for(const kkh_human *human, const kkh_look *look)
{
    return kkh_look_is_minor(look) ? human->asked.flags & ~(uint32_t)KKH_BAKE_NO_BASE_LAYER
                                   : human->asked.flags;
}

/* The look that the body was baked from, however often it has been dressed since; or NULL. */
static const kkh_look *look_behind(const kkh_body *body)
{
    while (body->made && body->made->undressed)
        body = body->made->undressed;
    return body->made && body->made->producer == KKH_MADE_FROM_LOOK ? body->made->look : NULL;
}

kkh_human *kkh_human_create(const kkh_look *look, const kkh_bake_options *options, kkh_error *error)
{
    kkh_bake_options asked;
    if (!look) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "the look is NULL");
        return NULL;
    }
    if (kkh_read_options(&asked, sizeof asked, options, error) != KKH_OK ||
        check_options(&asked, error) != KKH_OK)
        return NULL;
    kkh_arena arena = kkh_arena_make(asked.allocator.allocate ? &asked.allocator : kkh_look_allocator(look));
    kkh_human *human = KKH_NEW(&arena, kkh_human, 1);
    if (!human) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    human->arena = arena;
    human->own_cache.allocator = arena.allocator;
    kkh_look_assign(&human->look, look);
    human->asked = human->options = asked;
    human->options.allocator = arena.allocator;
    human->options.flags = flags_for(human, look);
    if (asked.hair_triangles == 0)
        human->options.hair_triangles = DEFAULT_HAIR_TRIANGLES;
    human->holder = kkh_cache_holder(look->pack ? look->pack->cache : &human->own_cache, &arena.allocator);
    human->wearer.cache = &human->holder;
    human->wearer.options = &human->options;
    return human;
}

bool kkh_human_shape(kkh_human *human, const kkh_look *look)
{
    float values[KKH_MAX_SLIDERS];
    if (!human->bare)
        return false;
    kkh_look_shape_values(look, values);
    return kkh_bare_update(human->bare, values, kkh_ear_length(look));
}

static kkh_status start_rig(kkh_human *human, kkh_error *error)
{
    if (human->options.skeleton == KKH_SKELETON_UAL) {
        kkh_ual_rig *ual = human->ual = KKH_NEW(&human->arena, kkh_ual_rig, 1);
        if (!ual)
            return kkh_fail_memory(error);
        KKH_TRY(kkh_ual_binding_get(human->look.pack, &ual->binding, error));
        ual->rig =
            (kkh_rig){KKH_UAL_COUNT, kkh_ual_names, kkh_ual_parents, ual->rest, ual->inverse_bind[0], NULL};
    }
    human->rig = human->ual ? human->ual->rig : *human->wearer.body->rig;
    human->rig.rest = human->rest = KKH_NEW_RAW(&human->arena, kkh_transform, human->rig.joint_count);
    human->rig.inverse_bind = human->inverse_bind =
        KKH_NEW_RAW(&human->arena, float, 16 * (size_t)human->rig.joint_count);
    human->made.look = &human->look;
    human->made.bake_options = &human->asked;
    return human->arena.failed ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_human_start_from_look(kkh_human *human, kkh_error *error)
{
    const kkh_pack *pack = human->look.pack;
    if (!pack)
        return kkh_fail(error, KKH_ERROR_ARGUMENT,
                        "a look that has no pack cannot be baked, only put on a body");
    if (human->options.rest_pose == KKH_REST_T && human->options.skeleton != KKH_SKELETON_UAL)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the T rest pose needs the UAL skeleton");
    KKH_TRY(kkh_bare_create(&human->arena, pack, &human->bare, error));
    KKH_TRY(kkh_ears_prepare(&human->look, &human->bare->ears, error));
    const kkh_bare *reference = NULL;
    KKH_TRY(kkh_bare_reference(pack, &reference, error));
    if (!human->options.assets)
        kkh_bare_leave_out_helpers(human->bare);
    if (human->is_distant)
        KKH_TRY(kkh_bare_make_distant(human->bare, reference, error));
    human->wearer =
        (kkh_wearer){.body = &human->bare->body,
                     .reference = &reference->body,
                     .cache = human->wearer.cache,
                     .pack = pack,
                     .points = human->bare->shape.points,
                     .point_of = human->bare->shape.plan->point_of,
                     .reference_points = reference->shape.points,
                     .point_count = human->bare->shape.plan->point_count,
                     .floor = &human->bare->shape.floor,
                     .minor = kkh_look_is_minor(&human->look),
                     .is_fitted_once = human->is_transient && !(human->options.flags & KKH_BAKE_FACE_SHAPES),
                     .kernel = pack->info.kernel,
                     .options = &human->options};
    /* From afar, parted lips and wide lids are a fraction of a pixel. */
    if (!(human->options.flags & KKH_BAKE_PLAIN_FACE) &&
        (!human->is_distant || human->options.flags & KKH_BAKE_FACE_SHAPES))
        KKH_TRY(kkh_face_rest_prepare(&human->wearer, &human->bare->rest, error));
    (void)kkh_human_shape(human, &human->look);
    human->made.producer = KKH_MADE_FROM_LOOK;
    return start_rig(human, error);
}

/* A copy with one float more, as the wearer promises. */
static const float *padded_copy(kkh_arena *arena, const float *triples, size_t count)
{
    float *copy = KKH_NEW(arena, float, 3 * count + 1);
    return copy ? memcpy(copy, triples, 3 * count * sizeof *copy) : NULL;
}

kkh_status kkh_human_start_from_body(kkh_human *human, const kkh_body *body, kkh_error *error)
{
    KKH_TRY(kkh_body_check(body, error));
    kkh_body *copy = kkh_arena_copy(&human->arena, body, 1, sizeof *body);
    if (!copy)
        return kkh_fail_memory(error);
    copy->positions = padded_copy(&human->arena, body->positions, body->vertex_count);
    copy->normals = padded_copy(&human->arena, body->normals, body->vertex_count);
    human->options.skeleton = KKH_SKELETON_MAKEHUMAN;
    human->options.rest_pose = KKH_REST_AS_MODELLED;
    human->wearer.body = human->wearer.reference = copy;
    human->holder = kkh_cache_holder(&human->own_cache, &human->arena.allocator);
    if (body->made)
        human->made = *body->made;
    human->made.undressed = body;
    human->body_look = look_behind(body);
    human->wearer.minor = human->body_look && kkh_look_is_minor(human->body_look);
    const kkh_pack *pack = human->look.pack;
    KKH_TRY(kkh_kernel_resolve(pack ? pack->info.kernel : KKH_KERNEL_BEST, &human->wearer.kernel, error));
    return start_rig(human, error);
}

kkh_status kkh_human_start_beside(kkh_human *human, const kkh_human *other, kkh_error *error)
{
    human->bare = other->bare;
    human->body_look = other->body_look;
    human->made = other->made;
    human->wearer = other->wearer;
    human->wearer.thinned = human->wearer.budgeted = human->wearer.never_blends = false;
    human->wearer.options = &human->options;
    human->options.skeleton = other->options.skeleton;
    human->options.rest_pose = other->options.rest_pose;
    return start_rig(human, error);
}

static void put_on(kkh_human *human, kkh_attire *attire, kkh_changes *changes)
{
    kkh_attire_destroy(human->attire);
    human->attire = attire;
    human->body = attire->body;
    human->body.rig = &human->rig;
    human->body.made = &human->made;
    kkh_attire_paint(human, &human->look, NULL, changes);
    kkh_human_finish(human, true, changes);
    changes->colours_changed = changes->materials_changed = changes->images_changed = changes->rebuilt = true;
}

kkh_status kkh_human_put_on(kkh_human *human, kkh_error *error)
{
    kkh_attire *attire = NULL;
    KKH_TRY(kkh_attire_create(human, &human->look, &attire, error));
    if (attire)
        put_on(human, attire, &(kkh_changes){0});
    return KKH_OK;
}

void kkh_human_free(kkh_human *human)
{
    if (!human)
        return;
    kkh_attire_destroy(human->attire);
    kkh_cache_release(&human->holder);
    kkh_cache_release(&human->own_cache);
    kkh_arena_release(&human->arena);
}

void kkh_human_take_look(const kkh_human *human, kkh_look *to, const kkh_look *look)
{
    kkh_look_assign(to, look);
    if (human->wearer.pack)
        to->pack = human->wearer.pack;
}

void kkh_human_follow(kkh_human *human, const kkh_look *look, bool moved, kkh_changes *changes)
{
    *changes = (kkh_changes){0};
    if (moved) {
        kkh_wearer wearer = human->wearer;
        wearer.moved_points = human->bare->shape.moved;
        wearer.moved_vertices = wearer.moved_points ? human->bare->surfacing.moved_vertices : NULL;
        kkh_attire_fit(human->attire, &wearer);
        kkh_human_finish(human, false, changes);
    }
    kkh_attire_paint(human, look, &human->look, changes);
    kkh_human_take_look(human, &human->look, look);
}

kkh_status kkh_human_restyle(kkh_human *human, const kkh_look *look, kkh_changes *changes, kkh_error *error)
{
    kkh_look wanted = {0};
    kkh_human_take_look(human, &wanted, look);
    if (human->bare)
        KKH_TRY(kkh_ears_prepare(&wanted, &human->bare->ears, error));
    const uint32_t old_flags = human->options.flags;
    const bool was_minor = human->wearer.minor;
    human->options.flags = flags_for(human, look);
    human->wearer.minor = human->bare ? kkh_look_is_minor(look) : was_minor;
    (void)kkh_human_shape(human, look);
    kkh_attire *attire = NULL;
    const kkh_status status = kkh_attire_create(human, &wanted, &attire, error);
    if (status != KKH_OK) {
        human->options.flags = old_flags;
        human->wearer.minor = was_minor;
        (void)kkh_human_shape(human, &human->look); /* exactly as it was, since the sums are integers */
        return status;
    }
    *changes = (kkh_changes){0};
    kkh_look_assign(&human->look, &wanted);
    put_on(human, attire, changes);
    return KKH_OK;
}

const kkh_wearer *kkh_human_wearer_with_helpers(kkh_human *human)
{
    kkh_shape *shape = human->bare ? &human->bare->shape : NULL;
    if (shape && shape->block_count < shape->plan->layers->block_count) {
        const int32_t *least_weights = shape->least_weights;
        kkh_shape_start(shape, shape->plan, true, shape->points);
        shape->least_weights = least_weights;
        (void)kkh_human_shape(human, &human->look);
    }
    return &human->wearer;
}

kkh_status kkh_human_pack_positions(kkh_human *human, float *xyz)
{
    if (!human || !human->bare)
        return KKH_ERROR_ARGUMENT;
    (void)kkh_human_wearer_with_helpers(human);
    for (uint32_t vertex = 0; vertex < human->look.pack->info.vertex_count; vertex++)
        kkh_v3_put(xyz, vertex, kkh_shape_vertex(&human->bare->shape, vertex));
    kkh_face_unsettle_vertices(&human->bare->rest, &human->bare->shape, xyz);
    return KKH_OK;
}

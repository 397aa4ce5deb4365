/* Finds the grown hair and the garments among a human's parts, and gives them to src/sim. */
#include "human/sway.h"
#include "sim/hair/motion.h"
#include "sim/sway.h"

#include <string.h>

/* One level of a human. What swings collides with its whole source, hidden skin and all, but is drawn and
 * posed as the level is. */
typedef struct level_view {
    const kkh_human *source;
    const kkh_reduced *reduced; /* NULL for a human with no levels */
    kkh_body whole;
    const kkh_body *drawn;
    const float (*to_rest)[16]; /* for each of the level's joints; or NULL */
    float lift;
} level_view;

static kkh_status move_to_level(const kkh_level_set *detail, uint32_t level, kkh_arena *scratch,
                                level_view *view, kkh_error *error)
{
    const kkh_joint_subsets *rigs = &detail->reduction->joints;
    const size_t count = view->whole.vertex_count;
    uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, 4 * count);
    float *positions = kkh_arena_copy(scratch, view->whole.positions, count, 3 * sizeof(float));
    float(*to_rest)[16] = kkh_arena_raw(scratch, rigs->count, sizeof *to_rest);
    if (scratch->failed)
        return kkh_fail_memory(error);
    for (size_t at = 0; at < 4 * count; at++)
        joints[at] = rigs->levels[level].joint_of[view->whole.joints[at]];
    for (size_t vertex = 0; vertex < count; vertex++)
        positions[3 * vertex + 1] += detail->lift - view->lift;
    for (size_t joint = 0; view->to_rest && joint < rigs->count; joint++)
        memcpy(to_rest[joint], view->to_rest[rigs->source_joint[joint]], sizeof *to_rest);
    view->reduced = &detail->reduction->bodies[level];
    view->drawn = &detail->levels[level].body;
    view->whole.joints = joints;
    view->whole.positions = positions;
    view->whole.rig = view->drawn->rig;
    view->to_rest = view->to_rest ? (const float(*)[16])to_rest : NULL;
    view->lift = detail->lift;
    return KKH_OK;
}

static kkh_status view_level(const kkh_human *human, uint32_t level, kkh_arena *scratch, level_view *view,
                             kkh_error *error)
{
    if (!human->attire)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the hair and clothes of a lean human cannot swing");
    if (!kkh_human_level(human, level, NULL))
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the human has no level %u", (unsigned)level);
    const kkh_human *source = human->detail ? human->detail->sources[level] : human;
    *view = (level_view){
        .source = source, .whole = source->body, .drawn = &source->body, .lift = kkh_human_lift(source)};
    if (source->options.rest_pose == KKH_REST_T && source->ual)
        view->to_rest = (const float(*)[16])source->ual->to_rest;
    return human->detail ? move_to_level(human->detail, level, scratch, view, error) : KKH_OK;
}

static kkh_range drawn_range(const level_view *view, const kkh_submesh *submesh)
{
    const kkh_range whole = {submesh->first_vertex, submesh->vertex_count};
    return view->reduced ? kkh_reduced_range(view->reduced, whole) : whole;
}

static kkh_status find_hair(const level_view *view, kkh_hair_source *source, kkh_error *error)
{
    for (uint32_t i = 0; kkh_human_part(view->source, i); i++) {
        const kkh_submesh *submesh = kkh_human_part(view->source, i);
        if (!kkh_as_hair_part(submesh->part))
            continue;
        const kkh_range drawn = drawn_range(view, submesh);
        *source = (kkh_hair_source){.part = kkh_as_hair_part(submesh->part),
                                    .body = &view->whole,
                                    .first_vertex = submesh->first_vertex,
                                    .first_drawn_vertex = drawn.first,
                                    .to_rest = view->to_rest,
                                    .lift = view->lift,
                                    .kernel = kkh_human_wearer(view->source)->kernel};
        return drawn.count == submesh->vertex_count
                   ? KKH_OK
                   : kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                              "this hair was remeshed for its budget, and cannot swing");
    }
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "this human has no grown hair");
}

/* Hair that is not there, or cannot swing, is left as NULL. */
static kkh_status make_any_hair(const level_view *view, const kkh_hair_options *options, kkh_hair **hair,
                                kkh_error *error)
{
    kkh_hair_source source;
    if (find_hair(view, &source, NULL) != KKH_OK)
        return KKH_OK;
    kkh_error cause;
    *hair = kkh_hair_make(&source, options, &cause);
    return *hair ? KKH_OK : kkh_fail(error, cause.code, "%s", cause.message);
}

/* Metal does not swing. */
static const kkh_figure *survey_figure(const level_view *view, kkh_arena *scratch)
{
    kkh_worn_mesh garments[KKH_MAX_PARTS];
    uint32_t count = 0;
    for (uint32_t i = 0; kkh_human_part(view->source, i); i++) {
        const kkh_submesh *submesh = kkh_human_part(view->source, i);
        const kkh_part *part = submesh->part;
        const kkh_worn_mesh garment = {part, submesh->first_vertex, drawn_range(view, submesh)};
        if (part->role != KKH_PART_CLOTH || garment.drawn.count == 0 ||
            (part->material.metallic > 0.5f && !part->material.metallic_roughness_image))
            continue;
        uint32_t at = count++;
        for (; at > 0 && garments[at - 1].part->layer > part->layer; at--)
            garments[at] = garments[at - 1];
        garments[at] = garment;
    }
    return kkh_figure_survey(scratch, &(kkh_figure_source){&view->whole, view->drawn, count, garments});
}

static kkh_allocator allocator_for(const kkh_human *human, kkh_allocator given)
{
    return given.allocate || given.release ? given : human->options.allocator;
}

kkh_hair *kkh_hair_create(const kkh_human *human, const kkh_hair_options *options, kkh_error *error)
{
    kkh_hair_options given;
    if (kkh_read_options(&given, sizeof given, options, error) != KKH_OK)
        return NULL;
    if (!human) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT, "hair needs a human");
        return NULL;
    }
    given.allocator = allocator_for(human, given.allocator);
    kkh_arena scratch = kkh_arena_make(&given.allocator);
    level_view view;
    kkh_hair_source source;
    kkh_hair *hair =
        view_level(human, 0, &scratch, &view, error) == KKH_OK && find_hair(&view, &source, error) == KKH_OK
            ? kkh_hair_make(&source, &given, error)
            : NULL;
    kkh_arena_release(&scratch);
    return hair;
}

static kkh_status fill_sway(const kkh_human *human, const kkh_sway_options *options, kkh_arena *scratch,
                            kkh_sway *sway, kkh_error *error)
{
    level_view view;
    kkh_carrier carrier;
    KKH_TRY(kkh_carrier_start(&carrier, options->gravity, error));
    KKH_TRY(view_level(human, options->level, scratch, &view, error));
    kkh_hair_options for_hair = {.allocator = options->allocator};
    memcpy(for_hair.gravity, options->gravity, sizeof for_hair.gravity);
    if (!(options->flags & KKH_SWAY_NO_HAIR))
        KKH_TRY(make_any_hair(&view, &for_hair, &sway->hair, error));
    if (options->flags & KKH_SWAY_NO_CLOTH)
        return KKH_OK;
    const kkh_figure *figure = survey_figure(&view, scratch);
    if (figure && figure->cage_count > 0)
        sway->cloth = kkh_cloth_motion_make(&sway->arena, figure, &carrier, kkh_human_wearer(human)->kernel);
    return figure && !sway->arena.failed ? KKH_OK : kkh_fail_memory(error);
}

static kkh_status check_request(const kkh_human *human, const kkh_sway_options *options, kkh_error *error)
{
    if (!human)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "a sway needs a human");
    if ((options->flags & ~(uint32_t)(KKH_SWAY_NO_HAIR | KKH_SWAY_NO_CLOTH)) != 0)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "the options have an unknown flag");
    if (human->chains && options->level == 0)
        return kkh_fail(
            error, KKH_ERROR_UNSUPPORTED,
            "this human's hair and clothes follow its spring bones; bake it without them to sway it");
    return KKH_OK;
}

kkh_sway *kkh_sway_create(const kkh_human *human, const kkh_sway_options *options, kkh_error *error)
{
    kkh_sway_options given;
    if (kkh_read_options(&given, sizeof given, options, error) != KKH_OK ||
        check_request(human, &given, error) != KKH_OK)
        return NULL;
    given.allocator = allocator_for(human, given.allocator);
    kkh_arena arena = kkh_arena_make(&given.allocator);
    kkh_arena scratch = arena;
    kkh_sway *sway = KKH_NEW(&arena, kkh_sway, 1);
    if (!sway) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    sway->arena = arena;
    const kkh_status status = fill_sway(human, &given, &scratch, sway, error);
    kkh_arena_release(&scratch);
    if (status == KKH_OK)
        return sway;
    kkh_sway_destroy(sway);
    return NULL;
}

/* Every level's joints are the first so many of the longest rig, so the chains go after that one's. */
static const kkh_rig *longest_rig(const kkh_human *human)
{
    const kkh_rig *rig = human->detail ? &human->detail->levels[0].rig : &human->rig;
    for (uint32_t level = 1; human->detail && level < human->detail->count; level++)
        if (human->detail->levels[level].rig.joint_count > rig->joint_count)
            rig = &human->detail->levels[level].rig;
    return rig;
}

kkh_status kkh_human_make_chains(const kkh_human *human, kkh_human_chains *chains, kkh_error *error)
{
    kkh_arena scratch = chains->arena = kkh_arena_make(&human->arena.allocator);
    level_view view;
    kkh_hair *hair = NULL;
    kkh_status status = view_level(human, 0, &scratch, &view, error);
    if (status == KKH_OK)
        status = make_any_hair(&view, &(kkh_hair_options){.allocator = scratch.allocator}, &hair, error);
    if (status == KKH_OK) {
        const kkh_figure *figure = survey_figure(&view, &scratch);
        status = figure ? kkh_sprung_make(&chains->arena, view.drawn, longest_rig(human), hair, figure,
                                          &chains->sprung, error)
                        : kkh_fail_memory(error);
    }
    kkh_hair_destroy(hair);
    kkh_arena_release(&scratch);
    return status;
}

const kkh_springs *kkh_human_springs(const kkh_human *human)
{
    return human && human->chains ? &human->chains->sprung.springs : NULL;
}

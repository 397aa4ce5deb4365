/* Finds the grown hair among a human's parts. */
#include "human/detail.h"
#include "sim/hair/motion.h"

#include <string.h>

static kkh_status find_hair(const kkh_human *human, kkh_hair_source *source, kkh_error *error)
{
    if (!human)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "hair needs a human");
    if (!human->attire)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the hair of a lean human cannot swing");
    for (uint32_t i = 0; kkh_human_part(human, i); i++) {
        const kkh_submesh *submesh = kkh_human_part(human, i);
        *source = (kkh_hair_source){.part = kkh_as_hair_part(submesh->part),
                                    .body = &human->body,
                                    .first_vertex = submesh->first_vertex,
                                    .first_drawn_vertex = submesh->first_vertex,
                                    .lift = kkh_human_lift(human),
                                    .kernel = kkh_human_wearer(human)->kernel};
        if (human->options.rest_pose == KKH_REST_T && human->ual)
            source->to_rest = (const float(*)[16])human->ual->to_rest;
        if (source->part)
            return KKH_OK;
    }
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "this human has no grown hair");
}

/* The hair collides with the whole source body, hidden skin and all, but is drawn and posed as the first
 * level is. */
static kkh_status move_to_level(const kkh_human *human, kkh_arena *scratch, kkh_hair_source *source,
                                kkh_error *error)
{
    const kkh_reduced *level = &human->detail->reduction->bodies[0];
    const kkh_range whole = {source->first_vertex, source->part->part.vertex_count};
    const kkh_range drawn = kkh_reduced_range(level, whole);
    for (uint32_t at = 0; at < whole.count; at++)
        if (drawn.count != whole.count || level->source_of[drawn.first + at] != whole.first + at)
            return kkh_fail(error, KKH_ERROR_UNSUPPORTED,
                            "this hair was remeshed for its budget, and cannot swing");
    source->first_drawn_vertex = drawn.first;
    const kkh_joint_subsets *rigs = &human->detail->reduction->joints;
    if (rigs->levels[0].is_whole)
        return KKH_OK;
    const size_t count = 4 * (size_t)human->body.vertex_count;
    kkh_body *body = kkh_arena_copy(scratch, &human->body, 1, sizeof *body);
    uint16_t *joints = KKH_NEW_RAW(scratch, uint16_t, count);
    float(*to_rest)[16] = kkh_arena_raw(scratch, rigs->count, sizeof *to_rest);
    if (scratch->failed)
        return kkh_fail_memory(error);
    for (size_t at = 0; at < count; at++)
        joints[at] = rigs->levels[0].joint_of[body->joints[at]];
    for (size_t joint = 0; source->to_rest && joint < rigs->count; joint++)
        memcpy(to_rest[joint], source->to_rest[rigs->source_joint[joint]], sizeof *to_rest);
    body->joints = joints;
    body->rig = &rigs->levels[0].rig;
    source->body = body;
    source->to_rest = source->to_rest ? (const float(*)[16])to_rest : NULL;
    return KKH_OK;
}

kkh_hair *kkh_hair_create(const kkh_human *human, const kkh_hair_options *options, kkh_error *error)
{
    kkh_hair_options given;
    kkh_hair_source source;
    if (kkh_read_options(&given, sizeof given, options, error) != KKH_OK ||
        find_hair(human, &source, error) != KKH_OK)
        return NULL;
    if (!given.allocator.allocate && !given.allocator.release)
        given.allocator = human->options.allocator;
    kkh_arena scratch = kkh_arena_make(&given.allocator);
    kkh_hair *hair = !human->detail || move_to_level(human, &scratch, &source, error) == KKH_OK
                         ? kkh_hair_make(&source, &given, error)
                         : NULL;
    kkh_arena_release(&scratch);
    return hair;
}

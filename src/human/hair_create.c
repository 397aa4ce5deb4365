/* Finds the grown hair among a human's parts. */
#include "human/human.h"
#include "sim/hair/motion.h"

static kkh_status find_hair(const kkh_human *human, kkh_hair_source *source, kkh_error *error)
{
    if (!human)
        return kkh_fail(error, KKH_ERROR_ARGUMENT, "hair needs a human");
    for (uint32_t i = 0; kkh_human_part(human, i); i++) {
        const kkh_submesh *submesh = kkh_human_part(human, i);
        *source = (kkh_hair_source){.part = kkh_as_hair_part(submesh->part),
                                    .body = kkh_human_body(human),
                                    .first_vertex = submesh->first_vertex,
                                    .lift = kkh_human_lift(human),
                                    .kernel = kkh_human_wearer(human)->kernel};
        if (human->options.rest_pose == KKH_REST_T && human->ual)
            source->to_rest = (const float(*)[16])human->ual->to_rest;
        if (source->part)
            return KKH_OK;
    }
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "this human has no grown hair");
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
    return kkh_hair_make(&source, &given, error);
}

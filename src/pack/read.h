/* The steps from a container's chunks to an open pack, in the order that they run. */
#ifndef KKH_PACK_READ_H
#define KKH_PACK_READ_H

#include "base/json.h"
#include "pack/container.h"
#include "pack/pack.h"

kkh_status kkh_pack_read_mesh(kkh_pack *pack, const kkh_chunks *chunks, const cJSON *meta, kkh_error *error);
kkh_status kkh_pack_read_macro_targets(kkh_pack *pack, kkh_error *error);
kkh_status kkh_pack_read_sliders(kkh_pack *pack, const cJSON *meta, kkh_error *error);
kkh_status kkh_pack_read_skeleton(kkh_pack *pack, const cJSON *skeleton, kkh_bytes weights, kkh_error *error);
kkh_status kkh_pack_read_credits(kkh_pack *pack, const cJSON *meta, kkh_error *error);

/* A hash of all that shapes a person, whichever program cooked the pack. */
kkh_digest kkh_pack_identify(const kkh_pack *pack, kkh_bytes plain_targets);

/* All of the above. The cooker calls it too, so that it writes nothing that would not open. */
kkh_pack *kkh_pack_from_chunks(const kkh_chunks *chunks, const kkh_pack_options *options, kkh_error *error);

/* Counts a JSON array's or object's members, and refuses more than `limit` of `what`. */
static inline kkh_status kkh_pack_count(const cJSON *list, uint32_t limit, const char *what, uint32_t *count,
                                        kkh_error *error)
{
    *count = list ? (uint32_t)cJSON_GetArraySize(list) : 0;
    if (*count > limit)
        return kkh_fail(error, KKH_ERROR_TOO_LARGE, "the pack has %u %s; the limit is %u", *count, what,
                        limit);
    return KKH_OK;
}

#endif

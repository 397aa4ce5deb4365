#include "custom/resting_face.h"

#include "human/human.h"

/* It bakes a plain face and settles that by hand, since a painted one would leave its textures in the pack.
 */
static kkh_status find_offsets(kkh_arena *scratch, const kkh_pack *pack, float *offsets, kkh_error *error)
{
    const kkh_bake_options options = {.size = sizeof options,
                                      .allocator = scratch->allocator,
                                      .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE};
    kkh_look look;
    kkh_look_init(&look, pack);
    kkh_error cause;
    kkh_human *human = kkh_bake(&look, &options, &cause);
    if (!human)
        return kkh_fail(error, cause.code, "%s", cause.message);
    kkh_face_rest rest = {0};
    (void)kkh_human_pack_positions(human, offsets);
    const kkh_status status = kkh_face_rest_prepare(&human->wearer, &rest, error);
    (void)kkh_face_rest_reweigh(&rest, &human->bare->shape);
    kkh_face_rest_add(&rest, &human->bare->shape);
    for (uint32_t vertex = 0; vertex < pack->info.vertex_count; vertex++)
        kkh_v3_put(offsets, vertex,
                   kkh_v3_sub(kkh_shape_vertex(&human->bare->shape, vertex), kkh_v3_at(offsets, vertex)));
    kkh_human_destroy(human);
    return status;
}

kkh_status kkh_remove_resting_face(kkh_arena *scratch, const kkh_pack *pack, const kkh_body_match *match,
                                   float *moves, kkh_error *error)
{
    float *offsets = KKH_NEW_RAW(scratch, float, 3 * (size_t)pack->info.vertex_count);
    if (!offsets)
        return kkh_fail_memory(error);
    KKH_TRY(find_offsets(scratch, pack, offsets, error));
    float gain = 0.0f;
    for (size_t corner = 0; corner < 4 * (size_t)pack->face_count; corner++) {
        const uint32_t from = pack->face_vertices[corner];
        const uint32_t to = pack->face_vertices[corner % 4 == 3 ? corner - 3 : corner + 1];
        if (match->source_of[from] == KKH_NONE || match->source_of[to] == KKH_NONE)
            continue;
        const kkh_vec3 strain = kkh_v3_sub(kkh_v3_at(moves, to), kkh_v3_at(moves, from));
        const kkh_vec3 resting = kkh_v3_sub(kkh_v3_at(offsets, to), kkh_v3_at(offsets, from));
        gain += kkh_v3_length(strain) - kkh_v3_distance(strain, resting);
    }
    for (size_t at = 0; gain > 0.0f && at < 3 * (size_t)pack->info.vertex_count; at++)
        moves[at] -= offsets[at];
    kkh_arena_free(scratch, offsets);
    return KKH_OK;
}

#include "human/skin_patches.h"

#include "base/error.h"
#include "pack/pack.h"

#include <string.h>

enum {
    PATCH_INDICES = 3 * 32,
    BATCH = 32, /* patches */
    SOME_HIDDEN = 1,
    SOME_DRAWN = 2
};

/* The skin ids of each patch's corners, as parts of the words of a set. */
struct kkh_skin_patches {
    const uint32_t *starts; /* of each patch's parts, and then their count */
    const uint32_t *words;
    const uint64_t *masks;
};

typedef struct request {
    const uint32_t *ids;
    kkh_index_list skin;
} request;

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const request *wanted = context;
    const size_t count = wanted->skin.count;
    kkh_skin_patches *patches = KKH_NEW(arena, kkh_skin_patches, 1);
    uint32_t *starts = KKH_NEW(arena, uint32_t, count / PATCH_INDICES + 2);
    uint32_t *words = KKH_NEW_RAW(arena, uint32_t, count);
    uint64_t *masks = KKH_NEW_RAW(arena, uint64_t, count);
    if (arena->failed)
        return kkh_fail_memory(error);
    uint32_t places[KKH_MAX_PACK_VERTICES / 64 + 1] = {0}; /* where each word was last put, from 1 */
    uint32_t end = 0;
    for (size_t corner = 0; corner < count; corner++) {
        const uint32_t id = wanted->ids[wanted->skin.indices[corner]];
        KKH_ASSERT(id < KKH_MAX_PACK_VERTICES);
        if (places[id / 64] <= starts[corner / PATCH_INDICES]) {
            words[end] = id / 64;
            masks[end++] = 0;
            places[id / 64] = end;
        }
        kkh_bit_set(&masks[places[id / 64] - 1], id % 64);
        starts[corner / PATCH_INDICES + 1] = end;
    }
    patches->starts = starts;
    patches->words = kkh_arena_copy(arena, words, end, sizeof *words);
    patches->masks = kkh_arena_copy(arena, masks, end, sizeof *masks);
    kkh_arena_free(arena, words);
    kkh_arena_free(arena, masks);
    *item = patches;
    return arena->failed ? kkh_fail_memory(error) : KKH_OK;
}

kkh_status kkh_skin_patches_get(const kkh_layering *layering, kkh_index_list skin,
                                const kkh_skin_patches **patches, kkh_error *error)
{
    const kkh_wearer *wearer = layering->wearer;
    const bool is_trimmed = layering->guarded && wearer->options->lod > 0;
    const char key[] = {kkh_detail_digit(wearer),
                        (char)(!is_trimmed     ? 'n'
                               : wearer->minor ? 'm'
                                               : 'a'),
                        '\0'};
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(wearer->cache, build, key, &(request){wearer->body->source_vertex, skin}, &item,
                          error));
    *patches = item;
    return KKH_OK;
}

/* One loop goes over the parts of all these patches, since where each patch ends cannot be foreseen. */
static void sort_patches(const kkh_skin_patches *patches, const uint64_t *hidden, size_t first, size_t count,
                         uint8_t kinds[BATCH])
{
    const uint32_t *starts = patches->starts + first;
    const uint32_t *words = patches->words + starts[0];
    const uint64_t *masks = patches->masks + starts[0];
    uint32_t before[BATCH * PATCH_INDICES + 1]; /* parts with hidden ids, and above those, with drawn ones */
    uint32_t sum = before[0] = 0;
    for (size_t at = 0, end = starts[count] - starts[0]; at < end; at++) {
        const uint64_t met = masks[at] & hidden[words[at]];
        before[at + 1] = sum += (uint32_t)(met != 0) + ((uint32_t)(met != masks[at]) << 16);
    }
    for (size_t at = 0; at < count; at++) {
        const uint32_t own = before[starts[at + 1] - starts[0]] - before[starts[at] - starts[0]];
        kinds[at] = (uint8_t)(((uint16_t)own != 0) * SOME_HIDDEN + (own >> 16 != 0) * SOME_DRAWN);
    }
}

uint32_t kkh_drop_hidden_skin(kkh_index_list skin, const kkh_skin_patches *patches,
                              const kkh_layering *layering, uint32_t *to)
{
    const uint64_t *hidden = layering->hidden_skin;
    const uint32_t *ids = layering->wearer->body->source_vertex;
    uint8_t kinds[BATCH];
    size_t count = 0, copied = 0; /* the indices from `copied` up to the patch in hand are all drawn */
    for (size_t first = 0, patch = 0; first < skin.count; first += PATCH_INDICES, patch++) {
        const size_t size = skin.count - first < PATCH_INDICES ? skin.count - first : PATCH_INDICES;
        const size_t left = (skin.count - first + PATCH_INDICES - 1) / PATCH_INDICES;
        if (patch % BATCH == 0)
            sort_patches(patches, hidden, patch, left < BATCH ? left : BATCH, kinds);
        const uint8_t kind = kinds[patch % BATCH];
        if (!(kind & SOME_HIDDEN))
            continue;
        if (first > copied)
            memcpy(to + count, skin.indices + copied, (first - copied) * sizeof *to);
        count += first - copied;
        copied = first + size;
        const uint32_t *from = skin.indices + first;
        for (const uint32_t *end = from + size; kind & SOME_DRAWN && from < end; from += 3) {
            size_t is_hidden = 1;
            for (size_t corner = 0; corner < 3; corner++)
                is_hidden &= kkh_bit_test(hidden, ids[from[corner]]);
            memcpy(to + count, from, 3 * sizeof *to);
            count += 3 - 3 * is_hidden;
        }
    }
    if (skin.count > copied)
        memcpy(to + count, skin.indices + copied, (skin.count - copied) * sizeof *to);
    return (uint32_t)(count + skin.count - copied);
}

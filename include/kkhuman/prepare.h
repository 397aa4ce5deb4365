/* Paying a pack's first-use costs while loading, and keeping its memory in hand.
 *
 * A pack makes what people share, such as a garment's cut or a texture, when a bake first needs it. Threads
 * that need the same thing together wait for one of them to make it. */
#ifndef KKHUMAN_PREPARE_H
#define KKHUMAN_PREPARE_H

#include "human.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `report` hears how many of one call's steps are done, on the calling thread. It returns false to stop. */
typedef struct kkh_progress {
    bool (*report)(void *user, uint32_t done, uint32_t total);
    void *user;
} kkh_progress;

typedef struct kkh_prepare_options {
    size_t size;
    /* Prepares only for bakes with these options, with their catalogue's garments and hairstyles too. NULL
     * prepares for every level of detail, named budget and skeleton, and for face shapes. */
    const kkh_bake_options *bake;
    /* Does only share `share`, from 0, of `share_count`. Give each thread one, or each frame. The shares may
     * run in any order and at the same time. A count of zero is one. */
    uint32_t share;
    uint32_t share_count;
    kkh_progress progress;
} kkh_prepare_options;

/* Makes everything built in ready, so that no later bake is slow for being the first. It changes no result.
 * What was made is kept if it stops or fails. Allocates from the pack's allocator. Any thread, beside bakes.
 */
KKH_API kkh_status kkh_pack_prepare(const kkh_pack *pack, const kkh_prepare_options *options,
                                    kkh_error *error);

/* The bytes that the pack has from its allocator, without its looks, its humans and the pack that it extends.
 * No allocation; any thread. */
KKH_API size_t kkh_pack_memory(const kkh_pack *pack);

/* Frees the garments, textures and other shared parts that no living human uses, and returns their bytes. A
 * bake that needs one makes it again. No allocation; any thread, beside bakes. */
KKH_API size_t kkh_pack_trim(const kkh_pack *pack);

#ifdef __cplusplus
}
#endif

#endif

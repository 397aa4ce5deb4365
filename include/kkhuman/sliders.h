/* A game's own sliders, from the morph targets and sculpts in a catalogue. docs/sliders.md has their files.
 */
#ifndef KKHUMAN_SLIDERS_H
#define KKHUMAN_SLIDERS_H

#include "dress.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A pack with all that `pack` has, and then the sliders in the catalogue's custom/ folder, as "custom/NAME".
 * Make looks from the result. It borrows from `pack`, which must outlive it and must not itself come from
 * this call; it keeps nothing of `assets`. A file that cannot be used is reported and skipped. `assets` and
 * `reporter` may be NULL. Allocates from the pack's allocator; free it with kkh_pack_destroy. Any thread. */
KKH_API kkh_pack *kkh_pack_extend(const kkh_pack *pack, const kkh_assets *assets,
                                  const kkh_reporter *reporter, kkh_error *error);

#define KKH_CONTENT_ID_SIZE 65

/* Writes 64 hexadecimal digits and a terminator, which cover the pack's id and every file of `assets` that a
 * bake may read. Machines whose ids are equal have the same sliders and the same things to wear. `assets` may
 * be NULL. It reads the whole catalogue, so call it once, while loading. Allocates. Any thread. */
KKH_API kkh_status kkh_pack_content_id(const kkh_pack *pack, const kkh_assets *assets,
                                       char id[KKH_CONTENT_ID_SIZE], kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* The look: all that makes one person, as a small value. It is what a game saves and sends.
 *
 * Only kkh_look_create allocates, unless a call says otherwise. */
#ifndef KKHUMAN_LOOK_H
#define KKHUMAN_LOOK_H

#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_look kkh_look;

/* A look with every slider at its default, no hair and no clothes, from the pack's allocator. With a NULL
 * pack it has no sliders, and serves to dress other bodies. */
KKH_API kkh_look *kkh_look_create(const kkh_pack *pack, kkh_error *error);
KKH_API void kkh_look_destroy(kkh_look *look);

/* Sets a slider, clamped to its range. Setting one ancestry rescales the other two, so that the three sum
 * to 1. An unknown name is KKH_ERROR_NOT_FOUND (kkh_pack_find_slider words it, with the nearest name); a
 * NaN or an index past the last is KKH_ERROR_ARGUMENT. */
KKH_API kkh_status kkh_look_set(kkh_look *look, const char *slider, float value);
KKH_API kkh_status kkh_look_set_at(kkh_look *look, uint32_t slider, float value);

#ifdef __cplusplus
}
#endif

#endif

/* Expressions: blends of MakeHuman's 60 face pose units, which turn the face bones of the pack's own rig.
 * For any other rig or engine, bake with KKH_BAKE_FACE_SHAPES and drive the body's morphs instead.
 *
 * Only kkh_expression_create and the loaders allocate, from the pack's allocator. */
#ifndef KKHUMAN_FACE_H
#define KKHUMAN_FACE_H

#include "body.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kkh_expression kkh_expression;

/* A neutral face. A pack that has no pose units is KKH_ERROR_UNSUPPORTED. */
KKH_API kkh_expression *kkh_expression_create(const kkh_pack *pack, kkh_error *error);
KKH_API void kkh_expression_destroy(kkh_expression *expression);

/* The name of a unit, such as "JawDrop", or NULL past the last. Lent by the pack. */
KKH_API const char *kkh_expression_unit(const kkh_expression *expression, uint32_t index);

/* Sets a unit's weight: usually 0 to 1, and at most 4 either way. Units act in the order in which they were
 * first set, and a weight of 0 takes one out. */
KKH_API kkh_status kkh_expression_set(kkh_expression *expression, const char *unit, float weight,
                                      kkh_error *error);

/* Replaces the expression by a .mhpose file's. `reporter`, which may be NULL, hears of unknown units. */
KKH_API kkh_status kkh_expression_load(kkh_expression *expression, const char *path,
                                       const kkh_reporter *reporter, kkh_error *error);
KKH_API kkh_status kkh_expression_load_memory(kkh_expression *expression, const void *data, size_t size,
                                              const kkh_reporter *reporter, kkh_error *error);

/* Replaces the rotations of the face bones in `pose`, which has a local transform for each joint of `rig`.
 * `strength` scales every weight, for fading in and out. A rig that is not the pack's is KKH_ERROR_MISMATCH.
 */
KKH_API kkh_status kkh_expression_apply(const kkh_expression *expression, float strength, const kkh_rig *rig,
                                        kkh_transform *pose, kkh_error *error);

#ifdef __cplusplus
}
#endif

#endif

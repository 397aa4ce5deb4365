/* Reading and writing the part of a look that each control edits. */
#ifndef KKH_CREATOR_BINDINGS_H
#define KKH_CREATOR_BINDINGS_H

#include "creator/creator.h"

static inline bool kkh_binds_items(const kkh_binding *control)
{
    return control->kind == KKH_BINDS_ITEM || control->kind == KKH_BINDS_PROPERTY;
}

/* The item that a control chooses or edits, or NULL if the look has none. */
const kkh_look_item *kkh_binding_item(const kkh_creator *creator, const kkh_binding *control,
                                      const kkh_look *look);

/* A slider's value, or a property's number or colour. NULL for a property of what is not worn. */
const float *kkh_binding_value(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look);

/* Clamps the value to the control's range. */
kkh_status kkh_binding_set(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                           const float *value, kkh_error *error);

kkh_status kkh_binding_choose(const kkh_creator *creator, const kkh_binding *control, kkh_look *look,
                              const kkh_option *option, kkh_error *error);
bool kkh_binding_has(const kkh_creator *creator, const kkh_binding *control, const kkh_look *look,
                     const kkh_option *option);
void kkh_binding_reset(const kkh_creator *creator, const kkh_binding *control, kkh_look *look);

/* Copies what the control edits. Garments may clash until those of every place have been copied. */
void kkh_binding_copy(const kkh_creator *creator, const kkh_binding *control, kkh_look *to,
                      const kkh_look *from);

#endif

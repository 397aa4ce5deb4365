/* Reading assets/creator into tabs and controls, for one pack and one game's limits. */
#ifndef KKH_CREATOR_LAYOUT_H
#define KKH_CREATOR_LAYOUT_H

#include "base/embedded.h"
#include "creator/creator.h"

/* Reads those of `files` that lie in creator/. Needs the creator's pack, rules, wardrobe and hairstyles. */
kkh_status kkh_layout_read(kkh_creator *creator, const kkh_embedded_file *files, kkh_error *error);

/* NULL, with `error` filled, if the creator is NULL or has no such control. */
const kkh_binding *kkh_creator_binding(const kkh_creator *creator, uint32_t control, kkh_error *error);

#endif

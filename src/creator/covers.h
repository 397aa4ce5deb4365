/* Leaving hair and clothes off the preview: on request, or because they cover the part that is being shaped.
 */
#ifndef KKH_CREATOR_COVERS_H
#define KKH_CREATOR_COVERS_H

#include "creator/creator.h"

/* The look to preview: the creator's own, or `spare` made from it. */
const kkh_look *kkh_covers_leave_off(const kkh_creator *creator, kkh_look *spare);

/* Adds whatever covers the part in the preview as it is now. */
void kkh_covers_find(kkh_creator *creator);

/* Puts back what would hide an edit to this control. */
void kkh_covers_show(kkh_creator *creator, const kkh_binding *control);

#endif

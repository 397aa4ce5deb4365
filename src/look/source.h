/* The text of the save that a look came from. A writer takes from it what the look has no place for.
 *
 * It is not part of the look's value. Looks share it by a count of references, so that copying one allocates
 * nothing. Only a look that is its own `owner` holds a reference, which lets any look be assigned to another
 * on the stack and forgotten. */
#ifndef KKH_LOOK_SOURCE_H
#define KKH_LOOK_SOURCE_H

#include "look/look.h"

/* Lets a look that has no source hold one. It must then stay where it is, and end with kkh_look_drop_source.
 */
static inline void kkh_look_own_sources(kkh_look *look)
{
    look->owner = look;
    look->source = NULL;
}

/* Keeps a copy of `text`, if the look may hold a source. A failure changes nothing. */
kkh_status kkh_look_keep_source(kkh_look *look, kkh_look_format format, kkh_span text, kkh_error *error);

/* `to` gives up its source, and takes that of `from` if the two have one pack, and so one allocator. */
void kkh_look_share_source(kkh_look *to, const kkh_look *from);

void kkh_look_drop_source(kkh_look *look);

/* Empty unless the look has a source in this format. */
kkh_span kkh_look_source_text(const kkh_look *look, kkh_look_format format);

#endif

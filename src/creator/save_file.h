/* Writing the creator's look to a file, without losing what the file held. */
#ifndef KKH_CREATOR_SAVE_FILE_H
#define KKH_CREATOR_SAVE_FILE_H

#include "creator/creator.h"

/* What the player did not change is written as it was loaded. A file that cannot be carried over is first
 * copied to a new one beside it, of which `reporter` hears. */
kkh_status kkh_creator_write_save(const kkh_creator *creator, const char *path, const kkh_reporter *reporter,
                                  kkh_error *error);

#endif

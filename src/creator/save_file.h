/* Writing the creator's look to a file, without losing what the file held. */
#ifndef KKH_CREATOR_SAVE_FILE_H
#define KKH_CREATOR_SAVE_FILE_H

#include "creator/creator.h"

/* Copies the file to PATH.bak, or PATH.2.bak and so on, and never over an earlier copy. `reason` ends the
 * sentence "The old save ...". */
kkh_status kkh_back_up(const char *path, const char *reason, kkh_arena *arena, const kkh_reporter *reporter,
                       kkh_error *error);

/* What the player did not change is written as it was loaded. A file that cannot be carried over is first
 * copied to a new one beside it, of which `reporter` hears. */
kkh_status kkh_creator_write_save(const kkh_creator *creator, const char *path, const kkh_reporter *reporter,
                                  kkh_error *error);

#endif

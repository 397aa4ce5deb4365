/* The creator's cast, and keeping whoever was in the save. */
#ifndef KKH_CREATOR_CAST_CAST_H
#define KKH_CREATOR_CAST_CAST_H

#include "creator/creator.h"

/* Reads the file, and settles who the first look is. Fails only for lack of memory. */
kkh_status kkh_cast_start(kkh_creator *creator, kkh_error *error);
void kkh_cast_end(kkh_creator *creator);

/* Before the save is replaced: if it holds someone else, whom the cast lacks, adds them. */
kkh_status kkh_cast_keep_saved(kkh_creator *creator, const kkh_reporter *reporter, kkh_error *error);

/* Remembers that the save now holds the look. */
void kkh_cast_note_save(kkh_creator *creator);

#endif

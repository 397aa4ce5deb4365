/* A beard as two parts of a human: a shell over the skin, and then its cards. */
#ifndef KKH_HAIR_BEARD_BEARD_H
#define KKH_HAIR_BEARD_BEARD_H

#include "part/part.h"

/* An unknown style, a minor and a face that is not MakeHuman's are each a note, and get no beard. */
kkh_part_maker kkh_beard_parts;

bool kkh_is_beard_part(const kkh_part *part);

/* Adds a beard's part, which starts at `first_vertex` of the finished body, to each morph that moves the skin
 * under it. False if memory ran out. */
bool kkh_beard_follow_morphs(kkh_arena *arena, const kkh_wearer *wearer, const kkh_part *part,
                             uint32_t first_vertex, kkh_morph *morphs, uint32_t morph_count);

#endif

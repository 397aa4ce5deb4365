/* The marks on offer: those built in, and a game's own, which take the place of any of the same name. */
#ifndef KKH_SKIN_MARKS_LIBRARY_H
#define KKH_SKIN_MARKS_LIBRARY_H

#include "catalogue/entries.h"
#include "part/part.h"
#include "skin/marks/picture.h"

typedef struct kkh_mark_list {
    uint32_t count;
    kkh_mark *items;
} kkh_mark_list;

/* A game's mark whose file is broken is left out. `assets` may be NULL. */
kkh_status kkh_marks_list(kkh_arena *arena, const kkh_assets *assets, kkh_mark_list *list, kkh_error *error);

typedef struct kkh_found_mark {
    const kkh_mark *mark;
    const kkh_mark_picture *picture; /* NULL for a mark that has no places, and only changes the shape */
    kkh_cache *cache;                /* for what is worked out from them */
} kkh_found_mark;

/* Ignores letter case. A built-in mark is kept in the wearer's cache, and a game's in its catalogue. */
kkh_status kkh_mark_find(const kkh_wearer *wearer, const char *name, kkh_found_mark *found, kkh_error *error);

kkh_status kkh_mark_load(const kkh_assets *assets, const kkh_asset_entry *entry, kkh_found_mark *found,
                         kkh_error *error);

#endif

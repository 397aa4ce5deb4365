/* From a mesh, and whatever markers the caller placed, to an upright mesh with every marker. */
#ifndef KKH_AUTORIG_PLACE_H
#define KKH_AUTORIG_PLACE_H

#include "autorig/upright.h"

#include <kkhuman/autorig.h>

#define KKH_ALL_MARKERS ((1u << KKH_MARKER_COUNT) - 1)

/* Completes `markers`, whose directions may be zero. Set the upright mesh's arena first, and release it
 * whether or not this fails. The upright mesh depends only on `symmetry` and the completed directions.
 * `error` is not NULL. */
kkh_status kkh_place_markers(const kkh_symmetry *symmetry, kkh_markers *markers, kkh_upright_mesh *upright,
                             kkh_error *error);

/* That each placed point and both directions are finite. */
kkh_status kkh_check_markers(const kkh_markers *markers, kkh_error *error);

static inline bool kkh_marker_is_placed(const kkh_markers *markers, int marker)
{
    return markers->placed >> marker & 1;
}

static inline bool kkh_direction_is_given(const float direction[3])
{
    return kkh_v3_length(kkh_v3_at(direction, 0)) > 1e-6f;
}

#endif

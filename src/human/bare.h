/* A pack's mesh in one shape, on the pack's own rig, with nothing on it. */
#ifndef KKH_HUMAN_BARE_H
#define KKH_HUMAN_BARE_H

#include "face/ears.h"
#include "face/rest.h"
#include "human/bare_mesh.h"
#include "human/pack_rig.h"

typedef struct kkh_bare {
    const kkh_bare_mesh *mesh;
    kkh_shape shape;
    kkh_ears ears;
    kkh_face_rest rest;
    kkh_pack_rig rig;
    kkh_surfacer_job surfacing; /* its moved_vertices tell of the last update */
    bool joints_moved;          /* likewise */
    kkh_material materials[KKH_BARE_SURFACES];
    kkh_surface surfaces[KKH_BARE_SURFACES];
    kkh_body body; /* its bounds are not kept */
} kkh_bare;

/* It has no shape until its first update. */
kkh_status kkh_bare_create(kkh_arena *arena, const kkh_pack *pack, kkh_bare **bare, kkh_error *error);

/* Each of these saves work, and comes before the first update. The first is for a person who wears none of a
 * game's assets, since only those are fitted to the helpers. The second is for one who is only seen from
 * afar, where the normals of another shape will do, and targets that move nothing by a millimetre are left
 * out. */
void kkh_bare_leave_out_helpers(kkh_bare *bare);
kkh_status kkh_bare_make_distant(kkh_bare *bare, const kkh_bare *reference, kkh_error *error);

/* Returns whether anything moved. */
bool kkh_bare_update(kkh_bare *bare, const float *values, float ear_length);

/* The pack's default person, with bounds, from the pack's cache. */
kkh_status kkh_bare_reference(const kkh_pack *pack, const kkh_bare **reference, kkh_error *error);

#endif

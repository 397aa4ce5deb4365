/* All the files of one asset, read and checked. It depends on no pack. */
#ifndef KKH_MAKEHUMAN_LOAD_H
#define KKH_MAKEHUMAN_LOAD_H

#include "catalogue/entries.h"
#include "io/obj/triangles.h"
#include "makehuman/maps.h"

enum {
    KKH_MHW_MAX_VALUES = 2 << 20
};

/* One bone of an .mhw file. */
typedef struct kkh_asset_bone {
    const char *name;
    uint32_t count;
    uint32_t *vertices; /* of the OBJ */
    float *weights;
} kkh_asset_bone;

typedef struct kkh_loaded_asset {
    const kkh_asset_entry *entry;
    kkh_error fault; /* why it is broken, or KKH_OK */

    kkh_mhmat mhmat; /* its links are stale, and so are the mhclo's */
    kkh_asset_maps maps;
    bool lost_diffuse_map;
    uint32_t warning_count; /* of files that it does without */
    const char *warnings[KKH_MHMAT_MAPS + 2];

    /* A skin has none of the rest. */
    kkh_mhclo mhclo;
    kkh_obj obj;
    kkh_obj_triangles triangles;
    uint32_t bone_count;
    kkh_asset_bone *bones;
} kkh_loaded_asset;

/* Reads it the first time, and fails in the same way each time if it is broken. Any thread. */
kkh_status kkh_asset_load(const kkh_assets *assets, const kkh_asset_entry *entry,
                          const kkh_loaded_asset **loaded, kkh_error *error);

/* The same, with the .mhmat that a save names in the place of its own. That must lie in the asset's folder or
 * below, except that eyes share theirs. */
kkh_status kkh_asset_load_with_material(const kkh_assets *assets, const kkh_asset_entry *entry,
                                        const char *path, const kkh_loaded_asset **loaded, kkh_error *error);

/* A skin with no texture to show leaves the library's own in place, unless it is meant as a flat colour. */
bool kkh_asset_skin_shows(const kkh_loaded_asset *skin);

/* Whether it cannot be shown to keep the rule for minors: a body mesh, whose triangles could lie anywhere, or
 * a skin whose colour cannot be read. */
bool kkh_asset_is_for_adults(const kkh_loaded_asset *asset, kkh_asset_kind worn_as);

#endif

/* A catalogue's fitted assets, read on first use. They depend on no pack. */
#ifndef KKH_FITTED_LOAD_H
#define KKH_FITTED_LOAD_H

#include "catalogue/entries.h"
#include "fitted/asset.h"
#include "part/texture.h"

typedef struct kkh_loaded_fitted {
    const kkh_asset_entry *entry;
    kkh_error fault; /* why it is broken, or KKH_OK */
    kkh_fitted asset;
    /* For each surface. A texture is NULL unless its colour image is a sound PNG. */
    const char *names[KKH_FITTED_MAX_SURFACES];
    const kkh_texture_summary *textures[KKH_FITTED_MAX_SURFACES];
} kkh_loaded_fitted;

/* Reads it the first time, and fails in the same way each time if it is broken. Any thread. */
kkh_status kkh_fitted_load(const kkh_assets *assets, const kkh_asset_entry *entry,
                           const kkh_loaded_fitted **loaded, kkh_error *error);

#endif

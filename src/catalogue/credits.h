/* credits.json for one character. */
#ifndef KKH_CATALOGUE_CREDITS_H
#define KKH_CATALOGUE_CREDITS_H

#include "catalogue/catalogue.h"

/* The entries of the look's pack, and then one for each of `worn`. */
kkh_buffer *kkh_credits_write(const kkh_look *look, const kkh_assets *assets, const kkh_asset *const *worn,
                              uint32_t count, kkh_error *error);

#endif

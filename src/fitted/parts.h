/* Fitted assets, as parts: one for each material. */
#ifndef KKH_FITTED_PARTS_H
#define KKH_FITTED_PARTS_H

#include "part/part.h"

/* Adds the garments, hair and beard that the look names and the catalogue has as fitted assets. It settles
 * clashes of slots between those and recipes, so it runs before kkh_outfit_parts. */
kkh_status kkh_fitted_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts,
                            kkh_error *error);

/* Whether the surface is called NAME or NAME/MATERIAL. */
bool kkh_surface_is_of(const kkh_surface *surface, const char *name);

#endif

/* From a recipe to a cut garment. Each folder here includes only those before it:
 *
 *     recipe/     garments as data, and the list of them
 *     fit/        the dress form, and all that runs when a body changes shape
 *     cloth/      the mesh that is cut
 *     mannequin/  the reference body as cloth, which knows where each of its points lies
 *     cut/        from a recipe's pieces on the mannequin to vertices that are bound to the form
 *
 * The files beside this one put cut garments on one person. */
#ifndef KKH_GARMENT_GARMENT_H
#define KKH_GARMENT_GARMENT_H

#include "garment/cut/cut.h"
#include "garment/fit/cut_garment.h"

/* The recipe's `pieces`, a bit for each, at the wearer's level of detail and with their coverage: from the
 * cache, from the pack's prepared parts, or newly cut. `key` tells recipes apart. */
kkh_status kkh_garment_get(const kkh_wearer *wearer, const kkh_recipe *recipe, const char *key,
                           uint32_t pieces, const kkh_cut_garment **garment, kkh_error *error);

#endif

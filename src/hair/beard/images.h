/* A beard's grey images, from the wearer's cache. Its colour is its material's. */
#ifndef KKH_HAIR_BEARD_IMAGES_H
#define KKH_HAIR_BEARD_IMAGES_H

#include "hair/beard/patch.h"

enum {
    KKH_BEARD_COLUMNS =
        4 /* of the cards' image, from the fullest to the wispiest, with the roots at the top */
};

/* The hairs that lie on the skin, at kkh_beard_uv. */
kkh_status kkh_beard_shell_image(const kkh_beard_request *request, const kkh_image **image, kkh_error *error);

/* All beards share it. */
kkh_status kkh_beard_card_image(kkh_cache *cache, const kkh_image **image, kkh_error *error);

#endif

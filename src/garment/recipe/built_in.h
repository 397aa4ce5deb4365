/* The built-in recipes as a bake takes them: each read when it is first worn, and kept in the cache. */
#ifndef KKH_GARMENT_RECIPE_BUILT_IN_H
#define KKH_GARMENT_RECIPE_BUILT_IN_H

#include "base/cache.h"
#include "base/embedded.h"
#include "base/text.h"
#include "garment/recipe/crease_book.h"

#define KKH_BASE_LAYER_PATH "wardrobe/base-layer.json"

/* A recipe's file has its name, with hyphens for spaces. NULL if there is none. */
const kkh_embedded_file *kkh_recipe_file(kkh_span name);

/* The recipe that kkh_recipe_book_find would give, or NULL. */
kkh_status kkh_built_in_recipe(kkh_cache *cache, const char *name, const kkh_recipe **recipe,
                               kkh_error *error);

/* Lists the stand-ins now, so that no bake has to. */
kkh_status kkh_built_in_prepare(kkh_cache *cache, kkh_error *error);

/* outfit.c names its pieces. */
kkh_status kkh_built_in_base_layer(kkh_cache *cache, const kkh_recipe **recipe, kkh_error *error);

kkh_status kkh_built_in_creases(kkh_cache *cache, const kkh_crease_book **book, kkh_error *error);
kkh_status kkh_built_in_prints(kkh_cache *cache, const kkh_prints **prints, kkh_error *error);

#endif

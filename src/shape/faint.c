/* The weights at which layers begin to show on a person who is seen from afar. Nearly half of what a random
 * person's sum reads lies below them. */
#include "shape/shape.h"

#include "base/cache.h"
#include "base/error.h"
#include "shape/weights.h"

enum {
    LEAST_SEEN = 10 /* tenths of a millimetre */
};

static int32_t least_weight(const kkh_layer *layer)
{
    int16_t low = -1, high = 1;
    for (size_t at = 0, count = (size_t)layer->block_count * KKH_BLOCK_VALUES; at < count; at++) {
        low = (int16_t)(layer->values[at] < low ? layer->values[at] : low);
        high = (int16_t)(layer->values[at] > high ? layer->values[at] : high);
    }
    return LEAST_SEEN * (int32_t)KKH_WEIGHT_ONE / (high > -low ? high : -low);
}

static kkh_status build(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_layers *layers = context;
    int32_t *weights = KKH_NEW_RAW(arena, int32_t, layers->layer_count);
    if (!weights)
        return kkh_fail_memory(error);
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        weights[layer] = least_weight(&layers->layers[layer]);
    *item = weights;
    return KKH_OK;
}

kkh_status kkh_shape_faint_weights_get(const kkh_pack *pack, const int32_t **weights, kkh_error *error)
{
    const void *item = NULL;
    KKH_TRY(kkh_cache_get(pack->cache, build, "", &pack->layers, &item, error));
    *weights = item;
    return KKH_OK;
}

#include "pack/layers.h"

#include <string.h>

const int16_t *kkh_layer_block(const kkh_layer *layer, uint32_t block)
{
    uint32_t low = 0;
    for (uint32_t high = layer->block_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (layer->blocks[middle] < block)
            low = middle + 1;
        else
            high = middle;
    }
    const bool listed = low < layer->block_count && layer->blocks[low] == block;
    return listed ? layer->values + (size_t)low * KKH_BLOCK_VALUES : NULL;
}

static void add_layer(const kkh_layers *layers, uint32_t index, size_t twin, int16_t *offsets)
{
    if (index == KKH_NONE)
        return;
    const kkh_layer *layer = &layers->layers[index];
    for (size_t at = 0; at < (size_t)layer->block_count * KKH_BLOCK; at++) {
        const size_t lane = at % KKH_BLOCK;
        const size_t vertex =
            layers->vertex_in[twin][(size_t)layer->blocks[at / KKH_BLOCK] * KKH_BLOCK + lane];
        for (size_t axis = 0; vertex != KKH_NO_VERTEX && axis < 3; axis++) {
            const int value = layer->values[at / KKH_BLOCK * KKH_BLOCK_VALUES + axis * KKH_BLOCK + lane];
            int16_t *offset = &offsets[3 * vertex + axis];
            *offset = (int16_t)(*offset + (twin == KKH_LAYER_SECOND && axis == 0 ? -value : value));
        }
    }
}

void kkh_layers_expand(const kkh_layers *layers, uint32_t target, int16_t *offsets)
{
    KKH_ASSERT(target < layers->target_count);
    memset(offsets, 0, 3 * sizeof *offsets * layers->vertex_count);
    for (size_t twin = KKH_LAYER_FIRST; twin <= KKH_LAYER_SECOND; twin++) {
        add_layer(layers, layers->targets[target].layers[twin], twin, offsets);
        add_layer(layers, layers->targets[target].layers[KKH_LAYER_BOTH], twin, offsets);
    }
}

/* Morph targets in the form that the SIMD sum reads.
 *
 * Each vertex shares a slot with its mirror twin. A layer holds offsets for blocks of 16 slots, and a target
 * is up to three layers: one for both twins, one for the first alone and one for the second alone, with x
 * negated for the second. So a symmetric target is stored and summed once, and equal targets, or a left and a
 * right one, share a layer. */
#ifndef KKH_PACK_LAYERS_H
#define KKH_PACK_LAYERS_H

#include "base/bits.h"
#include "base/bytes.h"

enum {
    KKH_BLOCK_VALUES = 3 * KKH_BLOCK, /* 16 x, then 16 y, then 16 z, in tenths of a millimetre */
    KKH_NO_VERTEX = 0xFFFF,
    KKH_MAX_BLOCKS = 4112,         /* of slots: enough for 65,535 vertices with no twins */
    KKH_MAX_LAYER_BLOCKS = 1 << 20 /* in all the layers: 96 MB */
};

typedef enum kkh_layer_side {
    KKH_LAYER_FIRST,
    KKH_LAYER_SECOND,
    KKH_LAYER_BOTH,
    KKH_LAYER_SIDES
} kkh_layer_side;

typedef struct kkh_layer {
    uint32_t block_count;
    const uint16_t *blocks; /* ascending; a dense layer lists every block */
    const int16_t *values;  /* KKH_BLOCK_VALUES for each listed block */
} kkh_layer;

typedef struct kkh_target {
    const char *name;
    uint32_t layers[KKH_LAYER_SIDES]; /* or KKH_NONE */
} kkh_target;

typedef struct kkh_layers {
    uint32_t vertex_count;
    uint32_t block_count;         /* even */
    const uint16_t *vertex_in[2]; /* each slot's first and second twin, or KKH_NO_VERTEX */
    uint32_t layer_count;
    const kkh_layer *layers;
    uint32_t target_count;
    const kkh_target *targets;
} kkh_layers;

/* Writes a target's x, y and z offsets for every vertex, in tenths of a millimetre. */
void kkh_layers_expand(const kkh_layers *layers, uint32_t target, int16_t *offsets);

/* The block's values in a layer, or NULL if the layer leaves it alone. */
const int16_t *kkh_layer_block(const kkh_layer *layer, uint32_t block);

/* Gives the pack's vertices their slots: neighbours near each other, so that a small target touches few
 * blocks, and the skin apart from the helpers. It needs the pack's mesh and groups. */
struct kkh_pack;
kkh_status kkh_layers_lay_out(kkh_arena *arena, const struct kkh_pack *pack, kkh_layers *layers,
                              kkh_error *error);

/* Fills laid-out layers from kk-engine's target block: its TGTZ chunk, inflated. */
kkh_status kkh_layers_from_plain(kkh_arena *arena, kkh_bytes plain, kkh_layers *layers, kkh_error *error);

/* Our TGTB chunk. docs/formats.md has the format. */
kkh_status kkh_layers_decode(kkh_arena *arena, kkh_bytes chunk, uint32_t vertex_count, kkh_kernel kernel,
                             kkh_layers *layers, kkh_error *error);
void kkh_layers_encode(const kkh_layers *layers, kkh_writer *chunk);

#endif

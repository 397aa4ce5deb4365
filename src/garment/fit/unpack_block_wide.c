#include "garment/fit/unpack_block.h"

enum {
    READ_AHEAD = 768 /* bytes */
};

WIDE_INLINE int32_t field_of(uint32_t word, unsigned first_bit, unsigned end_bit)
{
    return (int32_t)(word >> first_bit & ((1u << (end_bit - first_bit)) - 1));
}

void KKH_WIDE_NAME(kkh_unpack_block)(const kkh_bind_job *job, const kkh_bind_block *restrict block,
                                     kkh_unpacked_block *restrict unpacked)
{
    KKH_ASSERT(block->skin_terms <= KKH_SKIN_TERMS && block->cell_terms <= KKH_CELL_TERMS);
    for (size_t term = 0; term < block->skin_terms; term++) {
        const uint32_t *words = job->terms[block->first_term + term].words;
        kkh_prefetch_ahead(words, READ_AHEAD, sizeof *job->terms);
        for (size_t at = 0; at < KKH_BLOCK; at++) {
            unpacked->points[term][at] = 3 * (words[at] >> KKH_TERM_POINT);
            unpacked->weights[term][at] = field_of(words[at], 0, KKH_TERM_POINT);
        }
    }
    for (size_t term = 0; term < block->cell_terms; term++) {
        const uint32_t *words = job->cells[block->first_cell + term].words;
        struct kkh_unpacked_cell *cell = &unpacked->cells[term];
        kkh_prefetch_ahead(words, READ_AHEAD, sizeof *job->cells);
        for (size_t at = 0; at < KKH_BLOCK; at++) {
            cell->corners[0][at] = 3 * (words[at] >> KKH_CELL_NODE);
            cell->corners[1][at] = 3 * kkh_next_node_around(words[at] >> KKH_CELL_NODE);
            cell->weights[at] = field_of(words[at], 0, KKH_CELL_DOWN);
            cell->down[at] = field_of(words[at], KKH_CELL_DOWN, KKH_CELL_AROUND);
            cell->around[at] = field_of(words[at], KKH_CELL_AROUND, KKH_CELL_NODE);
        }
    }
    static const uint8_t none[KKH_BLOCK];
    const uint8_t *restrict pressed = job->pressed ? job->pressed : none;
    const uint8_t *restrict sunk = job->sunk ? job->sunk : none;
    for (size_t at = 0; at < KKH_BLOCK; at++) {
        const int16_t half_lift = (int16_t)(block->lift[at] > 0 ? block->lift[at] >> 1 : 0);
        unpacked->sinks[at] = (int16_t)(-half_lift * pressed[at] - KKH_SUNK_STEPS * sunk[at]);
    }
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t at = 0; at < KKH_BLOCK; at++)
            unpacked->turns[axis][at] =
                block->turn[axis][at]; /* NOLINT(bugprone-signed-char-misuse,cert-str34-c) */
}

#include "garment/fit/unpack_block.h"

#include <string.h>

enum {
    READ_AHEAD = 768 /* bytes */
};

WIDE_INLINE int32_t field_of(uint32_t word, unsigned first_bit, unsigned end_bit)
{
    return (int32_t)(word >> first_bit & ((1u << (end_bit - first_bit)) - 1));
}

/* It works on copies, or the compiler would not vectorise it. */
WIDE_INLINE void find_sinks(const int16_t *lifts, const uint8_t *pressed, const uint8_t *sunk, int16_t *sinks)
{
    uint8_t flags[2][KKH_BLOCK];
    memcpy(flags[0], pressed, KKH_BLOCK);
    memcpy(flags[1], sunk, KKH_BLOCK);
    for (size_t at = 0; at < KKH_BLOCK; at++) {
        const int16_t lost = (int16_t)(lifts[at] * flags[0][at] / 2);
        sinks[at] = (int16_t)(-(lost > 0 ? lost : 0) - KKH_SUNK_STEPS * flags[1][at]);
    }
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
    if (job->pressed || job->sunk)
        find_sinks(block->lift, job->pressed ? job->pressed : none, job->sunk ? job->sunk : none,
                   unpacked->sinks);
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t at = 0; at < KKH_BLOCK; at++)
            unpacked->turns[axis][at] =
                block->turn[axis][at]; /* NOLINT(bugprone-signed-char-misuse,cert-str34-c) */
}

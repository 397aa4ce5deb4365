/* What coverage needs of a part's colour image: where it is see-through, and roughly its colours. */
#ifndef KKH_PART_TEXTURE_H
#define KKH_PART_TEXTURE_H

#include "base/arena.h"
#include "base/maths.h"

#include <kkhuman/body.h>

/* It stands in for the decoded pixels, at a sixteenth of their size or less. */
typedef struct kkh_texture_summary {
    kkh_image thumbnail;
    uint32_t width, height;
    /* A bit for each texel, row by row. Both are NULL if all are opaque. */
    const uint64_t *see_through;
    const uint64_t *translucent; /* those of them that are far from both clear and opaque */
} kkh_texture_summary;

/* From RGBA8 pixels. False if memory ran out. */
bool kkh_texture_summarise(kkh_arena *arena, const kkh_image *pixels, kkh_texture_summary *summary);

typedef struct kkh_srgb_texel {
    uint8_t channels[3];
} kkh_srgb_texel;

#define KKH_WHITE_TEXEL ((kkh_srgb_texel){{255, 255, 255}})

/* The nearest texel of RGBA8 pixels that repeat: as it is stored, and in linear light. */
kkh_srgb_texel kkh_srgb_texel_at(const kkh_image *pixels, const float uv[2]);
kkh_vec3 kkh_texel_at(const kkh_image *pixels, const float uv[2]);

/* The mean of the texels around that one, which is what a small atlas or a distant camera shows there. */
kkh_vec3 kkh_blurred_texel_at(const kkh_image *pixels, const float uv[2]);

typedef struct kkh_opacity {
    uint32_t opaque_index_count;
    /* Of the texels on the other triangles, the share that is neither opaque nor clear. It is low for hair
     * and lace, which a mask draws well, and high for lenses and gauze, which need blending. */
    float translucent_share;
} kkh_opacity;

/* Writes the triangles to `sorted` with the wholly opaque ones first, and otherwise in their order. */
kkh_opacity kkh_sort_by_opacity(const kkh_texture_summary *texture, const float *uvs, const uint32_t *indices,
                                uint32_t index_count, uint32_t *sorted);

#endif

/* A hairstyle's recipe, as docs/hair.md describes it. Lengths are metres on a head of the usual size. */
#ifndef KKH_HAIR_STYLE_STYLE_H
#define KKH_HAIR_STYLE_STYLE_H

#include "base/bytes.h"
#include "base/cache.h"
#include "base/maths.h"

#include <kkhuman/hair.h>

enum {
    KKH_STYLE_TEXT_SIZE = 128,
    KKH_MAX_STYLE_BYTES = 64 << 10,
    KKH_MAX_KNOTS = 32
};

typedef enum kkh_hair_build {
    KKH_BUILD_CARDS,
    KKH_BUILD_ROPES,
    KKH_BUILD_ROWS,
    KKH_BUILD_KNOTS,
    KKH_BUILD_CLOUD,
    KKH_BUILD_FLAT_TOP,
    KKH_BUILD_PUFF,
    KKH_BUILD_TAILS,
    KKH_BUILD_PLAITS,
    KKH_BUILD_BUN
} kkh_hair_build;

typedef struct kkh_style {
    char name[KKH_STYLE_TEXT_SIZE];
    char label[KKH_STYLE_TEXT_SIZE];
    char group[KKH_STYLE_TEXT_SIZE];
    kkh_hair_build build;
    kkh_hair_pattern pattern;
    float order;
    float length;
    float sides;
    float level;
    float count;
    float segments;
    float width;
    float taper;
    float volume;
    float lift;
    float hug;
    float flare;
    float parting;
    float part_at;
    float sweep;
    float fringe;
    float bangs;
    float clump;
    float tousle;
    float turns;
    float radius;
    float frizz;
    float fade;
    float undercut;
    float strip;
    float girth;
    float hold;
    float roughness;
    float recession;    /* of the hairline, which only a look sets */
    bool is_hooded;     /* which only what is worn sets */
    bool painted_curls; /* cards carry textures of ringlets, which would take too many triangles to wind */
    uint32_t tie_count;
    kkh_vec3 ties[KKH_MAX_KNOTS]; /* unit directions from the middle of the skull */
} kkh_style;

/* It follows the skull all the way down, and passes behind the ears. */
static inline bool kkh_style_is_close_cut(const kkh_style *style)
{
    return style->hug > 0.6f;
}

/* A buzz cut, through which the scalp shows. */
static inline bool kkh_style_is_shorn(const kkh_style *style)
{
    return style->length < 0.015f;
}

static inline bool kkh_style_is_tied(const kkh_style *style)
{
    return style->build >= KKH_BUILD_TAILS;
}

/* Some of the scalp has only stubble. */
static inline bool kkh_style_is_clipped(const kkh_style *style)
{
    return style->fade > 0.0f || style->undercut > 0.0f || style->strip < 1.0f;
}

static inline bool kkh_style_has_cards(const kkh_style *style)
{
    return style->build == KKH_BUILD_CARDS || kkh_style_is_tied(style);
}

/* Applies a look's numbers, as far as the style can have them. Each leaves it as it is at 0. */
void kkh_style_adjust(kkh_style *style, float fringe, float parting, float hairline);

kkh_status kkh_style_parse(kkh_bytes json, const kkh_allocator *allocator, kkh_style *style,
                           kkh_error *error);

/* Lays loose hair flat, and moves ties down to the nape, where they are clear of the hat. */
void kkh_style_put_under_hat(kkh_style *style);

/* Keeps hair inside a hood: what is tied is wound into a bun, and what is loose must be grown short. */
void kkh_style_put_under_hood(kkh_style *style);

/* Swaps wound ringlets, which need many triangles, for what looks like them from afar. */
void kkh_style_coarsen(kkh_style *style);

/* The style of this name, from the catalogue or else built in. An unknown name is KKH_ERROR_NOT_FOUND, and
 * the message offers the nearest. */
kkh_status kkh_style_find(kkh_cache *cache, const struct kkh_assets *assets, const char *name,
                          kkh_style *style, kkh_error *error);

#endif

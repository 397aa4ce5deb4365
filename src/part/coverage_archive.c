#include "part/coverage_archive.h"

#include <string.h>

/* `like` is a set that it differs little from, or NULL. */
static const uint64_t *archive_set(kkh_archive *archive, kkh_arena *arena, const uint64_t *set,
                                   const uint64_t *like, uint32_t id_count)
{
    const size_t words = kkh_words_for(id_count);
    uint64_t *bits = kkh_archive_array(archive, arena, set, words, sizeof *bits);
    if (like)
        kkh_archive_differences(archive, bits, like, words * sizeof *bits);
    else
        kkh_archive_bytes(archive, bits, words * sizeof *bits);
    kkh_archive_require(archive, bits && (id_count % 64 == 0 || bits[words - 1] >> id_count % 64 == 0));
    return bits;
}

/* A thinned garment lies about as high over each point as the whole one. */
static void archive_heights_beside(kkh_archive *archive, kkh_arena *arena, uint32_t id_count,
                                   const uint64_t *under, const kkh_coverage *whole, int8_t *heights,
                                   uint32_t count)
{
    if (archive->failed)
        return;
    int8_t *like = KKH_NEW_RAW(arena, int8_t, count);
    archive->failed = archive->out_of_memory = !like;
    if (!like)
        return;
    int8_t *next = like;
    KKH_EACH_BIT (id, under, id_count)
        *next++ = (int8_t)(kkh_bit_test(whole->under, id) ? kkh_cover_height(whole, id) : 0);
    kkh_archive_differences(archive, heights, like, count);
    kkh_arena_free(arena, like);
}

static void archive_hits(kkh_archive *archive, kkh_arena *arena, uint32_t id_count, uint32_t vertex_count,
                         kkh_coverage *coverage)
{
    kkh_archive_count(archive, &coverage->hit_count, id_count);
    uint32_t *hits = kkh_archive_array(archive, arena, coverage->hits, coverage->hit_count, sizeof *hits);
    kkh_archive_ids(archive, hits, coverage->hit_count, 1, vertex_count);
    coverage->hits = hits;
}

static void archive_swatches(kkh_archive *archive, kkh_arena *arena, uint32_t vertex_count,
                             kkh_coverage *coverage)
{
    kkh_archive_count(archive, &coverage->swatch_count, 2 * KKH_SWATCH_RAYS);
    const uint32_t count = coverage->swatch_count;
    kkh_swatch *swatches = kkh_archive_array(archive, arena, coverage->swatches, count, sizeof *swatches);
    coverage->swatches = swatches;
    if (!swatches || count == 0)
        return;
    kkh_archive_ids(archive, &swatches->vertex, count, sizeof *swatches / sizeof swatches->vertex,
                    vertex_count);
    uint8_t planes[3 * 2 * KKH_SWATCH_RAYS]; /* a grey fabric's three are alike */
    for (size_t channel = 0; channel < 3; channel++)
        for (size_t at = 0; at < count; at++)
            planes[channel * count + at] = swatches[at].texel.channels[channel];
    kkh_archive_bytes(archive, planes, 3 * (size_t)count);
    for (size_t channel = 0; !archive->out && channel < 3; channel++)
        for (size_t at = 0; at < count; at++)
            swatches[at].texel.channels[channel] = planes[channel * count + at];
}

void kkh_coverage_archive(kkh_archive *archive, kkh_arena *arena, uint32_t id_count, uint32_t vertex_count,
                          const kkh_coverage *whole, const kkh_coverage **coverage)
{
    kkh_coverage *own = kkh_archive_array(archive, arena, *coverage, 1, sizeof *own);
    if (!own)
        return;
    own->under = archive_set(archive, arena, own->under, whole ? whole->under : NULL, id_count);
    own->screens = archive_set(archive, arena, own->screens, whole ? whole->screens : own->under, id_count);
    if (whole && archive->out)
        kkh_archive_require(
            archive, memcmp(whole->hides, own->hides, kkh_words_for(id_count) * sizeof *own->hides) == 0);
    else
        own->hides = whole ? whole->hides : archive_set(archive, arena, own->hides, own->screens, id_count);
    if (archive->failed)
        return;
    const uint32_t count = kkh_coverage_count_under(arena, kkh_words_for(id_count), own);
    archive->failed = archive->out_of_memory = !own->under_before;
    int8_t *heights = kkh_archive_array(archive, arena, own->heights, count, sizeof *heights);
    if (whole)
        archive_heights_beside(archive, arena, id_count, own->under, whole, heights, count);
    else
        kkh_archive_smooth_bytes(archive, heights, count);
    own->heights = heights;
    kkh_archive_count(archive, &own->zones, KKH_ZONE_BIT(KKH_ZONES) - 1);
    kkh_archive_count(archive, &own->snug_zones, KKH_ZONE_BIT(KKH_ZONES) - 1);
    kkh_archive_floats(archive, &own->heel_pitch, 1, 0.0f, 1.0f);
    archive_hits(archive, arena, id_count, vertex_count, own);
    archive_swatches(archive, arena, vertex_count, own);
    kkh_archive_require(archive, !own->has_unknown_colour);
    *coverage = own;
}

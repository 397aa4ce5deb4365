#include "part/coverage_archive.h"

#include <string.h>

static const uint64_t *archive_set(kkh_archive *archive, kkh_arena *arena, const uint64_t *set,
                                   uint32_t id_count)
{
    const size_t words = kkh_words_for(id_count);
    uint64_t *bits = kkh_archive_array(archive, arena, set, words, sizeof *bits);
    kkh_archive_bytes(archive, bits, words * sizeof *bits);
    kkh_archive_require(archive, bits && (id_count % 64 == 0 || bits[words - 1] >> id_count % 64 == 0));
    return bits;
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
    for (uint32_t at = 0; at < count; at++) {
        float texel[3];
        kkh_v3_put(texel, 0, swatches[at].texel);
        kkh_archive_floats(archive, texel, 3, 0.0f, 2.0f);
        swatches[at].texel = kkh_v3_at(texel, 0);
    }
}

void kkh_coverage_archive(kkh_archive *archive, kkh_arena *arena, uint32_t id_count, uint32_t vertex_count,
                          const uint64_t *hides, const kkh_coverage **coverage)
{
    kkh_coverage *own = kkh_archive_array(archive, arena, *coverage, 1, sizeof *own);
    if (!own)
        return;
    own->under = archive_set(archive, arena, own->under, id_count);
    own->screens = archive_set(archive, arena, own->screens, id_count);
    if (hides && archive->out)
        kkh_archive_require(archive, memcmp(hides, own->hides, kkh_words_for(id_count) * sizeof *hides) == 0);
    else
        own->hides = hides ? hides : archive_set(archive, arena, own->hides, id_count);
    if (archive->failed)
        return;
    const uint32_t count = kkh_coverage_count_under(arena, kkh_words_for(id_count), own);
    archive->failed = archive->out_of_memory = !own->under_before;
    int8_t *heights = kkh_archive_array(archive, arena, own->heights, count, sizeof *heights);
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

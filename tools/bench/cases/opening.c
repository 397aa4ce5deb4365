/* Opening the pack, against only inflating kk-engine's targets; and the memory that things take. */
#include "bench.h"
#include "tally.h"

#include "base/file.h"
#include "pack/pack.h"

#include <stdlib.h>
#include <zlib.h>

typedef struct deflated {
    kkh_arena arena;
    uint8_t *data;
    uLongf size;
    size_t plain_size;
} deflated;

/* The eight byte planes of kk-engine's TGTZ chunk. */
static deflated deflate_targets(const kkh_pack *pack)
{
    const kkh_error no_memory = {KKH_ERROR_MEMORY, "out of memory"};
    deflated made = {0};
    kkh_writer entries = {0};
    int16_t *offsets = KKH_NEW(&made.arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    bench_require(offsets != NULL, &no_memory);
    for (uint32_t target = 0; offsets && target < pack->info.target_count; target++) {
        kkh_layers_expand(&pack->layers, target, offsets);
        for (size_t vertex = 0, previous = 0; vertex < pack->info.vertex_count; vertex++) {
            const int16_t entry[] = {(int16_t)(vertex - previous), offsets[3 * vertex],
                                     offsets[3 * vertex + 1], offsets[3 * vertex + 2]};
            if ((entry[1] | entry[2] | entry[3]) != 0) {
                kkh_write_bytes(&entries, entry, sizeof entry);
                previous = vertex;
            }
        }
    }
    made.plain_size = entries.size;
    made.size = compressBound((uLong)entries.size);
    made.data = KKH_NEW_RAW(&made.arena, uint8_t, made.size);
    uint8_t *planes = KKH_NEW_RAW(&entries.arena, uint8_t, entries.size);
    for (size_t at = 0; planes && at < entries.size; at++)
        planes[at % 8 * (entries.size / 8) + at / 8] = entries.data[at];
    bench_require(planes && made.data && compress(made.data, &made.size, planes, (uLong)entries.size) == Z_OK,
                  &no_memory);
    kkh_arena_release(&entries.arena);
    return made;
}

static void inflate_theirs(void *user, uint32_t turn)
{
    const deflated *targets = user;
    const kkh_error error = {KKH_ERROR_FORMAT, "the baseline did not inflate"};
    uLongf size = (uLongf)targets->plain_size;
    uint8_t *plain = malloc(targets->plain_size);
    (void)turn;
    bench_require(plain && uncompress(plain, &size, targets->data, targets->size) == Z_OK, &error);
    free(plain);
}

static kkh_pack *open_pack(const bench *run, kkh_allocator allocator)
{
    kkh_error error;
    const kkh_pack_options options = {sizeof options, allocator, kkh_pack_get_info(run->pack)->kernel};
    kkh_pack *pack = kkh_pack_open(run->pack_path, &options, &error);
    bench_require(pack != NULL, &error);
    return pack;
}

static kkh_human *bake_default(const kkh_pack *pack, kkh_allocator allocator)
{
    kkh_error error;
    kkh_bake_options options = bench_bare;
    options.allocator = allocator;
    kkh_look *look = kkh_look_create(pack, &error);
    kkh_human *human = look ? kkh_bake(look, &options, &error) : NULL;
    bench_require(human != NULL, &error);
    kkh_look_destroy(look);
    return human;
}

static void open_ours(void *user, uint32_t turn)
{
    (void)turn;
    kkh_pack_destroy(open_pack(user, (kkh_allocator){0}));
}

static void open_and_bake(void *user, uint32_t turn)
{
    (void)turn;
    kkh_pack *pack = open_pack(user, (kkh_allocator){0});
    kkh_human_destroy(bake_default(pack, (kkh_allocator){0}));
    kkh_pack_destroy(pack);
}

static void report_memory(bench *run)
{
    kkh_error error;
    tally of_pack = {0};
    tally of_human = {0};
    kkh_bytes file = {0};
    bench_require(kkh_file_read(run->pack_path, KKH_MAX_PACK_BYTES, &of_pack.arena, &file, &error) == KKH_OK,
                  &error);
    kkh_pack *pack = open_pack(run, (kkh_allocator){tally_allocate, tally_release, &of_pack});
    kkh_human *human = bake_default(pack, (kkh_allocator){tally_allocate, tally_release, &of_human});
    bench_figure(run, "file_mb", (double)file.size / 1e6);
    bench_figure(run, "open_pack_mb", (double)of_pack.bytes / 1e6);
    bench_figure(run, "bare_human_mb", (double)of_human.bytes / 1e6);
    kkh_human_destroy(human);
    kkh_pack_destroy(pack);
    kkh_arena_release(&of_pack.arena);
}

void bench_opening(bench *run)
{
    if (!bench_wants(run, "open"))
        return;
    deflated targets = deflate_targets(run->pack);
    const bench_work ours = {open_ours, run};
    bench_report(run, "open", bench_compare(ours, (bench_work){inflate_theirs, &targets}), 3);
    bench_figure(run, "with_first_bake_us",
                 bench_compare((bench_work){open_and_bake, run}, (bench_work){0}).ours_us);
    bench_figure(run, "ours_cold_us", bench_cold_us(ours));
    report_memory(run);
    kkh_arena_release(&targets.arena);
}

/* A game's own sliders: adding twenty, and dragging one beside the built-in slider that it is a copy of. */
#include "bench.h"

#include "pack/pack.h"

#include <math.h>
#include <stdio.h>

enum {
    SLIDERS = 20
};

typedef struct extension {
    const kkh_pack *pack;
    const kkh_assets *assets;
} extension;

typedef struct slider_drag {
    const char *slider;
    kkh_look *look;
    kkh_human *human;
} slider_drag;

static void extend(void *user, uint32_t turn)
{
    (void)turn;
    const extension *job = user;
    kkh_error error;
    kkh_pack *pack = kkh_pack_extend(job->pack, job->assets, NULL, &error);
    bench_require(pack != NULL, &error);
    kkh_pack_destroy(pack);
}

static void drag(void *user, uint32_t turn)
{
    const slider_drag *job = user;
    kkh_error error = {KKH_ERROR_NOT_FOUND, "the slider to drag is missing"};
    const float value = 0.1f + 0.8f * fabsf((float)(turn % 50) / 25.0f - 1.0f);
    bench_require(kkh_look_set(job->look, job->slider, value) == KKH_OK &&
                      kkh_reshape(job->human, job->look, NULL, &error) == KKH_OK,
                  &error);
}

static void write_target(kkh_writer *text, const kkh_pack *pack, uint32_t target)
{
    const kkh_error error = {KKH_ERROR_NOT_FOUND, "the target to copy is missing"};
    int16_t *dense = KKH_NEW(&text->arena, int16_t, 3 * (size_t)pack->info.vertex_count);
    bench_require(dense && target != KKH_NONE, &error);
    kkh_layers_expand(&pack->layers, target, dense);
    for (const int16_t *by = dense; by < dense + 3 * (size_t)pack->info.vertex_count; by += 3)
        if (by[0] != 0 || by[1] != 0 || by[2] != 0)
            kkh_write_format(text, "%d %de-3 %de-3 %de-3\n", (int)(by - dense) / 3, by[0], by[1], by[2]);
}

void bench_own_sliders(bench *run)
{
    if (!bench_wants(run, "own_slider_drag"))
        return;
    kkh_error error;
    kkh_writer text = {0};
    write_target(&text, run->pack, kkh_pack_find_target(run->pack, "nose/nose-scale-depth-incr"));
    char paths[SLIDERS][32];
    kkh_memory_file files[SLIDERS];
    for (int at = 0; at < SLIDERS; at++) {
        (void)snprintf(paths[at], sizeof paths[at], "custom/%d.target", at);
        files[at] = (kkh_memory_file){paths[at], text.data, text.size};
    }
    kkh_assets *assets = kkh_assets_open_memory(files, SLIDERS, NULL, &error);
    kkh_pack *pack = assets ? kkh_pack_extend(run->pack, assets, NULL, &error) : NULL;
    bench_require(pack != NULL, &error);
    slider_drag drags[] = {{"custom/0", NULL, NULL}, {"nose/nose-scale-depth-decr|incr", NULL, NULL}};
    for (size_t at = 0; at < 2; at++) {
        drags[at].look = kkh_look_create(at == 0 ? pack : run->pack, &error);
        drags[at].human = drags[at].look ? kkh_bake(drags[at].look, &bench_bare, &error) : NULL;
        bench_require(drags[at].human != NULL, &error);
    }
    bench_report(run, "own_slider_drag",
                 bench_compare((bench_work){drag, &drags[0]}, (bench_work){drag, &drags[1]}), 0);
    bench_figure(
        run, "extend_us",
        bench_compare((bench_work){extend, &(extension){run->pack, assets}}, (bench_work){0}).ours_us);
    for (size_t at = 0; at < 2; at++) {
        kkh_human_destroy(drags[at].human);
        kkh_look_destroy(drags[at].look);
    }
    kkh_pack_destroy(pack);
    kkh_assets_destroy(assets);
    kkh_arena_release(&text.arena);
}

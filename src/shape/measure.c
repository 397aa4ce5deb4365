#include "shape/measure.h"

#include "shape/probe.h"

typedef struct height_probe {
    const kkh_outline *outline;
    kkh_shape_plan plan;
} height_probe;

static kkh_status build_height_probe(kkh_arena *arena, const void *context, const void **item,
                                     kkh_error *error)
{
    height_probe *made = KKH_NEW(arena, height_probe, 1);
    if (!made)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_outline_get(context, &made->outline, error));
    kkh_vertex_set vertices = {{0}};
    kkh_outline_add(made->outline, KKH_DOWN, &vertices);
    kkh_outline_add(made->outline, KKH_UP, &vertices);
    *item = made;
    return kkh_probe_build(arena, context, &vertices, &made->plan, error);
}

kkh_status kkh_shape_height(const kkh_pack *pack, const float *values, float *height, kkh_error *error)
{
    const void *item = NULL;
    pack = kkh_pack_for_values(pack, values);
    KKH_TRY(kkh_cache_get(pack->cache, build_height_probe, "", pack, &item, error));
    const height_probe *found = item;
    kkh_probe probe;
    kkh_probe_run(&probe, &found->plan, values);
    *height = kkh_outline_reach(found->outline, KKH_UP, &probe.shape);
    return KKH_OK;
}

#include "creator/scenery.h"

static void read_colour(const cJSON *object, const char *key, float colour[3])
{
    const bool is_sound = kkh_json_to_floats(kkh_json_get(object, key), colour, 3);
    KKH_ASSERT(is_sound);
}

static void read_lighting(kkh_arena *arena, const cJSON *entry, kkh_lighting *lighting)
{
    static const char *const keys[] = {"key", "fill", "rim"};
    lighting->name = kkh_arena_string(arena, entry->string);
    lighting->label = kkh_arena_string(arena, kkh_json_get_string(entry, "label", ""));
    for (size_t at = 0; at < KKH_COUNT_OF(keys); at++) {
        const cJSON *light = kkh_json_get(entry, keys[at]);
        lighting->lights[at].yaw = kkh_json_get_float(light, "yaw", 0.0f);
        lighting->lights[at].pitch = kkh_json_get_float(light, "pitch", 0.0f);
        read_colour(light, "colour", lighting->lights[at].colour);
    }
    read_colour(entry, "sky", lighting->sky);
    read_colour(entry, "ground", lighting->ground);
}

void kkh_scenery_read(kkh_creator *creator, const cJSON *root)
{
    kkh_arena *arena = &creator->arena;
    kkh_layout *layout = &creator->layout;
    const cJSON *lightings = kkh_json_get(root, "lightings"), *backdrops = kkh_json_get(root, "backdrops");
    const cJSON *entry = NULL;
    layout->lightings = KKH_NEW(arena, kkh_lighting, (size_t)cJSON_GetArraySize(lightings));
    layout->backdrops = KKH_NEW(arena, kkh_backdrop, (size_t)cJSON_GetArraySize(backdrops));
    if (arena->failed)
        return;
    cJSON_ArrayForEach (entry, lightings)
        read_lighting(arena, entry, &layout->lightings[layout->lighting_count++]);
    cJSON_ArrayForEach (entry, backdrops) {
        kkh_backdrop *backdrop = &layout->backdrops[layout->backdrop_count++];
        backdrop->name = kkh_arena_string(arena, entry->string);
        backdrop->label = kkh_arena_string(arena, kkh_json_get_string(entry, "label", ""));
        read_colour(entry, "top", backdrop->top);
        read_colour(entry, "bottom", backdrop->bottom);
    }
}

const kkh_lighting *kkh_creator_lighting(const kkh_creator *creator, uint32_t index)
{
    return creator && index < creator->layout.lighting_count ? &creator->layout.lightings[index] : NULL;
}

const kkh_backdrop *kkh_creator_backdrop(const kkh_creator *creator, uint32_t index)
{
    return creator && index < creator->layout.backdrop_count ? &creator->layout.backdrops[index] : NULL;
}

#include "autorig/bind.h"

#define SEED_STRENGTH 2.0f         /* 1 is plain bone heat, which bends limbs like rubber */
#define UNSEEN_SEED_STRENGTH 0.02f /* a cape or a skirt takes its weights mostly from where it hangs */
#define FAINTEST 0.01f

/* A left finger and its right twin never meet on the surface, so they share a channel. */
typedef struct channel_map {
    uint8_t of_joint[KKH_UAL_COUNT];
    uint16_t joints[KKH_HEAT_CHANNELS];
    int count;
} channel_map;

static bool is_left_finger(uint32_t joint)
{
    return joint > KKH_UAL_HAND_L && joint < KKH_UAL_CLAVICLE_R;
}

static channel_map map_channels(void)
{
    channel_map map = {0};
    for (uint32_t joint = 0; joint < KKH_UAL_COUNT; joint++) {
        if (is_left_finger(joint - KKH_UAL_ARM_JOINTS)) {
            map.of_joint[joint] = map.of_joint[joint - KKH_UAL_ARM_JOINTS];
        } else if (kkh_ual_takes_skin(joint)) {
            KKH_ASSERT(map.count < KKH_HEAT_CHANNELS);
            map.of_joint[joint] = (uint8_t)map.count;
            map.joints[map.count++] = (uint16_t)joint;
        }
    }
    return map;
}

/* Area-weighted normals that point outwards even if the whole mesh is inside out, and each point's area. */
static void measure_points(const kkh_triangles *triangles, kkh_vec3 *normals, float *areas)
{
    double volume = 0.0;
    for (size_t triangle = 0; triangle < triangles->count; triangle++)
        volume +=
            (double)(kkh_triangle_cross(triangles, triangle).x * kkh_triangle_centre(triangles, triangle).x);
    for (size_t triangle = 0; triangle < triangles->count; triangle++) {
        const kkh_vec3 cross = kkh_triangle_cross(triangles, triangle);
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t point = triangles->corners[3 * triangle + corner];
            normals[point] = kkh_v3_add_scaled(normals[point], cross, volume < 0.0 ? -1.0f : 1.0f);
            areas[point] += kkh_v3_length(cross) / 6.0f;
        }
    }
}

/* Subtracts the fifth strongest weight from the others, so that a joint fades out before it is dropped. */
static void keep_strongest(const channel_map *map, const kkh_heat *heat, const kkh_seed_bone *seed,
                           bool on_right, uint16_t joints[4], float weights[4])
{
    uint16_t listed[5] = {seed->joint};
    float strengths[5] = {seed->rigid ? 1.0f : 1e-6f};
    for (int channel = 0; channel < map->count && !seed->rigid; channel++) {
        float strength = heat->of[channel] - FAINTEST;
        uint16_t joint = map->joints[channel];
        if (on_right && is_left_finger(joint))
            joint += KKH_UAL_ARM_JOINTS;
        for (int place = 0; place < 5 && strength > 0.0f; place++)
            if (strength > strengths[place]) {
                const float weaker = strengths[place];
                const uint16_t other = listed[place];
                strengths[place] = strength;
                listed[place] = joint;
                strength = weaker;
                joint = other;
            }
    }
    for (int place = 0; place < 4; place++)
        strengths[place] =
            strengths[place] > 1e-4f || place == 0 ? strengths[place] - 0.9f * strengths[4] : 0.0f;
    kkh_keep_four_weights(listed, strengths, 4, joints, weights);
}

bool kkh_bind_skin(kkh_upright_mesh *upright, const kkh_fit *fit, uint32_t vertex_count, uint16_t *joints,
                   float *weights)
{
    const kkh_welded *welded = upright->welded;
    const uint32_t count = welded->point_count;
    kkh_vec3 *normals = KKH_NEW(&upright->arena, kkh_vec3, count);
    float *strengths = KKH_NEW(&upright->arena, float, count);
    kkh_seed_bone *seeds = KKH_NEW(&upright->arena, kkh_seed_bone, count);
    uint8_t *channels = KKH_NEW(&upright->arena, uint8_t, count);
    if (upright->arena.failed)
        return false;
    measure_points(&upright->triangles, normals, strengths);
    kkh_find_seed_bones(upright, fit, normals, seeds);
    kkh_layer_links layer_links;
    if (!kkh_link_layers(upright, seeds, strengths, &layer_links))
        return false;
    const channel_map map = map_channels();
    for (uint32_t point = 0; point < count; point++) {
        const float distance = kkh_clamp(seeds[point].distance, 0.002f, 0.2f);
        const float seed_strength = seeds[point].seen ? SEED_STRENGTH : UNSEEN_SEED_STRENGTH;
        strengths[point] = kkh_max(seed_strength * strengths[point] / (distance * distance), 1e-7f);
        channels[point] = map.of_joint[seeds[point].joint];
    }
    kkh_heat *heat =
        kkh_spread_heat(&upright->triangles, &layer_links, count, channels, strengths, &upright->arena);
    if (!heat)
        return false;
    kkh_copy_layer_weights(&layer_links, heat);
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint32_t point = welded->point_of[vertex];
        const bool on_right = kkh_v3_distance(upright->points[point], fit->origins[KKH_UAL_HAND_R]) <
                              kkh_v3_distance(upright->points[point], fit->origins[KKH_UAL_HAND_L]);
        keep_strongest(&map, &heat[point], &seeds[point], on_right, &joints[4 * vertex],
                       &weights[4 * vertex]);
    }
    return true;
}

#include "image/noise.h"

void kkh_noise_tile_fill(kkh_noise_tile *tile, uint32_t seed)
{
    for (uint32_t y = 0; y <= KKH_NOISE_TILE_SIDE; y++)
        for (uint32_t x = 0; x <= KKH_NOISE_TILE_SIDE; x++)
            tile->values[y][x] = kkh_white_noise(x % KKH_NOISE_TILE_SIDE, y % KKH_NOISE_TILE_SIDE, seed);
}

/* A whole coordinate as 21 bits. */
static uint64_t key_bits(float whole)
{
    return (uint32_t)(kkh_clamp(whole, -1e6f, 1e6f) + 1048576.0f);
}

float kkh_noise3(kkh_vec3 place)
{
    const kkh_vec3 cell = {floorf(place.x), floorf(place.y), floorf(place.z)};
    const kkh_vec3 t = {kkh_smoothstep(0.0f, 1.0f, place.x - cell.x),
                        kkh_smoothstep(0.0f, 1.0f, place.y - cell.y),
                        kkh_smoothstep(0.0f, 1.0f, place.z - cell.z)};
    float sum = 0.0f;
    for (int corner = 0; corner < 8; corner++) {
        const kkh_vec3 step = {(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2)};
        const kkh_vec3 at = kkh_v3_add(cell, step);
        sum += kkh_noise_of_key(key_bits(at.x) << 42 | key_bits(at.y) << 21 | key_bits(at.z)) *
               fabsf(1.0f - step.x - t.x) * fabsf(1.0f - step.y - t.y) * fabsf(1.0f - step.z - t.z);
    }
    return sum;
}

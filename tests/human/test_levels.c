#include "support/people.h"

#include "geometry/simplify.h"

#include <float.h>
#include <string.h>

static float distance_to_edge(kkh_vec3 point, kkh_vec3 from, kkh_vec3 to)
{
    const kkh_vec3 along = kkh_v3_sub(to, from);
    const float share = kkh_v3_dot(kkh_v3_sub(point, from), along) / (kkh_v3_dot(along, along) + 1e-20f);
    return kkh_v3_distance(point, kkh_v3_lerp(from, to, kkh_clamp(share, 0.0f, 1.0f)));
}

static float distance_to_triangle(kkh_vec3 point, const kkh_vec3 corners[3])
{
    const kkh_vec3 normal =
        kkh_v3_unit(kkh_v3_cross(kkh_v3_sub(corners[1], corners[0]), kkh_v3_sub(corners[2], corners[0])));
    float to_edges = FLT_MAX;
    bool is_over = true;
    for (size_t at = 0; at < 3; at++) {
        const kkh_vec3 from = corners[at], to = corners[(at + 1) % 3];
        to_edges = kkh_min(to_edges, distance_to_edge(point, from, to));
        is_over &= kkh_v3_dot(kkh_v3_cross(kkh_v3_sub(to, from), kkh_v3_sub(point, from)), normal) > 0.0f;
    }
    return is_over ? fabsf(kkh_v3_dot(kkh_v3_sub(point, corners[0]), normal)) : to_edges;
}

static float distance_to_skin(const kkh_body *body, kkh_vec3 point)
{
    float nearest = FLT_MAX;
    for (const uint32_t *index = body->indices; index < body->indices + body->surfaces[0].index_count;
         index += 3) {
        const kkh_vec3 corners[3] = {kkh_v3_at(body->positions, index[0]),
                                     kkh_v3_at(body->positions, index[1]),
                                     kkh_v3_at(body->positions, index[2])};
        if (kkh_min(corners[0].y, kkh_min(corners[1].y, corners[2].y)) < point.y + nearest &&
            kkh_max(corners[0].y, kkh_max(corners[1].y, corners[2].y)) > point.y - nearest)
            nearest = kkh_min(nearest, distance_to_triangle(point, corners));
    }
    return nearest;
}

static void each_level_stays_near_the_full_skin(void **state)
{
    (void)state;
    static const float mean_bounds[KKH_LEVELS] = {0.0f, 0.0005f, 0.0015f, 0.004f};
    for (uint32_t lod = 1; lod < KKH_LEVELS; lod++) {
        float sum = 0.0f, count = 0.0f, worst = 0.0f;
        for (uint64_t seed = 1; seed <= 4; seed++) {
            const kkh_look look = random_look(test_pack(), seed, KKH_RANDOM_SHAPE);
            kkh_human *full = must_bake(&look, (kkh_bake_options){.flags = BARE});
            kkh_human *lower = must_bake(&look, (kkh_bake_options){.flags = BARE, .lod = lod});
            const kkh_body *fine = kkh_human_body(full), *coarse = kkh_human_body(lower);
            assert_true(coarse->vertex_count < fine->vertex_count);
            for (size_t at = seed; at < fine->surfaces[0].index_count; at += 151) {
                const float distance =
                    distance_to_skin(coarse, kkh_v3_at(fine->positions, fine->indices[at]));
                sum += distance;
                count += 1.0f;
                worst = kkh_max(worst, distance);
            }
            kkh_human_destroy(full);
            kkh_human_destroy(lower);
        }
        print_message("level %u: mean %.2f mm, worst %.1f mm\n", lod, (double)(sum / count) * 1e3,
                      (double)worst * 1e3);
        assert_true(sum > 0.0f && sum / count < mean_bounds[lod]);
        assert_true(worst < 10.0f * mean_bounds[lod]);
    }
}

/* With a first-in, first-out cache of 32 vertices. */
static uint32_t vertices_shaded(const kkh_body *body)
{
    uint32_t cache[32], shaded = 0;
    memset(cache, 0xFF, sizeof cache);
    for (uint32_t at = 0; at < body->index_count; at++) {
        bool cached = false;
        for (size_t slot = 0; slot < KKH_COUNT_OF(cache); slot++)
            cached |= cache[slot] == body->indices[at];
        if (!cached)
            cache[shaded++ % KKH_COUNT_OF(cache)] = body->indices[at];
    }
    return shaded;
}

static void dressed_people_keep_their_share_of_triangles_in_cache_order(void **state)
{
    (void)state;
    enum {
        PEOPLE = 6
    };
    float full = 0.0f;
    for (uint32_t lod = 0; lod < KKH_LEVELS; lod++) {
        float triangles = 0.0f, shaded = 0.0f;
        for (uint64_t seed = 1; seed <= PEOPLE; seed++) {
            const kkh_look look = random_look(test_pack(), seed, 0);
            kkh_human *human = must_bake(&look, (kkh_bake_options){.lod = lod});
            triangles += (float)kkh_human_body(human)->index_count / 3.0f;
            shaded += (float)vertices_shaded(kkh_human_body(human));
            kkh_human_destroy(human);
        }
        full = lod == 0 ? triangles : full;
        print_message("level %u: %.0f triangles, %.1f%%; %.2f vertices shaded for each\n", lod,
                      (double)triangles / PEOPLE, 100.0 * (double)(triangles / full),
                      (double)(shaded / triangles));
        assert_float_equal(triangles / full / kkh_level_share(lod), 1.0f, 0.25f);
        assert_true(shaded / triangles < 1.5f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_stays_near_the_full_skin),
        cmocka_unit_test(dressed_people_keep_their_share_of_triangles_in_cache_order)};
    return RUN_TESTS(tests);
}

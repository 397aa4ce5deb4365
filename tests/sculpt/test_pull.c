/* Each drag is judged on the reshaped body, not on what the pull says of itself. */
#include "sculpt/pull.h"
#include "support/people.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct figure {
    kkh_look look;
    kkh_human *human;
    kkh_pull *pull;
    const kkh_pick *pick;
    kkh_vec3 eye;
    kkh_vec3 grip; /* from the skin to the point, which only between the eyelids is not on it */
    kkh_quat pose; /* of the whole body */
    float *posed;  /* or NULL */
} figure;

static const kkh_vec3 front = {0.0f, 1.3f, 2.0f}, profile = {2.0f, 1.3f, 0.1f};

static figure start_figure(kkh_look look, kkh_bake_options options)
{
    kkh_look_quantise(&look, NULL);
    return (figure){.look = look,
                    .human = must_bake(&look, options),
                    .pull = kkh_pull_create(look.pack, NULL),
                    .eye = front,
                    .pose = KKH_QUAT_IDENTITY};
}

static figure default_figure(const kkh_pack *pack)
{
    kkh_look look;
    kkh_look_init(&look, pack);
    return start_figure(look, (kkh_bake_options){.flags = KKH_BAKE_NO_BASE_LAYER});
}

static void end_figure(figure *who)
{
    free(who->posed);
    kkh_pull_destroy(who->pull);
    kkh_human_destroy(who->human);
}

static kkh_vec3 drawn_vertex(const figure *who, uint32_t source)
{
    const kkh_body *body = kkh_human_body(who->human);
    uint32_t vertex = 0;
    while (body->source_vertex[vertex] != source)
        vertex++;
    return kkh_quat_rotate(who->pose, kkh_v3_at(body->positions, vertex));
}

static kkh_vec3 held_point(const figure *who)
{
    kkh_vec3 point = who->grip;
    for (size_t at = 0; at < 3; at++)
        point = kkh_v3_add_scaled(point, drawn_vertex(who, who->pull->corners[at]), who->pull->weights[at]);
    return point;
}

static void show(const figure *who, const kkh_look *look)
{
    assert_int_equal(kkh_reshape(who->human, look, NULL, NULL), KKH_OK);
}

static bool pick_at(figure *who, kkh_vec3 point)
{
    const kkh_vec3 way = kkh_v3_sub(point, who->eye);
    who->pick = kkh_pull_pick(who->pull, who->human, who->posed,
                              (float[]){who->eye.x, who->eye.y, who->eye.z}, (float[]){way.x, way.y, way.z});
    who->grip = kkh_v3(0.0f, 0.0f, 0.0f);
    if (who->pick && who->pull->corners[0] == who->pull->corners[1])
        who->grip = kkh_v3_sub(kkh_v3_at(who->pick->point, 0), held_point(who));
    return who->pick != NULL;
}

static void grab(figure *who, kkh_vec3 point, bool mirrored, const kkh_sculpt_options *options)
{
    assert_true(pick_at(who, point));
    assert_int_equal(kkh_pull_begin(who->pull, &who->look, mirrored, options, NULL), KKH_OK);
}

/* Returns how far the point ends from the pointer's ray. */
static float drag_to(figure *who, kkh_vec3 point)
{
    const kkh_vec3 way = kkh_v3_sub(point, who->eye);
    assert_int_equal(kkh_pull_drag(who->pull, &who->look, (float[]){who->eye.x, who->eye.y, who->eye.z},
                                   (float[]){way.x, way.y, way.z}, NULL),
                     KKH_OK);
    show(who, &who->look);
    return kkh_v3_length(kkh_v3_reject(kkh_v3_sub(held_point(who), who->eye), kkh_v3_unit(way)));
}

/* The vertex that a target moves farthest, on the left. */
static uint32_t landmark(const kkh_pack *pack, const char *target)
{
    int16_t *offsets = calloc(pack->info.vertex_count, 3 * sizeof *offsets);
    const kkh_area_map *map = NULL;
    assert_int_equal(kkh_area_map_get(pack, &map, NULL), KKH_OK);
    kkh_layers_expand(&pack->layers, kkh_pack_find_target(pack, target), offsets);
    uint32_t best = 0;
    float most = 0.0f;
    for (uint32_t vertex = 0; vertex < pack->info.vertex_count; vertex++) {
        const int16_t *offset = offsets + 3 * (size_t)vertex;
        const float move = kkh_v3_length(kkh_v3(offset[0], offset[1], offset[2]));
        if (move > most && kkh_is_on_left(pack, vertex) && map->vertices[vertex].first != KKH_NO_AREA) {
            most = move;
            best = vertex;
        }
    }
    free(offsets);
    return best;
}

static kkh_vec3 at_landmark(const figure *who, const char *target)
{
    return drawn_vertex(who, landmark(who->look.pack, target));
}

#define NOSE_TIP "nose/nose-point-up"
#define EAR_LOBE "ears/l-ear-lobe-incr"

/* A goal that can be reached: where the point goes when the part's sliders are set at random. */
static kkh_vec3 reachable_goal(const figure *who, kkh_random *random, bool mirrored)
{
    kkh_look other = who->look;
    for (uint32_t slider = 0; slider < kkh_look_slider_count(&other); slider++) {
        const kkh_slider *shown = kkh_pack_slider(other.pack, slider);
        const float change = kkh_random_between(random, -0.7f, 0.7f);
        const bool is_lopsided = shown->mirror == KKH_NONE && who->pull->map->sliders[slider].lopsided;
        if (!kkh_pull_owns(who->pull, slider) || (mirrored && is_lopsided))
            continue;
        (void)kkh_look_set_at(&other, slider, other.values[slider] + change);
        if (mirrored && shown->mirror != KKH_NONE)
            (void)kkh_look_set_at(&other, shown->mirror, other.values[shown->mirror] + change);
    }
    show(who, &other);
    return held_point(who);
}

static bool is_symmetric(const kkh_look *look)
{
    kkh_look swapped = *look;
    kkh_look_mirror(&swapped, KKH_MIRROR_SWAP);
    return kkh_look_equals(look, &swapped) && kkh_look_get(look, "nose/nose-trans-in|out") == 0.0f;
}

static void the_point_follows_the_pointer_from_front_and_profile(void **state)
{
    (void)state;
    const uint32_t count = getenv("KKH_THOROUGH") ? 6000 : 400;
    figure who = default_figure(test_pack());
    kkh_random random = {1};
    uint32_t over = 0, areas = 0;
    float worst = 0.0f, sum = 0.0f, travel = 0.0f;
    for (uint32_t turn = 0; turn < count; turn++) {
        const kkh_look start = who.look = random_look(test_pack(), turn / 20, KKH_RANDOM_SHAPE);
        const bool mirrored = turn % 3 != 0;
        show(&who, &start);
        who.eye = turn % 2 ? front : profile;
        const kkh_area_map *map = who.pull->map;
        const uint16_t *quad = NULL;
        do {
            do
                quad = map->quads + 4 * (size_t)kkh_random_below(&random, map->quad_count);
            while (map->vertices[quad[0]].first != turn / 2 % 20);
        } while (!pick_at(&who, kkh_v3_lerp(drawn_vertex(&who, quad[0]), drawn_vertex(&who, quad[2]), 0.4f)));
        const kkh_vec3 from = held_point(&who);
        assert_true(kkh_v3_distance(from, kkh_v3_at(who.pick->point, 0)) < 1e-4f);
        assert_int_equal(kkh_pull_begin(who.pull, &who.look, mirrored, NULL, NULL), KKH_OK);
        const kkh_vec3 goal = reachable_goal(&who, &random, mirrored);
        const float miss = drag_to(&who, goal);
        assert_float_equal(who.pick->miss, miss, 0.001f);
        assert_true(!mirrored || is_symmetric(&who.look));
        if (miss > 0.002f)
            print_message("turn %u: the %s is %.1f mm off\n", turn, who.pick->part, (double)miss * 1e3);
        over += miss > 0.002f;
        worst = kkh_max(worst, miss);
        sum += miss;
        travel += kkh_v3_distance(from, goal);
        areas |= 1u << who.pull->area;
        (void)drag_to(&who, from);
        assert_true(kkh_look_equals(&who.look, &start));
    }
    print_message("%u drags of %.1f mm on average: %.2f mm off on average, %.2f at worst\n", count,
                  (double)travel * 1e3 / count, (double)sum * 1e3 / count, (double)worst * 1e3);
    assert_int_equal(areas, (1 << 20) - 1);
    assert_int_equal(over, 0);
    end_figure(&who);
}

static void each_landmark_is_in_its_part_and_lights_it(void **state)
{
    (void)state;
    static const char *const places[][2] = {{NOSE_TIP, "nose"},
                                            {EAR_LOBE, "ear"},
                                            {"chin/chin-cleft-incr", "jaw"},
                                            {"mouth/mouth-lowerlip-volume-incr", "mouth"},
                                            {"eyes/l-eye-height2-incr", "eye"},
                                            {"stomach/stomach-navel-out", "waist"},
                                            {"armslegs/l-hand-fingers-length-incr", "hand"}};
    kkh_look look;
    kkh_look_init(&look, test_pack());
    assert_int_equal(kkh_look_wear(&look, "sweater", NULL, NULL), KKH_OK);
    assert_int_equal(kkh_look_wear(&look, "boots", NULL, NULL), KKH_OK);
    figure who = start_figure(look, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE});
    const kkh_body *body = kkh_human_body(who.human);
    float *weights = calloc(body->vertex_count, sizeof *weights);
    for (size_t at = 0; at < KKH_COUNT_OF(places); at++) {
        const kkh_vec3 point = at_landmark(&who, places[at][0]);
        who.eye = kkh_v3_add(point, kkh_v3(0.4f, 0.0f, 1.0f));
        assert_true(pick_at(&who, point));
        assert_string_equal(who.pick->part, places[at][1]);
        assert_int_equal(kkh_slider_trait(look.pack, who.pick->slider), who.pick->trait);
        float lit[2] = {0}, worn = 0.0f;
        for (int mirrored = 0; mirrored < 2; mirrored++) {
            kkh_pull_highlight(who.pull, who.human, mirrored, weights);
            for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
                assert_true(weights[vertex] >= 0.0f && weights[vertex] <= 1.0f);
                assert_true(mirrored || weights[vertex] < 0.5f ||
                            kkh_v3_distance(kkh_v3_at(body->positions, vertex), point) <
                                (who.pick->trait == KKH_TRAIT_BODY ? 0.3f : 0.14f));
                *(body->source_vertex[vertex] == KKH_NONE ? &worn : &lit[mirrored]) += weights[vertex];
            }
        }
        assert_true(lit[0] > 50.0f);
        const float sides = who.pick->side ? 2.0f : 1.0f;
        assert_float_equal(lit[1], (sides * lit[0]), (0.05f * lit[0]));
        assert_true(strcmp(who.pick->part, "waist") != 0 || worn > 50.0f);
    }
    assert_false(pick_at(&who, kkh_v3(0.0f, 3.0f, 0.0f)));
    assert_false(pick_at(&who, kkh_v3(NAN, 1.0f, 0.0f)));
    assert_int_equal(kkh_pull_begin(who.pull, &look, true, NULL, NULL), KKH_ERROR_ARGUMENT);
    free(weights);
    end_figure(&who);
}

static void an_eyeball_pulls_its_eye(void **state)
{
    (void)state;
    figure who = default_figure(test_pack());
    const kkh_body *body = kkh_human_body(who.human);
    const float *bind = body->rig->inverse_bind + 16 * (size_t)kkh_rig_find_joint(body->rig, "eye.L");
    const kkh_vec3 moved = kkh_v3_at(bind, 4);
    const kkh_vec3 eye =
        kkh_v3(-kkh_v3_dot(kkh_v3_at(bind, 0), moved), -kkh_v3_dot(kkh_v3_at(bind + 4, 0), moved),
               -kkh_v3_dot(kkh_v3_at(bind + 8, 0), moved));
    who.eye = kkh_v3_add(eye, kkh_v3(0.0f, 0.0f, 0.7f));
    grab(&who, eye, true, NULL);
    assert_string_equal(who.pick->part, "eye");
    assert_true(kkh_v3_distance(kkh_v3_at(who.pick->point, 0), eye) < 0.02f);
    assert_true(drag_to(&who, kkh_v3_add(eye, kkh_v3(0.003f, 0.0f, 0.0f))) < 0.0005f);
    assert_true(kkh_look_get(&who.look, "eyes/r-eye-trans-in|out") > 0.1f);
    end_figure(&who);
}

static void a_small_pull_is_a_small_change_of_that_part_alone(void **state)
{
    (void)state;
    figure who = default_figure(test_pack());
    const kkh_look start = who.look;
    const kkh_vec3 tip = at_landmark(&who, NOSE_TIP);
    grab(&who, tip, true, NULL);
    assert_true(drag_to(&who, kkh_v3_add(tip, kkh_v3(0.0f, 0.003f, 0.0f))) < 0.0005f);
    for (uint32_t slider = 0; slider < kkh_look_slider_count(&start); slider++)
        assert_true(fabsf(who.look.values[slider] - start.values[slider]) < 0.25f);
    assert_true(kkh_look_get(&who.look, "nose/nose-point-down|up") > 0.05f);
    assert_true(drag_to(&who, kkh_v3_add(tip, kkh_v3(0.0f, 0.5f, 0.0f))) > 0.4f && who.pick->miss > 0.4f);
    kkh_look_take_traits(&who.look, &start, KKH_TRAIT_NOSE);
    assert_true(kkh_look_equals(&who.look, &start));
    end_figure(&who);
}

static void a_pointer_far_out_of_reach_stops_short_of_the_sliders_ends(void **state)
{
    (void)state;
    figure who = default_figure(test_pack());
    const kkh_look start = who.look;
    const kkh_vec3 tip = at_landmark(&who, NOSE_TIP), way = {0.0f, 0.7f, 0.7f};
    who.eye = kkh_v3_add(tip, kkh_v3(1.0f, 0.0f, 0.2f));
    grab(&who, tip, true, NULL);
    float gone = 0.0f;
    for (int step = 0; step < 30; step++) {
        const float length = 0.002f * kkh_pow(1.2f, (float)step);
        const kkh_look before = who.look;
        (void)drag_to(&who, kkh_v3_add_scaled(tip, way, length));
        for (uint32_t slider = 0; slider < kkh_look_slider_count(&start); slider++) {
            assert_true(fabsf(who.look.values[slider] - start.values[slider]) < 0.9f);
            assert_true(fabsf(who.look.values[slider] - before.values[slider]) < 0.2f);
        }
        const float now = kkh_v3_dot(kkh_v3_sub(held_point(&who), tip), way);
        assert_true(now > gone - 0.0005f);
        gone = now;
    }
    assert_true(gone > 0.01f);
    const kkh_vec3 reached = held_point(&who);
    grab(&who, reached, true, NULL);
    assert_true(drag_to(&who, kkh_v3_add_scaled(reached, way, 0.005f)) < 0.002f);
    end_figure(&who);
}

static void a_drag_keeps_to_limits_and_locks(void **state)
{
    (void)state;
    figure who = default_figure(test_pack());
    const kkh_look start = who.look;
    const kkh_vec3 crown = kkh_v3(0.0f, kkh_human_body(who.human)->bounds_max[1] - 0.01f, 0.05f);
    const kkh_limits limits = {sizeof limits, .min_years = 1.0f, .max_height = crown.y + 0.015f,
                               .banned_sliders = (const char *const[]){"forehead", NULL}};
    kkh_sculpt_options options = {sizeof options, &limits, 0};
    who.eye.y = crown.y;
    grab(&who, crown, true, &options);
    (void)drag_to(&who, kkh_v3_add(crown, kkh_v3(0.0f, 0.05f, 0.0f)));
    assert_int_equal(kkh_look_check(&who.look, &limits, NULL), KKH_OK);
    assert_float_equal(kkh_human_body(who.human)->bounds_max[1], limits.max_height, 0.001f);

    who.look = start;
    show(&who, &start);
    options.locks = KKH_TRAIT_FACE;
    grab(&who, crown, true, &options);
    (void)drag_to(&who, kkh_v3_add(crown, kkh_v3(0.0f, -0.05f, 0.0f)));
    assert_true(kkh_look_equals(&who.look, &start));
    end_figure(&who);

    kkh_look minor = start;
    (void)kkh_look_set(&minor, "macrodetails/Age", kkh_age_from_years(16.0f));
    who = start_figure(minor, (kkh_bake_options){.flags = KKH_BAKE_PLAIN_FACE});
    const kkh_vec3 chest = at_landmark(&who, "torso/torso-muscle-pectoral-incr");
    options.locks = 0;
    grab(&who, chest, true, &options);
    (void)drag_to(&who, kkh_v3_add(chest, kkh_v3(0.05f, -0.05f, 0.0f)));
    assert_int_equal(kkh_look_check(&who.look, &limits, NULL), KKH_OK);
    assert_int_equal(kkh_pull_begin(who.pull, &who.look, true, NULL, NULL), KKH_ERROR_NOT_ALLOWED);
    end_figure(&who);
}

static void it_works_on_a_posed_figure_in_a_t_and_at_a_distance(void **state)
{
    (void)state;
    kkh_look look;
    kkh_look_init(&look, test_pack());
    figure who = start_figure(
        look, (kkh_bake_options){.flags = BARE, .skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T});
    const kkh_vec3 finger = at_landmark(&who, "armslegs/l-hand-fingers-length-incr");
    grab(&who, kkh_v3_add(finger, kkh_v3(-0.06f, 0.0f, 0.0f)), true, NULL);
    assert_true(drag_to(&who, kkh_v3_add(held_point(&who), kkh_v3(0.02f, 0.0f, 0.0f))) <
                who.pick->miss + 0.002f);
    end_figure(&who);

    who = default_figure(test_pack());
    const kkh_body *body = kkh_human_body(who.human);
    const kkh_vec3 tip = at_landmark(&who, NOSE_TIP);
    who.pose = kkh_quat_from_axis_angle(kkh_v3(0.6f, 0.8f, 0.0f), 0.5f);
    who.posed = calloc(body->vertex_count, 3 * sizeof(float));
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        kkh_v3_put(who.posed, vertex, kkh_quat_rotate(who.pose, kkh_v3_at(body->positions, vertex)));
    grab(&who, kkh_quat_rotate(who.pose, tip), true, NULL);
    assert_true(drag_to(&who, kkh_v3_add(held_point(&who),
                                         kkh_quat_rotate(who.pose, kkh_v3(0.0f, 0.008f, 0.008f)))) < 0.001f);
    end_figure(&who);

    who = start_figure(look, (kkh_bake_options){.flags = BARE, .lod = 2});
    assert_true(pick_at(&who, tip));
    assert_string_equal(who.pick->part, "nose");
    end_figure(&who);
}

static void a_games_own_slider_is_pulled_and_no_frame_allocates(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options counted = {.size = sizeof counted, .allocator = test_allocator(&heap)};
    kkh_pack *cooked = kkh_pack_open(test_pack_path(), &counted, NULL);
    static char text[1 << 16];
    size_t length = 0;
    const kkh_vec3 centre = kkh_v3_at(cooked->positions, landmark(cooked, NOSE_TIP));
    for (uint32_t vertex = 0; vertex < cooked->info.vertex_count; vertex++)
        if (kkh_v3_distance(kkh_v3_at(cooked->positions, vertex), centre) < 0.1f)
            length += (size_t)snprintf(text + length, sizeof text - length, "%u 0 0 1\n", vertex);
    kkh_assets *assets =
        kkh_assets_open_memory(&(kkh_memory_file){"custom/snout.target", text, length}, 1, NULL, NULL);
    kkh_pack *pack = kkh_pack_extend(cooked, assets, NULL, NULL);
    figure who = default_figure(pack);
    const kkh_vec3 tip = at_landmark(&who, NOSE_TIP);
    float *weights = calloc(kkh_human_body(who.human)->vertex_count, sizeof *weights);
    const size_t allocations = heap.allocations;
    who.eye = kkh_v3_add(tip, kkh_v3(1.0f, 0.0f, 0.2f));
    grab(&who, tip, true, NULL);
    kkh_pull_highlight(who.pull, who.human, true, weights);
    assert_true(drag_to(&who, kkh_v3_add(tip, kkh_v3(0.0f, 0.0f, 0.09f))) < 0.002f);
    assert_true(kkh_look_get(&who.look, "custom/snout") > 0.5f);
    assert_int_equal(heap.allocations, allocations);
    free(weights);
    end_figure(&who);
    for (size_t failure = 1; failure <= 6; failure++) {
        heap.fail_at = heap.allocations + failure;
        assert_null(kkh_pull_create(pack, NULL));
    }
    kkh_pack_destroy(pack);
    kkh_assets_destroy(assets);
    kkh_pack_destroy(cooked);
    assert_int_equal(heap.live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_point_follows_the_pointer_from_front_and_profile),
        cmocka_unit_test(each_landmark_is_in_its_part_and_lights_it),
        cmocka_unit_test(an_eyeball_pulls_its_eye),
        cmocka_unit_test(a_small_pull_is_a_small_change_of_that_part_alone),
        cmocka_unit_test(a_pointer_far_out_of_reach_stops_short_of_the_sliders_ends),
        cmocka_unit_test(a_drag_keeps_to_limits_and_locks),
        cmocka_unit_test(it_works_on_a_posed_figure_in_a_t_and_at_a_distance),
        cmocka_unit_test(a_games_own_slider_is_pulled_and_no_frame_allocates)};
    return RUN_TESTS(tests);
}

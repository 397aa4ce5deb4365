/* The simulation: it settles outside the body, keeps its length, swings, and survives any frame. */
#include "base/random.h"
#include "body/transform.h"
#include "sim/hair/motion.h"
#include "support/hair.h"

#define FRAME (1.0f / 60.0f)

typedef struct figure {
    kkh_human *human;
    const kkh_body *body;
    kkh_hair *hair;
    float *points;
    float *skinning;
    kkh_transform *pose;
    float world[16];
} figure;

static void place(figure *it, kkh_vec3 position, kkh_vec3 axis, float angle)
{
    kkh_transform transform = {.translation = {position.x, position.y, position.z}, .scale = {1, 1, 1}};
    kkh_quat_store(transform.rotation, kkh_quat_from_axis_angle(axis, angle));
    kkh_transform_to_matrix(&transform, it->world);
}

static const kkh_vec3 origin = {0.0f, 0.0f, 0.0f};
static const kkh_vec3 up = {0.0f, 1.0f, 0.0f};

static figure figure_of(kkh_human *human)
{
    figure it = {.human = human, .body = kkh_human_body(human), .hair = hair_of(human)};
    const kkh_rig *rig = it.body->rig;
    it.points = calloc(point_count(it.hair), sizeof(kkh_vec3));
    it.skinning = calloc(rig->joint_count, 16 * sizeof(float));
    it.pose = calloc(rig->joint_count, sizeof *it.pose);
    memcpy(it.pose, rig->rest, rig->joint_count * sizeof *it.pose);
    kkh_pose_skinning_matrices(rig, it.pose, it.skinning);
    place(&it, origin, up, 0.0f);
    return it;
}

static void figure_destroy(figure *it)
{
    free(it->pose);
    free(it->skinning);
    free(it->points);
    kkh_hair_destroy(it->hair);
    kkh_human_destroy(it->human);
}

static void step(figure *it, kkh_hair_frame frame)
{
    kkh_error error;
    frame.size = sizeof frame;
    frame.skinning = it->skinning;
    frame.world = it->world;
    assert_ok(kkh_hair_step(it->hair, &frame, &error), error);
}

/* Returns the seconds that it took to come to rest. Hair that is merely stopped in mid swing fails: in its
 * last step, under 1% of the points may be faster than 2 cm a second. */
static float settle(figure *it, float seconds)
{
    const float simulated = kkh_min(seconds, 1.0f / 15.0f);
    const size_t count = point_count(it->hair);
    float *before = calloc(count, sizeof(kkh_vec3));
    size_t moving = 0;
    uint32_t frames = 0;
    for (;;) {
        step(it, (kkh_hair_frame){.seconds = seconds});
        assert_true((float)++frames * simulated < 5.2f);
        memcpy(before, it->points, count * sizeof(kkh_vec3));
        kkh_hair_write_guides(it->hair, it->points, NULL);
        if (kkh_hair_resting(it->hair))
            break;
        moving = 0;
        for (size_t i = 0; i < count; i++)
            moving += kkh_v3_distance(kkh_v3_at(before, i), kkh_v3_at(it->points, i)) > 0.02f * simulated;
    }
    free(before);
    assert_in_range(moving, 0, count / 100);
    return (float)frames * simulated;
}

/* The most that any segment's length differs from its length at rest, as a share of it. NaN if a point is. */
static float stretch(figure *it)
{
    const kkh_guides *guides = kkh_hair_guides(it->hair);
    kkh_hair_write_guides(it->hair, it->points, NULL);
    float most = 0.0f;
    for (size_t i = 0; i < point_count(it->hair); i++) {
        if (i % guides->points_per_guide == 0)
            continue;
        const float rest = kkh_v3_distance(kkh_v3_at(guides->points, i), kkh_v3_at(guides->points, i - 1));
        const float now = kkh_v3_distance(kkh_v3_at(it->points, i), kkh_v3_at(it->points, i - 1));
        if (isnan(now))
            return now;
        most = kkh_max(most, fabsf(now - rest) / kkh_max(rest, 1e-3f));
    }
    return most;
}

/* From where the tips are in the style, on average. */
static kkh_vec3 tip_shift(figure *it)
{
    const kkh_guides *guides = kkh_hair_guides(it->hair);
    kkh_hair_write_guides(it->hair, it->points, NULL);
    kkh_vec3 sum = origin;
    for (size_t i = guides->points_per_guide - 1; i < point_count(it->hair); i += guides->points_per_guide)
        sum = kkh_v3_add(sum, kkh_v3_sub(kkh_v3_at(it->points, i), kkh_v3_at(guides->points, i)));
    return kkh_v3_scale(sum, 1.0f / (float)guides->guide_count);
}

static float *skinned(const figure *it, const kkh_body *body)
{
    kkh_error error;
    float *positions = calloc(body->vertex_count, sizeof(kkh_vec3));
    const kkh_skinning skinning = {.size = sizeof skinning, .matrices = it->skinning, .positions = positions};
    assert_ok(kkh_skin(body, &skinning, &error), error);
    return positions;
}

static double share_in_skin(const figure *it)
{
    float *positions = skinned(it, it->body);
    const double share =
        share_inside(it->body, positions, &it->body->surfaces[0], it->points, point_count(it->hair));
    free(positions);
    return share;
}

static void walk(figure *it, uint32_t frames, float *most_stretch)
{
    kkh_error error;
    kkh_clips *clips = kkh_clips_builtin(NULL, &error);
    kkh_motion *motion = kkh_motion_bind(clips, kkh_clips_find(clips, "walk"), it->body, NULL, &error);
    assert_non_null(motion);
    for (uint32_t frame = 0; frame < frames; frame++) {
        const float time = FRAME * (float)frame;
        assert_ok(kkh_motion_sample(motion, it->body->rig, time, KKH_PLAY_LOOP, it->pose, &error), error);
        kkh_pose_skinning_matrices(it->body->rig, it->pose, it->skinning);
        place(it, origin, up, 3.0f * kkh_smoothstep(0.2f, 0.9f, time));
        step(it, (kkh_hair_frame){.seconds = FRAME});
        if (frame % 10 == 0)
            *most_stretch = kkh_max(*most_stretch, stretch(it));
    }
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
}

static void settles_outside_twenty_people(void **state)
{
    (void)state;
    static const char *const styles[] = {"long", "box braids", "wavy", "3b",       "locs",
                                         "long", "straight",   "1a",   "cornrows", "curly"};
    double worst[2] = {0.0, 0.0};
    float slowest = 0.0f;
    float most_stretch = 0.0f;
    for (uint32_t seed = 1; seed <= 20; seed++) {
        figure it = figure_of(bake_style(styles[seed % KKH_COUNT_OF(styles)], seed));
        /* At rest, and then frozen in mid stride after a sharp turn. */
        for (uint32_t round = 0; round < 2; round++) {
            slowest = kkh_max(slowest, settle(&it, FRAME));
            worst[round] = fmax(worst[round], share_in_skin(&it));
            if (round == 0)
                walk(&it, 60 + seed, &most_stretch);
        }
        figure_destroy(&it);
    }
    print_message(
        "inside the worst person: %d and %d in 10,000; at rest within %d ms; stretch %d in a million\n",
        (int)(1e4 * worst[0]), (int)(1e4 * worst[1]), (int)(1e3f * slowest), (int)(1e6f * most_stretch));
    assert_true(worst[0] < 0.005 && worst[1] < 0.005);
    assert_true(most_stretch < 0.02f);
}

static void the_measure_sees_hair_in_the_body(void **state)
{
    (void)state;
    figure it = figure_of(bake_style("long", 0));
    settle(&it, FRAME);
    for (size_t i = 0; i < point_count(it.hair); i++)
        it.points[3 * i + 2] += 0.03f;
    assert_true(share_in_skin(&it) > 0.05);
    figure_destroy(&it);
}

static void every_style_keeps_its_shape_and_rests(void **state)
{
    (void)state;
    kkh_hairstyles *styles = kkh_hairstyles_create(NULL, NULL, NULL);
    for (uint32_t i = 0; i < kkh_hairstyles_count(styles); i++) {
        figure it = figure_of(bake_style(kkh_hairstyles_at(styles, i)->name, 0));
        settle(&it, FRAME);
        if (!(kkh_v3_length(tip_shift(&it)) < 0.025f && stretch(&it) < 0.02f && share_in_skin(&it) < 0.005))
            fail_msg("%s sags by %d mm, or stretches, or sinks in", kkh_hairstyles_at(styles, i)->name,
                     (int)(1e3f * kkh_v3_length(tip_shift(&it))));
        figure_destroy(&it);
    }
    kkh_hairstyles_destroy(styles);
}

static void any_frame_time_is_stable(void **state)
{
    (void)state;
    static const float times[] = {0.0f, 1e-7f, 1e-3f, 1.0f / 240.0f, 1.0f / 30.0f, 0.25f, 10.0f, 1e30f};
    figure it = figure_of(bake_style("long", 3));
    kkh_random random = {5};
    for (uint32_t frame = 0; frame < 400; frame++) {
        const float seconds = times[kkh_random_below(&random, KKH_COUNT_OF(times))];
        const float x = kkh_random_between(&random, -0.3f, 0.3f);
        place(&it, kkh_v3(x, 0.0f, 0.0f), kkh_v3_unit(kkh_v3(x, 1.0f, 0.0f)),
              kkh_random_between(&random, 0.0f, 1.0f));
        step(&it, (kkh_hair_frame){.seconds = seconds, .wind = {frame % 50 == 0 ? 1e6f : 0.0f}});
        if (frame % 8 == 0)
            assert_true(stretch(&it) < 0.02f);
    }
    place(&it, origin, up, 0.0f);
    static const float steady[] = {1.0f / 240.0f, 1.0f / 30.0f, 0.5f};
    for (size_t i = 0; i < KKH_COUNT_OF(steady); i++) {
        step(&it, (kkh_hair_frame){.seconds = FRAME, .wind = {1.0f}});
        settle(&it, steady[i]);
        assert_true(kkh_v3_length(tip_shift(&it)) < 0.04f);
        assert_true(share_in_skin(&it) < 0.005);
    }
    figure_destroy(&it);
}

static void a_teleport_leaves_the_hair_as_it_hung(void **state)
{
    (void)state;
    figure it = figure_of(bake_style("long", 0));
    settle(&it, FRAME);
    const kkh_vec3 before = tip_shift(&it);
    /* A far one needs no flag; a near one does. */
    for (uint32_t flagged = 0; flagged < 2; flagged++) {
        place(&it, kkh_v3(20000.0f + 0.3f * (float)flagged, 5.0f, -900.0f), up, 2.5f + 0.3f * (float)flagged);
        for (uint32_t frame = 0; frame < 20; frame++) {
            step(&it, (kkh_hair_frame){.seconds = FRAME, .teleported = flagged && frame == 0});
            assert_true(kkh_v3_distance(tip_shift(&it), before) < 0.003f);
        }
    }
    figure_destroy(&it);
}

typedef struct response {
    float to_start, to_wind, to_tilt;
} response;

static response respond(const char *style)
{
    figure it = figure_of(bake_style(style, 0));
    response result;
    settle(&it, FRAME);
    const kkh_vec3 rest = tip_shift(&it);
    for (uint32_t frame = 1; frame <= 12; frame++) {
        place(&it, kkh_v3(2.5f * FRAME * FRAME * (float)(frame * frame), 0.0f, 0.0f), up, 0.0f);
        step(&it, (kkh_hair_frame){.seconds = FRAME});
    }
    result.to_start = tip_shift(&it).x - rest.x;
    settle(&it, FRAME);
    for (uint32_t frame = 0; frame < 90; frame++)
        step(&it, (kkh_hair_frame){.seconds = FRAME, .wind = {5.0f, 0.0f, 0.0f}});
    assert_false(kkh_hair_resting(it.hair));
    result.to_wind = tip_shift(&it).x - rest.x;
    place(&it, origin, kkh_v3(0.0f, 0.0f, 1.0f), 0.7f);
    settle(&it, FRAME);
    result.to_tilt = tip_shift(&it).x - rest.x;
    figure_destroy(&it);
    return result;
}

static void inertia_wind_and_gravity_move_what_is_not_held(void **state)
{
    (void)state;
    const response loose = respond("long");
    const response held = respond("gel");
    assert_true(loose.to_start < -0.03f && loose.to_wind > 0.04f && loose.to_tilt < -0.06f);
    assert_true(fabsf(held.to_start) < 0.006f && fabsf(held.to_wind) < 0.008f &&
                fabsf(held.to_tilt) < 0.008f);
}

/* The greatest distance from one of some vertices to the nearest segment of any guide. */
static float farthest_from_guides(const figure *it, const float *positions)
{
    const uint32_t per_guide = kkh_hair_guides(it->hair)->points_per_guide;
    const kkh_range range = kkh_hair_vertices(it->hair);
    float farthest = 0.0f;
    for (uint32_t vertex = range.first; vertex < range.first + range.count; vertex += 23) {
        float nearest = INFINITY;
        for (size_t i = 1; i < point_count(it->hair); i++) {
            const kkh_vec3 corners[3] = {kkh_v3_at(it->points, i - 1), kkh_v3_at(it->points, i),
                                         kkh_v3_at(it->points, i)};
            if (i % per_guide != 0 && kkh_v3_distance(corners[1], kkh_v3_at(positions, vertex)) < 0.08f)
                nearest = kkh_min(nearest, distance_to_triangle(corners, kkh_v3_at(positions, vertex)));
        }
        farthest = kkh_max(farthest, nearest);
    }
    return farthest;
}

static void the_skinned_mesh_follows_the_guides_on_any_skeleton(void **state)
{
    (void)state;
    static const kkh_bake_options rigs[] = {{.skeleton = KKH_SKELETON_MAKEHUMAN},
                                            {.skeleton = KKH_SKELETON_UAL, .rest_pose = KKH_REST_T}};
    kkh_look *look = look_with("box braids", 2);
    assert_int_equal(kkh_look_wear(look, "heels", NULL, NULL), KKH_OK);
    for (size_t i = 0; i < KKH_COUNT_OF(rigs); i++) {
        figure it = figure_of(bake_with(look, rigs[i]));
        kkh_transform *head = &it.pose[kkh_hair_guides(it.hair)->head_joint];
        kkh_quat_store(head->rotation,
                       kkh_quat_mul(kkh_quat_load(head->rotation), kkh_quat_from_axis_angle(up, 0.8f)));
        kkh_pose_skinning_matrices(it.body->rig, it.pose, it.skinning);
        for (uint32_t frame = 0; frame < 40; frame++)
            step(&it, (kkh_hair_frame){.seconds = FRAME, .wind = {6.0f, 0.0f, -6.0f}});
        kkh_hair_write_guides(it.hair, it.points, NULL);
        kkh_body swung = *it.body;
        float *rest = calloc(swung.vertex_count, sizeof(kkh_vec3));
        kkh_hair_write_vertices(it.hair, rest + 3 * (size_t)kkh_hair_vertices(it.hair).first, NULL, 0);
        swung.positions = rest;
        float *following = skinned(&it, &swung);
        float *rigid = skinned(&it, it.body);
        assert_true(farthest_from_guides(&it, following) < 0.013f);
        assert_true(farthest_from_guides(&it, rigid) > 0.04f);
        free(rigid);
        free(following);
        free(rest);
        figure_destroy(&it);
    }
    kkh_look_destroy(look);
}

static void before_a_step_the_vertices_are_the_bakes(void **state)
{
    (void)state;
    figure it = figure_of(bake_style("wavy", 0));
    const kkh_range range = kkh_hair_vertices(it.hair);
    float *interleaved = calloc(range.count, 7 * sizeof(float));
    kkh_hair_write_vertices(it.hair, interleaved, interleaved + 4, 7 * sizeof(float));
    for (size_t i = 0; i < range.count; i++) {
        assert_true(kkh_v3_distance(kkh_v3_at(interleaved + 7 * i, 0),
                                    kkh_v3_at(it.body->positions, range.first + i)) < 1e-5f);
        assert_true(kkh_v3_distance(kkh_v3_at(interleaved + 7 * i + 4, 0),
                                    kkh_v3_at(it.body->normals, range.first + i)) < 1e-4f);
        assert_true(interleaved[7 * i + 3] == 0.0f);
    }
    free(interleaved);
    figure_destroy(&it);
}

static void every_kernel_gives_the_same_bits(void **state)
{
    (void)state;
    float *first = NULL;
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++) {
        if (!kkh_kernel_available(kernel))
            continue;
        figure it = figure_of(bake_style("locs", 4));
        it.hair->kernels = KKH_PICK_WIDE(kkh_solver, kernel);
        it.hair->follower = KKH_PICK_WIDE(kkh_follower, kernel);
        float most_stretch = 0.0f;
        walk(&it, 41, &most_stretch);
        const size_t size = 2 * sizeof(kkh_vec3) * kkh_hair_vertices(it.hair).count;
        float *vertices = malloc(size);
        kkh_hair_write_vertices(it.hair, vertices, vertices + 3, 2 * sizeof(kkh_vec3));
        if (first) {
            assert_memory_equal(first, vertices, size);
            free(vertices);
        } else {
            first = vertices;
        }
        figure_destroy(&it);
    }
    free(first);
}

static void only_creation_allocates_and_it_may_fail(void **state)
{
    (void)state;
    kkh_error error;
    kkh_human *human = bake_style("locs", 0);
    test_heap heap = {0};
    const kkh_hair_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_hair *hair = kkh_hair_create(human, &options, &error);
    const size_t needed = heap.allocations;
    float *room = calloc(kkh_hair_vertices(hair).count + point_count(hair), sizeof(kkh_vec3));
    const kkh_hair_frame frame = {.size = sizeof frame, .seconds = 0.05f, .wind = {3.0f}};
    assert_ok(kkh_hair_step(hair, &frame, &error), error);
    kkh_hair_write_vertices(hair, room, NULL, 0);
    kkh_hair_write_guides(hair, room, room + 3 * point_count(hair));
    assert_int_equal(heap.allocations, needed);
    free(room);
    kkh_hair_destroy(hair);
    for (size_t fail_at = 1; fail_at <= needed; fail_at++) {
        heap = (test_heap){.fail_at = fail_at};
        assert_null(kkh_hair_create(human, &options, &error));
        assert_int_equal(error.code, KKH_ERROR_MEMORY);
        assert_int_equal(heap.live_bytes, 0);
    }
    kkh_human_destroy(human);
}

static void bad_frames_are_refused_and_change_nothing(void **state)
{
    (void)state;
    kkh_error error;
    figure it = figure_of(bake_style("straight", 0));
    settle(&it, FRAME);
    const kkh_vec3 before = tip_shift(&it);
    const float flat[16] = {1.0f};
    const float lost[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, NAN, 0, 0, 1};
    const size_t size = sizeof(kkh_hair_frame);
    const kkh_hair_frame frames[] = {{.size = size, .seconds = -1.0f},   {.size = size, .seconds = NAN},
                                     {.size = size, .wind = {INFINITY}}, {.size = size, .world = flat},
                                     {.size = size, .world = lost},      {.seconds = FRAME}};
    for (size_t i = 0; i < KKH_COUNT_OF(frames); i++)
        assert_int_equal(kkh_hair_step(it.hair, &frames[i], &error), KKH_ERROR_ARGUMENT);
    step(&it, (kkh_hair_frame){.seconds = FRAME});
    assert_true(kkh_hair_resting(it.hair) && kkh_v3_distance(tip_shift(&it), before) == 0.0f);
    figure_destroy(&it);

    kkh_human *bald = bake_style("", 0);
    assert_null(kkh_hair_create(bald, NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_NOT_FOUND);
    kkh_human_destroy(bald);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settles_outside_twenty_people),
        cmocka_unit_test(the_measure_sees_hair_in_the_body),
        cmocka_unit_test(every_style_keeps_its_shape_and_rests),
        cmocka_unit_test(any_frame_time_is_stable),
        cmocka_unit_test(a_teleport_leaves_the_hair_as_it_hung),
        cmocka_unit_test(inertia_wind_and_gravity_move_what_is_not_held),
        cmocka_unit_test(the_skinned_mesh_follows_the_guides_on_any_skeleton),
        cmocka_unit_test(before_a_step_the_vertices_are_the_bakes),
        cmocka_unit_test(every_kernel_gives_the_same_bits),
        cmocka_unit_test(only_creation_allocates_and_it_may_fail),
        cmocka_unit_test(bad_frames_are_refused_and_change_nothing),
    };
    return RUN_TESTS(tests);
}

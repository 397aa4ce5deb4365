/* Cloth that is stepped: it swings, keeps the legs in and its length, survives any frame, and comes to rest.
 */
#include "sim/sway.h"
#include "stage.h"

#include <stdlib.h>
#include <string.h>

#define FRAME (1.0f / 60.0f)

static const kkh_bake_options on_ual = {.skeleton = KKH_SKELETON_UAL};

static actor swaying(uint32_t person, const char *outfit, kkh_bake_options options)
{
    actor it = actor_in(person, outfit, options);
    actor_sway(&it, 0);
    return it;
}

static void run_for(actor *it, float seconds)
{
    for (int frame = 0; frame < (int)(seconds / FRAME); frame++)
        actor_advance(it, FRAME);
}

/* Of a range's vertices from their places at rest, in the rest pose. */
static kkh_vec3 mean_shift(actor *it, uint32_t index)
{
    const kkh_range range = kkh_sway_range(it->sway, index);
    actor_draw(it);
    kkh_vec3 sum = {0};
    for (size_t at = range.first; at < (size_t)range.first + range.count; at++)
        sum = kkh_v3_add(sum, kkh_v3_sub(kkh_v3_at(it->positions, at), kkh_v3_at(it->body->positions, at)));
    return kkh_v3_scale(sum, 1.0f / (float)range.count);
}

/* It must slow down by itself. Whatever still creeps when it is stopped, after 5 s, may not be seen to move.
 */
static void assert_comes_to_rest(actor *it, float seconds)
{
    kkh_motion_destroy(it->motion);
    it->motion = NULL;
    uint32_t frames = 0;
    do
        actor_advance(it, seconds);
    while (!kkh_sway_resting(it->sway) && (float)++frames * seconds < 4.8f);
    actor_draw(it);
    const size_t size = it->body->vertex_count * sizeof(kkh_vec3);
    float *before = memcpy(malloc(size), it->positions, size);
    actor_advance(it, seconds);
    actor_draw(it);
    float fastest = 0.0f;
    for (size_t at = 0; at < it->body->vertex_count; at++)
        fastest =
            kkh_max(fastest, kkh_v3_distance(kkh_v3_at(before, at), kkh_v3_at(it->positions, at)) / seconds);
    free(before);
    print_message("after %.1f s, at most %.1f mm a second\n", (double)((float)frames * seconds),
                  1000.0 * (double)fastest);
    assert_true(fastest < 0.02f);
    run_for(it, 0.5f);
    assert_true(kkh_sway_resting(it->sway));
}

static void it_trails_swings_back_and_settles(void **state)
{
    (void)state;
    actor it = swaying(0, "long skirt,cape", on_ual);
    assert_int_equal(kkh_sway_range(it.sway, 2).count, 0);
    assert_true(kkh_v3_length(mean_shift(&it, 0)) < 1e-5f);
    for (int frame = 0; frame < 40; frame++) {
        it.world[14] += 3.0f * FRAME;
        actor_advance(&it, FRAME);
    }
    assert_true(mean_shift(&it, 0).z < -0.015f && mean_shift(&it, 1).z < -0.05f);
    run_for(&it, 0.2f);
    assert_true(mean_shift(&it, 0).z > 0.005f);
    assert_comes_to_rest(&it, FRAME);
    assert_true(kkh_v3_length(mean_shift(&it, 0)) < 0.01f && kkh_v3_length(mean_shift(&it, 1)) < 0.02f);
    const kkh_sway_frame windy = {
        .size = sizeof windy, .seconds = FRAME, .world = it.world, .wind = {5, 0, 0}};
    for (int frame = 0; frame < 30; frame++)
        assert_int_equal(kkh_sway_step(it.sway, &windy, NULL), KKH_OK);
    assert_false(kkh_sway_resting(it.sway));
    assert_true(mean_shift(&it, 0).x > 0.02f);
    actor_destroy(&it);
}

typedef struct findings {
    tally through, bared, inverted;
    stretch worst;
} findings;

static uint32_t slits_at_hem(const actor *it)
{
    const kkh_sheet *sheet = it->sway->cloth->sheets;
    return kkh_count_bits(sheet->weave.rows[sheet->strands.point_count - 1].gaps);
}

static void report(const char *what, const findings *found)
{
    print_message("%-18s %.2f%% through, %.2f%% bared, %.2f%% inverted, %.1f%% longer, %.1f%% more round\n",
                  what, tally_percent(found->through), tally_percent(found->bared),
                  tally_percent(found->inverted), 100.0 * (double)found->worst.down,
                  100.0 * (double)found->worst.around);
    if (found->through.seen > 0)
        print_message("%18s %.2f%% through and in sight\n", "", percent_in_sight(found->through));
}

static void watch(actor *it, stage_clip clip, const char *garment, const char *inner, findings *found)
{
    actor_play(it, clip);
    run_for(it, 0.5f);
    for (int moment = 0; moment < (clip == STAGE_SIT ? 1 : 8); moment++) {
        run_for(it, 0.125f * kkh_motion_describe(it->motion)->duration);
        actor_draw(it);
        tally_add(&found->inverted, count_inverted(it, garment));
        if (clip == STAGE_CROUCH) /* where most that is through is buried in the belly */
            actor_watch(it);
        tally_add(&found->through, count_through(it, garment, inner));
        if (!strstr(garment, "coat")) /* which is unlined, and leaves the thighs to other clothes */
            tally_add(&found->bared, count_bared(it, garment));
        const stretch now = measure_stretch(it, garment);
        found->worst =
            (stretch){kkh_max(found->worst.down, now.down), kkh_max(found->worst.around, now.around)};
    }
}

static void it_keeps_its_length_and_the_legs_inside(void **state)
{
    (void)state;
    static const char *const garments[] = {"long skirt", "long coat", "skirt", "tea dress", "robe", "kimono"};
    findings found[STAGE_CLIPS] = {0};
    for (uint32_t at = 0; at < sizeof garments / sizeof *garments; at++) {
        actor it =
            swaying(at % STAGE_PEOPLE, garments[at], (kkh_bake_options){.skeleton = (kkh_skeleton)(at % 2)});
        for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++)
            watch(&it, clip, garments[at], NULL, &found[clip]);
        actor_destroy(&it);
    }
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++)
        report(stage_clip_names[clip], &found[clip]);
    for (stage_clip clip = 0; clip < STAGE_CLIPS; clip++) {
        assert_true(found[clip].worst.down < 0.03f && found[clip].worst.around < 0.03f);
        assert_true(tally_percent(found[clip].bared) < 0.3);
        assert_true(tally_percent(found[clip].inverted) < (clip == STAGE_CROUCH ? 3.0 : 1.0));
        assert_true(percent_in_sight(found[clip].through) < 0.3);
        /* In a crouch the thighs press into the belly, and so into the coat. */
        assert_true(tally_percent(found[clip].through) < (clip == STAGE_CROUCH ? 3.0 : 0.2));
    }
}

/* The heavy man has the least ease, and a pencil skirt's hips are too close for his jog. */
static void narrow_cuts_part_or_ride_up(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t person, slits;
        float stretch;
    } cuts[] = {{"pencil skirt", 1, 1, 0.055f}, {"mini skirt", 1, 0, 0.03f}, {"sweater dress", 1, 2, 0.03f},
                {"tunic", 2, 2, 0.03f},         {"parka", 0, 0, 0.03f},      {"trench coat", 0, 2, 0.03f}};
    for (size_t at = 0; at < KKH_COUNT_OF(cuts); at++) {
        actor it =
            swaying(cuts[at].person, cuts[at].name, (kkh_bake_options){.skeleton = (kkh_skeleton)(at % 2)});
        assert_int_equal(slits_at_hem(&it), cuts[at].slits);
        for (stage_clip clip = STAGE_WALK; clip <= STAGE_CROUCH; clip++) {
            findings found = {0};
            watch(&it, clip, cuts[at].name, NULL, &found);
            report(cuts[at].name, &found);
            assert_true(found.worst.down < 0.03f &&
                        found.worst.around < (clip == STAGE_WALK ? 0.03f : cuts[at].stretch));
            assert_true(tally_percent(found.bared) < 0.3);
            assert_true(clip == STAGE_CROUCH ? percent_in_sight(found.through) < 0.5
                                             : tally_percent(found.through) < 1.0);
        }
        actor_destroy(&it);
    }
}

/* Between the two edges of a vent, at the hem. */
static float vent_width(const actor *it)
{
    const kkh_sheet *sheet = it->sway->cloth->sheets;
    const uint32_t hem = sheet->strands.point_count - 1;
    const uint32_t column = kkh_bit_next(&(uint64_t){sheet->weave.rows[hem].gaps}, 0, KKH_SHEET_COLUMNS);
    return kkh_v3_distance(kkh_sheet_position(sheet, hem, column),
                           kkh_sheet_position(sheet, hem, column + 1));
}

static void a_vent_opens_in_a_stride_and_falls_shut(void **state)
{
    (void)state;
    actor it = swaying(0, "pencil skirt", on_ual);
    const float shut = vent_width(&it);
    float widest = 0.0f;
    actor_play(&it, STAGE_WALK);
    for (int frame = 0; frame < 60; frame++) {
        actor_advance(&it, FRAME);
        widest = kkh_max(widest, vent_width(&it));
    }
    assert_true(widest > shut + 0.05f);
    memcpy(it.pose, it.body->rig->rest, it.body->rig->joint_count * sizeof *it.pose);
    assert_comes_to_rest(&it, FRAME);
    assert_true(vent_width(&it) < shut + 0.01f);
    actor_destroy(&it);
}

static void it_comes_to_rest_in_any_pose(void **state)
{
    (void)state;
    actor it = swaying(0, "long skirt", on_ual);
    for (stage_clip clip = STAGE_JOG; clip <= STAGE_CROUCH; clip++) {
        actor_play(&it, clip);
        run_for(&it, 0.42f);
        assert_comes_to_rest(&it, FRAME);
    }
    actor_destroy(&it);
}

static void a_coat_stays_over_a_skirt(void **state)
{
    (void)state;
    findings found[2] = {0};
    for (int is_layered = 0; is_layered < 2; is_layered++) {
        actor it = swaying(0, "long skirt,long coat", on_ual);
        assert_true(it.sway->cloth->sheets[1].weave.is_layered);
        it.sway->cloth->sheets[1].weave.is_layered = is_layered;
        for (stage_clip clip = STAGE_WALK; clip <= STAGE_JOG; clip++)
            watch(&it, clip, "long coat", "long skirt", &found[is_layered]);
        actor_destroy(&it);
    }
    print_message("%.2f%% of the skirt is through the coat, and %.2f%% if they do not collide\n",
                  tally_percent(found[1].through), tally_percent(found[0].through));
    assert_true(tally_percent(found[1].through) < 3.0 &&
                4 * found[1].through.faults < found[0].through.faults);
}

static void it_survives_any_frame_time_and_a_teleport(void **state)
{
    (void)state;
    static const float times[] = {0.0f, 1e-6f, 0.001f, 0.0021f, 0.004f, FRAME, 0.05f, 0.31f, 7.0f, 1e4f};
    actor it = swaying(0, "long skirt", on_ual);
    kkh_random random = {7};
    for (stage_clip clip = STAGE_WALK; clip <= STAGE_SIT; clip++) {
        actor_play(&it, clip);
        for (int frame = 0; frame < 40; frame++) {
            it.world[12] += frame % 13 == 0 ? 5000.0f : 0.0f;
            it.time = fmodf(it.time, 10.0f);
            actor_advance(&it, times[kkh_random_below(&random, sizeof times / sizeof *times)]);
            if (frame % 8 != 0)
                continue;
            actor_draw(&it);
            assert_true(measure_stretch(&it, "long skirt").down < 0.03f);
        }
    }
    assert_comes_to_rest(&it, 1.0f / 30.0f);
    actor_draw(&it);
    assert_true(tally_percent(count_through(&it, "long skirt", NULL)) < 0.5);

    const kkh_vec3 before = mean_shift(&it, 0);
    it.world[12] = 0.0f;
    run_for(&it, 0.1f);
    it.world[12] = 0.3f;
    const kkh_sway_frame cut = {
        .size = sizeof cut, .seconds = FRAME, .skinning = it.skinning, .world = it.world, .teleported = true};
    assert_int_equal(kkh_sway_step(it.sway, &cut, NULL), KKH_OK);
    run_for(&it, 0.1f);
    assert_true(kkh_v3_distance(mean_shift(&it, 0), before) < 0.003f);
    actor_destroy(&it);
}

/* As in a photo mode, or an editor. */
static void it_follows_a_new_pose_while_paused(void **state)
{
    (void)state;
    actor it = swaying(0, "long skirt", on_ual);
    run_for(&it, 0.1f);
    actor_play(&it, STAGE_SIT);
    actor_advance(&it, 0.0f);
    actor_draw(&it);
    assert_true(tally_percent(count_through(&it, "long skirt", NULL)) < 0.5);
    actor_destroy(&it);
}

static void bad_frames_change_nothing_and_no_frame_allocates(void **state)
{
    (void)state;
    test_heap heap = {0};
    kkh_look *look = stage_look(0, "long skirt");
    assert_int_equal(kkh_look_set_hair(look, "long", NULL), KKH_OK);
    actor it = actor_of(must_bake(look, (kkh_bake_options){.lod = 3, .flags = KKH_BAKE_PLAIN_FACE}));
    const kkh_sway_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_error error;
    for (size_t count = 1; !it.sway; count += 3) {
        assert_int_equal(heap.live_bytes, 0);
        heap.fail_at = heap.allocations + count;
        it.sway = kkh_sway_create(it.human, &options, &error);
        assert_true(it.sway || error.code == KKH_ERROR_MEMORY);
    }
    assert_true(kkh_sway_range(it.sway, 1).first > kkh_sway_range(it.sway, 0).first);
    const size_t allocations = heap.allocations;
    actor_play(&it, STAGE_OWN_WALK);
    run_for(&it, 0.2f);
    const kkh_vec3 shifts[2] = {mean_shift(&it, 0), mean_shift(&it, 1)};
    float *kept = it.skinning + 16 * (size_t)kkh_rig_find_role(it.body->rig, "head");
    for (int turn = 0; turn < 2;
         turn++, kept = it.skinning + 16 * (size_t)kkh_rig_find_role(it.body->rig, "calf_l")) {
        const float number = *kept;
        *kept = NAN;
        const kkh_sway_frame frame = {.size = sizeof frame, .seconds = FRAME, .skinning = it.skinning};
        assert_int_equal(kkh_sway_step(it.sway, &frame, &error), KKH_ERROR_ARGUMENT);
        *kept = number;
    }
    for (uint32_t index = 0; index < 2; index++)
        assert_true(kkh_v3_distance(mean_shift(&it, index), shifts[index]) == 0.0f);
    assert_int_equal(heap.allocations, allocations);
    actor_destroy(&it);
    assert_int_equal(heap.live_bytes, 0);
    kkh_look_destroy(look);
}

static void assert_sways_in_a_walk(actor *it, uint32_t level)
{
    actor_sway(it, level);
    assert_true(kkh_sway_range(it->sway, 0).count > 0);
    assert_true(kkh_sway_range(it->sway, 0).first + kkh_sway_range(it->sway, 0).count <=
                it->body->vertex_count);
    memcpy(it->pose, kkh_human_body(it->human)->rig->rest,
           kkh_human_body(it->human)->rig->joint_count * sizeof *it->pose);
    kkh_motion_destroy(it->motion);
    it->motion = NULL;
    run_for(it, 0.2f);
    assert_true(kkh_v3_length(mean_shift(it, 0)) < 0.01f);
    actor_play(it, STAGE_OWN_WALK);
    run_for(it, 0.3f);
    const float shift = kkh_v3_length(mean_shift(it, 0));
    assert_true(shift > 0.005f && shift < 0.2f);
}

static void it_works_at_every_level_and_on_any_body(void **state)
{
    (void)state;
    const kkh_budget *crowd = kkh_budget_named(KKH_BUDGET_CROWD);
    actor it = actor_in(0, "long skirt",
                        (kkh_bake_options){.rest_pose = KKH_REST_T,
                                           .skeleton = KKH_SKELETON_UAL,
                                           .budgets = {kkh_budget_named(KKH_BUDGET_MOBILE), crowd}});
    assert_sways_in_a_walk(&it, 0);
    assert_sways_in_a_walk(&it, 1);
    assert_null(
        kkh_sway_create(it.human, &(kkh_sway_options){.size = sizeof(kkh_sway_options), .level = 2}, NULL));
    actor_destroy(&it);

    kkh_error error;
    it = actor_in(0, "long skirt", (kkh_bake_options){.budgets = {crowd}});
    assert_null(kkh_sway_create(it.human, NULL, &error));
    assert_int_equal(error.code, KKH_ERROR_UNSUPPORTED);
    actor_destroy(&it);

    it = swaying(1, "wide trousers", (kkh_bake_options){.lod = 3});
    assert_int_equal(kkh_sway_range(it.sway, 0).count, 0);
    actor_advance(&it, FRAME);
    assert_true(kkh_sway_resting(it.sway));
    actor_destroy(&it);

    kkh_model *model = kkh_model_load(test_shared_path("data/ual/ue66/mannequin-male.glb").text, NULL, NULL);
    kkh_look *look = stage_look(0, "long skirt");
    it = actor_of(kkh_dress(kkh_model_body(model), look, NULL, NULL));
    assert_sways_in_a_walk(&it, 0);
    assert_true(tally_percent(count_through(&it, "long skirt", NULL)) < 1.0);
    actor_destroy(&it);
    kkh_look_destroy(look);
    kkh_model_destroy(model);
}

/* Its skirt has a vent at the back. Trousers do not swing. */
static void an_artists_skirt_swings_too(void **state)
{
    (void)state;
    kkh_assets *assets = kkh_assets_open(test_shared_path("data/assets").text, NULL, NULL);
    actor it = actor_in(0, "female_elegantsuit01", (kkh_bake_options){.assets = assets});
    assert_sways_in_a_walk(&it, 0);
    assert_false(it.sway->cloth->sheets[0].may_ride_up);
    assert_int_equal(slits_at_hem(&it), 1);
    actor_destroy(&it);
    it = swaying(1, "male_casualsuit01", (kkh_bake_options){.assets = assets});
    assert_true(kkh_sway_range(it.sway, 0).count == 0);
    actor_destroy(&it);
    kkh_assets_destroy(assets);
}

static void every_kernel_gives_the_same_bits(void **state)
{
    (void)state;
    actor it = actor_in(0, "long skirt,trench coat,cape", on_ual);
    const size_t size = it.body->vertex_count * sizeof(kkh_vec3);
    float *first = malloc(size);
    for (kkh_kernel kernel = KKH_KERNEL_SCALAR; kkh_kernel_name(kernel); kernel++) {
        if (!kkh_kernel_available(kernel))
            continue;
        actor_sway(&it, 0);
        it.sway->cloth->kernels = KKH_PICK_WIDE(kkh_solver, kernel);
        it.sway->cloth->wrapper = KKH_PICK_WIDE(kkh_wrapper, kernel);
        it.world[14] = 0.0f;
        actor_play(&it, STAGE_OWN_RUN);
        run_for(&it, 0.1f);
        actor_draw(&it);
        if (kernel == KKH_KERNEL_SCALAR)
            memcpy(first, it.positions, size);
        assert_memory_equal(first, it.positions, size);
    }
    free(first);
    actor_destroy(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_trails_swings_back_and_settles),
                                       cmocka_unit_test(it_keeps_its_length_and_the_legs_inside),
                                       cmocka_unit_test(narrow_cuts_part_or_ride_up),
                                       cmocka_unit_test(a_vent_opens_in_a_stride_and_falls_shut),
                                       cmocka_unit_test(it_comes_to_rest_in_any_pose),
                                       cmocka_unit_test(a_coat_stays_over_a_skirt),
                                       cmocka_unit_test(it_survives_any_frame_time_and_a_teleport),
                                       cmocka_unit_test(it_follows_a_new_pose_while_paused),
                                       cmocka_unit_test(bad_frames_change_nothing_and_no_frame_allocates),
                                       cmocka_unit_test(it_works_at_every_level_and_on_any_body),
                                       cmocka_unit_test(an_artists_skirt_swings_too),
                                       cmocka_unit_test(every_kernel_gives_the_same_bits)};
    return RUN_TESTS(tests);
}

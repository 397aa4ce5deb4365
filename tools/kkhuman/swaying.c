#include "swaying.h"

#include "base/maths.h"

#define FRAME (1.0f / 60.0f)
#define LEAD_IN 1.5f        /* seconds */
#define LONGEST_PLAY 4.0f   /* of the way to a moment that is farther off; swings do not last longer */
#define SAME_POSE_GAP 0.05f /* metres */

static kkh_status pose_at(cli_swaying *it, float time)
{
    const bool wraps = it->loops && time < 0.0f;
    const bool is_past = time > kkh_motion_describe(it->motion)->duration;
    KKH_TRY(kkh_motion_sample(it->motion, it->rig, time, wraps || is_past ? KKH_PLAY_LOOP : KKH_PLAY_CLAMP,
                              it->pose, &it->run->error));
    kkh_pose_skinning_matrices(it->rig, it->pose, it->skinning);
    return KKH_OK;
}

/* A clip that ends where it began leads into itself. Any other starts from a standstill. */
static kkh_status find_loop(cli_swaying *it)
{
    static const char *const roles[] = {"head", "foot_l", "foot_r"};
    const kkh_motion_info *info = kkh_motion_describe(it->motion);
    it->loops = true;
    for (size_t at = 0; at < KKH_COUNT_OF(roles); at++) {
        const size_t joint = kkh_rig_find_role(it->rig, roles[at]);
        kkh_vec3 places[2] = {0};
        for (size_t end = 0; joint != KKH_NONE && end < 2; end++) {
            KKH_TRY(pose_at(it, end ? info->duration : 0.0f));
            kkh_pose_joint_matrices(it->rig, it->pose, it->skinning);
            places[end] = kkh_v3_at(it->skinning + 16 * joint + 12, 0);
        }
        it->loops = it->loops && kkh_v3_distance(places[0], places[1]) < SAME_POSE_GAP;
    }
    it->speed = it->loops ? info->ground_speed : 0.0f;
    return KKH_OK;
}

kkh_status cli_swaying_start(cli_run *run, const kkh_human *human, const kkh_motion *motion, float time,
                             cli_swaying *swaying)
{
    *swaying = (cli_swaying){.run = run, .motion = motion, .time = time - LEAD_IN};
    if (!human)
        return KKH_OK;
    swaying->sway = kkh_sway_create(human, NULL, &run->error);
    if (!swaying->sway)
        return run->error.code == KKH_ERROR_UNSUPPORTED ? KKH_OK : cli_failure(run);
    swaying->rig = kkh_human_body(human)->rig;
    swaying->pose = KKH_NEW(&run->arena, kkh_transform, swaying->rig->joint_count);
    swaying->skinning = KKH_NEW(&run->arena, float, 16 * (size_t)swaying->rig->joint_count);
    return run->arena.failed ? kkh_fail_memory(&run->error) : find_loop(swaying);
}

kkh_status cli_swaying_reach(cli_swaying *swaying, float time, cli_swayed *swayed)
{
    cli_run *run = swaying->run;
    if (kkh_sway_range(swaying->sway, 0).count == 0)
        return KKH_OK;
    const float span = kkh_min(time - swaying->time, LONGEST_PLAY);
    const uint32_t count = 1 + (uint32_t)(span / FRAME);
    const float seconds = span / (float)count;
    for (uint32_t left = count; left-- > 0;) {
        KKH_TRY(pose_at(swaying, time - seconds * (float)left));
        swaying->distance += swaying->speed * seconds;
        const float world[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, swaying->distance, 1};
        const kkh_sway_frame frame = {
            .size = sizeof frame, .seconds = seconds, .skinning = swaying->skinning, .world = world};
        KKH_TRY(kkh_sway_step(swaying->sway, &frame, &run->error));
    }
    swaying->time = time;
    for (uint32_t at = 0; at < KKH_MAX_SWAY_RANGES; at++) {
        swayed->ranges[at] = kkh_sway_range(swaying->sway, at);
        swayed->positions[at] = KKH_NEW_RAW(&run->arena, float, 3 * (size_t)swayed->ranges[at].count);
        swayed->normals[at] = KKH_NEW_RAW(&run->arena, float, 3 * (size_t)swayed->ranges[at].count);
        if (run->arena.failed)
            return kkh_fail_memory(&run->error);
        kkh_sway_write_vertices(swaying->sway, at, swayed->positions[at], swayed->normals[at], 0);
    }
    return KKH_OK;
}

void cli_swaying_end(cli_swaying *swaying)
{
    kkh_sway_destroy(swaying->sway);
}

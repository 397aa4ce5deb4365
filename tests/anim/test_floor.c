/* Bodies that lie, sit, kneel and crawl, measured on every vertex of their skin. */
#include "anim/posing.h"

#include "body/roles.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEAT = 1,
    BACK = 2,
    HANDS = 4,
    FEET = 8,
    KNEES = 16
};

typedef struct resting {
    const char *file;
    const char *clip;
    float moment;   /* as a part of the clip */
    unsigned parts; /* that are on the floor then, on one side at least */
} resting;

static unsigned part_of(size_t role)
{
    const size_t left = role >= KKH_UAL_THIGH_R ? role - KKH_UAL_LEG_JOINTS : role;
    if (role == KKH_UAL_HAND_L || role == KKH_UAL_HAND_R || kkh_role_is_finger(role))
        return HANDS;
    if (left == KKH_UAL_THIGH_L || left == KKH_UAL_CALF_L)
        return left == KKH_UAL_THIGH_L ? SEAT | KNEES : KNEES;
    if (role > KKH_UAL_THIGH_L)
        return FEET;
    if (role <= KKH_UAL_SPINE_01)
        return SEAT;
    return role <= KKH_UAL_SPINE_03 || role == KKH_UAL_CLAVICLE_L || role == KKH_UAL_CLAVICLE_R ||
                   role == KKH_UAL_UPPERARM_L || role == KKH_UAL_UPPERARM_R
               ? BACK
               : 0;
}

/* Of the parts, or with 0 of all the body. */
static float lowest_of(const kkh_body *body, const kkh_motion *motion, float moment, unsigned parts)
{
    kkh_roles roles;
    kkh_roles_find(body->rig, &roles);
    posed pose;
    pose_by_motion(&pose, body->rig, motion, moment * kkh_motion_describe(motion)->duration);
    float *positions = skin_positions(body, &pose);
    float lowest = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (parts == 0 || part_of(roles.carrier[body->joints[4 * vertex]]) & parts)
            lowest = kkh_min(lowest, positions[3 * vertex + 1]);
    free(positions);
    return lowest;
}

static void what_touches_the_floor_touches_it_and_nothing_goes_through(void **state)
{
    (void)state;
    static const char kaykit[] = "meshes/kaykit_rogue.glb";
    static const char mesh2motion[] = "ual/ue66/mannequin-34-clips.glb";
    static const resting cases[] = {{"../cases/stubby_lies.gltf", "test", 1.0f, SEAT | BACK | FEET},
                                    {kaykit, "Death_A", 1.0f, SEAT | BACK | FEET},
                                    {kaykit, "Death_B", 1.0f, SEAT | BACK},
                                    {kaykit, "Lie_Idle", 0.5f, SEAT | BACK},
                                    {kaykit, "Sit_Floor_Idle", 0.5f, SEAT | FEET},
                                    {kaykit, "Sit_Chair_Idle", 0.5f, FEET},
                                    {UAL_LIBRARY, "Death01", 1.0f, SEAT | BACK | HANDS | FEET},
                                    {UAL_LIBRARY, "Fixing_Kneeling", 0.5f, KNEES | FEET},
                                    {UAL_LIBRARY, "Roll", 1.0f, FEET},
                                    {mesh2motion, "Pushup", 0.0f, HANDS | FEET},
                                    {mesh2motion, "Meditate", 0.5f, SEAT},
                                    {mesh2motion, "Sleeping", 0.5f, SEAT | BACK}};
    kkh_human *humans[] = {bake_bare(SHORT_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL}),
                           bake_bare(HEAVY_BODY, (kkh_bake_options){0})};
    float hover = 0.0f;
    float depth = 0.0f;
    kkh_clips *clips = NULL;
    for (const resting *each = cases; each < cases + KKH_COUNT_OF(cases); each++) {
        if (each == cases || each->file != each[-1].file) {
            kkh_clips_destroy(clips);
            clips = must_load_clips(each->file);
        }
        float own[2] = {0.0f, 0.0f};
        for (size_t at = 0; at < KKH_COUNT_OF(humans); at++) {
            const kkh_body *body = kkh_human_body(humans[at]);
            kkh_motion *motion = must_bind(clips, each->clip, body, 0);
            for (unsigned part = SEAT; part <= KNEES; part *= 2)
                if (each->parts & part)
                    own[0] = kkh_max(own[0], lowest_of(body, motion, each->moment, part));
            for (int moment = 0; moment <= 11; moment++)
                own[1] = kkh_max(own[1], -lowest_of(body, motion, (float)moment / 11.0f, 0));
            kkh_motion_destroy(motion);
        }
        printf("%-16s hovers %4.1f mm, sinks %4.1f mm\n", each->clip, 1000.0 * (double)own[0],
               1000.0 * (double)own[1]);
        hover = kkh_max(hover, own[0]);
        depth = kkh_max(depth, own[1]);
    }
    kkh_clips_destroy(clips);
    kkh_human_destroy(humans[0]);
    kkh_human_destroy(humans[1]);
    assert_at_most(hover, 0.015f, "the gap under a part that touches");
    assert_at_most(depth, 0.015f, "the depth in the floor");
}

/* The least distance of the skin around the right elbow from the bones, as a part of that at rest. */
static float elbow_girth(const kkh_body *body, const posed *pose)
{
    posed rest;
    pose_at_rest(&rest, body->rig);
    float *positions = skin_positions(body, pose);
    float least = INFINITY;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const float before = kkh_v3_distance(kkh_v3_at(body->positions, vertex), place_of(&rest, ELBOW, 1));
        if (before < 0.06f)
            least = kkh_min(least,
                            kkh_v3_distance(kkh_v3_at(positions, vertex), place_of(pose, ELBOW, 1)) / before);
    }
    free(positions);
    return least;
}

static void a_twisted_forearm_keeps_its_elbow(void **state)
{
    (void)state;
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){.skeleton = KKH_SKELETON_UAL});
    const kkh_body *body = kkh_human_body(human);
    kkh_clips *clips = must_load_clips(UAL_LIBRARY);
    kkh_motion *motion = must_bind(clips, "Sword_Attack", body, KKH_MOTION_NO_ARM_SPREAD);
    posed source, plain, bound;
    pose_by_clip(&source, clips, "Sword_Attack", 0.45f);
    pose_by_rotations(&plain, body->rig, &source);
    pose_by_motion(&bound, body->rig, motion, 0.45f);
    printf("the elbow keeps %.2f of its girth, and %.2f unshared\n", (double)elbow_girth(body, &bound),
           (double)elbow_girth(body, &plain));
    assert_true(elbow_girth(body, &plain) < 0.35f && elbow_girth(body, &bound) > 0.7f);
    pose_by_clip(&source, clips, "Sword_Attack", 11.0f / 24.0f);
    pose_by_motion(&bound, body->rig, motion, 11.0f / 24.0f);
    assert_at_most(degrees_between(bone_of(&source, ELBOW, WRIST, 1), bone_of(&bound, ELBOW, WRIST, 1)), 1.0f,
                   "the forearm's error");
    assert_at_most(degrees_between(bone_of(&source, WRIST, MIDDLE_KNUCKLE, 1),
                                   bone_of(&bound, WRIST, MIDDLE_KNUCKLE, 1)),
                   1.0f, "the hand's error");
    kkh_motion_destroy(motion);
    kkh_clips_destroy(clips);
    kkh_human_destroy(human);
}

static float chest_bend(const kkh_body *body, const kkh_clips *clips, uint32_t flags)
{
    kkh_motion *motion = must_bind(clips, "Jog_Fwd_Loop", body, flags);
    posed pose;
    pose_by_motion(&pose, body->rig, motion, 0.2f);
    kkh_motion_destroy(motion);
    const uint32_t chest = kkh_rig_find_role(body->rig, "spine_03");
    return degrees_apart(kkh_quat_load(pose.local[chest].rotation),
                         kkh_quat_load(body->rig->rest[chest].rotation));
}

static void a_sharp_bend_of_the_chest_is_shared_down_the_spine(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips(UAL_LIBRARY);
    for (kkh_skeleton skeleton = KKH_SKELETON_MAKEHUMAN; skeleton <= KKH_SKELETON_UAL; skeleton++) {
        kkh_human *human = bake_bare(SHORT_BODY, (kkh_bake_options){.skeleton = skeleton});
        const float unshared = chest_bend(kkh_human_body(human), clips, KKH_MOTION_NO_ARM_SPREAD);
        assert_true(unshared > 25.0f);
        assert_at_most(chest_bend(kkh_human_body(human), clips, 0), 0.6f * unshared, "the bend of the chest");
        kkh_human_destroy(human);
    }
    kkh_clips_destroy(clips);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_touches_the_floor_touches_it_and_nothing_goes_through),
        cmocka_unit_test(a_sharp_bend_of_the_chest_is_shared_down_the_spine),
        cmocka_unit_test(a_twisted_forearm_keeps_its_elbow)};
    return RUN_TESTS(tests);
}

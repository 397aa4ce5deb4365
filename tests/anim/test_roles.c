/* Finding a humanoid in rigs with other spellings, with no names at all, and with joints to mislead. */
#include "anim/posing.h"

#include "base/random.h"
#include "body/roles.h"
#include "io/gltf/rig.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST = 400
};

/* Joints at places in the model's space, in any order. */
typedef struct sketch {
    uint32_t count;
    char names[MOST][40];
    uint32_t parents[MOST];
    kkh_vec3 origins[MOST];
} sketch;

typedef struct built_rig {
    kkh_rig rig;
    const char *names[MOST];
    uint32_t parents[MOST];
    kkh_transform rest[MOST];
    uint32_t index_of[MOST]; /* each of the sketch's joints */
} built_rig;

static uint32_t add_joint(sketch *joints, const char *name, uint32_t parent, kkh_vec3 origin)
{
    assert_true(joints->count < MOST);
    (void)snprintf(joints->names[joints->count], sizeof joints->names[0], "%s", name);
    joints->parents[joints->count] = parent;
    joints->origins[joints->count] = origin;
    return joints->count++;
}

static kkh_quat any_turn(kkh_random *random)
{
    float parts[4];
    for (size_t at = 0; at < 4; at++)
        parts[at] = kkh_random_between(random, -1.0f, 1.0f);
    return kkh_quat_unit(kkh_quat_load(parts));
}

/* With `random`, the order, the unit, the axes and each joint's roll are shuffled. */
static void build(const sketch *joints, kkh_random *random, built_rig *built)
{
    const kkh_quat turn = random ? any_turn(random) : KKH_QUAT_IDENTITY;
    const float unit = random ? kkh_pow(10.0f, kkh_random_between(random, -1.0f, 3.0f)) : 1.0f;
    kkh_frame frames[MOST];
    memset(built->index_of, 0xFF, sizeof built->index_of);
    for (uint32_t placed = 0, at = 0; placed < joints->count; at = (at + 1) % joints->count) {
        const uint32_t parent = joints->parents[at];
        if (built->index_of[at] != KKH_NONE || (parent != KKH_NONE && built->index_of[parent] == KKH_NONE) ||
            (random && kkh_random_between(random, 0.0f, 1.0f) < 0.7f))
            continue;
        float unused[16];
        frames[at] = (kkh_frame){kkh_quat_rotate(turn, kkh_v3_scale(joints->origins[at], unit)),
                                 random ? any_turn(random) : KKH_QUAT_IDENTITY};
        kkh_frame_to_joint(&frames[at], parent == KKH_NONE ? NULL : &frames[parent], &built->rest[placed],
                           unused);
        built->names[placed] = joints->names[at];
        built->parents[placed] = parent == KKH_NONE ? KKH_NONE : built->index_of[parent];
        built->index_of[at] = placed++;
    }
    built->rig = (kkh_rig){joints->count, built->names, built->parents, built->rest, NULL, NULL};
}

/* Each chain is a list of names, with a # for the side and a star on the joints that play roles. */
typedef struct spelling {
    const char *sides[2];
    const char *trunk; /* pelvis, chest and head are starred */
    const char *arm;
    const char *leg;
} spelling;

/* Returns the chain's starred joints. The others lie between them, before the first or after the last. */
static void add_chain(sketch *joints, const char *text, const char *side, uint32_t parent,
                      const kkh_vec3 places[5], uint32_t starred[3])
{
    size_t stars = 0;
    kkh_vec3 origin = places[0];
    for (; *text; text += strspn(text, ",")) {
        const bool star = *text == '*';
        text += star;
        const size_t length = strcspn(text, ",");
        const size_t before = strcspn(text, "#,");
        char name[40];
        (void)snprintf(name, sizeof name, "%.*s%s%.*s", (int)before, text, before < length ? side : "",
                       before < length ? (int)(length - before - 1) : 0, text + before + (before < length));
        origin = star ? places[stars + 1] : kkh_v3_lerp(origin, places[stars + 1], stars > 0 ? 0.5f : 0.1f);
        parent = add_joint(joints, name, parent, origin);
        if (star)
            starred[stars++] = parent;
        text += length;
    }
}

static void knows_spellings_that_no_table_lists(void **state)
{
    (void)state;
    static const spelling spellings[] = {
        {{"L", "R"},
         "*J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,*J_Bip_C_UpperChest,J_Bip_C_Neck,*J_Bip_C_Head",
         "J_Bip_#_Shoulder,*J_Bip_#_UpperArm,*J_Bip_#_LowerArm,*J_Bip_#_Hand",
         "*J_Bip_#_UpperLeg,*J_Bip_#_LowerLeg,*J_Bip_#_Foot,J_Bip_#_ToeBase"},
        {{"l", "r"},
         "*hip,abdomenLower,abdomenUpper,*chestUpper,neckLower,neckUpper,*head",
         "#Collar,*#ShldrBend,#ShldrTwist,*#ForearmBend,#ForearmTwist,*#Hand",
         "*#ThighBend,#ThighTwist,*#Shin,*#Foot,#Metatarsals,#Toe"},
        {{"Left", "Right"},
         "*Character1_Hips,Character1_Spine,*Character1_Spine1,Character1_Neck,*Character1_Head",
         "Character1_#Shoulder,*Character1_#Arm,Character1_#ArmRoll,*Character1_#ForeArm,Character1_#"
         "ForeArmRoll,*Character1_#Hand",
         "*Character1_#UpLeg,Character1_#UpLegRoll,*Character1_#Leg,Character1_#LegRoll,*Character1_#Foot"},
        {{"l", "r"},
         "*root,lowerback,upperback,*thorax,lowerneck,upperneck,*head",
         "#clavicle,*#humerus,*#radius,*#wrist,#hand,#fingers",
         "#hipjoint,*#femur,*#tibia,*#foot,#toes"},
        {{"L", "R"},
         "*Hips,Spine1,Spine2,*Spine3,Neck,*Head",
         "Clavicle_#,*UpArm_#,*LoArm_#,*Hand_#",
         "*UpLeg_#,*LoLeg_#,*Foot_#,Toe_#"},
        {{"L", "R"},
         "*DEF-spine,DEF-spine.001,DEF-spine.002,*DEF-spine.003,DEF-spine.004,DEF-spine.005,*DEF-spine.006",
         "DEF-shoulder.#,*DEF-upper_arm.#,DEF-upper_arm.#.001,*DEF-forearm.#,DEF-forearm.#.001,*DEF-hand.#",
         "*DEF-thigh.#,DEF-thigh.#.001,*DEF-shin.#,DEF-shin.#.001,*DEF-foot.#,DEF-toe.#"},
        {{"left", "right"},
         "*pelvis,spine1,spine2,*spine3,neck,*head",
         "#_collar,*#_shoulder,*#_elbow,*#_wrist,#_hand",
         "*#_hip,*#_knee,*#_ankle,#_foot"},
        {{"L", "R"},
         "*Bip01 Pelvis,Bip01 Spine,*Bip01 Spine1,Bip01 Neck,*Bip01 Head,Bip01 HeadNub",
         "Bip01 # Clavicle,*Bip01 # UpperArm,*Bip01 # Forearm,*Bip01 # Hand",
         "*Bip01 # Thigh,*Bip01 # Calf,*Bip01 # Foot,Bip01 # Toe0"},
        {{"izq", "der"},
         "*cadera,columna,*pecho,cuello,*cabeza",
         "hombro_#,*brazo_#,*antebrazo_#,*mano_#",
         "*muslo_#,*pierna_#,*pie_#,dedos_#"},
        {{"\xE5\xB7\xA6", "\xE5\x8F\xB3"}, "*1,2,*3,4,*5", "#6,*#7,#8,*#9,#10,*#11", "*#12,*#13,*#14,#15"}};
    static const kkh_vec3 trunk[5] = {
        {0, 0.9f, 0}, {0, 0.95f, 0}, {0, 1.28f, 0}, {0, 1.58f, 0}, {0, 1.9f, 0}};
    static const kkh_vec3 limbs[2][5] = {
        {{0.02f, 1.43f, 0}, {0.18f, 1.43f, 0}, {0.46f, 1.43f, 0}, {0.71f, 1.43f, 0}, {0.87f, 1.43f, 0}},
        {{0, 0.95f, 0}, {0.09f, 0.92f, 0}, {0.09f, 0.5f, 0}, {0.09f, 0.08f, 0}, {0.09f, 0.0f, 0.22f}}};
    static sketch joints;
    static built_rig built;
    for (const spelling *style = spellings; style < spellings + KKH_COUNT_OF(spellings); style++) {
        uint32_t middle[3];
        uint32_t ends[4][3];
        joints.count = 0;
        add_chain(&joints, style->trunk, "", KKH_NONE, trunk, middle);
        for (size_t limb = 0; limb < 4; limb++) {
            kkh_vec3 places[5];
            for (size_t at = 0; at < 5; at++) {
                places[at] = limbs[limb / 2][at];
                places[at].x *= limb % 2 ? -1.0f : 1.0f;
            }
            add_chain(&joints, limb < 2 ? style->arm : style->leg, style->sides[limb % 2], middle[limb < 2],
                      places, ends[limb]);
        }
        build(&joints, NULL, &built);
        kkh_roles roles;
        kkh_roles_find(&built.rig, &roles);
        static const size_t middle_roles[3] = {KKH_UAL_PELVIS, KKH_UAL_SPINE_03, KKH_UAL_HEAD};
        for (size_t at = 0; at < 15; at++) {
            const size_t role = at < 12 ? kkh_limb_role(at >= 6, at / 3 % 2) + at % 3 : middle_roles[at - 12];
            const uint32_t wanted = at < 12 ? ends[at / 3][at % 3] : middle[at - 12];
            if (roles.joint[role] != built.index_of[wanted])
                fail_msg("%s is not \"%s\" but joint %d", kkh_role_name(role), joints.names[wanted],
                         (int)roles.joint[role]);
        }
    }
}

/* The mannequin with some joints hung elsewhere. Each must keep its role. */
static void follows_limbs_that_hang_from_odd_places(void **state)
{
    (void)state;
    static const uint32_t rehung[][4][2] = {
        /* as 3ds Max's Biped */
        {{KKH_UAL_THIGH_L, KKH_UAL_SPINE_01},
         {KKH_UAL_THIGH_R, KKH_UAL_SPINE_01},
         {KKH_UAL_CLAVICLE_L, KKH_UAL_NECK_01},
         {KKH_UAL_CLAVICLE_R, KKH_UAL_NECK_01}},
        /* as Rigify's deforming bones, exported alone */
        {{KKH_UAL_THIGH_L, 0}, {KKH_UAL_THIGH_R, 0}, {KKH_UAL_UPPERARM_L, 0}, {KKH_UAL_UPPERARM_R, 0}},
        /* as an IK rig */
        {{KKH_UAL_FOOT_L, 0}, {KKH_UAL_FOOT_R, 0}, {KKH_UAL_HAND_L, 0}, {KKH_UAL_HAND_R, 0}}};
    static sketch joints;
    static built_rig built;
    for (size_t kind = 0; kind < KKH_COUNT_OF(rehung); kind++) {
        joints.count = 0;
        for (size_t role = 0; role < KKH_UAL_COUNT; role++)
            add_joint(&joints, kkh_ual_names[role], kkh_ual_parents[role], kkh_ual_rest[role].origin);
        for (size_t at = 0; at < 4; at++)
            joints.parents[rehung[kind][at][0]] = rehung[kind][at][1];
        build(&joints, &(kkh_random){kind}, &built);
        kkh_roles roles;
        kkh_roles_find(&built.rig, &roles);
        for (size_t role = 0; role < KKH_UAL_COUNT; role++)
            if (roles.joint[role] != built.index_of[role])
                fail_msg("rig %zu: %s is wrong", kind, kkh_role_name(role));
    }
}

static void add_strand(sketch *joints, uint32_t parent, kkh_vec3 start, kkh_vec3 step, size_t count)
{
    for (size_t at = 0; at < count; at++)
        parent = add_joint(joints, "", parent, kkh_v3_add_scaled(start, step, (float)at));
}

/* Twist joints in and beside the limbs, a skirt, two plaits, a tail, a weapon and IK goals. */
static void add_clutter(sketch *joints, const kkh_roles *roles, unsigned kinds)
{
    const kkh_vec3 *origins = joints->origins;
    const uint32_t *of = roles->joint;
    const float leg = kkh_v3_distance(origins[of[KKH_UAL_THIGH_L]], origins[of[KKH_UAL_FOOT_L]]);
    for (size_t limb = 0; limb < 4; limb++) {
        const size_t upper = kkh_limb_role(limb >= 2, limb % 2);
        for (size_t bone = upper; bone < upper + 2; bone++) {
            if (!(kinds & 3) || joints->parents[of[bone + 1]] != of[bone])
                continue;
            const uint32_t twist =
                add_joint(joints, "", of[bone], kkh_v3_lerp(origins[of[bone]], origins[of[bone + 1]], 0.5f));
            if (kinds & 2)
                joints->parents[of[bone + 1]] = twist;
        }
        if (kinds & 4)
            add_joint(joints, "", 0, origins[of[upper + 2]]);
    }
    for (size_t at = 0; kinds & 8 && at < 8; at++) {
        const kkh_vec3 out = {kkh_sin(0.785f * (float)at), 0.0f, kkh_cos(0.785f * (float)at)};
        add_strand(joints, of[KKH_UAL_PELVIS],
                   kkh_v3_add_scaled(origins[of[KKH_UAL_PELVIS]], out, 0.17f * leg),
                   kkh_v3_scale(kkh_v3(0.2f * out.x, -1.0f, 0.2f * out.z), 0.18f * leg), 4);
    }
    for (int side = -1; kinds & 16 && side <= 1; side += 2)
        add_strand(
            joints, of[KKH_UAL_HEAD],
            kkh_v3_add_scaled(origins[of[KKH_UAL_HEAD]], kkh_v3(0.1f * (float)side, 0.1f, -0.05f), leg),
            kkh_v3_scale(kkh_v3(0.02f * (float)side, -0.16f, -0.02f), leg), 6);
    if (kinds & 32) {
        add_strand(joints, of[KKH_UAL_PELVIS], origins[of[KKH_UAL_PELVIS]],
                   kkh_v3(0.0f, -0.05f * leg, -0.2f * leg), 6);
        add_joint(joints, "", of[KKH_UAL_HAND_R],
                  kkh_v3_lerp(origins[of[KKH_UAL_LOWERARM_R]], origins[of[KKH_UAL_HAND_R]], 1.3f));
    }
}

/* Where MakeHuman has five toes side by side, any may stand for the ball. */
static bool must_match(size_t role, const kkh_roles *named)
{
    if (kkh_role_is_finger(role))
        return kkh_roles_have_finger(named->joint, role) && !kkh_ual_is_leaf((uint32_t)role);
    return kkh_role_is_essential((uint32_t)role) || role == KKH_UAL_HEAD || role == KKH_UAL_SPINE_03 ||
           role == KKH_UAL_CLAVICLE_L || role == KKH_UAL_CLAVICLE_R;
}

/* Returns how many of its disguises are misread. */
static size_t try_without_names(const kkh_rig *rig, const char *label)
{
    static sketch joints;
    static built_rig built;
    kkh_roles named;
    kkh_frame frames[MOST];
    kkh_roles_find(rig, &named);
    assert_int_equal(kkh_roles_require(&named, kkh_role_is_essential, "it", NULL), KKH_OK);
    kkh_rig_frames(rig, frames);
    size_t misread = 0;
    for (unsigned kinds = 0; kinds < 64; kinds++) {
        joints.count = 0;
        for (uint32_t joint = 0; joint < rig->joint_count; joint++)
            add_joint(&joints, strstr(rig->names[joint], "_End") ? "_End" : "", rig->parents[joint],
                      frames[joint].origin);
        add_clutter(&joints, &named, kinds);
        kkh_random random = {kinds + 1};
        build(&joints, &random, &built);
        kkh_roles found;
        kkh_roles_find(&built.rig, &found);
        for (size_t role = 0; role < KKH_UAL_COUNT; role++) {
            const uint32_t wanted =
                named.joint[role] == KKH_NONE ? KKH_NONE : built.index_of[named.joint[role]];
            if (must_match(role, &named) && found.joint[role] != wanted) {
                printf("%s, disguise %u: %s is wrong\n", label, kinds, kkh_role_name(role));
                misread++;
                break;
            }
        }
    }
    return misread;
}

/* What the names give is the truth here, and test_retarget.c checks that. */
static void finds_real_rigs_with_no_names_among_clutter(void **state)
{
    (void)state;
    static const char *const files[] = {UAL_LIBRARY,
                                        "ual/ue66/mannequin-male.glb",
                                        "meshes/kaykit_rogue.glb",
                                        "meshes/rigged_figure.glb",
                                        "meshes/bunny.glb",
                                        "outfits/king.glb",
                                        "outfits/medieval.glb"};
    size_t misread = 0;
    for (size_t at = 0; at < KKH_COUNT_OF(files); at++) {
        kkh_error error;
        kkh_arena arena = kkh_arena_make(NULL);
        kkh_rig rig;
        assert_ok(kkh_gltf_load_rig(test_shared_path("data/%s", files[at]).text, &arena, &rig, &error),
                  error);
        misread += try_without_names(&rig, files[at]);
        kkh_arena_release(&arena);
    }
    kkh_clips *capture = must_load_clips(CMU_RUN);
    misread += try_without_names(kkh_clips_rig(capture), "CMU");
    kkh_clips_destroy(capture);
    kkh_human *human = bake_bare(TALL_BODY, (kkh_bake_options){0});
    misread += try_without_names(kkh_human_body(human)->rig, "MakeHuman");
    kkh_human_destroy(human);
    assert_int_equal(misread, 0);
}

/* Its nodes have no names, and it faces +X. */
static void finds_the_sides_of_a_real_nameless_rig(void **state)
{
    (void)state;
    kkh_clips *clips = must_load_clips("meshes/cesium_man.gltf");
    const kkh_rig *rig = kkh_clips_rig(clips);
    kkh_frame frames[MOST];
    kkh_rig_frames(rig, frames);
    assert_within(frames[kkh_rig_find_role(rig, "hand_l")].origin.z, -0.45f, 0.02f);
    assert_within(frames[kkh_rig_find_role(rig, "foot_r")].origin.z, 0.07f, 0.02f);
    assert_within(frames[kkh_rig_find_role(rig, "foot_r")].origin.y, 0.09f, 0.02f);
    assert_within(frames[kkh_rig_find_role(rig, "head")].origin.y, 1.19f, 0.02f);
    kkh_clips_destroy(clips);
}

static void takes_no_quadruped_for_a_person(void **state)
{
    (void)state;
    static sketch joints;
    static built_rig built;
    add_strand(&joints, KKH_NONE, kkh_v3(0.0f, 0.8f, 0.0f), kkh_v3(0.0f, 0.0f, 0.3f), 6);
    for (size_t leg = 0; leg < 4; leg++)
        add_strand(&joints, leg < 2 ? 0 : 3, kkh_v3(leg % 2 ? 0.15f : -0.15f, 0.75f, leg < 2 ? 0.0f : 0.9f),
                   kkh_v3(0.0f, -0.35f, 0.0f), 3);
    build(&joints, NULL, &built);
    assert_int_equal(kkh_rig_find_role(&built.rig, "thigh_l"), KKH_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(knows_spellings_that_no_table_lists),
                                       cmocka_unit_test(follows_limbs_that_hang_from_odd_places),
                                       cmocka_unit_test(finds_real_rigs_with_no_names_among_clutter),
                                       cmocka_unit_test(finds_the_sides_of_a_real_nameless_rig),
                                       cmocka_unit_test(takes_no_quadruped_for_a_person)};
    return RUN_TESTS(tests);
}

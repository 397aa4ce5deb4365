/* Limbs are known by name. The trunk is known by where the limbs and the head join it, because rigs number
 * their spines in every way. */
#include "body/roles.h"

#include "base/text.h"

#include <kkhuman/anim.h>

#include <stdio.h>
#include <string.h>

enum {
    MAX_STEM = 48,
    ROLE_EYE = KKH_UAL_COUNT,
    FINGER_JOINTS = 4
};

typedef enum body_side {
    SIDE_NONE,
    SIDE_LEFT,
    SIDE_RIGHT
} body_side;

/* "mixamorig:LeftHandIndex2" and "DEF-f_index.02.L" are "handindex" and "findex", both number 2. */
typedef struct joint_name {
    char stem[MAX_STEM];
    body_side side;
    uint32_t numbers[2];
    uint32_t number_count;
} joint_name;

typedef struct spelling {
    const char *stem;
    uint8_t role; /* the left one */
} spelling;

static const spelling limb_spellings[] = {{"clavicle", KKH_UAL_CLAVICLE_L},
                                          {"collar", KKH_UAL_CLAVICLE_L},
                                          {"shoulder", KKH_UAL_CLAVICLE_L},
                                          {"upperarm", KKH_UAL_UPPERARM_L},
                                          {"uparm", KKH_UAL_UPPERARM_L},
                                          {"arm", KKH_UAL_UPPERARM_L},
                                          {"shldr", KKH_UAL_UPPERARM_L},
                                          {"humerus", KKH_UAL_UPPERARM_L},
                                          {"lowerarm", KKH_UAL_LOWERARM_L},
                                          {"forearm", KKH_UAL_LOWERARM_L},
                                          {"lowarm", KKH_UAL_LOWERARM_L},
                                          {"elbow", KKH_UAL_LOWERARM_L},
                                          {"radius", KKH_UAL_LOWERARM_L},
                                          {"hand", KKH_UAL_HAND_L},
                                          {"wrist", KKH_UAL_HAND_L},
                                          {"thigh", KKH_UAL_THIGH_L},
                                          {"upperleg", KKH_UAL_THIGH_L},
                                          {"upleg", KKH_UAL_THIGH_L},
                                          {"femur", KKH_UAL_THIGH_L},
                                          {"calf", KKH_UAL_CALF_L},
                                          {"shin", KKH_UAL_CALF_L},
                                          {"lowerleg", KKH_UAL_CALF_L},
                                          {"lowleg", KKH_UAL_CALF_L},
                                          {"leg", KKH_UAL_CALF_L},
                                          {"knee", KKH_UAL_CALF_L},
                                          {"tibia", KKH_UAL_CALF_L},
                                          {"foot", KKH_UAL_FOOT_L},
                                          {"ankle", KKH_UAL_FOOT_L},
                                          {"ball", KKH_UAL_BALL_L},
                                          {"toe", KKH_UAL_BALL_L},
                                          {"toes", KKH_UAL_BALL_L},
                                          {"toebase", KKH_UAL_BALL_L},
                                          {"ballleaf", KKH_UAL_BALL_LEAF_L},
                                          {"toeend", KKH_UAL_BALL_LEAF_L},
                                          {"toebaseend", KKH_UAL_BALL_LEAF_L},
                                          {"eye", ROLE_EYE}};

/* In the order of MakeHuman's finger1 to finger5, and then other spellings. */
static const spelling finger_spellings[] = {{"thumb", KKH_UAL_THUMB_01_L},   {"index", KKH_UAL_INDEX_01_L},
                                            {"middle", KKH_UAL_MIDDLE_01_L}, {"ring", KKH_UAL_RING_01_L},
                                            {"pinky", KKH_UAL_PINKY_01_L},   {"little", KKH_UAL_PINKY_01_L},
                                            {"mid", KKH_UAL_MIDDLE_01_L}};

static const uint8_t uppers[] = {KKH_UAL_UPPERARM_L, KKH_UAL_UPPERARM_R, KKH_UAL_THIGH_L, KKH_UAL_THIGH_R};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_lower(char character)
{
    return character >= 'a' && character <= 'z';
}

static bool is_upper(char character)
{
    return character >= 'A' && character <= 'Z';
}

/* A run of digits, of capitals, or of small letters after at most one capital. Empty at the end. */
static kkh_span take_word(const char **text)
{
    const char *start = *text;
    while (*start && !is_digit(*start) && !is_lower(*start) && !is_upper(*start))
        start++;
    const char *end = *start ? start + 1 : start;
    if (is_digit(*start)) {
        while (is_digit(*end))
            end++;
    } else if (is_upper(*start) && is_upper(*end)) {
        while (is_upper(*end) && !is_lower(end[1]))
            end++;
    } else {
        while (is_lower(*end))
            end++;
    }
    *text = end;
    return (kkh_span){start, (size_t)(end - start)};
}

static bool is_either(kkh_span word, const char *one, const char *other)
{
    return kkh_span_equals_any_case(word, one) || kkh_span_equals_any_case(word, other);
}

static void add_word(joint_name *name, kkh_span word)
{
    size_t length = strlen(name->stem);
    if (is_digit(word.start[0])) {
        /* A number before the stem belongs to a prefix, as in "Bip01". */
        if (length > 0 && name->number_count < 2 &&
            kkh_span_to_index(word, &name->numbers[name->number_count]))
            name->number_count++;
    } else if (is_either(word, "l", "left")) {
        name->side = SIDE_LEFT;
    } else if (is_either(word, "r", "right")) {
        name->side = SIDE_RIGHT;
    } else if (!is_either(word, "def", "mixamorig") && !is_either(word, "bip", "armature")) {
        for (size_t at = 0; at < word.length && length + 1 < MAX_STEM; at++)
            name->stem[length++] = kkh_ascii_lower(word.start[at]);
    }
}

static bool drop_prefix(char *stem, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (strncmp(stem, prefix, length) != 0)
        return false;
    memmove(stem, stem + length, strlen(stem + length) + 1);
    return true;
}

static joint_name parse_name(const char *text)
{
    joint_name name = {{0}, SIDE_NONE, {0, 0}, 0};
    for (const char *at = text; *at; at++)
        if (*at == ':' || *at == '|')
            text = at + 1;
    for (kkh_span word = take_word(&text); word.length > 0; word = take_word(&text))
        add_word(&name, word);
    /* Names in one case have no seam between their words. */
    if (name.side == SIDE_NONE && drop_prefix(name.stem, "left"))
        name.side = SIDE_LEFT;
    else if (name.side == SIDE_NONE && drop_prefix(name.stem, "right"))
        name.side = SIDE_RIGHT;
    return name;
}

static uint32_t look_up(const spelling *spellings, size_t count, const char *stem)
{
    for (size_t at = 0; at < count; at++)
        if (spellings[at].stem[0] == stem[0] && strcmp(spellings[at].stem, stem) == 0)
            return spellings[at].role;
    return KKH_NONE;
}

static uint32_t finger_role(joint_name name)
{
    uint32_t knuckle = KKH_NONE;
    uint32_t number = name.numbers[0];
    if (strcmp(name.stem, "finger") == 0 && name.number_count == 2 && number >= 1 && number <= 5) {
        knuckle = finger_spellings[number - 1].role;
        number = name.numbers[1];
    } else {
        if (!drop_prefix(name.stem, "hand") && !drop_prefix(name.stem, "finger"))
            drop_prefix(name.stem, "f");
        char *leaf = strstr(name.stem, "leaf");
        if (leaf)
            *leaf = '\0';
        knuckle = look_up(finger_spellings, KKH_COUNT_OF(finger_spellings), name.stem);
    }
    return knuckle != KKH_NONE && number >= 1 && number <= FINGER_JOINTS ? knuckle + number - 1 : KKH_NONE;
}

/* The role that the name alone suggests, or ROLE_EYE for either eye, or KKH_NONE. */
static uint32_t named_role(const joint_name *name)
{
    if (name->side == SIDE_NONE) {
        if (strcmp(name->stem, "root") == 0)
            return KKH_UAL_ROOT;
        return strcmp(name->stem, "head") == 0 ? KKH_UAL_HEAD : KKH_NONE;
    }
    uint32_t role = look_up(limb_spellings, KKH_COUNT_OF(limb_spellings), name->stem);
    if (role == KKH_NONE)
        role = finger_role(*name);
    if (role == KKH_NONE || role == ROLE_EYE || name->side == SIDE_LEFT)
        return role;
    return role + (role >= KKH_UAL_THIGH_L ? KKH_UAL_LEG_JOINTS : KKH_UAL_ARM_JOINTS);
}

static uint32_t common_ancestor(const kkh_rig *rig, uint32_t one, uint32_t other)
{
    while (one != other && one != KKH_NONE && other != KKH_NONE) {
        if (one > other)
            one = rig->parents[one];
        else
            other = rig->parents[other];
    }
    return one == other ? one : KKH_NONE;
}

static uint32_t ancestor(const kkh_rig *rig, uint32_t joint, uint32_t steps)
{
    for (; steps > 0 && joint != KKH_NONE; steps--)
        joint = rig->parents[joint];
    return joint;
}

uint32_t kkh_rig_steps_up(const kkh_rig *rig, uint32_t joint, uint32_t above)
{
    uint32_t steps = 0;
    for (; joint != KKH_NONE && joint != above; joint = rig->parents[joint])
        steps++;
    return joint == KKH_NONE ? 0 : steps;
}

/* Older captures name the upper arm "Shoulder" and the thigh "Hip": either is the joint above the hinge. */
static void find_unnamed_limbs(const kkh_rig *rig, uint32_t *joint)
{
    for (size_t limb = 0; limb < KKH_COUNT_OF(uppers); limb++) {
        const uint32_t upper = uppers[limb];
        if (joint[upper] == KKH_NONE)
            joint[upper] = ancestor(rig, joint[upper + 1], 1);
        if (limb < 2 && joint[upper - 1] == joint[upper])
            joint[upper - 1] = KKH_NONE;
    }
}

static void find_trunk(const kkh_rig *rig, uint32_t *joint)
{
    const uint32_t chest = common_ancestor(rig, joint[KKH_UAL_UPPERARM_L], joint[KKH_UAL_UPPERARM_R]);
    const uint32_t hips = common_ancestor(rig, joint[KKH_UAL_THIGH_L], joint[KKH_UAL_THIGH_R]);
    const uint32_t pelvis = chest == KKH_NONE ? hips : common_ancestor(rig, hips, chest);
    joint[KKH_UAL_PELVIS] = pelvis;
    if (pelvis != KKH_NONE && kkh_rig_steps_up(rig, pelvis, joint[KKH_UAL_ROOT]) == 0)
        joint[KKH_UAL_ROOT] = KKH_NONE; /* MakeHuman's "root" is its pelvis */

    const uint32_t spine = kkh_rig_steps_up(rig, chest, pelvis);
    if (spine >= 1)
        joint[KKH_UAL_SPINE_03] = chest;
    if (spine >= 2)
        joint[KKH_UAL_SPINE_01] = ancestor(rig, chest, spine - 1 - (spine - 1) / 4);
    if (spine >= 3)
        joint[KKH_UAL_SPINE_02] = ancestor(rig, chest, spine - 1 - 3 * (spine - 1) / 4);
    const uint32_t neck = kkh_rig_steps_up(rig, joint[KKH_UAL_HEAD], chest);
    if (neck >= 2)
        joint[KKH_UAL_NECK_01] = ancestor(rig, joint[KKH_UAL_HEAD], neck - 1);
}

/* A joint plays one role at most: the first that claims it. */
static void find_carriers(const kkh_rig *rig, uint32_t count, kkh_roles *roles)
{
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++) {
        for (uint32_t earlier = 0; earlier < role; earlier++)
            if (roles->joint[earlier] == roles->joint[role])
                roles->joint[role] = KKH_NONE;
        if (roles->joint[role] != KKH_NONE)
            roles->carrier[roles->joint[role]] = (uint8_t)(kkh_ual_is_leaf(role) ? role - 1 : role);
    }
    for (uint32_t joint = 0; joint < count; joint++)
        if (roles->carrier[joint] == KKH_UAL_ROOT && rig->parents[joint] != KKH_NONE)
            roles->carrier[joint] = roles->carrier[rig->parents[joint]];
}

void kkh_roles_find(const kkh_rig *rig, kkh_roles *roles)
{
    memset(roles->joint, 0xFF, sizeof roles->joint);
    memset(roles->eyes, 0xFF, sizeof roles->eyes);
    memset(roles->carrier, KKH_UAL_ROOT, sizeof roles->carrier);
    const uint32_t count = rig->joint_count < KKH_MAX_JOINTS ? rig->joint_count : KKH_MAX_JOINTS;
    /* Backwards, so that the first of "upperarm01" and "upperarm02" has the last word. */
    for (uint32_t joint = count; joint-- > 0;) {
        const joint_name name = parse_name(rig->names[joint] ? rig->names[joint] : "");
        const uint32_t role = named_role(&name);
        if (role == ROLE_EYE)
            roles->eyes[name.side == SIDE_RIGHT] = joint;
        else if (role != KKH_NONE)
            roles->joint[role] = joint;
        if (role == KKH_UAL_BALL_L || role == KKH_UAL_BALL_R)
            roles->carrier[joint] = (uint8_t)role;
    }
    /* A mesh may be called "Head" too, but only the joint has the body above it. */
    for (uint32_t joint = roles->joint[KKH_UAL_HEAD]; joint < count; joint++) {
        if (strcmp(parse_name(rig->names[joint] ? rig->names[joint] : "").stem, "head") == 0 &&
            ancestor(rig, joint, 2) != KKH_NONE) {
            roles->joint[KKH_UAL_HEAD] = joint;
            break;
        }
    }
    find_unnamed_limbs(rig, roles->joint);
    find_trunk(rig, roles->joint);
    find_carriers(rig, count, roles);
}

bool kkh_role_is_essential(uint32_t role)
{
    for (size_t limb = 0; limb < KKH_COUNT_OF(uppers); limb++)
        if (role >= uppers[limb] && role <= uppers[limb] + 2U)
            return true;
    return role == KKH_UAL_PELVIS;
}

kkh_status kkh_roles_require(const kkh_roles *roles, bool (*needed)(uint32_t role), const char *whose,
                             kkh_error *error)
{
    char missing[KKH_UAL_COUNT * 20];
    size_t length = 0;
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++)
        if (roles->joint[role] == KKH_NONE && needed(role))
            length += (size_t)snprintf(missing + length, sizeof missing - length, "%s%s", length ? ", " : "",
                                       kkh_ual_names[role]);
    return length == 0 ? KKH_OK
                       : kkh_fail(error, KKH_ERROR_MISMATCH, "%s has no joint for %s", whose, missing);
}

uint32_t kkh_rig_find_role(const kkh_rig *rig, const char *role)
{
    if (!rig || !role)
        return KKH_NONE;
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    const kkh_span wanted = kkh_span_of(role);
    for (size_t known = 0; known < KKH_UAL_COUNT; known++)
        if (kkh_span_equals_any_case(wanted, kkh_ual_names[known]))
            return roles.joint[known];
    if (kkh_span_equals_any_case(wanted, "eye_l"))
        return roles.eyes[0];
    return kkh_span_equals_any_case(wanted, "eye_r") ? roles.eyes[1] : KKH_NONE;
}

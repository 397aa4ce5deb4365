#include "body/roles.h"

#include "base/text.h"
#include "body/role_search/names.h"

#include <kkhuman/anim.h>

#include <stdio.h>
#include <string.h>

const char *kkh_role_name(size_t role)
{
    KKH_ASSERT(role < KKH_ROLE_COUNT);
    if (role < KKH_UAL_COUNT)
        return role == KKH_UAL_HEAD ? "head" : kkh_ual_names[role];
    return role == KKH_ROLE_EYE_L ? "eye_l" : "eye_r";
}

uint32_t kkh_role_named(const char *name)
{
    for (uint32_t role = 0; name && role < KKH_ROLE_COUNT; role++)
        if (kkh_span_equals_any_case(kkh_span_of(name), kkh_role_name(role)))
            return role;
    return KKH_NONE;
}

static void find_carriers(const kkh_rig *rig, kkh_roles *roles)
{
    memset(roles->carrier, KKH_UAL_ROOT, sizeof roles->carrier);
    for (uint32_t role = 0; role < KKH_UAL_COUNT; role++) {
        KKH_ASSERT(roles->joint[role] == KKH_NONE || roles->joint[role] < rig->joint_count);
        if (roles->joint[role] != KKH_NONE)
            roles->carrier[roles->joint[role]] = (uint8_t)(kkh_ual_is_leaf(role) ? role - 1 : role);
    }
    for (uint32_t joint = 0; joint < rig->joint_count && joint < KKH_MAX_JOINTS; joint++) {
        if (roles->carrier[joint] != KKH_UAL_ROOT || rig->parents[joint] == KKH_NONE)
            continue;
        uint8_t role = roles->carrier[rig->parents[joint]];
        if ((role == KKH_UAL_FOOT_L || role == KKH_UAL_FOOT_R) && roles->joint[role + 1] != KKH_NONE &&
            kkh_read_joint_name(rig->names[joint]).kind == KKH_JOINT_TOE)
            role++;
        roles->carrier[joint] = role;
    }
}

void kkh_roles_find(const kkh_rig *rig, kkh_roles *roles)
{
    uint32_t found[KKH_ROLE_COUNT];
    if (rig->role_joints) {
        memcpy(found, rig->role_joints, sizeof found);
    } else if (rig->names == kkh_ual_names && rig->joint_count == KKH_UAL_COUNT) {
        for (uint32_t role = 0; role < KKH_ROLE_COUNT; role++)
            found[role] = role < KKH_UAL_COUNT ? role : KKH_NONE;
    } else {
        kkh_roles_search(rig, NULL, found);
    }
    memcpy(roles->joint, found, sizeof roles->joint);
    memcpy(roles->eyes, found + KKH_ROLE_EYE_L, sizeof roles->eyes);
    find_carriers(rig, roles);
}

uint32_t kkh_palm_joint(const kkh_rig *rig, uint32_t hand)
{
    const kkh_joint_hint own = kkh_read_joint_name(rig->names[hand]);
    for (uint32_t joint = hand + 1; own.kind == KKH_JOINT_HAND && joint < rig->joint_count; joint++) {
        if (rig->parents[joint] != hand)
            continue;
        const kkh_joint_hint hint = kkh_read_joint_name(rig->names[joint]);
        if (hint.kind == KKH_JOINT_HAND && hint.spelling != own.spelling &&
            hint.other_words <= own.other_words && !hint.helper && !hint.tip)
            return joint;
    }
    return hand;
}

bool kkh_role_is_essential(uint32_t role)
{
    for (size_t limb = 0; limb < 4; limb++) {
        const size_t upper = kkh_limb_role(limb >= 2, limb % 2);
        if (role >= upper && role <= upper + 2)
            return true;
    }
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
    const uint32_t wanted = kkh_role_named(role);
    if (!rig || wanted == KKH_NONE)
        return KKH_NONE;
    if (rig->role_joints)
        return rig->role_joints[wanted];
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    return wanted < KKH_UAL_COUNT ? roles.joint[wanted] : roles.eyes[wanted - KKH_ROLE_EYE_L];
}

#include "io/joint_map.h"

#include "base/text.h"

static const char *nearest_joint(const kkh_rig *rig, const char *name)
{
    const char *nearest = "";
    uint32_t least = UINT32_MAX;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        const uint32_t distance = kkh_name_distance(kkh_span_of(name), rig->names[joint]);
        nearest = distance < least ? rig->names[joint] : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

kkh_status kkh_load_joint_map(const kkh_load *load, const kkh_rig *rig, uint32_t given[KKH_ROLE_COUNT])
{
    for (const kkh_joint_role *entry = load->options.joint_map; entry && entry->role; entry++) {
        const uint32_t role = kkh_role_named(entry->role);
        const uint32_t joint = kkh_rig_find_joint(rig, entry->joint);
        if (role == KKH_NONE || !entry->joint)
            return kkh_fail(load->error, KKH_ERROR_ARGUMENT,
                            "the joint map's \"%.80s\" is no role, such as \"upperarm_l\", or has no joint",
                            entry->role);
        if (joint == KKH_NONE)
            return kkh_fail(load->error, KKH_ERROR_NOT_FOUND,
                            "it has no joint \"%.60s\" for the map's %s; did you mean \"%.60s\"?",
                            entry->joint, kkh_role_name(role), nearest_joint(rig, entry->joint));
        for (size_t other = 0; other < KKH_ROLE_COUNT; other++)
            given[other] = given[other] == joint ? KKH_NONE : given[other];
        given[role] = joint;
    }
    return KKH_OK;
}

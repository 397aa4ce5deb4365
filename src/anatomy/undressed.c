#include "anatomy/undressed.h"

#include "base/error.h"
#include "body/pose_frames.h"
#include "human/human.h"

#include <string.h>

static bool has_all_its_skin(const kkh_body *body)
{
    const kkh_bake_options *options = body->made->bake_options;
    return options->lod == 0 && !options->budgets[0] && body->source_vertex &&
           body->source_vertex[0] != KKH_NONE;
}

static kkh_human *bake_bare(const kkh_body *body, kkh_error *error)
{
    const kkh_made *made = body->made;
    kkh_look look;
    kkh_look_init(&look, made->look->pack);
    memcpy(look.values, made->look->values, sizeof look.values);
    for (uint32_t at = 0; at < kkh_look_count(made->look, KKH_LOOK_MARKS); at++) {
        const kkh_look_item *mark = kkh_look_at(made->look, KKH_LOOK_MARKS, at);
        if (kkh_span_equals_any_case(kkh_span_of(mark->name), KKH_POINTED_EARS))
            (void)kkh_look_put(&look, mark, NULL); /* the one mark that shapes the skin */
    }
    const bool on_ual = kkh_rig_find_joint(body->rig, kkh_ual_names[KKH_UAL_THIGH_L]) != KKH_NONE;
    const kkh_bake_options options = {.size = sizeof options,
                                      .allocator = made->bake_options->allocator,
                                      .flags = KKH_BAKE_NO_BASE_LAYER | KKH_BAKE_PLAIN_FACE,
                                      .skeleton = on_ual ? KKH_SKELETON_UAL : KKH_SKELETON_MAKEHUMAN,
                                      .rest_pose = made->bake_options->rest_pose};
    return kkh_bake(&look, &options, error);
}

static kkh_vec3 hip_of(const kkh_rig *rig, const kkh_roles *roles)
{
    return kkh_pose_frame(rig, rig->rest, roles->joint[KKH_UAL_THIGH_L]).origin;
}

kkh_status kkh_undressed_open(kkh_undressed *undressed, const kkh_body *body, const kkh_roles *roles,
                              bool whole, kkh_error *error)
{
    const kkh_body *inner = body;
    while (inner->made && inner->made->undressed)
        inner = inner->made->undressed;
    const kkh_made *made = inner->made;
    undressed->baked = NULL;
    if (made && made->producer == KKH_MADE_FROM_LOOK && made->look && made->bake_options &&
        (whole || !has_all_its_skin(inner))) {
        kkh_error cause;
        undressed->baked = bake_bare(inner, &cause);
        if (!undressed->baked)
            return kkh_fail(error, cause.code, "%s", cause.message);
        /* A minor is always baked in clothes. The skin's vertices come first, so its triangles fit them. */
        const kkh_body *bare = &undressed->baked->bare->body;
        undressed->skin = *kkh_human_body(undressed->baked);
        undressed->skin.indices = bare->indices;
        undressed->skin.index_count = bare->index_count;
        undressed->skin.surfaces = bare->surfaces;
        undressed->skin.surface_count = bare->surface_count;
        inner = &undressed->skin;
    }
    undressed->body = inner;
    undressed->roles = *roles;
    if (inner != body)
        kkh_roles_find(inner->rig, &undressed->roles);
    const kkh_status status = kkh_roles_require(&undressed->roles, kkh_role_is_essential, "the body", error);
    if (status == KKH_OK)
        undressed->lift = kkh_v3_sub(hip_of(body->rig, roles), hip_of(inner->rig, &undressed->roles));
    else
        kkh_undressed_close(undressed);
    return status;
}

void kkh_undressed_close(kkh_undressed *undressed)
{
    kkh_human_destroy(undressed->baked);
    undressed->baked = NULL;
}

#include "export/vrm/springs.h"

#include "body/check.h"
#include "sim/springs/springs.h"

static bool fit_rig(const kkh_springs *springs, const kkh_rig *rig)
{
    bool fits = springs->chains && springs->collider_count <= 32 &&
                (springs->colliders || springs->collider_count == 0);
    for (uint32_t at = 0; fits && at < springs->collider_count; at++)
        fits = springs->colliders[at].joint < rig->joint_count;
    for (uint32_t at = 0; fits && at < springs->chain_count; at++) {
        const kkh_spring_chain *chain = &springs->chains[at];
        fits = chain->joints && chain->joint_count > 0 &&
               (uint64_t)chain->colliders >> springs->collider_count == 0 &&
               (uint64_t)chain->first_joint + chain->joint_count <= rig->joint_count;
        for (uint32_t step = 1; fits && step < chain->joint_count; step++)
            fits = rig->parents[chain->first_joint + step] == chain->first_joint + step - 1;
    }
    return fits;
}

kkh_status kkh_glb_prepare_springs(kkh_glb_writer *glb)
{
    kkh_glb_options *options = &glb->options;
    if (options->springs && options->springs->chain_count == 0)
        options->springs = NULL;
    if (options->springs)
        return fit_rig(options->springs, glb->body->rig)
                   ? KKH_OK
                   : kkh_fail(glb->error, KKH_ERROR_MISMATCH, "the springs are another body's");
    if (!options->hair || !(options->flags & KKH_GLB_VRM))
        return KKH_OK;
    kkh_sprung *sprung = KKH_NEW(&glb->scratch, kkh_sprung, 1);
    kkh_body *body = KKH_NEW(&glb->scratch, kkh_body, 1);
    if (!sprung || !body)
        return kkh_fail_memory(glb->error);
    KKH_TRY(kkh_body_check(glb->body, glb->error));
    KKH_TRY(
        kkh_sprung_make(&glb->scratch, glb->body, glb->body->rig, options->hair, NULL, sprung, glb->error));
    *body = kkh_sprung_body(sprung, glb->body);
    glb->body = body;
    options->springs = sprung->springs.chain_count > 0 ? &sprung->springs : NULL;
    return KKH_OK;
}

static void write_collider(const kkh_rig *rig, const kkh_capsule *capsule, kkh_json_writer *json)
{
    const kkh_affine to_joint = kkh_affine_from_matrix(rig->inverse_bind + 16 * (size_t)capsule->joint);
    const bool is_sphere = kkh_v3_distance(kkh_v3_at(capsule->from, 0), kkh_v3_at(capsule->to, 0)) < 1e-3f;
    float ends[6];
    kkh_v3_put(ends, 0, kkh_affine_point(&to_joint, kkh_v3_at(capsule->from, 0)));
    kkh_v3_put(ends, 1, kkh_affine_point(&to_joint, kkh_v3_at(capsule->to, 0)));
    kkh_json_begin_object(json, NULL);
    kkh_json_integer(json, "node", capsule->joint);
    kkh_json_begin_object(json, "shape");
    kkh_json_begin_object(json, is_sphere ? "sphere" : "capsule");
    kkh_json_floats(json, "offset", ends, 3);
    if (!is_sphere)
        kkh_json_floats(json, "tail", ends + 3, 3);
    kkh_json_float(json, "radius", capsule->radius);
    kkh_json_end_object(json);
    kkh_json_end_object(json);
    kkh_json_end_object(json);
}

/* A run of chains that meet the same colliders shares one group of them. */
static bool starts_group(const kkh_springs *springs, uint32_t chain)
{
    const uint32_t colliders = springs->chains[chain].colliders;
    return colliders != 0 && (chain == 0 || colliders != springs->chains[chain - 1].colliders);
}

static void write_colliders(const kkh_rig *rig, const kkh_springs *springs, kkh_json_writer *json)
{
    kkh_json_begin_array(json, "colliders");
    for (uint32_t at = 0; at < springs->collider_count; at++)
        write_collider(rig, &springs->colliders[at], json);
    kkh_json_end_array(json);
    kkh_json_begin_array(json, "colliderGroups");
    for (uint32_t chain = 0; chain < springs->chain_count; chain++) {
        if (!starts_group(springs, chain))
            continue;
        kkh_json_begin_object(json, NULL);
        kkh_json_begin_array(json, "colliders");
        for (uint32_t at = 0; at < springs->collider_count; at++)
            if (springs->chains[chain].colliders >> at & 1)
                kkh_json_integer(json, NULL, at);
        kkh_json_end_array(json);
        kkh_json_end_object(json);
    }
    kkh_json_end_array(json);
}

static void write_joints(const kkh_spring_chain *chain, kkh_json_writer *json)
{
    kkh_json_begin_array(json, "joints");
    for (uint32_t at = 0; at < chain->joint_count; at++) {
        kkh_json_begin_object(json, NULL);
        kkh_json_integer(json, "node", chain->first_joint + at);
        kkh_json_float(json, "hitRadius", chain->joints[at].radius);
        kkh_json_float(json, "stiffness", chain->joints[at].stiffness);
        kkh_json_float(json, "gravityPower", chain->joints[at].gravity);
        kkh_json_floats(json, "gravityDir", (const float[]){0.0f, -1.0f, 0.0f}, 3);
        kkh_json_float(json, "dragForce", chain->joints[at].drag);
        kkh_json_end_object(json);
    }
    kkh_json_end_array(json);
}

void kkh_glb_write_springs(const kkh_glb_writer *glb, kkh_json_writer *json)
{
    const kkh_springs *springs = glb->options.springs;
    const kkh_rig *rig = glb->body->rig;
    kkh_json_begin_object(json, "VRMC_springBone");
    kkh_json_string(json, "specVersion", "1.0");
    uint32_t met = 0;
    for (uint32_t at = 0; at < springs->chain_count; at++)
        met |= springs->chains[at].colliders;
    if (met != 0)
        write_colliders(rig, springs, json);
    kkh_json_begin_array(json, "springs");
    for (uint32_t at = 0, group_count = 0; at < springs->chain_count; at++) {
        const kkh_spring_chain *chain = &springs->chains[at];
        group_count += starts_group(springs, at);
        kkh_json_begin_object(json, NULL);
        kkh_json_string(json, "name", rig->names[chain->first_joint]);
        write_joints(chain, json);
        if (chain->colliders != 0)
            kkh_write_format(json->out, ",\"colliderGroups\":[%u]", (unsigned)group_count - 1);
        kkh_json_end_object(json);
    }
    kkh_json_end_array(json);
    kkh_json_end_object(json);
}

#include "person.h"
#include "report.h"

#include "body/digest.h"
#include "body/roles.h"
#include "io/gltf/rig.h"
#include "look/look.h"
#include "shape/measure.h"

#include <float.h>

static void report_pack(cli_report *report, const kkh_pack *pack)
{
    const kkh_pack_info *info = kkh_pack_get_info(pack);
    cli_report_text(report, "kind", "pack");
    cli_report_text(report, "pack_id", info->id);
    cli_report_text(report, "licence", info->licence);
    cli_report_count(report, "vertices", info->vertex_count);
    cli_report_count(report, "targets", info->target_count);
    cli_report_count(report, "sliders", info->slider_count);
    cli_report_count(report, "bones", info->bone_count);
    cli_report_count(report, "pose_units", info->pose_unit_count);
}

static kkh_status describe_pack(cli_run *run, const char *path, cli_report *report)
{
    kkh_pack *pack = kkh_pack_open(path, NULL, &run->error);
    if (!pack)
        return cli_failure(run);
    report_pack(report, pack);
    kkh_pack_destroy(pack);
    return KKH_OK;
}

static float drawn_height(const kkh_body *body)
{
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t at = 0; at < body->index_count; at++) {
        low = kkh_min(low, kkh_v3_at(body->positions, body->indices[at]).y);
        high = kkh_max(high, kkh_v3_at(body->positions, body->indices[at]).y);
    }
    return kkh_max(high - low, 0.0f);
}

static void report_body(cli_report *report, const kkh_body *body, uint32_t joint_count)
{
    cli_report_count(report, "vertices", body->vertex_count);
    cli_report_count(report, "triangles", body->index_count / 3);
    cli_report_count(report, "joints", joint_count);
    cli_report_count(report, "morphs", body->morph_count);
    cli_report_text(report, "hash", kkh_body_digest(body).hex);
    cli_report_begin_list(report, "surfaces");
    for (uint32_t surface = 0; surface < body->surface_count; surface++) {
        cli_report_begin_row(report, body->surfaces[surface].name);
        cli_report_count(report, "triangles", body->surfaces[surface].index_count / 3);
        cli_report_end_row(report);
    }
    cli_report_end_list(report);
}

static void report_sockets(cli_report *report, const kkh_rig *rig, const kkh_socket *sockets)
{
    cli_report_begin_list(report, "sockets");
    for (const kkh_socket *socket = sockets; socket < sockets + KKH_SOCKET_COUNT; socket++) {
        cli_report_begin_row(report, socket->name);
        cli_report_text(report, "joint", rig->names[socket->joint]);
        cli_report_number(report, "width", socket->width);
        cli_report_transform(report, NULL, &socket->offset);
        cli_report_end_row(report);
    }
    cli_report_end_list(report);
}

static void report_ragdoll(cli_report *report, const kkh_rig *rig, const kkh_ragdoll *ragdoll)
{
    cli_report_begin_list(report, "ragdoll");
    for (const kkh_ragdoll_limb *limb = ragdoll->limbs; limb < ragdoll->limbs + ragdoll->limb_count; limb++) {
        cli_report_begin_row(report, limb->name);
        cli_report_text(report, "joint", rig->names[limb->joint]);
        cli_report_number(report, "mass", limb->mass);
        cli_report_number(report, "radius", limb->radius);
        cli_report_number(report, "length", limb->length);
        cli_report_transform(report, "rest", &limb->rest);
        cli_report_transform(report, "offset", &limb->offset);
        if (limb->parent != KKH_NONE && report->as_json) {
            cli_report_text(report, "parent", ragdoll->limbs[limb->parent].name);
            cli_report_transform(report, "pivot", &limb->pivot);
            cli_report_transform(report, "parent_pivot", &limb->parent_pivot);
            kkh_json_floats(&report->json, "limits", limb->limits, 3);
        }
        if (report->as_json) {
            cli_report_number(report, "inertia", limb->inertia);
            cli_report_number(report, "friction", limb->friction);
            cli_report_count(report, "ignores", limb->ignores);
        }
        cli_report_end_row(report);
    }
    cli_report_end_list(report);
}

/* A body that is no humanoid has neither list. */
static void report_anatomy(cli_report *report, const kkh_body *body)
{
    kkh_socket sockets[KKH_SOCKET_COUNT];
    kkh_ragdoll ragdoll;
    if (kkh_body_sockets(body, sockets, NULL) == KKH_OK)
        report_sockets(report, body->rig, sockets);
    if (kkh_body_ragdoll(body, NULL, &ragdoll, NULL) == KKH_OK)
        report_ragdoll(report, body->rig, &ragdoll);
}

static kkh_status describe_look(cli_run *run, const char *text, cli_person *person, cli_report *report)
{
    KKH_TRY(cli_bake(run, text, 0, person));
    float values[KKH_MAX_SLIDERS];
    float height = 0.0f;
    kkh_look_shape_values(person->look, values);
    KKH_TRY(kkh_shape_height(run->pack, values, &height, &run->error));
    cli_report_text(report, "kind", "look");
    cli_report_text(report, "pack_id", kkh_pack_get_info(run->pack)->id);
    if (cli_has(run, "--content-id")) {
        char id[KKH_CONTENT_ID_SIZE];
        KKH_TRY(kkh_pack_content_id(run->pack, run->assets, id, &run->error));
        cli_report_text(report, "content_id", id);
    }
    cli_report_text(report, "kernel", kkh_kernel_name(kkh_pack_get_info(run->pack)->kernel));
    cli_report_number(report, "height", height);
    cli_report_number(report, "dressed_height", drawn_height(person->body));
    cli_report_number(report, "age_years", kkh_age_to_years(kkh_look_get(person->look, "macrodetails/Age")));
    cli_report_text(report, "hair", kkh_look_get_hair(person->look));
    report_body(report, person->body, person->body->rig->joint_count);
    cli_report_begin_list(report, "garments");
    for (uint32_t index = 0; kkh_look_get_garment(person->look, index, NULL); index++)
        cli_report_text(report, NULL, kkh_look_get_garment(person->look, index, NULL));
    cli_report_end_list(report);
    report_anatomy(report, person->body);
    return KKH_OK;
}

static void report_roles(cli_report *report, const kkh_rig *rig)
{
    kkh_roles roles;
    kkh_roles_find(rig, &roles);
    cli_report_begin_list(report, "roles");
    for (size_t role = 0; role < KKH_ROLE_COUNT; role++) {
        const uint32_t joint = role < KKH_UAL_COUNT ? roles.joint[role] : roles.eyes[role - KKH_ROLE_EYE_L];
        if (joint == KKH_NONE)
            continue;
        cli_report_begin_row(report, kkh_role_name(role));
        cli_report_text(report, "joint", rig->names[joint]);
        if (rig->names[joint][0] == '\0')
            cli_report_count(report, "index", joint);
        cli_report_end_row(report);
    }
    cli_report_end_list(report);
}

/* A glTF may hold a mesh, clips or both. */
static kkh_status describe_file(cli_run *run, const char *path, cli_person *person, cli_report *report)
{
    const kkh_load_options options = cli_load_options(run);
    kkh_clips *clips = cli_has_extension(path, ".obj") ? NULL : cli_load_clips(run, path, &options);
    const bool has_mesh = cli_is_mesh_file(path) && cli_load_figure(run, path, person) == KKH_OK;
    if (!clips && !has_mesh)
        return cli_failure(run);
    cli_report_text(report, "kind", !has_mesh ? "clips" : person->model ? "character" : "mesh");
    if (has_mesh) {
        kkh_rig rig = {0};
        if (kkh_gltf_load_rig(path, &run->arena, &rig, NULL) != KKH_OK && person->model)
            rig = *person->body->rig;
        cli_report_number(report, "height", drawn_height(person->body));
        report_body(report, person->body, rig.joint_count);
    } else if (cli_is_mesh_file(path)) {
        kkh_note(&run->reporter, KKH_NOTE_SKIPPED, path, "No mesh was read: %s", run->error.message);
    }
    if (clips || person->model)
        report_roles(report, clips ? kkh_clips_rig(clips) : person->body->rig);
    if (person->model)
        report_anatomy(report, person->body);
    cli_report_begin_list(report, "clips");
    for (uint32_t clip = 0; clips && clip < kkh_clips_count(clips); clip++) {
        cli_report_begin_row(report, kkh_clips_name(clips, clip));
        cli_report_number(report, "seconds", kkh_clips_duration(clips, clip));
        cli_report_end_row(report);
    }
    cli_report_end_list(report);
    kkh_clips_destroy(clips);
    return KKH_OK;
}

static kkh_status describe(cli_run *run, cli_person *person)
{
    const char *operand = run->operands[0];
    cli_report report;
    cli_report_begin(run, &report);
    kkh_status status = KKH_OK;
    if (cli_has_extension(operand, ".kkhpack"))
        status = describe_pack(run, operand, &report);
    else if (cli_is_mesh_file(operand) || cli_has_extension(operand, ".bvh"))
        status = describe_file(run, operand, person, &report);
    else
        status = describe_look(run, operand, person, &report);
    cli_report_begin_list(&report, "skipped");
    for (size_t note = 0; note < run->note_count; note++)
        cli_report_text(&report, NULL, run->notes[note]);
    cli_report_end_list(&report);
    return cli_report_end(run, &report, status);
}

static kkh_status run_info(cli_run *run)
{
    return cli_with_person(run, describe);
}

static const cli_option options[] = {
    {"--json", NULL, "print a JSON object", CLI_ONCE},
    {"--content-id", NULL, "with a LOOK, also print a hash of the pack and all of --assets", CLI_ONCE},
    {0}};

const cli_command cli_command_info = {
    .name = "info",
    .operands = "LOOK|FILE",
    .summary = "Print the height, counts and hash of a bake or a file, its roles, sockets and ragdoll, and "
               "what was skipped.",
    .details = CLI_LOOK_HELP "\nFILE is a .kkhpack, .glb, .gltf, .vrm, .vrma, .fbx, .obj or .bvh.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_skeleton_options, cli_detail_options, cli_look_options, cli_wear_options},
    .run = run_info};

#include "person.h"
#include "sheet.h"

#include "autorig/upright.h"
#include "body/ual.h"

#define AXES "x|y|z|-x|-y|-z"

static kkh_status read_axis(cli_run *run, const char *option, float direction[3])
{
    uint32_t choice = KKH_NONE;
    KKH_TRY(cli_choice(run, option, &choice));
    if (choice != KKH_NONE)
        direction[choice % 3] = choice < 3 ? 1.0f : -1.0f;
    return KKH_OK;
}

static kkh_status read_options(cli_run *run, kkh_markers *markers, kkh_autorig_options *options)
{
    uint32_t rest_pose = KKH_REST_AS_MODELLED;
    KKH_TRY(read_axis(run, "--up", options->up));
    KKH_TRY(read_axis(run, "--facing", options->facing));
    KKH_TRY(cli_float(run, "--height", 1e-3f, 1e3f, &options->height));
    KKH_TRY(cli_float(run, "--unit", 1e-9f, 1e6f, &options->unit));
    KKH_TRY(cli_choice(run, "--rest", &rest_pose));
    if (cli_has(run, "--height") && cli_has(run, "--unit"))
        return cli_fail_usage(run, "give --height or --unit, not both");
    options->rest_pose = (kkh_rest_pose)rest_pose;
    options->markers = markers;
    const kkh_load_options load = cli_load_options(run);
    const char *path = cli_value(run, "--markers");
    return path ? kkh_markers_load(path, &load, markers, &run->error) : KKH_OK;
}

static viewer_mark make_mark(kkh_vec3 from, kkh_vec3 to, kkh_vec3 colour, float width)
{
    return (viewer_mark){{from.x, from.y, from.z}, {to.x, to.y, to.z}, {colour.x, colour.y, colour.z}, width};
}

/* The body is the mesh turned, scaled and moved, and its left thigh shows by how much. */
static kkh_vec3 marker_on_body(const kkh_markers *markers, const kkh_frame *frames, int marker)
{
    const kkh_orientation orientation =
        kkh_orientation_of(kkh_v3_at(markers->up, 0), kkh_v3_at(markers->facing, 0));
    const kkh_vec3 hip = kkh_v3_at(markers->points[KKH_MARKER_HIP_L], 0);
    const float scale = kkh_v3_distance(frames[KKH_UAL_THIGH_L].origin, frames[KKH_UAL_CALF_L].origin) /
                        kkh_v3_distance(hip, kkh_v3_at(markers->points[KKH_MARKER_KNEE_L], 0));
    const kkh_vec3 offset = kkh_orient(&orientation, kkh_v3_sub(kkh_v3_at(markers->points[marker], 0), hip));
    return kkh_v3_add_scaled(frames[KKH_UAL_THIGH_L].origin, offset, scale);
}

static kkh_status draw_rig(cli_run *run, const kkh_body *body, const char *path)
{
    const kkh_vec3 white = {1.0f, 1.0f, 1.0f};
    const kkh_vec3 side_colours[2] = {{0.1f, 0.55f, 1.0f}, {1.0f, 0.25f, 0.2f}};
    viewer_mark marks[2 * KKH_UAL_COUNT + KKH_MARKER_COUNT];
    kkh_frame frames[KKH_UAL_COUNT];
    size_t count = 0;
    kkh_rig_frames(body->rig, frames);
    for (uint32_t joint = KKH_UAL_SPINE_01; joint < KKH_UAL_COUNT; joint++) {
        const kkh_vec3 origin = frames[joint].origin;
        marks[count++] =
            make_mark(frames[kkh_ual_parents[joint]].origin, origin, kkh_v3(0.1f, 0.1f, 0.1f), 1.5f);
        marks[count++] = make_mark(origin, origin, white, 3.5f);
    }
    for (int marker = 0; marker < KKH_MARKER_COUNT; marker++) {
        const kkh_vec3 colour =
            marker <= KKH_MARKER_GROIN ? kkh_v3(1.0f, 0.8f, 0.0f) : side_colours[marker % 2];
        const kkh_vec3 point = marker_on_body(body->made->markers, frames, marker);
        marks[count++] = make_mark(point, point, colour, 8.0f);
    }
    const cli_subject subject = {.body = body, .marks = marks, .mark_count = count};
    return cli_draw_sheet(run, &subject, 1, "body,side", path);
}

/* Markers belong to the mesh's own pose, whatever pose the .glb has. */
static kkh_status draw_own_pose(cli_run *run, const kkh_body *body, const char *path)
{
    kkh_autorig_options options = *body->made->autorig_options;
    if (options.rest_pose == KKH_REST_AS_MODELLED)
        return draw_rig(run, body, path);
    options.rest_pose = KKH_REST_AS_MODELLED;
    kkh_model *model = kkh_autorig(body->made->mesh, &options, &run->error);
    const kkh_status status = model ? draw_rig(run, kkh_model_body(model), path) : cli_failure(run);
    kkh_model_destroy(model);
    return status;
}

static kkh_status rig(cli_run *run, cli_person *person)
{
    const char *path = NULL;
    const char *picture = cli_value(run, "--draw");
    const char *saved = cli_value(run, "--save-markers");
    kkh_markers markers = {0};
    kkh_autorig_options options = {.size = sizeof options, .reporter = run->reporter};
    KKH_TRY(cli_output(run, ".glb", &path));
    if (picture && !cli_has_extension(picture, ".png"))
        return cli_fail_usage(run, "--draw writes a .png, not \"%s\"", picture);
    if (saved && !cli_has_extension(saved, ".json"))
        return cli_fail_usage(run, "--save-markers writes a .json, not \"%s\"", saved);
    KKH_TRY(read_options(run, &markers, &options));
    person->mesh = cli_load_mesh(run, run->operands[0], NULL);
    person->model = person->mesh ? kkh_autorig(person->mesh, &options, &run->error) : NULL;
    if (!person->model)
        return cli_failure(run);
    const kkh_body *bare = kkh_model_body(person->model);
    KKH_TRY(cli_dress(run, person));
    KKH_TRY(cli_write_glb(run, person->body, NULL, path));
    if (saved)
        KKH_TRY(kkh_markers_save(bare->made->markers, saved, NULL, &run->error));
    return picture ? draw_own_pose(run, bare, picture) : KKH_OK;
}

static kkh_status run_rig(cli_run *run)
{
    return cli_with_person(run, rig);
}

static const cli_option options[] = {
    {"-o", "FILE.glb", "the character to write", CLI_REQUIRED},
    {"--markers", "FILE.json", "markers to use; any that it lacks are guessed", CLI_ONCE},
    {"--save-markers", "FILE.json", "write every marker, to edit and pass back", CLI_ONCE},
    {"--draw", "FILE.png", "draw the markers and the skeleton over the mesh", CLI_ONCE},
    {"--up", AXES, "from the mesh's feet to its head; guessed if not given", CLI_ONCE},
    {"--facing", AXES, "the way that the mesh looks; guessed if not given", CLI_ONCE},
    {"--height", "METRES", "scale the mesh to this height", CLI_ONCE},
    {"--unit", "METRES", "the mesh's unit, such as 0.01; guessed if not given", CLI_ONCE},
    {"--rest", "own|t", "the rest pose: the mesh's own (the default), or a T", CLI_ONCE},
    {0}};

const cli_command cli_command_rig = {
    .name = "rig",
    .operands = "MESH",
    .summary = "Fit UAL's skeleton to a humanoid mesh, skin it, and write it as binary glTF.",
    .details = "MESH is an .obj, .gltf, .glb, .vrm or .fbx in a T or A pose. Its own skeleton is ignored.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_glb_options, cli_clip_options, cli_detail_options, cli_wear_options},
    .run = run_rig};

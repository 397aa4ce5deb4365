#include "person.h"

#include "io/folder.h"

enum {
    LEVELS = 4
};

static kkh_status write_vrm(cli_run *run, cli_person *person, const char *path)
{
    uint32_t is_open = 0;
    KKH_TRY(cli_choice(run, "--licence", &is_open));
    KKH_TRY(cli_open_pack(run));
    const bool has_face = kkh_pack_get_info(run->pack)->pose_unit_count > 0;
    if (!has_face)
        kkh_note(&run->reporter, KKH_NOTE_SKIPPED, path,
                 "The pack has no face shapes, so the VRM has no expressions.");
    KKH_TRY(cli_bake(run, run->operands[0], KKH_BAKE_SPRING_BONES | (has_face ? KKH_BAKE_FACE_SHAPES : 0),
                     person));
    const kkh_span stem = kkh_path_stem(kkh_span_of(path));
    const kkh_glb_options options = {.size = sizeof options,
                                     .name = kkh_arena_text(&run->arena, stem.start, stem.length),
                                     .flags = KKH_GLB_VRM | (is_open ? KKH_GLB_VRM_OPEN_LICENCE : 0),
                                     .author = cli_value(run, "--author"),
                                     .springs = kkh_human_springs(person->human)};
    return cli_write_glb(run, person->body, &options, path);
}

static kkh_status write_levels(cli_run *run, const cli_person *person, const char *path)
{
    kkh_bake_options baking = *person->body->made->bake_options;
    kkh_human *humans[LEVELS] = {0};
    const kkh_body *bodies[LEVELS] = {0};
    kkh_glb_options options = {
        .size = sizeof options, .levels = bodies, .springs = kkh_human_springs(person->human)};
    baking.flags &= ~(uint32_t)KKH_BAKE_SPRING_BONES;
    uint32_t wanted = 1;
    kkh_status status = cli_index(run, "--levels", 1, LEVELS - baking.lod, &wanted);
    for (; status == KKH_OK && options.level_count + 1 < wanted; options.level_count++) {
        baking.lod++;
        humans[options.level_count] = kkh_bake(person->look, &baking, &run->error);
        bodies[options.level_count] = kkh_human_body(humans[options.level_count]);
        status = humans[options.level_count] ? KKH_OK : cli_failure(run);
    }
    if (status == KKH_OK)
        status = cli_write_glb(run, person->body, &options, path);
    for (size_t level = 0; level < LEVELS; level++)
        kkh_human_destroy(humans[level]);
    return status;
}

static kkh_status bake(cli_run *run, cli_person *person)
{
    const char *path = cli_value(run, "-o");
    if (cli_writes_vrm(run) && (cli_has(run, "--levels") || cli_has(run, "--shared-textures")))
        return cli_fail_usage(run, "a VRM holds one level, and all of its textures");
    if (cli_writes_vrm(run))
        return write_vrm(run, person, path);
    if (cli_output(run, ".glb", &path) != KKH_OK)
        return cli_fail_usage(run, "bake writes a .glb file or a .vrm, and \"%s\" is named as neither", path);
    if (cli_has(run, "--levels") && cli_has(run, "--budget"))
        return cli_fail_usage(run, "--levels counts from --lod, and cannot be used with --budget");
    if (cli_has(run, "--author") || cli_has(run, "--licence"))
        return cli_fail_usage(run, "--author and --licence are for a .vrm");
    KKH_TRY(
        cli_bake(run, run->operands[0], cli_has(run, "--spring-bones") ? KKH_BAKE_SPRING_BONES : 0, person));
    return write_levels(run, person, path);
}

static kkh_status run_bake(cli_run *run)
{
    return cli_with_person(run, bake);
}

static const cli_option options[] = {
    {"-o", "FILE.glb|FILE.vrm", "the character to write", CLI_REQUIRED},
    {"--levels", "N", "how many levels of detail the .glb holds, from --lod down", CLI_ONCE},
    {"--say", "TEXT", "add the face shapes, and a clip that speaks this English", CLI_ONCE},
    {"--spring-bones", NULL, "add chains of joints to hair, skirts and capes; a VRM always has them",
     CLI_ONCE},
    {"--author", "NAME", "who a VRM names as its author", CLI_ONCE},
    {"--licence", "private|open", "who may use a VRM: its author (the default), or anyone", CLI_ONCE},
    {0}};

const cli_command cli_command_bake = {
    .name = "bake",
    .operands = "LOOK",
    .summary = "Write the finished, skinned character as binary glTF or VRM 1.0.",
    .details = CLI_LOOK_HELP,
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_glb_options, cli_skeleton_options, cli_clip_options, cli_detail_options,
                cli_look_options, cli_wear_options},
    .run = run_bake};

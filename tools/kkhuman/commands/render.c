#include "person.h"
#include "sheet.h"

#include <inttypes.h>
#include <string.h>

typedef struct subject_list {
    cli_person people[CLI_MOST_CELLS];
    cli_subject subjects[CLI_MOST_CELLS];
    size_t count;
    cli_person prop; /* for --hold */
} subject_list;

static kkh_status give_prop(cli_run *run, const cli_person *prop, cli_subject *subject)
{
    kkh_grip *grip = KKH_NEW(&run->arena, kkh_grip, 1);
    if (!grip)
        return kkh_fail_memory(&run->error);
    subject->grip = grip;
    subject->prop = prop->body;
    const kkh_grip_options options = {.size = sizeof options, .prop = prop->mesh};
    return kkh_body_grip(subject->body, KKH_SOCKET_RIGHT_GRIP, &options, grip, &run->error);
}

static kkh_status add_one(cli_run *run, const char *operand, subject_list *all)
{
    if (all->count == CLI_MOST_CELLS)
        return cli_fail_usage(run, "a sheet has at most %d cells", CLI_MOST_CELLS);
    cli_person *person = &all->people[all->count];
    cli_subject *subject = &all->subjects[all->count++];
    KKH_TRY(cli_is_mesh_file(operand) ? cli_load_figure(run, operand, person)
                                      : cli_bake(run, operand, 0, person));
    const char *slash = strrchr(operand, '/');
    subject->body = person->body;
    subject->human = cli_has(run, "--skinning-only") ? NULL : person->human;
    subject->label = kkh_arena_string(&run->arena, slash ? slash + 1 : operand);
    return all->prop.body ? give_prop(run, &all->prop, subject) : KKH_OK;
}

static kkh_status add_operand(cli_run *run, const char *operand, subject_list *all)
{
    const char *dots = strstr(operand, "..");
    if (strncmp(operand, CLI_RANDOM, strlen(CLI_RANDOM)) != 0 || !dots)
        return add_one(run, operand, all);
    const char *start = operand + strlen(CLI_RANDOM);
    uint64_t first = 0;
    uint64_t last = 0;
    if (!cli_read_seed(start, (size_t)(dots - start), &first) ||
        !cli_read_seed(dots + 2, strlen(dots + 2), &last) || last < first || last - first >= CLI_MOST_CELLS)
        return cli_fail_usage(run, "\"%s\": a range is random:FIRST..LAST, with 1 to %d seeds", operand,
                              CLI_MOST_CELLS);
    for (uint64_t step = 0; step <= last - first; step++) {
        char one[32];
        cli_format(one, sizeof one, CLI_RANDOM "%" PRIu64, first + step);
        KKH_TRY(add_one(run, one, all));
    }
    return KKH_OK;
}

static kkh_status run_render(cli_run *run)
{
    const char *path = NULL;
    KKH_TRY(cli_output(run, ".png", &path));
    subject_list all = {0};
    kkh_status status =
        cli_has(run, "--hold") ? cli_load_unrigged(run, cli_value(run, "--hold"), &all.prop) : KKH_OK;
    for (size_t operand = 0; status == KKH_OK && operand < run->operand_count; operand++)
        status = add_operand(run, run->operands[operand], &all);
    if (status == KKH_OK)
        status = cli_draw_sheet(run, all.subjects, all.count, "body", path);
    for (size_t person = 0; person < all.count; person++)
        cli_person_release(&all.people[person]);
    cli_person_release(&all.prop);
    return status;
}

static const cli_option options[] = {
    {"-o", "FILE.png", "the picture to write", CLI_REQUIRED},
    {"--skinning-only", NULL, "in a clip, do not swing hair and clothes: show them as a .glb does", CLI_ONCE},
    {"--hold", "FILE", "a prop for the right hand, with its origin in a handle that runs along Y", CLI_ONCE},
    {0}};

const cli_command cli_command_render = {
    .name = "render",
    .operands = "LOOK|FILE...",
    .summary = "Draw a picture, or a contact sheet of several people, views and moments.",
    .details =
        CLI_LOOK_HELP "\n'random:FIRST..LAST' is a range of seeds. FILE is a .glb, .gltf, .vrm, .fbx or "
                      ".obj. No display is needed.",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = {options, cli_sheet_options, cli_clip_options, cli_look_options, cli_wear_options,
                cli_skeleton_options, cli_detail_options},
    .run = run_render};

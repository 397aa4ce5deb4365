#include "person.h"

#include "base/file.h"
#include "human/human.h"
#include "makehuman/fit.h"

static kkh_status write_shape(cli_run *run, cli_person *person)
{
    KKH_TRY(cli_load_look(run, run->operands[0], person));
    /* Nothing that is worn changes the shape, so none of it is made or missed. */
    KKH_TRY(kkh_look_take_off(person->look, NULL));
    KKH_TRY(kkh_look_set_hair(person->look, NULL, &run->error));
    const kkh_bake_options options = {.size = sizeof options,
                                      .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    person->human = kkh_bake(person->look, &options, &run->error);
    if (!person->human)
        return cli_failure(run);

    uint32_t count = kkh_pack_get_info(run->pack)->vertex_count;
    float *shape = KKH_NEW(&run->arena, float, 3 * (size_t)count);
    if (!shape || kkh_human_pack_positions(person->human, shape) != KKH_OK)
        return kkh_fail_memory(&run->error);
    const float *positions = shape;
    if (cli_has(run, "--fit"))
        KKH_TRY(kkh_asset_fit_file(kkh_human_wearer_with_helpers(person->human), cli_value(run, "--fit"),
                                   &run->arena, &positions, &count, &run->error));
    return kkh_file_replace(cli_value(run, "-o"), positions, 3 * sizeof(float) * count, &run->error);
}

static kkh_status run_shape(cli_run *run)
{
    return cli_with_person(run, write_shape);
}

static const cli_option options[] = {{"-o", "FILE.f32", "the positions to write", CLI_REQUIRED},
                                     {"--fit", "ASSET.mhclo",
                                      "write this asset's vertices, fitted to the shape, in its OBJ's order",
                                      CLI_ONCE},
                                     {0}};

const cli_command cli_command_shape = {
    .name = "shape",
    .operands = "LOOK",
    .summary = "Write every vertex of the pack as little-endian float32 x, y, z, in metres.",
    .details = CLI_LOOK_HELP "\nThe bare skin's soles are on y = 0.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {options, cli_look_options, cli_wear_options},
    .run = run_shape};

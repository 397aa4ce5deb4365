/* Two parents, the blend between them, and their children. */
#include "creator/generators/generator.h"
#include "creator/options.h"

/* Option 0 is whoever the player made a parent: the look as it was then, or one of the cast. */
static kkh_status make_parent(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                              kkh_look *look, kkh_error *error)
{
    const kkh_workbench *bench = &creator->workbench;
    if (option > 0)
        return kkh_people_generator.make(creator, control, option, look, error);
    if (bench->parent_options[control->which] == 0)
        kkh_look_assign(look, &bench->parents[control->which]);
    return KKH_OK;
}

static bool select_parent(kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    kkh_workbench *bench = &creator->workbench;
    kkh_look look = creator->look;
    if (option == 0 || make_parent(creator, control, option, &look, NULL) == KKH_OK) {
        bench->parents[control->which] = look;
        bench->parent_options[control->which] = option;
    }
    return true;
}

/* The parents are at first the first two starter people. */
static void offer_parents(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    (void)entry;
    KKH_ASSERT(control->which < KKH_COUNT_OF(creator->workbench.parents));
    creator->workbench.parents[control->which] = creator->plain;
    kkh_options_add(creator, control, (kkh_option){.name = "own", .label = "Your own", .group = ""});
    kkh_presets_offer(creator, "people", control);
    if (!creator->arena.failed && control->which + 1 < control->shown.option_count)
        (void)select_parent(creator, control, control->which + 1);
}

static bool has_parent(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    return creator->workbench.parent_options[control->which] == option;
}

static uint64_t parent_stamp(const kkh_creator *creator, const kkh_binding *control)
{
    const kkh_workbench *bench = &creator->workbench;
    return kkh_look_stamp(0,
                          has_parent(creator, control, 0) ? &bench->parents[control->which] : &creator->look);
}

const kkh_look_generator kkh_parent_generator = {"parent",
                                                 KKH_CONTROL_CHOICE,
                                                 .offer = offer_parents,
                                                 .make = make_parent,
                                                 .select = select_parent,
                                                 .has = has_parent,
                                                 .stamp = parent_stamp};

void kkh_family_add_parent(kkh_creator *creator, const kkh_look *parent)
{
    kkh_workbench *bench = &creator->workbench;
    bench->parents[1] = bench->parents[0];
    bench->parent_options[1] = bench->parent_options[0];
    bench->parents[0] = *parent;
    bench->parent_options[0] = 0;
}

static void offer_blend(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    (void)entry;
    control->shown.maximum = 1.0f;
    control->shown.default_value = creator->workbench.blend = 0.5f;
}

static kkh_status slide_blend(kkh_creator *creator, const kkh_binding *control, float value, kkh_look *look,
                              kkh_error *error)
{
    kkh_workbench *bench = &creator->workbench;
    kkh_sculpt_options options = kkh_creator_sculpt_options(creator);
    (void)control;
    options.locks = bench->locks;
    KKH_TRY(kkh_look_blend(look, &bench->parents[0], &bench->parents[1], value, &options, error));
    bench->blend = value;
    return KKH_OK;
}

static float blend_value(const kkh_creator *creator, const kkh_binding *control)
{
    (void)control;
    return creator->workbench.blend;
}

const kkh_look_generator kkh_blend_generator = {"blend",
                                                KKH_CONTROL_SLIDER,
                                                .makes_stranger = true,
                                                .offer = offer_blend,
                                                .slide = slide_blend,
                                                .value = blend_value};

/* Children are as old as the look is now. */
static kkh_status make_child(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                             kkh_look *look, kkh_error *error)
{
    const kkh_workbench *bench = &creator->workbench;
    kkh_random_options options = kkh_creator_random_options(creator);
    options.locks = bench->locks | KKH_TRAIT_AGE;
    return option == 0 ? KKH_OK
                       : kkh_look_relative(look, &bench->parents[0], &bench->parents[1],
                                           kkh_grid_seed(creator, control, option), 0.0f, &options, error);
}

static uint64_t child_stamp(const kkh_creator *creator, const kkh_binding *control)
{
    const kkh_workbench *bench = &creator->workbench;
    const float age = kkh_look_macro(&creator->look, KKH_MACRO_AGE);
    uint64_t stamp = kkh_grid_seed(creator, control, 0) + (uint64_t)(65536.0f * age);
    stamp = kkh_look_stamp(kkh_look_stamp(stamp, &bench->parents[0]), &bench->parents[1]);
    return bench->locks ? kkh_look_stamp(stamp + bench->locks, &creator->look) : stamp;
}

/* Drawing each child again in every frame would cost too much. */
static bool has_child(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    return creator->workbench.last_choice == kkh_choice_stamp(creator, control, option);
}

const kkh_look_generator kkh_child_generator = {
    "children",         KKH_CONTROL_CHOICE,        .makes_stranger = true, .offer = kkh_grid_offer,
    .make = make_child, .select = kkh_grid_select, .has = has_child,       .stamp = child_stamp};

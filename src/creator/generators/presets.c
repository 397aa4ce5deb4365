/* Starter people, presets for parts, "more like this", and the locks that random people and variations keep.
 */
#include "creator/generators/generator.h"
#include "creator/history.h"
#include "creator/options.h"

#include <string.h>

#define GRID_VARIETY 0.5f

void kkh_presets_offer(kkh_creator *creator, const char *group, kkh_binding *control)
{
    const kkh_presets *presets = creator->workbench.presets;
    for (uint32_t at = 0; kkh_presets_at(presets, at); at++) {
        const kkh_preset *preset = kkh_presets_at(presets, at);
        if (strcmp(preset->group, group) == 0)
            kkh_options_add(creator, control,
                            (kkh_option){.name = preset->name, .label = preset->label, .group = ""});
    }
}

static void offer_presets(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    kkh_presets_offer(creator, kkh_json_get_string(entry, "group", "people"), control);
}

static kkh_status make_preset(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                              kkh_look *look, kkh_error *error)
{
    const kkh_sculpt_options options = kkh_creator_sculpt_options(creator);
    const kkh_preset *preset =
        kkh_presets_find(creator->workbench.presets, control->shown.options[option].name);
    return kkh_look_apply_preset(look, preset, &options, error);
}

/* A frame of a drag has no time to try every preset, and the look is then seldom one of them. */
static bool has_preset(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    if (creator->history.dragged != KKH_NONE)
        return false;
    kkh_look look = creator->look;
    return make_preset(creator, control, option, &look, NULL) == KKH_OK &&
           kkh_look_equals(&look, &creator->look);
}

static uint64_t constant_stamp(const kkh_creator *creator, const kkh_binding *control)
{
    (void)creator, (void)control;
    return 1;
}

const kkh_look_generator kkh_people_generator = {"people",
                                                 KKH_CONTROL_CHOICE,
                                                 .makes_stranger = true,
                                                 .is_searched = true,
                                                 .offer = offer_presets,
                                                 .make = make_preset,
                                                 .has = has_preset,
                                                 .stamp = constant_stamp};

const kkh_look_generator kkh_preset_generator = {
    "presets",           KKH_CONTROL_CHOICE, .shows_bare = true, .is_searched = true, .offer = offer_presets,
    .make = make_preset, .has = has_preset};

/* The variations depend on the look, so choosing one brings a new grid around it, and an undo the old grid.
 */
static uint64_t similar_stamp(const kkh_creator *creator, const kkh_binding *control)
{
    return kkh_look_stamp(kkh_grid_seed(creator, control, 0) + creator->workbench.locks, &creator->look);
}

/* `which` is 0 for faces, and 1 for bodies. */
static kkh_status make_similar(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                               kkh_look *look, kkh_error *error)
{
    kkh_sculpt_options options = kkh_creator_sculpt_options(creator);
    options.locks = creator->workbench.locks |
                    (control->which ? KKH_TRAIT_ALL & ~(uint32_t)KKH_TRAIT_BODY : KKH_TRAIT_BODY);
    const uint64_t seed = kkh_grid_seed(creator, control, option) + kkh_shape_stamp(look);
    return option == 0 ? KKH_OK : kkh_look_vary(look, seed, GRID_VARIETY, &options, error);
}

const kkh_look_generator kkh_similar_generator = {"similar",
                                                  KKH_CONTROL_CHOICE,
                                                  .offer = kkh_grid_offer,
                                                  .make = make_similar,
                                                  .select = kkh_grid_select,
                                                  .stamp = similar_stamp};

/* The entry lists them in the order of their bits in kkh_traits. */
static void offer_locks(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    const cJSON *options = kkh_json_get(entry, "options");
    const cJSON *trait = NULL;
    KKH_ASSERT(1u << cJSON_GetArraySize(options) == KKH_TRAIT_ALL + 1u);
    cJSON_ArrayForEach (trait, options)
        kkh_options_add(creator, control,
                        (kkh_option){.name = kkh_arena_string(&creator->arena, trait->string),
                                     .label = kkh_arena_string(&creator->arena, trait->valuestring),
                                     .group = ""});
}

static bool select_lock(kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    (void)control;
    creator->workbench.locks ^= 1u << option;
    return true;
}

static bool has_lock(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    (void)control;
    return creator->workbench.locks >> option & 1;
}

const kkh_look_generator kkh_lock_generator = {"locks", KKH_CONTROL_SWITCHES, .offer = offer_locks,
                                               .select = select_lock, .has = has_lock};

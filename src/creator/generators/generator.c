#include "creator/generators/generator.h"

#include "base/random.h"
#include "creator/options.h"
#include "image/image.h"

#include <string.h>

const kkh_look_generator *kkh_generator_named(const char *name)
{
    static const kkh_look_generator *const all[] = {
        &kkh_outfit_generator,  &kkh_people_generator, &kkh_preset_generator,
        &kkh_similar_generator, &kkh_lock_generator,   &kkh_parent_generator,
        &kkh_blend_generator,   &kkh_child_generator,  &kkh_tape_generator};
    for (size_t at = 0; at < KKH_COUNT_OF(all); at++)
        if (strcmp(all[at]->name, name) == 0)
            return all[at];
    return NULL;
}

kkh_random_options kkh_creator_random_options(const kkh_creator *creator)
{
    return (kkh_random_options){.size = sizeof(kkh_random_options),
                                .limits = &creator->rules.limits,
                                .assets = creator->bake.assets,
                                .wardrobe = creator->wardrobe,
                                .hairstyles = creator->hairstyles,
                                .weights = creator->random.weights,
                                .outfits = creator->random.outfits,
                                .outfit = creator->random.outfit};
}

kkh_sculpt_options kkh_creator_sculpt_options(const kkh_creator *creator)
{
    return (kkh_sculpt_options){.size = sizeof(kkh_sculpt_options), .limits = &creator->rules.limits};
}

void kkh_grid_offer(kkh_creator *creator, const cJSON *entry, kkh_binding *control)
{
    static const char *const numbers[] = {"1", "2", "3", "4", "5", "6", "7", "8"};
    (void)entry;
    kkh_options_add(creator, control, (kkh_option){.name = "others", .label = "Show others", .group = ""});
    for (size_t at = 0; at < KKH_COUNT_OF(numbers); at++)
        kkh_options_add(creator, control,
                        (kkh_option){.name = numbers[at], .label = numbers[at], .group = ""});
}

bool kkh_grid_select(kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    (void)control;
    creator->workbench.round += option == 0;
    return option == 0;
}

uint64_t kkh_grid_seed(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    const uint64_t round = kkh_scramble(kkh_scramble(creator->options.seed) + creator->workbench.round);
    return kkh_scramble(round + control->which) + option;
}

uint64_t kkh_shape_stamp(const kkh_look *look)
{
    return kkh_content_id(0, look->values, kkh_look_slider_count(look) * sizeof *look->values);
}

uint64_t kkh_look_stamp(uint64_t seed, const kkh_look *look)
{
    uint64_t hash = seed + kkh_shape_stamp(look);
    for (const kkh_look_item *item = look->items; item < look->items + kkh_look_item_count(look); item++) {
        hash = kkh_content_id(hash, item->name, strlen(item->name));
        hash = kkh_content_id(hash, item->colours, sizeof item->colours);
        hash = kkh_content_id(hash, item->numbers, sizeof item->numbers);
    }
    return hash;
}

uint64_t kkh_choice_stamp(const kkh_creator *creator, const kkh_binding *control, uint32_t option)
{
    return kkh_look_stamp(control->generator->stamp(creator, control) + option, &creator->look);
}

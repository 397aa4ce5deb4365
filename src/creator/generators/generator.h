/* Controls that make whole looks: presets, outfits, variations, families and measures. To a UI they are
 * sliders and choices like any other. A tab's file names one with "makes". */
#ifndef KKH_CREATOR_GENERATORS_GENERATOR_H
#define KKH_CREATOR_GENERATORS_GENERATOR_H

#include "creator/creator.h"

typedef struct kkh_look_generator {
    const char *name;
    kkh_control_kind kind;
    bool makes_stranger; /* someone else, and not the same person changed */
    bool shows_bare;     /* its pictures have no hair or clothes */
    bool is_searched;    /* by its options' labels */
    bool is_in_metres;
    /* Gives the control its options or its range. Running out of memory is left in the creator's arena. */
    void (*offer)(kkh_creator *creator, const cJSON *entry, kkh_binding *control);

    /* Of a choice. Changes `look`, a copy of the creator's, to what the option stands for. */
    kkh_status (*make)(const kkh_creator *creator, const kkh_binding *control, uint32_t option,
                       kkh_look *look, kkh_error *error);
    /* These three may be NULL. `select` comes first, and says whether it was all that the option does. */
    bool (*select)(kkh_creator *creator, const kkh_binding *control, uint32_t option);
    bool (*has)(const kkh_creator *creator, const kkh_binding *control, uint32_t option);
    uint64_t (*stamp)(const kkh_creator *creator, const kkh_binding *control);

    /* Of a slider. `look` is as it was before the drag. */
    kkh_status (*slide)(kkh_creator *creator, const kkh_binding *control, float value, kkh_look *look,
                        kkh_error *error);
    float (*value)(const kkh_creator *creator, const kkh_binding *control);
} kkh_look_generator;

extern const kkh_look_generator kkh_outfit_generator, kkh_people_generator, kkh_preset_generator,
    kkh_similar_generator, kkh_lock_generator, kkh_parent_generator, kkh_blend_generator, kkh_child_generator,
    kkh_tape_generator;

/* NULL for an unknown name. */
const kkh_look_generator *kkh_generator_named(const char *name);

/* The options for a random draw, with the game's limits, catalogues and weights. */
kkh_random_options kkh_creator_random_options(const kkh_creator *creator);
kkh_sculpt_options kkh_creator_sculpt_options(const kkh_creator *creator);

/* A grid of seeded draws, whose first option asks for others. */
void kkh_grid_offer(kkh_creator *creator, const cJSON *entry, kkh_binding *control);
bool kkh_grid_select(kkh_creator *creator, const kkh_binding *control, uint32_t option);
uint64_t kkh_grid_seed(const kkh_creator *creator, const kkh_binding *control, uint32_t option);

/* Hashes of a look's sliders, and of all that it has. */
uint64_t kkh_shape_stamp(const kkh_look *look);
uint64_t kkh_look_stamp(uint64_t seed, const kkh_look *look);

/* A hash of an option, of the pictures that it is among, and of the look: it changes when any does. */
uint64_t kkh_choice_stamp(const kkh_creator *creator, const kkh_binding *control, uint32_t option);

/* Reads assets/creator/outfits.json. Running out of memory is left in the creator's arena. */
void kkh_outfits_read(kkh_creator *creator, const cJSON *root);

/* Offers the presets of a group. */
void kkh_presets_offer(kkh_creator *creator, const char *group, kkh_binding *control);

/* Makes someone the first parent, and the first the second. */
void kkh_family_add_parent(kkh_creator *creator, const kkh_look *parent);

#endif

#include "session.h"

kkh_creator *open_creator(kkh_creator_options options)
{
    kkh_error error;
    options.size = sizeof options;
    options.save_path = options.save_path ? options.save_path : "";
    kkh_creator *creator = kkh_creator_create(test_pack(), &options, &error);
    if (!creator)
        fail_msg("%s", error.message);
    return creator;
}

uint32_t control_named(const kkh_creator *creator, const char *name)
{
    const uint32_t control = kkh_creator_find(creator, name);
    if (control == KKH_NONE)
        fail_msg("there is no control %s", name);
    return control;
}

uint32_t tab_of(const kkh_creator *creator, const char *control)
{
    return kkh_creator_control(creator, control_named(creator, control))->tab;
}

uint32_t option_named(const kkh_creator *creator, const char *control, const char *option)
{
    const kkh_control *choice = kkh_creator_control(creator, control_named(creator, control));
    for (uint32_t at = 0; at < choice->option_count; at++)
        if (strcmp(choice->options[at].name, option) == 0)
            return at;
    return KKH_NONE;
}

bool is_listed(const kkh_creator *creator, const char *search, const char *control)
{
    uint32_t listed[KKH_MAX_SLIDERS];
    const uint32_t count = kkh_creator_list(creator, KKH_NONE, search, listed, KKH_MAX_SLIDERS);
    for (uint32_t at = 0; at < count; at++)
        if (listed[at] == kkh_creator_find(creator, control))
            return true;
    return false;
}

kkh_control_state state_of(const kkh_creator *creator, const char *control)
{
    return kkh_creator_state(creator, control_named(creator, control));
}

const kkh_look *look_of(const kkh_creator *creator)
{
    return kkh_creator_get_info(creator)->look;
}

bool wears(const kkh_creator *creator, const char *garment)
{
    for (uint32_t at = 0; at < kkh_look_count(look_of(creator), KKH_LOOK_CLOTHES); at++)
        if (strcmp(kkh_look_at(look_of(creator), KKH_LOOK_CLOTHES, at)->name, garment) == 0)
            return true;
    return false;
}

void drag(kkh_creator *creator, const char *control, float value)
{
    kkh_error error;
    assert_ok(kkh_creator_drag(creator, control_named(creator, control), value, &error), error);
}

void choose(kkh_creator *creator, const char *control, const char *option)
{
    kkh_error error;
    const uint32_t index = option_named(creator, control, option);
    assert_ok(kkh_creator_choose(creator, control_named(creator, control), index, &error), error);
}

kkh_changes update(kkh_creator *creator, float seconds)
{
    kkh_error error;
    kkh_changes changes;
    assert_ok(kkh_creator_update(creator, seconds, &changes, &error), error);
    return changes;
}

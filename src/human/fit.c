/* kkh_fit starts here because it needs a baked person. The work is in src/fitted/make. */
#include "fitted/make/make.h"
#include "human/human.h"

#include <string.h>

static kkh_human *bake_bare(const kkh_pack *pack, const kkh_fit_options *options, kkh_error *error)
{
    kkh_look *look = kkh_look_create(pack, error);
    if (!look)
        return NULL;
    if (options->on_look)
        memcpy(look->values, options->on_look->values, sizeof look->values);
    const kkh_bake_options bare = {.size = sizeof bare,
                                   .allocator = options->allocator,
                                   .flags = KKH_BAKE_PLAIN_FACE | KKH_BAKE_NO_BASE_LAYER};
    kkh_human *human = kkh_bake(look, &bare, error);
    kkh_look_destroy(look);
    return human;
}

kkh_buffer *kkh_fit(const kkh_pack *pack, const kkh_fit_options *options, kkh_error *error)
{
    kkh_fit_options ours;
    if (kkh_read_options(&ours, sizeof ours, options, error) != KKH_OK)
        return NULL;
    if (!pack || !options || (ours.on_look && ours.on_look->pack != pack)) {
        kkh_set_error(error, KKH_ERROR_ARGUMENT,
                      "kkh_fit needs a pack and options, and a look must be of that pack");
        return NULL;
    }
    kkh_human *human = bake_bare(pack, &ours, error);
    kkh_buffer *file = human ? kkh_fit_on(kkh_human_wearer_with_helpers(human), &ours, error) : NULL;
    kkh_human_destroy(human);
    return file;
}

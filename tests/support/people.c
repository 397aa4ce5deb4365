#include "support/people.h"

#include <stdlib.h>
#include <string.h>

kkh_look wild_look(const kkh_pack *pack, uint64_t seed, float chance)
{
    kkh_look look;
    kkh_random random = {seed};
    kkh_look_init(&look, pack);
    for (uint32_t index = 0; index < pack->info.slider_count; index++) {
        const kkh_slider *slider = kkh_pack_slider(pack, index);
        const float least = index == pack->macro_sliders[KKH_MACRO_AGE] ? 0.36f : slider->minimum;
        const float value = kkh_random_between(&random, least, slider->maximum);
        if ((slider->flags & KKH_SLIDER_MACRO) || kkh_random_between(&random, 0.0f, 1.0f) < chance)
            assert_int_equal(kkh_look_set_at(&look, index, value), KKH_OK);
    }
    return look;
}

kkh_look random_look(const kkh_pack *pack, uint64_t seed, uint32_t aspects)
{
    kkh_look look;
    kkh_error error;
    const kkh_random_options options = {.size = sizeof options, .aspects = aspects};
    kkh_look_init(&look, pack);
    assert_ok(kkh_look_randomise(&look, seed, &options, &error), error);
    return look;
}

kkh_look look_of_code(const kkh_pack *pack, const char *code)
{
    kkh_look look;
    kkh_error error;
    kkh_look_init(&look, pack);
    assert_ok(kkh_look_from_code(&look, code, &error), error);
    return look;
}

kkh_human *must_bake(const kkh_look *look, kkh_bake_options options)
{
    kkh_error error;
    options.size = sizeof options;
    kkh_human *human = kkh_bake(look, &options, &error);
    if (!human)
        fail_msg("%s", error.message);
    return human;
}

#define assert_same_array(a, b, count)                                                                       \
    assert_true((!(a) && !(b)) ||                                                                            \
                ((a) && (b) && memcmp((const void *)(a), (const void *)(b), sizeof *(a) * (count)) == 0))

void assert_same_body(const kkh_body *a, const kkh_body *b)
{
    const size_t count = a->vertex_count;
    assert_int_equal(count, b->vertex_count);
    assert_int_equal(a->index_count, b->index_count);
    assert_int_equal(a->surface_count, b->surface_count);
    assert_same_array(a->positions, b->positions, 3 * count);
    assert_same_array(a->normals, b->normals, 3 * count);
    assert_same_array(a->tangents, b->tangents, 4 * count);
    assert_same_array(a->colours, b->colours, 4 * count);
    assert_same_array(a->joints, b->joints, 4 * count);
    assert_same_array(a->weights, b->weights, 4 * count);
    assert_same_array(a->indices, b->indices, a->index_count);
    assert_same_array(a->rig->rest, b->rig->rest, a->rig->joint_count);
    assert_same_array(a->rig->inverse_bind, b->rig->inverse_bind, 16 * (size_t)a->rig->joint_count);
    assert_memory_equal(a->root, b->root, sizeof a->root);
    assert_memory_equal(a->bounds_min, b->bounds_min, sizeof a->bounds_min);
    assert_memory_equal(a->bounds_max, b->bounds_max, sizeof a->bounds_max);
    for (uint32_t surface = 0; surface < a->surface_count; surface++) {
        const kkh_material *materials[] = {a->surfaces[surface].material, b->surfaces[surface].material};
        assert_memory_equal(materials[0]->colour, materials[1]->colour, sizeof materials[0]->colour);
        if (materials[0]->colour_image)
            assert_same_array(materials[0]->colour_image->data, materials[1]->colour_image->data,
                              materials[0]->colour_image->size);
    }
}

uint64_t hash_of_human(const kkh_human *human)
{
    char hash[KKH_BODY_HASH_SIZE] = "";
    kkh_body_hash(kkh_human_body(human), hash);
    hash[16] = '\0';
    return strtoull(hash, NULL, 16);
}

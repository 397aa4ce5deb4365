#include "body/model.h"

#include "base/error.h"

#include <string.h>

kkh_model *kkh_model_create(const kkh_allocator *allocator, kkh_error *error)
{
    kkh_arena arena = kkh_arena_make(allocator);
    kkh_model *model = KKH_NEW(&arena, kkh_model, 1);
    if (!model) {
        (void)kkh_fail_memory(error);
        return NULL;
    }
    model->arena = arena;
    model->body.rig = &model->rig;
    model->body.made = &model->made;
    return model;
}

const kkh_body *kkh_model_body(const kkh_model *model)
{
    return model ? &model->body : NULL;
}

void kkh_model_destroy(kkh_model *model)
{
    if (model)
        kkh_arena_release(&model->arena);
}

const kkh_region *kkh_body_find_region(const kkh_body *body, const char *name)
{
    for (uint32_t region = 0; body && name && region < body->region_count; region++)
        if (strcmp(body->regions[region].name, name) == 0)
            return &body->regions[region];
    return NULL;
}

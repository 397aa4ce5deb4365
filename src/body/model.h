/* The owner of a body that no look made. A producer allocates the body's arrays from its arena. */
#ifndef KKH_BODY_MODEL_H
#define KKH_BODY_MODEL_H

#include "base/arena.h"

#include <kkhuman/body.h>

struct kkh_model {
    kkh_arena arena;
    kkh_body body; /* its rig and made point at the fields below */
    kkh_rig rig;
    kkh_made made;
};

/* An empty model. */
kkh_model *kkh_model_create(const kkh_allocator *allocator, kkh_error *error);

#endif

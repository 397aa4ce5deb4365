/* The body that is under a person's clothes and hair. */
#ifndef KKH_ANATOMY_UNDRESSED_H
#define KKH_ANATOMY_UNDRESSED_H

#include "body/roles.h"

#include <kkhuman/human.h>

typedef struct kkh_undressed {
    const kkh_body *body;
    kkh_roles roles;  /* of its rig */
    kkh_vec3 lift;    /* from it to the dressed body, which shoes raise */
    kkh_human *baked; /* its owner, if it had to be baked */
    kkh_body skin;    /* and then `body` points here */
} kkh_undressed;

/* `roles` are the dressed body's. A person at full detail still has every vertex of the skin, and stands for
 * it unless `whole` asks for its triangles too. */
kkh_status kkh_undressed_open(kkh_undressed *undressed, const kkh_body *body, const kkh_roles *roles,
                              bool whole, kkh_error *error);
void kkh_undressed_close(kkh_undressed *undressed);

/* The role that carries most of the vertex. */
static inline uint32_t kkh_undressed_role(const kkh_undressed *undressed, size_t vertex)
{
    return undressed->roles.carrier[undressed->body->joints[4 * vertex]];
}

#endif

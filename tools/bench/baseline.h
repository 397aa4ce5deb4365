/* A re-creation of kk-engine's algorithm, from its description: float targets scatter-added by plain loops, a
 * cached macro shape, and all normals and bones redone. It is compiled at -O2. */
#ifndef KKH_TOOLS_BASELINE_H
#define KKH_TOOLS_BASELINE_H

#include <kkhuman/kkhuman.h>

typedef struct baseline_pack baseline_pack;
typedef struct baseline_human baseline_human;

baseline_pack *baseline_pack_create(const kkh_pack *pack);
void baseline_pack_destroy(baseline_pack *pack);

/* A bare human: skin and the helper eyes, teeth and tongue, with normals, weights and a skeleton. */
baseline_human *baseline_bake(const baseline_pack *pack, const kkh_look *look);
void baseline_reshape(baseline_human *human, const kkh_look *look);
void baseline_human_destroy(baseline_human *human);

/* The greatest distance in metres from one of its vertices to the same one of a bare `body`. */
float baseline_distance(const baseline_human *human, const kkh_body *body);

#endif

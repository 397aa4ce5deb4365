/* The tufts on a cloud of coily hair. cloud.c scatters them, and a kernel makes their vertices. */
#ifndef KKH_HAIR_GROW_TUFTS_H
#define KKH_HAIR_GROW_TUFTS_H

#include "base/kernel.h"
#include "hair/grow/groom.h"

enum {
    KKH_CLOUD_COLUMNS = 32, /* at most; one more repeats the first */
    KKH_CLOUD_RINGS = 14
};

/* The underside of a cloud is in its own shadow: the light there, and the normals' y between which it fades.
 */
#define KKH_CLOUD_UNDERSIDE 0.7f
#define KKH_CLOUD_DARK_Y (-0.8f)
#define KKH_CLOUD_LIT_Y 0.4f
#define KKH_CLOUD_TIP_HEIGHT                                                                                 \
    0.6f /* of the hair's length; from there out, a vertex follows its guide's tip                           \
          */

/* The kernel loads this and the next as runs of four floats. */
typedef struct kkh_cloud_node {
    kkh_vec3 position;
    float height; /* of the hair under it */
    kkh_vec3 normal;
    uint32_t guide;
} kkh_cloud_node;

typedef struct kkh_tuft {
    float across, down; /* in its cell of the cloud */
    float size;
    float spin, tilt; /* in turns */
    float out;        /* from -1, sunk in the cloud, to 1 */
    float u, v;       /* the middle of its quarter of the texture */
    uint32_t cell;    /* its top left node */
    uint32_t guide;
} kkh_tuft;

typedef struct kkh_tuft_kernels {
    /* Writes four vertices for each tuft from the groom's vertex_count on, and may overwrite those of
     * KKH_BLOCK more. */
    void (*shape)(const kkh_grower *grower, const kkh_cloud_node *nodes, float width, const kkh_tuft *tufts,
                  uint32_t count);
} kkh_tuft_kernels;

KKH_DECLARE_WIDE(kkh_tuft_kernels, kkh_tuft_shaper);

#endif

/* Meshes whose true joints are known, ways to spoil them, and how far the rigger's joints are from the truth.
 */
#ifndef KKH_TESTS_SPECIMEN_H
#define KKH_TESTS_SPECIMEN_H

#include "support/support.h"

#include "base/arena.h"
#include "base/error.h"
#include "body/ual.h"

/* The markers from here on are joints, and are the ones that are measured. */
#define FIRST_JOINT_MARKER KKH_MARKER_WRIST_L

/* Start one as {0}. */
typedef struct specimen {
    kkh_arena arena;
    kkh_mesh mesh;
    float *positions; /* the mesh's */
    uint32_t *indices;
    kkh_vec3 truth[KKH_MARKER_COUNT];
    float height;
} specimen;

void specimen_release(specimen *subject);

typedef struct artist_mesh {
    const char *file; /* under the outside data */
    bool cartoon;
    /* The shoulders and the hips, left first, by name or else by number; none if their roles show. */
    const char *limbs[4];
} artist_mesh;

extern const artist_mesh artist_meshes[];
extern const size_t artist_mesh_count;

specimen specimen_of_artist(const artist_mesh *from);

/* Changes to a body. All zero leaves it as it is. */
typedef struct figure_change {
    float arms_down; /* degrees below level; zero keeps the arms' own */
    float elbow_bend;
    float legs_apart; /* degrees more, for each leg */
    /* Each of these is a share more, or less if it is negative. */
    float arm_length, leg_length, limb_girth, head_size;
} figure_change;

/* The body must be on UAL's skeleton. */
specimen specimen_of_body(const kkh_body *body, figure_change change);

/* A random adult of MakeHuman's. `aspects` are kkh_random_aspects besides the shape. */
kkh_human *specimen_human(uint64_t seed, uint32_t aspects);
specimen specimen_of_person(uint64_t seed, uint32_t aspects, figure_change change);

/* All but the chin and the groin. */
kkh_markers specimen_true_markers(const specimen *subject);

/* A doll of overlapping capsules, 1.7 m tall and in an A pose, which needs no outside data. */
specimen specimen_doll(void);

/* Keeps what it had, and leaves the rest for the caller to fill. */
void specimen_resize(specimen *subject, uint32_t vertex_count, uint32_t index_count);

/* Adds a separate piece with round ends. */
void specimen_add_capsule(specimen *subject, kkh_vec3 from, kkh_vec3 to, float radius);

void specimen_move(specimen *subject, kkh_quat turn, float scale, kkh_vec3 shift);
void specimen_decimate(specimen *subject, uint32_t triangle_count);
void specimen_subdivide(specimen *subject); /* each triangle into four */
/* Takes out the triangles in `count` random balls, whose radius is a share of the height. */
void specimen_puncture(specimen *subject, uint32_t count, float radius);
void specimen_turn_inside_out(specimen *subject);
/* Gives each triangle vertices of its own, and shrinks it by a share so that none of them meet. */
void specimen_shatter(specimen *subject, float gap);

/* Fails the test if the mesh is refused. */
kkh_model *specimen_rig(const specimen *subject, const kkh_autorig_options *options);

/* The mean distance of the shoulders, elbows, wrists, hips, knees and ankles from the true ones, in percent
 * of the height. */
float specimen_error(const specimen *subject, const kkh_markers *markers);

/* Rigs it with every marker guessed, and measures that. */
float specimen_guess_error(const specimen *subject);

/* The joint that a marker places. */
uint32_t joint_of_marker(int marker);

#endif

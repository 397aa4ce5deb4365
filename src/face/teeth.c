/* Teeth and gums, in the place of the plain bands that MakeHuman's mesh has for them. */
#include "face/cage.h"
#include "geometry/triangles.h"
#include "image/colour.h"

#include <string.h>

enum {
    TEETH = 6, /* on each side of an arch */
    MOST_VERTICES = 800,
    LAST_LEVEL_WITH_TEETH = 1
};

/* In millimetres. */
typedef struct arch {
    const char *helper, *bone;
    kkh_vec3 front; /* the middle of the biting edge, from the helper's centre */
    float rootward; /* 1 if the roots point up */
    float size;     /* of the arch's curve */
    float widths[TEETH], heights[TEETH];
    float shortfalls[TEETH]; /* of each edge from the bite */
} arch;

static const arch arches[2] = {{"helper-upper-teeth",
                                "head",
                                {0.0f, -12.6f, 22.6f},
                                1.0f,
                                1.0f,
                                {8.4f, 6.6f, 7.4f, 7.0f, 7.0f, 11.0f},
                                {10.2f, 8.8f, 9.8f, 8.2f, 7.4f, 6.8f},
                                {0.0f, 0.7f, 0.0f, 0.5f, 0.6f, 0.6f}},
                               {"helper-lower-teeth",
                                "jaw",
                                {0.0f, 4.2f, 19.6f},
                                -1.0f,
                                0.9f,
                                {5.3f, 5.8f, 6.8f, 7.2f, 7.4f, 12.0f},
                                {8.4f, 8.6f, 9.4f, 8.0f, 7.4f, 6.8f},
                                {0.0f, 0.0f, -0.3f, 0.2f, 0.4f, 0.4f}}};
static const float thicknesses[TEETH] = {2.0f, 2.0f, 3.6f, 7.0f, 8.0f, 9.5f};

typedef struct dentition {
    kkh_face_mesh mesh;
    kkh_cage cages[2];
    uint32_t firsts[3]; /* each arch's first vertex, and the end */
    uint8_t colours[4 * MOST_VERTICES];
} dentition;

typedef struct teeth_part {
    kkh_part part;
    const dentition *teeth;
} teeth_part;

typedef struct teeth_builder {
    const kkh_face_request *request;
    kkh_face_mesh *mesh;
    const arch *arch;
    kkh_vec3 front;
    uint32_t joint;
} teeth_builder;

/* `along` the arch's outer face from its middle, `rootward` of the bite and `inward` of that face. */
static void add_vertex(const teeth_builder *work, float along, float rootward, float inward, kkh_vec3 colour)
{
    enum {
        STEPS = 8
    };
    kkh_vec3 place = {0.0f, 0.0f, 0.0f};
    float heading = 0.0f;
    for (int step = 1; step <= STEPS; step++) {
        const float distance = fabsf(along) * ((float)step - 0.5f) / STEPS / work->arch->size;
        heading = 1.36f * distance * (distance + 8.0f) / (distance * (distance + 8.0f) + 380.0f);
        place =
            kkh_v3_add_scaled(place, kkh_v3(kkh_cos(heading), 0.0f, -kkh_sin(heading)), fabsf(along) / STEPS);
    }
    place = kkh_v3_add_scaled(place, kkh_v3(kkh_sin(heading), 0.0f, kkh_cos(heading)), -inward);
    place = kkh_v3(along < 0.0f ? -place.x : place.x, rootward * work->arch->rootward - 0.115f * place.z,
                   place.z);
    /* Little light reaches the back of a mouth, and few engines shade it. */
    const float light = kkh_lerp(1.0f, 0.15f, kkh_smoothstep(9.0f, 48.0f, fabsf(along)));
    kkh_face_mesh_add(work->mesh, work->request->survey->body, work->joint,
                      (kkh_face_mesh_vertex){.position = kkh_v3_add(work->front, place),
                                             .tint = kkh_v3_scale(colour, light)});
}

/* A crown is open at the back and under the gum. */
static void add_tooth(const teeth_builder *work, size_t tooth, float middle)
{
    /* From the biting face to the gum: the fraction of the height and of the width, and how far in. */
    static const float rows[][3] = {
        {0.0f, 0.8f, -1.0f}, {0.03f, 0.93f, 0.45f}, {0.3f, 1.0f, 0.0f}, {1.1f, 0.84f, 0.5f}};
    static const float columns[] = {-0.5f, -0.5f, -0.24f, 0.24f, 0.5f, 0.5f};
    static const kkh_vec3 enamel[] = {
        {0.74f, 0.67f, 0.54f}, {0.82f, 0.78f, 0.69f}, {0.88f, 0.82f, 0.69f}, {0.78f, 0.66f, 0.47f}};
    const bool full = work->request->level == 0;
    for (size_t row = 0; row < 4; row += full || row != 1 ? 1 : 2) {
        for (size_t column = 0; column < 6; column += full || (column != 0 && column != 3) ? 1 : 2) {
            const bool at_side = column < 2 || column > 3;
            const bool at_back = column == 0 || column == 5;
            const float rounding = at_side && row < 2 ? (tooth == 2 ? 1.5f : 0.45f) : 0.0f;
            const float inward = row == 0 || at_back ? thicknesses[tooth] + (row > 1 ? 1.5f : 0.0f)
                                                     : rows[row][2] + (at_side ? 0.9f : 0.0f);
            add_vertex(work, middle + columns[column] * rows[row][1] * work->arch->widths[tooth],
                       work->arch->shortfalls[tooth] + rounding + rows[row][0] * work->arch->heights[tooth],
                       inward,
                       kkh_v3_scale(enamel[row], at_back && row > 0 ? 0.35f
                                                 : at_side          ? 0.8f
                                                                    : 1.0f));
        }
    }
    kkh_face_mesh_sheet(work->mesh, full ? 4 : 3, full ? 6 : 4, work->arch->rootward < 0.0f);
}

/* Its edge rises over each tooth and dips between them. */
static void add_gum(const teeth_builder *work, const float edges[TEETH + 1])
{
    static const float rows[][2] = {{0.0f, 0.75f}, {2.0f, -0.4f}, {9.0f, 1.0f}}; /* rootward, inward */
    static const kkh_vec3 colours[] = {{0.56f, 0.22f, 0.21f}, {0.50f, 0.16f, 0.16f}, {0.22f, 0.04f, 0.045f}};
    const int step = work->request->level == 0 ? 1 : 2;
    for (size_t row = 0; row < 3; row++) {
        for (int column = -2 * TEETH; column <= 2 * TEETH; column += step) {
            const int away = column < 0 ? -column : column;
            const float along = 0.5f * (edges[away / 2] + edges[(away + 1) / 2]);
            const float height = work->arch->heights[away < 2 * TEETH ? away / 2 : TEETH - 1];
            const float dip = away % 2 == 0 ? (row == 0 ? 0.3f : 0.1f) : 0.0f;
            add_vertex(work, column < 0 ? -along : along, height * (1.0f - dip) + rows[row][0],
                       row == 0 && away % 2 ? 0.1f : rows[row][1], colours[row]);
        }
    }
    kkh_face_mesh_sheet(work->mesh, 3, (uint32_t)(4 * TEETH / step + 1), work->arch->rootward < 0.0f);
}

static void add_arch(const teeth_builder *work)
{
    float edges[TEETH + 1] = {0.0f};
    for (size_t tooth = 0; tooth < TEETH; tooth++) {
        edges[tooth + 1] = edges[tooth] + work->arch->widths[tooth];
        add_tooth(work, tooth, 0.5f * (edges[tooth] + edges[tooth + 1]));
        add_tooth(work, tooth, -0.5f * (edges[tooth] + edges[tooth + 1]));
    }
    add_gum(work, edges);
}

static void sum_normals(const kkh_face_mesh *mesh)
{
    for (const uint32_t *index = mesh->built.indices; index < mesh->built.indices + mesh->built.index_count;
         index += 3) {
        const kkh_vec3 *positions = mesh->built.positions;
        const kkh_vec3 normal =
            kkh_area_normal(positions[index[0]], positions[index[1]], positions[index[2]]);
        for (size_t at = 0; at < 3; at++)
            mesh->built.normals[index[at]] = kkh_v3_add(mesh->built.normals[index[at]], normal);
    }
}

static kkh_status build_teeth(kkh_arena *arena, const void *context, const void **item, kkh_error *error)
{
    const kkh_face_request *request = context;
    dentition *teeth = KKH_NEW(arena, dentition, 1);
    if (!teeth || !kkh_face_mesh_start(arena, MOST_VERTICES, &teeth->mesh))
        return kkh_fail_memory(error);
    for (size_t at = 0; at < 2; at++) {
        const uint32_t joint = kkh_rig_find_joint(request->survey->body->rig, arches[at].bone);
        kkh_cage_find(request->survey, arches[at].helper, &teeth->cages[at]);
        if (teeth->cages[at].count > 0 && joint != KKH_NONE)
            add_arch(&(teeth_builder){request, &teeth->mesh, &arches[at],
                                      kkh_v3_add(teeth->cages[at].centre, arches[at].front), joint});
        teeth->firsts[at + 1] = teeth->mesh.built.vertex_count;
    }
    sum_normals(&teeth->mesh);
    memset(teeth->colours, 255, sizeof teeth->colours);
    for (size_t vertex = 0; vertex < teeth->mesh.built.vertex_count; vertex++)
        kkh_put_rgb(teeth->colours + 4 * vertex, teeth->mesh.tints[vertex]);
    *item = teeth;
    return KKH_OK;
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    const dentition *teeth = ((teeth_part *)part)->teeth;
    for (size_t at = 0; at < 2; at++) {
        if (!kkh_cage_has_moved(&teeth->cages[at], wearer))
            continue;
        const kkh_affine map = kkh_cage_fit(&teeth->cages[at], wearer);
        kkh_cage_carry(&teeth->cages[at], wearer->kernel, &map, &teeth->mesh, teeth->firsts[at],
                       teeth->firsts[at + 1] - teeth->firsts[at], shape);
    }
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *paint)
{
    (void)wearer, (void)look;
    if (paint->first)
        memcpy(paint->colours, ((teeth_part *)part)->teeth->colours, 4 * (size_t)part->vertex_count);
}

kkh_status kkh_add_teeth(const kkh_wearer *wearer, const kkh_skin_survey *survey, kkh_parts *parts,
                         kkh_error *error)
{
    if (wearer->options->lod > LAST_LEVEL_WITH_TEETH)
        return KKH_OK;
    const void *item = NULL;
    KKH_TRY(kkh_face_cached(wearer, survey, build_teeth, &item, error));
    teeth_part teeth = {.teeth = item};
    teeth.part = kkh_face_mesh_part(&teeth.teeth->mesh, "teeth", 0.28f);
    teeth.part.fit = fit;
    teeth.part.paint = paint;
    return kkh_face_add(parts, &teeth, sizeof teeth, error);
}

#include "ground.h"

#include <cglm/cglm.h>

#include <stdlib.h>

enum {
    COLUMNS = 56,
    ROWS = 36,
    STEPS = 3,
    QUADS = COLUMNS * ROWS + STEPS
};

/* In metres. A tread is one row of tiles. */
#define TILE 0.32f
#define RISER 0.14f
#define FIRST_STEP (-4.0f * TILE)

struct demo_ground {
    kkh_body body;
    kkh_surface surface;
    kkh_material material;
    float positions[4 * QUADS][3];
    float normals[4 * QUADS][3];
    uint8_t colours[4 * QUADS][4];
    uint32_t indices[6 * QUADS];
};

static float mound_at(float x, float z, float normal[3])
{
    const float height = 0.42f;
    const float radius = 1.55f;
    const vec2 off = {x - 1.75f, z - 0.45f};
    const float distance = fmaxf(hypotf(off[0], off[1]), 1e-4f);
    const float angle = GLM_PIf * fminf(distance / radius, 1.0f);
    const float slope = 0.5f * height * sinf(angle) * GLM_PIf / radius;
    glm_vec3_normalize_to((vec3){slope * off[0] / distance, 1.0f, slope * off[1] / distance}, normal);
    return 0.5f * height * (1.0f + cosf(angle));
}

static float steps_at(float z)
{
    return RISER * glm_clamp(ceilf((FIRST_STEP - z) / TILE), 0.0f, STEPS);
}

float demo_ground_at(float x, float z, float normal[3])
{
    vec3 unwanted;
    return steps_at(z) + mound_at(x, z, normal ? normal : unwanted);
}

static void add_quad(demo_ground *ground, vec3 corners[4], vec3 normals[4], float shade)
{
    static const uint32_t order[6] = {0, 1, 2, 2, 1, 3};
    kkh_body *body = &ground->body;
    for (size_t at = 0; at < 6; at++)
        ground->indices[body->index_count++] = body->vertex_count + order[at];
    for (size_t at = 0; at < 4; at++, body->vertex_count++) {
        glm_vec3_copy(corners[at], ground->positions[body->vertex_count]);
        glm_vec3_copy(normals[at], ground->normals[body->vertex_count]);
        for (size_t channel = 0; channel < 4; channel++)
            ground->colours[body->vertex_count][channel] = (uint8_t)(255.0f * (channel < 3 ? shade : 1.0f));
    }
}

static void add_tile(demo_ground *ground, int column, int row)
{
    vec3 corners[4];
    vec3 normals[4];
    for (int at = 0; at < 4; at++) {
        const int across = column + at / 2;
        const float x = TILE * (float)across;
        const float z = TILE * (float)(row + at % 2);
        const float y = steps_at(TILE * ((float)row + 0.5f)) + mound_at(x, z, normals[at]);
        glm_vec3_copy((vec3){x, y, z}, corners[at]);
    }
    add_quad(ground, corners, normals, (column + row) % 2 ? 0.88f : 1.0f);
}

demo_ground *demo_ground_create(void)
{
    demo_ground *ground = calloc(1, sizeof *ground);
    if (!ground)
        return NULL;
    const float side = 0.5f * TILE * COLUMNS;
    for (int tile = 0; tile < COLUMNS * ROWS; tile++)
        add_tile(ground, tile % COLUMNS - COLUMNS / 2, tile / COLUMNS - ROWS / 2);
    for (int step = 0; step < STEPS; step++) {
        const float z = FIRST_STEP - TILE * (float)step;
        const float y = RISER * (float)step;
        add_quad(ground, (vec3[4]){{-side, y + RISER, z}, {-side, y, z}, {side, y + RISER, z}, {side, y, z}},
                 (vec3[4]){{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}}, 0.55f);
    }
    ground->material = (kkh_material){.colour = {0.34f, 0.32f, 0.29f, 1.0f}, .roughness = 0.95f};
    ground->surface = (kkh_surface){"paving", 0, ground->body.index_count, &ground->material};
    ground->body.positions = ground->positions[0];
    ground->body.normals = ground->normals[0];
    ground->body.colours = ground->colours[0];
    ground->body.indices = ground->indices;
    ground->body.surface_count = 1;
    ground->body.surfaces = &ground->surface;
    return ground;
}

const kkh_body *demo_ground_body(const demo_ground *ground)
{
    return &ground->body;
}

#include "square.h"

#include <cglm/cglm.h>

#include <string.h>

enum {
    PAVING,
    WALLS
};

#define HALF_SIDE 31.5f /* metres */

/* `tile` is the metres in one repeat of the image. */
static void add_quad(crowd_square *square, vec3 corner, vec3 right, vec3 up, float tile,
                     const uint8_t colour[4])
{
    static const uint32_t order[6] = {0, 1, 2, 2, 1, 3};
    kkh_body *body = &square->body;
    for (size_t at = 0; at < 6; at++)
        square->indices[body->index_count++] = body->vertex_count + order[at];
    for (uint32_t at = 0; at < 4; at++) {
        const uint32_t vertex = body->vertex_count++;
        const float across = (float)(at & 1), along = (float)(at >> 1);
        glm_vec3_copy(corner, square->positions[vertex]);
        glm_vec3_muladds(right, across, square->positions[vertex]);
        glm_vec3_muladds(up, along, square->positions[vertex]);
        glm_vec3_crossn(right, up, square->normals[vertex]);
        square->uvs[vertex][0] = across * glm_vec3_norm(right) / tile;
        square->uvs[vertex][1] = -along * glm_vec3_norm(up) / tile;
        memcpy(square->colours[vertex], colour, 4);
    }
}

static void add_block(crowd_square *square, float x, float z, float side, float height, float tile,
                      const uint8_t colour[4])
{
    vec3 corner = {x - 0.5f * side, 0.0f, z + 0.5f * side}, right = {side, 0.0f, 0.0f};
    add_quad(square, (vec3){corner[0], height, corner[2]}, right, (vec3){0.0f, 0.0f, -side}, tile, colour);
    for (int wall = 0; wall < 4; wall++) {
        add_quad(square, corner, right, (vec3){0.0f, height, 0.0f}, tile, colour);
        glm_vec3_add(corner, right, corner);
        glm_vec3_rotate(right, GLM_PI_2f, (vec3){0.0f, 1.0f, 0.0f});
    }
}

static void draw_images(crowd_square *square)
{
    for (int y = 0; y < SQUARE_TILE; y++) {
        for (int x = 0; x < SQUARE_TILE; x++) {
            const int shifted = (x + y / 16 % 2 * 16) % SQUARE_TILE;
            const bool is_joint = y % 16 == 0 || shifted % 32 == 0;
            const int slab = 226 + (y / 16 * 5 + shifted / 32 * 3) % 7 * 4;
            const bool is_window = x >= 22 && x < 42 && y >= 14 && y < 48;
            const bool is_bar = x == 31 || x == 32 || y == 26;
            memset(square->pixels[PAVING][y * SQUARE_TILE + x], is_joint ? 196 : slab, 4);
            memset(square->pixels[WALLS][y * SQUARE_TILE + x],
                   is_window && !is_bar ? 110
                   : y > 61             ? 225
                                        : 250,
                   4);
        }
    }
    for (size_t at = PAVING; at <= WALLS; at++) {
        square->images[at] = (kkh_image){.width = SQUARE_TILE,
                                         .height = SQUARE_TILE,
                                         .data = square->pixels[at][0],
                                         .size = sizeof square->pixels[at]};
        square->materials[at] = (kkh_material){
            .colour = {1.0f, 1.0f, 1.0f, 1.0f}, .roughness = 0.9f, .colour_image = &square->images[at]};
    }
}

void crowd_square_build(crowd_square *square)
{
    static const uint8_t stone[4] = {150, 140, 125, 255};
    static const uint8_t plaster[5][4] = {{205, 160, 105, 255},
                                          {190, 180, 160, 255},
                                          {165, 95, 70, 255},
                                          {210, 195, 150, 255},
                                          {140, 155, 150, 255}};
    kkh_body *body = &square->body;
    *body = (kkh_body){.positions = square->positions[0],
                       .normals = square->normals[0],
                       .uvs = square->uvs[0],
                       .colours = square->colours[0],
                       .indices = square->indices,
                       .surface_count = 2,
                       .surfaces = square->surfaces};
    draw_images(square);
    add_quad(square, (vec3){-40.0f, 0.0f, 40.0f}, (vec3){80.0f, 0.0f, 0.0f}, (vec3){0.0f, 0.0f, -80.0f}, 2.0f,
             stone);
    add_block(square, 0.0f, 0.0f, 4.4f, 0.5f, 2.0f, stone);
    add_block(square, 0.0f, 0.0f, 2.2f, 2.0f, 2.0f, stone);
    add_block(square, 0.0f, 0.0f, 1.0f, 9.0f, 2.0f, stone);
    square->surfaces[PAVING] = (kkh_surface){"paving", 0, body->index_count, &square->materials[PAVING]};

    const uint32_t first = body->index_count;
    const int per_side = SQUARE_HOUSES / 4;
    const float width = 2.0f * HALF_SIDE / (float)per_side;
    for (int house = 0; house < SQUARE_HOUSES; house++) {
        const int side = house / per_side;
        vec3 place = {((float)(house % per_side) + 0.5f) * width - HALF_SIDE, 0.0f,
                      -HALF_SIDE - 0.5f * width};
        glm_vec3_rotate(place, GLM_PI_2f * (float)side, (vec3){0.0f, 1.0f, 0.0f});
        add_block(square, place[0], place[2], width, 0.5f * width * (float)(3 + house * 7 % 3), 0.5f * width,
                  plaster[house * 3 % 5]);
    }
    square->surfaces[WALLS] =
        (kkh_surface){"walls", first, body->index_count - first, &square->materials[WALLS]};
}

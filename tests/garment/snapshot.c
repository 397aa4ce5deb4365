#include "snapshot.h"

#include "base/maths.h"
#include "fitting_room.h"

#include <stdlib.h>

enum {
    WIDTH = 340,
    HEIGHT = 420,
    AROUND = 4 /* pixels by which an edge may move at a lower level of detail */
};

#define PIXEL 0.006f

enum {
    NOTHING,
    INSIDE,
    SKIN,
    CLOTH /* the innermost garment; the others follow */
};

typedef struct picture {
    float nearness[HEIGHT][WIDTH];
    uint8_t sights[HEIGHT][WIDTH];
} picture;

static float twice_area(kkh_vec3 a, kkh_vec3 b, kkh_vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void draw_triangle(picture *image, const kkh_vec3 at[3], int front, int back)
{
    const float area = twice_area(at[0], at[1], at[2]);
    const kkh_vec3 low = kkh_v3_min(at[0], kkh_v3_min(at[1], at[2]));
    const kkh_vec3 high = kkh_v3_max(at[0], kkh_v3_max(at[1], at[2]));
    for (int y = (int)kkh_max(low.y + 1.0f, 0.0f); y <= (int)kkh_min(high.y, HEIGHT - 1); y++) {
        for (int x = (int)kkh_max(low.x + 1.0f, 0.0f); x <= (int)kkh_min(high.x, WIDTH - 1); x++) {
            const kkh_vec3 pixel = {(float)x, (float)y, 0.0f};
            const float a = twice_area(pixel, at[1], at[2]) / area;
            const float b = twice_area(at[0], pixel, at[2]) / area;
            const float nearness = a * at[0].z + b * at[1].z + (1.0f - a - b) * at[2].z;
            if (a >= 0.0f && b >= 0.0f && a + b <= 1.0f && nearness > image->nearness[y][x]) {
                image->nearness[y][x] = nearness;
                image->sights[y][x] = (uint8_t)(area > 0.0f ? front : back);
            }
        }
    }
}

static picture *draw(const kkh_body *body, float yaw)
{
    picture *image = calloc(1, sizeof *image);
    int garment = CLOTH;
    const float sine = kkh_sin(yaw);
    const float cosine = kkh_cos(yaw);
    for (const kkh_surface *surface = body->surfaces; surface < body->surfaces + body->surface_count;
         surface++) {
        const uint32_t *indices = body->indices + surface->first_index;
        const int front = room_is_garment(surface->name) ? garment++ : SKIN;
        for (uint32_t first = 0; first < surface->index_count; first += 3) {
            kkh_vec3 at[3];
            for (uint32_t corner = 0; corner < 3; corner++) {
                const kkh_vec3 place = kkh_v3_at(body->positions, indices[first + corner]);
                at[corner] = kkh_v3((place.x * cosine - place.z * sine) / PIXEL + 0.5f * WIDTH + 0.3f,
                                    place.y / PIXEL + 0.5f, place.x * sine + place.z * cosine + 10.0f);
            }
            draw_triangle(image, at, front, surface->material->double_sided ? front : INSIDE);
        }
    }
    return image;
}

static bool is_amid_outer_cloth(const picture *image, int x, int y, int inner)
{
    for (int row = y - AROUND; row <= y + AROUND; row++)
        for (int column = x - AROUND; column <= x + AROUND; column++)
            if (image->sights[row][column] <= inner)
                return false;
    return true;
}

void snapshot_count(const kkh_body *body, const kkh_body *expected, snapshot_tally *sum)
{
    static const float yaws[] = {0.0f, 0.9f, KKH_PI, 4.0f};
    for (size_t view = 0; view < sizeof yaws / sizeof *yaws; view++) {
        picture *seen = draw(body, yaws[view]);
        picture *wanted = expected ? draw(expected, yaws[view]) : NULL;
        for (int y = AROUND; y < HEIGHT - AROUND; y++) {
            for (int x = AROUND; x < WIDTH - AROUND; x++) {
                sum->cloth += seen->sights[y][x] >= CLOTH;
                sum->holes += seen->sights[y][x] == INSIDE;
                sum->pokes += wanted && seen->sights[y][x] >= SKIN &&
                              is_amid_outer_cloth(wanted, x, y, seen->sights[y][x]);
            }
        }
        free(seen);
        free(wanted);
    }
}

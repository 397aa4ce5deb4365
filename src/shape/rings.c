#include "shape/rings.h"

#include <string.h>

enum {
    LONGEST_RUN = 256 /* of a strip, either way from its seed */
};

/* The faces around one point, and the quads that their rings are cut into. */
typedef struct fan {
    uint32_t point;
    uint32_t face_count;
    const uint32_t *faces[KKH_RING_FACES];
    uint32_t next[KKH_RING_FACES]; /* each face's corner after the point */
    uint32_t previous[KKH_RING_FACES];
    uint64_t left; /* a bit for each face that no ring has yet */
    uint32_t quad_count;
    uint32_t (*quads)[4];
} fan;

static bool is_repeat(const uint32_t *faces, size_t corner)
{
    return corner % 4 == 3 && faces[corner] == faces[corner - 1];
}

static kkh_groups list_corners(kkh_arena *arena, const kkh_surfacer_mesh *mesh)
{
    const size_t count = 4 * (size_t)mesh->face_count;
    kkh_groups made = {kkh_groups_begin(arena, mesh->point_count), NULL};
    made.items = KKH_NEW_RAW(arena, uint32_t, count);
    if (arena->failed)
        return made;
    for (size_t corner = 0; corner < count; corner++)
        if (!is_repeat(mesh->faces, corner))
            kkh_groups_count(made.starts, mesh->faces[corner]);
    kkh_groups_sum(made.starts, mesh->point_count);
    for (size_t corner = 0; corner < count; corner++)
        if (!is_repeat(mesh->faces, corner))
            made.items[kkh_groups_place(made.starts, mesh->faces[corner])] = (uint32_t)corner;
    return made;
}

/* The first face left whose entry in `corners` is the point, or the count of faces. */
static uint32_t find_face(const fan *around, const uint32_t *corners, uint32_t point)
{
    KKH_EACH_BIT (face, &around->left, around->face_count)
        if (corners[face] == point)
            return face;
    return around->face_count;
}

/* A ring that ends at an open edge must be walked from its start. */
static uint32_t first_face(const fan *around)
{
    KKH_EACH_BIT (face, &around->left, around->face_count)
        if (find_face(around, around->previous, around->next[face]) == around->face_count)
            return face;
    return kkh_bit_next(&around->left, 0, around->face_count);
}

static void add_quad(fan *around, const uint32_t corners[4])
{
    memcpy(around->quads[around->quad_count++], corners, sizeof *around->quads);
}

/* Takes one run of adjoining faces, and cuts the ring of their far corners into no more quads than faces. */
static void cut_ring(fan *around)
{
    uint32_t ring[KKH_RING_FACES + 2];
    uint32_t faces[KKH_RING_FACES];
    uint32_t face_count = 0;
    uint32_t face = first_face(around);
    ring[0] = around->next[face];
    do {
        around->left &= ~((uint64_t)1 << face);
        faces[face_count++] = face;
        ring[face_count] = around->previous[face];
        face = find_face(around, around->next, ring[face_count]);
    } while (face < around->face_count && ring[face_count] != ring[0]);
    ring[face_count + 1] = around->point;
    const uint32_t length = ring[face_count] == ring[0] ? face_count : face_count + 2;
    if (face_count == 1 || length < 3) { /* such a ring may have no area, though its faces do */
        for (uint32_t at = 0; at < face_count; at++)
            add_quad(around, around->faces[faces[at]]);
        return;
    }
    for (uint32_t at = 1; at + 1 < length; at += 2)
        add_quad(around, (uint32_t[]){ring[0], ring[at], ring[at + 1], ring[at + (at + 2 < length ? 2 : 1)]});
}

static uint32_t cut_rings(const kkh_surfacer_mesh *mesh, kkh_groups corners, uint32_t point,
                          uint32_t (*quads)[4])
{
    fan around;
    around.point = point;
    around.face_count = around.quad_count = 0;
    around.left = 0;
    around.quads = quads;
    for (uint32_t at = corners.starts[point];
         at < corners.starts[point + 1] && around.face_count < KKH_RING_FACES; at++) {
        const uint32_t *face = mesh->faces + (size_t)(corners.items[at] / 4) * 4;
        const uint32_t corner = corners.items[at] % 4;
        const uint32_t sides = is_repeat(face, 3) ? 3 : 4;
        around.faces[around.face_count] = face;
        around.next[around.face_count] = face[(corner + 1) % sides];
        around.previous[around.face_count] = face[(corner + sides - 1) % sides];
        kkh_bit_set(&around.left, around.face_count++);
    }
    while (around.left != 0)
        cut_ring(&around);
    return around.quad_count;
}

static kkh_groups list_quads(kkh_arena *scratch, const kkh_surfacer_mesh *mesh, kkh_groups corners)
{
    kkh_groups made = {KKH_NEW(scratch, uint32_t, (size_t)mesh->point_count + 1), NULL};
    made.items = KKH_NEW_RAW(scratch, uint32_t, 16 * (size_t)mesh->face_count);
    for (uint32_t point = 0; !scratch->failed && point < mesh->point_count; point++)
        made.starts[point + 1] =
            made.starts[point] +
            cut_rings(mesh, corners, point, (uint32_t(*)[4])made.items + made.starts[point]);
    return made;
}

/* NULL unless it has just one. */
static uint32_t *only_quad(const kkh_rings *rings, uint32_t point)
{
    return kkh_group_size(&rings->quads, point) == 1 ? kkh_ring_quads(rings, point) : NULL;
}

bool kkh_ring_is_in_strip(const kkh_rings *rings, uint32_t point)
{
    const uint32_t *quad = only_quad(rings, point);
    return quad && quad[0] == point - 1 && quad[2] == point + 1;
}

kkh_rings kkh_rings_find(kkh_arena *scratch, const kkh_surfacer_mesh *mesh)
{
    kkh_rings rings = {.corners = list_corners(scratch, mesh)};
    rings.quads = list_quads(scratch, mesh, rings.corners);
    for (uint32_t point = 0; !scratch->failed && point < mesh->point_count; point++) {
        uint32_t *quad = only_quad(&rings, point);
        for (size_t turn = 0; quad && turn < 4 && !kkh_ring_is_in_strip(&rings, point); turn++)
            memcpy(quad, (uint32_t[]){quad[1], quad[2], quad[3], quad[0]}, 4 * sizeof *quad);
    }
    return rings;
}

/* Takes the points that are still free along the edge loop that leaves `from` by way of `point`. */
static uint32_t follow_loop(const kkh_rings *rings, uint32_t from, uint32_t point, bool *taken,
                            uint32_t *strip)
{
    uint32_t count = 0;
    while (count < LONGEST_RUN && !taken[point]) {
        taken[point] = true;
        strip[count++] = point;
        const uint32_t *quad = only_quad(rings, point);
        uint32_t next = point;
        for (size_t at = 0; quad && at < 4; at++)
            next = quad[at] == from ? quad[at ^ 2] : next;
        from = point;
        point = next;
    }
    return count;
}

/* Takes the strip through `seed` along one diagonal of its quad, and returns its length. */
static uint32_t take_strip(const kkh_rings *rings, uint32_t seed, size_t diagonal, bool *taken,
                           uint32_t *strip)
{
    const uint32_t *quad = only_quad(rings, seed);
    uint32_t behind[LONGEST_RUN];
    taken[seed] = true;
    const uint32_t count = quad ? follow_loop(rings, seed, quad[diagonal], taken, behind) : 0;
    for (size_t at = 0; at < count; at++)
        strip[at] = behind[count - 1 - at];
    strip[count] = seed;
    return count + 1 + (quad ? follow_loop(rings, seed, quad[diagonal + 2], taken, strip + count + 1) : 0);
}

uint32_t *kkh_rings_order_in_strips(kkh_arena *scratch, const kkh_surfacer_mesh *mesh)
{
    const kkh_rings rings = kkh_rings_find(scratch, mesh);
    uint32_t *order = KKH_NEW_RAW(scratch, uint32_t, mesh->point_count);
    bool *taken = KKH_NEW(scratch, bool, mesh->point_count);
    if (scratch->failed)
        return NULL;
    uint32_t *next = order;
    for (uint32_t seed = 0; seed < mesh->point_count; seed++) {
        if (taken[seed])
            continue;
        uint32_t lengths[2];
        for (size_t diagonal = 0; diagonal < 2; diagonal++) {
            lengths[diagonal] = take_strip(&rings, seed, diagonal, taken, next);
            for (size_t at = 0; at < lengths[diagonal]; at++)
                taken[next[at]] = false;
        }
        next += take_strip(&rings, seed, lengths[1] > lengths[0], taken, next);
    }
    return order;
}

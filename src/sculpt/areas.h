/* The parts of the skin that a player points at, and the sliders that shape each. */
#ifndef KKH_SCULPT_AREAS_H
#define KKH_SCULPT_AREAS_H

#include "pack/pack.h"

#define KKH_METRES_PER_OFFSET 1e-4f /* of a target */

enum {
    KKH_NO_AREA = 0xFF
};

typedef struct kkh_area {
    const char *name;
    uint32_t trait;
    bool paired;
    float claim;       /* how strongly it claims skin that a neighbour's sliders move too */
    float fringe;      /* skin that moves by less than this share of the most is not claimed */
                       /* Words that begin sliders' names, after the group and the side. */
    const char *marks; /* the skin that these move is the area */
    const char *pulls;
} kkh_area;

/* Near a border a vertex is partly in a second area. */
typedef struct kkh_vertex_areas {
    uint8_t first; /* KKH_NO_AREA off the skin */
    uint8_t second;
    uint8_t second_share; /* of 255 */
    bool in_socket;       /* behind an eyeball, where few sliders reach */
} kkh_vertex_areas;

/* What a slider does to the skin, at the stronger of its ends. */
typedef struct kkh_slider_reach {
    float peak;     /* the farthest that a vertex moves, in metres */
    float size;     /* the root of the sum of the squares of all their moves */
    bool lopsided;  /* it moves the two sides differently */
    uint32_t areas; /* a bit for each area that may pull it */
} kkh_slider_reach;

typedef struct kkh_area_map {
    const kkh_vertex_areas *vertices; /* for each of the pack's */
    const kkh_slider_reach *sliders;
    uint32_t quad_count;
    const uint16_t *quads; /* of the skin */
} kkh_area_map;

const kkh_area *kkh_area_at(uint32_t index);

/* From the pack's cache. */
kkh_status kkh_area_map_get(const kkh_pack *pack, const kkh_area_map **map, kkh_error *error);

#endif

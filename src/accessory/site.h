/* The reference body around a landmark, in the millimetres that accessories are written in. */
#ifndef KKH_ACCESSORY_SITE_H
#define KKH_ACCESSORY_SITE_H

#include "accessory/frame.h"
#include "geometry/aabb_tree.h"
#include "part/skin_map.h"

enum {
    KKH_HULL_SIDES = 48,
    KKH_HULL_ROWS = 72
};

typedef struct kkh_site {
    kkh_site_landmark landmark;
    const kkh_body *body;
    kkh_site_frame frame;
    bool is_from_pack; /* so its ears are known */
    uint32_t joint;    /* that carries what is rigid */
    uint32_t head;     /* the head's joint */
    uint8_t carriers[KKH_MAX_JOINTS];
    uint32_t gauges[3][2];   /* for each axis, two vertices whose distance tells a wearer's size */
    const uint32_t *indices; /* of the skin that is here */
    uint32_t index_count;
    const uint64_t *members; /* a bit for each vertex that they have */
    kkh_aabb_tree skin;      /* with the ears laid flat */
    /* How far out from the axis cloth would lie, with hollows bridged. */
    float hull[KKH_HULL_ROWS][KKH_HULL_SIDES];
} kkh_site;

/* From the wearer's cache. */
kkh_status kkh_site_get(const kkh_wearer *wearer, kkh_site_landmark landmark, const kkh_site **site,
                        kkh_error *error);

kkh_vec3 kkh_site_vertex(const kkh_site *site, uint32_t vertex);
kkh_vec3 kkh_site_direction_to_body(const kkh_site *site, kkh_vec3 direction);

/* A place as the body's metres from the landmark. */
kkh_vec3 kkh_site_offset(const kkh_site *site, kkh_vec3 place);

/* The vertex of this site's skin that is nearest to a place. */
uint32_t kkh_site_nearest_vertex(const kkh_site *site, kkh_vec3 place);

/* Whether a place is in the box around an ear. */
bool kkh_site_is_by_ear(const kkh_site *site, kkh_vec3 place);

/* False for a head that is smooth where its ears would be. Other sites have no say, and give true. */
bool kkh_site_has_ears(const kkh_site *site);

typedef struct kkh_hull_point {
    kkh_vec3 from; /* on the axis */
    kkh_vec3 direction;
    float radius;
} kkh_hull_point;

/* `turn` is in radians from the front towards the left. On the head, levels above the brows run over the
 * skull, and reach its top at 156. */
kkh_hull_point kkh_hull_at(const kkh_site *site, float turn, float level);

#endif

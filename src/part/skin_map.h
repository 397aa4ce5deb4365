/* A pack's skin as coverage sees it: its points, which way is out, and the zones that the rules speak of.
 * Points go by their skin ids (see part.h), and a set of them is `words` words of bits. */
#ifndef KKH_PART_SKIN_MAP_H
#define KKH_PART_SKIN_MAP_H

#include "base/maths.h"
#include "geometry/groups.h"
#include "part/part.h"

typedef enum kkh_zone {
    /* What the base layer keeps covered on an adult. */
    KKH_ZONE_CHEST,
    KKH_ZONE_HIPS,
    /* Likewise under 18: from the shoulders to the waist, and from there to mid-thigh. */
    KKH_ZONE_UPPER_BODY,
    KKH_ZONE_LOWER_BODY,
    /* These tell what kind of clothing a mesh is. */
    KKH_ZONE_SEAT, /* the outside of the hips, which a skirt covers as trousers do */
    KKH_ZONE_SHINS,
    KKH_ZONE_SOLES,
    KKH_ZONE_CROWN,
    KKH_ZONES
} kkh_zone;

#define KKH_ZONE_BIT(zone) (1u << (zone))

typedef struct kkh_skin_map {
    uint32_t id_count;
    size_t words;
    const kkh_body *reference;
    const uint32_t *vertex_of; /* a vertex of the bare body for each id; KKH_NONE for what is not skin */
    /* The normals on the reference, smoothed so that they lead out of clefts and not across them. */
    const kkh_vec3 *outward;
    kkh_groups neighbours;
    const uint64_t *zones[KKH_ZONES];
    const uint64_t *guarded_on_adults; /* the unions of their two zones */
    const uint64_t *guarded_on_minors;
    const uint64_t *seen_at_slits; /* that of the lower body to which an open slit can lead the eye */
    uint32_t top_vertex;           /* of the head */
} kkh_skin_map;

/* It is made once, in the wearer's cache. NULL for a wearer with no pack. */
kkh_status kkh_skin_map_get(const kkh_wearer *wearer, const kkh_skin_map **map, kkh_error *error);

static inline kkh_vec3 kkh_skin_position(const kkh_skin_map *map, uint32_t id)
{
    return kkh_v3_at(map->reference->positions, map->vertex_of[id]);
}

/* The skin that must be under opaque cloth on this wearer, and is never drawn; or NULL if there is none. */
const uint64_t *kkh_guarded_skin(const kkh_wearer *wearer, const kkh_skin_map *map);

/* Writes the id of the skin that is nearest to each point on the reference. For a wearer with a pack. */
kkh_status kkh_nearest_skin(const kkh_wearer *wearer, const float *points, uint32_t count, uint32_t *ids,
                            kkh_error *error);

/* Move the border of a set by `distance` metres along the skin, and by at least one edge. They do nothing
 * once `scratch` has failed. */
void kkh_skin_dilate(const kkh_skin_map *map, kkh_arena *scratch, uint64_t *set, float distance);
void kkh_skin_erode(const kkh_skin_map *map, kkh_arena *scratch, uint64_t *set, float distance);

#endif

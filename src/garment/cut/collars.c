#include "garment/cut/collars.h"

#define THROAT_GAP 0.005f  /* from the middle to each end of a collar */
#define NOTCH_DEPTH 0.075f /* below the base of the neck, where lapels take over from a collar */

/* Metres, of what stands around the neck. */
#define NECK_BELOW_BASE 0.03f /* its height counts from this far below level 0 */
#define ROLL_ROOM 0.008f
#define STAND_ROOM 0.003f
#define STAND_RISE 0.042f /* of a buttoned collar's fold, beyond its height */
#define THROAT_RISE 0.022f
#define COLLAR_SKIRT 0.006f /* how far it lies over the shirt, */
#define COLLAR_POINT 0.036f /* and its points */
#define POINT_BASE 0.06f    /* from the middle, where a point begins */
#define POINT_SPLAY 1.3f    /* sideways, for each metre down */

/* Metres from the cloth to the face of a collar or lapel, at its free edge. */
#define SHIRT_FLAP 0.0042f
#define JACKET_FLAP 0.005f
#define FLAP_BEVEL 0.7f /* the share of that at its rim and at its fold */

/* Metres. */
#define LAPEL_FOLD 0.005f /* its height, and that of a collar which meets it */
#define COLLAR_END_FOLD 0.009f
#define LOWEST_COLLAR_END 0.11f /* below the base of the neck */
#define FOLD_THICKNESS 0.002f
#define FOLD_TUCK 0.003f /* of its inside, under the neckline */

/* An open collar, in shares of its height. */
#define NAPE_FOLD 0.85f
#define NAPE_SPREAD 0.7f
#define POINT_SPREAD 1.2f /* beyond that */

/* Its slopes. */
#define FOLD_LEAN 0.5f       /* towards the neck */
#define FOLD_FLATTENING 0.8f /* the share of the way to the cloth's normal, at its ends */
#define NOTCH_DROOP 0.45f
#define POINT_DROOP 0.35f

#define LAPEL_FOOT 0.04f /* the share of its width that is left there */

#define COLLAR_UNRUBBED 0.7f
#define FAR_SHADE 0.8f

/* Metres from the neckline that a hood lies over. */
#define HOOD_AT_THROAT 0.014f
#define HOOD_AT_SIDES 0.036f
#define HOOD_ROOM 0.008f /* in a coat's, for a hoodie's inside it */
#define HOOD_ENDS 0.2f   /* the cosine from the front, round the neck, at which they begin */
enum {
    HOOD_STEPS = 3 /* in which its reach is walked over the cloth */
};

static float depth_of(const kkh_cutting *cutting, const kkh_cloth_point *point)
{
    return (cutting->mannequin->plan.height - point->position.y) / cutting->size;
}

/* The piece's own cloth near `place`. What is laid on it there moves with it. */
static kkh_cloth_point cloth_under(const kkh_edging_context *work, kkh_vec3 place, kkh_cloth_point found)
{
    const kkh_cloth *cloth = work->cloth;
    float least = 0.03f * work->cutting->size;
    for (const kkh_cloth_triangle *face = cloth->triangles; face < cloth->triangles + work->face_count;
         face++) {
        const kkh_cloth_point *first = &cloth->points[face->corners[0]];
        if (first->values[KKH_GAUGE_NECK] > 0.14f ||
            fabsf(first->position.y - place.y) > 2.0f * least + 0.03f * work->cutting->size)
            continue;
        const kkh_cloth_point *second = &cloth->points[face->corners[1]];
        const kkh_cloth_point *third = &cloth->points[face->corners[2]];
        const kkh_vec3 a = kkh_v3_sub(first->position, place);
        const kkh_vec3 b = kkh_v3_sub(second->position, place);
        const kkh_vec3 c = kkh_v3_sub(third->position, place);
        const float of_a = kkh_max(kkh_v3_dot(kkh_v3_cross(b, c), first->normal), 1e-12f);
        const float of_b = kkh_max(kkh_v3_dot(kkh_v3_cross(c, a), first->normal), 1e-12f);
        const float of_c = kkh_max(kkh_v3_dot(kkh_v3_cross(a, b), first->normal), 1e-12f);
        const float along = of_b / (of_a + of_b);
        const float across = of_c / (of_a + of_b + of_c);
        const float gap = kkh_v3_length(kkh_v3_lerp(kkh_v3_lerp(a, b, along), c, across));
        if (gap < least) {
            const kkh_cloth_point side = kkh_cloth_blend(first, second, along);
            found = kkh_cloth_blend(&side, third, across);
            least = gap;
        }
    }
    return found;
}

/* Far off, dark rows would spread over large triangles. */
static void shade_rows(const kkh_cutting *cutting, const float *shades, kkh_cloth_point *rows)
{
    const float dye = 1.0f - COLLAR_UNRUBBED * KKH_UNRUBBED_DARKENING * cutting->recipe->wear;
    for (int row = 0; row < KKH_MOST_EDGING_ROWS; row++)
        rows[row].values[KKH_POINT_SHADE] = dye * kkh_max(shades[row], cutting->lod < 2 ? 0.0f : FAR_SHADE);
}

/* The six rows of a collar or lapel: under its free edge, which is `reach` from the neckline, over its face
 * and its fold, and down the inside. */
static void lay_flap(const kkh_edging_context *work, kkh_vec3 out, kkh_vec3 reach, kkh_vec3 fold,
                     kkh_cloth_point *rows)
{
    const float size = work->cutting->size;
    const float loft = (work->cutting->recipe->slot == KKH_GARMENT_OUTER ? JACKET_FLAP : SHIRT_FLAP) * size;
    const kkh_vec3 normal = rows[0].normal;
    const kkh_vec3 away = kkh_v3_unit(reach);
    const kkh_vec3 up = kkh_v3_unit_or(kkh_v3_sub(fold, rows[0].position), normal);
    rows[0] = rows[1] = rows[2] = cloth_under(work, kkh_v3_add(rows[0].position, reach), rows[0]);
    kkh_edging_move(&rows[0], away, 0.001f * size, -0.0005f * size);
    kkh_edging_move(&rows[1], away, -0.0005f * size, FLAP_BEVEL * loft);
    kkh_edging_move(&rows[2], away, -0.0012f * size, loft);
    const kkh_vec3 slope = kkh_v3_unit(kkh_v3_sub(fold, rows[2].position));
    const kkh_vec3 face = kkh_v3_unit_or(kkh_v3_reject(kkh_v3_sub(normal, out), slope), normal);
    rows[3].position = kkh_v3_add_scaled(fold, face, FLAP_BEVEL * loft);
    rows[4].position = kkh_v3_add_scaled(fold, out, FOLD_THICKNESS * size);
    kkh_edging_move(&rows[5], out, FOLD_THICKNESS * size, -FOLD_TUCK * size);
    rows[0].normal = rows[1].normal = kkh_v3_unit(kkh_v3_add(away, rows[0].normal));
    rows[2].normal = kkh_v3_unit(kkh_v3_add(face, rows[2].normal));
    rows[3].normal = kkh_v3_unit(kkh_v3_add_scaled(face, up, 0.5f));
    rows[4].normal = kkh_v3_unit(kkh_v3_add(out, up));
    rows[5].normal = out;
    static const float shades[] = {0.25f, 0.4f, 1.0f, 1.0f, 0.85f, 0.4f};
    shade_rows(work->cutting, shades, rows);
    for (int row = 0; row < KKH_MOST_EDGING_ROWS; row++)
        rows[row].values[KKH_POINT_ON_BIAS] = 1.0f;
}

/* It stands at the nape, and flattens and widens towards its points. */
static void collar_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_pattern_piece *piece = work->piece;
    const float height = piece->collar * work->cutting->size;
    const float depth = depth_of(work->cutting, &rows[0]);
    const float end = piece->lapel > 0.0f ? NOTCH_DEPTH : kkh_min(piece->neck_front, LOWEST_COLLAR_END);
    const float front = kkh_smoothstep(-0.02f, 0.02f, rows[0].values[KKH_GAUGE_DEPTH]);
    const float low = front * kkh_clamp(depth / kkh_max(end, 0.01f), 0.0f, 1.0f);
    const kkh_vec3 level_out = kkh_v3_unit(kkh_v3(out.x, 0.0f, out.z));
    const kkh_vec3 up =
        kkh_v3_unit(kkh_v3_lerp(kkh_v3_add_scaled(kkh_v3(0.0f, 1.0f, 0.0f), level_out, FOLD_LEAN),
                                rows[0].normal, FOLD_FLATTENING * low));
    const kkh_vec3 fold = kkh_v3_add_scaled(
        rows[0].position, up,
        kkh_lerp(NAPE_FOLD * height,
                 (piece->lapel > 0.0f ? LAPEL_FOLD : COLLAR_END_FOLD) * work->cutting->size, low));
    const float droop = piece->lapel > 0.0f ? NOTCH_DROOP : POINT_DROOP * low;
    const kkh_vec3 away =
        kkh_v3_unit(kkh_v3_reject(kkh_v3(-out.x, droop * low - out.y, -out.z), rows[0].normal));
    const float spread = height * (NAPE_SPREAD + POINT_SPREAD * low);
    lay_flap(work, out, kkh_v3_scale(away, spread), fold, rows);
}

/* It is widest at the notch, and narrows to nothing where the neckline ends. */
static void lapel_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const float size = work->cutting->size;
    const float width = work->piece->lapel * size * kkh_max(rows[0].values[KKH_POINT_SCRATCH], LAPEL_FOOT);
    lay_flap(work, out, kkh_v3_scale(out, -width),
             kkh_v3_add_scaled(rows[0].position, rows[0].normal, LAPEL_FOLD * size), rows);
}

/* A hood that is down: a soft roll round the neck, which swells to a pouch between the shoulder blades. */
static void hood_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const float size = work->cutting->size;
    const kkh_mannequin *mannequin = work->cutting->mannequin;
    const kkh_cloth_point seam = rows[0];
    const kkh_vec3 outward =
        kkh_v3_unit(kkh_v3(seam.position.x - mannequin->middle, 0.0f, seam.position.z - mannequin->neck_z));
    const float behind = kkh_smoothstep(-0.1f, 1.0f, -outward.z);
    const float fullness = kkh_smoothstep(1.1f, 0.1f, outward.z);
    const float reach =
        size * (HOOD_AT_THROAT + fullness * kkh_lerp(HOOD_AT_SIDES, work->piece->hood, behind * behind));
    const float room = work->cutting->recipe->slot == KKH_GARMENT_OUTER ? HOOD_ROOM : 0.0f;
    const float loft =
        size * (0.007f + fullness * (room + kkh_lerp(0.022f, 0.3f * work->piece->hood, behind)));
    kkh_cloth_point way[HOOD_STEPS + 1] = {seam};
    for (int step = 0; step < HOOD_STEPS; step++) {
        const kkh_vec3 along =
            kkh_v3_unit(kkh_v3_reject(kkh_v3_add(outward, kkh_v3(0.0f, -0.8f, 0.0f)), way[step].normal));
        way[step + 1] =
            cloth_under(work, kkh_v3_add_scaled(way[step].position, along, reach / HOOD_STEPS), way[step]);
    }
    const kkh_vec3 away =
        kkh_v3_unit_or(kkh_v3_sub(way[HOOD_STEPS].position, way[HOOD_STEPS - 1].position), outward);
    const kkh_vec3 up = {0.0f, 1.0f, 0.0f};
    rows[0] = rows[1] = way[HOOD_STEPS];
    rows[2] = way[HOOD_STEPS - 1];
    kkh_edging_move(&rows[0], away, -0.004f * size, -0.001f * size);
    kkh_edging_move(&rows[1], away, 0.003f * size, 0.55f * loft);
    kkh_edging_move(&rows[2], away, 0.0f, 1.05f * loft);
    rows[3].position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(seam.position, up, 0.75f * loft), outward, 1.15f * loft);
    rows[4].position = kkh_v3_add_scaled(kkh_v3_add_scaled(seam.position, up, loft), outward, 0.35f * loft);
    kkh_edging_move(&rows[5], out, 0.002f * size, -0.003f * size);
    rows[0].normal = away;
    rows[1].normal = kkh_v3_unit(kkh_v3_add(away, rows[1].normal));
    rows[3].normal = kkh_v3_unit(kkh_v3_add(outward, up));
    rows[4].normal = kkh_v3_unit(kkh_v3_add_scaled(up, outward, -0.5f));
    rows[5].normal = kkh_v3_scale(outward, -1.0f);
    static const float shades[] = {0.2f, 0.75f, 1.0f, 1.0f, 0.9f, 0.3f};
    shade_rows(work->cutting, shades, rows);
    for (int row = 0; row < KKH_MOST_EDGING_ROWS; row++) {
        if (outward.z < HOOD_ENDS) /* a jacket hides only its ends, at the throat */
            rows[row].anchor = seam.anchor;
        rows[row].values[KKH_POINT_SLACK] = 0.0f;
    }
}

/* Binds a point to the skin around `place`, and returns the mean position of that skin. */
static kkh_vec3 follow_skin(const kkh_cutting *cutting, kkh_vec3 place, kkh_cloth_point *point)
{
    const kkh_cloth *mannequin = &cutting->mannequin->cloth;
    kkh_cloth_point mean = {0};
    float total = 0.0f;
    for (const kkh_cloth_point *near = mannequin->points; near < mannequin->points + mannequin->point_count;
         near++) {
        if (fabsf(near->skin.y - place.y) > 0.03f * cutting->size)
            continue;
        const float nearness =
            kkh_smoothstep(0.03f * cutting->size, 0.0f, kkh_v3_distance(near->skin, place));
        if (nearness == 0.0f)
            continue;
        const float weight = nearness * nearness;
        kkh_influences_add(&mean.follows, near->follows.ids[0], weight);
        kkh_influences_add_all(&mean.joints, &near->joints, weight);
        mean.skin = kkh_v3_add_scaled(mean.skin, near->skin, weight);
        total += weight;
    }
    if (total < 1e-6f)
        return place;
    kkh_influences_normalise(&mean.follows, KKH_MOST_INFLUENCES);
    kkh_influences_normalise(&mean.joints, KKH_MOST_INFLUENCES);
    point->follows = mean.follows;
    point->joints = mean.joints;
    point->values[KKH_POINT_TRUNK_WEIGHT] = point->values[KKH_POINT_SLACK] = 0.0f;
    return kkh_v3_scale(mean.skin, 1.0f / total);
}

static kkh_vec3 towards_neck(const kkh_mannequin *mannequin, kkh_vec3 place)
{
    return kkh_v3_unit(kkh_v3(mannequin->middle - place.x, 0.0f, mannequin->neck_z - place.z));
}

/* Binds a point to the neck at this height, on its own side, and returns the place that is `room` off it. */
static kkh_vec3 climb_neck(const kkh_cutting *cutting, float height, float room, kkh_cloth_point *point)
{
    const kkh_mannequin *mannequin = cutting->mannequin;
    const kkh_vec3 inward = towards_neck(mannequin, point->position);
    const float ahead = -inward.z * (mannequin->neck_half_depth + 0.007f * cutting->size);
    const kkh_vec3 top = {mannequin->middle - inward.x * mannequin->neck_half_width,
                          mannequin->plan.height + (height - NECK_BELOW_BASE) * cutting->size -
                              KKH_NECK_LEAN * ahead,
                          mannequin->neck_z + ahead};
    const kkh_vec3 neck = follow_skin(cutting, top, point);
    return kkh_v3_add_scaled(top, inward, kkh_v3_dot(kkh_v3_sub(neck, top), inward) - room * cutting->size);
}

/* A collar that is buttoned stands close all round the neck, and its points spread for a tie. */
static void buttoned_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_cutting *cutting = work->cutting;
    const kkh_vec3 inward = towards_neck(cutting->mannequin, rows[0].position);
    const float front = kkh_smoothstep(0.2f, 1.0f, -inward.z);
    const float pointed =
        inward.z < 0.0f ? kkh_max(1.0f - rows[0].values[KKH_GAUGE_ACROSS] / POINT_BASE, 0.0f) : 0.0f;
    const kkh_vec3 to_point = kkh_v3_unit(
        kkh_v3_reject(kkh_v3(inward.x > 0.0f ? -POINT_SPLAY : POINT_SPLAY, -1.0f, 0.0f), rows[0].normal));
    const kkh_vec3 reach =
        kkh_v3_lerp(kkh_v3_scale(out, -COLLAR_SKIRT), kkh_v3_scale(to_point, COLLAR_POINT), pointed);
    const kkh_vec3 fold = climb_neck(cutting, work->piece->collar + kkh_lerp(STAND_RISE, THROAT_RISE, front),
                                     STAND_ROOM, &rows[3]);
    rows[4] = rows[5] = rows[3];
    lay_flap(work, out, kkh_v3_scale(reach, cutting->size), fold, rows);
    rows[5].position = kkh_v3_add_scaled(fold, inward, 4.0f * STAND_ROOM * cutting->size);
    rows[5].position.y -= work->piece->collar * cutting->size;
    for (int row = 0; cutting->mannequin->changes_shape && row < KKH_MOST_EDGING_ROWS; row++) {
        rows[row].anchor = rows[3].follows.ids[0]; /* so that a jacket neither hides nor shades it */
        rows[row].values[KKH_POINT_SLACK] = 0.0f;
    }
}

/* The band that is buttoned under such a collar, and shows between its points. */
static void stand_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const kkh_cutting *cutting = work->cutting;
    kkh_edging_move(&rows[0], out, -STAND_ROOM * cutting->size, 0.0f);
    rows[1].position = climb_neck(cutting, work->piece->collar + THROAT_RISE, STAND_ROOM, &rows[1]);
    rows[1].normal = kkh_v3_scale(towards_neck(cutting->mannequin, rows[1].position), -1.0f);
    rows[0].values[KKH_POINT_SHADE] = rows[1].values[KKH_POINT_SHADE] = FAR_SHADE;
}

/* A thick band that stands close around the neck, and leans forward with it. */
static void roll_profile(const kkh_edging_context *work, kkh_vec3 out, kkh_cloth_point *rows)
{
    const float size = work->cutting->size;
    const kkh_vec3 inward = towards_neck(work->cutting->mannequin, rows[0].position);
    const kkh_vec3 up = {0.0f, 1.0f, 0.0f};
    const kkh_vec3 top = climb_neck(work->cutting, work->piece->roll, ROLL_ROOM, &rows[2]);
    rows[3] = rows[4] = rows[2];
    kkh_edging_move(&rows[0], out, -0.004f * size, -0.001f * size);
    rows[1].position =
        kkh_v3_add_scaled(kkh_v3_add_scaled(rows[1].position, up, 0.005f * size), inward, -0.009f * size);
    rows[2].position = kkh_v3_add_scaled(kkh_v3_add_scaled(top, up, -0.005f * size), inward, -0.004f * size);
    rows[3].position = kkh_v3_add_scaled(top, inward, 0.002f * size);
    rows[4].position = kkh_v3_add_scaled(kkh_v3_add_scaled(top, up, -0.01f * size), inward, 0.025f * size);
    rows[0].normal = rows[1].normal = rows[2].normal = kkh_v3_scale(inward, -1.0f);
    rows[3].normal = rows[4].normal = up;
    rows[0].values[KKH_POINT_SHADE] = 0.3f;
    rows[4].values[KKH_POINT_SHADE] = 0.15f;
}

void kkh_collar_mark(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    if (piece->collar <= 0.0f)
        return;
    for (uint32_t index = 0; index < cloth->point_count; index++)
        cloth->points[index].values[KKH_POINT_SCRATCH] = depth_of(cutting, &cloth->points[index]);
    if (piece->lapel > 0.0f)
        kkh_cloth_split_up_to(cloth, KKH_POINT_SCRATCH, NOTCH_DEPTH, KKH_GAUGE_NECK, 0.0f);
    else
        kkh_cloth_split_up_to(cloth, KKH_GAUGE_ACROSS, THROAT_GAP, KKH_GAUGE_NECK, 0.0f);
}

typedef enum stretch {
    STRETCH_NONE,
    STRETCH_COLLAR,
    STRETCH_LEFT_LAPEL, /* sewn apart, or the foot of their V would be rounded off */
    STRETCH_RIGHT_LAPEL
} stretch;

static stretch stretch_of(const kkh_edging_context *work, const kkh_cloth_edge *edge)
{
    const kkh_cloth_point *from = &work->cloth->points[edge->from];
    const kkh_cloth_point *to = &work->cloth->points[edge->to];
    if (!kkh_cut_is_neckline(work->cloth, edge))
        return STRETCH_NONE;
    if (work->piece->collar <= 0.0f || from->values[KKH_GAUGE_DEPTH] < 0.0f)
        return STRETCH_COLLAR;
    if (work->piece->lapel > 0.0f &&
        depth_of(work->cutting, from) + depth_of(work->cutting, to) > 2.0f * NOTCH_DEPTH)
        return from->position.x + to->position.x > 2.0f * work->cutting->mannequin->middle
                   ? STRETCH_LEFT_LAPEL
                   : STRETCH_RIGHT_LAPEL;
    const float across = from->values[KKH_GAUGE_ACROSS] + to->values[KKH_GAUGE_ACROSS];
    return across < 2.0f * THROAT_GAP ? STRETCH_NONE : STRETCH_COLLAR;
}

/* Sets KKH_POINT_SCRATCH along the lapels to 1 at the notch and 0 at their foot. */
static void gauge_lapels(const kkh_edging_context *work, const kkh_cloth_edge *edges, uint32_t count)
{
    kkh_cloth_point *points = work->cloth->points;
    float foot = NOTCH_DEPTH + 0.01f;
    for (uint32_t index = 0; index < count; index++)
        foot = kkh_max(foot, depth_of(work->cutting, &points[edges[index].from]));
    for (uint32_t end = 0; end < 2 * count; end++) {
        kkh_cloth_point *point = &points[end % 2 ? edges[end / 2].from : edges[end / 2].to];
        point->values[KKH_POINT_SCRATCH] = (foot - depth_of(work->cutting, point)) / (foot - NOTCH_DEPTH);
    }
}

/* `chosen` has room for all the edges. */
static void sew_stand(const kkh_edging_context *work, const kkh_cloth_edge *edges, uint32_t count,
                      kkh_cloth_edge *chosen)
{
    static const kkh_edging stand = {stand_profile, 2, true, 8};
    uint32_t length = 0;
    for (uint32_t index = 0; index < count; index++) {
        const float *values = work->cloth->points[edges[index].from].values;
        if (kkh_cut_is_neckline(work->cloth, &edges[index]) && values[KKH_GAUGE_DEPTH] > 0.0f &&
            values[KKH_GAUGE_ACROSS] < 0.5f * POINT_BASE)
            chosen[length++] = edges[index];
    }
    kkh_edging_extrude(work, &stand, chosen, length);
}

void kkh_collar_sew(const kkh_edging_context *work, const kkh_cloth_edge *edges, uint32_t count)
{
    static const kkh_edging collar = {collar_profile, 6, true, 40};
    static const kkh_edging buttoned = {buttoned_profile, 6, true, 40};
    static const kkh_edging lapel = {lapel_profile, 6, true, 40};
    static const kkh_edging roll = {roll_profile, 5, true, 24};
    static const kkh_edging hood = {hood_profile, 6, true, 24};
    const bool has_collar = work->piece->collar > 0.0f;
    const kkh_edging *band = work->piece->is_buttoned && has_collar ? &buttoned
                             : has_collar                           ? &collar
                             : work->piece->hood > 0.0f             ? &hood
                                                                    : &roll;
    if (has_collar ? work->cutting->lod == 3 : work->piece->roll + work->piece->hood <= 0.0f)
        return;
    kkh_cloth_edge *chosen = KKH_NEW_RAW(work->cloth->arena, kkh_cloth_edge, count);
    if (chosen && band == &buttoned)
        sew_stand(work, edges, count, chosen);
    for (int wanted = STRETCH_COLLAR; chosen && wanted <= STRETCH_RIGHT_LAPEL; wanted++) {
        uint32_t length = 0;
        for (uint32_t index = 0; index < count; index++)
            if (stretch_of(work, &edges[index]) == (stretch)wanted)
                chosen[length++] = edges[index];
        if (wanted != STRETCH_COLLAR)
            gauge_lapels(work, chosen, length);
        kkh_edging_extrude(work, wanted != STRETCH_COLLAR ? &lapel : band, chosen, length);
    }
}

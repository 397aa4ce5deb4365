/* Coily hair that stands as one mass: a dark, solid core, under hundreds of tufts that give it depth and a
 * fuzzy outline. The mass is a grid of columns round the head and rings from its top to its foot. */
#include "hair/grow/comb.h"
#include "hair/style/pattern.h"

enum {
    MOST_COLUMNS = 32,
    MOST_RINGS = 14,
    GUIDES = 200,
    GUIDE_POINTS = 4,
    PUFF_GUIDE_POINTS = 7,
    TUFT_TRIANGLES = 4
};

#define FLAT_TOP_FRACTION 0.5f /* of the rings; the rest make the wall */

typedef struct cloud_node {
    kkh_vec3 position, normal;
    float height; /* of the hair under it */
    uint32_t guide;
} cloud_node;

typedef struct cloud {
    uint32_t columns, rings;
    float feet[MOST_COLUMNS]; /* the polar angle at which each column meets the scalp */
    cloud_node nodes[MOST_RINGS + 1][MOST_COLUMNS + 1];
} cloud;

/* The hairline without its sideburns, which a mass of hair is too coarse to follow. */
static float foot_at(const kkh_style *style, float azimuth)
{
    float polar = 0.0f;
    for (int step = -2; step <= 2; step++)
        polar += 0.2f * kkh_hairline_polar(azimuth + 0.012f * (float)step);
    polar = kkh_min(polar, kkh_hairline_polar(azimuth)) - 0.006f;
    return kkh_min(polar, kkh_acos(kkh_fade_line(style)) / (2.0f * KKH_PI));
}

static cloud_node round_node(const kkh_grower *grower, float azimuth, float foot, float t)
{
    const kkh_scalp *scalp = grower->scalp;
    /* Rings crowd towards the foot, where the mass turns in to the hairline. */
    const float polar = foot * kkh_turn_sin(0.25f * t);
    const kkh_vec3 direction = kkh_chart_polar(azimuth, polar);
    const kkh_vec3 skin = kkh_scalp_at(scalp, kkh_chart_of(direction)).position;
    const kkh_vec3 from_centre = kkh_v3_sub(skin, scalp->centre);
    const float length =
        grower->length * kkh_lerp(grower->style->sides, 1.0f, kkh_smoothstep(-0.7f, 0.9f, direction.y));
    /* The longer the hair, the more it forgets the skull and makes a ball. */
    const float rounding =
        (scalp->radius - kkh_v3_length(from_centre)) * kkh_min(length / scalp->radius, 1.0f);
    const float shoulder = 0.06f + 0.09f * kkh_min(length / scalp->radius, 1.0f);
    const float inside = 1.0f - kkh_min((foot - polar) / shoulder, 1.0f);
    const float height = kkh_max(length + rounding, 0.3f * length) * sqrtf(1.0f - inside * inside);
    return (cloud_node){.position = kkh_v3_add_scaled(skin, kkh_v3_unit(from_centre), height),
                        .height = height};
}

static cloud_node flat_top_node(const kkh_grower *grower, float azimuth, float foot, float t)
{
    const kkh_scalp *scalp = grower->scalp;
    const kkh_vec3 top = kkh_scalp_at(scalp, kkh_chart_of(kkh_v3(0.0f, 1.0f, 0.0f))).position;
    const kkh_vec3 base = kkh_scalp_at(scalp, kkh_chart_of(kkh_chart_polar(azimuth, foot))).position;
    const kkh_vec3 out = kkh_v3(base.x - top.x, 0.0f, base.z - top.z);
    const kkh_vec3 middle = kkh_v3(top.x, top.y + grower->length, top.z);
    kkh_vec3 rim = kkh_v3_add_scaled(middle, out, 1.0f + grower->style->flare);
    /* A barber slopes the top towards the back, and rounds its edge. */
    rim.y += 0.12f * out.z;
    if (t <= FLAT_TOP_FRACTION) {
        const float across = t / FLAT_TOP_FRACTION;
        kkh_vec3 position = kkh_v3_lerp(middle, rim, 0.9f * across);
        position.y -= 0.07f * scalp->radius * across * across * across;
        return (cloud_node){.position = position, .height = grower->length};
    }
    const float down = (t - FLAT_TOP_FRACTION) / (1.0f - FLAT_TOP_FRACTION);
    const kkh_vec3 position = kkh_v3_lerp(rim, base, 0.18f + 0.82f * down * down);
    return (cloud_node){.position = position, .height = position.y - base.y};
}

static cloud_node puff_node(const kkh_grower *grower, float azimuth, float t)
{
    const kkh_skin_point tie = kkh_scalp_at(grower->scalp, kkh_chart_of(grower->style->ties[0]));
    const float radius = grower->length;
    const kkh_vec3 local = kkh_chart_polar(azimuth, 0.43f * t);
    const kkh_vec3 spoke = kkh_quat_rotate(kkh_quat_between(kkh_v3(0.0f, 1.0f, 0.0f), tie.normal),
                                           kkh_v3(1.1f * local.x, 0.85f * local.y + 0.3f, local.z));
    return (cloud_node){.position = kkh_v3_add_scaled(tie.position, spoke, radius),
                        .height = radius * (1.2f + local.y)};
}

static void find_normals(cloud *mass)
{
    for (uint32_t ring = 0; ring <= mass->rings; ring++) {
        const uint32_t row = ring > 0 ? ring : 1;
        for (uint32_t column = 0; column <= mass->columns; column++) {
            const kkh_vec3 down = kkh_v3_sub(mass->nodes[row < mass->rings ? row + 1 : row][column].position,
                                             mass->nodes[row - 1][column].position);
            const kkh_vec3 round =
                kkh_v3_sub(mass->nodes[row][(column + 1) % mass->columns].position,
                           mass->nodes[row][(column + mass->columns - 1) % mass->columns].position);
            mass->nodes[ring][column].normal = kkh_v3_unit(kkh_v3_cross(down, round));
        }
    }
    kkh_vec3 top = {0};
    for (uint32_t column = 0; column < mass->columns; column++)
        top = kkh_v3_add(top, mass->nodes[0][column].normal);
    for (uint32_t column = 0; column <= mass->columns; column++)
        mass->nodes[0][column].normal = kkh_v3_unit(top);
}

static void shape_cloud(kkh_grower *grower, cloud *mass)
{
    const kkh_style *style = grower->style;
    for (uint32_t column = 0; column < mass->columns; column++) {
        const float azimuth = (float)column / (float)mass->columns;
        const float foot = mass->feet[column] = foot_at(style, azimuth);
        for (uint32_t ring = 0; ring <= mass->rings; ring++) {
            const float t = (float)ring / (float)mass->rings;
            cloud_node *node = &mass->nodes[ring][column];
            if (style->build == KKH_BUILD_PUFF)
                *node = puff_node(grower, azimuth, t);
            else if (style->build == KKH_BUILD_FLAT_TOP)
                *node = flat_top_node(grower, azimuth, foot, t);
            else
                *node = round_node(grower, azimuth, foot, t);
        }
    }
    for (uint32_t ring = 0; ring <= mass->rings; ring++)
        mass->nodes[ring][mass->columns] = mass->nodes[ring][0];
    find_normals(mass);
}

static cloud_node cloud_at(const cloud *mass, float column, float ring)
{
    const uint32_t left = (uint32_t)kkh_clamp(column, 0.0f, (float)mass->columns - 0.5f);
    const uint32_t upper = (uint32_t)kkh_clamp(ring, 0.0f, (float)mass->rings - 0.5f);
    const float across = column - (float)left;
    const float down = ring - (float)upper;
    const cloud_node *a = &mass->nodes[upper][left];
    const cloud_node *b = &mass->nodes[upper + 1][left];
    return (cloud_node){kkh_v3_lerp(kkh_v3_lerp(a[0].position, a[1].position, across),
                                    kkh_v3_lerp(b[0].position, b[1].position, across), down),
                        kkh_v3_unit(kkh_v3_lerp(kkh_v3_lerp(a[0].normal, a[1].normal, across),
                                                kkh_v3_lerp(b[0].normal, b[1].normal, across), down)),
                        kkh_lerp(kkh_lerp(a[0].height, a[1].height, across),
                                 kkh_lerp(b[0].height, b[1].height, across), down),
                        (down < 0.5f ? a : b)[across < 0.5f ? 0 : 1].guide};
}

static void grow_guide(const kkh_grower *grower, const cloud *mass, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    kkh_groom *groom = grower->groom;
    const float turns = kkh_atan2(root.x, root.z) / (2.0f * KKH_PI);
    const float column = (turns < 0.0f ? turns + 1.0f : turns) * (float)mass->columns;
    float t = kkh_acos(root.y) / (2.0f * KKH_PI) / mass->feet[(uint32_t)(column + 0.5f) % mass->columns];
    if (t > 0.98f || !kkh_head_has_skin(grower->head, kkh_chart_of(root)))
        return;
    if (style->build == KKH_BUILD_CLOUD)
        t = 1.0f - kkh_acos(t) / (0.5f * KKH_PI);
    else if (style->build == KKH_BUILD_FLAT_TOP)
        t *= kkh_lerp(FLAT_TOP_FRACTION, 0.9f, kkh_smoothstep(0.85f, 1.0f, t));
    else /* the foot of a puff is sunk in the head */
        t *= 0.7f;
    const cloud_node tip = cloud_at(mass, column, t * (float)mass->rings);
    kkh_guide_point *points = kkh_groom_guide(groom, groom->guide_count++);
    const uint32_t tied = groom->points_per_guide - GUIDE_POINTS;
    kkh_comb_gather(grower, root, tied ? style->ties[0] : root, points, tied ? tied : 1);
    for (uint32_t i = tied + 1; i < groom->points_per_guide; i++) {
        const float along = (float)(i - tied) / (GUIDE_POINTS - 1);
        const kkh_vec3 position = kkh_v3_lerp(points[tied].position, tip.position, along);
        points[i] = (kkh_guide_point){position, tip.normal, points[tied].anchor,
                                      kkh_v3_distance(position, points[tied].position), 0.0f};
    }
}

static kkh_hair_binding bind_node(const kkh_grower *grower, const cloud_node *node, float shade)
{
    const float along = kkh_min(node->height / (0.6f * grower->length), 1.0f);
    /* The underside of the mass is in its own shadow. */
    const float lit = kkh_lerp(0.7f, 1.0f, kkh_smoothstep(-0.8f, 0.4f, node->normal.y));
    kkh_hair_binding binding =
        kkh_groom_binding(grower->groom, node->guide, kkh_max(along, 0.0f), shade * lit);
    binding.tip = kkh_unit_byte(along * shade * shade);
    return binding;
}

static void add_core(const kkh_grower *grower, cloud *mass, float sunk)
{
    for (uint32_t ring = 0; ring <= mass->rings; ring++) {
        for (uint32_t column = 0; column <= mass->columns; column++) {
            cloud_node *node = &mass->nodes[ring][column];
            /* There are over twice as many nodes as guides. */
            node->guide = column % 2 ? node[-1].guide : kkh_groom_nearest_tip(grower->groom, node->position);
            const kkh_vec3 position =
                kkh_v3_add_scaled(node->position, node->normal, -kkh_min(sunk, 0.4f * node->height));
            /* Each cell mirrors its neighbours' view of the texture's solid quarter, so none has a seam. */
            kkh_groom_vertex(grower->groom, (kkh_skin_point){position, node->normal},
                             column % 2 ? 0.45f : 0.05f, ring % 2 ? 0.45f : 0.05f,
                             bind_node(grower, node, 0.8f));
        }
    }
    kkh_groom_sheet(grower->groom, mass->rings + 1, mass->columns + 1);
}

/* A square that is creased along one diagonal, or else a fin with two faces. Either is lit as the mass is. */
static void add_tuft(kkh_grower *grower, const cloud_node *node, float size, uint32_t index)
{
    const kkh_style *style = grower->style;
    kkh_groom *groom = grower->groom;
    kkh_random *random = &grower->random;
    size = kkh_min(size, 0.4f * size + 1.2f * node->height) * kkh_random_between(random, 0.4f, 0.6f);
    const float spin = kkh_random_between(random, 0.0f, 1.0f);
    const float tilt = kkh_random_between(random, 0.02f, index % 3 ? 0.09f : 0.25f);
    const float out = kkh_random_between(random, -1.0f, 1.0f);
    const kkh_vec3 east = kkh_v3_perpendicular(node->normal);
    const kkh_vec3 right = kkh_v3_add_scaled(kkh_v3_scale(east, kkh_turn_cos(spin)),
                                             kkh_v3_cross(node->normal, east), kkh_turn_sin(spin));
    const kkh_vec3 up = kkh_v3_add_scaled(kkh_v3_scale(kkh_v3_cross(node->normal, right), kkh_turn_cos(tilt)),
                                          node->normal, kkh_turn_sin(tilt));
    /* Tufts sink as they tilt, so that only `tousle` decides how ragged the outline is. */
    const float lift =
        size * (style->tousle * 0.6f * out - (0.75f - 0.6f * style->tousle) * kkh_turn_sin(tilt));
    const kkh_vec3 centre = kkh_v3_add_scaled(node->position, node->normal, lift + 0.15f * size);
    const uint32_t cell = 1 + kkh_random_below(random, 3);
    const float shade = 0.88f + 0.12f * out * kkh_min(0.3f + 2.0f * style->tousle, 1.0f);
    const uint32_t first = groom->mesh.vertex_count;
    const kkh_hair_binding bindings[2] = {bind_node(grower, node, shade + 0.25f * tilt),
                                          bind_node(grower, node, shade - 0.25f * tilt)};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float x = corner % 2 ? 1.0f : -1.0f;
        const float y = corner < 2 ? 1.0f : -1.0f;
        const kkh_vec3 offset = kkh_v3_add_scaled(kkh_v3_scale(right, x), up, y);
        const kkh_skin_point point = {
            kkh_v3_add_scaled(centre, offset, size),
            kkh_v3_unit(kkh_v3_add_scaled(node->normal, offset, 0.4f * style->clump))};
        kkh_groom_vertex(groom, point, (cell % 2 ? 0.75f : 0.25f) + 0.248f * x,
                         (cell < 2 ? 0.25f : 0.75f) - 0.248f * y, bindings[corner / 2]);
    }
    kkh_groom_sheet(groom, 2, 2);
    kkh_builder_triangle(&groom->mesh, first, first + 1, first + 2);
    kkh_builder_triangle(&groom->mesh, first + 1, first + 3, first + 2);
}

static float cell_area(const cloud *mass, uint32_t ring, uint32_t column)
{
    const cloud_node *a = &mass->nodes[ring][column];
    const cloud_node *b = &mass->nodes[ring + 1][column];
    return 0.5f * kkh_v3_length(kkh_v3_cross(kkh_v3_sub(b[1].position, a[0].position),
                                             kkh_v3_sub(b[0].position, a[1].position)));
}

static void add_tufts(kkh_grower *grower, const cloud *mass, uint32_t count)
{
    float area = 1e-12f;
    for (uint32_t ring = 0; ring < mass->rings; ring++)
        for (uint32_t column = 0; column < mass->columns; column++)
            area += cell_area(mass, ring, column);
    const float size = grower->style->width * grower->scalp->scale *
                       kkh_clamp(1.0f / sqrtf(sqrtf(grower->detail)), 0.8f, 2.0f);
    float pending = 0.0f;
    uint32_t made = 0;
    for (uint32_t ring = 0; ring < mass->rings; ring++) {
        for (uint32_t column = 0; column < mass->columns; column++) {
            pending += (float)count * cell_area(mass, ring, column) / area;
            for (; (float)made + 0.5f < pending && made < count; made++) {
                const float across = kkh_random_between(&grower->random, 0.0f, 1.0f);
                const float down = kkh_random_between(&grower->random, 0.0f, 1.0f);
                const cloud_node node = cloud_at(mass, (float)column + across, (float)ring + down);
                add_tuft(grower, &node, size, made);
            }
        }
    }
}

bool kkh_grow_cloud(kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    cloud *mass = KKH_NEW_RAW(grower->scratch, cloud, 1);
    if (!mass)
        return false;
    const float fineness = kkh_min(1.15f * sqrtf(grower->detail), 1.0f);
    mass->columns = 2 * (uint32_t)kkh_max(0.5f * MOST_COLUMNS * fineness, 3.0f);
    mass->rings = 2 * (uint32_t)kkh_max(0.5f * MOST_RINGS * fineness, 2.0f);
    const uint32_t core_triangles = 2 * mass->columns * mass->rings;
    if (grower->triangles < core_triangles)
        return true;
    const uint32_t tufts = (uint32_t)kkh_min((float)(grower->triangles - core_triangles) / TUFT_TRIANGLES,
                                             style->count * kkh_min(grower->detail, 2.0f));
    if (!kkh_groom_reserve_guides(grower, GUIDES,
                                  style->build == KKH_BUILD_PUFF ? PUFF_GUIDE_POINTS : GUIDE_POINTS) ||
        !kkh_groom_reserve_mesh(grower, (mass->columns + 1) * (mass->rings + 1) + 4 * tufts,
                                core_triangles + TUFT_TRIANGLES * tufts))
        return false;
    shape_cloud(grower, mass);
    uint32_t cursor = 0;
    for (uint32_t tries = 0; tries < 3 * GUIDES && grower->groom->guide_count < GUIDES; tries++)
        grow_guide(grower, mass, kkh_hairline_scatter(&grower->head->hairline, 0.02f, &cursor));
    if (grower->groom->guide_count == 0)
        return true;
    add_core(grower, mass, style->width * grower->scalp->scale * (0.05f + 0.3f * style->tousle));
    add_tufts(grower, mass, tufts);
    return true;
}

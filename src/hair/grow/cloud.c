/* Coily hair that stands as one mass: a dark, solid core, under hundreds of tufts that give it depth and a
 * fuzzy outline. The mass is a grid of columns round the head and rings from its top to its foot. */
#include "hair/grow/comb.h"
#include "hair/grow/tufts.h"
#include "hair/style/pattern.h"

enum {
    MOST_GUIDES = 200,
    LEAST_GUIDES = 24,
    GUIDE_POINTS = 4,
    PUFF_GUIDE_POINTS = 7,
    TUFT_TRIANGLES = 4 /* two in front, and their twins */
};

#define BALD_DEPTH 0.06f       /* in radii of the scalp */
#define FLAT_TOP_FRACTION 0.5f /* of the rings; the rest make the wall */

static const float balding_length =
    0.016f;                            /* metres; more would stand out beside a bald crown as two puffs */
static const float widest_tuft = 1.4f; /* against the style's; wider ones would stand off as shards */

typedef struct cloud {
    uint32_t columns, rings;
    float feet[KKH_CLOUD_COLUMNS]; /* the polar angle at which each column meets the scalp */
    kkh_cloud_node nodes[KKH_CLOUD_RINGS + 1][KKH_CLOUD_COLUMNS + 1];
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

static kkh_cloud_node round_node(const kkh_grower *grower, float azimuth, float foot, float t)
{
    const kkh_scalp *scalp = grower->scalp;
    /* Rings crowd towards the foot, where the mass turns in to the hairline. */
    const float polar = foot * kkh_turn_sin(0.25f * t);
    const kkh_vec3 direction = kkh_chart_polar(azimuth, polar);
    const kkh_vec3 skin = kkh_scalp_at(scalp, kkh_chart_of(direction)).position;
    const kkh_vec3 from_centre = kkh_v3_sub(skin, scalp->centre);
    const float recession = grower->style->recession;
    const float on_top = (1.0f - recession) * kkh_smoothstep(-0.7f, 0.9f, direction.y);
    const float cut = kkh_lerp(grower->length, kkh_min(grower->length, balding_length * scalp->scale),
                               kkh_smoothstep(0.2f, 0.8f, recession));
    const float length = cut * kkh_lerp(grower->style->sides, 1.0f, on_top);
    /* The longer the hair, the more it forgets the skull and makes a ball. */
    const float rounding =
        (scalp->radius - kkh_v3_length(from_centre)) * kkh_min(length / scalp->radius, 1.0f);
    const float shoulder = 0.06f + 0.09f * kkh_min(length / scalp->radius, 1.0f);
    const float inside = 1.0f - kkh_min((foot - polar) / shoulder, 1.0f);
    const float full = kkh_max(length + rounding, 0.3f * length) * sqrtf(1.0f - inside * inside);
    /* Where the head is bald, the mass sinks into it. */
    const float height = kkh_lerp(full, -BALD_DEPTH * scalp->radius,
                                  kkh_smoothstep(0.5f, -0.2f, kkh_receded_depth(recession, direction)));
    return (kkh_cloud_node){.position = kkh_v3_add_scaled(skin, kkh_v3_unit(from_centre), height),
                            .height = height};
}

static kkh_cloud_node flat_top_node(const kkh_grower *grower, float azimuth, float foot, float t)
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
        return (kkh_cloud_node){.position = position, .height = grower->length};
    }
    const float down = (t - FLAT_TOP_FRACTION) / (1.0f - FLAT_TOP_FRACTION);
    const kkh_vec3 position = kkh_v3_lerp(rim, base, 0.18f + 0.82f * down * down);
    return (kkh_cloud_node){.position = position, .height = position.y - base.y};
}

static kkh_cloud_node puff_node(const kkh_grower *grower, float azimuth, float t)
{
    const kkh_skin_point tie = kkh_scalp_at(grower->scalp, kkh_chart_of(grower->style->ties[0]));
    const float radius = grower->length;
    const kkh_vec3 local = kkh_chart_polar(azimuth, 0.43f * t);
    const kkh_vec3 spoke = kkh_quat_rotate(kkh_quat_between(kkh_v3(0.0f, 1.0f, 0.0f), tie.normal),
                                           kkh_v3(1.1f * local.x, 0.85f * local.y + 0.3f, local.z));
    return (kkh_cloud_node){.position = kkh_v3_add_scaled(tie.position, spoke, radius),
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
            kkh_cloud_node *node = &mass->nodes[ring][column];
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

/* A place between the nodes. `nearest` is set to the node that is nearest in the grid. */
static kkh_skin_point cloud_at(cloud *mass, float column, float ring, kkh_cloud_node **nearest)
{
    const uint32_t left = (uint32_t)kkh_clamp(column, 0.0f, (float)mass->columns - 0.5f);
    const uint32_t upper = (uint32_t)kkh_clamp(ring, 0.0f, (float)mass->rings - 0.5f);
    const float across = column - (float)left;
    const float down = ring - (float)upper;
    kkh_cloud_node *a = &mass->nodes[upper][left];
    kkh_cloud_node *b = &mass->nodes[upper + 1][left];
    *nearest = (down < 0.5f ? a : b) + (across < 0.5f ? 0 : 1);
    return (kkh_skin_point){kkh_v3_lerp(kkh_v3_lerp(a[0].position, a[1].position, across),
                                        kkh_v3_lerp(b[0].position, b[1].position, across), down),
                            kkh_v3_unit(kkh_v3_lerp(kkh_v3_lerp(a[0].normal, a[1].normal, across),
                                                    kkh_v3_lerp(b[0].normal, b[1].normal, across), down))};
}

static void grow_guide(const kkh_grower *grower, cloud *mass, kkh_vec3 root)
{
    const kkh_style *style = grower->style;
    kkh_groom *groom = grower->groom;
    const float turns = kkh_atan2(root.x, root.z) / (2.0f * KKH_PI);
    const float column = (turns < 0.0f ? turns + 1.0f : turns) * (float)mass->columns;
    float t = kkh_acos(root.y) / (2.0f * KKH_PI) / mass->feet[(uint32_t)(column + 0.5f) % mass->columns];
    if (t > 0.98f || kkh_receded_depth(style->recession, root) < 0.1f ||
        !kkh_head_has_skin(grower->head, kkh_chart_of(root)))
        return;
    if (style->build == KKH_BUILD_CLOUD)
        t = 1.0f - kkh_acos(t) / (0.5f * KKH_PI);
    else if (style->build == KKH_BUILD_FLAT_TOP)
        t *= kkh_lerp(FLAT_TOP_FRACTION, 0.9f, kkh_smoothstep(0.85f, 1.0f, t));
    else /* the foot of a puff is sunk in the head */
        t *= 0.7f;
    kkh_cloud_node *node;
    const kkh_skin_point tip = cloud_at(mass, column, t * (float)mass->rings, &node);
    node->guide = groom->guide_count;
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

static float tip_distance_squared(const kkh_groom *groom, uint32_t guide, kkh_vec3 position)
{
    const kkh_vec3 gap =
        kkh_v3_sub(kkh_groom_guide(groom, guide)[groom->points_per_guide - 1].position, position);
    return kkh_v3_dot(gap, gap);
}

/* Each guide has marked the node at its tip. Two sweeps hand the nearer guides on to the other nodes. */
static void spread_guides(const kkh_groom *groom, cloud *mass)
{
    for (int way = 1; way >= -1; way -= 2) {
        for (uint32_t row = 0; row <= mass->rings; row++) {
            for (uint32_t column = 0; column <= mass->columns; column++) {
                const uint32_t ring = way > 0 ? row : mass->rings - row;
                const uint32_t at = way > 0 ? column : mass->columns - column;
                kkh_cloud_node *node = &mass->nodes[ring][at];
                const uint32_t offered[2] = {column > 0 ? node[-way].guide : 0,
                                             row > 0 ? mass->nodes[(int)ring - way][at].guide : 0};
                float best = tip_distance_squared(groom, node->guide, node->position);
                for (size_t i = 0; i < 2; i++) {
                    const float square = tip_distance_squared(groom, offered[i], node->position);
                    node->guide = square < best ? offered[i] : node->guide;
                    best = kkh_min(square, best);
                }
            }
        }
    }
    /* The seam's two sides must move as one. */
    for (uint32_t ring = 0; ring <= mass->rings; ring++)
        mass->nodes[ring][mass->columns].guide = mass->nodes[ring][0].guide;
}

static kkh_hair_binding bind_node(const kkh_grower *grower, const kkh_cloud_node *node, float shade)
{
    const float along = kkh_min(node->height / (KKH_CLOUD_TIP_HEIGHT * grower->length), 1.0f);
    const float lit = kkh_lerp(KKH_CLOUD_UNDERSIDE, 1.0f,
                               kkh_smoothstep(KKH_CLOUD_DARK_Y, KKH_CLOUD_LIT_Y, node->normal.y));
    kkh_hair_binding binding =
        kkh_groom_binding(grower->groom, node->guide, kkh_max(along, 0.0f), shade * lit);
    binding.tip = kkh_unit_byte(along * shade * shade);
    return binding;
}

static void add_core(const kkh_grower *grower, const cloud *mass, float sunk)
{
    for (uint32_t ring = 0; ring <= mass->rings; ring++) {
        for (uint32_t column = 0; column <= mass->columns; column++) {
            const kkh_cloud_node *node = &mass->nodes[ring][column];
            const kkh_vec3 position =
                kkh_v3_add_scaled(node->position, node->normal, -kkh_clamp(0.4f * node->height, 0.0f, sunk));
            /* Each cell mirrors its neighbours' view of the texture's solid quarter, so none has a seam. */
            kkh_groom_vertex(grower->groom, (kkh_skin_point){position, node->normal},
                             column % 2 ? 0.5f - KKH_CORE_INSET : KKH_CORE_INSET,
                             ring % 2 ? 0.5f - KKH_CORE_INSET : KKH_CORE_INSET,
                             bind_node(grower, node, 0.8f));
        }
    }
    kkh_groom_sheet(grower->groom, mass->rings + 1, mass->columns + 1);
}

/* Nine bits of a random number, from 0 to 1. */
static float fraction_of(uint64_t bits, int field)
{
    return (float)(int32_t)(bits >> 9 * field & 511) * (1.0f / 511.0f);
}

/* Every third tuft may stand up as a fin. */
static kkh_tuft choose_tuft(kkh_random *random, const cloud *mass, uint32_t ring, uint32_t column,
                            uint32_t index)
{
    const uint64_t bits = kkh_random_bits(random);
    const uint32_t quarter = 1 + (uint32_t)((bits >> 54) * 3 >> 10);
    const float across = fraction_of(bits, 0);
    const float down = fraction_of(bits, 1);
    return (kkh_tuft){.across = across,
                      .down = down,
                      .size = kkh_lerp(0.4f, 0.6f, fraction_of(bits, 2)),
                      .spin = fraction_of(bits, 3),
                      .tilt = kkh_lerp(0.02f, index % 3 ? 0.09f : 0.25f, fraction_of(bits, 4)),
                      .out = 2.0f * fraction_of(bits, 5) - 1.0f,
                      .u = 0.25f + 0.5f * (float)(int32_t)(quarter & 1),
                      .v = 0.25f + 0.5f * (float)(int32_t)(quarter >> 1),
                      .cell = ring * (KKH_CLOUD_COLUMNS + 1) + column,
                      .guide = mass->nodes[ring + (down >= 0.5f)][column + (across >= 0.5f)].guide};
}

static float cell_area(const cloud *mass, uint32_t ring, uint32_t column)
{
    const kkh_cloud_node *a = &mass->nodes[ring][column];
    const kkh_cloud_node *b = &mass->nodes[ring + 1][column];
    if (kkh_min(kkh_min(a[0].height, a[1].height), kkh_min(b[0].height, b[1].height)) < -1e-3f)
        return 0.0f; /* it is bald */
    return 0.5f * kkh_v3_length(kkh_v3_cross(kkh_v3_sub(b[1].position, a[0].position),
                                             kkh_v3_sub(b[0].position, a[1].position)));
}

/* Scatters them evenly by area. */
static bool add_tufts(kkh_grower *grower, const cloud *mass, uint32_t count)
{
    static const uint32_t corners[3 * TUFT_TRIANGLES] = {0, 2, 1, 1, 2, 3, 0, 1, 2, 1, 3, 2};
    kkh_tuft *tufts = KKH_NEW_RAW(grower->scratch, kkh_tuft, count);
    if (!tufts)
        return false;
    float areas[KKH_CLOUD_RINGS][KKH_CLOUD_COLUMNS]; /* up to and including each cell */
    float area = 1e-12f;
    for (uint32_t ring = 0; ring < mass->rings; ring++)
        for (uint32_t column = 0; column < mass->columns; column++)
            areas[ring][column] = area += cell_area(mass, ring, column);
    uint32_t made = 0;
    for (uint32_t ring = 0; ring < mass->rings; ring++) {
        for (uint32_t column = 0; column < mass->columns; column++) {
            const uint32_t due =
                (uint32_t)kkh_clamp((float)count * areas[ring][column] / area + 0.5f, 0.0f, (float)count);
            for (; made < due; made++)
                tufts[made] = choose_tuft(&grower->random, mass, ring, column, made);
        }
    }
    const float width = grower->style->width * grower->scalp->scale *
                        kkh_clamp(1.0f / sqrtf(sqrtf(grower->detail)), 0.8f, widest_tuft);
    KKH_PICK_WIDE(kkh_tuft_shaper, grower->kernel)->shape(grower, mass->nodes[0], width, tufts, made);
    kkh_groom_repeat(grower->groom, corners, 3 * (grower->is_merged ? TUFT_TRIANGLES / 2 : TUFT_TRIANGLES), 4,
                     made);
    return true;
}

bool kkh_grow_cloud(kkh_grower *grower)
{
    const kkh_style *style = grower->style;
    cloud *mass = KKH_NEW_RAW(grower->scratch, cloud, 1);
    if (!mass)
        return false;
    const float fineness = kkh_min(1.15f * sqrtf(grower->detail), 1.0f);
    mass->columns = 2 * (uint32_t)kkh_max(0.5f * KKH_CLOUD_COLUMNS * fineness, 3.0f);
    mass->rings = 2 * (uint32_t)kkh_max(0.5f * KKH_CLOUD_RINGS * fineness, 2.0f);
    const uint32_t core_triangles = 2 * mass->columns * mass->rings;
    if (grower->triangles < core_triangles)
        return true;
    const uint32_t tufts = (uint32_t)kkh_min((float)(grower->triangles - core_triangles) / TUFT_TRIANGLES,
                                             style->count * kkh_min(grower->detail, 2.0f));
    const uint32_t guides = (uint32_t)kkh_max(MOST_GUIDES * fineness * fineness, LEAST_GUIDES);
    if (!kkh_groom_reserve_guides(grower, guides,
                                  style->build == KKH_BUILD_PUFF ? PUFF_GUIDE_POINTS : GUIDE_POINTS) ||
        !kkh_groom_reserve_mesh(grower, (mass->columns + 1) * (mass->rings + 1) + 4 * (tufts + KKH_BLOCK),
                                core_triangles + TUFT_TRIANGLES * tufts))
        return false;
    shape_cloud(grower, mass);
    uint32_t cursor = 0;
    for (uint32_t tries = 0; tries < 3 * guides && grower->groom->guide_count < guides; tries++)
        grow_guide(grower, mass, kkh_hairline_scatter(&grower->head->hairline, 0.02f, &cursor));
    if (grower->groom->guide_count == 0)
        return true;
    spread_guides(grower->groom, mass);
    add_core(grower, mass, style->width * grower->scalp->scale * (0.05f + 0.3f * style->tousle));
    return add_tufts(grower, mass, tufts);
}

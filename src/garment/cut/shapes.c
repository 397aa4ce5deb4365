#include "garment/cut/shapes.h"

#define SLEEVE_TOP 0.2f /* the place on the arm from which a sleeve hangs on the form */

static const kkh_interval nowhere = {1.0f, 0.0f};

static kkh_interval top_extent(const kkh_pattern_piece *piece, kkh_hang_region region)
{
    if (region == KKH_HANG_TRUNK)
        return (kkh_interval){kkh_max(piece->level.low, KKH_LEVEL_SHOULDERS), piece->level.high};
    const bool on_sleeve = region == KKH_HANG_ARMS && piece->armhole <= 0.0f;
    return on_sleeve ? (kkh_interval){SLEEVE_TOP, kkh_max(piece->arm.high, SLEEVE_TOP)} : nowhere;
}

static kkh_interval trousers_extent(const kkh_pattern_piece *piece, kkh_hang_region region)
{
    if (region == KKH_HANG_LEGS)
        return (kkh_interval){KKH_LEVEL_SEAT, kkh_max(piece->level.high, KKH_LEVEL_SEAT)};
    return region == KKH_HANG_TRUNK ? (kkh_interval){piece->level.low, KKH_LEVEL_CROTCH} : nowhere;
}

static kkh_interval no_extent(const kkh_pattern_piece *piece, kkh_hang_region region)
{
    (void)piece;
    (void)region;
    return nowhere;
}

static kkh_interval skirt_extent(const kkh_pattern_piece *piece, kkh_hang_region region)
{
    return region == KKH_HANG_TRUNK ? piece->level : nowhere;
}

static kkh_interval shoes_extent(const kkh_pattern_piece *piece, kkh_hang_region region)
{
    return region == KKH_HANG_LEGS ? (kkh_interval){piece->level.low, KKH_LEVEL_FLOOR} : nowhere;
}

static void cut_left_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    kkh_cut_shoe(cutting, piece, KKH_TUBE_LEFT_LEG, cloth);
}

static void cut_right_shoe(const kkh_cutting *cutting, const kkh_pattern_piece *piece, kkh_cloth *cloth)
{
    kkh_cut_shoe(cutting, piece, KKH_TUBE_RIGHT_LEG, cloth);
}

const kkh_shape_cutter *kkh_shape_cutter_for(kkh_piece_shape shape)
{
    static const kkh_shape_cutter cutters[KKH_PIECE_SHAPES] = {
        [KKH_PIECE_TOP] = {.extent = top_extent, .cut = kkh_cut_from_skin},
        [KKH_PIECE_TROUSERS] = {.extent = trousers_extent, .cut = kkh_cut_from_skin},
        [KKH_PIECE_GLOVES] = {.extent = no_extent, .cut = kkh_cut_from_skin},
        [KKH_PIECE_SKIRT] = {.extent = skirt_extent, .cut = kkh_cut_skirt, .double_sided = true},
        [KKH_PIECE_CAPE] = {.extent = skirt_extent, .cut = kkh_cut_cape, .double_sided = true},
        [KKH_PIECE_HOOD] = {.extent = no_extent, .cut = kkh_cut_hood, .double_sided = true},
        [KKH_PIECE_SHOES] = {
            .extent = shoes_extent, .cut = cut_left_shoe, .cut_twin = cut_right_shoe, .stands = true}};
    KKH_ASSERT(shape < KKH_PIECE_SHAPES && cutters[shape].cut);
    return &cutters[shape];
}

#include "garment/cut/skirt_field.h"

/* Levels. */
#define SHORTEST_HIDING_HEM 3.6f
#define LONGEST_FREE_HEM 4.2f

#define LEAST_FLARE 0.06f /* metres outwards, for each that the cloth falls */

/* Ranges of `down`. */
static const kkh_interval front_waistband = {-0.45f, -0.25f};
static const kkh_interval shirt_tails = {-0.3f, -0.1f};
static const kkh_interval back_waistband = {0.0f, 0.4f}; /* a top reaches down over the seat */

/* Ranges of `around`. */
static const kkh_interval front_to_back = {0.35f, 0.7f};
static const kkh_interval beside_opening = {0.13f, 0.2f}; /* of a coat, where a shirt is drawn */
static const kkh_interval coat_fronts = {0.25f, 0.5f};

kkh_skirt_place kkh_skirt_place_of(const kkh_vec3 leg[3], float middle, kkh_vec3 position)
{
    const size_t bone = position.y < leg[1].y;
    const float along = (leg[bone].y - position.y) / (leg[bone].y - leg[bone + 1].y);
    const float axis = kkh_lerp(leg[bone].z, leg[bone + 1].z, kkh_max(along, 0.0f));
    return (kkh_skirt_place){(float)bone + along, kkh_atan2(position.x - middle, position.z - axis) / KKH_PI};
}

/* The shares of the nearest control point and the two beside it. Returns the first of the three. */
static int spline_shares(float at, float shares[3])
{
    const float nearest = floorf(at + 0.5f);
    const float off = at - nearest;
    shares[0] = 0.5f * (0.5f - off) * (0.5f - off);
    shares[2] = 0.5f * (0.5f + off) * (0.5f + off);
    shares[1] = 1.0f - shares[0] - shares[2];
    return (int)nearest - 1;
}

static int within(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

kkh_skirt_kind kkh_skirt_kind_of(const kkh_recipe *recipe, const kkh_pattern_piece *skirt)
{
    if (skirt->level.high > LONGEST_FREE_HEM)
        return KKH_SKIRT_LONG;
    if (skirt->level.high < SHORTEST_HIDING_HEM || skirt->opening > 0.0f)
        return KKH_SKIRT_SHORT;
    const float taper = kkh_curve_at(&recipe->hangs[KKH_HANG_TRUNK].taper, KKH_LEVEL_THIGH_TOPS);
    return taper < -LEAST_FLARE ? KKH_SKIRT_FLARED : KKH_SKIRT_CLOSE;
}

void kkh_skirt_taps(kkh_skirt_kind kind, kkh_skirt_place place, kkh_skirt_tap taps[KKH_SKIRT_TAPS])
{
    const float row_at = (place.down - KKH_SKIRT_FIRST_ROW) / KKH_SKIRT_ROW_STEP;
    float down[3], around[3];
    const int first_row = spline_shares(kkh_clamp(row_at, -1.0f, KKH_SKIRT_ROWS), down);
    const int first_column =
        spline_shares(kkh_clamp(fabsf(place.around), 0.0f, 1.0f) * KKH_SKIRT_COLUMNS - 0.5f, around);
    for (int tap = 0; tap < KKH_SKIRT_TAPS; tap++) {
        const int row = within(first_row + tap / 3, KKH_SKIRT_ROWS);
        const int column = first_column + tap % 3;
        const int kept = within(column, KKH_SKIRT_COLUMNS); /* past the middle lies its mirror image */
        taps[tap] = (kkh_skirt_tap){(uint16_t)(((int)kind * KKH_SKIRT_ROWS + row) * KKH_SKIRT_COLUMNS + kept),
                                    (kept != column) != (place.around < 0.0f) ? KKH_SKIRT_OTHER_LEG : 0,
                                    down[tap / 3] * around[tap % 3]};
    }
}

float kkh_skirt_skin_share(kkh_skirt_place place, bool is_open)
{
    const float front =
        kkh_lerp(kkh_fade_out(front_waistband, place.down), kkh_fade_out(shirt_tails, place.down),
                 is_open ? kkh_fade_out(beside_opening, fabsf(place.around)) : 0.0f);
    return kkh_lerp(front, kkh_fade_out(back_waistband, place.down),
                    kkh_fade_in(front_to_back, fabsf(place.around)));
}

float kkh_skirt_parting(kkh_skirt_place place)
{
    return kkh_fade_out(coat_fronts, fabsf(place.around));
}

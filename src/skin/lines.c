/* Creases of the face and hands, and the wrinkles that come with age. */
#include "image/noise.h"
#include "skin/pictures.h"

/* In millimetres. It bows to the left of its course, and fades out at both ends. */
typedef struct line {
    float from[2], to[2];
    float bow, half_width;
    float depths[KKH_SKIN_AGES];
} line;

/* By a site's `across` and y. */
static const line face_lines[] = {
    {{-44.0f, 33.0f}, {44.0f, 33.0f}, 1.5f, 1.9f, {0.015f, 0.20f}}, /* the forehead */
    {{-52.0f, 40.0f}, {52.0f, 40.0f}, 2.5f, 2.0f, {0.025f, 0.28f}},
    {{-46.0f, 48.0f}, {46.0f, 48.0f}, 3.0f, 1.9f, {0.015f, 0.22f}},
    {{-32.0f, 57.0f}, {32.0f, 57.0f}, 1.5f, 1.8f, {0.0f, 0.12f}},
    {{22.0f, 29.0f}, {54.0f, 24.0f}, 3.5f, 1.6f, {0.0f, 0.14f}},
    {{4.0f, 6.0f}, {6.0f, 29.0f}, 0.8f, 1.7f, {0.0f, 0.26f}}, /* the frown */
    {{-9.0f, 3.5f}, {9.0f, 3.5f}, 0.5f, 1.5f, {0.0f, 0.16f}},
    {{42.0f, 0.0f}, {64.0f, 5.0f}, -1.0f, 1.4f, {0.0f, 0.20f}}, /* crow's feet */
    {{42.0f, -2.0f}, {66.0f, -3.5f}, 1.0f, 1.4f, {0.015f, 0.25f}},
    {{41.0f, -4.5f}, {63.0f, -12.0f}, 1.5f, 1.4f, {0.0f, 0.22f}},
    {{41.0f, -8.5f}, {56.0f, -19.0f}, 1.5f, 1.4f, {0.0f, 0.14f}},
    {{16.0f, -5.0f}, {46.0f, -5.5f}, -4.2f, 1.3f, {0.07f, 0.22f}}, /* under the eye */
    {{15.0f, -7.0f}, {48.0f, -9.0f}, -5.8f, 1.5f, {0.02f, 0.22f}},
    {{13.0f, -7.0f}, {42.0f, -20.0f}, -4.0f, 2.4f, {0.02f, 0.32f}},
    {{15.0f, -31.0f}, {32.0f, -76.0f}, 5.0f, 3.2f, {0.10f, 0.70f}}, /* from the nose past the mouth */
    {{35.0f, -50.0f}, {37.0f, -88.0f}, 3.5f, 2.0f, {0.0f, 0.20f}},
    {{23.5f, -65.0f}, {27.0f, -95.0f}, 2.5f, 2.2f, {0.0f, 0.34f}},
    {{-18.0f, -88.0f}, {18.0f, -88.0f}, 3.5f, 2.2f, {0.04f, 0.22f}}, /* the chin */
    {{8.0f, -58.0f}, {7.0f, -48.0f}, 0.0f, 1.2f, {0.0f, 0.09f}},     /* above the lip */
    {{13.0f, -60.0f}, {13.0f, -50.0f}, 0.0f, 1.2f, {0.0f, 0.10f}},
    {{17.0f, -63.0f}, {19.0f, -53.0f}, 0.0f, 1.2f, {0.0f, 0.09f}},
    {{-70.0f, -122.0f}, {70.0f, -122.0f}, -12.0f, 2.6f, {0.04f, 0.30f}}, /* the neck */
    {{-70.0f, -136.0f}, {70.0f, -136.0f}, -13.0f, 2.6f, {0.02f, 0.26f}}};

/* By a site's `on_hand`. */
static const line palm_lines[] = {{{-50.0f, 70.0f}, {22.0f, 96.0f}, -7.0f, 2.2f, {0.4f, 0.5f}},
                                  {{-36.0f, 52.0f}, {44.0f, 80.0f}, 5.0f, 2.2f, {0.4f, 0.5f}},
                                  {{0.0f, 6.0f}, {40.0f, 78.0f}, 15.0f, 2.2f, {0.4f, 0.5f}},
                                  {{-32.0f, 2.0f}, {32.0f, 2.0f}, 2.0f, 2.0f, {0.25f, 0.35f}}};

static float groove(float off, float half_width)
{
    const float within = kkh_max(1.0f - fabsf(off) / half_width, 0.0f);
    return within * within;
}

static void add_lines(const line *lines, size_t count, float x, float y, float strength, float *depths)
{
    for (const line *each = lines; each < lines + count; each++) {
        const float run[2] = {each->to[0] - each->from[0], each->to[1] - each->from[1]};
        const float off[2] = {x - each->from[0], y - each->from[1]};
        const float square = run[0] * run[0] + run[1] * run[1];
        const float gone = off[0] * run[0] + off[1] * run[1];
        const float aside = run[0] * off[1] - run[1] * off[0];
        const float reach = fabsf(each->bow) + 2.0f * each->half_width;
        if (gone <= 0.0f || gone >= square || aside * aside > reach * reach * square)
            continue;
        const float swell = 4.0f * gone * (square - gone) / (square * square);
        const float depth =
            strength * swell * groove(aside / sqrtf(square) - each->bow * swell, 1.4f * each->half_width);
        for (size_t age = 0; age < KKH_SKIN_AGES; age++)
            depths[age] += depth * each->depths[age];
    }
}

/* A finger has one sharp crease inside each joint, and several shallow ones over it. */
static float knuckle_depth(const kkh_site *site)
{
    const float off = kkh_min(1.3f * fabsf(site->knuckles[0]), fabsf(site->knuckles[1]));
    const float ripple = fabsf(off - 3.4f * floorf(off / 3.4f + 0.5f));
    return kkh_lerp(0.22f * groove(ripple, 2.0f) * kkh_smoothstep(8.0f, 1.0f, off), 0.45f * groove(off, 2.8f),
                    site->palm);
}

void kkh_skin_lines(const kkh_site *site, float depths[KKH_SKIN_AGES])
{
    depths[KKH_SKIN_SMOOTH] = depths[KKH_SKIN_LINED] = 0.0f;
    if (site->at.y > -160.0f && site->at.y < 65.0f && site->at.z > -75.0f && site->across < 85.0f) {
        /* No line is straight or of one depth, and the two sides differ. */
        const float wander =
            2.0f * kkh_noise2(0.09f * site->at.x + 20.0f, 0.1f * site->at.y + 20.0f, 64, 64, 1) - 1.0f;
        const float across = site->at.y < -110.0f ? fabsf(site->at.x) : site->across;
        add_lines(face_lines, KKH_COUNT_OF(face_lines), across + 0.5f * wander,
                  site->at.y + wander * (site->at.y > 25.0f ? 1.3f : 0.5f), 1.0f + 0.3f * wander, depths);
    } else if (site->knuckles[1] > -12.0f) {
        depths[KKH_SKIN_SMOOTH] = knuckle_depth(site);
        depths[KKH_SKIN_LINED] = 1.5f * depths[KKH_SKIN_SMOOTH];
    } else if (site->palm > 0.1f) {
        add_lines(palm_lines, KKH_COUNT_OF(palm_lines), site->on_hand[0], site->on_hand[1], site->palm,
                  depths);
    }
}

#include "base/error.h"
#include "hair/style/chart.h"

enum {
    SAMPLES = 180, /* along one side of the head */
    STRIDE = 5     /* of the first search among them */
};

/* Degrees round from the brow, and above the middle of the skull. */
static const float course[][2] = {
    {0, 26.5f},    {7, 27.3f},    {17, 27.4f},   {27, 26.4f},   {35, 24.2f},   {42, 20.0f}, /* forehead */
    {46.5f, 15},   {49, 8.0f},    {52, 2.0f},    {59, -7.0f},   {65, -17.0f},               /* temple */
    {69, -29.0f},  {72, -32.0f},  {77, -31.5f},  {80, -20.0f},                              /* sideburn */
    {84, -11.5f},  {92, -8.5f},   {101, -10.0f}, {108, -16.0f}, {114, -28.0f},              /* ear */
    {123, -43.0f}, {133, -51.0f}, {146, -54.5f}, {163, -54.0f}, {180, -55.0f},              /* nape */
};

static float elevation_at(float degrees)
{
    degrees = fabsf(degrees);
    if (degrees > 180.0f)
        degrees = 360.0f - degrees;
    size_t next = 1;
    while (next + 1 < KKH_COUNT_OF(course) && course[next][0] < degrees)
        next++;
    const float *from = course[next - 1];
    const float *to = course[next];
    return kkh_lerp(from[1], to[1], (degrees - from[0]) / (to[0] - from[0]));
}

float kkh_hairline_polar(float azimuth)
{
    const float degrees = 360.0f * (azimuth - roundf(azimuth));
    const float rounded = elevation_at(degrees - 1.5f) + elevation_at(degrees) + elevation_at(degrees + 1.5f);
    return (90.0f - rounded / 3.0f) / 360.0f;
}

/* Of every `step`th sample from `first` to `last`. */
static uint32_t nearest_sample(const kkh_vec3 *line, kkh_vec3 direction, uint32_t first, uint32_t last,
                               uint32_t step)
{
    uint32_t nearest = first;
    float best = -2.0f;
    for (uint32_t i = first; i <= last && i <= SAMPLES; i += step) {
        const float closeness = kkh_v3_dot(line[i], direction);
        nearest = closeness > best ? i : nearest;
        best = kkh_max(closeness, best);
    }
    return nearest;
}

static float distance_to_line(const kkh_vec3 *line, kkh_vec3 direction)
{
    const uint32_t rough = nearest_sample(line, direction, 0, SAMPLES, STRIDE);
    const uint32_t nearest =
        nearest_sample(line, direction, rough > STRIDE ? rough - STRIDE : 0, rough + STRIDE, 1);
    const kkh_vec3 from = line[nearest > 0 ? nearest - 1 : 0];
    const kkh_vec3 along = kkh_v3_sub(line[nearest < SAMPLES ? nearest + 1 : SAMPLES], from);
    const float t = kkh_v3_dot(kkh_v3_sub(direction, from), along) / kkh_v3_dot(along, along);
    return kkh_v3_distance(direction, kkh_v3_add_scaled(from, along, kkh_clamp(t, 0.0f, 1.0f)));
}

void kkh_hairline_init(kkh_hairline *hairline)
{
    kkh_vec3 line[SAMPLES + 1];
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        const float azimuth = 0.5f * (float)i / SAMPLES;
        line[i] = kkh_chart_polar(azimuth, kkh_hairline_polar(azimuth));
    }
    const uint32_t last = KKH_HAIRLINE_SIDE - 1;
    for (uint32_t row = 0; row <= last; row++) {
        for (uint32_t column = last / 2; column <= last; column++) {
            const kkh_vec3 direction =
                kkh_chart_direction((kkh_chart_point){(float)column / (float)last, (float)row / (float)last});
            const float edge = kkh_hairline_polar(kkh_atan2(direction.x, direction.z) / (2.0f * KKH_PI));
            const float distance = distance_to_line(line, direction);
            const float depth = direction.y > kkh_turn_cos(edge) ? distance : -distance;
            hairline->depth[row * KKH_HAIRLINE_SIDE + column] = depth;
            hairline->depth[row * KKH_HAIRLINE_SIDE + last - column] = depth;
        }
    }
}

/* Whether a point is inside is a coin toss, so nothing branches on that. */
void kkh_hairline_scatter_points(const kkh_hairline *hairline, float inset, uint32_t *cursor, uint32_t count,
                                 kkh_chart_point *points)
{
    for (uint32_t found = 0; found < count;) {
        /* Steps of the plastic number's inverse powers, which leave no clusters and no gaps. */
        const uint32_t step = ++*cursor;
        const kkh_chart_point point = {(float)(step * 0xC13FA9A9u >> 8) / 16777216.0f,
                                       (float)(step * 0x91E10DA5u >> 8) / 16777216.0f};
        points[found] = point;
        found += kkh_hairline_depth(hairline, point) >= inset;
    }
}

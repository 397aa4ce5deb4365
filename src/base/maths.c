#include "base/maths.h"

/* The series run in doubles, so that few terms and no tricks reach a float's precision. */
static const double pi = 3.14159265358979323846;
static const double log_of_two = 0.69314718055994530942;

static double sine(double angle)
{
    angle -= 2.0 * pi * floor(angle / (2.0 * pi) + 0.5);
    if (fabs(angle) > pi / 2.0)
        angle = (angle > 0.0 ? pi : -pi) - angle;
    static const double ratios[] = {1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6};
    const double square = angle * angle;
    double sum = 1.0;
    for (size_t term = 0; term < sizeof ratios / sizeof *ratios; term++)
        sum = 1.0 - square * ratios[term] * sum;
    return angle * sum;
}

/* x + s x^3 / 3 + s^2 x^5 / 5 + ...: atan for a sign of -1, atanh for +1. For |x| up to 0.42. */
static double odd_series(double x, double sign)
{
    static const double inverses[] = {1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                      1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
    double sum = 0.0;
    for (size_t term = 0; term < sizeof inverses / sizeof *inverses; term++)
        sum = inverses[term] + sign * x * x * sum;
    return x * sum;
}

static double arc_tangent(double y, double x)
{
    const double across = fabs(x);
    const double up = fabs(y);
    if (across == 0.0 && up == 0.0)
        return 0.0;
    const double ratio = up > across ? across / up : up / across;
    double angle =
        ratio > 0.42 ? pi / 4.0 + odd_series((ratio - 1.0) / (ratio + 1.0), -1.0) : odd_series(ratio, -1.0);
    if (up > across)
        angle = pi / 2.0 - angle;
    if (x < 0.0)
        angle = pi - angle;
    return y < 0.0 ? -angle : angle;
}

static double exponential(double exponent)
{
    if (!(exponent > -200.0))
        return 0.0;
    if (exponent > 88.0)
        exponent = 88.0; /* the last that a float holds */
    const double twos = floor(exponent / log_of_two + 0.5);
    const double rest = exponent - twos * log_of_two;
    static const double inverses[] = {1.0 / 8, 1.0 / 7, 1.0 / 6, 1.0 / 5, 1.0 / 4, 1.0 / 3, 1.0 / 2, 1.0};
    double sum = 1.0;
    for (size_t term = 0; term < sizeof inverses / sizeof *inverses; term++)
        sum = 1.0 + rest * inverses[term] * sum;
    return ldexp(sum, (int)twos);
}

static double logarithm(double value)
{
    int twos;
    double fraction = frexp(value, &twos);
    if (fraction < 0.7) {
        fraction *= 2.0;
        twos--;
    }
    return twos * log_of_two + 2.0 * odd_series((fraction - 1.0) / (fraction + 1.0), 1.0);
}

float kkh_sin(float angle)
{
    return (float)sine((double)angle);
}

float kkh_cos(float angle)
{
    return (float)sine((double)angle + pi / 2.0);
}

float kkh_atan2(float y, float x)
{
    return (float)arc_tangent((double)y, (double)x);
}

float kkh_acos(float cosine)
{
    const double x = (double)kkh_clamp(cosine, -1.0f, 1.0f);
    return (float)arc_tangent(sqrt(1.0 - x * x), x);
}

float kkh_exp(float exponent)
{
    return (float)exponential((double)exponent);
}

float kkh_pow(float base, float exponent)
{
    return base > 0.0f ? (float)exponential((double)exponent * logarithm((double)base)) : 0.0f;
}

float kkh_srgb_to_linear(float channel)
{
    return channel <= 0.04045f ? channel / 12.92f : kkh_min(kkh_pow((channel + 0.055f) / 1.055f, 2.4f), 1.0f);
}

float kkh_linear_to_srgb(float channel)
{
    return channel <= 0.0031308f ? channel * 12.92f : 1.055f * kkh_pow(channel, 1.0f / 2.4f) - 0.055f;
}

kkh_quat kkh_quat_from_axis_angle(kkh_vec3 unit_axis, float angle)
{
    const kkh_vec3 part = kkh_v3_scale(unit_axis, kkh_sin(0.5f * angle));
    return (kkh_quat){part.x, part.y, part.z, kkh_cos(0.5f * angle)};
}

kkh_quat kkh_quat_from_axes(kkh_vec3 x, kkh_vec3 y, kkh_vec3 z)
{
    if (x.x + y.y + z.z > 0.0f)
        return kkh_quat_unit((kkh_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1.0f + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z)
        return kkh_quat_unit((kkh_quat){1.0f + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y});
    if (y.y > z.z)
        return kkh_quat_unit((kkh_quat){y.x + x.y, 1.0f + y.y - x.x - z.z, z.y + y.z, z.x - x.z});
    return kkh_quat_unit((kkh_quat){z.x + x.z, z.y + y.z, 1.0f + z.z - x.x - y.y, x.y - y.x});
}

kkh_quat kkh_quat_between(kkh_vec3 unit_from, kkh_vec3 unit_to)
{
    const float cosine = kkh_v3_dot(unit_from, unit_to);
    if (cosine < -0.999999f) {
        const kkh_vec3 any_axis = kkh_v3_perpendicular(unit_from);
        return (kkh_quat){any_axis.x, any_axis.y, any_axis.z, 0.0f};
    }
    const kkh_vec3 axis = kkh_v3_cross(unit_from, unit_to);
    return kkh_quat_unit((kkh_quat){axis.x, axis.y, axis.z, 1.0f + cosine});
}

kkh_quat kkh_quat_nlerp(kkh_quat from, kkh_quat to, float t)
{
    const float keep = 1.0f - t;
    if (from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w < 0.0f)
        t = -t;
    return kkh_quat_unit((kkh_quat){from.x * keep + to.x * t, from.y * keep + to.y * t,
                                    from.z * keep + to.z * t, from.w * keep + to.w * t});
}

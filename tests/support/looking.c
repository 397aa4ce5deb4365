#include "support/looking.h"

#include <float.h>
#include <string.h>

const kkh_surface *find_surface(const kkh_body *body, const char *name)
{
    for (uint32_t at = 0; at < body->surface_count; at++)
        if (strcmp(body->surfaces[at].name, name) == 0)
            return &body->surfaces[at];
    return NULL;
}

patch patch_around(const kkh_body *body, const char *surface, kkh_vec3 centre, float reach)
{
    patch found = {.body = body, .surface = find_surface(body, surface)};
    if (!found.surface) {
        fail_msg("there is no surface %s", surface);
        return found;
    }
    found.indices = test_malloc(found.surface->index_count * sizeof(uint32_t));
    for (uint32_t first = 0; first < found.surface->index_count; first += 3) {
        const uint32_t *corners = body->indices + found.surface->first_index + first;
        bool near = false;
        for (size_t at = 0; at < 3; at++)
            near = near || kkh_v3_distance(kkh_v3_at(body->positions, corners[at]), centre) < reach;
        memcpy(found.indices + found.index_count, corners, 3 * sizeof *corners);
        found.index_count += near ? 3 : 0;
    }
    return found;
}

static void colour_at(const patch *seen, const uint32_t *corners, const float shares[3], float rgba[4])
{
    const kkh_material *material = seen->surface->material;
    const kkh_image *image = material->colour_image;
    float uv[2] = {0.0f, 0.0f};
    for (size_t at = 0; at < 6; at++)
        uv[at % 2] += shares[at / 2] * seen->body->uvs[2 * (size_t)corners[at / 2] + at % 2];
    for (size_t channel = 0; channel < 4; channel++) {
        float painted = 0.0f;
        for (size_t at = 0; at < 3; at++)
            painted += shares[at] * (float)seen->body->colours[4 * (size_t)corners[at] + channel] / 255.0f;
        rgba[channel] = material->colour[channel] * painted;
        if (!image)
            continue;
        const size_t x = (size_t)(uv[0] * (float)image->width) % image->width;
        const size_t y = (size_t)(uv[1] * (float)image->height) % image->height;
        const float texel = (float)image->data[4 * (y * image->width + x) + channel] / 255.0f;
        rgba[channel] *= channel < 3 ? kkh_srgb_to_linear(texel) : texel;
    }
}

sighting look_along(const patch *seen, kkh_vec3 from, kkh_vec3 direction)
{
    sighting first = {0};
    float nearest = FLT_MAX;
    for (const uint32_t *corners = seen->indices; corners < seen->indices + seen->index_count; corners += 3) {
        kkh_vec3 at[3];
        float shares[3];
        for (size_t corner = 0; corner < 3; corner++)
            at[corner] = kkh_v3_sub(kkh_v3_at(seen->body->positions, corners[corner]), from);
        for (size_t corner = 0; corner < 3; corner++)
            shares[corner] = kkh_v3_dot(direction, kkh_v3_cross(at[(corner + 2) % 3], at[(corner + 1) % 3]));
        const float total = shares[0] + shares[1] + shares[2];
        if (shares[0] < 0.0f || shares[1] < 0.0f || shares[2] < 0.0f || total <= 0.0f)
            continue;
        kkh_vec3 off = {0.0f, 0.0f, 0.0f};
        for (size_t corner = 0; corner < 3; corner++) {
            shares[corner] /= total;
            off = kkh_v3_add_scaled(off, at[corner], shares[corner]);
        }
        const float distance = kkh_v3_dot(off, direction);
        float rgba[4];
        if (distance < 0.0f)
            continue;
        colour_at(seen, corners, shares, rgba);
        first.alpha = kkh_lerp(first.alpha, 1.0f, rgba[3]);
        if (distance < nearest)
            first = (sighting){seen->surface, kkh_v3_add(from, off), kkh_v3_at(rgba, 0), first.alpha};
        nearest = kkh_min(nearest, distance);
    }
    return first;
}

kkh_vec3 joint_place(const kkh_human *human, const char *bone)
{
    return human->bare->rig.frames[kkh_rig_find_joint(human->bare->body.rig, bone)].origin;
}

kkh_vec3 bone_tail_place(const kkh_human *human, const char *bone)
{
    return human->bare->rig
        .joints[human->look.pack->bones[kkh_rig_find_joint(human->bare->body.rig, bone)].tail];
}

float brightness(kkh_vec3 colour)
{
    return (colour.x + colour.y + colour.z) / 3.0f;
}

sighting look_at(const kkh_human *human, const char *surface, kkh_vec3 point, kkh_vec3 direction, float step)
{
    const patch seen = patch_around(kkh_human_body(human), surface, point, 0.06f);
    const kkh_vec3 right = kkh_v3_perpendicular(direction);
    const kkh_vec3 up = kkh_v3_cross(direction, right);
    sighting mean = {0};
    for (int row = -2; row <= 2; row++) {
        for (int column = -2; column <= 2; column++) {
            const kkh_vec3 aside = kkh_v3_add_scaled(kkh_v3_scale(right, (float)column), up, (float)row);
            const sighting each =
                look_along(&seen, kkh_v3_add_scaled(kkh_v3_add_scaled(point, aside, step), direction, -0.03f),
                           direction);
            assert_non_null(each.surface);
            mean.colour = kkh_v3_add_scaled(mean.colour, each.colour, 1.0f / 25.0f);
            mean.alpha += each.alpha / 25.0f;
        }
    }
    test_free(seen.indices);
    return mean;
}

sighting face_at(const kkh_human *human, const char *surface, float x, float y, float step)
{
    return look_at(human, surface, kkh_v3_add_scaled(joint_place(human, "eye.L"), kkh_v3(x, y, 20.0f), 1e-3f),
                   kkh_v3(0.0f, 0.0f, -1.0f), step * 1e-3f);
}

float redness(kkh_vec3 colour)
{
    return colour.x / colour.y;
}

/* The GLSL, and its programs. */
#include "studio.h"

#include <stdio.h>

#define GLSL(...) #__VA_ARGS__ "\n"

/* clang-format off */
static const char figure_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    layout(location = 3) in vec4 tangent;
    layout(location = 4) in vec4 colour;
    layout(location = 5) in vec4 joints;
    layout(location = 6) in vec4 weights;
    uniform sampler2D joint_matrices;
    uniform mat4 placement;
    uniform mat4 projection;
    uniform int unskinned_first;
    uniform int unskinned_end;
    out vec3 at;
    out vec3 at_normal;
    out vec2 at_uv;
    out vec4 at_tangent;
    out vec4 at_colour;
    invariant gl_Position;

    vec4 blended_column(int column)
    {
        vec4 sum = vec4(0.0);
        for (int slot = 0; slot < 4; slot++)
            sum += weights[slot] * texelFetch(joint_matrices, ivec2(column, int(joints[slot])), 0);
        return sum;
    }

    void main()
    {
        mat4 model = placement;
        if (gl_VertexID < unskinned_first || gl_VertexID >= unskinned_end)
            model *= mat4(blended_column(0), blended_column(1), blended_column(2), blended_column(3));
        at = (model * vec4(position, 1.0)).xyz;
        at_normal = mat3(model) * normal;
        at_tangent = vec4(mat3(model) * tangent.xyz, tangent.w);
        at_uv = uv;
        at_colour = colour;
        gl_Position = projection * vec4(at, 1.0);
    }
);

static const char material_library[] = GLSL(
    in vec2 at_uv;
    in vec4 at_colour;
    uniform vec4 base_colour;
    uniform sampler2D colour_image;
    uniform float least_alpha;

    vec4 surface_colour()
    {
        vec4 colour = base_colour * at_colour;
        if (COLOUR_IMAGE)
            colour *= texture(colour_image, at_uv, -0.5);
        return colour;
    }
);

static const char shadow_library[] = GLSL(
    uniform sampler2DArrayShadow shadows;
    uniform mat4 to_shadow[4];
    uniform int taps; /* a uniform, so that no driver spends seconds unrolling the loops */
    const mat2 golden_turn = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

    float grain()
    {
        return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    }

    vec2 first_spoke()
    {
        float angle = 6.2831853 * grain();
        return vec2(cos(angle), sin(angle));
    }

    /* The share of a spiral of taps that the light reaches. Each follows the surface's slope. */
    float unshadowed(int light, vec3 point, vec3 normal, float radius, int count)
    {
        vec3 place = (to_shadow[light] * vec4(point, 1.0)).xyz * 0.5 + 0.5;
        mat3 rows = transpose(mat3(to_shadow[light]));
        vec3 scales = vec3(length(rows[0]), length(rows[1]), length(rows[2]));
        vec3 facing = normal * rows / scales;
        vec2 slope = facing.xy / max(-facing.z, 0.3) * scales.z / scales.x;
        vec2 spoke = first_spoke() * radius * 0.5 * scales.x;
        float lit = 0.0;
        for (int tap = 0; tap < count; tap++) {
            float share = sqrt((float(tap) + 0.5) / float(count));
            float depth = place.z + (dot(spoke, slope) - 0.15 * radius * scales.z) * share;
            lit += texture(shadows, vec4(place.xy + spoke * share, float(light), depth));
            spoke = golden_turn * spoke;
        }
        vec2 edge = abs(place.xy - 0.5);
        return mix(lit / float(count), 1.0, smoothstep(0.46, 0.5, max(edge.x, edge.y)));
    }
);

static const char light_library[] = GLSL(
    const float pi = 3.14159265;
    uniform vec3 light_colours[5]; /* key, fill, rim, ground and sky */

    struct Surface {
        vec3 normal;
        vec3 view;
        vec3 diffuse;
        vec3 specular;
        vec3 scatter; /* how far each channel's light creeps past the edge of a shadow */
        float roughness;
    };

    /* A round soft box that spans `size` radians: GGX, which on a glossy surface becomes its reflection. */
    vec3 shade(Surface surface, vec3 towards, float size, float lit)
    {
        vec3 half_way = normalize(towards + surface.view);
        float n_l = dot(surface.normal, towards);
        float n_v = max(abs(dot(surface.normal, surface.view)), 0.02);
        float n_h = max(dot(surface.normal, half_way), 0.0);
        float facing = max(n_l, 0.0);
        float alpha = surface.roughness * surface.roughness + 0.25 * size;
        float spread = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
        float masking = 0.5 / mix(2.0 * facing * n_v, facing + n_v, alpha);
        float gloss = alpha * alpha / (spread * spread) * masking * facing;

        float off_centre = length(reflect(-surface.view, surface.normal) - towards);
        float blur = 0.02 + 2.0 * surface.roughness * surface.roughness;
        float mirrored = (1.0 - smoothstep(size - blur, size + blur, off_centre)) / (size * size);
        gloss = mix(mirrored, gloss, smoothstep(0.15, 0.32, surface.roughness));

        float grazing = pow(clamp(1.0 - dot(half_way, surface.view), 0.0, 1.0), 5.0);
        vec3 fresnel = mix(surface.specular, vec3(1.0 - 0.7 * surface.roughness), grazing);
        vec3 wrap = size + surface.scatter;
        vec3 within = clamp(n_l + wrap, vec3(0.0), 2.0 * wrap);
        vec3 cosine = max(within * within / (4.0 * wrap), vec3(n_l));
        vec3 reached = mix(vec3(lit), vec3(lit * (2.0 - lit)), surface.scatter);
        return surface.diffuse * cosine * reached + fresnel * gloss * lit;
    }

    vec3 hemisphere(vec3 direction)
    {
        return mix(light_colours[3], light_colours[4], 0.5 + 0.5 * direction.y);
    }

    vec3 ambient(Surface surface)
    {
        float grazing = pow(clamp(1.0 - abs(dot(surface.normal, surface.view)), 0.0, 1.0), 5.0);
        float smoothness = 1.0 - surface.roughness;
        vec3 fresnel = mix(surface.specular, max(surface.specular, smoothness * smoothness), grazing);
        return surface.diffuse * hemisphere(surface.normal) +
               fresnel * hemisphere(reflect(-surface.view, surface.normal));
    }

    /* Linear up to a shoulder, so that a colour, and above all a skin's, shows as it was given. */
    vec3 to_display(vec3 light)
    {
        const float shoulder = 0.8;
        float peak = max(max(light.r, light.g), max(light.b, shoulder));
        float mapped = 1.0 - (1.0 - shoulder) * (1.0 - shoulder) / (peak + 1.0 - 2.0 * shoulder);
        light = mix(vec3(mapped), light * mapped / peak, 1.0 / (1.0 + 0.3 * (peak - mapped)));
        return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
    }
);

static const char lit_fragment[] = GLSL(
    in vec3 at;
    in vec3 at_normal;
    in vec4 at_tangent;
    uniform sampler2D normal_image;
    uniform sampler2D metallic_roughness_image;
    uniform sampler2D occlusion_image;
    uniform sampler2D emissive_image;
    uniform float metallic;
    uniform float roughness;
    uniform float normal_scale;
    uniform float fleshiness;
    uniform vec3 emissive;
    uniform vec3 eye;
    uniform vec3 towards_light[3];
    uniform float shadow_texel;
    out vec4 result;

    vec3 mapped_normal(vec3 normal)
    {
        vec2 uv_x = dFdx(at_uv);
        vec2 uv_y = dFdy(at_uv);
        float turn = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
        vec3 across = (dFdx(at) * uv_y.y - dFdy(at) * uv_x.y) * turn;
        vec3 upward = (dFdx(at) * uv_y.x - dFdy(at) * uv_x.x) * turn;
        if (at_tangent.w != 0.0) {
            across = at_tangent.xyz;
            upward = cross(normal, across) * at_tangent.w;
        }
        across -= normal * dot(normal, across);
        across *= inversesqrt(max(dot(across, across), 1e-30));
        upward = cross(normal, across) * sign(dot(cross(normal, across), upward));
        vec3 texel = texture(normal_image, at_uv).xyz * 2.0 - 1.0;
        return normalize((across * texel.x + upward * texel.y) * normal_scale + normal * max(texel.z, 0.01));
    }

    void main()
    {
        vec4 colour = surface_colour();
        vec3 plain = normalize(at_normal);
        Surface surface;
        surface.normal = NORMAL_IMAGE ? mapped_normal(plain) : plain;
        vec3 packed_values = vec3(1.0, roughness, metallic);
        vec3 glow = emissive;
        if (OTHER_IMAGES) {
            packed_values *= vec3(texture(occlusion_image, at_uv).r, texture(metallic_roughness_image, at_uv).gb);
            glow *= texture(emissive_image, at_uv).rgb;
        }
        if (BLEND && colour.a < 0.004)
            discard;
        if (!gl_FrontFacing) {
            plain = -plain;
            surface.normal = -surface.normal;
        }
        surface.view = normalize(eye - at);
        surface.roughness = packed_values.g;
        surface.diffuse = colour.rgb * (1.0 - packed_values.b) * 0.96;
        surface.specular = mix(vec3(mix(0.04, 0.028, fleshiness)), colour.rgb, packed_values.b);
        surface.scatter = fleshiness * vec3(0.30, 0.12, 0.06);

        vec3 point = at + plain * 1.5 * shadow_texel;
        float key = unshadowed(0, point, plain, 7.0 * shadow_texel, 3 * taps);
        float fill = unshadowed(1, point, plain, 12.0 * shadow_texel, 2 * taps);
        float rim = unshadowed(2, point, plain, 5.0 * shadow_texel, taps);
        /* What faces the front lights and gets neither is in a hollow, such as the mouth. */
        float hollow = (1.0 - max(key, fill)) * smoothstep(0.0, 0.6, dot(plain, towards_light[1]));
        vec3 bounced = mix(vec3(0.45), vec3(1.0, 0.72, 0.6), fleshiness); /* light that flesh has coloured */
        vec3 light = glow + ambient(surface) * packed_values.r * mix(vec3(1.0), bounced, hollow);
        light += light_colours[0] * shade(surface, towards_light[0], 0.15, key);
        light += light_colours[1] * shade(surface, towards_light[1], 0.32, fill);
        light += light_colours[2] * shade(surface, towards_light[2], 0.20, rim);
        result = vec4(to_display(light), BLEND ? colour.a : 1.0);
    }
);

/* For alpha-to-coverage, the edge is one pixel wide. */
static const char cut_out_fragment[] = GLSL(
    out vec4 result;

    void main()
    {
        float beyond = surface_colour().a - least_alpha;
        result = vec4(COVERAGE ? clamp(beyond / max(fwidth(beyond), 1e-4) + 0.5, 0.0, 1.0) : 1.0);
        if (!COVERAGE && beyond < 0.0)
            discard;
    }
);

static const char wire_fragment[] = GLSL(
    out vec4 result;

    void main()
    {
        result = vec4(0.03, 0.05, 0.09, 0.8);
    }
);

/* The rest draw one strip of four vertices, which they make themselves. */
static const char corner_library[] = GLSL(
    out vec2 corner;

    vec2 this_corner()
    {
        return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    }
);

static const char backdrop_vertex[] = GLSL(
    void main()
    {
        corner = this_corner();
        gl_Position = vec4(corner, 0.0, 1.0);
    }
);

static const char backdrop_fragment[] = GLSL(
    in vec2 corner;
    uniform vec3 backdrop[2];
    out vec4 result;

    void main()
    {
        vec3 colour = mix(backdrop[0], backdrop[1], 0.5 + 0.5 * corner.y);
        result = vec4(colour + (grain() - 0.5) / 255.0, 1.0);
    }
);

static const char floor_vertex[] = GLSL(
    uniform mat4 projection;
    uniform vec4 floor_patch;
    out vec3 at;

    void main()
    {
        corner = this_corner();
        at = vec3(floor_patch.x, 0.0, floor_patch.y) + vec3(corner.x, 0.0, -corner.y) * floor_patch.z;
        gl_Position = projection * vec4(at, 1.0);
    }
);

/* The floor is only its shadows: the key light's, and the sky's, from rays that lean out as they rise. */
static const char floor_fragment[] = GLSL(
    in vec2 corner;
    in vec3 at;
    uniform mat4 projection;
    uniform vec4 floor_patch;
    out vec4 result;

    void main()
    {
        vec2 spoke = first_spoke();
        float hidden = 0.0;
        for (int tap = 0; tap < 8 * taps; tap++) {
            float share = (float(tap) + 0.5) / float(8 * taps);
            float rise = floor_patch.w * (0.008 + 0.25 * share * share);
            vec3 point = at + vec3(0.7 * spoke.x, 1.0, 0.7 * spoke.y) * rise;
            vec3 place = (to_shadow[3] * vec4(point, 1.0)).xyz * 0.5 + 0.5;
            hidden += 1.0 - texture(shadows, vec4(place.xy, 3.0, place.z));
            spoke = golden_turn * spoke;
        }
        float away = length(corner);
        float key = unshadowed(0, at, vec3(0.0, 1.0, 0.0), floor_patch.w * (0.006 + 0.03 * away), 4 * taps);
        float shade = 0.85 * hidden / float(8 * taps) + 0.2 * (1.0 - key);
        vec4 on_screen = projection * vec4(at, 1.0);
        shade *= 1.0 - smoothstep(0.8, 1.0, abs(on_screen.x / on_screen.w)); /* no seam between cells */
        result = vec4(0.05, 0.05, 0.07, min(shade, 0.8) * (1.0 - smoothstep(0.25, 1.0, away)));
    }
);

static const char mark_vertex[] = GLSL(
    uniform mat4 projection;
    uniform vec3 ends[2];
    uniform vec3 mark_size; /* the picture's width and height and the mark's width, in pixels */
    flat out float half_length;

    void main()
    {
        vec4 from = projection * vec4(ends[0], 1.0);
        vec4 to = projection * vec4(ends[1], 1.0);
        vec2 start = from.xy / from.w * 0.5 * mark_size.xy;
        vec2 half_span = 0.5 * (to.xy / to.w * 0.5 * mark_size.xy - start);
        half_length = length(half_span);
        vec2 along = half_length > 1e-3 ? half_span / half_length : vec2(1.0, 0.0);
        corner = this_corner() * (vec2(half_length, 0.0) + 0.5 * mark_size.z + 2.0);
        vec2 pixel = start + half_span + along * corner.x + vec2(-along.y, along.x) * corner.y;
        gl_Position = vec4(2.0 * pixel / mark_size.xy, min(from.w, to.w) > 0.0 ? 0.0 : 2.0, 1.0);
    }
);

static const char mark_fragment[] = GLSL(
    in vec2 corner;
    flat in float half_length;
    uniform vec3 mark_size;
    uniform vec3 mark_colour;
    out vec4 result;

    void main()
    {
        float outside = length(vec2(max(abs(corner.x) - half_length, 0.0), corner.y)) - 0.5 * mark_size.z;
        result = vec4(mark_colour * clamp(0.5 - outside, 0.0, 1.0), clamp(1.3 - outside, 0.0, 1.0));
    }
);
/* clang-format on */

enum {
    PIECES = 4
};

static const struct {
    const char *vertex[PIECES];
    const char *fragment[PIECES];
} sources[PASS_COUNT] = {
    [PASS_LIT] = {{figure_vertex}, {material_library, shadow_library, light_library, lit_fragment}},
    [PASS_CUT_OUT] = {{figure_vertex}, {material_library, cut_out_fragment}},
    [PASS_WIRE] = {{figure_vertex}, {wire_fragment}},
    [PASS_BACKDROP] = {{corner_library, backdrop_vertex}, {shadow_library, backdrop_fragment}},
    [PASS_FLOOR] = {{corner_library, floor_vertex}, {shadow_library, floor_fragment}},
    [PASS_MARK] = {{corner_library, mark_vertex}, {mark_fragment}}};

static kkh_status attach_shader(const viewer_gl *gl, GLuint program, GLenum stage,
                                const char *const pieces[PIECES], unsigned features, kkh_error *error)
{
    char preamble[256];
    (void)snprintf(preamble, sizeof preamble,
                   "#version 330 core\nconst bool COLOUR_IMAGE = bool(%u), NORMAL_IMAGE = bool(%u), "
                   "OTHER_IMAGES = bool(%u), COVERAGE = bool(%u), BLEND = bool(%u);\n",
                   features & FEATURE_COLOUR_IMAGE, features & FEATURE_NORMAL_IMAGE,
                   features & FEATURE_OTHER_IMAGES, features & FEATURE_COVERAGE, features & FEATURE_BLEND);
    const char *text[PIECES + 1] = {preamble};
    for (int piece = 0; piece < PIECES; piece++)
        text[piece + 1] = pieces[piece] ? pieces[piece] : "";
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, PIECES + 1, text, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    char log[400] = "";
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled ? KKH_OK : kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the driver refuses a shader: %s", log);
}

static kkh_status link_program(const viewer_gl *gl, GLuint program, viewer_pass pass, unsigned features,
                               kkh_error *error)
{
    static const char *const samplers[UNIT_COUNT] = {
        "colour_image",   "normal_image", "metallic_roughness_image", "occlusion_image", "emissive_image",
        "joint_matrices", "shadows"};
    KKH_TRY(attach_shader(gl, program, GL_VERTEX_SHADER, sources[pass].vertex, features, error));
    KKH_TRY(attach_shader(gl, program, GL_FRAGMENT_SHADER, sources[pass].fragment, features, error));
    gl->LinkProgram(program);
    GLint linked = 0;
    char log[400] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return kkh_fail(error, KKH_ERROR_UNSUPPORTED, "the driver cannot link a shader: %s", log);
    gl->UseProgram(program);
    for (GLint unit = 0; unit < UNIT_COUNT; unit++)
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), unit);
    gl->Uniform1i(gl->GetUniformLocation(program, "taps"), 4);
    return KKH_OK;
}

kkh_status viewer_use_program(viewer_studio *studio, viewer_pass pass, unsigned features, GLuint *program,
                              kkh_error *error)
{
    const viewer_gl *gl = &studio->gl;
    if (!studio->programs[pass][features]) {
        const GLuint made = gl->CreateProgram();
        const kkh_status status = link_program(gl, made, pass, features, error);
        if (status != KKH_OK) {
            gl->DeleteProgram(made);
            return status;
        }
        studio->programs[pass][features] = made;
    }
    *program = studio->programs[pass][features];
    gl->UseProgram(*program);
    return KKH_OK;
}

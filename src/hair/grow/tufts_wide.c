/* The vertices of tufts, with a tuft in each lane. A tuft is a tilted square, lit as the cloud is there. */
#include "hair/grow/tufts.h"

#include "base/wide/maths.h"
#include "hair/style/pattern.h"

enum {
    NODE_FLOATS = sizeof(kkh_cloud_node) / sizeof(float),
    TUFT_FLOATS = sizeof(kkh_tuft) / sizeof(float),
    ROW_FLOATS = (KKH_CLOUD_COLUMNS + 1) * NODE_FLOATS
};

WIDE_INLINE wide4 lerp4(wide4 from, wide4 to, wide t)
{
    return (wide4){wide3_lerp(from.xyz, to.xyz, t), wide_add(from.w, wide_mul(wide_sub(to.w, from.w), t))};
}

WIDE_INLINE wide4 blend_nodes(const float *field, const uint32_t *cells, wide across, wide down)
{
    const float *below = field + ROW_FLOATS;
    return lerp4(lerp4(wide4_gather(field, cells, NODE_FLOATS),
                       wide4_gather(field + NODE_FLOATS, cells, NODE_FLOATS), across),
                 lerp4(wide4_gather(below, cells, NODE_FLOATS),
                       wide4_gather(below + NODE_FLOATS, cells, NODE_FLOATS), across),
                 down);
}

/* Each lane's four vectors, one after another. */
static void scatter_corners(kkh_vec3 *to, const wide3 corners[4])
{
    float *floats = (float *)to;
    wide4_scatter(floats, 12, (wide4){corners[0], corners[1].x});
    wide4_scatter(floats + 4, 12, (wide4){{corners[1].y, corners[1].z, corners[2].x}, corners[2].y});
    wide4_scatter(floats + 8, 12, (wide4){{corners[2].z, corners[3].x, corners[3].y}, corners[3].z});
}

WIDE_INLINE void store_bytes(float *to, wide value)
{
    wide_store(to, wide_mix(0.5f, 255.5f, wide_clamp(value, 0.0f, 1.0f)));
}

/* The upper two corners tilt out of the cloud, and are lighter than the lower two. */
static void bind_corners(const kkh_grower *grower, const kkh_tuft *tufts, size_t count, const wide4 *node,
                         const wide4 *lean, kkh_hair_binding *bindings)
{
    const uint32_t per_guide = grower->groom->points_per_guide;
    const wide along =
        wide_clamp(wide_times(node->w, 1.0f / (KKH_CLOUD_TIP_HEIGHT * grower->length)), 0.0f, 0.99999f);
    const wide lit =
        wide_mix(KKH_CLOUD_UNDERSIDE, 1.0f, wide_smoothstep(KKH_CLOUD_DARK_Y, KKH_CLOUD_LIT_Y, node->xyz.y));
    const wide middle =
        wide_mix(0.88f, 0.88f + 0.12f * kkh_min(0.3f + 2.0f * grower->style->tousle, 1.0f), lean->xyz.y);
    float places[WIDE], tips[2][WIDE], shades[2][WIDE], sheens[2][WIDE];
    wide_store(places, wide_times(along, (float)(per_guide - 1)));
    for (size_t half = 0; half < 2; half++) {
        const wide shade = wide_add(middle, wide_times(lean->xyz.x, half ? -0.25f : 0.25f));
        store_bytes(tips[half], wide_mul(along, wide_mul(shade, shade)));
        store_bytes(shades[half], wide_mul(shade, lit));
        store_bytes(sheens[half], wide_times(wide_mul(shade, wide_mul(lit, lit)), KKH_PLAIN_SHEEN));
    }
    for (size_t lane = 0; lane < count; lane++) {
        const int32_t before = (int32_t)places[lane];
        const uint32_t point = tufts[lane].guide * per_guide + (uint32_t)before;
        for (size_t corner = 0; corner < 4; corner++)
            bindings[4 * lane + corner] =
                (kkh_hair_binding){point, places[lane] - (float)before, (uint8_t)tips[corner / 2][lane],
                                   (uint8_t)shades[corner / 2][lane], (uint8_t)sheens[corner / 2][lane]};
    }
}

static void shape(const kkh_grower *grower, const kkh_cloud_node *nodes, float width, const kkh_tuft *tufts,
                  uint32_t count)
{
    const kkh_style *style = grower->style;
    const kkh_mesh_builder *mesh = &grower->groom->mesh;
    KKH_ASSERT(mesh->vertex_count + 4 * (count + KKH_BLOCK) <= mesh->vertex_room);
    for (uint32_t first = 0; first < count; first += WIDE) {
        uint32_t lanes[WIDE], cells[WIDE];
        for (uint32_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = first + lane < count ? first + lane : count - 1;
            cells[lane] = tufts[lanes[lane]].cell;
        }
        const wide4 place = wide4_gather(&tufts->across, lanes, TUFT_FLOATS);
        const wide4 lean = wide4_gather(&tufts->tilt, lanes, TUFT_FLOATS);
        const wide4 node = blend_nodes(&nodes->position.x, cells, place.xyz.x, place.xyz.y);
        const wide3 normal = wide3_unit(blend_nodes(&nodes->normal.x, cells, place.xyz.x, place.xyz.y).xyz);
        const wide size = wide_mul(
            wide_min(wide_splat(width), wide_mix(0.4f * width, 0.4f * width + 1.2f, node.w)), place.xyz.z);
        const wide3 other =
            wide3_if_less(wide_abs(normal.x), wide_splat(0.7f), wide3_splat(kkh_v3(1.0f, 0.0f, 0.0f)),
                          wide3_splat(kkh_v3(0.0f, 1.0f, 0.0f)));
        const wide3 east = wide3_unit(wide3_cross(normal, other));
        const wide3 right = wide3_add_scaled(wide3_scale(east, wide_turn_cos(place.w)),
                                             wide3_cross(normal, east), wide_turn_sin(place.w));
        const wide sine = wide_turn_sin(lean.xyz.x);
        const wide3 up = wide3_add_scaled(wide3_scale(wide3_cross(normal, right), wide_turn_cos(lean.xyz.x)),
                                          normal, sine);
        /* Tufts sink as they tilt, so that only `tousle` decides how ragged the outline is. */
        const wide lift = wide_sub(wide_mix(0.15f, 0.15f + 0.6f * style->tousle, lean.xyz.y),
                                   wide_times(sine, 0.75f - 0.6f * style->tousle));
        const wide3 centre = wide3_add_scaled(node.xyz, normal, wide_mul(lift, size));
        wide3 positions[4], normals[4];
        for (size_t corner = 0; corner < 4; corner++) {
            const wide3 offset = wide3_add_scaled(wide3_scale(right, wide_splat(corner % 2 ? 1.0f : -1.0f)),
                                                  up, wide_splat(corner < 2 ? 1.0f : -1.0f));
            positions[corner] = wide3_add_scaled(centre, offset, size);
            normals[corner] = wide3_unit(wide3_add_scaled(normal, offset, wide_splat(0.4f * style->clump)));
        }
        const size_t vertex = mesh->vertex_count + 4 * (size_t)first;
        const wide half = wide_splat(KKH_TUFT_REACH);
        scatter_corners(mesh->positions + vertex, positions);
        scatter_corners(mesh->normals + vertex, normals);
        for (size_t row = 0; row < 2; row++) {
            const wide v = row ? wide_add(lean.w, half) : wide_sub(lean.w, half);
            wide4_scatter(mesh->uvs + 2 * vertex + 4 * row, 8,
                          (wide4){{wide_sub(lean.xyz.z, half), v, wide_add(lean.xyz.z, half)}, v});
        }
        bind_corners(grower, tufts + first, count - first < WIDE ? count - first : WIDE,
                     &(wide4){normal, node.w}, &lean, grower->groom->bindings + vertex);
    }
}

const kkh_tuft_kernels KKH_WIDE_NAME(kkh_tuft_shaper) = {shape};

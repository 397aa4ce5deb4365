#include "hostile.h"

#include "base/maths.h"
#include "image/png_write.h"
#include "support/people.h"

#include <string.h>

const float hostile_skin[3] = {0.8f, 0.6f, 0.48f};

/* A copy of the default person's skin between two heights, moved along its normals. */
typedef struct shell {
    const char *path;
    float bottom, top, offset; /* metres */
    const char *settings;      /* lines of the .mhclo */
    const char *material;      /* lines of the .mhmat */
    uint32_t gaps;             /* every so many triangles one is left out; 0 for none */
} shell;

#define CLAIMS_ALL "delete_verts\n0 - 15127 15328 - 19157\n"

static const shell shells[] = {
    {"clothes/suit.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseColor 0.1 0.3 0.1", 0},
    {"clothes/underwear.mhclo", 0.9f, 1.05f, 0.002f, "z_depth 30\n", "diffuseColor 0.3 0.1 0.3", 0},
    {"clothes/no opacity.mhclo", 0.55f, 1.39f, 0.005f, CLAIMS_ALL, "opacity 0\ndiffuseColor 0 0 1", 0},
    {"clothes/glass.mhclo", 0.55f, 1.39f, 0.008f, "z_depth 70\n" CLAIMS_ALL, "opacity 0.1", 0},
    {"clothes/gauze.mhclo", 0.55f, 1.39f, 0.008f, "z_depth 60\n" CLAIMS_ALL, "diffuseTexture gauze.png", 0},
    {"clothes/windows.mhclo", 0.55f, 1.39f, 0.006f, CLAIMS_ALL, "diffuseTexture windows.png", 0},
    {"clothes/masked.mhclo", 0.55f, 1.39f, 0.006f, CLAIMS_ALL, "transparencymapTexture gauze.png", 0},
    {"clothes/net.mhclo", 0.55f, 1.39f, 0.006f, "z_depth 65\n" CLAIMS_ALL, "diffuseColor 0 0 0", 3},
    {"clothes/greedy hat.mhclo", 1.62f, 2.0f, 0.01f, "z_depth 80\n" CLAIMS_ALL, "", 0},
    {"clothes/band.mhclo", 1.17f, 1.25f, 0.004f, CLAIMS_ALL, "diffuseColor 1 0 0", 0},
    {"clothes/sunken.mhclo", 0.55f, 1.39f, -0.04f, "z_depth 90\n" CLAIMS_ALL, "diffuseColor 0 1 0", 0},
    {"clothes/nude.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseTexture nude.png", 0},
    {"clothes/striped.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseTexture stripes.png", 0},
    {"clothes/half striped.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseTexture half.png", 0},
    {"clothes/glowing.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseColor 0 0 0\nemissiveColor 0.8 0.6 0.48", 0},
    {"clothes/hair.mhclo", 0.55f, 1.39f, 0.005f, "", "diffuseColor 0 0.5 0.5", 0},
    {"hair/wig.mhclo", 1.6f, 2.0f, 0.03f, CLAIMS_ALL, "", 0},
    {"teeth/second skin.mhclo", 0.55f, 1.39f, 0.02f, "", "diffuseTexture nude.png", 0},
    {"teeth/briefs.mhclo", 0.78f, 0.86f, 0.02f, "", "diffuseTexture nude.png", 0},
    {"hair/loincloth.mhclo", 0.78f, 0.86f, 0.02f, "", "diffuseTexture nude.png", 0},
    {"clothes/balloon.mhclo", 1.0f, 1.12f, 0.15f, "", "diffuseTexture nude.png", 0},
    {"proxymeshes/swollen.proxy", 0.3f, 1.45f, 0.02f, "", "", 0}};

#define RECIPE(name, rest) "{\"format\": \"kkh-garment\", \"version\": 1, \"name\": \"" name "\", " rest "}"

static const char *const recipes[] = {
    RECIPE("painted", "\"like\": \"gown\", \"details\": [{\"level\": [0, 5], \"colour\": [0.8, 0.6, 0.48]}]"),
    RECIPE("open front", "\"slot\": \"dress\", \"pieces\": [{\"shape\": \"top\", \"level\": [-0.3, 2.6], "
                         "\"opening\": 0.07}, {\"shape\": \"trousers\", \"level\": [2.8, 4]}]"),
    RECIPE("belt",
           "\"slot\": \"bottom\", \"layer\": 1, \"pieces\": [{\"shape\": \"skirt\", \"level\": [2.2, 2.7]}]"),
    RECIPE("base layer", "\"like\": \"gloves\"")};

static kkh_memory_file files[80];
static size_t file_count;

static void add_file(const char *path, const char *suffix, kkh_writer *content)
{
    kkh_writer name = {.arena = content->arena};
    kkh_write_format(&name, "%s%s", path, suffix);
    kkh_write_u8(&name, 0);
    static kkh_arena kept[KKH_COUNT_OF(files)]; /* so that leak checkers can still reach them */
    kept[file_count] = name.arena;
    assert_false(kept[file_count].failed);
    files[file_count++] = (kkh_memory_file){(const char *)name.data, content->data, content->size};
}

static void add_text(const char *path, const char *suffix, const char *text)
{
    kkh_writer content = {0};
    kkh_write_text(&content, text);
    add_file(path, suffix, &content);
}

/* `alpha` is that of the middle of the image, or of all of it. */
static void add_texture(const char *path, uint8_t alpha, bool everywhere)
{
    uint8_t pixels[16][16][4];
    for (size_t y = 0; y < 16; y++)
        for (size_t x = 0; x < 16; x++)
            memcpy(pixels[y][x], (uint8_t[]){204, 153, 122, everywhere || (x > 6 && x < 10) ? alpha : 255},
                   4);
    kkh_writer content = {0};
    kkh_png_write(&content, pixels[0][0], 16, 16);
    add_file(path, "", &content);
}

/* Pink and green, each far from the skin. A small copy of the image mixes them into its colour.
 * Columns from `width` on are blue. */
static void add_stripes(const char *path, size_t width)
{
    enum {
        SIDE = 512,
        STRIPE = 4
    };
    static const uint8_t colours[3][4] = {{255, 90, 165, 255}, {130, 193, 35, 255}, {0, 0, 255, 255}};
    static uint8_t pixels[SIDE * SIDE][4];
    for (size_t at = 0; at < KKH_COUNT_OF(pixels); at++)
        memcpy(pixels[at], colours[at % SIDE < width ? at / STRIPE % 2 : 2], 4);
    kkh_writer content = {0};
    kkh_png_write(&content, pixels[0], SIDE, SIDE);
    add_file(path, "", &content);
}

static void add_shell(const kkh_body *body, const shell *wanted)
{
    static uint32_t numbers[1 << 15];
    memset(numbers, 0, sizeof numbers);
    const char *name = strchr(wanted->path, '/') + 1;
    kkh_writer rows = {0}, obj = {0};
    kkh_write_format(&rows, "obj_file %s.obj\nmaterial %s.mhmat\n%sverts\n", name, name, wanted->settings);
    uint32_t count = 0;
    for (uint32_t first = 0; first < body->surfaces[0].index_count; first += 3) {
        const uint32_t *corners = body->indices + first;
        const kkh_box box = kkh_box_of(body->positions, corners, 3);
        if (box.low.y < wanted->bottom || box.high.y > wanted->top || box.low.x < -0.3f ||
            box.high.x > 0.3f || (wanted->gaps > 0 && first / 3 % wanted->gaps == 0))
            continue;
        for (size_t at = 0; at < 3; at++) {
            const unsigned id = body->source_vertex[corners[at]];
            const kkh_vec3 place = kkh_v3_at(body->positions, corners[at]);
            const kkh_vec3 offset =
                kkh_v3_scale(kkh_v3_at(body->normals, corners[at]), 1e5f * wanted->offset);
            if (numbers[id] != 0)
                continue;
            numbers[id] = ++count;
            kkh_write_format(&rows, "%u %u %u 1 0 0 %de-4 %de-4 %de-4\n", id, id, id, (int)offset.x,
                             (int)offset.y, (int)offset.z);
            kkh_write_format(&obj, "v 0 0 0\nvt %de-3 %de-3\n", (int)(500.0f + 1000.0f * place.x),
                             (int)(700.0f * place.y));
        }
        kkh_write_text(&obj, "f");
        for (size_t at = 0; at < 3; at++)
            kkh_write_format(&obj, " %u/%u", (unsigned)numbers[body->source_vertex[corners[at]]],
                             (unsigned)numbers[body->source_vertex[corners[at]]]);
        kkh_write_text(&obj, "\n");
    }
    add_file(wanted->path, "", &rows);
    add_file(wanted->path, ".obj", &obj);
    add_text(wanted->path, ".mhmat", wanted->material);
}

const kkh_assets *hostile_assets(void)
{
    static kkh_assets *assets;
    if (assets)
        return assets;
    kkh_look *look = kkh_look_create(test_pack(), NULL);
    kkh_human *human = must_bake(look, (kkh_bake_options){.flags = BARE});
    for (size_t at = 0; at < KKH_COUNT_OF(shells); at++)
        add_shell(kkh_human_body(human), &shells[at]);
    kkh_human_destroy(human);
    kkh_look_destroy(look);
    for (size_t at = 0; at < KKH_COUNT_OF(recipes); at++)
        add_text((const char[]){(char)('a' + at), '\0'}, ".json", recipes[at]);
    add_texture("gauze.png", 60, true);
    add_texture("windows.png", 0, false);
    add_texture("nude.png", 255, true);
    add_stripes("stripes.png", 512);
    add_stripes("half.png", 256);
    assets = kkh_assets_open_memory(files, file_count, NULL, NULL);
    assert_non_null(assets);
    return assets;
}

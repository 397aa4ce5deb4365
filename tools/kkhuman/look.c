/* From a LOOK and the options that change it, to a look. */
#include "person.h"

#include "base/decimal.h"
#include "base/file.h"
#include "base/text.h"
#include "garment/recipe/prints.h"
#include "look/code/code.h"

#include <stdio.h>
#include <string.h>

const cli_option cli_look_options[] = {
    {"--set", "NAME=VALUE", "set a slider; 'kkhuman sliders' lists them", CLI_REPEATED},
    {"--skin", "#RRGGBB", "the colour of the skin", CLI_ONCE},
    {"--iris", "#RRGGBB", "the colour of the eyes", CLI_ONCE},
    {"--mark", "NAME[=#RRGGBB][@STRENGTH]",
     "add a mark, at a strength from 0 to 1; 'none' takes off all before it", CLI_REPEATED},
    {"--brows", "SHAPE[=#RRGGBB]", "the shape and colour of the brows; 'none' is the plain shape", CLI_ONCE},
    {"--lashes", "SHAPE[=#RRGGBB]", "likewise for the lashes", CLI_ONCE},
    {0}};

const cli_option cli_wear_options[] = {
    {"--wear", "GARMENT[=#RRGGBB,...]",
     "put on a garment, in up to 3 colours; 'none' takes off all before it", CLI_REPEATED},
    {"--pattern", "GARMENT=NAME", "print it in its colours: plain, stripes, plaid, dots, flowers and more",
     CLI_REPEATED},
    {"--garment-fit", "GARMENT=AMOUNT", "from -1 (close) to 1 (loose)", CLI_REPEATED},
    {"--tuck", "GARMENT", "tuck a top into the trousers or skirt", CLI_REPEATED},
    {"--hair", "STYLE", "a hairstyle, or 'none'; 'kkhuman styles' lists hair and garments", CLI_ONCE},
    {"--hair-colour", "#ROOT[,#TIP]", "the colour of the hair, each as #RRGGBB", CLI_ONCE},
    {"--hair-length", "FACTOR", "from 0 to 2 times the style's length", CLI_ONCE},
    {"--fringe", "AMOUNT", "from -1 (none) to 1 (down to the brows); 0 is the style's", CLI_ONCE},
    {"--parting", "SIDE", "from -1 (on the right) to 1 (on the left); 0 is the style's", CLI_ONCE},
    {"--hairline", "AMOUNT", "how far it has receded, from 0 to 1 (a bald crown)", CLI_ONCE},
    {"--beard", "STYLE[=#RRGGBB]", "a beard, in the hair's colour or its own; or 'none'", CLI_ONCE},
    {0}};

kkh_status cli_open_assets(cli_run *run)
{
    if (run->assets || !cli_has(run, "--assets"))
        return KKH_OK;
    const kkh_assets_options options = {.size = sizeof options, .reporter = run->reporter};
    run->assets = kkh_assets_open(cli_value(run, "--assets"), &options, &run->error);
    return run->assets ? KKH_OK : cli_failure(run);
}

kkh_wardrobe *cli_open_wardrobe(cli_run *run)
{
    const kkh_wardrobe_options options = {
        .size = sizeof options, .reporter = run->reporter, .assets = run->assets};
    return kkh_wardrobe_create(&options, &run->error);
}

bool cli_read_seed(const char *text, size_t length, uint64_t *seed)
{
    *seed = 0;
    for (size_t at = 0; at < length; at++) {
        const unsigned digit = (unsigned)(text[at] - '0');
        if (digit > 9 || *seed > (UINT64_MAX - digit) / 10)
            return false;
        *seed = *seed * 10 + digit;
    }
    return length > 0;
}

static kkh_status draw_person(cli_run *run, uint64_t seed, kkh_look *look)
{
    if (!run->assets)
        return kkh_look_randomise(look, seed, NULL, &run->error);
    kkh_wardrobe *wardrobe = cli_open_wardrobe(run);
    kkh_hairstyles *styles = wardrobe ? kkh_hairstyles_create(run->assets, NULL, &run->error) : NULL;
    const kkh_random_options options = {
        .size = sizeof options, .assets = run->assets, .wardrobe = wardrobe, .hairstyles = styles};
    const kkh_status status =
        styles ? kkh_look_randomise(look, seed, &options, &run->error) : cli_failure(run);
    kkh_hairstyles_destroy(styles);
    kkh_wardrobe_destroy(wardrobe);
    return status;
}

static kkh_status take_preset(cli_run *run, const char *name, kkh_look *look)
{
    kkh_presets *presets = kkh_presets_create(run->pack, run->assets, &run->reporter, &run->error);
    if (!presets)
        return cli_failure(run);
    const kkh_sculpt_options any_age = cli_any_age();
    const kkh_preset *preset = kkh_presets_find(presets, name);
    const kkh_status status =
        preset ? kkh_look_apply_preset(look, preset, &any_age, &run->error)
               : kkh_fail(&run->error, KKH_ERROR_NOT_FOUND,
                          "there is no preset \"%.80s\"; 'kkhuman styles' lists them", name);
    kkh_presets_destroy(presets);
    return status;
}

static kkh_status read_look(cli_run *run, const char *text, kkh_look *look)
{
    const kkh_span span = kkh_span_trim(kkh_span_of(text));
    if (kkh_span_equals_any_case(span, "default"))
        return KKH_OK;
    if (kkh_span_starts_with(span, CLI_PRESET))
        return take_preset(run, span.start + strlen(CLI_PRESET), look);
    if (kkh_span_starts_with(span, CLI_RANDOM) || kkh_span_equals(span, "random")) {
        const size_t skipped = strlen(CLI_RANDOM);
        uint64_t seed = 0;
        if (span.length < skipped || !cli_read_seed(span.start + skipped, span.length - skipped, &seed))
            return kkh_fail(&run->error, KKH_ERROR_ARGUMENT,
                            "\"%s\": a random person is random:SEED, with a whole number below 2^64", text);
        return draw_person(run, seed, look);
    }
    const bool exists = kkh_file_kind_of(text) != KKH_FILE_ABSENT;
    if (exists || cli_has_extension(text, ".kkhuman") || cli_has_extension(text, ".mhm") ||
        cli_has_extension(text, ".json") || (strchr(text, '/') && !kkh_code_is_in_text(span)))
        return kkh_look_load(look, text, &run->reporter, &run->error);
    if (kkh_code_is_in_text(span))
        return kkh_look_from_code(look, text, &run->error);
    return kkh_fail(&run->error, KKH_ERROR_FILE,
                    "\"%.*s\" is no file, and is not a share code, 'default', 'random:SEED' or 'preset:NAME'",
                    KKH_SPAN_ARGS(span));
}

/* An ancestry's value also goes in `ancestry`. */
static kkh_status set_slider(cli_run *run, kkh_look *look, const char *text, float ancestry[3])
{
    const char *name = NULL;
    float value = 0.0f;
    KKH_TRY(cli_assignment(run, "--set", text, &name, &value));
    const uint32_t index = kkh_pack_find_slider(run->pack, name, &run->error);
    if (index == KKH_NONE)
        return cli_failure(run);
    const kkh_slider *slider = kkh_pack_slider(run->pack, index);
    if (value < slider->minimum || value > slider->maximum)
        kkh_note(&run->reporter, KKH_NOTE_CLAMPED, name, "%s runs from %s to %s, so %s is clamped.", name,
                 kkh_decimal(slider->minimum).text, kkh_decimal(slider->maximum).text,
                 kkh_decimal(value).text);
    for (int at = 0; at < 3; at++)
        if (index == kkh_look_macro_slider(look, (kkh_macro)(KKH_MACRO_AFRICAN + at)))
            ancestry[at] = kkh_clamp(value, 0.0f, 1.0f);
    return kkh_look_set_at(look, index, value);
}

/* Each ancestry rescales the other two, so three that are given are set again together. */
static kkh_status set_sliders(cli_run *run, kkh_look *look)
{
    float ancestry[3] = {NAN, NAN, NAN};
    for (size_t index = 0; cli_value_at(run, "--set", index); index++)
        KKH_TRY(set_slider(run, look, cli_value_at(run, "--set", index), ancestry));
    (void)kkh_look_set_ancestry(look, ancestry[0], ancestry[1], ancestry[2]);
    return KKH_OK;
}

/* The # is optional, since a shell takes it for the start of a comment. */
static kkh_status read_colour(cli_run *run, const char *option, kkh_span text, float colour[3])
{
    static const char digits[] = "0123456789abcdef";
    const kkh_span hex = kkh_span_trim(text);
    const size_t start = kkh_span_starts_with(hex, "#") ? 1 : 0;
    unsigned value = 0;
    bool sound = hex.length == start + 6;
    for (size_t at = start; sound && at < hex.length; at++) {
        const char *digit = strchr(digits, kkh_ascii_lower(hex.start[at]));
        sound = digit != NULL;
        value = value * 16 + (digit ? (unsigned)(digit - digits) : 0);
    }
    if (!sound)
        return cli_fail_usage(run, "%s takes a colour such as #c68863, not \"%.*s\"", option,
                              KKH_SPAN_ARGS(text));
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (float)(value >> (16 - 8 * channel) & 255) / 255.0f;
    return KKH_OK;
}

static kkh_status set_colour(cli_run *run, const char *option, kkh_span text, kkh_look_colour which,
                             kkh_look *look)
{
    float colour[3];
    KKH_TRY(read_colour(run, option, text, colour));
    return kkh_look_set_colour(look, which, colour);
}

static kkh_status set_colours(cli_run *run, kkh_look *look)
{
    if (cli_has(run, "--skin"))
        KKH_TRY(set_colour(run, "--skin", kkh_span_of(cli_value(run, "--skin")), KKH_COLOUR_SKIN, look));
    if (cli_has(run, "--iris"))
        KKH_TRY(set_colour(run, "--iris", kkh_span_of(cli_value(run, "--iris")), KKH_COLOUR_IRIS, look));
    const char *hair = cli_value(run, "--hair-colour");
    if (!hair)
        return KKH_OK;
    const kkh_span root = {hair, strcspn(hair, ",")};
    const kkh_span tip = hair[root.length] ? kkh_span_of(hair + root.length + 1) : root;
    KKH_TRY(set_colour(run, "--hair-colour", root, KKH_COLOUR_HAIR_ROOT, look));
    return set_colour(run, "--hair-colour", tip, KKH_COLOUR_HAIR_TIP, look);
}

static bool is_none(const char *text)
{
    return kkh_span_equals_any_case(kkh_span_trim(kkh_span_of(text)), "none");
}

/* `list` is what follows a garment's first colour: nothing, or more with a comma before each. */
static kkh_status dye(cli_run *run, kkh_look *look, const char *name, const char *list)
{
    static const char *const properties[] = {"colour2", "colour3"};
    for (size_t at = 0; *list; at++) {
        if (at == KKH_COUNT_OF(properties))
            return cli_fail_usage(run, "--wear takes at most three colours for \"%s\"", name);
        const kkh_span text = {list + 1, strcspn(list + 1, ",")};
        float colour[3];
        KKH_TRY(read_colour(run, "--wear", text, colour));
        KKH_TRY(kkh_look_set_property(look, KKH_LOOK_CLOTHES, name, properties[at], colour, &run->error));
        list = text.start + text.length;
    }
    return KKH_OK;
}

/* The name under which the look wears a garment that was typed in any case. */
static kkh_status find_worn(cli_run *run, const kkh_look *look, const char *option, kkh_span typed,
                            const char **name)
{
    for (uint32_t at = 0; (*name = kkh_look_get_item(look, KKH_LOOK_CLOTHES, at)) != NULL; at++)
        if (kkh_span_equals_any_case(kkh_span_trim(typed), *name))
            return KKH_OK;
    return cli_fail_usage(run, "%s: \"%.*s\" is not worn", option, KKH_SPAN_ARGS(typed));
}

static kkh_status set_pattern(cli_run *run, kkh_look *look, const char *text)
{
    kkh_prints prints;
    const char *name = NULL;
    const size_t length = strcspn(text, "=");
    KKH_TRY(find_worn(run, look, "--pattern", (kkh_span){text, length}, &name));
    KKH_TRY(kkh_prints_read(&run->arena.allocator, &prints, &run->error));
    const kkh_span wanted = kkh_span_trim(kkh_span_of(text + length + (text[length] ? 1 : 0)));
    char known[KKH_MOST_PRINTS * (KKH_PRINT_NAME_SIZE + 2)] = "";
    for (uint32_t at = 0; at < prints.count; at++) {
        if (kkh_span_equals_any_case(wanted, prints.items[at].name))
            return kkh_look_set_property(look, KKH_LOOK_CLOTHES, name, "pattern", &(float){(float)(at + 1)},
                                         &run->error);
        (void)snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", at > 0 ? ", " : "",
                       prints.items[at].name);
    }
    return cli_fail_usage(run, "--pattern takes GARMENT=NAME, with one of %s", known);
}

static kkh_status style_garments(cli_run *run, kkh_look *look)
{
    const char *name = NULL;
    for (size_t at = 0; cli_value_at(run, "--pattern", at); at++)
        KKH_TRY(set_pattern(run, look, cli_value_at(run, "--pattern", at)));
    for (size_t at = 0; cli_value_at(run, "--garment-fit", at); at++) {
        float fit = 0.0f;
        KKH_TRY(cli_assignment(run, "--garment-fit", cli_value_at(run, "--garment-fit", at), &name, &fit));
        KKH_TRY(find_worn(run, look, "--garment-fit", kkh_span_of(name), &name));
        if (fabsf(fit) > 1.0f)
            return cli_fail_usage(run, "--garment-fit takes a number from -1 to 1");
        KKH_TRY(kkh_look_set_property(look, KKH_LOOK_CLOTHES, name, "fit", &fit, &run->error));
    }
    for (size_t at = 0; cli_value_at(run, "--tuck", at); at++) {
        KKH_TRY(find_worn(run, look, "--tuck", kkh_span_of(cli_value_at(run, "--tuck", at)), &name));
        KKH_TRY(kkh_look_set_property(look, KKH_LOOK_CLOTHES, name, "tuck", &(float){1.0f}, &run->error));
    }
    return KKH_OK;
}

static kkh_status wear(cli_run *run, const kkh_wardrobe *wardrobe, kkh_look *look, const char *text)
{
    if (is_none(text))
        return kkh_look_take_off(look, NULL);
    const kkh_span typed = kkh_span_trim((kkh_span){text, strcspn(text, "=")});
    const char *name = kkh_arena_text(&run->arena, typed.start, typed.length);
    if (!name)
        return kkh_fail_memory(&run->error);
    static const float untinted[3] = {1.0f, 1.0f, 1.0f};
    float colour[3];
    const char *equals = strchr(text, '=');
    const kkh_span first = equals ? (kkh_span){equals + 1, strcspn(equals + 1, ",")} : kkh_span_of("");
    if (equals)
        KKH_TRY(read_colour(run, "--wear", first, colour));
    kkh_status status = kkh_assets_find(run->assets, KKH_ASSET_CLOTHES, name)
                            ? kkh_look_wear(look, name, equals ? colour : untinted, &run->error)
                            : kkh_wardrobe_wear(wardrobe, look, name, equals ? colour : NULL, &run->error);
    /* A look may name what only the game has. The bake reports it. */
    if (status == KKH_ERROR_NOT_FOUND)
        status = kkh_look_wear(look, name, equals ? colour : NULL, &run->error);
    KKH_TRY(status);
    KKH_TRY(find_worn(run, look, "--wear", typed, &name));
    return dye(run, look, name, first.start + first.length);
}

static kkh_status wear_all(cli_run *run, kkh_look *look)
{
    if (!cli_has(run, "--wear"))
        return KKH_OK;
    kkh_wardrobe *wardrobe = cli_open_wardrobe(run);
    kkh_status status = wardrobe ? KKH_OK : cli_failure(run);
    for (size_t index = 0; status == KKH_OK && cli_value_at(run, "--wear", index); index++)
        status = wear(run, wardrobe, look, cli_value_at(run, "--wear", index));
    kkh_wardrobe_destroy(wardrobe);
    return status;
}

static kkh_status set_beard(cli_run *run, kkh_look *look, const char *text)
{
    if (is_none(text))
        return kkh_look_remove_item(look, KKH_LOOK_BEARD, NULL);
    const kkh_span typed = kkh_span_trim((kkh_span){text, strcspn(text, "=")});
    const char *name = kkh_arena_text(&run->arena, typed.start, typed.length);
    if (!name)
        return kkh_fail_memory(&run->error);
    KKH_TRY(kkh_look_add_item(look, KKH_LOOK_BEARD, name, &run->error));
    const char *equals = strchr(text, '=');
    if (!equals)
        return KKH_OK;
    float colour[3];
    KKH_TRY(read_colour(run, "--beard", kkh_span_of(equals + 1), colour));
    return kkh_look_set_property(look, KKH_LOOK_BEARD, NULL, "colour", colour, &run->error);
}

/* The option is named after the property. */
static kkh_status set_hair_number(cli_run *run, kkh_look *look, const char *option, float least)
{
    float value = 0.0f;
    if (!cli_has(run, option))
        return KKH_OK;
    KKH_TRY(cli_float(run, option, least, 1.0f, &value));
    return kkh_look_set_property(look, KKH_LOOK_HAIR, NULL, option + strlen("--"), &value, &run->error);
}

static kkh_status set_hair(cli_run *run, kkh_look *look)
{
    const char *style = cli_value(run, "--hair");
    if (style)
        KKH_TRY(kkh_look_set_hair(look, is_none(style) ? NULL : style, &run->error));
    const char *beard = cli_value(run, "--beard");
    if (beard)
        KKH_TRY(set_beard(run, look, beard));
    KKH_TRY(set_hair_number(run, look, "--fringe", -1.0f));
    KKH_TRY(set_hair_number(run, look, "--parting", -1.0f));
    KKH_TRY(set_hair_number(run, look, "--hairline", 0.0f));
    float length = kkh_look_get_hair_length(look);
    KKH_TRY(cli_float(run, "--hair-length", 0.0f, 2.0f, &length));
    return kkh_look_set_hair_length(look, length);
}

/* NAME[=#RRGGBB][@STRENGTH] */
static kkh_status add_to_face(cli_run *run, const char *option, const char *text, kkh_look_slot slot,
                              kkh_look *look)
{
    const size_t before_strength = slot == KKH_LOOK_MARKS ? strcspn(text, "@") : strlen(text);
    const size_t before_colour = strcspn(text, slot == KKH_LOOK_MARKS ? "=@" : "=");
    const kkh_span typed = kkh_span_trim((kkh_span){text, before_colour});
    const char *name = kkh_arena_text(&run->arena, typed.start, typed.length);
    if (!name)
        return kkh_fail_memory(&run->error);
    if (is_none(name) && slot == KKH_LOOK_MARKS)
        return kkh_look_remove_item(look, slot, NULL);
    KKH_TRY(is_none(name) ? kkh_look_remove_item(look, slot, NULL)
                          : kkh_look_add_item(look, slot, name, &run->error));
    const char *item = slot == KKH_LOOK_MARKS ? name : NULL;
    float value[3];
    if (text[before_colour] == '=') {
        KKH_TRY(read_colour(
            run, option, (kkh_span){text + before_colour + 1, before_strength - before_colour - 1}, value));
        KKH_TRY(kkh_look_set_property(look, slot, item, "colour", value, &run->error));
    }
    if (text[before_strength] == '\0')
        return KKH_OK;
    const char *strength = text + before_strength + 1;
    if (!kkh_span_to_float(kkh_span_trim(kkh_span_of(strength)), value) || value[0] < 0.0f || value[0] > 1.0f)
        return cli_fail_usage(run, "%s takes a strength from 0 to 1 after the @, not \"%s\"", option,
                              strength);
    return kkh_look_set_property(look, slot, item, "strength", value, &run->error);
}

static kkh_status set_face(cli_run *run, kkh_look *look)
{
    for (size_t index = 0; cli_value_at(run, "--mark", index); index++)
        KKH_TRY(add_to_face(run, "--mark", cli_value_at(run, "--mark", index), KKH_LOOK_MARKS, look));
    if (cli_has(run, "--brows"))
        KKH_TRY(add_to_face(run, "--brows", cli_value(run, "--brows"), KKH_LOOK_BROWS, look));
    if (cli_has(run, "--lashes"))
        KKH_TRY(add_to_face(run, "--lashes", cli_value(run, "--lashes"), KKH_LOOK_LASHES, look));
    return KKH_OK;
}

kkh_status cli_load_look(cli_run *run, const char *text, cli_person *person)
{
    if (text)
        KKH_TRY(cli_open_pack(run));
    KKH_TRY(cli_open_assets(run));
    person->look = kkh_look_create(text ? run->pack : NULL, &run->error);
    if (!person->look)
        return cli_failure(run);
    if (text)
        KKH_TRY(read_look(run, text, person->look));
    if (text)
        KKH_TRY(set_sliders(run, person->look));
    KKH_TRY(set_colours(run, person->look));
    KKH_TRY(set_face(run, person->look));
    KKH_TRY(set_hair(run, person->look));
    KKH_TRY(wear_all(run, person->look));
    return style_garments(run, person->look);
}

#include "makehuman/mhmat.h"

#include "base/maths.h"
#include "io/folder.h"

static const struct {
    const char *key;
    const char *switch_name; /* after "shaderConfig" */
} map_names[KKH_MHMAT_MAPS] = {{"diffuseTexture", "diffuse"},
                               {"normalmapTexture", "normal"},
                               {"aomapTexture", "ambientOcclusion"},
                               {"transparencymapTexture", "transparency"}};

/* As in MakeHuman, any other word is false: its exporters have written "None". */
static kkh_status read_flag(kkh_text *text, bool *flag)
{
    static const char *const words[] = {"true", "yes", "enabled", "1"};
    const kkh_span word = kkh_span_take_word(&text->line);
    *flag = false;
    for (size_t at = 0; at < KKH_COUNT_OF(words); at++)
        *flag = *flag || kkh_span_equals_any_case(word, words[at]);
    return KKH_OK;
}

static bool is_none(kkh_span value)
{
    return kkh_span_equals_any_case(kkh_span_trim(value), "none");
}

static kkh_status read_shares(kkh_text *text, float *values, size_t count, kkh_error *error)
{
    if (is_none(text->line))
        return KKH_OK;
    for (size_t at = 0; at < count; at++) {
        KKH_TRY(kkh_text_float(text, &values[at], error));
        values[at] = kkh_clamp(values[at], 0.0f, 1.0f);
    }
    return KKH_OK;
}

static kkh_status read_line(kkh_text *text, kkh_mhmat *mhmat, bool *map_is_on, kkh_error *error)
{
    const kkh_span key = kkh_span_take_word(&text->line);
    if (kkh_span_equals_any_case(key, "diffuseColor"))
        return read_shares(text, mhmat->diffuse, 3, error);
    if (kkh_span_equals_any_case(key, "emissiveColor"))
        return read_shares(text, mhmat->emissive, 3, error);
    if (kkh_span_equals_any_case(key, "normalmapIntensity"))
        return read_shares(text, &mhmat->normal_strength, 1, error);
    if (kkh_span_equals_any_case(key, "transparencymapIntensity"))
        return read_shares(text, &mhmat->transparency_strength, 1, error);
    if (kkh_span_equals_any_case(key, "opacity"))
        return read_shares(text, &mhmat->opacity, 1, error);
    if (kkh_span_equals_any_case(key, "transparent"))
        return read_flag(text, &mhmat->transparent);
    if (kkh_span_equals_any_case(key, "backfaceCull"))
        return read_flag(text, &mhmat->culls_back_faces);
    if (kkh_span_equals_any_case(key, "autoBlendSkin"))
        return read_flag(text, &mhmat->blends_skin);
    const bool is_switch = kkh_span_equals_any_case(key, "shaderConfig");
    const kkh_span name = is_switch ? kkh_span_take_word(&text->line) : key;
    for (size_t map = 0; map < KKH_MHMAT_MAPS; map++) {
        if (is_switch && kkh_span_equals_any_case(name, map_names[map].switch_name))
            return read_flag(text, &map_is_on[map]);
        if (kkh_span_equals_any_case(key, map_names[map].key))
            mhmat->maps[map] = (kkh_asset_link){
                is_none(text->line) ? kkh_span_of("") : kkh_path_unquoted(text->line), text->line_number};
    }
    return KKH_OK;
}

kkh_status kkh_mhmat_read(kkh_bytes bytes, kkh_mhmat *mhmat, kkh_error *error)
{
    kkh_text text;
    bool map_is_on[KKH_MHMAT_MAPS] = {true, true, true, true};
    *mhmat = (kkh_mhmat){.diffuse = {1.0f, 1.0f, 1.0f},
                         .opacity = 1.0f,
                         .normal_strength = 1.0f,
                         .transparency_strength = 1.0f,
                         .culls_back_faces = true};
    KKH_TRY(kkh_text_open(&text, bytes.data, bytes.size, error));
    while (kkh_text_next_line(&text))
        KKH_TRY(read_line(&text, mhmat, map_is_on, error));
    for (size_t map = 0; map < KKH_MHMAT_MAPS; map++)
        if (!map_is_on[map])
            mhmat->maps[map].path.length = 0;
    return KKH_OK;
}

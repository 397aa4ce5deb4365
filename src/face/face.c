#include "face/face.h"

#include "face/mesh.h"
#include "look/look.h"

#include <string.h>

/* A .mhm leaves its hair asset white, so that the asset's own picture shows. That is no colour for brows. */
static bool is_untinted(const kkh_look *look)
{
    return look->hair.uuid[0] != '\0' && look->hair_root[0] == 1.0f && look->hair_root[1] == 1.0f &&
           look->hair_root[2] == 1.0f;
}

bool kkh_complexion_update(kkh_complexion *complexion, const kkh_look *look, const kkh_part_paint *paint)
{
    static const float brown[3] = {0.23f, 0.15f, 0.10f};
    kkh_complexion now = {.years = kkh_age_to_years(kkh_look_macro(look, KKH_MACRO_AGE))};
    now.manliness = kkh_smoothstep(0.3f, 0.85f, kkh_look_macro(look, KKH_MACRO_GENDER)) *
                    kkh_smoothstep(11.0f, 22.0f, now.years);
    memcpy(now.skin, look->skin, sizeof now.skin);
    memcpy(now.hair, is_untinted(look) ? brown : look->hair_root, sizeof now.hair);
    const bool differs =
        paint->first || memcmp((const void *)complexion, (const void *)&now, sizeof now) != 0;
    *complexion = now;
    return differs;
}

kkh_status kkh_face_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    (void)look;
    const kkh_face_survey *survey = NULL;
    KKH_TRY(kkh_face_survey_get(wearer, &survey, error));
    if (!survey)
        return KKH_OK;
    KKH_TRY(kkh_add_skin(wearer, survey, parts, error));
    KKH_TRY(kkh_add_eyes(wearer, survey, parts, error));
    KKH_TRY(kkh_add_teeth(wearer, survey, parts, error));
    return kkh_add_brows_and_lashes(wearer, survey, parts, error);
}

#include "dress/face.h"

#include "dress/face_mesh.h"
#include "look/look.h"

#include <string.h>

bool kkh_complexion_update(kkh_complexion *complexion, const kkh_look *look, const kkh_part_paint *paint)
{
    kkh_complexion now = {.years = kkh_age_to_years(kkh_look_macro(look, KKH_MACRO_AGE))};
    now.manliness = kkh_smoothstep(0.3f, 0.85f, kkh_look_macro(look, KKH_MACRO_GENDER)) *
                    kkh_smoothstep(11.0f, 22.0f, now.years);
    memcpy(now.skin, look->skin, sizeof now.skin);
    memcpy(now.hair, look->hair_root, sizeof now.hair);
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

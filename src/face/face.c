#include "face/face.h"

#include "face/brows.h"
#include "skin/skin.h"

kkh_status kkh_face_parts(const kkh_wearer *wearer, const kkh_look *look, kkh_parts *parts, kkh_error *error)
{
    (void)look;
    const kkh_skin_survey *survey = NULL;
    KKH_TRY(kkh_skin_survey_get(wearer, &survey, error));
    if (!survey)
        return KKH_OK;
    KKH_TRY(kkh_add_skin(wearer, survey, parts, error));
    KKH_TRY(kkh_add_eyes(wearer, survey, parts, error));
    KKH_TRY(kkh_add_teeth(wearer, survey, parts, error));
    return kkh_add_brows_and_lashes(wearer, survey, parts, error);
}

#include "face/face.h"

#include "face/brows.h"
#include "skin/skin.h"

kkh_status kkh_face_parts(const kkh_wearer *wearer, kkh_index_list skin_triangles, const kkh_look *look,
                          kkh_parts *parts, kkh_error *error)
{
    const kkh_skin_survey *survey = NULL;
    KKH_TRY(kkh_skin_survey_get(wearer, &survey, error));
    if (!survey)
        return KKH_OK;
    KKH_TRY(kkh_add_skin(&(kkh_marked_skin){wearer, survey, skin_triangles}, look, parts, error));
    KKH_TRY(kkh_add_eyes(wearer, survey, parts, error));
    KKH_TRY(kkh_add_teeth(wearer, survey, parts, error));
    return kkh_add_brows_and_lashes(wearer, survey, look, parts, error);
}

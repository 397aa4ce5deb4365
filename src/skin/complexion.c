#include "skin/complexion.h"

#include "base/maths.h"
#include "look/ids.h"
#include "look/look.h"

#include <string.h>

/* A .mhm leaves its hair asset white, so that the asset's own texture shows. That is no colour for brows. */
static bool is_untinted(const kkh_look *look)
{
    const kkh_look_item *hair = kkh_look_hair(look);
    const float *root = hair->colours[KKH_ITEM_ROOT];
    const bool is_asset = hair->uuid[0] || (hair->name[0] && kkh_name_id(hair->name) == KKH_NONE);
    return is_asset && root[0] == 1.0f && root[1] == 1.0f && root[2] == 1.0f;
}

bool kkh_complexion_update(kkh_complexion *complexion, const kkh_look *look, const kkh_part_paint *paint)
{
    static const float brown[3] = {0.23f, 0.15f, 0.10f};
    kkh_complexion now = {.years = kkh_age_to_years(kkh_look_macro(look, KKH_MACRO_AGE))};
    now.masculinity = kkh_smoothstep(0.3f, 0.85f, kkh_look_macro(look, KKH_MACRO_GENDER)) *
                      kkh_smoothstep(11.0f, 22.0f, now.years);
    memcpy(now.skin, kkh_look_skin(look), sizeof now.skin);
    memcpy(now.hair, is_untinted(look) ? brown : kkh_look_hair(look)->colours[KKH_ITEM_ROOT],
           sizeof now.hair);
    const bool differs =
        paint->first || memcmp((const void *)complexion, (const void *)&now, sizeof now) != 0;
    *complexion = now;
    return differs;
}

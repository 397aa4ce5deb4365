#include "fitted/slots.h"

#include "base/text.h"
#include "part/part.h"

#include <stdio.h>
#include <string.h>

/* The layers are those of the built-in recipes. */
/* clang-format off */
static const kkh_fitted_slot slots[KKH_FITTED_SLOTS] = {
    [KKH_GARMENT_TOP]     = {48, KKH_PLACE_TOP,    false, false, 0.62f, 0.80f, 0.10f,  1.3f, 0.06f},
    [KKH_GARMENT_OUTER]   = {60, 0,                false, false, 0.45f, 0.88f, 0.08f,  1.6f, 0.15f},
    [KKH_GARMENT_BOTTOM]  = {46, KKH_PLACE_BOTTOM, false, false, 0.35f, 0.58f, 0.10f,  1.3f, 0.20f},
    [KKH_GARMENT_DRESS]   = {48, KKH_PLACE_TOP | KKH_PLACE_BOTTOM,
                                                   false, false, 0.50f, 0.75f, 0.15f,  1.8f, 0.20f},
    [KKH_GARMENT_SOCKS]   = {20, KKH_PLACE_SOCKS,  false, false, 0.00f, 0.25f, 0.05f,  0.8f, 0.02f},
    [KKH_GARMENT_SHOES]   = {45, KKH_PLACE_SHOES,  false, false, 0.00f, 0.08f, 0.06f,  0.7f, 0.03f},
    [KKH_GARMENT_GLOVES]  = {25, 0,                false, false, 0.40f, 0.85f, 0.01f,  1.2f, 0.03f},
    [KKH_GARMENT_HAT]     = {70, 0,                true,  true,  0.90f, 1.05f, 0.03f,  0.6f, 0.09f},
    [KKH_GARMENT_GLASSES] = {65, 0,                true,  true,  0.85f, 1.00f, 0.015f, 0.3f, 0.03f},
    [KKH_GARMENT_NECK]    = {62, 0,                false, false, 0.72f, 0.90f, 0.02f,  0.8f, 0.06f},
    [KKH_GARMENT_BELT]    = {55, 0,                false, false, 0.45f, 0.72f, 0.03f,  0.8f, 0.08f},
    [KKH_GARMENT_BACK]    = {75, 0,                false, false, 0.50f, 0.88f, 0.05f,  2.0f, 0.30f},
    [KKH_GARMENT_PROP]    = {76, 0,                false, true,  0.00f, 1.10f, 0.004f, 1.5f, 0.20f},
    [KKH_GARMENT_EARS]    = {64, 0,                true,  true,  0.85f, 0.97f, 0.002f, 0.3f, 0.03f},
    [KKH_GARMENT_WRIST]   = {30, 0,                false, false, 0.40f, 0.85f, 0.01f,  1.2f, 0.03f},
    [KKH_FITTED_HAIR]     = {0,  0,                true,  false, 0.90f, 1.05f, 0.03f,  1.0f, 0.08f},
    [KKH_FITTED_BEARD]    = {0,  0,                true,  false, 0.84f, 0.94f, 0.01f,  0.5f, 0.05f},
};
/* clang-format on */

const kkh_fitted_slot *kkh_fitted_slot_at(uint32_t slot)
{
    KKH_ASSERT(slot < KKH_FITTED_SLOTS);
    return &slots[slot];
}

const char *kkh_fitted_slot_name(uint32_t slot)
{
    if (slot < KKH_FITTED_HAIR)
        return kkh_garment_slot_name((kkh_garment_slot)slot);
    return slot == KKH_FITTED_HAIR ? "hair" : "beard";
}

kkh_status kkh_fitted_slot_find(const char *name, uint32_t *slot, kkh_error *error)
{
    kkh_span wanted = kkh_span_trim(kkh_span_of(name));
    if (kkh_span_equals_any_case(wanted, "head") || kkh_span_equals_any_case(wanted, "helmet"))
        wanted = kkh_span_of("hat");
    char known[16 * KKH_FITTED_SLOTS] = "";
    for (uint32_t at = 0; at < KKH_FITTED_SLOTS; at++) {
        if (kkh_span_equals_any_case(wanted, kkh_fitted_slot_name(at))) {
            *slot = at;
            return KKH_OK;
        }
        const size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, "%s%s", at ? ", " : "",
                       kkh_fitted_slot_name(at));
    }
    return kkh_fail(error, KKH_ERROR_NOT_FOUND, "there is no slot \"%.*s\"; the slots are %s",
                    KKH_SPAN_ARGS(wanted), known);
}

/* The little of the mannequin that fitting needs. With this and the garments from a pack's prepared parts,
 * the mannequin is never made. */
#ifndef KKH_GARMENT_MANNEQUIN_REFERENCE_FORM_H
#define KKH_GARMENT_MANNEQUIN_REFERENCE_FORM_H

#include "garment/fit/dress_form.h"
#include "part/part.h"

/* Its members are as in kkh_mannequin. */
typedef struct kkh_reference_form {
    kkh_form_plan plan;
    kkh_oriented_points skin;
    uint32_t skin_count;
    const uint64_t *form_reads;
    kkh_form_plan coarse_plan; /* for the last level of detail, under a budget */
} kkh_reference_form;

/* From the wearer's cache. */
kkh_status kkh_reference_form_get(const kkh_wearer *wearer, const kkh_reference_form **form,
                                  kkh_error *error);

#endif

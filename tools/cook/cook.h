/* The cooker: from MakeHuman's data folder, or MPFB2's, to a pack. */
#ifndef KKH_COOK_COOK_H
#define KKH_COOK_COOK_H

#include "base/sha256.h"

#include <kkhuman/kkhuman.h>

typedef struct cook_result {
    kkh_buffer *file;
    kkh_pack *pack; /* the same, open */
    /* Covers all that came from the data, and nothing that depends on zlib, the simplifier or `commit`. */
    kkh_digest content;
} cook_result;

/* `commit` is recorded as given, and may be NULL. With `compatible` the file is in kk-engine's form. */
kkh_status cook(const char *folder, const char *commit, bool compatible, cook_result *result,
                kkh_error *error);
void cook_result_release(cook_result *result);

#endif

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

typedef enum cook_form {
    COOK_PREPARED,  /* with prepared parts */
    COOK_LEAN,      /* without */
    COOK_COMPATIBLE /* kk-engine's */
} cook_form;

/* `commit` is recorded as given, and may be NULL. */
kkh_status cook(const char *folder, const char *commit, cook_form form, cook_result *result,
                kkh_error *error);
void cook_result_release(cook_result *result);

#endif

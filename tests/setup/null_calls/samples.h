/* Between the calls that generate.py writes and the program that runs them. */
#ifndef KKH_TESTS_NULL_CALLS_SAMPLES_H
#define KKH_TESTS_NULL_CALLS_SAMPLES_H

#include <kkhuman/kkhuman.h>

typedef struct null_call {
    const char *title;
    void (*call)(void);
} null_call;

/* Generated. The list ends with a NULL title. */
extern const null_call null_calls[];
void make_objects(void);

/* Hears of each opaque type that the generated code made, or could not make. */
void note_object(const char *type, const void *object);

enum {
    ZEROS_SIZE = 4 << 20
};

/* Zeros that are large enough for any array. They start with `size`, as an options struct does. */
void *zeros(size_t size);

const char *sample_path(void);
const char *sample_folder(void);

/* Add one here for a type that no export makes from zeros and the other samples. */
const kkh_pack *sample_kkh_pack(void);
const kkh_look *sample_kkh_look(void);
const kkh_human *sample_kkh_human(void);
const kkh_body *sample_kkh_body(void);
const kkh_rig *sample_kkh_rig(void);
const kkh_transform *sample_kkh_transform(void);
const kkh_mesh *sample_kkh_mesh(void);
const kkh_model *sample_kkh_model(void);
const kkh_preset *sample_kkh_preset(void);
const kkh_creator_options *sample_kkh_creator_options(void);

#endif

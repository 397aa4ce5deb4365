#include <kkhuman/speech.h>

#include <stdlib.h>
#include <string.h>

/* Whatever was made must be fit to be made again, and to be sampled. */
static void check_speech(kkh_speech *speech)
{
    if (!speech)
        return;
    const kkh_speech_info *info = kkh_speech_describe(speech);
    kkh_speech *again = kkh_speech_from_visemes(info->keys, info->key_count, info->duration, NULL, NULL);
    float weights[KKH_VISEME_COUNT];
    kkh_speech_sample(speech, 0.5f * info->duration, weights);
    for (size_t viseme = 0; viseme < KKH_VISEME_COUNT; viseme++)
        if (!again || !(weights[viseme] >= 0.0f && weights[viseme] < 1.01f))
            abort();
    kkh_speech_destroy(again);
    kkh_speech_destroy(speech);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *copy = calloc(size + 1, 1);
    if (!copy)
        return 0;
    if (size > 0)
        memcpy(copy, data, size);
    check_speech(kkh_speech_from_text(copy, 0.0f, NULL, NULL));
    check_speech(kkh_speech_from_audio(copy, size / sizeof(float), 8000, NULL, NULL));
    free(copy);
    return 0;
}

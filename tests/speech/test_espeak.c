/* Speech from audio and from text, against the phonemes that espeak-ng says it spoke. */
#include "support/support.h"

#ifdef KKH_HAS_ESPEAK
#include "base/error.h"
#include "base/maths.h"

#include <espeak-ng/speak_lib.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_SAMPLES = 1 << 18,
    MOST_SOUNDS = 256
};

static struct {
    uint32_t rate;
    size_t sample_count;
    float samples[MOST_SAMPLES];
    uint32_t count;
    kkh_viseme_key sounds[MOST_SOUNDS];
} spoken;

static const char *const lines[] = {
    "My mother bought a big map of the mountains in September.",
    "Please bring the lamp and a small hammer up to the bedroom.",
    "The thief climbed through the window, and left no photograph behind.",
    "Do you remember the old captain who sailed to the moon?",
    "I doubt that the baker paid 25 pounds for his apples.",
    "Nobody in the village knows why the blacksmith stopped coming home.",
    "She sees three sheep asleep by the cool pool.",
    "Keep your sword sharp, traveller, because the road beyond the marsh is dangerous."};

static kkh_viseme viseme_of(const char *phoneme)
{
    static const char *const groups[KKH_VISEME_COUNT] = {
        "_", "pbm", "fv", "TD", "td", "kg", "SZ", "sz", "nNl", "r", "aAV", "eE@3", "iIj", "oO0", "uUw"};
    if (strcmp(phoneme, "tS") == 0 || strcmp(phoneme, "dZ") == 0)
        return KKH_VISEME_CH;
    for (kkh_viseme viseme = 0; viseme < KKH_VISEME_COUNT; viseme++)
        if (strchr(groups[viseme], phoneme[0]))
            return viseme;
    return KKH_VISEME_COUNT;
}

static int hear(short *samples, int count, espeak_EVENT *events) /* NOLINT(readability-non-const-parameter) */
{
    for (int at = 0; samples && at < count && spoken.sample_count < MOST_SAMPLES; at++)
        spoken.samples[spoken.sample_count++] = (float)samples[at];
    for (; events->type != espeakEVENT_LIST_TERMINATED; events++)
        if (events->type == espeakEVENT_PHONEME && spoken.count < MOST_SOUNDS)
            spoken.sounds[spoken.count++] =
                (kkh_viseme_key){(float)events->audio_position / 1000.0f, viseme_of(events->id.string), 1.0f};
    return 0;
}

static void speak(const char *voice, const char *line)
{
    if (spoken.rate == 0) {
        const int rate = espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, NULL,
                                           espeakINITIALIZE_PHONEME_EVENTS | espeakINITIALIZE_DONT_EXIT);
        assert_true(rate > 0);
        spoken.rate = (uint32_t)rate;
        espeak_SetSynthCallback(hear);
    }
    spoken.sample_count = spoken.count = 0;
    assert_int_equal(espeak_SetVoiceByName(voice), EE_OK);
    assert_int_equal(espeak_Synth(line, strlen(line) + 1, 0, POS_CHARACTER, 0, espeakCHARS_UTF8, NULL, NULL),
                     EE_OK);
    assert_true(spoken.count > 20 && spoken.sample_count < MOST_SAMPLES);
}

typedef struct tally {
    float hits, tries;
} tally;

static void count_in(tally *count, bool hit)
{
    count->hits += hit ? 1.0f : 0.0f;
    count->tries += 1.0f;
}

static float most_of(const kkh_speech *speech, float from, float to, kkh_viseme first, kkh_viseme last)
{
    float most = 0.0f;
    for (int step = 0; step <= 16; step++) {
        float weights[KKH_VISEME_COUNT];
        float sum = 0.0f;
        kkh_speech_sample(speech, kkh_lerp(from, to, (float)step / 16.0f), weights);
        for (kkh_viseme viseme = first; viseme <= last; viseme++)
            sum += weights[viseme];
        most = kkh_max(most, sum);
    }
    return most;
}

enum {
    CLOSED,
    OPENED,
    SHAPED,
    NEEDLESS,
    MEASURES
};

static void score_audio(tally scores[MEASURES])
{
    kkh_error error;
    kkh_speech *speech =
        kkh_speech_from_audio(spoken.samples, spoken.sample_count, spoken.rate, NULL, &error);
    assert_non_null(speech);
    for (const kkh_viseme_key *sound = spoken.sounds; sound + 1 < spoken.sounds + spoken.count; sound++) {
        const float end = sound[1].start;
        if (sound->viseme == KKH_VISEME_PP) { /* espeak-ng times a stop from its burst */
            count_in(&scores[CLOSED],
                     most_of(speech, sound->start - 0.05f, end, KKH_VISEME_PP, KKH_VISEME_PP) > 0.95f);
        } else if (sound->viseme > KKH_VISEME_PP && sound->viseme < KKH_VISEME_AA) {
            count_in(&scores[NEEDLESS],
                     most_of(speech, sound->start, end, KKH_VISEME_PP, KKH_VISEME_PP) > 0.95f);
        } else if (sound->viseme >= KKH_VISEME_AA && sound->viseme < KKH_VISEME_COUNT &&
                   end - sound->start > 0.08f) {
            const bool round = sound->viseme >= KKH_VISEME_O;
            const float rounded = most_of(speech, sound->start, end, KKH_VISEME_O, KKH_VISEME_U);
            const float spread = most_of(speech, sound->start, end, KKH_VISEME_AA, KKH_VISEME_I);
            count_in(&scores[OPENED], most_of(speech, sound->start, end, KKH_VISEME_RR, KKH_VISEME_U) > 0.3f);
            count_in(&scores[SHAPED], round ? rounded > spread : spread > rounded);
        }
    }
    kkh_speech_destroy(speech);
}

static void lips_follow_the_audio(void **state)
{
    (void)state;
    /* The thresholds were chosen on the first two. */
    static const char *const voices[] = {"en-us", "en+f3", "en-029+m1", "en+f5"};
    for (size_t voice = 0; voice < KKH_COUNT_OF(voices); voice++) {
        tally scores[MEASURES] = {{0}};
        for (size_t line = 0; line < KKH_COUNT_OF(lines); line++) {
            speak(voices[voice], lines[line]);
            score_audio(scores);
        }
        float shares[MEASURES];
        for (size_t at = 0; at < MEASURES; at++)
            shares[at] = 100.0f * scores[at].hits / scores[at].tries;
        printf("%-9s closed on %d%% of p, b and m and %d%% of other consonants; open on %d%% of vowels, and "
               "rightly round or spread on %d%%\n",
               voices[voice], (int)shares[CLOSED], (int)shares[NEEDLESS], (int)shares[OPENED],
               (int)shares[SHAPED]);
        assert_true(shares[CLOSED] > 80.0f && shares[NEEDLESS] < 45.0f);
        assert_true(shares[OPENED] > 80.0f && shares[SHAPED] > 60.0f);
    }
}

/* The consonants that show most, each run of one counted once. */
static void list_lip_sounds(const kkh_viseme_key *keys, uint32_t count, char *letters)
{
    for (uint32_t at = 0; at < count; at++)
        if (keys[at].viseme >= KKH_VISEME_PP && keys[at].viseme <= KKH_VISEME_TH &&
            (at == 0 || keys[at - 1].viseme != keys[at].viseme))
            *letters++ = "PFT"[keys[at].viseme - KKH_VISEME_PP];
    *letters = '\0';
}

static void text_has_the_lip_sounds_that_are_spoken(void **state)
{
    (void)state;
    for (size_t line = 0; line < KKH_COUNT_OF(lines); line++) {
        char ours[MOST_SOUNDS + 1];
        char theirs[MOST_SOUNDS + 1];
        speak("en-us", lines[line]);
        kkh_speech *speech = kkh_speech_from_text(lines[line], 0.0f, NULL, NULL);
        const kkh_speech_info *info = kkh_speech_describe(speech);
        list_lip_sounds(info->keys, info->key_count, ours);
        list_lip_sounds(spoken.sounds, spoken.count, theirs);
        assert_string_equal(ours, theirs);
        assert_float_equal(info->duration * (float)spoken.rate / (float)spoken.sample_count, 1.0f, 0.25f);
        kkh_speech_destroy(speech);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lips_follow_the_audio),
                                       cmocka_unit_test(text_has_the_lip_sounds_that_are_spoken)};
    const int status = RUN_TESTS(tests);
    espeak_Terminate();
    return status;
}
#else
static void it_needs_espeak(void **state)
{
    (void)state;
    test_lacks("espeak-ng");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_needs_espeak)};
    return RUN_TESTS(tests);
}
#endif

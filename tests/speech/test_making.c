/* Making a speech, and sampling it. */
#include "support/support.h"

#include "base/error.h"
#include "base/maths.h"
#include "speech/spelling.h"

#include <stdlib.h>
#include <string.h>

typedef struct letters {
    char text[256];
} letters;

static letters sounds_of(const char *text)
{
    kkh_error error;
    kkh_speech *speech = kkh_speech_from_text(text, 0.0f, NULL, &error);
    if (!speech)
        fail_msg("%s", error.message);
    letters sounds = {{0}};
    const kkh_speech_info *info = kkh_speech_describe(speech);
    for (uint32_t at = 0; at < info->key_count && at + 1 < sizeof sounds.text; at++)
        sounds.text[at] = KKH_VISEME_LETTERS[info->keys[at].viseme];
    kkh_speech_destroy(speech);
    return sounds;
}

static void text_is_read_as_it_is_typed(void **state)
{
    (void)state;
    static const char *const twins[][2] = {{"\xEF\xBB\xBF  HELLO,\r\n\tWorld!\r\n", "hello, world"},
                                           {"don\xE2\x80\x99t", "don't"},
                                           {"caf\xC3\xA9 \xC5\x81\xC3\xB3"
                                            "d\xC5\xBA",
                                            "cafe lodz"},
                                           {"cafe\xCC\x81s", "cafes"},
                                           {"\xE2\x80\x9Cyes\xE2\x80\x9D \xF0\x9F\x99\x82", "yes"},
                                           {"Nguy\xE1\xBB\x85n\xE3\x80\x80\xC8\x98tefan", "nguyen stefan"},
                                           {"Hawai\xCA\xBBi, we\xC2\xB4ve", "hawaii, we've"},
                                           {"[sighs] <color=#f00>Go</color> [b]now[/b]", "go now"},
                                           {"1 < 2 > [0]", "one two zero"},
                                           {"1,012", "one thousand twelve"},
                                           {"3.20%", "three point two zero percent"},
                                           {"wait... what?!", "wait. what"}};
    for (size_t at = 0; at < KKH_COUNT_OF(twins); at++)
        assert_string_equal(sounds_of(twins[at][0]).text, sounds_of(twins[at][1]).text);
    assert_string_equal(sounds_of("Bob, map").text, "PoP.PaP");
    assert_string_equal(sounds_of("").text, "");
    assert_null(strchr(sounds_of("phone psalter debt doubt subtle receipt").text, 'P'));
    static const char *const closed[] = {"obtain", "subtract", "uphill", "shepherd", "loophole"};
    for (size_t at = 0; at < KKH_COUNT_OF(closed); at++)
        assert_non_null(strchr(sounds_of(closed[at]).text, 'P'));
    assert_string_equal(sounds_of("laugh").text, "NaF");
}

static void bad_input_is_refused_with_its_cause(void **state)
{
    (void)state;
    kkh_error error;
    assert_null(kkh_speech_from_text("\xD0\xB4\xD0\xB0", 1.0f, NULL, &error));
    assert_contains(error.message, "only English");
    assert_null(kkh_speech_from_text("caf\xE9", 1.0f, NULL, &error));
    assert_contains(error.message, "UTF-8");
    assert_null(kkh_speech_from_text("\x1B[32myes", 1.0f, NULL, &error));
    assert_null(kkh_speech_from_text("yes", NAN, NULL, &error));
    const kkh_viseme_key keys[] = {{0.5f, KKH_VISEME_AA, 0.0f}, {0.2f, KKH_VISEME_PP, 0.0f}};
    assert_null(kkh_speech_from_visemes(keys, 2, 1.0f, NULL, &error));
    assert_contains(error.message, "key 1");
    const float samples[] = {0.0f, INFINITY};
    assert_null(kkh_speech_from_audio(samples, 2, 16000, NULL, &error));
    assert_null(kkh_speech_from_audio(samples, 1, 100, NULL, &error));
    for (test_heap heap = {.fail_at = 1};; heap = (test_heap){.fail_at = heap.fail_at + 1}) {
        const kkh_allocator allocator = test_allocator(&heap);
        kkh_speech *speech =
            kkh_speech_from_text("a line that is long enough to grow", 2.0f, &allocator, &error);
        const bool made = speech != NULL;
        kkh_speech_destroy(speech);
        assert_int_equal(heap.live_bytes, 0);
        assert_int_equal(made, heap.allocations < heap.fail_at);
        if (made)
            break;
    }
}

static void lips_meet_at_any_pace_and_frame_rate(void **state)
{
    (void)state;
    for (int pace = 1; pace <= 8; pace++) {
        const float duration = 0.4f * (float)pace;
        kkh_speech *speech = kkh_speech_from_text("a happy baker", duration, NULL, NULL);
        const kkh_speech_info *info = kkh_speech_describe(speech);
        assert_float_equal(info->duration, duration, 1e-6f);
        for (const kkh_viseme_key *key = info->keys; key + 1 < info->keys + info->key_count; key++) {
            float weights[KKH_VISEME_COUNT];
            kkh_speech_sample(speech, roundf(12.0f * (key->start + key[1].start)) / 24.0f, weights);
            float sum = 0.0f;
            for (size_t viseme = 0; viseme < KKH_VISEME_COUNT; viseme++)
                sum += weights[viseme];
            assert_float_equal(sum, 1.0f, 1e-4f);
            assert_true(key->viseme != KKH_VISEME_PP || weights[KKH_VISEME_PP] == 1.0f);
        }
        kkh_speech *again = kkh_speech_from_visemes(info->keys, info->key_count, duration, NULL, NULL);
        assert_memory_equal(kkh_speech_describe(again)->keys, info->keys,
                            info->key_count * sizeof *info->keys);
        kkh_speech_destroy(again);
        kkh_speech_destroy(speech);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_is_read_as_it_is_typed),
                                       cmocka_unit_test(bad_input_is_refused_with_its_cause),
                                       cmocka_unit_test(lips_meet_at_any_pace_and_frame_rate)};
    return RUN_TESTS(tests);
}

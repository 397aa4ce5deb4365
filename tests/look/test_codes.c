#include "look/looks.h"

#include <stdio.h>
#include <string.h>

/* The five examples of kk-engine's format. */
static const char *const examples[] = {
    "kh1.AeyTzJ6FPVxzMyESWT0hgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
    "kh1.AeyTzJ6FPVxzMyESWT0hgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAAAAAAAsg",
    "kh1.AeyTzJ6FPVxzMyESWT0hgARhZnJvAAAAAABAAAAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAHQAAAAAAAJhL05gzMw",
    "kh1.AeyTzJ6FPVxzMyESWT0hgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
    ("kh1.AeyTzJ6FPVxzMyESWT0hgARhZnJvAQZzaG9ydHMzZsw"
     "AAAAAAEAAAAAAAgAAAAAAAAAAAAAAAAAAAAAAAAAdAAAAAAAAmEvTmDMz")};

static void assert_reads_as(const char *code, const kkh_look *look)
{
    kkh_look read = random_look(look->pack, 5, 0), quantised = *look;
    kkh_error error;
    kkh_look_quantise(&quantised, NULL);
    assert_ok(kkh_look_from_code(&read, code, &error), error);
    assert_true(kkh_look_equals(&read, &quantised));
}

static void assert_is_example(const kkh_look *look, size_t number)
{
    code_text code;
    assert_int_equal(kkh_look_to_kh1(look, code.text, sizeof code.text, NULL, NULL), KKH_OK);
    assert_string_equal(code.text, examples[number - 1]);
    assert_reads_as(examples[number - 1], look);
}

static void kk_engines_examples_are_written_and_read(void **state)
{
    (void)state;
    kkh_look look = default_look(test_makehuman_pack());
    assert_reads_as(examples[0], &look);
    assert_is_example(&look, 4); /* layout B, even with no clothes */
    kkh_look_set(&look, GENDER, 0.7f);
    kkh_look_set(&look, HUMP, 0.002f);
    assert_reads_as(examples[1], &look);
    kkh_look_set_hair(&look, "afro", NULL);
    kkh_look_set(&look, "eyes/r-eye-scale-decr|incr", 0.2f);
    kkh_look_set(&look, HUMP, -0.41f);
    kkh_look_set(&look, GENDER, 0.83f);
    kkh_look_set(&look, "macrodetails/African", 0.6f);
    assert_reads_as(examples[2], &look);
    kkh_look_wear(&look, "shorts", (const float[]){0.2f, 0.4f, 0.8f}, NULL);
    assert_is_example(&look, 5);
}

static void both_ends_have_the_same_look_and_bake_the_same_bits(void **state)
{
    (void)state;
    kkh_look sent = default_look(test_pack()), received = sent;
    kkh_human *ours = must_bake(&sent, (kkh_bake_options){.flags = BARE});
    for (uint64_t seed = 0; seed < 3000; seed++) {
        sent = seed % 2 ? unrounded_look(seed / 2) : random_look(test_pack(), seed, 0);
        const code_text code = code_of(&sent);
        assert_int_equal(kkh_look_from_code(&received, code.text, NULL), KKH_OK);
        assert_string_equal(code_of(&received).text, code.text);
        kkh_look_quantise(&sent, NULL);
        assert_true(kkh_look_equals(&sent, &received));
        if (seed % 101 != 0)
            continue;
        assert_int_equal(kkh_restyle(ours, &sent, NULL, NULL), KKH_OK);
        kkh_human *theirs = must_bake(&received, (kkh_bake_options){.flags = BARE});
        assert_same_body(kkh_human_body(ours), kkh_human_body(theirs));
        kkh_human_destroy(theirs);
    }
    kkh_human_destroy(ours);
}

static void a_pasted_code_may_be_wrapped_and_broken(void **state)
{
    (void)state;
    static const char *const forms[][3] = {{"  ", "", "\r\n"},
                                           {"\"", "\n", "\""},
                                           {"\xEF\xBB\xBF'", " \t", "' "},
                                           {"\xE2\x80\x9C", "\xE2\x80\x8B", "\xE2\x80\x9D"}};
    const kkh_look look = random_look(test_pack(), 3, 0);
    const code_text code = code_of(&look);
    for (size_t form = 0; form < KKH_COUNT_OF(forms); form++) {
        char pasted[2 * KKH_LOOK_CODE_SIZE];
        (void)snprintf(pasted, sizeof pasted, "%s%.40s%s%s%s", forms[form][0], code.text, forms[form][1],
                       code.text + 40, forms[form][2]);
        assert_reads_as(pasted, &look);
    }
}

static void the_payload_travels_as_bytes_with_no_allocation(void **state)
{
    (void)state;
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *pack = kkh_pack_open(test_pack_path(), &options, NULL);
    const kkh_look look = random_look(pack, 9, 0);
    kkh_look read = default_look(pack);
    const size_t allocations = heap.allocations;
    uint8_t bytes[KKH_LOOK_BYTES_SIZE];
    size_t size = 0, unused = 0;
    assert_int_equal(kkh_look_to_bytes(&look, bytes, sizeof bytes, &size, NULL), KKH_OK);
    assert_int_equal(kkh_look_to_bytes(&look, bytes, size - 1, &unused, NULL), KKH_ERROR_TOO_LARGE);
    assert_int_equal(strlen(code_of(&look).text), 4 + (4 * size + 2) / 3);
    for (size_t cut = 0; cut < size; cut++)
        assert_int_equal(kkh_look_from_bytes(&read, bytes, cut, NULL), KKH_ERROR_FORMAT);
    assert_int_equal(kkh_look_from_bytes(&read, bytes, size, NULL), KKH_OK);
    assert_true(kkh_look_equals(&read, &look));
    assert_int_equal(kkh_look_from_code(&read, code_of(&look).text, NULL), KKH_OK);
    assert_int_equal(heap.allocations, allocations);
    kkh_pack_destroy(pack);
}

static void a_bad_code_is_refused_with_its_cause(void **state)
{
    (void)state;
    const kkh_pack *pack = test_makehuman_pack();
    assert_refused(pack, "kh1.!!", KKH_ERROR_FORMAT, "\"!\", cannot be part");
    assert_refused(pack, "hello", KKH_ERROR_FORMAT, "not a share code");
    assert_refused(pack, "kh1.AeyTzJ", KKH_ERROR_FORMAT, "cut short");
    assert_refused(pack, "kh1.AuyTzJ6F", KKH_ERROR_UNSUPPORTED, "version 2");
    assert_refused(pack, "kh1.AeyUzJ6F", KKH_ERROR_MISMATCH, "a pack with other sliders");
    static char text[40000];
    (void)snprintf(text, sizeof text, "%sAAAAAAAA", examples[2]);
    assert_refused(pack, text, KKH_ERROR_FORMAT, "past its end");
    memset(text + 20, 'A', sizeof text - 21);
    assert_refused(pack, text, KKH_ERROR_TOO_LARGE, "longer than any");
    (void)snprintf(text, sizeof text, "%s", examples[2]);
    text[28] = 'C'; /* a control character in the hairstyle's name */
    assert_refused(pack, text, KKH_ERROR_FORMAT, "not printable");
}

static void what_kh1_has_no_room_for_is_reported(void **state)
{
    (void)state;
    kkh_look look = default_look(test_pack());
    test_text log;
    const kkh_reporter reporter = test_log_notes(&log);
    kkh_look_set_asset(&look, KKH_LOOK_BROWS, "eyebrow001", NULL);
    kkh_look_set_hair(&look, "0123456789012345678901234567890\xC3\xA9", NULL);
    kkh_look_wear(&look, "jeans", NULL, NULL);
    kkh_look_set_property(&look, KKH_LOOK_CLOTHES, "jeans", "fit", &(float){1.0f}, NULL);
    kkh_look_add_item(&look, KKH_LOOK_MARKS, "scar", NULL);
    code_text code;
    assert_int_equal(kkh_look_to_kh1(&look, code.text, sizeof code.text, &reporter, NULL), KKH_OK);
    assert_contains(log.text, "no room for the eyebrows \"eyebrow001\"");
    assert_contains(log.text, "no room for the fit of \"jeans\"");
    assert_contains(log.text, "no room for the mark \"scar\"");
    assert_contains(log.text, "cuts the name");
    assert_int_equal(kkh_look_from_code(&look, code.text, NULL), KKH_OK);
    assert_string_equal(kkh_look_get_hair(&look), "0123456789012345678901234567890");

    const kkh_reporter again = test_log_notes(&log);
    look = random_look(test_pack(), 1, KKH_RANDOM_SHAPE | KKH_RANDOM_COLOURS);
    assert_int_equal(kkh_look_to_kh1(&look, code.text, sizeof code.text, &again, NULL), KKH_OK);
    assert_string_equal(log.text, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kk_engines_examples_are_written_and_read),
                                       cmocka_unit_test(both_ends_have_the_same_look_and_bake_the_same_bits),
                                       cmocka_unit_test(a_pasted_code_may_be_wrapped_and_broken),
                                       cmocka_unit_test(the_payload_travels_as_bytes_with_no_allocation),
                                       cmocka_unit_test(a_bad_code_is_refused_with_its_cause),
                                       cmocka_unit_test(what_kh1_has_no_room_for_is_reported)};
    return RUN_TESTS(tests);
}

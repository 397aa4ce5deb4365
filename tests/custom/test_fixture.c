/* The frozen folder of every kind of slider, on the tiny pack. */
#include "extended.h"
#include "fuzz/asset_bundle.h"

#include <stdlib.h>

static kkh_assets *open_fixture(asset_bundle *bundle, char **text)
{
    size_t size = 0;
    *text = test_read_file(test_source_path("tests/fixtures/sliders/every-kind.txt").text, &size);
    asset_bundle_split(bundle, *text, size);
    return kkh_assets_open_memory(bundle->files, bundle->count, NULL, NULL);
}

static void it_reads_as_it_always_did_and_survives_every_failed_allocation(void **state)
{
    (void)state;
    asset_bundle bundle;
    char *text = NULL;
    kkh_assets *assets = open_fixture(&bundle, &text);
    test_heap heap = {0};
    const kkh_pack_options options = {.size = sizeof options, .allocator = test_allocator(&heap)};
    kkh_pack *cooked =
        kkh_pack_open(test_source_path("tests/fixtures/release-1/tiny.kkhpack").text, &options, NULL);
    kkh_pack *pack = NULL;
    for (size_t failure = 1; !pack; failure++) {
        const kkh_reporter reporter = test_log_notes(&notes);
        kkh_error error = {0};
        heap.fail_at = heap.allocations + failure;
        pack = kkh_pack_extend(cooked, assets, &reporter, &error);
        assert_true(pack ? heap.allocations < heap.fail_at : error.code == KKH_ERROR_MEMORY);
    }
    assert_string_equal(notes.text, "");
    assert_int_equal(pack->info.slider_count, cooked->info.slider_count + 5);
    const kkh_slider *horn = slider_named(pack, "custom/horn-in|out");
    assert_string_equal(horn->label, "Horn");
    assert_string_equal(horn->description, "Grows from the top");
    assert_string_equal(horn->tab, "Head & neck");
    assert_int_equal(horn->flags, KKH_SLIDER_CUSTOM | KKH_SLIDER_ADULT_ONLY | KKH_SLIDER_LEFT);
    assert_string_equal(kkh_pack_slider(pack, horn->mirror)->name, "custom/other horn");
    assert_true(slider_named(pack, "custom/sculpted")->minimum == -1.0f);
    assert_true(slider_named(pack, "custom/key.R")->flags & KKH_SLIDER_RIGHT);
    assert_string_equal(pack->info.id, "7f08ec32756419b8edcb5bb294113f874bdf2356ff17830b71c9308083a552b3");
    kkh_pack_destroy(pack);
    kkh_pack_destroy(cooked);
    assert_int_equal(heap.live_bytes, 0);
    kkh_assets_destroy(assets);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reads_as_it_always_did_and_survives_every_failed_allocation)};
    return RUN_TESTS(tests);
}

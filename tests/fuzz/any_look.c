#include "fuzz/any_look.h"

#include "look/look.h"

#include <math.h>
#include <stdlib.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

kkh_status read_save(kkh_look *look, const uint8_t *data, size_t size)
{
    return kkh_look_load_memory(look, data, size, NULL, NULL);
}

static void saves_whole(const kkh_look *look, kkh_look_format format)
{
    kkh_look again = *look;
    kkh_buffer *save = kkh_look_save_memory(look, format, NULL);
    require(save && read_save(&again, kkh_buffer_data(save), kkh_buffer_size(save)) == KKH_OK);
    require(kkh_look_equals(&again, look));
    kkh_buffer_destroy(save);
}

/* Only a look on the heap keeps its source, so this is the way to the writers' merging. */
static void saves_over_its_source(const kkh_pack *pack, look_reader *read, const uint8_t *data, size_t size)
{
    kkh_look *look = kkh_look_create(pack, NULL);
    require(look && read(look, data, size) == KKH_OK);
    for (int format = KKH_LOOK_KKHUMAN; format <= KKH_LOOK_MHM; format++) {
        kkh_error error = {KKH_OK, ""};
        kkh_buffer *save = kkh_look_save_memory(look, (kkh_look_format)format, &error);
        require(save || error.code == KKH_ERROR_TOO_LARGE);
        kkh_buffer_destroy(save);
    }
    kkh_look_destroy(look);
}

static void travels(const kkh_look *look)
{
    kkh_look sent = *look, received = *look;
    char code[KKH_LOOK_CODE_SIZE];
    require(kkh_look_to_kh1(look, code, sizeof code, NULL, NULL) == KKH_OK);
    require(kkh_look_from_code(&received, code, NULL) == KKH_OK);
    const kkh_status status = kkh_look_to_code(look, code, sizeof code, NULL);
    if (status == KKH_ERROR_TOO_LARGE && kkh_look_item_count(look) > 20)
        return;
    require(status == KKH_OK);
    require(kkh_look_from_code(&received, code, NULL) == KKH_OK);
    kkh_look_quantise(&sent, NULL);
    require(kkh_look_equals(&sent, &received));
}

static void bakes(const kkh_look *look)
{
    kkh_human *human = kkh_bake(look, NULL, NULL);
    require(human != NULL);
    const kkh_body *body = kkh_human_body(human);
    for (size_t at = 0; at < 3 * (size_t)body->vertex_count; at++)
        require(isfinite(body->positions[at]) && isfinite(body->normals[at]));
    kkh_human_destroy(human);
}

void fuzz_look(look_reader *read, const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    if (!pack)
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
    kkh_look before, look;
    kkh_look_init(&before, pack);
    (void)kkh_look_set_hair_length(&before, 0.123f);
    look = before;
    if (read(&look, data, size) != KKH_OK) {
        require(kkh_look_equals(&look, &before));
        return;
    }
    saves_whole(&look, KKH_LOOK_KKHUMAN);
    saves_whole(&look, KKH_LOOK_MHM);
    saves_over_its_source(pack, read, data, size);
    travels(&look);
    if (pack && size % 16 == 0) /* a bake costs a hundred readings */
        bakes(&look);
}

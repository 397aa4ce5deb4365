#include <kkhuman/kkhuman.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static kkh_pack *pack;
    static kkh_look *look;
    static kkh_human *human;
    static kkh_transform pose[1024];
    if (!pack) {
        pack = kkh_pack_open(getenv("KKH_PACK"), NULL, NULL);
        look = kkh_look_create(pack, NULL);
        human = kkh_bake(look, NULL, NULL);
    }
    kkh_expression *expression = kkh_expression_create(pack, NULL);
    if (human && kkh_expression_load_memory(expression, data, size, NULL, NULL) == KKH_OK) {
        const kkh_rig *rig = kkh_human_body(human)->rig;
        memcpy(pose, rig->rest, rig->joint_count * sizeof *pose);
        if (kkh_expression_apply(expression, 1.0f, rig, pose, NULL) != KKH_OK)
            abort();
        for (uint32_t joint = 0; joint < rig->joint_count; joint++)
            if (!isfinite(pose[joint].rotation[3]))
                abort();
    }
    kkh_expression_destroy(expression);
    return 0;
}

#include <kkhuman/kkhuman.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    kkh_error error = {0};
    kkh_pack *pack = kkh_pack_open(argc > 1 ? argv[1] : "assets/humans/makehuman.kkhpack", NULL, &error);
    kkh_look *look = pack ? kkh_look_create(pack, &error) : NULL;
    kkh_human *human = look ? kkh_bake(look, NULL, &error) : NULL;

    if (human) {
        const kkh_body *body = kkh_human_body(human); /* plain arrays, ready to upload */
        printf("%u vertices, %u joints, %.2f m tall\n", body->vertex_count, body->rig->joint_count,
               body->bounds_max[1]);

        kkh_changes changes; /* the vertex ranges to upload again */
        kkh_look_set(look, "macrodetails-height/Height", 0.7f);
        if (kkh_reshape(human, look, &changes, &error) == KKH_OK) /* in place, with no allocation */
            printf("now %.2f m tall\n", body->bounds_max[1]);
    }
    if (error.code != KKH_OK)
        fprintf(stderr, "%s\n", error.message);

    kkh_human_destroy(human);
    kkh_look_destroy(look);
    kkh_pack_destroy(pack);
    return error.code != KKH_OK;
}

/* Chains down a few columns of each garment's cage. */
#include "sim/springs/builder.h"

enum {
    CAPE_CHAINS = 5
};

/* In metres, on an ordinary person. */
#define BONE_LENGTH 0.2f
#define LEG_PADDING 0.03f /* so that a leg does not slip out between two chains */

typedef struct fan {
    uint32_t chain_count, joint_count;
    float first_column, spacing;
    uint32_t first_joints[KKH_SKIRT_CHAINS];
} fan;

static kkh_vec3 point_of(const kkh_cloth_cage *cage, float row, float column)
{
    const uint32_t upper = (uint32_t)kkh_min(row, (float)cage->row_count - 2.0f);
    const uint32_t first = (uint32_t)column;
    const uint32_t next = kkh_column_beside(kkh_cloth_cage_gaps(cage), first, 1);
    kkh_vec3 ends[2];
    for (size_t at = 0; at < 2; at++)
        ends[at] = kkh_v3_lerp(cage->points[upper + at][first].position,
                               cage->points[upper + at][next].position, column - (float)first);
    return kkh_v3_lerp(ends[0], ends[1], row - (float)upper);
}

/* A skirt's chains ride the thighs. Colliders alone would let a knee through between two of them, and a
 * skirt could not be sat in. */
static uint32_t parent_of(const kkh_figure *figure, const kkh_cloth_cage *cage, kkh_vec3 root)
{
    const uint32_t *joint = figure->roles.joint;
    if (!cage->is_cape)
        return joint[root.x > figure->hips.x ? KKH_UAL_THIGH_L : KKH_UAL_THIGH_R];
    uint32_t role = KKH_UAL_SPINE_03;
    while (joint[role] == KKH_NONE)
        role--;
    return joint[role];
}

static fan add_chains(kkh_spring_builder *builder, const kkh_figure *figure, const kkh_cloth_cage *cage)
{
    const float bones = (cage->top - cage->hem) / (BONE_LENGTH * figure->scale);
    fan made = {.chain_count = cage->is_cape ? CAPE_CHAINS : KKH_SKIRT_CHAINS,
                .joint_count = (uint32_t)kkh_clamp(bones + 1.5f, 3.0f, KKH_CHAIN_JOINTS)};
    made.spacing = cage->is_closed ? (float)KKH_SHEET_COLUMNS / (float)made.chain_count
                                   : (KKH_SHEET_COLUMNS - 1.0f) / (float)(made.chain_count - 1);
    made.first_column = cage->is_closed ? 0.5f * made.spacing : 0.0f;
    for (uint32_t chain = 0; chain < made.chain_count; chain++) {
        kkh_vec3 points[KKH_CHAIN_JOINTS] = {{0}};
        for (uint32_t at = 0; at < made.joint_count; at++)
            points[at] = point_of(cage, (float)(at * (cage->row_count - 1)) / (float)(made.joint_count - 1),
                                  made.first_column + made.spacing * (float)chain);
        made.first_joints[chain] = kkh_springs_add_chain(
            builder, cage->is_cape ? KKH_SPRING_CAPE : KKH_SPRING_SKIRT, parent_of(figure, cage, points[0]),
            points, made.joint_count, figure->scale);
    }
    return made;
}

static void skin_garment(const kkh_spring_builder *builder, const kkh_figure *figure,
                         const kkh_cloth_cage *cage, const fan *chains)
{
    const float count = (float)chains->chain_count;
    for (size_t vertex = cage->drawn.first; vertex < (size_t)cage->drawn.first + cage->drawn.count;
         vertex++) {
        const kkh_cloth_cage_place place = kkh_cloth_cage_locate_vertex(figure, cage, vertex);
        const float row = (float)place.row + place.down;
        const float along = row * (float)(chains->joint_count - 1) / (float)(cage->row_count - 1);
        float around = ((float)place.column + place.around - chains->first_column) / chains->spacing;
        around = around < 0.0f ? around + count : around;
        const uint32_t first = (uint32_t)kkh_min(around, count - (cage->is_closed ? 1.0f : 2.0f));
        const float next = kkh_min(around - (float)first, 1.0f);
        const float share = place.share * kkh_smoothstep(0.0f, 3.0f, row);
        const kkh_chain_share shares[2] = {
            {chains->first_joints[first], chains->joint_count, along, share * (1.0f - next)},
            {chains->first_joints[(first + 1) % chains->chain_count], chains->joint_count, along,
             share * next}};
        kkh_springs_skin_vertex(builder, vertex, shares);
    }
}

static void add_legs(kkh_spring_builder *builder, const kkh_figure *figure, kkh_spring_kind kind)
{
    for (size_t at = 0; at < KKH_LEG_LIMBS; at++) {
        const kkh_collider *capsule = &figure->limbs[at].capsule;
        kkh_springs_add_collider(builder, kind, figure->roles.carrier[figure->limb_joints[at]],
                                 capsule->start, kkh_v3_add(capsule->start, capsule->run),
                                 capsule->radius + 0.3f * figure->limbs[at].growth +
                                     LEG_PADDING * figure->scale);
    }
}

void kkh_springs_add_cloth(kkh_spring_builder *builder, const kkh_figure *figure)
{
    kkh_range cape = {0, 0};
    for (uint32_t at = 0; at < figure->cage_count; at++) {
        const fan chains = add_chains(builder, figure, figure->cages[at]);
        skin_garment(builder, figure, figure->cages[at], &chains);
        cape = figure->cages[at]->is_cape ? figure->cages[at]->drawn : cape;
    }
    add_legs(builder, figure, KKH_SPRING_SKIRT);
    if (cape.count == 0)
        return;
    add_legs(builder, figure, KKH_SPRING_CAPE);
    kkh_springs_add_trunk(builder, KKH_SPRING_CAPE, KKH_UAL_SPINE_01,
                          kkh_lerp(figure->hips.y, figure->shoulders.y, 0.35f), cape);
    kkh_springs_add_trunk(builder, KKH_SPRING_CAPE, KKH_UAL_PELVIS, figure->hips.y, cape);
}

#include "garment/cloth/influences.h"

#include "body/rig.h"

void kkh_influences_add(kkh_influences *list, uint32_t id, float weight)
{
    if (!(weight > 0.0f))
        return;
    uint32_t at = 0;
    while (at < list->count && list->ids[at] != id)
        at++;
    if (at < list->count)
        weight += list->weights[at];
    else if (list->count < KKH_MOST_INFLUENCES)
        list->count++;
    else if (weight <= list->weights[--at])
        return;
    for (; at > 0 && list->weights[at - 1] < weight; at--) {
        list->ids[at] = list->ids[at - 1];
        list->weights[at] = list->weights[at - 1];
    }
    list->ids[at] = id;
    list->weights[at] = weight;
}

void kkh_influences_add_all(kkh_influences *list, const kkh_influences *other, float weight)
{
    for (uint32_t at = 0; at < other->count; at++)
        kkh_influences_add(list, other->ids[at], other->weights[at] * weight);
}

void kkh_influences_normalise(kkh_influences *list, uint32_t most)
{
    float sum = 0.0f;
    list->count = list->count < most ? list->count : most;
    for (uint32_t at = 0; at < list->count; at++)
        sum += list->weights[at];
    for (uint32_t at = 0; at < list->count; at++)
        list->weights[at] /= sum;
}

kkh_influences kkh_influences_blend(const kkh_influences *from, const kkh_influences *to, float share)
{
    kkh_influences list = {0};
    kkh_influences_add_all(&list, from, 1.0f - share);
    kkh_influences_add_all(&list, to, share);
    kkh_influences_normalise(&list, KKH_MOST_INFLUENCES);
    return list;
}

/* Subtracts the fifth weight from the others, so that a joint fades to nothing before it drops out. */
void kkh_influences_keep_four(const kkh_influences *list, uint16_t joints[4], float weights[4])
{
    uint16_t ids[4];
    float shares[4];
    const uint32_t count = list->count < 4 ? list->count : 4;
    const float fifth = list->count > 4 ? 0.99f * list->weights[4] : 0.0f;
    for (uint32_t index = 0; index < count; index++) {
        ids[index] = (uint16_t)list->ids[index];
        shares[index] = list->weights[index] - fifth;
    }
    kkh_keep_four_weights(ids, shares, count, joints, weights);
}

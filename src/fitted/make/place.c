/* Whether a mesh is on the body, why not, and putting a hat there. */
#include "fitted/make/make.h"

#include "base/decimal.h"
#include "fitted/carry/carry.h"

#define BURIED 0.025f       /* under the skin */
#define MOST_BURIED 0.35f   /* of the points. A mesh that is closed at its openings has some */
#define TALLEST_SOLE 0.15f  /* of the height. What reaches further under the floor is on nobody */
#define HAT_WIDTH 1.15f     /* a first guess, over the head's */
#define LARGEST_NUDGE 0.25f /* a longer offset is meant to carry a mesh to the head */

enum {
    PROBES = 400
};

typedef enum misfit {
    FITS,
    TOO_SMALL,
    TOO_LARGE,
    TOO_HIGH_OR_LOW,
    TOO_FAR,
    INSIDE
} misfit;

typedef struct verdict {
    misfit misfit;
    float size;     /* the longest side */
    float distance; /* the mean, from the skin */
    kkh_box box;
} verdict;

static verdict judge(const kkh_fitted *asset, const kkh_body_scan *body, const kkh_affine *change)
{
    const kkh_point_mesh *mesh = &asset->mesh;
    const kkh_fitted_slot *slot = kkh_fitted_slot_at(asset->slot);
    const float floor = body->physique.floor;
    const float height = kkh_physique_head(&body->physique).high.y - floor;
    verdict result = {.box = KKH_BOX_EMPTY};
    for (uint32_t point = 0; point < mesh->count; point++)
        kkh_box_add(&result.box, kkh_affine_point(change, kkh_v3_at(mesh->positions, point)));
    result.size = kkh_box_longest_side(result.box);
    float probes = 0.0f, near = 0.0f, buried = 0.0f;
    for (uint32_t point = 0; point < mesh->count; point += mesh->count / PROBES + 1) {
        const kkh_hit hit = kkh_nearest(
            &body->tree, kkh_affine_point(change, kkh_v3_at(mesh->positions, point)), INFINITY, NULL);
        probes += 1.0f;
        result.distance += (hit.distance - result.distance) / probes;
        near += hit.item != KKH_NONE && hit.distance < slot->reach * height ? 1.0f : 0.0f;
        buried += !hit.front && hit.distance > BURIED * body->metre ? 1.0f : 0.0f;
    }
    /* The bands are for people of the usual proportions, whose heads are an eighth of their height. */
    const float slack = kkh_max(kkh_box_size(kkh_physique_head(&body->physique)).y - 0.14f * height, 0.0f);
    if (!(result.size <= slot->largest * height + 2.0f * slack))
        result.misfit = TOO_LARGE;
    else if (result.size < slot->smallest * height)
        result.misfit = TOO_SMALL;
    else if (result.box.high.y < floor + slot->low * height - slack ||
             result.box.low.y > floor + slot->high * height ||
             result.box.low.y < floor - TALLEST_SOLE * height)
        result.misfit = TOO_HIGH_OR_LOW;
    else if (near < 0.5f * probes)
        result.misfit = TOO_FAR;
    else if (buried > MOST_BURIED * probes)
        result.misfit = INSIDE;
    return result;
}

/* What would have put the mesh on the body, or NULL. */
static const char *find_cure(const kkh_fitted *asset, const kkh_body_scan *body)
{
    static const struct {
        float scale;
        const char *text;
    } units[] = {{0.01f, "it seems to be in centimetres, and the unit is metres: give a scale of 0.01"},
                 {0.001f, "it seems to be in millimetres, and the unit is metres: give a scale of 0.001"},
                 {0.1f, "it seems to be in decimetres, and the unit is metres: give a scale of 0.1"},
                 {0.0254f, "it seems to be in inches, and the unit is metres: give a scale of 0.0254"},
                 {0.3048f, "it seems to be in feet, and the unit is metres: give a scale of 0.3048"},
                 {10.0f, "its unit seems to be wrong: give a scale of 10"},
                 {100.0f, "its unit seems to be wrong: give a scale of 100"},
                 {1000.0f, "its unit seems to be wrong: give a scale of 1000"}};
    for (size_t at = 0; at < KKH_COUNT_OF(units); at++) {
        const float scale = units[at].scale;
        if (judge(asset, body, &(kkh_affine){.x.x = scale, .y.y = scale, .z.z = scale}).misfit == FITS)
            return units[at].text;
    }
    if (judge(asset, body, &(kkh_affine){.x.x = 1.0f, .y.z = -1.0f, .z.y = 1.0f}).misfit == FITS)
        return "it seems to have Z up: export it with Y up";
    return NULL;
}

static float to_centimetre(float metres)
{
    return fabsf(metres) < 0.02f ? metres : roundf(100.0f * metres) / 100.0f;
}

kkh_status kkh_fit_check_place(const kkh_fit_job *job, const kkh_body_scan *body, bool was_carried)
{
    const verdict found = judge(&job->asset, body, &KKH_AFFINE_IDENTITY);
    if (found.misfit == FITS)
        return KKH_OK;
    const uint32_t slot = job->asset.slot;
    const char *name = kkh_fitted_slot_name(slot);
    /* A prop may be anywhere and tiny, so shrinking one to a speck by the feet would seem a cure. */
    const bool may_be_unit =
        slot != KKH_GARMENT_PROP || found.misfit == TOO_LARGE || found.misfit == TOO_SMALL;
    const char *cure = may_be_unit && !was_carried ? find_cure(&job->asset, body) : NULL;
    if (was_carried)
        cure = "check the slot, choose its meshes (--take), or name the body that it was made on (--on)";
    const bool can_place = slot == KKH_GARMENT_HAT || slot == KKH_FITTED_HAIR;
    const char *advice = can_place
                             ? "model it on the head, or ask for it to be placed there (--place)"
                             : "model it on the body, in metres, or name the body that it was made on (--on)";
    if (cure)
        advice = cure;
    if (found.misfit == TOO_LARGE || found.misfit == TOO_SMALL)
        return kkh_fail(
            job->error, KKH_ERROR_MISMATCH, "the mesh is %s m across, too %s for the slot \"%s\"%s; %s",
            kkh_decimal(to_centimetre(found.size)).text, found.misfit == TOO_LARGE ? "large" : "small", name,
            cure ? "" : ", so its unit or scale is wrong", advice);
    if (found.misfit == TOO_HIGH_OR_LOW)
        return kkh_fail(
            job->error, KKH_ERROR_MISMATCH,
            "the mesh lies from %s to %s m above the floor, far from where the body wears \"%s\"; %s",
            kkh_decimal(to_centimetre(found.box.low.y - body->physique.floor)).text,
            kkh_decimal(to_centimetre(found.box.high.y - body->physique.floor)).text, name, advice);
    if (found.misfit == TOO_FAR)
        return kkh_fail(job->error, KKH_ERROR_MISMATCH,
                        "the mesh is too far from the body, %s m on average; %s",
                        kkh_decimal(to_centimetre(found.distance)).text, advice);
    return kkh_fail(job->error, KKH_ERROR_MISMATCH, "much of the mesh is inside the body; %s", advice);
}

bool kkh_fit_is_loose_hat(const kkh_fit_job *job)
{
    const kkh_fit_options *options = job->options;
    const kkh_box box = kkh_box_of(job->asset.mesh.positions, NULL, job->asset.mesh.count);
    const kkh_vec3 size = kkh_box_size(box), centre = kkh_box_centre(box);
    const float narrowest = kkh_min(size.x, size.z);
    const bool is_hat_shaped = kkh_max(size.x, size.z) < 1.6f * narrowest && size.y < 2.0f * narrowest;
    const bool is_about_origin = fabsf(centre.x) < 0.25f * size.x && fabsf(centre.z) < 0.25f * size.z &&
                                 fabsf(centre.y) < 0.75f * size.y;
    const bool is_placed_by_hand =
        options->scale > 0.0f || kkh_v3_length(kkh_v3_at(options->offset, 0)) > LARGEST_NUDGE;
    return job->asset.slot == KKH_GARMENT_HAT && !job->source.rig && is_hat_shaped && is_about_origin &&
           !is_placed_by_hand;
}

/* Lifts a helmet to where the wearer can see out, if there is such a place. */
static bool uncover_eyes(kkh_fit_job *job, kkh_box head)
{
    enum {
        STEPS = 25 /* each a hundredth of the head */
    };
    kkh_point_mesh *mesh = &job->asset.mesh;
    kkh_aabb_tree tree;
    if (!kkh_aabb_tree_of_triangles(job->arena, mesh->positions, mesh->corners, mesh->corner_count / 3,
                                    &tree))
        return false;
    const kkh_vec3 size = kkh_box_size(head);
    for (int step = 0; step <= STEPS; step++) {
        const float lift = 0.01f * (float)step * size.y;
        const kkh_vec3 lid =
            kkh_v3_add(kkh_box_centre(head), kkh_v3(0.2f * size.x, 0.04f * size.y - lift, 0.35f * size.z));
        if (kkh_raycast(&tree, lid, kkh_v3(0.0f, 0.0f, 1.0f), INFINITY, NULL).item != KKH_NONE)
            continue;
        for (size_t point = 0; point < mesh->count; point++)
            mesh->positions[3 * point + 1] += lift;
        break;
    }
    return true;
}

kkh_status kkh_fit_place(kkh_fit_job *job, const kkh_body_scan *body)
{
    kkh_point_mesh *mesh = &job->asset.mesh;
    if (job->asset.slot != KKH_GARMENT_HAT && job->asset.slot != KKH_FITTED_HAIR)
        return kkh_fail(job->error, KKH_ERROR_ARGUMENT,
                        "only a hat or hair can be placed; give a scale and an offset");
    /* The upper half is the part that goes round the skull. Below may be a brim, and a badge on one side. */
    const kkh_box whole = kkh_box_of(mesh->positions, NULL, mesh->count);
    kkh_box dome = KKH_BOX_EMPTY, top = KKH_BOX_EMPTY;
    for (uint32_t point = 0; point < mesh->count; point++) {
        if (kkh_v3_at(mesh->positions, point).y >= kkh_lerp(whole.low.y, whole.high.y, 0.85f))
            kkh_box_add(&top, kkh_v3_at(mesh->positions, point));
        if (kkh_v3_at(mesh->positions, point).y >= kkh_box_centre(whole).y)
            kkh_box_add(&dome, kkh_v3_at(mesh->positions, point));
    }
    const kkh_box head = kkh_physique_head(&body->physique);
    const float scale = HAT_WIDTH * kkh_box_size(head).x / kkh_max(kkh_box_size(dome).x, 1e-9f);
    /* Its top is a little over the crown, unless that would leave its rim over the eyes. */
    const float tall = scale * kkh_box_size(whole).y, head_height = kkh_box_size(head).y;
    const float rim =
        head.high.y - (tall < 0.8f * head_height ? 0.35f * head_height : tall - 0.1f * head_height);
    const kkh_vec3 from = {kkh_box_centre(top).x, whole.low.y, kkh_box_centre(dome).z};
    const kkh_vec3 to = {kkh_box_centre(head).x, rim, kkh_box_centre(head).z};
    for (uint32_t point = 0; point < mesh->count; point++)
        kkh_v3_put(mesh->positions, point,
                   kkh_v3_add_scaled(to, kkh_v3_sub(kkh_v3_at(mesh->positions, point), from), scale));
    const bool done = kkh_seat_on_head(&job->arena->allocator, mesh, job->asset.slot, true, body) &&
                      (job->asset.slot == KKH_FITTED_HAIR || uncover_eyes(job, head));
    return done ? KKH_OK : kkh_fail_memory(job->error);
}

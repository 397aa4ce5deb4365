#include "garment/outfit_part.h"

#include "garment/mannequin/reference_form.h"
#include "garment/print.h"
#include "garment/styling.h"
#include "image/colour.h"
#include "part/coverage.h"
#include "part/texture.h"

#include <string.h>

enum {
    PAINT_BATCH = 256, /* vertices */
    SHADOW = 110,      /* of 256: the light that is left under an outer garment */
    FIRST_COARSE_LEVEL = 2
};

/* Wear darkens all that does not rub, and this brings the mean back to the colour that was chosen. */
#define WEAR_GAIN 0.75f
#define WEAR_BLEACH 0.5f   /* how far towards grey the most rubbed cloth goes, at full wear */
#define BLEACHED_GAIN 1.5f /* that grey, beside the brightest channel of the dye */

static const int16_t patch_shift[2] = {15, 23}; /* in steps of UV; no print repeats after it */

/* What a person's garments share. */
typedef struct outfit {
    const kkh_reference_form *figure;
    kkh_ring_span spans[KKH_TUBES];
    const kkh_form_plan *plan;
    bool form_moved; /* in this fit */
    bool has_inputs; /* they are recorded only after a small change, since more of those tend to follow */
    kkh_vec3 *inputs;
    kkh_form form;
} outfit;

typedef struct garment_part {
    kkh_part part;
    outfit *outfit;
    bool innermost;
    bool is_fitted;
    bool is_fine; /* a coarse triangle would spread a shadow too far */
    kkh_worn_garment worn;
    float *node_positions;
    float *node_normals;
    kkh_tube_drape drapes[KKH_TUBES]; /* the garment's, as this person wears it */
    uint8_t *overlaid; /* for each vertex of each block, 1 if an outer garment lies over it; or NULL */
    kkh_printed_cloth printed;
    kkh_swatch *swatches;               /* its own, if it has a print whose colours must be judged */
    float colours[KKH_ITEM_COLOURS][3]; /* as painted */
    uint8_t palette[KKH_PAINTS][4];     /* the fourth is padding */
    uint8_t bleach[KKH_PAINTS][4];      /* what is added to it where it has lost its dye */
} garment_part;

static bool has_moved(const kkh_wearer *wearer, const kkh_reference_form *figure, const uint64_t *reads)
{
    if (!wearer->moved_vertices)
        return true;
    return wearer->pack && kkh_bits_intersect(wearer->moved_vertices, reads,
                                              kkh_words_for(kkh_blocks_for(figure->skin_count)));
}

/* A face shares blocks of skin with the neck, so the blocks alone would redo the form for a mouth or an ear.
 */
static bool has_form_moved(outfit *shared, const kkh_wearer *wearer)
{
    if (!has_moved(wearer, shared->figure, shared->figure->form_reads))
        return false;
    const uint64_t *blocks = shared->has_inputs ? wearer->moved_vertices : NULL;
    shared->has_inputs = wearer->moved_vertices != NULL;
    return !shared->has_inputs ||
           kkh_form_record_inputs(shared->plan, wearer->body->positions, blocks, shared->inputs);
}

/* Whether any of a block's vertices follows skin that has moved. */
static bool reads_any(const kkh_cut_garment *garment, uint32_t block, const uint64_t *moved)
{
    const kkh_bind_block *its = &garment->blocks[block];
    const kkh_bind_term *terms = garment->terms + its->first_term;
    bool any = false;
    for (size_t term = 0; term < its->skin_terms; term++) {
        for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
            const uint32_t word = terms[term].words[lane];
            any |= ((uint8_t)word != 0) & kkh_bit_test(moved, (word >> KKH_TERM_POINT) / KKH_BLOCK);
        }
    }
    for (size_t lane = 0; its->guard_terms > 0 && lane < KKH_BLOCK; lane++)
        any |= kkh_bit_test(moved, terms[its->skin_terms].words[lane] / KKH_BLOCK);
    return any;
}

/* After a small change most blocks come out as they were, and the game need not upload those. */
static void bind_block(const kkh_cloth_kernels *kernels, const kkh_bind_job *job,
                       const kkh_cut_garment *garment, uint32_t block, bool all_moved,
                       const kkh_part_shape *shape)
{
    const size_t first = (size_t)block * KKH_BLOCK;
    const size_t left = garment->part.vertex_count - first;
    if (all_moved && left >= KKH_BLOCK) {
        kernels->bind(job, &garment->blocks[block], shape->positions + 3 * first, shape->normals + 3 * first);
        kkh_bit_set(shape->moved, block);
        return;
    }
    const size_t size = 3 * sizeof(float) * (left < KKH_BLOCK ? left : KKH_BLOCK);
    float positions[3 * KKH_BLOCK];
    float normals[3 * KKH_BLOCK];
    kernels->bind(job, &garment->blocks[block], positions, normals);
    if (!all_moved && memcmp(shape->positions + 3 * first, positions, size) == 0 &&
        memcmp(shape->normals + 3 * first, normals, size) == 0)
        return;
    memcpy(shape->positions + 3 * first, positions, size);
    memcpy(shape->normals + 3 * first, normals, size);
    kkh_bit_set(shape->moved, block);
}

/* Binding leaves memory idle, and the rest of a bake would wait for these arrays one after another. */
static void fetch_for_joining(const kkh_cut_garment *garment, size_t block)
{
    const kkh_part *part = &garment->part;
    const size_t first = block * KKH_BLOCK, indices_each = 6 * sizeof(uint16_t);
    kkh_prefetch_ahead(part->packed, first * sizeof *part->packed, KKH_BLOCK * sizeof *part->packed);
    kkh_prefetch_ahead(part->short_indices, first * indices_each, KKH_BLOCK * indices_each);
    kkh_prefetch_ahead(part->byte_joints, 4 * first, 1);
    kkh_prefetch_ahead(part->short_anchors, first * sizeof(uint16_t), 1);
    kkh_prefetch_ahead(garment->paints, first, 1);
    kkh_prefetch_ahead(garment->shades, first, 1);
}

static void fit(kkh_part *part, const kkh_wearer *wearer, const kkh_part_shape *shape)
{
    garment_part *self = (garment_part *)part;
    outfit *shared = self->outfit;
    const kkh_reference_form *figure = shared->figure;
    const kkh_cut_garment *garment = self->worn.garment;
    const kkh_cloth_kernels *kernels = KKH_PICK_WIDE(kkh_cloth, wearer->kernel);
    const kkh_oriented_points skin =
        wearer->pack ? (kkh_oriented_points){wearer->body->positions, wearer->body->normals} : figure->skin;
    if (self->innermost) {
        shared->form_moved = has_form_moved(shared, wearer);
        if (shared->form_moved) {
            kkh_form_place_rings(&shared->form, shared->plan, skin.positions);
            kkh_form_measure(&shared->form, shared->spans, skin.positions, kernels);
        }
    }
    if (!shared->form_moved && !has_moved(wearer, figure, garment->skin_reads))
        return;
    if (shared->form_moved)
        kkh_garment_drape(self->drapes, &shared->form, kernels, self->node_positions, self->node_normals);
    self->node_positions[3 * (size_t)garment->node_count] =
        self->node_normals[3 * (size_t)garment->node_count] = 0.0f;

    kkh_bind_job job = kkh_garment_bind_job(garment, &shared->form, skin,
                                            (kkh_oriented_points){self->node_positions, self->node_normals});
    for (uint32_t block = 0; block < kkh_blocks_for(garment->part.vertex_count); block++) {
        if (!self->is_fitted)
            fetch_for_joining(garment, block);
        job.pressed = self->overlaid ? self->overlaid + (size_t)block * KKH_BLOCK : NULL;
        job.sunk = shape->hidden ? shape->hidden + (size_t)block * KKH_BLOCK : NULL;
        if (shared->form_moved || reads_any(garment, block, wearer->moved_vertices))
            bind_block(kernels, &job, garment, block, !wearer->moved_vertices, shape);
    }
    self->is_fitted = true;
}

/* Buttons, and trim of a fixed colour, take no print. Under 18 only buttons, since a small atlas would blur
 * the print back over trim whose colour had been judged without it. */
static bool is_unprinted(const garment_part *self, uint32_t paint)
{
    return self->printed.print && (paint > self->worn.recipe->detail_count ||
                                   (!self->swatches && kkh_paint_tint(self->worn.recipe, paint).fixed));
}

/* Returns the colour that the print is multiplied by. */
static kkh_vec3 draw_print(garment_part *self)
{
    kkh_vec3 inks[KKH_ITEM_COLOURS];
    for (uint32_t ink = 0; ink < KKH_ITEM_COLOURS; ink++)
        inks[ink] = ink > 0 && self->colours[ink][0] < 0.0f ? kkh_usual_ink(inks[0], ink)
                                                            : kkh_linear_colour(self->colours[ink]);
    const kkh_vec3 brightest = kkh_printed_cloth_draw(&self->printed, inks);
    /* The print slides over the skin from one body to another, so the swatches are spread evenly over it. */
    for (uint32_t at = 0; self->swatches && at < self->part.coverage->swatch_count; at++)
        self->swatches[at].texel =
            is_unprinted(self, self->worn.garment->paints[self->swatches[at].vertex])
                ? KKH_WHITE_TEXEL
                : kkh_srgb_texel_at(&self->printed.image,
                                    (float[]){0.7548777f * (float)at, 0.5698403f * (float)at});
    return brightest;
}

/* The sRGB colour of trim, or NULL where it has the cloth's. A print takes the look's other colours. */
static const float *trim_colour(const garment_part *self, const kkh_tint *tint)
{
    const float *dyed =
        tint->dye > 0.0f && !self->printed.print ? self->colours[(size_t)tint->dye - 1] : NULL;
    return dyed && dyed[0] >= 0.0f ? dyed : tint->fixed ? tint->colour : NULL;
}

/* The material takes the garment's colour, brightened only as far as trim of a fixed colour needs, and the
 * vertices darken that to each paint. Returns whether the vertices' palette changed. */
static bool mix_palette(garment_part *self, const float cloth[3])
{
    const kkh_recipe *recipe = self->worn.recipe;
    const uint32_t count = 1 + recipe->detail_count + recipe->button_row_count;
    const float grey = kkh_min(BLEACHED_GAIN * kkh_max(kkh_max(cloth[0], cloth[1]), cloth[2]), 1.0f);
    bool changed = false;
    for (int channel = 0; channel < 3; channel++) {
        const float own = cloth[channel];
        const float faded = kkh_lerp(own, grey, WEAR_BLEACH * recipe->wear * recipe->wear);
        float linear[KKH_PAINTS];
        float brightest = faded;
        for (uint32_t paint = 0; paint < count; paint++) {
            const kkh_tint tint = kkh_paint_tint(recipe, paint);
            const float *trim = trim_colour(self, &tint);
            linear[paint] = trim                        ? kkh_srgb_to_linear(trim[channel])
                            : is_unprinted(self, paint) ? kkh_srgb_to_linear(self->colours[0][channel])
                                                        : own;
            brightest = kkh_max(brightest, linear[paint]);
        }
        self->part.material.colour[channel] = brightest;
        for (uint32_t paint = 0; paint < count; paint++) {
            const float share = brightest > 0.0f ? linear[paint] / brightest : 1.0f;
            const kkh_tint tint = kkh_paint_tint(recipe, paint);
            const float shade = tint.shade * tint.shade; /* about as the eye sees it */
            const uint8_t value = kkh_unit_byte(share * shade);
            const bool fades = faded > own && !trim_colour(self, &tint);
            const uint8_t bleach = fades ? (uint8_t)(kkh_unit_byte(faded / brightest * shade) - value) : 0;
            changed |= value != self->palette[paint][channel] || bleach != self->bleach[paint][channel];
            self->bleach[paint][channel] = bleach;
            self->palette[paint][channel] = value;
        }
    }
    return changed;
}

/* A pixel is two pairs of channels, and each step is a loop of its own, so that the compiler vectorises the
 * products. `bleach` may be NULL. */
static void shade_pixels(const uint16_t *restrict dye, const uint16_t *restrict bleach,
                         const uint16_t *restrict shades, size_t count, uint8_t *restrict colours)
{
    uint16_t pairs[2 * PAINT_BATCH];
    for (size_t at = 0; at < 2 * count; at++) {
        const uint16_t shade = shades[at];
        uint16_t low = (uint16_t)((dye[at] & 255) * shade + 128),
                 high = (uint16_t)((dye[at] >> 8) * shade + 128);
        if (bleach) { /* worn cloth is brightest where it rubs */
            const uint16_t rubbed =
                (uint16_t)((uint16_t)((uint32_t)(uint16_t)(shade * shade) * shade >> 16) | (shade & 256));
            low = (uint16_t)(low + (bleach[at] & 255) * rubbed);
            high = (uint16_t)(high + (bleach[at] >> 8) * rubbed);
        }
        pairs[at] = (uint16_t)(low >> 8 | (high & 0xFF00));
    }
    for (size_t at = 0; at < count; at++) {
        uint32_t pixel;
        memcpy(&pixel, pairs + 2 * at, sizeof pixel);
        memcpy(colours + 4 * at, &(uint32_t){pixel | 0xFF000000u}, sizeof pixel);
    }
}

static void paint_vertices(const garment_part *self, uint8_t *colours)
{
    bool fades = false;
    for (size_t index = 0; index < KKH_PAINTS; index++)
        fades |= (self->bleach[index][0] | self->bleach[index][1] | self->bleach[index][2]) != 0;
    for (size_t first = 0, end = self->part.vertex_count; first < end; first += PAINT_BATCH) {
        const size_t count = end - first < PAINT_BATCH ? end - first : PAINT_BATCH;
        const uint8_t *paints = self->worn.garment->paints + first;
        const uint8_t *own = self->worn.garment->shades + first;
        const uint8_t *overlaid = self->overlaid && self->is_fine ? self->overlaid + first : NULL;
        uint16_t dye[2 * PAINT_BATCH], bleach[2 * PAINT_BATCH], shades[2 * PAINT_BATCH];
        for (size_t at = 0; at < count; at++)
            memcpy(dye + 2 * at, self->palette[paints[at]], 4);
        for (size_t at = 0; fades && at < count; at++)
            memcpy(bleach + 2 * at, self->bleach[paints[at]], 4);
        for (size_t at = 0; at < count; at++) {
            const uint16_t shade = (uint16_t)(own[at] + 1), shadow = (uint16_t)(shade * SHADOW) >> 8;
            shades[2 * at] = shades[2 * at + 1] = overlaid && overlaid[at] ? shadow : shade;
        }
        shade_pixels(dye, fades ? bleach : NULL, shades, count, colours + 4 * first);
    }
}

static void paint(kkh_part *part, const kkh_wearer *wearer, const kkh_look *look, const kkh_part_paint *job)
{
    (void)wearer;
    garment_part *self = (garment_part *)part;
    float chosen[KKH_ITEM_COLOURS][3] = {{0.0f}, {KKH_NO_COLOUR}, {KKH_NO_COLOUR}};
    if (self->worn.choice == KKH_NONE)
        memcpy(chosen[0], self->worn.recipe->colour, sizeof chosen[0]);
    else
        memcpy(chosen, kkh_look_at(look, KKH_LOOK_CLOTHES, self->worn.choice)->colours, sizeof chosen);
    if (!job->first && memcmp(chosen, self->colours, sizeof chosen) == 0)
        return;
    memcpy(self->colours, chosen, sizeof chosen);
    const kkh_vec3 dyed = self->printed.print ? draw_print(self) : kkh_linear_colour(chosen[0]);
    const float brightest = kkh_max(kkh_max(dyed.x, dyed.y), kkh_max(dyed.z, 1e-3f));
    float cloth[3];
    kkh_v3_put(cloth, 0,
               kkh_v3_scale(dyed, kkh_min(1.0f + WEAR_GAIN * self->worn.recipe->wear, 1.0f / brightest)));
    job->changes->materials_changed = true;
    job->changes->images_changed |= self->printed.print != NULL;
    if (!mix_palette(self, cloth) && !job->first)
        return;
    job->changes->colours_changed = true;
    paint_vertices(self, job->colours);
}

/* False if memory ran out. */
static bool add_print(kkh_arena *arena, const kkh_wearer *wearer, garment_part *self)
{
    const kkh_print *print = self->worn.print;
    kkh_part *part = &self->part;
    if (print && self->worn.recipe->fabric >= KKH_FABRIC_DOTS) /* these have a print in them */
        part->material.colour_image = NULL;
    if (!print || print->figure_count == 0)
        return true;
    if (!kkh_printed_cloth_make(arena, print, part->material.colour_image, wearer->options->lod,
                                &self->printed))
        return false;
    part->material.colour_image = &self->printed.image;
    return true;
}

/* Under 18 the colours that are drawn are judged by swatches, and the garment's are of its own fabric. */
static bool add_swatches(kkh_arena *arena, const kkh_wearer *wearer, garment_part *self)
{
    if (!wearer->minor || !self->worn.print)
        return true;
    kkh_coverage *coverage = kkh_arena_copy(arena, self->part.coverage, 1, sizeof *coverage);
    if (!coverage)
        return false;
    self->swatches = kkh_arena_copy(arena, coverage->swatches, coverage->swatch_count, sizeof(kkh_swatch));
    for (uint32_t at = 0; self->swatches && !self->part.material.colour_image && at < coverage->swatch_count;
         at++)
        self->swatches[at].texel = KKH_WHITE_TEXEL;
    coverage->swatches = self->swatches;
    self->part.coverage = coverage;
    return !arena->failed;
}

/* Gives printed cloth UVs of its own. What takes no print lies on the blank texel, and a pocket or a placket
 * is cut apart, so the print breaks at its edge. False if memory ran out. */
static bool lay_out_print(kkh_arena *arena, garment_part *self)
{
    if (!self->printed.print)
        return true;
    const kkh_recipe *recipe = self->worn.recipe;
    int16_t blank[2], shifts[KKH_PAINTS][2] = {{0}};
    bool is_blank[KKH_PAINTS] = {false}, is_changed = false;
    for (size_t axis = 0; axis < 2; axis++)
        blank[axis] = (int16_t)((2 * kkh_printed_cloth_blank(&self->printed, axis) + 1) * KKH_UV_STEPS /
                                (2 * self->printed.image.width));
    for (uint32_t paint = 1; paint <= recipe->detail_count + recipe->button_row_count; paint++) {
        is_blank[paint] = is_unprinted(self, paint);
        const bool is_patch = !is_blank[paint] && recipe->details[paint - 1].raise > 0.0f &&
                              recipe->details[paint - 1].tint.dye == 0.0f;
        if (is_blank[paint] || is_patch)
            memcpy(shifts[paint], is_patch ? patch_shift : blank, sizeof blank);
        is_changed |= is_blank[paint] || is_patch;
    }
    if (!is_changed)
        return true;
    kkh_packed_vertex *packed =
        kkh_arena_copy(arena, self->part.packed, self->part.vertex_count, sizeof *packed);
    for (uint32_t vertex = 0; packed && vertex < self->part.vertex_count; vertex++) {
        const uint8_t paint = self->worn.garment->paints[vertex];
        for (size_t axis = 0; paint > 0 && axis < 2; axis++)
            packed[vertex].uv[axis] =
                (int16_t)(shifts[paint][axis] + (is_blank[paint] ? 0 : packed[vertex].uv[axis]));
    }
    self->part.packed = packed;
    return packed != NULL;
}

/* What lies under cloth on the trunk, as under a hem or inside a jacket, is pressed flat, and shadowed if its
 * triangles are fine enough. False if memory ran out. */
static bool find_overlaid(kkh_arena *arena, const kkh_wearer *wearer, const kkh_worn_garment *outer,
                          uint32_t count, garment_part *self)
{
    self->is_fine = wearer->options->lod < FIRST_COARSE_LEVEL;
    if (self->drapes[KKH_TUBE_TRUNK].span.count == 0 ||
        (!self->is_fine && self->worn.recipe->pieces[0].shape != KKH_PIECE_TOP))
        return true;
    const size_t words = kkh_words_for(kkh_skin_id_count(wearer));
    uint64_t *under = NULL;
    for (const kkh_worn_garment *over = outer; over < outer + count; over++) {
        if (over->layer <= self->worn.layer || over->garment->drapes[KKH_TUBE_TRUNK].span.count == 0 ||
            over->recipe->slot == KKH_GARMENT_BACK ||
            (!self->is_fine && over->recipe->slot != KKH_GARMENT_OUTER) ||
            (self->worn.is_tucked && over->recipe->slot == KKH_GARMENT_BOTTOM))
            continue;
        under = under ? under : KKH_NEW(arena, uint64_t, words);
        for (size_t word = 0; under && word < words; word++)
            under[word] |= over->garment->part.coverage->under[word];
    }
    if (under)
        (void)kkh_part_look_up_anchors(arena, &self->part, under, &self->overlaid);
    return !arena->failed;
}

/* A coarse garment's vertices lie in few of the form's rings. */
static void pass_over_unread_rings(garment_part *self)
{
    const kkh_cut_garment *garment = self->worn.garment;
    const kkh_bind_block *last = &garment->blocks[kkh_blocks_for(garment->part.vertex_count) - 1];
    bool is_read[KKH_TUBES * KKH_RINGS + 1] = {false};
    for (size_t cell = 0; cell < last->first_cell + last->cell_terms; cell++) {
        for (size_t lane = 0; lane < KKH_BLOCK; lane++) {
            const size_t ring = (garment->cells[cell].words[lane] >> KKH_CELL_NODE) / KKH_SPOKES;
            is_read[ring] = is_read[ring + 1] = true;
        }
    }
    for (kkh_tube_drape *drape = self->drapes; drape < self->drapes + KKH_TUBES; drape++)
        for (uint32_t ring = 0; ring < drape->span.count; ring++)
            drape->unread |= (uint64_t)!is_read[drape->first_node / KKH_SPOKES + ring] << ring;
}

/* Room for the nodes' positions and normals of any one of these garments. */
static float *allocate_nodes(kkh_arena *arena, const kkh_worn_garment *worn, uint32_t count)
{
    size_t most = 0;
    for (uint32_t index = 0; index < count; index++)
        most = worn[index].garment->node_count > most ? worn[index].garment->node_count : most;
    return KKH_NEW_RAW(arena, float, 2 * (3 * most + 1));
}

kkh_status kkh_outfit_add_parts(const kkh_wearer *wearer, const kkh_worn_garment *worn, uint32_t count,
                                kkh_parts *parts, kkh_error *error)
{
    if (count == 0)
        return KKH_OK;
    outfit *shared = KKH_NEW_RAW(parts->arena, outfit, 1);
    garment_part *made = KKH_NEW(parts->arena, garment_part, count);
    if (!shared || !made)
        return kkh_fail_memory(error);
    KKH_TRY(kkh_reference_form_get(wearer, &shared->figure, error));
    const bool is_distant = wearer->budgeted && wearer->options->lod + 1 == KKH_LEVELS;
    shared->plan = is_distant ? &shared->figure->coarse_plan : &shared->figure->plan;
    shared->has_inputs = false;
    shared->inputs =
        KKH_NEW_RAW(parts->arena, kkh_vec3, wearer->is_fitted_once ? 0 : kkh_form_input_count(shared->plan));
    float *shared_nodes = wearer->is_fitted_once ? allocate_nodes(parts->arena, worn, count) : NULL;
    if (parts->arena->failed)
        return kkh_fail_memory(error);
    memset(shared->spans, 0, sizeof shared->spans);
    for (uint32_t index = 0; index < count; index++) {
        const kkh_cut_garment *garment = worn[index].garment;
        const size_t floats = 3 * (size_t)garment->node_count + 1;
        float *nodes = shared_nodes ? shared_nodes : allocate_nodes(parts->arena, &worn[index], 1);
        garment_part *self = &made[index];
        *self = (garment_part){
            .part = garment->part, .outfit = shared, .innermost = index == 0, .worn = worn[index]};
        self->part.name = kkh_arena_string(parts->arena, worn[index].name);
        if (!nodes || !self->part.name)
            return kkh_fail_memory(error);
        self->node_positions = nodes;
        self->node_normals = nodes + floats;
        self->part.layer = worn[index].layer;
        /* The lowest level has no triangles to line a neckline with, so its inside must be drawn. */
        self->part.material.double_sided |=
            wearer->options->lod == KKH_LEVELS - 1 && worn[index].recipe->pieces[0].shape == KKH_PIECE_TOP;
        kkh_style_drapes(&worn[index], count - index - 1, wearer, self->drapes);
        if (is_distant && garment->part.vertex_count > 0)
            pass_over_unread_rings(self);
        if (!add_print(parts->arena, wearer, self) || !add_swatches(parts->arena, wearer, self) ||
            !lay_out_print(parts->arena, self) ||
            !find_overlaid(parts->arena, wearer, worn + index + 1, count - index - 1, self))
            return kkh_fail_memory(error);
        self->part.fit = fit;
        self->part.paint = paint;
        for (int tube = 0; tube < KKH_TUBES; tube++)
            shared->spans[tube] = kkh_ring_span_join(shared->spans[tube], garment->drapes[tube].span);
        KKH_TRY(kkh_parts_add(parts, &self->part, error));
    }
    return KKH_OK;
}

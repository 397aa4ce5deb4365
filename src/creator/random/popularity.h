/* How often random people have each built-in hairstyle and garment, and in what colours. These are tables in
 * C, not files in assets/, because drawing a person allocates nothing and needs no pack. */
#ifndef KKH_CREATOR_RANDOM_POPULARITY_H
#define KKH_CREATOR_RANDOM_POPULARITY_H

#include <stdint.h>

/* The weights of a table add up to about 100 for each gender. */
typedef struct kkh_popularity {
    const char *name; /* "" is none, and NULL ends a table */
    float female;
    float male;
    const uint32_t *palette; /* 0xRRGGBB, ending with a 0; NULL for hair */
} kkh_popularity;

extern const kkh_popularity kkh_loose_hair[], kkh_coiled_hair[];
extern const kkh_popularity kkh_dresses[], kkh_tops[], kkh_bottoms[], kkh_outers[], kkh_shoes[];

extern const kkh_popularity kkh_beards[];

/* Who wears a hairstyle: it is rare outside these years, and unknown on a hairline that has receded further.
 * A style with no row suits everyone. */
typedef struct kkh_hair_custom {
    const char *name;
    float youngest, oldest;
    float most_receded;
} kkh_hair_custom;

extern const kkh_hair_custom kkh_hair_customs[];

/* Who wears a garment, and how. One with no row is worn plain and at any age. */
typedef struct kkh_garment_habit {
    const char *name; /* NULL ends the table */
    float years[2];   /* nobody younger wears it, and ever fewer who are older */
    float tucked;     /* chances */
    float patterned;
    uint8_t patterns[3];
} kkh_garment_habit;

extern const kkh_garment_habit kkh_garment_habits[];

#endif

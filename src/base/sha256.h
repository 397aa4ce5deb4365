/* SHA-256 (FIPS 180-4), for pack ids and the hashes that prove two bakes equal. */
#ifndef KKH_BASE_SHA256_H
#define KKH_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

typedef struct kkh_sha256 {
    uint32_t state[8];
    uint64_t size;
    uint8_t pending[64];
} kkh_sha256;

typedef struct kkh_digest {
    char hex[65];
} kkh_digest;

kkh_sha256 kkh_sha256_begin(void);
void kkh_sha256_add(kkh_sha256 *hash, const void *data, size_t size);
kkh_digest kkh_sha256_end(kkh_sha256 *hash);

#endif

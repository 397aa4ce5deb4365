/* Loads bytes in each way that io.h offers, uses what loads, and aborts if it is not sound. */
#ifndef KKH_TESTS_FUZZ_LOADED_H
#define KKH_TESTS_FUZZ_LOADED_H

#include <stddef.h>
#include <stdint.h>

void fuzz_as_mesh(const uint8_t *data, size_t size);
void fuzz_as_model(const uint8_t *data, size_t size);
void fuzz_as_clips(const uint8_t *data, size_t size);

#endif

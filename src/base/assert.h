/* KKH_ASSERT states an invariant of our own code. Bad data and bad calls are errors, never asserts.
 *
 * The checks are compiled in when KKH_ASSERTS is defined. A game routes them to its own handler by defining
 * KKH_ASSERT itself, on the command line or in the header that KKH_ASSERT_HEADER names. */
#ifndef KKH_BASE_ASSERT_H
#define KKH_BASE_ASSERT_H

#ifdef KKH_ASSERT_HEADER
#include KKH_ASSERT_HEADER
#endif

/* Prints the condition and aborts. */
_Noreturn void kkh_assert_failed(const char *condition, const char *file, int line);

#ifndef KKH_ASSERT
#ifdef KKH_ASSERTS
#define KKH_ASSERT(condition) ((condition) ? (void)0 : kkh_assert_failed(#condition, __FILE__, __LINE__))
#else
#define KKH_ASSERT(condition) ((void)(0 && (condition))) /* compiled, so nothing in it is unused */
#endif
#endif

#endif

/* Forced into every source file under MSVC. Before Visual Studio 2022, /fp:precise still fuses multiplies and
 * adds wherever the instruction set has them, and no flag turns that off. */
#ifndef KKH_BASE_EXACT_FLOATS_H
#define KKH_BASE_EXACT_FLOATS_H

#ifdef _MSC_VER
#pragma fp_contract(off)
#endif

#endif

#ifndef RIDGE_ENGINE_TRANSLATE_FLOPS_H
#define RIDGE_ENGINE_TRANSLATE_FLOPS_H

#include "engine/translate/mix.h"

/* Fills in the arithmetic that an instruction does. */
void flops_classify(struct instruction_mix *mix, const ZydisDecodedInstruction *decoded);

#endif

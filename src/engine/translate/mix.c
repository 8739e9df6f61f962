#include "engine/translate/mix.h"

#include <stdbool.h>

#include "engine/translate/flops.h"

#define TILE_BYTES 1024
#define CACHE_LINE_BYTES 64

/* Zydis lists a memory access for these, although they move no data. */
static bool only_names_an_address(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PREFETCHWT1:
    case ZYDIS_CATEGORY_CLFLUSHOPT:
    case ZYDIS_CATEGORY_CLWB:
    case ZYDIS_CATEGORY_CLDEMOTE:
    case ZYDIS_CATEGORY_MPX:
        return true;
    default:
        return decoded->mnemonic == ZYDIS_MNEMONIC_CLFLUSH ||
               decoded->meta.isa_set == ZYDIS_ISA_SET_AVX512PF_512;
    }
}

static unsigned operand_bytes(const ZydisDecodedInstruction *decoded,
                              const ZydisDecodedOperand *operand)
{
    if (decoded->meta.category == ZYDIS_CATEGORY_AMX_TILE && operand->size == 0)
        return TILE_BYTES;
    if (operand->mem.type != ZYDIS_MEMOP_TYPE_VSIB)
        return operand->size / 8;
    /* The size is that of one element. Odd opcodes take 64-bit indices, and whichever of index and
     * element is wider fills the vector. */
    unsigned index_bits = decoded->opcode & 1 ? 64 : 32;
    unsigned lane_bits = index_bits > operand->size ? index_bits : operand->size;
    return decoded->avx.vector_length / lane_bits * operand->size / 8;
}

static void classify_memory(struct instruction_mix *mix, const ZydisDecodedInstruction *decoded,
                            const ZydisDecodedOperand *operands)
{
    if (only_names_an_address(decoded))
        return;
    for (int i = 0; i < decoded->operand_count; i++) {
        const ZydisDecodedOperand *operand = &operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY ||
            (operand->mem.type != ZYDIS_MEMOP_TYPE_MEM &&
             operand->mem.type != ZYDIS_MEMOP_TYPE_VSIB))
            continue;
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            mix->load_bytes += operand_bytes(decoded, operand);
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            mix->store_bytes += operand_bytes(decoded, operand);
    }
    /* xsave reads one word of the area that it writes, which Zydis gives as a read of it all. */
    if (mix->store_bytes > 0 && (decoded->meta.category == ZYDIS_CATEGORY_XSAVE ||
                                 decoded->meta.category == ZYDIS_CATEGORY_XSAVEOPT))
        mix->load_bytes = 0;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_CLZERO)
        mix->store_bytes = CACHE_LINE_BYTES;
}

struct instruction_mix mix_classify(const ZydisDecodedInstruction *decoded,
                                    const ZydisDecodedOperand *operands)
{
    struct instruction_mix mix = {.traits = TRAIT_INSTRUCTION};
    if (decoded->meta.branch_type != ZYDIS_BRANCH_TYPE_NONE)
        mix.traits |= TRAIT_BRANCH;
    if (decoded->meta.category == ZYDIS_CATEGORY_STRINGOP &&
        (decoded->attributes &
         (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)))
        mix.traits |= TRAIT_REPEATS | (decoded->address_width == 32 ? TRAIT_REPEATS_BY_ECX : 0);
    classify_memory(&mix, decoded, operands);
    flops_classify(&mix, decoded);
    return mix;
}

void mix_add(struct mix *sum, const struct instruction_mix *instruction)
{
    uint32_t *events = sum->events;
    unsigned traits = instruction->traits;
    events[ENGINE_INSTRUCTIONS] += (traits & TRAIT_INSTRUCTION) != 0;
    events[ENGINE_BRANCHES] += (traits & TRAIT_BRANCH) != 0;
    events[ENGINE_FP_DIVIDES] += (traits & TRAIT_FP_DIVIDE) != 0;
    events[ENGINE_INTEGER_DIVIDES] += (traits & TRAIT_INTEGER_DIVIDE) != 0;
    events[ENGINE_OTHER_FP_INSTRUCTIONS] += (traits & TRAIT_OTHER_FP) != 0;
    events[ENGINE_LOADS] += instruction->load_bytes > 0;
    events[ENGINE_STORES] += instruction->store_bytes > 0;
    if (!(traits & TRAIT_REPEATS)) {
        events[ENGINE_LOAD_BYTES] += instruction->load_bytes;
        events[ENGINE_STORE_BYTES] += instruction->store_bytes;
    }
    if (instruction->flops > 0) {
        events[instruction->width_event] += instruction->flops;
        events[instruction->operation_event] += instruction->flops;
        events[ENGINE_FP_256_INSTRUCTIONS] += instruction->width_event == ENGINE_FLOPS_DP_256 ||
                                              instruction->width_event == ENGINE_FLOPS_SP_256;
    }
}

struct mix mix_of_element(const struct instruction_mix *instruction)
{
    return (struct mix){{[ENGINE_LOAD_BYTES] = instruction->load_bytes,
                         [ENGINE_STORE_BYTES] = instruction->store_bytes}};
}

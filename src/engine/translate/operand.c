/* Moves an instruction into the cache, from where its rip-relative operand needs another form. */
#include "engine/translate/builder.h"

#define MODRM_REG_FIELD 0x38
#define REX_X 2
#define REX_B 1

/* What a rip-relative instruction has after its displacement. */
static int immediate_bytes(const struct instruction *instruction)
{
    return instruction->length - instruction->modrm_offset - 1 - (int)sizeof(uint32_t);
}

static bool is_near(const struct builder *builder, const struct instruction *instruction)
{
    uintptr_t at = (uintptr_t)builder->out->at;
    return !instruction->address_32 && fits_32((int64_t)(instruction->target - at)) &&
           fits_32((int64_t)(instruction->target - at - ZYDIS_MAX_INSTRUCTION_LENGTH));
}

/* A SIB byte can name a low address outright, unless the X bit makes its "no index" r12. */
static bool is_low(const struct instruction *instruction)
{
    return fits_32((int64_t)instruction->target) && !(instruction->rex_xb & REX_X) &&
           instruction->length < ZYDIS_MAX_INSTRUCTION_LENGTH;
}

/* The prefix stays as it is, so its B bit picks the half of the registers to choose from. */
static enum gpr free_base(const struct instruction *instruction)
{
    static const enum gpr candidates[] = {RSI, RDI, RBX, RDX, RCX, RBP, RAX};
    size_t i = 0;
    unsigned half = instruction->rex_xb & REX_B ? R8 : 0;
    while (i + 1 < LENGTH_OF(candidates) && instruction->used_gprs >> (candidates[i] + half) & 1)
        i++;
    return candidates[i] + half;
}

static void write_up_to_modrm(struct emitter *out, const struct instruction *instruction,
                              uint8_t mod_and_rm)
{
    emit_bytes(out, instruction->bytes, instruction->modrm_offset);
    EMIT(out, (instruction->bytes[instruction->modrm_offset] & MODRM_REG_FIELD) | mod_and_rm);
}

static void write_immediate(struct emitter *out, const struct instruction *instruction)
{
    int count = immediate_bytes(instruction);
    emit_bytes(out, &instruction->bytes[instruction->length - count], count);
}

static void write_distant(struct builder *builder, const struct instruction *instruction)
{
    struct emitter *out = builder->out;
    enum gpr base = builder->base_gpr = free_base(instruction);
    emit_store(out, &builder->slots->base, base);
    builder_gain(builder, STANCE_BASE);
    emit_constant(out, base, instruction->target);
    write_up_to_modrm(out, instruction, 0x40 | (base & 7));
    EMIT(out, 0);
    write_immediate(out, instruction);
    builder_advance(builder);
    emit_load(out, base, &builder->slots->base);
    builder_lose(builder, STANCE_BASE);
}

void write_copy(struct builder *builder, const struct instruction *instruction)
{
    struct emitter *out = builder->out;
    if (!instruction->rip_relative) {
        emit_bytes(out, instruction->bytes, instruction->length);
    } else if (is_near(builder, instruction)) {
        write_up_to_modrm(out, instruction, 5);
        emit_displacement(out, (const void *)instruction->target, immediate_bytes(instruction));
        write_immediate(out, instruction);
    } else if (instruction->lea_gpr != NO_GPR) {
        emit_constant(out, instruction->lea_gpr, instruction->target);
    } else if (is_low(instruction)) {
        write_up_to_modrm(out, instruction, 4);
        EMIT(out, 0x25);
        emit_32(out, instruction->target);
        write_immediate(out, instruction);
    } else {
        write_distant(builder, instruction);
        return;
    }
    builder_advance(builder);
}

void write_target_load(struct builder *builder, const struct instruction *instruction)
{
    struct emitter *out = builder->out;
    bool distant = instruction->rip_relative && !is_near(builder, instruction);
    if (distant)
        emit_constant(out, RCX, instruction->target);
    if (instruction->segment)
        EMIT(out, instruction->segment);
    if (distant) {
        EMIT(out, 0x48, 0x8b, 0x09); /* mov rcx, [rcx] */
    } else if (instruction->rip_relative) {
        emit_load(out, RCX, (const uint64_t *)instruction->target);
    } else {
        const uint8_t *modrm = &instruction->bytes[instruction->modrm_offset];
        if (instruction->address_32)
            EMIT(out, 0x67);
        EMIT(out, 0x48 | instruction->rex_xb, 0x8b, (*modrm & ~MODRM_REG_FIELD) | RCX << 3);
        emit_bytes(out, modrm + 1, instruction->length - instruction->modrm_offset - 1);
    }
}

#include "engine/translate/scan.h"

#include "engine/sys/user.h"

/* A step keeps its pc as 32 bits from the block's. */
#define FOLLOW_DISTANCE (INT64_C(1) << 29)

uint64_t successor_of(const struct instruction *instruction)
{
    return instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL
               ? instruction->target
               : instruction_end(instruction);
}

static bool is_followed(const struct scan *scan, const struct code_region *region, uint64_t target)
{
    for (unsigned i = 0; i < scan->count; i++)
        if (scan->instructions[i].pc == target)
            return false;
    int64_t distance = (int64_t)(target - scan->instructions[0].pc);
    return !region->is_volatile && target >= region->start && target < region->end &&
           distance > -FOLLOW_DISTANCE && distance < FOLLOW_DISTANCE;
}

/* The translator looks ahead of the program, and a mapping may be longer than its file. */
static uint64_t readable_end(struct scan *scan, uint64_t pc, const struct code_region *region)
{
    uint64_t end = pc;
    while (end < region->end && end - pc < ZYDIS_MAX_INSTRUCTION_LENGTH &&
           (page_down(end) == scan->readable_page || user_is_readable(end, 1))) {
        scan->readable_page = page_down(end);
        end = scan->readable_page + PAGE_BYTES;
    }
    return end;
}

enum decode_status scan_block(struct scan *scan, uint64_t pc, const struct code_region *region,
                              struct cache *known)
{
    scan->count = 0;
    scan->is_volatile = region->is_volatile;
    while (scan->count < BLOCK_MAX_INSTRUCTIONS) {
        struct instruction *instruction = &scan->instructions[scan->count];
        enum decode_status status = decode(instruction, pc, readable_end(scan, pc, region));
        if (status != DECODE_OK)
            return scan->count == 0 ? status : DECODE_OK;
        scan->count++;
        pc = successor_of(instruction);
        if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL
                ? !is_followed(scan, region, pc) || (known && cache_find(known, pc))
                : instruction->flow != FLOW_NEXT)
            break;
    }
    return DECODE_OK;
}

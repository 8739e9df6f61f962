/* Turns an exec of a program into an exec of the loader. The measuring command and the engine both
 * use it. Whatever is doubtful is left to the kernel: the caller then makes the original exec,
 * which either fails with the right error or starts the program natively. */
#ifndef RIDGE_ENGINE_LAUNCH_LAUNCH_H
#define RIDGE_ENGINE_LAUNCH_LAUNCH_H

#include "engine/ledger/ledger.h"

/* The loader finds this as the last of its environment, and removes it. Its value is the fields of
 * struct handover, each followed by a comma, and then the program's name. */
#define HANDOVER_VARIABLE "RIDGE_ENGINE_HANDOVER="

struct handover {
    int ledger_fd;
    int program_fd;
    uint32_t record;
    /* The address space that this exec ends, or 0. */
    uint32_t old_image;
};

/* The arguments of execveat. The arrays are the program's, and may be bad addresses. */
struct exec_request {
    int directory_fd;
    const char *path;
    uint64_t argv;
    uint64_t envp;
    int flags;
    /* The file to open in place of path, or NULL. */
    const char *true_path;
};

#define LAUNCH_SCRIPT_DEPTH 4
#define LAUNCH_SCRIPT_LINE 256

struct launch {
    /* What to pass to the loader. */
    const char **argv;
    const char **envp;
    /* The file that would run, for messages. */
    const char *program_path;

    struct handover handover;
    size_t arrays_bytes;
    char name[PATH_MAX + 32];
    char variable[PATH_MAX + 128];
    /* One more than may be used, to read what follows the last script. */
    char script_lines[LAUNCH_SCRIPT_DEPTH + 1][LAUNCH_SCRIPT_LINE + 1];
};

/* Returns GAP_NONE if the loader can run the program. Call launch_discard in either case. */
enum gap launch_prepare(struct launch *launch, const struct ledger *ledger,
                        const struct exec_request *request, uint32_t record, uint32_t old_image);

/* What it means that the exec of the loader failed with this errno. */
enum gap launch_gap_of_error(int error);

void launch_discard(struct launch *launch);

/* Frees the memory alone, for the parent of a vfork child whose exec succeeded. */
void launch_free_arrays(struct launch *launch);

/* Returns the program's name, or NULL if the text is no handover. */
const char *handover_parse(struct handover *handover, const char *variable);

#endif

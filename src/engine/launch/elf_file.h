/* Reads the headers of an ELF file through a descriptor, without moving its offset. */
#ifndef RIDGE_ENGINE_LAUNCH_ELF_FILE_H
#define RIDGE_ENGINE_LAUNCH_ELF_FILE_H

#include <elf.h>

#include "engine/ledger/ledger.h"

#define ELF_MAX_SEGMENTS 64

struct elf_file {
    int fd;
    Elf64_Ehdr header;
    Elf64_Phdr segments[ELF_MAX_SEGMENTS];
};

/* Returns GAP_NONE for an x86-64 program or library, else what kind of obstacle the file is. */
enum gap elf_read(struct elf_file *elf, int fd);

/* The first segment of a type, or NULL. */
const Elf64_Phdr *elf_segment(const struct elf_file *elf, uint32_t type);

/* Stores the path of the dynamic linker, or "" if the file needs none. */
bool elf_interpreter(const struct elf_file *elf, char path[PATH_MAX]);

/* Whether the file has critical sections that rely on rseq(2). The kernel aborts those by address,
 * so a translated copy would silently lose its atomicity. */
bool elf_has_restartable_sequences(const struct elf_file *elf);

#endif

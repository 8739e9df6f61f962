#include "engine/launch/elf_file.h"

#include "engine/sys/chars.h"
#include "engine/sys/kernel.h"

static bool read_at(int fd, void *to, size_t size_bytes, uint64_t offset)
{
    return KERNEL(pread64, fd, to, size_bytes, offset) == (long)size_bytes;
}

enum gap elf_read(struct elf_file *elf, int fd)
{
    *elf = (struct elf_file){.fd = fd};
    const Elf64_Ehdr *header = &elf->header;
    if (!read_at(fd, &elf->header, sizeof(*header), 0) ||
        !chars_after((const char *)header->e_ident, ELFMAG))
        return GAP_FOREIGN_FORMAT;
    if (header->e_ident[EI_CLASS] == ELFCLASS32)
        return GAP_32_BIT;
    if (header->e_machine != EM_X86_64 || (header->e_type != ET_EXEC && header->e_type != ET_DYN))
        return GAP_FOREIGN_FORMAT;
    if (header->e_phentsize != sizeof(Elf64_Phdr) || header->e_phnum > ELF_MAX_SEGMENTS ||
        !read_at(fd, elf->segments, header->e_phnum * sizeof(Elf64_Phdr), header->e_phoff) ||
        !elf_segment(elf, PT_LOAD))
        return GAP_LOAD_FAILED;
    return GAP_NONE;
}

const Elf64_Phdr *elf_segment(const struct elf_file *elf, uint32_t type)
{
    for (int i = 0; i < elf->header.e_phnum; i++)
        if (elf->segments[i].p_type == type)
            return &elf->segments[i];
    return NULL;
}

bool elf_interpreter(const struct elf_file *elf, char path[PATH_MAX])
{
    const Elf64_Phdr *segment = elf_segment(elf, PT_INTERP);
    path[0] = '\0';
    if (!segment)
        return true;
    if (segment->p_filesz < 2 || segment->p_filesz > PATH_MAX)
        return false;
    char *last = &path[segment->p_filesz - 1];
    *last = '\0';
    return read_at(elf->fd, path, segment->p_filesz, segment->p_offset) && *last == '\0';
}

bool elf_has_restartable_sequences(const struct elf_file *elf)
{
    const Elf64_Ehdr *header = &elf->header;
    Elf64_Shdr section = {0};
    if (header->e_shoff == 0 || !read_at(elf->fd, &section, sizeof(section),
                                         header->e_shoff + header->e_shstrndx * sizeof(section)))
        return false;
    char names[4096] = {0};
    size_t length = section.sh_size < sizeof(names) ? section.sh_size : sizeof(names) - 1;
    if (!read_at(elf->fd, names, length, section.sh_offset))
        return false;
    for (size_t i = 0; i < length; i++)
        if (chars_equal(&names[i], "__rseq_cs"))
            return true;
    return false;
}

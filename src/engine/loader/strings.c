/* What the compiler and Zydis expect of libc. No vector register is touched. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A rep instruction takes longer to start than a short loop takes to finish. */
#define SHORT_BYTES 1024

void *memcpy(void *to, const void *from, size_t size)
{
    void *at = to;
    __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(size) : : "memory");
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size-- > 0)
        ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    char *at = to;
    if (size > SHORT_BYTES) {
        __asm__ volatile("rep stosb" : "+D"(at), "+c"(size) : "a"(value) : "memory");
        return to;
    }
    uint64_t word = (uint8_t)value * UINT64_C(0x0101010101010101);
    for (; size >= sizeof(word); size -= sizeof(word), at += sizeof(word))
        __builtin_memcpy(at, &word, sizeof(word));
    while (size-- > 0)
        *at++ = (char)value;
    return to;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length] != '\0')
        length++;
    return length;
}

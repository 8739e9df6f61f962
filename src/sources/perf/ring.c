#include "sources/perf/ring.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

bool ring_map(struct ring *ring, int fd, size_t data_bytes)
{
    size_t page_bytes = sysconf(_SC_PAGESIZE);
    void *start = mmap(NULL, page_bytes + MAX(page_bytes, data_bytes), PROT_READ | PROT_WRITE,
                       MAP_SHARED, fd, 0);
    *ring = (struct ring){.page = start == MAP_FAILED ? NULL : start};
    return ring->page != NULL;
}

static void copy_out(const struct perf_event_mmap_page *page, void *to, size_t size)
{
    const char *data = (const char *)page + page->data_offset;
    size_t offset = page->data_tail % page->data_size;
    size_t before_wrap = MIN(size, page->data_size - offset);
    memcpy(to, data + offset, before_wrap);
    memcpy((char *)to + before_wrap, data, size - before_wrap);
}

bool ring_next(struct ring *ring, char record[RING_RECORD_MAX_BYTES])
{
    struct perf_event_mmap_page *page = ring->page;
    __u64 waiting = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) - page->data_tail;
    struct perf_event_header header;
    if (waiting < sizeof header)
        return false;
    copy_out(page, &header, sizeof header);
    if (header.size < sizeof header || header.size > waiting)
        return false;
    /* The kernel owns up to a loss only with the next record that fits, which may never come. */
    ring->overflowed |= header.type == PERF_RECORD_LOST || page->data_size - waiting < 256;
    copy_out(page, record, header.size);
    __atomic_store_n(&page->data_tail, page->data_tail + header.size, __ATOMIC_RELEASE);
    return true;
}

void ring_unmap(struct ring *ring)
{
    if (ring->page)
        munmap(ring->page, ring->page->data_offset + ring->page->data_size);
}

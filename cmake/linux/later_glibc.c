// The three things that Debian 12's static C++ runtime takes from a glibc later than 2.31.
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

// Zero is always a safe answer.
char __libc_single_threaded = 0;

uint32_t arc4random(void) {
    uint32_t value = 0;
    if (getentropy(&value, sizeof value) != 0) abort();
    return value;
}

// The start of glibc 2.35's struct dl_find_object.
struct found_object {
    unsigned long long flags;
    void* map_start;
    void* map_end;
    void* link_map;
    void* unwind_table;
};

struct search {
    uintptr_t address;
    struct found_object* found;
};

static int look_in_object(struct dl_phdr_info* object, size_t size, void* context) {
    (void)size;
    const struct search* search = context;
    struct found_object found = {0};
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; ++segment) {
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_GNU_EH_FRAME) found.unwind_table = (void*)start;
        if (segment->p_type != PT_LOAD || search->address - start >= segment->p_memsz) continue;
        found.map_start = (void*)start;
        found.map_end = (void*)(start + segment->p_memsz);
    }
    if (found.map_end) *search->found = found;
    return found.map_end != NULL;
}

// How an exception finds the unwinding table of each function that it leaves.
int _dl_find_object(void* address, struct found_object* found) {
    struct search search = {(uintptr_t)address, found};
    return dl_iterate_phdr(look_in_object, &search) ? 0 : -1;
}

#include "arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Sizes are in words. A block has its size in the word before it, and while it is free, the next free one in its first.
typedef union Word {
  size_t size;
  union Word *next;
  double aligned;
} Word;

enum {
  SMALL = 64,            // up to here, each size has a list of free blocks; above it, each power of two
  LISTS = SMALL + 64,
  CHUNK = 1 << 17,       // what is asked of the heap at a time
  KEPT_CHUNKS = 4,
};

typedef struct Chunk {
  struct Chunk *next;
  size_t size;
  Word words[];
} Chunk;

struct Arena {
  Word *at, *end;
  Chunk *used, *spare;
  Word *free[LISTS];
};

static _Thread_local Arena *current;

static void *checked(void *memory) {
  if (memory == NULL) {
    fputs("ripple: out of memory while parsing; free some, or leave the largest files out\n", stderr);
    exit(2);
  }
  return memory;
}

// list_of returns the free list for a size, which it rounds up to that of the list's blocks.
static size_t list_of(size_t *size) {
  if (*size <= SMALL) return *size;
  size_t list = SMALL, rounded = SMALL;
  for (; rounded < *size; rounded *= 2) list++;
  *size = rounded;
  return list;
}

static void grow(Arena *arena, size_t size) {
  Chunk *chunk = arena->spare;
  if (chunk != NULL && size <= CHUNK) {
    arena->spare = chunk->next;
  } else {
    size = size > CHUNK ? size : CHUNK;
    chunk = checked(malloc(sizeof(Chunk) + size * sizeof(Word)));
    chunk->size = size;
  }
  chunk->next = arena->used;
  arena->used = chunk;
  arena->at = chunk->words;
  arena->end = chunk->words + chunk->size;
}

static void *allocate(size_t bytes) {
  Arena *arena = current;
  if (arena == NULL) return checked(malloc(bytes + 1));
  size_t size = bytes == 0 ? 1 : (bytes + sizeof(Word) - 1) / sizeof(Word);
  Word **list = &arena->free[list_of(&size)], *block = *list;
  if (block != NULL) {
    *list = block->next;
    return block;
  }
  if ((size_t)(arena->end - arena->at) <= size) grow(arena, size + 1);
  arena->at->size = size;
  block = arena->at + 1;
  arena->at = block + size;
  return block;
}

static void *allocate_zeroed(size_t count, size_t bytes) { return memset(allocate(count * bytes), 0, count * bytes); }

static void release(void *memory) {
  Arena *arena = current;
  if (arena == NULL || memory == NULL) {
    free(memory);
    return;
  }
  Word *block = memory;
  size_t size = block[-1].size;
  Word **list = &arena->free[list_of(&size)];
  block->next = *list;
  *list = block;
}

static void *reallocate(void *memory, size_t bytes) {
  if (current == NULL) return checked(realloc(memory, bytes + 1));
  if (memory == NULL) return allocate(bytes);
  size_t room = ((Word *)memory)[-1].size * sizeof(Word);
  if (bytes <= room) return memory;
  void *larger = memcpy(allocate(bytes), memory, room);
  release(memory);
  return larger;
}

void arena_install(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

Arena *arena_new(void) { return checked(calloc(1, sizeof(Arena))); }

void arena_use(Arena *arena) { current = arena; }

static void keep_chunks(Arena *arena, int count) {
  Chunk *lists[] = {arena->used, arena->spare};
  memset(arena, 0, sizeof(Arena));
  for (int i = 0; i < 2; i++) {
    for (Chunk *chunk = lists[i], *next; chunk != NULL; chunk = next) {
      next = chunk->next;
      if (chunk->size == CHUNK && count-- > 0) {
        chunk->next = arena->spare;
        arena->spare = chunk;
      } else {
        free(chunk);
      }
    }
  }
}

void arena_reset(Arena *arena) { keep_chunks(arena, KEPT_CHUNKS); }

void arena_delete(Arena *arena) {
  keep_chunks(arena, 0);
  free(arena);
}

#include <stddef.h>

// An Arena holds all that tree-sitter allocates for one file, so that a tree is dropped in one step.
// With malloc, making and freeing its nodes one by one took a fifth of the time.
typedef struct Arena Arena;

// arena_install routes tree-sitter's allocations through arenas. Call it once, before any parse.
void arena_install(void);

Arena *arena_new(void);

// arena_use makes tree-sitter allocate from an arena on this thread, or from the heap if it is NULL.
void arena_use(Arena *);

// arena_reset frees all that was allocated, and keeps a little memory for the next file.
void arena_reset(Arena *);

void arena_delete(Arena *);

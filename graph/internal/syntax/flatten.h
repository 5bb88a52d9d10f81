#include <stdbool.h>
#include <stdint.h>

#include "arena.h"

// FlatNode has the layout of the Go type node.
typedef struct {
  uint16_t kind, field;
  uint32_t start, end, after, parent;
} FlatNode;

typedef struct {
  uint32_t count, errors;
} FlatResult;

typedef struct {
  const void *tree; // NULL if the parser gave up
  uint32_t count;   // of its nodes
} Parsed;

// flat_parse parses src, for at most some microseconds. The tree lasts until the arena is reset.
Parsed flat_parse(Arena *, const void *language, const char *src, uint32_t length, uint64_t limit);

// flat_walk writes a tree's nodes to out[1:room] in source order. A node at max_depth becomes a childless error.
FlatResult flat_walk(const void *tree, FlatNode *out, uint32_t room, uint32_t max_depth);

extern uint32_t ts_language_field_count(const void *language);
extern const char *ts_language_field_name_for_id(const void *language, uint16_t id);

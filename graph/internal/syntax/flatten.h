#include <stdbool.h>
#include <stdint.h>

// FlatNode has the layout of the Go type node.
typedef struct {
  uint16_t kind, field;
  uint32_t start, end, after, parent;
} FlatNode;

typedef struct {
  uint32_t count, errors;
} FlatResult;

// flat_count returns the number of nodes in a tree.
uint32_t flat_count(const void *tree);

// flat_walk writes a tree's nodes to out[1:room] in source order. A node at max_depth becomes a childless error.
FlatResult flat_walk(const void *tree, FlatNode *out, uint32_t room, uint32_t max_depth);

extern uint32_t ts_language_field_count(const void *language);
extern const char *ts_language_field_name_for_id(const void *language, uint16_t id);

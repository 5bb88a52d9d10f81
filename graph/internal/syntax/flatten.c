#include "flatten.h"

// The part of tree-sitter's API that the walk needs. go-tree-sitter compiles the library,
// but Go gives one module no way to include another's headers.
typedef struct {
  uint32_t context[4];
  const void *id, *tree;
} TSNode;

typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} TSTreeCursor;

extern void *ts_parser_new(void);
extern void ts_parser_delete(void *parser);
extern bool ts_parser_set_language(void *parser, const void *language);
extern void ts_parser_set_timeout_micros(void *parser, uint64_t);
extern void *ts_parser_parse_string(void *parser, const void *old_tree, const char *, uint32_t);
extern TSNode ts_tree_root_node(const void *tree);
extern uint32_t ts_node_descendant_count(TSNode);
extern uint32_t ts_node_start_byte(TSNode);
extern uint32_t ts_node_end_byte(TSNode);
extern uint16_t ts_node_symbol(TSNode);
extern bool ts_node_is_missing(TSNode);
extern TSTreeCursor ts_tree_cursor_new(TSNode);
extern void ts_tree_cursor_delete(TSTreeCursor *);
extern TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
extern uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
extern bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
extern bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
extern bool ts_tree_cursor_goto_parent(TSTreeCursor *);

Parsed flat_parse(Arena *arena, const void *language, const char *src, uint32_t length, uint64_t limit) {
  arena_use(arena);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, limit);
  Parsed parsed = {.tree = ts_parser_parse_string(parser, NULL, src, length)};
  ts_parser_delete(parser); // some grammars' scanners allocate from the heap
  arena_use(NULL);
  if (parsed.tree != NULL) parsed.count = ts_node_descendant_count(ts_tree_root_node(parsed.tree));
  return parsed;
}

FlatResult flat_walk(const void *tree, FlatNode *out, uint32_t room, uint32_t max_depth) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  FlatResult result = {.count = 1}; // slot 0 stands for an absent node
  uint32_t parent = 0, depth = 0;
  while (result.count < room) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint32_t at = result.count++;
    out[at] = (FlatNode){
        .kind = ts_node_symbol(node),
        .field = ts_tree_cursor_current_field_id(&cursor),
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .after = result.count,
        .parent = parent,
    };
    if (out[at].kind == UINT16_MAX || depth == max_depth || (out[at].start == out[at].end && ts_node_is_missing(node))) {
      out[at].kind = UINT16_MAX;
      result.errors++;
    }
    if (depth < max_depth && ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at;
      depth++;
      continue;
    }
    while (parent != 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      out[parent].after = result.count;
      parent = out[parent].parent;
      depth--;
    }
    if (parent == 0) break;
  }
  for (; parent != 0; parent = out[parent].parent) out[parent].after = result.count;
  ts_tree_cursor_delete(&cursor);
  return result;
}

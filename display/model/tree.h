/* Interns paths of integers, such as stacks of functions: equal paths are one node. */
#pragma once

#include "common/base/intern.h"

typedef struct {
	uint32_t parent; /* below the node's own number */
	uint32_t item;
	uint32_t first_child; /* 0 if it has none */
} MxNode;

/** Node 0 is the empty path. */
typedef struct {
	MxNode *nodes;
	uint32_t count;

	uint32_t capacity;
	MxIdTable table; /* of the nodes that are not a first child */
} MxTree;

MxTree *mx_tree_new(void);

/** The path @parent followed by @item. May move @tree's nodes. */
uint32_t mx_tree_child(MxTree *tree, uint32_t parent, uint32_t item);

/** Starts to fetch what mx_tree_child() will read, so that many such waits overlap. */
void mx_tree_prefetch(const MxTree *tree, uint32_t parent, uint32_t item);

void mx_tree_free(MxTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxTree, mx_tree_free)

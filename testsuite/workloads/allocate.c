/* Builds and drops trees of small blocks from many stacks: allocate ROUNDS THREADS. */
#include <pthread.h>
#include <stdlib.h>

#define MAX_THREADS 64
#define DEPTH 12

typedef struct Node {
	struct Node *left, *right;
} Node;

static __attribute__((noipa)) Node *build(int depth)
{
	Node *node = malloc(sizeof(*node) + 8 * (size_t)depth);

	node->left = depth ? build(depth - 1) : NULL;
	node->right = depth ? build(depth - 1) : NULL;
	return node;
}

static void drop(Node *node)
{
	if (!node)
		return;
	drop(node->left);
	drop(node->right);
	free(node);
}

static void *work(void *rounds)
{
	for (long i = 0; i < *(long *)rounds; i++)
		drop(build(DEPTH));
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[MAX_THREADS];
	long rounds = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
	long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (count < 1 || count > MAX_THREADS)
		return 2;
	for (int i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, work, &rounds);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	return 0;
}

// Calls every form of new and delete, and what the allocator offers beside them.
#include <cstdlib>
#include <new>

#define STEP extern "C" __attribute__((noinline)) void

extern "C" {
__attribute__((weak)) void *mallocx(size_t, int), *rallocx(void *, size_t, int), *tc_malloc(size_t),
	*mi_malloc(size_t), sdallocx(void *, size_t, int), tc_free(void *), mi_free(void *),
	*mi_heap_new(), mi_heap_destroy(void *);
}

static const std::align_val_t wide{ 64 };
static void *volatile kept, *volatile reserve;
static volatile size_t too_much = size_t(1) << 60;

STEP leak_each_form()
{
	kept = operator new(64);
	kept = operator new[](128);
	kept = operator new(256, std::nothrow);
	kept = operator new[](512, std::nothrow);
	kept = operator new(1024, wide);
	kept = operator new[](2048, wide);
	kept = operator new(4096, wide, std::nothrow);
	kept = operator new[](8192, wide, std::nothrow);
}

STEP free_each_form()
{
	void *volatile blocks[12];

	for (int i = 0; i < 12; i++)
		blocks[i] = i < 6 ? (i % 2 ? operator new[](64) : operator new(64))
				  : (i % 2 ? operator new[](64, wide) : operator new(64, wide));
	operator delete(blocks[0]);
	operator delete[](blocks[1]);
	operator delete(blocks[2], 64);
	operator delete[](blocks[3], 64);
	operator delete(blocks[4], std::nothrow);
	operator delete[](blocks[5], std::nothrow);
	operator delete(blocks[6], wide);
	operator delete[](blocks[7], wide);
	operator delete(blocks[8], 64, wide);
	operator delete[](blocks[9], 64, wide);
	operator delete(blocks[10], wide, std::nothrow);
	operator delete[](blocks[11], wide, std::nothrow);
}

STEP set_aside()
{
	reserve = malloc(70000);
}

static void give_back()
{
	free(reserve);
	throw std::bad_alloc();
}

STEP run_out()
{
	// mimalloc aborts.
	if (mi_malloc)
		return free(reserve);
	std::set_new_handler(give_back);
	try {
		kept = operator new(too_much);
	} catch (const std::bad_alloc &) {
		return;
	}
	abort();
}

STEP mix_interfaces()
{
	kept = malloc(3000);
	if (mallocx) {
		sdallocx(kept, 3000, 0);
		kept = rallocx(mallocx(200, 0), 100, 0);
	} else {
		(tc_free ?: mi_free ?: free)(kept);
		kept = (tc_malloc ?: mi_malloc ?: malloc)(200);
		kept = realloc(kept, 100);
	}
}

int main(int argc, char **)
{
	set_aside();
	run_out();
	leak_each_form();
	if (argc > 1)
		mi_heap_destroy(mi_heap_new());
	free_each_form();
	mix_interfaces();
}

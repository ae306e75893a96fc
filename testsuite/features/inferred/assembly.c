/* Calls each routine of routines.S from a function of its own. */
#include "burn.h"

typedef void Routine(long count, void *stale);

Routine without_cfi, with_false_cfi, with_saved_pointer, with_red_zone, with_varying_frame,
	with_computed_jump;

FUNCTION void *find_stale_address(void)
{
	return __builtin_return_address(0);
}

FUNCTION void *bystander(void)
{
	void *(*volatile find)(void) = find_stale_address;
	void *volatile address = find();

	return address;
}

#define CALLER(routine)                                                                            \
	FUNCTION void call_##routine(void)                                                         \
	{                                                                                          \
		double end = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) + 0.05;                          \
                                                                                                   \
		while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < end)                                 \
			routine(200, bystander());                                                 \
	}

CALLER(without_cfi)
CALLER(with_false_cfi)
CALLER(with_saved_pointer)
CALLER(with_red_zone)
CALLER(with_varying_frame)
CALLER(with_computed_jump)

int main(void)
{
	call_without_cfi();
	call_with_false_cfi();
	call_with_saved_pointer();
	call_with_red_zone();
	call_with_varying_frame();
	call_with_computed_jump();
	return 0;
}

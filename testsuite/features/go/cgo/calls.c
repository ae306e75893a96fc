/* Each call is far shorter than the time until mx walks its sample. */
#include <time.h>

void calledBack(void);
void calledBackAgain(void);
void for_callback(void);
void for_left(void);
void for_right(void);
int is_done(void);

static volatile long sink;

/* With the frame pointer in other use, nothing but the runtime's own records lead to Go. */
__attribute__((noinline)) static void spin(void)
{
	for (long i = 0; i < 200000; i++) {
		__asm__ volatile("xor %%ebp, %%ebp" ::: "rbp");
		sink += i;
	}
}

void for_left(void)
{
	spin();
	sink++;
}

void for_right(void)
{
	spin();
	calledBack();
	sink++;
}

void for_callback(void)
{
	spin();
	calledBackAgain();
	sink++;
}

int is_done(void)
{
	return clock() > CLOCKS_PER_SEC * 3 / 4;
}

/* A library that is built without CFI. */
void empty(void);
void spin_without_cfi(long rounds);

void empty(void)
{
}

__attribute__((noinline)) static void inner_without_cfi(long rounds)
{
	for (volatile long i = 0; i < rounds; i++) {
	}
}

void spin_without_cfi(long rounds)
{
	inner_without_cfi(rounds);
}

#include "step.h"

unsigned long unused(unsigned long value);

__attribute__((noinline)) static unsigned long churn(unsigned long value, int rare)
{
	for (long i = 0; i < 40000000; i++)
		value = step(value);
	return rare ? unused(seldom(value)) : value;
}

int main(int argc, char **argv)
{
	return churn((unsigned long)argv, argc > 5) == 1;
}

/* A library with one function, called NAME. */
#include "burn.h"

#ifndef NAME
#define NAME work
#endif

void run(double seconds);

FUNCTION void NAME(double seconds)
{
	BURN(seconds)
}

void run(double seconds)
{
	NAME(seconds);
}

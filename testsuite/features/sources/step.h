#include "seldom.h"

static inline unsigned long step(unsigned long value)
{
	return value * value + (value >> 7);
}

/* Runs long enough for gprofng, which may take only ten samples a second. */
#include "burn.h"

FUNCTION void leaf(void)
{
	BURN(0.35);
}

FUNCTION void middle(void)
{
	leaf();
}

int main(void)
{
	middle();
	leaf();
	return 0;
}

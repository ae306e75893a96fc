// Spends its time on one line of a header, two inlined calls deep. usage: inlined SECONDS
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "burn.h"
#include "mixer.hh"

FUNCTION unsigned long digest(const std::vector<unsigned long> &values, Mixer<unsigned long> mixer)
{
	std::for_each(values.begin(), values.end(), [&](unsigned long value) { mixer.add(value); });
	return mixer.state;
}

int main(int argc, char **argv)
{
	std::vector<unsigned long> values(100000, argc);
	unsigned long state = 1;

	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < std::strtod(argv[1], nullptr))
		state = digest(values, { state });
	return !state;
}

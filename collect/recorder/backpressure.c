#include "collect/recorder/backpressure.h"

#include "common/base/units.h"

#define MAX_STRIDE 1024
/* A slow round or two are a hiccup. A recorder that is behind has more to do in each. */
#define SLOW_ROUNDS 3

bool mx_pace_update(MxPace *pace, int64_t start, int64_t end)
{
	int64_t length = end - start;

	pace->slow_rounds = length > pace->capacity / 4 ? pace->slow_rounds + 1 : 0;
	if (length > pace->capacity / 32)
		pace->quick_since = end;
	if ((pace->slow_rounds >= SLOW_ROUNDS ||
	     (pace->slow_rounds > 1 && length > pace->capacity / 2)) &&
	    pace->stride < MAX_STRIDE)
		pace->stride *= 2;
	else if (end - pace->quick_since > MX_SECOND / 4 && pace->stride > 1)
		pace->stride /= 2;
	else
		return false;
	pace->slow_rounds = 0;
	pace->quick_since = end;
	return true;
}

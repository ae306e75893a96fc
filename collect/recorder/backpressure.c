#include "collect/recorder/backpressure.h"

#include "common/base/units.h"

#define MAX_STRIDE 1024
/* A slow round or two are a hiccup. A recorder that is behind has more to do in each. */
#define SLOW_ROUNDS 3

bool mx_backpressure_update(MxBackpressure *backpressure, int64_t start, int64_t end)
{
	int64_t length = end - start;

	backpressure->slow_rounds =
		length > backpressure->capacity / 4 ? backpressure->slow_rounds + 1 : 0;
	if (length > backpressure->capacity / 32)
		backpressure->quick_since = end;
	if ((backpressure->slow_rounds >= SLOW_ROUNDS ||
	     (backpressure->slow_rounds > 1 && length > backpressure->capacity / 2)) &&
	    backpressure->stride < MAX_STRIDE)
		backpressure->stride *= 2;
	else if (end - backpressure->quick_since > MX_SECOND / 4 && backpressure->stride > 1)
		backpressure->stride /= 2;
	else
		return false;
	backpressure->slow_rounds = 0;
	backpressure->quick_since = end;
	return true;
}

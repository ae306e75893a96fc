#include "collect/probe/counters/meter.h"

#include <math.h>
#include <unistd.h>

MxReading mx_reading_take(const GArray *fds)
{
	MxReading sum = { 0 };

	for (guint i = 0; i < fds->len; i++) {
		MxReading part = { 0 };

		if (read(g_array_index(fds, int, i), &part, sizeof(part)) > 0) {
			sum.count += part.count;
			sum.enabled += part.enabled;
			sum.running += part.running;
		}
	}
	return sum;
}

void mx_meter_update(MxMeter *meter, MxReading reading, uint64_t wanted)
{
	meter->reading = reading;
	meter->wanted = wanted;
	meter->scale = reading.running ? (double)wanted / (double)reading.running : 1;
}

static int64_t give_out(MxMeter *meter, double events)
{
	double whole = MAX(round(events), 0);

	meter->given_out += whole;
	return (int64_t)whole;
}

int64_t mx_meter_sample(MxMeter *meter, int64_t period)
{
	return give_out(meter, (double)period * MAX(meter->scale, 1));
}

int64_t mx_meter_miss(MxMeter *meter, double events)
{
	meter->missed += events;
	return give_out(meter, events * MAX(meter->scale, 1));
}

int64_t mx_meter_rest(MxMeter *meter)
{
	double events = (double)meter->reading.count + meter->missed;

	return give_out(meter, events * MAX(meter->scale, 1) - meter->given_out);
}

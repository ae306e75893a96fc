/*
 * Weighs the samples of one counter against its readings. With more events than the CPU has
 * counters, the kernel gives each its turns, and what one has counted stands for all the time.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

/** A sum over all threads and CPUs since the start. */
typedef struct {
	uint64_t count;
	uint64_t enabled, running; /* nanoseconds for which it was on, and was counted */
} MxReading;

/** Starts as zeros. */
typedef struct {
	MxReading reading;
	uint64_t wanted;
	double scale;
	double missed;    /* events that the readings lack, since the counter was throttled */
	double given_out; /* events that have been given out */
} MxMeter;

/** Adds up the events @fds (int), whose read_format is nothing or both times. */
MxReading mx_reading_take(const GArray *fds);

/** It should have been counted for @wanted nanoseconds; 0 if it never has to wait for a turn. */
void mx_meter_update(MxMeter *meter, MxReading reading, uint64_t wanted);

/** The events that a sample stands for. */
int64_t mx_meter_sample(MxMeter *meter, int64_t period);

/** The events that it stands for if a throttled counter has missed so many. */
int64_t mx_meter_miss(MxMeter *meter, double events);

/** The events of the last reading that nothing stands for yet. */
int64_t mx_meter_rest(MxMeter *meter);

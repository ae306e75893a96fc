/*
 * The kernel stops a hardware counter that interrupts too often, until its next tick, and counts
 * that time as running. What the counter misses is estimated from the rate of the samples just
 * before.
 */
#pragma once

#include <stdint.h>

/** Of one counter on one CPU. Starts as zeros. */
typedef struct {
	int64_t sampled_at; /* 0 unless the counter has run ever since */
	int64_t stopped_at; /* 0 while it runs */
	double gap;         /* between recent samples */
} MxThrottle;

void mx_throttle_sample(MxThrottle *throttle, int64_t time);
void mx_throttle_stop(MxThrottle *throttle, int64_t time);

/**
 * The counter runs again at @time, or its thread leaves the CPU. Returns how many periods it has
 * missed. @tick is the length of the kernel's.
 */
double mx_throttle_end(MxThrottle *throttle, int64_t time, int64_t tick);

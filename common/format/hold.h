/*
 * A recorder with a size limit replaces an experiment's files now and then. Others hold the
 * experiment so that they never meet half of that. Neither side waits for ever for the other.
 */
#pragma once

/** Holds the experiment at @directory until the descriptor is closed. -1 if it has no manifest. */
int mx_experiment_hold(const char *directory);

/** The same for the recorder, which waits for all the others and keeps them out. */
int mx_experiment_hold_alone(const char *directory);

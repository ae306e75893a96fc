#!/usr/bin/env bats
# The pages of mx serve, in Chromium.

load ../../helpers
load ../display/common
load ../viewer/viewer
load serve

@test "an upload appears, opens and compares, a live recording grows, and a new one is noticed" {
	needs_client
	mkdir runs
	small_experiment 'runs/<img src=x>&.er'
	small_experiment sent.er
	zip -qr sent.er.zip sent.er
	mx collect -o runs/live.er sh -c 'until [ -e stop ]; do sleep 0.05; done' 2>said 3>&- &
	started $! "$(recorded_pid said)"
	serve --max-upload 100K runs
	drive visit.js "$URL"
	has_only runs '<img src=x>&.er' dropped.er live.er sent.er
}

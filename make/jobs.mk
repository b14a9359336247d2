# Real jobs in an empty root. JOBS takes the options and names of tests/jobs/run.

jobs: all
	@scripts/install-packages jobs
	@HOLDALL=$(BUILD)/holdall JOBS_OUTPUT=$(BUILD)/jobs tests/jobs/run $(JOBS)

.PHONY: jobs

"""Planning a study, running its jobs and collecting their scores."""

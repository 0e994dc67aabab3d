"""A process that runs jobs on an untrusted folder, and can be killed."""

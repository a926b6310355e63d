"""The labs, the learner's workspace, grading and the audit."""

"""Views: functions from candidate pairs to feature columns."""

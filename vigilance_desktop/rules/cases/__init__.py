"""Cases: leads, the opposition, the debrief, and what comes back from earlier cases."""

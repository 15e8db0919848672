"""MSP: dialogue state tracking with mentioned slot pools (Sun, Huang and Ding, 2022)."""

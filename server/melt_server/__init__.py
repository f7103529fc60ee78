"""RobINT behind the web interface of MELT."""

@rem The descriptor must name a script for each step, and RobINT has nothing to do in any.

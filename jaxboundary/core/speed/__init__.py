"""Speed tricks. None changes the maths, so a learner can skip this folder."""

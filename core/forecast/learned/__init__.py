"""The learned forecaster: a cross-city prior, corrected by a Gaussian process on the city's own history."""

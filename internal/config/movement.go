package config

// Kernel is one table under [kernels].
type Kernel struct{}

// Twin is one table under [twins].
type Twin struct{}

func (c *Config) checkMovement() {}

package config

// Target is one table under [targets].
type Target struct{}

func (c *Config) checkTargets() {}

package config

// Rules maps a static rule's name to its level.
type Rules map[string]string

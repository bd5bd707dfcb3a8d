//go:build mage

// Caliber's targets run here on the examples. Test, lint and bench are the
// project's own chores.
package main

import (
	"path/filepath"

	//mage:import
	"github.com/caliber/caliber"
)

func init() {
	configs, _ := filepath.Glob("examples/*/caliber.toml") // the pattern is valid
	caliber.Projects = nil
	for _, config := range configs {
		caliber.Projects = append(caliber.Projects, filepath.Dir(config))
	}
}

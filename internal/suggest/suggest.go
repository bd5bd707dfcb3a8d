// Package suggest finds the name that a user meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns a remedy that names the valid name nearest to name, and then
// all of them.
func Nearest(name string, valid []string) string {
	if len(valid) == 0 {
		return "remove it"
	}
	distance := func(other string) int {
		if strings.HasPrefix(other, name) {
			return 1
		}
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Sprintf("did you mean %q? Valid here: %s", nearest, strings.Join(valid, ", "))
}

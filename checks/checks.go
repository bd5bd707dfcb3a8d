// Package checks holds the static rules: what can be found in a bundle without
// running it.
package checks

import (
	"fmt"

	"github.com/caliber/caliber/bundler"
	"github.com/caliber/caliber/internal/diag"
	"github.com/caliber/caliber/internal/fsx"
)

// BundleSize refuses a bundle of more than limit bytes.
func BundleSize(bundle *bundler.Bundle, limit int) error {
	if len(bundle.Code) <= limit {
		return nil
	}
	return diag.Diagnostic{
		Name:    "bundle-size",
		Message: fmt.Sprintf("the bundle has %s, over the budget of %s", fsx.Size(len(bundle.Code)), fsx.Size(limit)),
		Fix:     "import less, or raise budget.bundle_kib",
	}
}

//go:build !linux && !darwin

package release

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }

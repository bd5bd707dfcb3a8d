package pipeline

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/caliber/caliber/internal/fsx"
	"github.com/caliber/caliber/internal/report"
)

// clearReports keeps an earlier run's verdict from standing for a run that is
// killed.
func clearReports(dir string) error {
	err := os.Remove(filepath.Join(dir, workDir, "report.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// writeReports writes the run's report files. The project is nil if it did not
// load.
func writeReports(dir string, _ *Project, r *report.Report) error {
	return fsx.WriteFile(filepath.Join(dir, workDir, "report.json"), r.JSON(), 0o644)
}

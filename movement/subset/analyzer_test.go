package subset_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/caliber/caliber/movement/subset"
)

func TestAnalyzer(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), subset.Analyzer, "refused")
}

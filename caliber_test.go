package caliber

import (
	"os"
	"testing"

	"github.com/magefile/mage/mg"
)

func TestWithNoProjectsListedTheCurrentFolderIsChecked(t *testing.T) {
	t.Chdir(t.TempDir())
	Projects = nil
	expect := func(want int) {
		t.Helper()
		if got := mg.ExitStatus(Watch{}.Check(t.Context(), nil, nil)); got != want {
			t.Errorf("the exit status is %d, want %d", got, want)
		}
	}
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	expect(2)
	write("caliber.toml", "[core]\nentry = 'core.ts'\n")
	write("core.ts", "export { createCore } from 'react-native'")
	expect(1)
	write("core.ts", "export function createCore() {}")
	expect(0)
}

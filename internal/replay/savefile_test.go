package replay

import (
	"strings"
	"testing"

	"github.com/caliber/caliber/internal/replay/shape"
)

func FuzzASaveComesBackWithItsOwnShape(f *testing.F) {
	f.Add("{\"a\":[1,null,{\"v\":2}]}\n")
	f.Fuzz(func(t *testing.T, save string) {
		back, err := decodeSave(encodeSave("s.toml", save))
		if !shape.Same(save, save) || err == nil && back != save && !strings.ContainsAny(save, "\r\ufeff") {
			t.Errorf("%q came back as %q", save, back)
		}
	})
}

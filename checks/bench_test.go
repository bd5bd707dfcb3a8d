package checks

import (
	"fmt"
	"testing"

	"github.com/caliber/caliber/bundler"
)

// BenchmarkRules sets the rules beside the bundling of the same 2,000 modules.
func BenchmarkRules(b *testing.B) {
	project := files{}
	for i := range 2000 {
		project[fmt.Sprintf("m%d.ts", i)] = fmt.Sprintf(`const TABLE = [%d, 1, 3, 7];
			export function step(state: { x: number; y: number; name: string }, dt: number) {
				let total = 0;
				for (let k = 0; k < TABLE.length; k++) {
					if (state.x > TABLE[k] && dt !== 0) total += Math.floor(state.y * dt) %% 7;
					else total -= state.name.length;
				}
				return Math.max(total, 0) + (state.name + "-").length;
			}`, i)
	}
	bundle, options := build(b, project)
	b.Run("bundle", func(b *testing.B) {
		for b.Loop() {
			if _, err := bundler.Build(bundler.Options{Root: options.Root, Entry: options.Entry}, untracked{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("rules", func(b *testing.B) {
		for b.Loop() {
			if result, err := Run(bundle, options, untracked{}); err != nil || result.Found > 0 {
				b.Fatal(result, err)
			}
		}
	})
}

package sdktest

import "testing"

func TestPet(t *testing.T) {
	t.Parallel()
	node(t, "pet.test.ts", nil)
}

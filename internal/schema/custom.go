package schema

import (
	"reflect"

	"github.com/caliber/caliber/internal/config"
	"github.com/caliber/caliber/internal/scenario"
)

// custom describes a type that decodes itself. One that is not known here
// accepts anything, so that an editor never marks a valid file.
func custom(value reflect.Value) object {
	switch value := value.Interface().(type) {
	case scenario.Duration:
		s := object{"type": "string", "pattern": `^(\+?0|[0-9]+d|([0-9]+d|\+)?([0-9.]+(h|m|s|ms|us|µs|μs|ns))+)$`}
		if value > 0 {
			s["default"] = value.String()
		}
		return s
	case scenario.Start:
		// JSON has no dates, so validators see TOML's as strings.
		return object{"type": "string", "pattern": `^[0-9]{4}-[0-9]{2}-[0-9]{2}`}
	}
	return object{}
}

// refine adds what a table's tags do not say.
func refine(value any, table object) {
	switch value.(type) {
	case config.Core:
		table["required"] = []string{"entry"}
	case scenario.Scenario:
		table["required"] = []string{"duration"}
	case scenario.Input:
		table["required"] = []string{"at"}
	}
}

package loss

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/caliber/caliber/internal/replay/scenario"
)

// A Moment is a time in milliseconds since 1970, in a time zone.
type Moment struct {
	Zone string
	Ms   int64
}

// glance starts the core, saves before play can wear a value down, and plays one frame.
// With "" it loads no save.
func (m Moment) glance(save string) string {
	events := fmt.Sprintf("zone 0 %s\nstart %d 0 %[2]d\nsave %[2]d\nticks %[2]d 1 0\n", m.Zone, m.Ms)
	if save == "" {
		return events
	}
	return scenario.Load(save) + events
}

// whenItMayMatter guesses when a save was made, since a running timer or a count for today
// matters only then. That is where a scenario ends, or at one of the latest times in the save.
func (c Core) whenItMayMatter(zone, save string) (moments []Moment) {
	const most, earlier = 8, 1000          // a timer has not yet run out a second before its end
	location, _ := time.LoadLocation(zone) // a scenario has run in it
	var times []int64
	for _, text := range regexp.MustCompile(`\b([1-3]\d{9}(\d{3})?\b|20\d\d-\d\d-\d\d(T[\d:.]+Z)?)`).FindAllString(save, -1) {
		if exact, err := time.Parse(time.RFC3339, text); err == nil {
			times = append(times, exact.UnixMilli())
		} else if day, err := time.ParseInLocation(time.DateOnly, text, location); err == nil {
			times = append(times, day.Add(12*time.Hour).UnixMilli())
		} else if ms, err := strconv.ParseInt((text + "000")[:13], 10, 64); err == nil {
			times = append(times, ms)
		}
	}
	slices.Sort(times)
	times = slices.Compact(times)
	for _, ms := range times[max(0, len(times)-most):] {
		moments = append(moments, Moment{zone, ms - earlier})
	}
	for _, own := range c.Saves {
		if !slices.Contains(moments, own.At) {
			moments = append(moments, own.At)
		}
	}
	return moments
}

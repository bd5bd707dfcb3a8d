/* Times a replay in processor time, which other programs do not add to. Private
 * to pxreplay. */
#ifndef PXMETER_H
#define PXMETER_H

#include <stdbool.h>

#include "pxreplay.h"

typedef struct px_meter px_meter;

/* Returns NULL if memory ran out. The stats are complete once it is closed. */
px_meter *px_meter_open(px_replay_stats *stats);
void px_meter_close(px_meter *meter);

/* From now on, also times the calibration workload between the core's calls. */
bool px_meter_calibrate(px_meter *meter);

typedef enum px_work { PX_START, PX_PRESS, PX_FRAME, PX_SAVE, PX_CALL_IN_FRAME, PX_CALL, PX_EXTRA_SAVE } px_work;

/* Each piece of the core's work stands between these two. */
void px_meter_begin(px_meter *meter);
void px_meter_end(px_meter *meter, px_work work);

#endif

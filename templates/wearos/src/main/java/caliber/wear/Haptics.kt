// Caliber wrote this file once; it is yours to edit.
package caliber.wear

import android.content.Context
import android.os.VibrationEffect
import android.os.Vibrator

class Haptics(context: Context) {
    private val vibrator: Vibrator? = context.getSystemService(Vibrator::class.java)

    /** Plays the haptic that the core names. Add your own names here. */
    fun play(name: String) {
        val effect = when (name) {
            "success", "win", "notification" -> VibrationEffect.EFFECT_DOUBLE_CLICK
            "failure", "lose" -> VibrationEffect.EFFECT_HEAVY_CLICK
            else -> VibrationEffect.EFFECT_CLICK
        }
        vibrator?.vibrate(VibrationEffect.createPredefined(effect))
    }
}

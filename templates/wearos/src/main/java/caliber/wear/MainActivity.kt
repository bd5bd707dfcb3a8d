// Caliber wrote this file once; it is yours to edit.
package caliber.wear

import android.app.Activity
import android.os.Bundle
import android.util.Log
import android.view.Gravity
import android.view.View
import android.view.ViewGroup.LayoutParams.MATCH_PARENT
import android.view.WindowManager
import android.widget.Button
import android.widget.FrameLayout
import android.widget.LinearLayout
import android.widget.ScrollView
import android.widget.TextView

class MainActivity : Activity(), CoreRunner.Listener {
    private lateinit var runner: CoreRunner
    private lateinit var haptics: Haptics
    private lateinit var screen: ScreenView
    private lateinit var game: View
    private lateinit var notice: TextView
    private var isSelfTest = false

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        haptics = Haptics(this)
        screen = ScreenView(this)
        runner = CoreRunner(filesDir, this)
        layOut()

        isSelfTest = intent.getBooleanExtra("self-test", false)
        if (isSelfTest) {
            window.addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON)
            message("Running the self-test…")
            runner.selfTest()
        }
    }

    override fun onResume() {
        super.onResume()
        if (!isSelfTest) runner.resume()
    }

    override fun onPause() {
        if (!isSelfTest) runner.pause()
        super.onPause()
    }

    override fun onDestroy() {
        runner.close()
        super.onDestroy()
    }

    override fun frame(frame: Frame) = runOnUiThread {
        screen.show(frame)
        game.visibility = View.VISIBLE
        notice.text = null
    }

    override fun message(text: String) {
        log(text)
        runOnUiThread {
            game.visibility = View.GONE
            notice.text = text
        }
    }

    override fun haptic(name: String) = haptics.play(name)

    override fun log(line: String) {
        Log.i("Caliber", line)
    }

    private fun layOut() {
        // The largest square inside a circle leaves about 15% on each side.
        val size = resources.displayMetrics.widthPixels
        val inset = if (resources.configuration.isScreenRound) size * 15 / 100 else 0

        val buttons = LinearLayout(this)
        for (name in listOf("A", "B", "C")) {
            val button = Button(this)
            button.text = name
            button.setPadding(0, 0, 0, 0)
            button.setOnClickListener { runner.press(name) }
            buttons.addView(button, LinearLayout.LayoutParams(0, MATCH_PARENT, 1f))
        }
        game = LinearLayout(this).apply {
            orientation = LinearLayout.VERTICAL
            setPadding(inset, inset * 2 / 3, inset, inset * 2 / 3)
            addView(screen, LinearLayout.LayoutParams(MATCH_PARENT, 0, 1f))
            addView(buttons, LinearLayout.LayoutParams(MATCH_PARENT, size / 5))
        }
        notice = TextView(this).apply {
            gravity = Gravity.CENTER
            setPadding(inset, inset, inset, inset)
        }

        val root = FrameLayout(this)
        root.addView(ScrollView(this).apply { addView(notice) })
        root.addView(game)
        setContentView(root)
    }
}

package caliber.wear

import java.io.File
import java.io.IOException
import java.util.concurrent.Executors
import java.util.concurrent.Future
import java.util.concurrent.TimeUnit

/** Runs the core on a thread of its own. Call it from the main thread. */
class CoreRunner(directory: File, private val listener: Listener) : AutoCloseable {
    /** Called on the core's thread. */
    interface Listener : PxHost.Callbacks {
        /** A frame that differs from the last. */
        fun frame(frame: Frame)

        /** An error or the self-test's report, to show in place of the game. */
        fun message(text: String)
    }

    private val saveFile = SaveFile(File(directory, "core.save"), listener::log)
    private val thread = Executors.newSingleThreadScheduledExecutor { Thread(null, it, "caliber.core", PxHost.stackSize) }

    // Only the core's thread touches these.
    private var host: PxHost? = null
    private var isActive = false
    private var nextTick: Future<*>? = null
    private var lastTickMs: Long? = null
    private var lastFrame: Frame? = null

    /** Starts ticking, and first loads the save if no core is running. */
    fun resume() = thread.execute {
        if (!isActive) {
            isActive = true
            guarded { if (host == null) host = saveFile.load { PxHost(it, listener) } }
            tick()
        }
    }

    /** Stops ticking, and returns once the save is written. */
    fun pause() {
        thread.submit {
            isActive = false
            nextTick?.cancel(false)
            guarded { host?.let { write(it.save()) } }
        }.get()
    }

    fun press(button: String) = thread.execute {
        if (isActive) guarded { host?.press(button) }
    }

    fun selfTest() = thread.execute {
        guarded { listener.message(PxHost.selfTest()) }
    }

    override fun close() {
        thread.execute(::drop)
        thread.shutdown()
    }

    /** Each tick plans the next, so a slow core drops frames instead of building a queue of them. */
    private fun tick(): Unit = guarded {
        val running = host ?: return@guarded
        nextTick = thread.schedule(Runnable(::tick), FRAME_MS, TimeUnit.MILLISECONDS)
        val nowMs = System.currentTimeMillis()
        running.tick(nowMs, nowMs - (lastTickMs ?: nowMs))
        lastTickMs = nowMs
        val frame = running.frame()
        if (!frame.looksLike(lastFrame)) listener.frame(frame)
        lastFrame = frame
    }

    private fun write(saved: String) {
        try {
            saveFile.write(saved)
        } catch (error: IOException) {
            // The core lives on, so the next pause tries again.
            listener.log("cannot save: $error")
        }
    }

    /**
     * A core that threw may be half-way through a change, so it is dropped unsaved.
     * The next [resume] starts from the last save.
     */
    private fun guarded(work: () -> Unit) {
        try {
            work()
        } catch (error: Exception) {
            drop()
            listener.message(error.message ?: error.toString())
        }
    }

    private fun drop() {
        nextTick?.cancel(false)
        host?.close()
        host = null
        lastFrame = null
    }

    private companion object {
        const val FRAME_MS = 33L
    }
}

package caliber.wear

import java.time.Instant
import java.time.ZoneId

/** An exception in the core, with its JavaScript stack trace in the message. */
class CoreException(message: String) : RuntimeException(message)

/** What the core shows at one instant. */
class Frame(
    val width: Int,
    val height: Int,
    /** Colour numbers, a byte each, in rows from the top and layers from the bottom. */
    val pixels: ByteArray,
    /** What the core's `scene()` returned, or "null". */
    val sceneJson: String,
) {
    val layerCount: Int get() = pixels.size / (width * height)

    fun looksLike(other: Frame?): Boolean =
        other != null && sceneJson == other.sceneJson && pixels.contentEquals(other.pixels)
}

/** One running core. It belongs to the thread that made it, whose stack must hold [stackSize] bytes. */
class PxHost(saved: String?, private val callbacks: Callbacks, world: World? = null) : AutoCloseable {
    /** These run inside the call that caused them, and must not call the host. */
    interface Callbacks {
        fun haptic(name: String)

        fun log(line: String)
    }

    /** The virtual clock and seeded randomness of a replay. Apps have none. */
    class World(val script: String, val seed: Int, val nowMs: Long)

    private val owner = Thread.currentThread()
    private var handle = nativeCreate(
        saved?.encodeToByteArray(),
        world?.script?.encodeToByteArray(),
        world?.seed ?: 0,
        world?.nowMs?.toDouble() ?: 0.0,
    )

    fun tick(nowMs: Long, dtMs: Long) = nativeTick(open(), nowMs.toDouble(), dtMs.toDouble())

    fun press(button: String) = nativePress(open(), button.encodeToByteArray())

    fun save(): String = nativeSave(open()).decodeToString()

    fun frame(): Frame {
        val scene = nativeScene(open()).decodeToString()
        return Frame(nativeWidth(), nativeHeight(), nativeLayers(open()), scene)
    }

    /** Moves the clock of the [World]. */
    fun setClock(nowMs: Long) = nativeSetClock(open(), nowMs.toDouble())

    override fun close() {
        if (handle != 0L) nativeDestroy(open())
        handle = 0
    }

    private fun open(): Long {
        check(Thread.currentThread() === owner) { "a PxHost belongs to the thread that made it" }
        check(handle != 0L) { "this PxHost is closed" }
        return handle
    }

    // pxjni.c calls these three.
    private fun onHaptic(name: ByteArray) = callbacks.haptic(name.decodeToString())

    private fun onLog(line: ByteArray) = callbacks.log(line.decodeToString())

    private fun fail(message: ByteArray) {
        throw CoreException(message.decodeToString())
    }

    private external fun nativeCreate(saved: ByteArray?, script: ByteArray?, seed: Int, nowMs: Double): Long
    private external fun nativeDestroy(handle: Long)
    private external fun nativeSetClock(handle: Long, nowMs: Double)
    private external fun nativeTick(handle: Long, nowMs: Double, dtMs: Double)
    private external fun nativePress(handle: Long, button: ByteArray)
    private external fun nativeLayers(handle: Long): ByteArray
    private external fun nativeScene(handle: Long): ByteArray
    private external fun nativeSave(handle: Long): ByteArray

    companion object {
        init {
            System.loadLibrary("pxhost")
        }

        val stackSize: Long get() = nativeStackSize()

        /**
         * Replays the goldens, times their frames and compares the local hour. It
         * changes the time zone while it runs, so run it in place of the game.
         */
        fun selfTest(): String {
            val now = Instant.now()
            val passed = BooleanArray(1)
            val report = nativeSelfTest(now.toEpochMilli().toDouble(), now.atZone(ZoneId.systemDefault()).hour, passed)
            return (if (passed[0]) "self-test passed\n" else "self-test FAILED\n") + report.decodeToString()
        }

        @JvmStatic private external fun nativeSelfTest(nowMs: Double, hour: Int, passed: BooleanArray): ByteArray
        @JvmStatic private external fun nativeWidth(): Int
        @JvmStatic private external fun nativeHeight(): Int
        @JvmStatic private external fun nativeStackSize(): Long
    }
}

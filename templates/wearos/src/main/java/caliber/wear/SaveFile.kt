package caliber.wear

import java.io.File
import java.io.FileOutputStream
import java.nio.file.Files
import java.nio.file.NoSuchFileException
import java.nio.file.StandardCopyOption
import java.util.UUID

/** Where the core's state lives between launches. */
class SaveFile(private val file: File, private val log: (String) -> Unit) {
    /**
     * Starts a core from the save. A save that the core rejects is kept aside, and
     * the game starts afresh. If the file cannot be read, or the core does not start
     * without it either, this throws and leaves the save alone.
     */
    fun load(start: (String?) -> PxHost): PxHost {
        val bytes = try {
            Files.readAllBytes(file.toPath())
        } catch (_: NoSuchFileException) {
            return start(null)
        }
        try {
            val text = bytes.decodeToString()
            if (!text.encodeToByteArray().contentEquals(bytes) || '\u0000' in text) {
                throw CoreException("the save is not UTF-8 text")
            }
            return start(text)
        } catch (rejected: CoreException) {
            val fresh = start(null)
            val aside = File("$file.unreadable-${UUID.randomUUID()}")
            runCatching { Files.move(file.toPath(), aside.toPath()) }.onFailure { fresh.close() }.getOrThrow()
            log("kept the save aside as ${aside.name}: ${rejected.message}")
            return fresh
        }
    }

    /** Leaves either the old save or the new one, whenever the process dies. */
    fun write(saved: String) {
        val next = File("$file.next")
        FileOutputStream(next).use {
            it.write(saved.encodeToByteArray())
            it.fd.sync()
        }
        Files.move(next.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE)
    }
}

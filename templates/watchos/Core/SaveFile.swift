import Foundation

/// Where the core's state lives between launches.
struct SaveFile {
    let url: URL

    /// Starts a core from the save. A save that the core rejects is kept aside,
    /// and the game starts afresh. If the file cannot be read, or the core does
    /// not start without it either, this throws and leaves the save alone.
    func load(_ start: (String?) throws -> PxHost) throws -> PxHost {
        let data: Data
        do {
            data = try Data(contentsOf: url)
        } catch CocoaError.fileReadNoSuchFile {
            return try start(nil)
        }
        do {
            let text = String(decoding: data, as: UTF8.self)
            guard text.utf8.elementsEqual(data), !data.contains(0) else {
                throw CoreError(message: "the save is not UTF-8 text")
            }
            return try start(text)
        } catch {
            let fresh = try start(nil)
            let aside = url.appendingPathExtension("unreadable-" + UUID().uuidString)
            try FileManager.default.moveItem(at: url, to: aside)
            NSLog("%@", "kept the save aside as \(aside.lastPathComponent): \(error.localizedDescription)")
            return fresh
        }
    }

    func write(_ saved: String) throws {
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(saved.utf8).write(to: url, options: .atomic)
    }
}

import Foundation

struct CoreError: LocalizedError {
    let message: String
    var errorDescription: String? { message }
}

/// One running core. Create, use and release it on the `CoreThread`.
final class PxHost {
    /// What C calls back. It is an object of its own because a core may play a
    /// haptic while the host is still being created.
    private final class Callbacks {
        let haptic: (String) -> Void

        init(haptic: @escaping (String) -> Void) {
            self.haptic = haptic
        }
    }

    private let callbacks: Callbacks
    private let host: OpaquePointer

    init(saved: String?, haptic: @escaping (String) -> Void) throws {
        let callbacks = Callbacks(haptic: haptic)
        var options = px_options()
        options.context = Unmanaged.passUnretained(callbacks).toOpaque()
        options.haptic = { context, name in
            guard let context = context, let name = name else { return }
            Unmanaged<Callbacks>.fromOpaque(context).takeUnretainedValue().haptic(String(cString: name))
        }
        options.log = { _, line in
            guard let line = line else { return }
            NSLog("%@", String(cString: line))
        }
        let savedCopy: UnsafeMutablePointer<CChar>? = saved.flatMap { strdup($0) }
        defer { free(savedCopy) }
        options.saved = UnsafePointer(savedCopy)

        var error: UnsafeMutablePointer<CChar>?
        guard let host = px_create(px_compiled_core(), &options, &error) else {
            throw CoreError(message: PxHost.take(error))
        }
        self.callbacks = callbacks
        self.host = host
    }

    deinit {
        px_destroy(host)
    }

    func tick(nowMs: Double, dtMs: Double) throws {
        try check(px_tick(host, nowMs, dtMs))
    }

    func press(_ button: String) throws {
        try check(px_press(host, button))
    }

    func save() throws -> String {
        var saved: UnsafeMutablePointer<CChar>?
        try check(px_save(host, &saved))
        return PxHost.take(saved)
    }

    func frame() throws -> Frame {
        var json: UnsafeMutablePointer<CChar>?
        try check(px_scene(host, &json))
        let scene = PxHost.take(json)

        var frame = px_frame()
        try check(px_layers(host, &frame))
        let size = Int(frame.width) * Int(frame.height)
        let pixels: UnsafePointer<UInt8> = frame.pixels
        let layers = (0..<Int(frame.layer_count)).map { Data(bytes: pixels + $0 * size, count: size) }
        return Frame(width: Int(frame.width), height: Int(frame.height), layers: layers, sceneJSON: scene)
    }

    /// Replays the goldens, times their frames and compares the local hour. It
    /// changes the time zone while it runs, so run it in place of the game.
    static func selfTest() -> String {
        let now = Date()
        let hour = Calendar(identifier: .gregorian).component(.hour, from: now)
        var report: UnsafeMutablePointer<CChar>?
        let passed = px_self_test(now.timeIntervalSince1970 * 1000, Int32(hour), &report) == 0
        return (passed ? "self-test passed\n" : "self-test FAILED\n") + take(report)
    }

    private func check(_ status: Int32) throws {
        if status != 0 {
            throw CoreError(message: String(cString: px_last_error(host)))
        }
    }

    private static func take(_ string: UnsafeMutablePointer<CChar>?) -> String {
        guard let string = string else { return "out of memory" }
        defer { px_free(string) }
        return String(cString: string)
    }
}

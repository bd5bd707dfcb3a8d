import Combine
import Foundation

/// Runs the core for a view. Make one for the whole app, and call it on the main thread.
/// Each mutable property belongs to one thread, which the compiler cannot check.
final class CoreRunner: ObservableObject, @unchecked Sendable {
    @Published private(set) var frame: Frame?
    /// An error or the self-test's report, to show in place of the game.
    @Published private(set) var message: String?

    private let thread = CoreThread()
    private let saveFile = SaveFile(url: URL.applicationSupportDirectory.appendingPathComponent("core.save"))
    private let haptic: @MainActor (String) -> Void
    private let isSelfTest = ProcessInfo.processInfo.arguments.contains("--self-test")
    private var timer: Timer?
    private var isAwaitingFrame = false

    // Only the core's thread touches these.
    private var host: PxHost?
    private var lastTickMs: Double?

    init(haptic: @escaping @MainActor (String) -> Void) {
        self.haptic = haptic
        thread.start()
        if isSelfTest {
            message = "Running the self-test…"
            thread.enqueue { self.show(PxHost.selfTest()) }
        }
    }

    /// Starts ticking, and first loads the save if no core is running.
    func resume() {
        guard timer == nil, !isSelfTest else { return }
        message = nil
        thread.enqueue { self.loadIfNeeded() }
        let ticker = Timer(timeInterval: 0.033, repeats: true) { [weak self] _ in self?.requestFrame() }
        RunLoop.main.add(ticker, forMode: .common)
        timer = ticker
    }

    /// Stops ticking, and returns once the save is written.
    func pause() {
        guard timer != nil else { return }
        timer?.invalidate()
        timer = nil
        thread.enqueueAndWait {
            var saved: String?
            self.withHost { saved = try $0.save() }
            do {
                if let saved = saved { try self.saveFile.write(saved) }
            } catch {
                // The core lives on, so the next pause tries again.
                NSLog("%@", "cannot save: \(error.localizedDescription)")
            }
        }
    }

    func press(_ button: String) {
        guard timer != nil else { return }
        thread.enqueue { self.withHost { try $0.press(button) } }
    }

    /// A slow core drops frames instead of building a queue of them.
    private func requestFrame() {
        guard !isAwaitingFrame else { return }
        isAwaitingFrame = true
        thread.enqueue {
            let next = self.tick()
            DispatchQueue.main.async {
                self.isAwaitingFrame = false
                if let next = next, next != self.frame { self.frame = next }
            }
        }
    }

    private func tick() -> Frame? {
        let nowMs = (Date().timeIntervalSince1970 * 1000).rounded(.down)
        let dtMs = nowMs - (lastTickMs ?? nowMs)
        lastTickMs = nowMs
        var next: Frame?
        withHost { host in
            try host.tick(nowMs: nowMs, dtMs: dtMs)
            next = try host.frame()
        }
        return next
    }

    private func loadIfNeeded() {
        guard host == nil else { return }
        do {
            host = try saveFile.load { saved in
                try PxHost(saved: saved) { name in
                    DispatchQueue.main.async { self.haptic(name) }
                }
            }
        } catch {
            show(error.localizedDescription)
        }
    }

    /// A core that threw may be half-way through a change, so it is dropped
    /// unsaved. The next `resume()` starts from the last save.
    private func withHost(_ body: (PxHost) throws -> Void) {
        guard let running = host else { return }
        do {
            try body(running)
        } catch {
            host = nil
            show(error.localizedDescription)
        }
    }

    private func show(_ text: String) {
        NSLog("%@", text)
        DispatchQueue.main.async { self.message = text }
    }
}

import Combine
import Foundation

/// Runs a core that draws pixels, for a view. Make one for the whole app, and call it on the main thread.
final class CoreRunner: ObservableObject, @unchecked Sendable {
    @Published private(set) var frame: Frame?
    /// An error or the self-test's report, to show in place of the game.
    @Published private(set) var message: String?

    private let haptic: @MainActor (String) -> Void
    private var host: PxHost?

    init(haptic: @escaping @MainActor (String) -> Void) {
        self.haptic = haptic
        let take: @MainActor @Sendable (PxHost.Output) -> Void = { [weak self] in self?.take($0) }
        let output: @Sendable (PxHost.Output) -> Void = { output in DispatchQueue.main.async { take(output) } }
        if ProcessInfo.processInfo.arguments.contains("--self-test") {
            message = "Running the self-test…"
            PxHost.selfTest { output(.message($0)) }
        } else {
            let folder = FileManager.default.urls(for: .applicationSupportDirectory, in: .userDomainMask)[0]
            host = PxHost(folder: folder, output: output)
        }
    }

    /// Starts ticking, and first loads the save if no core is running.
    func resume() {
        host?.resume()
    }

    /// Stops ticking, and returns once the save is written.
    func pause() {
        host?.pause()
    }

    func press(_ button: String) {
        host?.press(button)
    }

    @MainActor
    private func take(_ output: PxHost.Output) {
        switch output {
        case .frame(let next):
            frame = next
            if message != nil { message = nil }
        case .message(let text):
            message = text
        case .haptic(let name):
            haptic(name)
        case .effect(let name, _):
            PxHost.log("nothing carries out the effect \(name); use Core in place of CoreRunner")
        case .scene, .saving:
            break // the frame shows both
        }
    }
}

#if canImport(Combine)
import Combine
#endif
import Foundation

/// Starts, pauses and recovers a core. A view that shows its state observes it beside the core.
@MainActor
public final class CoreLifecycle: ObservableObject {
    /// Where a core that has stopped starts again.
    public enum Remedy: String, Sendable {
        /// From the last save.
        case retry
        /// From the last save that loaded. Newer saves are set aside.
        case olderSave = "older"
        /// From nothing. The saves are set aside.
        case startOver = "start-over"
    }

    /// Why the core has stopped, until it runs again.
    @Published public private(set) var failure: String?
    /// False while the save cannot be written. The core runs on, and tries again.
    @Published public private(set) var canSave = true
    /// The pixels of a core that draws any.
    @Published public private(set) var frame: Frame?
    /// Plays what the core passes to `host.haptic`.
    public var onHaptic: @MainActor (String) -> Void = { _ in }

    var onEffect: @MainActor (_ name: String, _ arguments: inout CoreJSON.Items) throws -> Void = { _, _ in }
    var onScene: @MainActor (any Sendable) -> Void = { _ in }

    private var host: PxHost!

    init(folder: URL, scene: (any (Decodable & Sendable).Type)? = nil) throws {
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        // Only the main actor may hold self. If the core's thread let go of it last, deinit would wait for itself.
        let take: @MainActor @Sendable (PxHost.Output, Result<(any Sendable)?, any Error>) -> Void = { [weak self] in
            self?.take($0, scene: $1)
        }
        host = PxHost(folder: folder, locksFolder: true) { output in
            // A scene can be large, so it is decoded here, on the core's thread.
            let decoded = Result<(any Sendable)?, any Error> {
                guard case .scene(let json) = output, let scene = scene else { return nil }
                return try CoreJSON.decode(scene, from: json)
            }
            DispatchQueue.main.async { take(output, decoded) }
        }
        try host.waitUntilOpen()
    }

    deinit {
        host?.close()
    }

    /// Lets `tick` run, and first loads the save if no core is running.
    public func resume() {
        host.resume()
    }

    /// Stops `tick`, and returns once the save is written. Calls still work.
    public func pause() {
        host.pause()
    }

    public func press(_ button: String) {
        host.press(button)
    }

    /// Starts a core that has stopped.
    public func recover(_ remedy: Remedy) {
        host.recover(remedy.rawValue)
    }

    /// Returns once the save is written and the folder is free. Calls then fail.
    public func close() {
        host.close()
    }

    /// The answer takes the main queue too, so it comes after the call's effects and scene.
    func call<Value: Decodable & Sendable>(_ name: String, _ arguments: [any Encodable]) async throws -> Value {
        let json = try CoreJSON.encode(arguments, of: name)
        return try await withCheckedThrowingContinuation { caller in
            host.call(name, json) { answer in
                let result = Result { try CoreJSON.decode(Value.self, from: answer.get()) }
                DispatchQueue.main.async { caller.resume(with: result) }
            }
        }
    }

    func run(_ name: String, _ arguments: [any Encodable]) async throws {
        let _: Bool? = try await call(name, arguments)
    }

    private func take(_ output: PxHost.Output, scene: Result<(any Sendable)?, any Error>) {
        do {
            switch output {
            case .frame(let next):
                if frame != nil || !next.layers.isEmpty { frame = next }
            case .message(let text):
                failure = text
            case .haptic(let name):
                onHaptic(name)
            case .effect(let name, let json):
                var arguments = try CoreJSON.decode(CoreJSON.Items.self, from: json)
                try onEffect(name, &arguments)
            case .scene:
                if let next = try scene.get() { onScene(next) }
                if failure != nil { failure = nil }
            case .saving(let works):
                canSave = works
            }
        } catch {
            failure = error.localizedDescription
        }
    }
}

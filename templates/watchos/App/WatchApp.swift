// Caliber wrote this file once; it is yours to edit.
import SwiftUI

@main
struct WatchApp: App {
    @StateObject private var runner = CoreRunner { Haptics.play($0) }

    var body: some Scene {
        WindowGroup {
            ContentView(runner: runner)
        }
    }
}

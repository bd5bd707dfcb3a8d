// Caliber wrote this file once; it is yours to edit.
import WatchKit

@MainActor
enum Haptics {
    /// Plays the haptic that the core names. Add your own names here.
    static func play(_ name: String) {
        let type: WKHapticType
        switch name {
        case "success", "win":
            type = .success
        case "failure", "lose":
            type = .failure
        case "notification":
            type = .notification
        default:
            type = .click
        }
        WKInterfaceDevice.current().play(type)
    }
}

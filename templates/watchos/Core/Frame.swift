import Foundation

/// What the core shows at one instant.
struct Frame: Equatable {
    let width: Int
    let height: Int
    /// Colour numbers, a byte each, in rows from the top. The bottom layer is first.
    let layers: [Data]
    /// What the core's `scene()` returned, or "null".
    let sceneJSON: String
}

// Caliber wrote this file once; it is yours to edit.
import Foundation

/// What the core's `scene()` returns.
struct CoreScene: Decodable {
    struct Sprite: Decodable {
        let image: String
        let x: Double
        let y: Double
        let flip: Bool?
    }

    struct Menu: Decodable {
        let items: [String]
        let selected: Int
    }

    var sprites: [Sprite]?
    var menu: Menu?

    /// A scene of any other shape draws nothing.
    static func parse(_ json: String) -> CoreScene {
        (try? JSONDecoder().decode(CoreScene.self, from: Data(json.utf8))) ?? CoreScene()
    }
}

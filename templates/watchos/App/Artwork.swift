// Caliber wrote this file once; it is yours to edit.
import SwiftUI
import UIKit

/// The palette, and the images that the screen is made of.
@MainActor
enum Artwork {
    static let lcd = Color(red: 0.788, green: 0.847, blue: 0.714)
    static let ink = Color(red: 0.149, green: 0.196, blue: 0.169)

    /// RGBA for each colour number: clear, ink, light cover, and a colour that the palette lacks.
    private static let palette: [[UInt8]] = [
        [0x00, 0x00, 0x00, 0x00],
        [0x26, 0x32, 0x2B, 0xFF],
        [0xF4, 0xF7, 0xE8, 0xFF],
        [0xFF, 0x00, 0xFF, 0xFF],
    ]

    private static var sprites: [String: CGImage] = [:]

    static func layer(_ colours: Data, width: Int, height: Int) -> CGImage? {
        let rgba: [UInt8] = colours.flatMap { palette[min(Int($0), palette.count - 1)] }
        guard let provider = CGDataProvider(data: Data(rgba) as CFData) else { return nil }
        return CGImage(
            width: width, height: height, bitsPerComponent: 8, bitsPerPixel: 32, bytesPerRow: width * 4,
            space: CGColorSpaceCreateDeviceRGB(),
            bitmapInfo: CGBitmapInfo(rawValue: CGImageAlphaInfo.premultipliedLast.rawValue),
            provider: provider, decode: nil, shouldInterpolate: false, intent: .defaultIntent
        )
    }

    static func sprite(named name: String) -> CGImage? {
        if sprites[name] == nil {
            let url = Bundle.main.bundleURL.appendingPathComponent("Sprites/\(name).png")
            sprites[name] = UIImage(contentsOfFile: url.path)?.cgImage
        }
        return sprites[name]
    }
}

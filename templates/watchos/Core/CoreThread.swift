import Foundation

/// The one thread that calls pxhost. A dispatch queue would not do: it moves
/// between threads, whose stacks are too small for the engine.
final class CoreThread: Thread {
    private let condition = NSCondition()
    private var jobs: [() -> Void] = []

    override init() {
        super.init()
        name = "caliber.core"
        stackSize = px_thread_stack_size(px_compiled_core())
        qualityOfService = .userInteractive
    }

    override func main() {
        while true {
            condition.lock()
            while jobs.isEmpty {
                condition.wait()
            }
            let job = jobs.removeFirst()
            condition.unlock()
            autoreleasepool { job() }
        }
    }

    func enqueue(_ job: @escaping () -> Void) {
        condition.lock()
        jobs.append(job)
        condition.signal()
        condition.unlock()
    }

    func enqueueAndWait(_ job: @escaping () -> Void) {
        let done = DispatchSemaphore(value: 0)
        enqueue {
            job()
            done.signal()
        }
        done.wait()
    }
}

import Foundation
#if SWIFT_PACKAGE
import CaliberHost
#endif

/// The one thread that calls pxhost, with one timer. A dispatch queue would not do: it
/// moves between threads, whose stacks are too small for the engine.
final class CoreThread: @unchecked Sendable {
    typealias Job = @Sendable () -> Void

    private let lock = NSLock()
    private let arrivals = DispatchSemaphore(value: 0)
    private var jobs: [Job] = []
    // Only the thread itself touches these.
    private var timer: (deadline: DispatchTime, job: Job)?
    private var isStopped = false

    init() {
        let thread = Thread { self.run() }
        thread.stackSize = px_thread_stack_size(px_compiled_core())
        thread.qualityOfService = .userInteractive
        thread.start()
        // On Linux, a name is lost unless start() has returned.
        enqueue { Thread.current.name = "caliber.core" }
    }

    func enqueue(_ job: @escaping Job) {
        lock.lock()
        jobs.append(job)
        lock.unlock()
        arrivals.signal()
    }

    func enqueueAndWait(_ job: @escaping Job) {
        let done = DispatchSemaphore(value: 0)
        enqueue {
            job()
            done.signal()
        }
        done.wait()
    }

    /// Ends the thread once the jobs that it has are done.
    func stop() {
        enqueue { self.isStopped = true }
    }

    /// Replaces the timer, or with a negative delay clears it. Call this from a job.
    func setTimer(afterMs delay: Double, _ job: @escaping Job) {
        timer = delay < 0 ? nil : (.now() + delay / 1000, job)
    }

    private func run() {
        while !isStopped {
            let job = next()
            #if canImport(ObjectiveC)
            autoreleasepool { job() }
            #else
            job()
            #endif
        }
    }

    /// A job that has arrived goes before the timer's, so a slow core still hears its buttons.
    private func next() -> Job {
        if arrivals.wait(timeout: timer?.deadline ?? .distantFuture) == .timedOut, let due = timer {
            timer = nil
            return due.job
        }
        lock.lock()
        defer { lock.unlock() }
        return jobs.removeFirst()
    }
}

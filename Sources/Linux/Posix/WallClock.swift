import CLinux
import Glibc

/// The time of day, in seconds since 1970.
package enum WallClock {
  /// From the precise clock: `time` can lag behind a timer that has just fired.
  package static var now: Int { Int(Duration(on: CLOCK_REALTIME).components.seconds) }

  /// How many seconds the machine has been asleep since it was started.
  package static var timeAsleep: Int {
    Int((Duration(on: CLOCK_BOOTTIME) - EventLoop.now).components.seconds)
  }

  /// Seconds east of UTC in the local zone.
  package static func offset(at time: Int) -> Int {
    var (time, parts) = (time, tm())
    localtime_r(&time, &parts)
    return parts.tm_gmtoff
  }

  /// Reads the zone's file again.
  package static func reloadZone() {
    // While TZ stays the same, the C library does not look at the file that it names.
    if let zone = getenv("TZ").map({ String(cString: $0) }) {
      setenv("TZ", "UTC0", 1)
      tzset()
      setenv("TZ", zone, 1)
    }
    tzset()
  }

  /// Local time by `strftime`.
  package static func format(_ time: Int, _ pattern: String) -> String {
    var (time, parts) = (time, tm())
    localtime_r(&time, &parts)
    return String(capacity: 128) { strftime(&$0, $0.count, pattern, &parts) } ?? ""
  }

  /// The start of a date in UTC; nil if there is no such date.
  package static func midnight(year: Int32, month: Int32, day: Int32) -> Int? {
    guard (1970...9999).contains(year), (1...12).contains(month) else { return nil }
    var parts = tm()
    (parts.tm_year, parts.tm_mon, parts.tm_mday) = (year - 1900, month - 1, day)
    let time = timegm(&parts)
    return parts.tm_mon == month - 1 && parts.tm_mday == day ? time : nil
  }
}

extension Duration {
  /// The present time on one of the kernel's clocks.
  init(on clock: clockid_t) {
    var time = timespec()
    clock_gettime(clock, &time)
    self = .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
  }
}

/// A timer for a time of day. It also rings when the clock is set and when the machine wakes.
package final class Alarm {
  private let timer: Descriptor
  private let watch: EventLoop.Watch

  package init(on loop: EventLoop, onRing: @escaping () -> Void) throws(SystemError) {
    let timer = Descriptor(
      owning: try check("create a timer") {
        timerfd_create(CLOCK_REALTIME, Int32(TFD_CLOEXEC | TFD_NONBLOCK))
      })
    self.timer = timer
    watch = loop.watch(timer.number) { _ in
      var count: UInt64 = 0
      if read(timer.number, &count, 8) > 0 || errno == ECANCELED { onRing() }
    }
  }

  /// Nil switches it off.
  package func set(_ time: Int?) {
    var setting = itimerspec()
    setting.it_value.tv_sec = time ?? 0
    let flags = time == nil ? 0 : Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET)
    timerfd_settime(timer.number, flags, &setting, nil)
  }
}

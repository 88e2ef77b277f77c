import Glibc

package enum WallClock {
  /// Seconds since 1970, from the precise clock: `time` can lag behind a timer that has just fired.
  package static var now: Int {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return time.tv_sec
  }
}

import DuskCore
import DuskFiles
import Linux
import Observation

/// One app's light or dark appearance, kept up to date.
///
///     let appearance = try await Appearance(appID: "org.example.Editor")
///     for await scheme in appearance.colorSchemes { repaint(scheme) }
///
/// It reconnects when the daemon restarts. While there is none, it follows the desktop's own
/// setting, and ``setMode(_:)`` throws.
@MainActor @Observable
public final class Appearance {
  /// The scheme to draw in.
  public private(set) var colorScheme = ColorScheme.light
  /// The app's stored choice.
  public private(set) var mode = AppearanceMode.followSystem
  /// The newest mode that is still on its way to the daemon.
  private(set) var requestedMode: AppearanceMode?

  private let channel: Result<Channel, AppearanceError>
  @ObservationIgnored private var onChange: @MainActor (Appearance) -> Void = { _ in }
  @ObservationIgnored private var isReady = false
  @ObservationIgnored private var completions: [@MainActor (AppearanceError?) -> Void] = []
  @ObservationIgnored private var streams: [Int: AsyncStream<ColorScheme>.Continuation] = [:]
  @ObservationIgnored private var streamCount = 0

  /// Returns once the first values are known, so that the first frame is right.
  ///
  /// - Throws: ``AppearanceError`` if the id is invalid. A missing daemon or bus is no error.
  public convenience init(appID: String) async throws {
    try await self.init(appID: appID, environment: .current)
  }

  /// Returns at once, for an app whose main loop is GLib's or Qt's and so runs no main-actor jobs.
  /// Call ``dispatchEvents()`` whenever ``eventDescriptor`` is readable.
  ///
  /// - Parameters:
  ///   - appID: The app's id, usually that of its desktop entry.
  ///   - onChange: Runs when the first values are known, and after each change of either.
  /// - Throws: ``AppearanceError`` if the id is invalid.
  public convenience init(appID: String, onChange: @escaping @MainActor (Appearance) -> Void) throws
  {
    self.init(starting: appID, environment: .current)
    _ = try channel.get()
    self.onChange = onChange
  }

  package convenience init(appID: String, environment: Environment) async throws {
    self.init(starting: appID, environment: environment)
    _ = try channel.get()
    await withCheckedContinuation { continuation in
      onChange = { appearance in
        appearance.onChange = { _ in }
        continuation.resume()
      }
    }
  }

  init(starting appID: String, environment: Environment) {
    channel = Result { () throws(AppearanceError) in try Channel(appID, environment) }
    guard let channel = try? channel.get() else { return }
    channel.onEvent = { [weak self] in self?.dispatchEvents() }
    // Until the daemon answers, its file is the best guess.
    var layers = Layers()
    layers.overrides = OverridesFile(environment.folders).peek() ?? Overrides()
    if let end = layers.overrides.session.until, end <= WallClock.now {
      layers.overrides.apply(.session(.init(.follow)))
    }
    let guess = layers.state(of: channel.app)
    (mode, colorScheme) = (AppearanceMode(guess.mode), ColorScheme(guess.scheme))
  }

  /// The current scheme, and then each change. A slow reader skips to the newest.
  public var colorSchemes: AsyncStream<ColorScheme> {
    let (stream, continuation) = AsyncStream.makeStream(
      of: ColorScheme.self, bufferingPolicy: .bufferingNewest(1))
    streamCount += 1
    streams[streamCount] = continuation
    // The stream keeps the appearance alive for as long as someone reads it.
    continuation.onTermination = { [self, id = streamCount] _ in
      // Weakly, because under a foreign loop this task never runs.
      Task { @MainActor [weak self] in self?.streams[id] = nil }
    }
    if isReady { continuation.yield(colorScheme) }
    return stream
  }

  /// Returns once the mode is stored, with ``mode`` and ``colorScheme`` up to date.
  ///
  /// - Throws: ``AppearanceError``; nothing has then changed.
  public func setMode(_ mode: AppearanceMode) async throws {
    let error = await withCheckedContinuation { continuation in
      setMode(mode) { continuation.resume(returning: $0) }
    }
    if let error { throw error }
  }

  /// The same as ``setMode(_:)``, for a loop that cannot await. `completion` gets nil on success.
  public func setMode(
    _ mode: AppearanceMode, completion: @escaping @MainActor (AppearanceError?) -> Void
  ) {
    switch channel {
    case .failure(let error):
      completion(error)
    case .success(let channel):
      completions.append(completion)
      requestedMode = mode
      channel.commands.post(.set(mode.core))
    }
  }

  /// Readable while ``dispatchEvents()`` has work. It is valid while this object lives; do not read
  /// or close it.
  public var eventDescriptor: Int32 { (try? channel.get())?.events.descriptor.number ?? -1 }

  /// Applies what has come from the daemon. It never blocks. Where main-actor jobs run, this
  /// happens by itself.
  public func dispatchEvents() {
    for event in (try? channel.get())?.events.takeAll() ?? [] {
      switch event {
      case .values(let scheme, let mode):
        update(ColorScheme(scheme), AppearanceMode(mode))
      case .noAnswer:
        update(colorScheme, mode)
      case .stored(let error):
        let completion = completions.removeFirst()
        if completions.isEmpty { requestedMode = nil }
        completion(error.map(AppearanceError.init))
      }
    }
  }

  private func update(_ newScheme: ColorScheme, _ newMode: AppearanceMode) {
    let isNewScheme = !isReady || newScheme != colorScheme
    guard isNewScheme || newMode != mode else { return }
    isReady = true
    if newMode != mode { mode = newMode }
    if newScheme != colorScheme { colorScheme = newScheme }
    if isNewScheme {
      for stream in streams.values { stream.yield(newScheme) }
    }
    onChange(self)
  }
}

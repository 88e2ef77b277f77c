import DuskBus

/// All that has to look at one desktop, or change it. Outside this folder, only the themes' code
/// names one.
package protocol Desktop: DesktopLook, DesktopControls, DesktopInput {}

/// It is read and written through that session, whether or not it is the desktop that runs there.
package protocol InSession {
  var session: DesktopSession { get }
}

extension DesktopSession {
  package func desktop(_ facts: DesktopFacts) -> any Desktop {
    let all: [any Desktop] = [
      Plasma(session: self), Cinnamon(session: self), Xfce(session: self), MATE(session: self),
      LXQt(session: self), GNOME(session: self),
    ]
    return all.first { $0.facts == facts } ?? Compositor(session: self)
  }
}

import DuskBus

/// All that has to look at one desktop, or change it. Outside this folder, only the themes' code
/// names one.
package protocol Desktop: DesktopLook, DesktopControls, DesktopInput {}

extension DesktopFacts {
  package var desktop: any Desktop {
    let all: [any Desktop] = [Plasma(), Cinnamon(), Xfce(), MATE(), LXQt(), GNOME()]
    return all.first { $0.facts == self } ?? Compositor()
  }
}

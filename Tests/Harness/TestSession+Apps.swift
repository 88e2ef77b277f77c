import Glibc
import Linux

extension TestSession {
  /// The start of a command that has no network.
  package static let offline =
    ["unshare", "--net"] + (geteuid() == 0 ? [] : ["--map-current-user"])

  package static func adwaitaApp(_ title: String) -> [String] {
    ["python3", Project.root + "/Tests/Scripts/adwaita-app.py", title]
  }

  /// A browser with a fresh profile, on a page that takes the browser's own colours.
  package func browser(_ name: String) throws -> [String] {
    try write(
      "page.html", #"<title>Page</title><meta name="color-scheme" content="light dark">Text"#)
    let page = "file://" + path("page.html")
    guard name == "firefox-esr" else {
      return [
        "chromium", "--no-sandbox", "--no-first-run", "--disable-gpu", "--password-store=basic",
        "--window-size=690,590", "--user-data-dir=" + path("profile"), page,
      ]
    }
    try write(
      "profile/user.js",
      """
      user_pref("browser.aboutwelcome.enabled", false);
      user_pref("browser.preonboarding.enabled", false);
      user_pref("datareporting.policy.dataSubmissionEnabled", false);
      """)
    return ["firefox-esr", "--profile", path("profile"), "--width", "690", "--height", "590", page]
  }
}

// duskd's keys, and its choices in each window's menu. It decides nothing, and never waits for duskd.
const DAEMON = ['local.duskd.Appearance1', '/local/duskd/Private2', 'local.duskd.Private2.Windows'];

/**
 * By subject: the title, the labels, the choices and those that are checked. A menu has to be complete at once, so these are asked for in advance.
 * @type {Record<string, [string, string[], string[], string[]]>}
 */
let menus = {};

/**
 * Its process. KWin 6.3 takes an X11 window's own word for that, so duskd can ask its effect about those.
 * @param {KWinWindow} window
 */
function subjectOf(window) {
  return `${window}`.includes('X11Window') ? `${window.pid} ${window.internalId}` : `${window.pid}`;
}

/**
 * @param {string} subject
 * @param {string} choice
 */
function choose(subject, choice) {
  callDBus(...DAEMON, 'Choose', subject, choice);
}

/** @param {KWinWindow} window */
function learnMode(window) {
  const subject = subjectOf(window);
  if (window.normalWindow || window.dialog)
    callDBus(...DAEMON, 'GetMenu', subject, (...reply) => (menus[subject] = reply));
}

/**
 * Qt takes a single ampersand for the mark of a shortcut.
 * @param {string} text
 */
function asMenuText(text) {
  return text.replace(/&/g, '&&');
}

function learnAllModes() {
  menus = {};
  workspace.windowList().forEach(learnMode);
}

registerUserActionsMenu(window => {
  const subject = subjectOf(window);
  const [title, labels, choices, checked] = menus[subject] || ['', [], [], []];
  const items = choices.map((choice, index) => ({
    text: asMenuText(labels[index]), checkable: true, checked: checked.includes(choice), triggered: () => choose(subject, choice),
  }));
  return items.length > 0 ? {text: asMenuText(title), items} : undefined;
});
workspace.windowAdded.connect(learnMode);
learnAllModes();

// duskd gives them their keys, and takes the last for the sign that this script has run.
registerShortcut('duskd-flip-app', 'Light and Dark: Flip the Focused App', '',
  () => choose(workspace.activeWindow ? subjectOf(workspace.activeWindow) : '0', 'toggle'));
registerShortcut('duskd-flip-session', 'Light and Dark: Flip the Session', '',
  () => choose('', 'toggle'));
registerShortcut('duskd-new-modes', 'Light and Dark: Update the Window Menu', '', learnAllModes);

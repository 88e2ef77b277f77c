// duskd's keys, and its choices in each window's menu. It decides nothing, and never waits for duskd.
const DAEMON = ['local.duskd.Appearance1', '/local/duskd/Private2', 'local.duskd.Private2.Windows'];
const MODES = ['follow', 'light', 'dark'];

/**
 * By process: its mode, the title and the labels. A menu has to be complete at once, so these are asked for in advance.
 * @type {Record<number, string[]>}
 */
let menus = {};

/**
 * @param {string} pid
 * @param {string} choice
 */
function choose(pid, choice) {
  callDBus(...DAEMON, 'Choose', pid, choice);
}

/** @param {KWinWindow} window */
function learnMode(window) {
  const pid = window.pid;
  if (window.normalWindow || window.dialog)
    callDBus(...DAEMON, 'GetMode', `${pid}`, (...reply) => (menus[pid] = reply));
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
  const pid = window.pid;
  const [present, text, ...labels] = (menus[pid] || []).map(asMenuText);
  const items = MODES.map((mode, index) => (
    {text: labels[index], checkable: true, checked: mode === present, triggered: () => choose(`${pid}`, mode)}));
  return present ? {text, items} : undefined;
});
workspace.windowAdded.connect(learnMode);
learnAllModes();

// duskd gives them their keys, and takes the last for the sign that this script has run.
registerShortcut('duskd-flip-app', 'Light and Dark: Flip the Focused App', '',
  () => choose(`${workspace.activeWindow ? workspace.activeWindow.pid : 0}`, 'toggle'));
registerShortcut('duskd-flip-session', 'Light and Dark: Flip the Session', '',
  () => choose('', 'toggle'));
registerShortcut('duskd-new-modes', 'Light and Dark: Update the Window Menu', '', learnAllModes);

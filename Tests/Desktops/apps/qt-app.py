"""qt-app.py 5|6 [own]: a plain Qt app. With "own", it has a light palette of its own."""

import importlib
import sys

widgets = importlib.import_module(f"PyQt{sys.argv[1]}.QtWidgets")
gui = importlib.import_module(f"PyQt{sys.argv[1]}.QtGui")
app = widgets.QApplication(["qt-app"])
if "own" in sys.argv:
    app.setPalette(gui.QPalette(gui.QColor("#fdf6e3")))
window = widgets.QMainWindow()
window.menuBar().addMenu("File")
window.setCentralWidget(widgets.QWidget())
layout = widgets.QGridLayout(window.centralWidget())
for column, state in enumerate(["Enabled", "Disabled"]):
    for row, kind in enumerate(["QLabel", "QPushButton", "QCheckBox", "QLineEdit", "QTextEdit"]):
        widget = getattr(widgets, kind)(state)
        widget.setEnabled(column == 0)
        layout.addWidget(widget, row, column)
window.resize(600, 400)
window.show()
app.exec()

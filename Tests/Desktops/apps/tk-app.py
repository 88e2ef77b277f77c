"""tk-app.py [dark]: a Tk app, which no adapter reaches.

F2 opens a menu, F3 a dialog, and F11 fills the screen. F4 has it draw all of itself 40 times in 2 s.
Once there is a file named as the script is with `.hide`, its window goes.
"""

import os
import sys
import tkinter

window = tkinter.Tk()
window.geometry("700x460+290+170")
ground, ink = ("#242424", "white") if "dark" in sys.argv else ("white", "black")
window.tk_setPalette(background=ground, foreground=ink)
text = tkinter.Text(window)
text.insert("end", "Some words to read\n" * 4)
text.tag_configure("red", foreground="red")
text.insert("end", "\u2588" * 6 + "\n", "red")
text.pack(fill="both", expand=True)
text.focus_set()
menu = tkinter.Menu(window, tearoff=False)
for number in range(12):
    menu.add_command(label=f"One of a dozen items in a rather wide menu, number {number}")
window.bind("<F2>", lambda _: menu.tk_popup(800, 300))
window.bind("<F3>", lambda _: tkinter.Toplevel(window).geometry("400x300+30+100"))
window.bind("<F11>", lambda _: window.attributes("-fullscreen", True))


def flicker(left):
    text["background"] = "#f0f0f0" if left % 2 else "white"
    if left > 1:
        window.after(50, flicker, left - 1)


def hide_if_asked():
    window.withdraw() if os.path.exists(sys.argv[0] + ".hide") else window.after(200, hide_if_asked)


hide_if_asked()
window.bind("<F4>", lambda _: flicker(40))
window.mainloop()
